/** `worldfork/three`: draws 3D worlds with three.js, which must be installed beside it. */
export { ChunkMesh, fractureGeometry } from "./chunks.js";
export { ClothMesh } from "./cloth.js";
export { DebugLines } from "./debug-lines.js";
export { decomposeGeometry } from "./decompose.js";
export { Followers } from "./followers.js";
export {
  colliderFromGeometry,
  collidersGeometry,
  meshFromGeometry,
  shapeGeometry,
} from "./geometry.js";
export {
  type ModelRagdollOptions,
  type ProfileOptions,
  profileFromModel,
  ragdollFromModel,
} from "./ragdoll.js";
export type { SkinnedModel } from "./rig.js";
export { RagdollSkin } from "./skin.js";
export { type VehicleLooks, VehicleModel } from "./vehicle.js";
