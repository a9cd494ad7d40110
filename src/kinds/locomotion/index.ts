/** `worldfork/locomotion`: helpers and types for the hopper, the cheetah and the walker. */
export { bodyCatalogue } from "./bodies.js";
export type { LocomotionInspection, StageState } from "./engine/inspection.js";
export { FIRST_ORDER, type Order, orderAction } from "./orders.js";
export type { TurnObservation } from "./policies/observation.js";
export { type ReadOrder, readOrder } from "./policies/read-order.js";
export type { LocomotionBatch, LocomotionScene } from "./scene.js";
export { type BodySpec, GAITS, type Gait, type LocomotionSpec } from "./spec.js";
