/** `worldfork/three`: draws 3D worlds with three.js, which must be installed beside it. */
export { DebugLines } from "./debug-lines.js";
export { Followers } from "./followers.js";
export { colliderFromGeometry, collidersGeometry, shapeGeometry } from "./geometry.js";
