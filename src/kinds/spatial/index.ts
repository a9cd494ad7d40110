/** `worldfork/spatial`: 3D worlds that fork. */
export { type ErrorCode, WorldforkError } from "../../core/errors.js";
export type { Character, CharacterState, Characters } from "./characters/characters.js";
export type { Platform, Platforms } from "./characters/platforms.js";
export type {
  CharacterDescription,
  CharacterInput,
  PlatformDescription,
} from "./characters/schema.js";
export type { Cloth, Cloths } from "./cloth/cloth.js";
export type { ClothCollider, ClothDescription, PinTarget } from "./cloth/schema.js";
export {
  type DecompositionOptions,
  decomposeMesh,
  type HullCollider,
} from "./decomposition/decompose.js";
export { weld } from "./decomposition/weld.js";
export { type DestructibleAsset, readAsset } from "./destruction/asset.js";
export type { Breakage, Debris, Destructibles } from "./destruction/destructibles.js";
export { fracture } from "./destruction/fracture.js";
export type { TriangleMesh } from "./destruction/mesh.js";
export type { DestructibleDescription, FractureOptions, Impact } from "./destruction/schema.js";
export type { Destructible } from "./destruction/structure.js";
export type { Ragdoll } from "./ragdolls/drive.js";
export { humanoidProfile, humanoidSkeleton } from "./ragdolls/humanoid.js";
export type { PoseMismatch } from "./ragdolls/mismatches.js";
export type { RagdollProfile } from "./ragdolls/profile.js";
export type { RagdollBone, Ragdolls } from "./ragdolls/ragdolls.js";
export type { RagdollDescription, RagdollHit, RagdollMode } from "./ragdolls/schema.js";
export type { Skeleton } from "./ragdolls/skeleton.js";
export type { Rope, Ropes } from "./ropes/ropes.js";
export type { RopeDescription } from "./ropes/schema.js";
export { fromAxisAngle, type Pose, type Quat, type Vec3 } from "./vector.js";
export { crumple } from "./vehicles/crumple.js";
export type { Dent, Vehicle } from "./vehicles/model.js";
export type { VehicleDescription, VehicleInput, VehicleTuning } from "./vehicles/schema.js";
export type { Telemetry } from "./vehicles/telemetry.js";
export type { VehicleBlow, Vehicles } from "./vehicles/vehicles.js";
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
export type { Shape, ShapeDescription } from "./world/shapes.js";
export { createWorld, openWorld, type Snapshot, type World } from "./world/world.js";
