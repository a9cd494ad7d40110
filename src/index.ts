export type {
  Batch,
  BatchOptions,
  Command,
  Inspection,
  ObservationSet,
  PackedBatch,
  RolloutOptions,
  RolloutResult,
  RowBlock,
  StepResult,
} from "./core/batch.js";
export { type ErrorCode, type Problem, WorldforkError } from "./core/errors.js";
export type { Factors, Quantity } from "./core/factors.js";
export { type JsonDocument, readJson } from "./core/json.js";
export type { FileReader } from "./core/kind.js";
export * as math from "./core/math.js";
export type { Picture, PictureSize } from "./core/picture.js";
export type {
  CostFunction,
  CostInput,
  DecisionOptions,
  Explorer,
  ExplorerFigures,
  Futures,
  Move,
  NumberArray,
  ObjectiveOptions,
  Plan,
  Planner,
  PlannerInfo,
  PluginPlanner,
  PluginPlannerSetup,
  PluginSearch,
  Reach,
  ReachedCell,
  Risk,
  SearchTree,
  Setting,
  SettingValue,
  WarmStart,
  Wave,
  WaveFigures,
} from "./core/planner.js";
export type {
  Actuator,
  Drive,
  Extension,
  Fields,
  LoadedPlugin,
  Plugin,
  PluginSetup,
  WorldView,
} from "./core/plugin.js";
export type { Choice, Policy, PolicyFunction, PolicyType } from "./core/policy.js";
export { Random } from "./core/random.js";
export type { Agent, Channel, Goal, PlannerAdvice, Scene, Turns } from "./core/scene.js";
export type { Presentation } from "./core/scene-fields.js";
export { type ExperimentOptions, runExperiment } from "./experiment.js";
export type { Progress } from "./experiments/conduct.js";
export type { Report } from "./experiments/report/report.js";
export type {
  Comparison,
  FailedTrial,
  FinishedTrial,
  Summary,
  TrialResult,
} from "./experiments/report/summary.js";
export type { ExperimentSpec } from "./experiments/spec.js";
export type { Outcome } from "./experiments/trial.js";
export type { Tuning } from "./experiments/tuning.js";
export { type Adjustments, adjustScene, readAdjustments } from "./kinds/arena/adjust/index.js";
export { type AgentType, agentCatalogue } from "./kinds/arena/catalogue.js";
export { type CircuitLayout, type CircuitPlan, layCircuit } from "./kinds/arena/circuit.js";
export type { ArenaLooks } from "./kinds/arena/compile/looks.js";
export type { ArenaInspection } from "./kinds/arena/engine/inspection.js";
export type { ArenaBatch, ArenaScene } from "./kinds/arena/scene.js";
export type { ArenaSpec } from "./kinds/arena/spec.js";
export { type AnyScene, type Kind, sceneSchema } from "./kinds/index.js";
export { bodyCatalogue } from "./kinds/locomotion/bodies.js";
export type { LocomotionInspection } from "./kinds/locomotion/engine/inspection.js";
export { type Order, orderAction } from "./kinds/locomotion/orders.js";
export type { TurnObservation } from "./kinds/locomotion/policies/observation.js";
export { readOrder } from "./kinds/locomotion/policies/read-order.js";
export type { LocomotionBatch, LocomotionScene } from "./kinds/locomotion/scene.js";
export type { RobotInspection } from "./kinds/robot/inspection.js";
export type { RobotLooks } from "./kinds/robot/looks.js";
export type { RobotBatch, RobotScene } from "./kinds/robot/scene.js";
export type { SpatialBatch, SpatialScene } from "./kinds/spatial/scene/index.js";
export type { SpatialInspection } from "./kinds/spatial/scene/inspection.js";
export type { SpatialLooks } from "./kinds/spatial/scene/looks.js";
export { type BatchOf, createBatch, type LoadOptions, loadScene } from "./load.js";
export { createPlanner, listPlanners, type PlannerSettings } from "./planners/catalogue.js";
export { branchPath } from "./planners/wave/tree.js";
export { listPresets, type Preset, presetSource } from "./presets.js";
export { renderWorld } from "./render.js";
export { continueRun, exportRecording, openRecording, verifyRecording } from "./replay.js";
export { choosePlanner, type PlannerChoice } from "./runs/choose.js";
export type { Conditions } from "./runs/conditions.js";
export type { ContinueOptions } from "./runs/continue.js";
export { createRun } from "./runs/create.js";
export {
  type DatasetOptions,
  type Episode,
  type WriteDatasetOptions,
  writeDataset,
} from "./runs/dataset.js";
export type { ExportOptions } from "./runs/export/index.js";
export type { PictureOptions } from "./runs/export/pictures.js";
export { type DrawOptions, drawModels, type FactorRange, type ModelRanges } from "./runs/models.js";
export type { Cut, Frame, RunEvent, RunObserver } from "./runs/observer.js";
export { listPolicies } from "./runs/policy.js";
export { type ByteSink, type ByteSource, MemoryStore } from "./runs/recording/bytes.js";
export type { Loss } from "./runs/recording/directory.js";
export type {
  Marker,
  RecordedDecision,
  RecordedEvent,
  RecordedFrame,
  RecordedTree,
  SentCommand,
} from "./runs/recording/format.js";
export { type Recorder, type RecordOptions, recordRun } from "./runs/recording/recorder.js";
export type { Recording } from "./runs/recording/recording.js";
export type { Mismatch } from "./runs/recording/simulation.js";
export type { Verdict, VerifyOptions } from "./runs/recording/verify.js";
export type { Run, RunOptions, RunSummary } from "./runs/run.js";
export { saveCheckpoint, saveState } from "./runs/saved.js";
export type { RunState } from "./runs/state.js";
