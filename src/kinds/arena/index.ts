/** `worldfork/arena`: helpers and types for scenes of 2D vehicles. */
export { type Adjustments, adjustScene, readAdjustments } from "./adjust/index.js";
export { type AgentType, agentCatalogue } from "./catalogue.js";
export { type CircuitLayout, type CircuitPlan, layCircuit } from "./circuit.js";
export type { ArenaLooks } from "./compile/looks.js";
export type { ArenaInspection } from "./engine/inspection.js";
export type { ArenaBatch, ArenaScene } from "./scene.js";
export type { ArenaSpec, Pose, RewardTerm, Ring, Vec, Zone } from "./spec.js";
