/** `worldfork/spatial`: 3D worlds that fork. */
export { type ErrorCode, WorldforkError } from "../core/errors.js";
export type { Rope, Ropes } from "./ropes/ropes.js";
export type { RopeDescription } from "./ropes/schema.js";
export { fromAxisAngle, type Pose, type Quat, type Vec3 } from "./vector.js";
export type { Bodies } from "./world/bodies.js";
export type { BodyDescription, BodyType, ColliderDescription } from "./world/body-schema.js";
export type { Colliders } from "./world/colliders.js";
export type { Contact } from "./world/contacts.js";
export type { WorldEvent } from "./world/events.js";
export type { Body, Collider, Handle, Joint } from "./world/handles.js";
export type { Axis, JointDescription, MotorDescription } from "./world/joint-schema.js";
export type { JointLoad, Joints } from "./world/joints.js";
export type { Layers } from "./world/layers.js";
export type { ClosestPoint, Hit, Queries, QueryFilter } from "./world/queries.js";
export type { WorldOptions } from "./world/settings.js";
export type { Shape } from "./world/shapes.js";
export { createWorld, openWorld, type Snapshot, type World } from "./world/world.js";
