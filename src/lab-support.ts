/**
 * `#lab-support`: all that the Lab uses beyond the public entry points. Nothing here is promised to
 * users. Before adding a name, see whether the public API or the scene can answer.
 */

export { describeAllowed } from "./core/allowed.js";
export { MAX_SEED } from "./core/arguments.js";
export { MAX_THREADS, MAX_WORLDS, TRACE_WIDTH } from "./core/batch.js";
export { joinBytes } from "./core/bundle.js";
export { typeOfFile } from "./core/container.js";
export { messageOf, Problem } from "./core/errors.js";
export { hashJson } from "./core/hash.js";
export { MAX_JSON_BYTES, textOf } from "./core/json.js";
export { formatJson } from "./core/json-format.js";
export { createLocator } from "./core/json-locator.js";
export { formatPath, type Path, parsePath, show } from "./core/problems.js";
export { Findings, isRecord, validate } from "./core/validate.js";
// Single trials, and the parts of a report.
export { conduct, failure, type Progress, type Runner } from "./experiments/conduct.js";
export { cellsOf } from "./experiments/design.js";
export type { Plot } from "./experiments/report/figures.js";
export { reportFiles } from "./experiments/report/files.js";
export { counted, number, signed, type Table } from "./experiments/report/format.js";
export { lowerFirst, metricName } from "./experiments/report/names.js";
export { readReport } from "./experiments/report/report.js";
export { describeReport, METHOD, sectionOf } from "./experiments/report/sections.js";
export { ALL_PRESETS, MAX_TRIAL_FRAMES, MAX_TRIALS } from "./experiments/spec.js";
export { prepare } from "./experiments/start.js";
export { jobOf, runTrial, type Trial, type TrialJob } from "./experiments/trial.js";
export { distinctLabels } from "./experiments/variants.js";
// The arena's editor and forms work on scenes that do not compile yet.
export { type Draft, removeBodies } from "./kinds/arena/adjust/draft.js";
export { adjustmentsSchema } from "./kinds/arena/adjust/index.js";
export { type Road, type RoadFault, traceRoad } from "./kinds/arena/circuit.js";
export { lapOf } from "./kinds/arena/compile/laps.js";
export { compileLayout, type Layout } from "./kinds/arena/compile/layout.js";
export { TERMS_OFF } from "./kinds/arena/compile/rewards.js";
export { rectangle } from "./kinds/arena/compile/rings.js";
export { type Activity, activityOf, hasHaul } from "./kinds/arena/compile/task.js";
export {
  crossesRightOf,
  distanceBetween,
  distanceToSegment,
  openRing,
  wrapAngle,
} from "./kinds/arena/geometry.js";
export { multiplier } from "./kinds/arena/schema/actuator.js";
export { arenaSchema, MAX_AGENT_TYPES } from "./kinds/arena/schema/index.js";
export { fullRewards } from "./kinds/arena/schema/rewards.js";
export { kindOf, sceneOfFile } from "./kinds/index.js";
// Locomotion's forms, and its bodies at rest in Q16.
export { compileLocomotion } from "./kinds/locomotion/compile.js";
export { placeBody } from "./kinds/locomotion/pose.js";
export { nearEnd, ONE } from "./kinds/locomotion/q16.js";
export { locomotionSchema } from "./kinds/locomotion/schema.js";
export { LINE } from "./kinds/locomotion/spec.js";
export { urdfField } from "./kinds/robot/model/urdf/settings.js";
export { simplifyField } from "./kinds/robot/simplify/settings.js";
export { ActionSpace } from "./planners/actions.js";
export { NO_PLANNER, storedSettings } from "./planners/catalogue.js";
export { describeCheckpoint } from "./planners/checkpoint.js";
export { describeField, describeSettings, fieldOf } from "./planners/settings.js";
export { allowedFrames } from "./runs/choose.js";
export { CLOCKS, type Clock, type ClockName, createClock } from "./runs/clocks.js";
export { conditionsSchema, worldFields } from "./runs/conditions.js";
export { driveRun } from "./runs/drive.js";
export { MEMORY_BUDGET, toSource } from "./runs/recording/bytes.js";
export { type Excerpt, excerptOf, savedAt } from "./runs/recording/excerpt.js";
export { RECORDING } from "./runs/recording/format.js";
export { MAX_SAVED_BYTES, readSaved, type SavedRun, writeState } from "./runs/saved.js";
export {
  hasSameHashes,
  hasSamePhysics,
  loadStoredScene,
  type RunSetup,
  type RunState,
} from "./runs/state.js";
