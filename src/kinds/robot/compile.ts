/** Compiles a robot scene. */
import { createStoredBatch } from "../../batch/stored/batch.js";
import type { StoredModel } from "../../batch/stored/model.js";
import { QUANTITIES } from "../../core/factors.js";
import { hashJson } from "../../core/hash.js";
import type { LoadedPlugin, PluginPart } from "../../core/plugin.js";
import { identifyPart } from "../../core/plugin-parts.js";
import { parsePath } from "../../core/problems.js";
import type { Scene } from "../../core/scene.js";
import { compileCommon, compilePresentation, throwIfFaulty } from "../../core/scene-fields.js";
import { Findings, validate } from "../../core/validate.js";
import { adviceFor } from "./advice.js";
import { compileChannels, restActuators } from "./channels.js";
import { createCompiledBatch } from "./compiled/batch.js";
import { chooseEngine } from "./compiled/choice.js";
import { startFieldsOf } from "./extensions.js";
import type { RobotInspection } from "./inspection.js";
import { looksOf, type RobotLooks } from "./looks.js";
import { join, nameOf } from "./model/files/paths.js";
import { Engine } from "./mujoco/engine.js";
import { type CompiledModel, ModelSource } from "./mujoco/models.js";
import { startMuJoCo } from "./mujoco/runtime.js";
import { observationNames } from "./observations.js";
import { outlineOf, type RobotOutline } from "./outline.js";
import type { RobotScene } from "./scene.js";
import { robotSchema, type WrittenScene } from "./schema.js";
import { RobotSimulator } from "./simulator.js";
import { compileJitter, firstState, type Jitter, keyframeOf } from "./start.js";
import { type Layout, layOut, put, type RobotState } from "./state.js";
import { type Structure, sliceOf } from "./structure.js";
import { namesIn } from "./task/names.js";
import { Task } from "./task/task.js";

const PHYSICS_VERSION = 1;
const TRANSFER_MICROSECONDS = 10;
const HINT = "docs/robots.md describes the keys, and docs/robot-expressions.md the expressions.";
const ENGINE_HINT =
  'With "engine": "auto" it runs on MuJoCo. docs/robot-engines.md tells how to simplify a model.';

/** A compiled robot scene, as its batches need it. */
export interface Robot {
  readonly scene: RobotScene;
  readonly models: ModelSource;
  readonly task: Task;
  readonly extensions: readonly PluginPart[];
  readonly substeps: number;
  readonly layout: Layout;
  /** The world before any seed. */
  readonly first: RobotState;
  readonly jitters: readonly Jitter[];
  readonly outline: RobotOutline;
}

/** Scenes that differ only in their task share these, which may be many megabytes. */
const looksByModel = new WeakMap<CompiledModel, RobotLooks>();

function sharedLooks(compiled: CompiledModel): RobotLooks {
  const looks = looksByModel.get(compiled) ?? looksOf(compiled.model);
  looksByModel.set(compiled, looks);
  return looks;
}

export function storedModel(robot: Robot): StoredModel<RobotState, RobotInspection> {
  const { scene, layout } = robot;
  return {
    scene,
    stateBytes: 8 * layout.length,
    transferFrames: TRANSFER_MICROSECONDS / scene.frameCost,
    observationNames: (set) => observationNames(robot, set),
    createSimulator: () => new RobotSimulator(robot),
  };
}

export async function compileRobot(
  source: unknown,
  plugins: readonly LoadedPlugin[],
): Promise<Robot> {
  const findings = new Findings();
  const written = validate(robotSchema, source, findings).value;
  throwIfFaulty(findings, HINT);
  const models = new ModelSource(await startMuJoCo(), written);
  return models.use((compiled) => build({ source, written, plugins, models, compiled, findings }));
}

interface Parts {
  source: unknown;
  written: WrittenScene;
  plugins: readonly LoadedPlugin[];
  models: ModelSource;
  compiled: CompiledModel;
  findings: Findings;
}

/** MuJoCo has one name for all models that give none. Their file's says more. */
function titleOf({ model }: WrittenScene, { name }: Structure): string {
  return name === "MuJoCo Model" && model ? nameOf(join(model)) : name;
}

/** A new model replaces the old one, by whichever key each is given. */
function withChanges(source: Scene["source"], changes: Scene["source"]): object {
  const { model, xml, ...task } = source;
  return { ...((changes.model ?? changes.xml) ? task : source), ...changes };
}

function build({ source, written, plugins, models, compiled, findings }: Parts): Robot {
  const { structure } = compiled;
  const { substeps } = written;
  for (const { path, message } of compiled.warnings) findings.warn(parsePath(path), message);
  const task = new Task(written, structure, findings);
  const counters = namesIn(task.metrics);
  const name = written.name ?? titleOf(written, structure);
  const { facts, extensions } = compileCommon({ ...written, name }, counters, plugins, findings);
  const readout = { taskLabel: "Robot", metric: "reward", counters };
  const presentation = compilePresentation(written.presentation, readout, plugins, findings);
  const channels = compileChannels(written, structure, findings);
  const jitters = compileJitter(written, structure, findings);

  const pluginFields = startFieldsOf(extensions);
  const sizes = {
    targets: task.targets.length,
    parameters: task.parameters.length,
    memory: task.graph.memory.length,
    extensions: pluginFields.length,
  };
  const layout = layOut(structure, sizes);
  const engine = new Engine(compiled, layout, substeps);
  const keyframe = keyframeOf(written, structure, findings);
  const first = firstState(written, task, keyframe, engine, layout, findings);
  throwIfFaulty(findings, HINT);
  const isPosed = Object.keys(written.pose).length > 0;
  restActuators(first, channels, structure, layout, engine, isPosed);
  const neutralAction = sliceOf(first, layout.ctrl);
  put(first, layout.extensions.first, pluginFields);

  const dt = substeps * structure.timestep;
  const rewardTerms = [...namesIn(task.rewards), ...extensions.map(({ kind }) => kind)];
  const hasTask = channels.length > 0 && (rewardTerms.length > 0 || written.terminal !== undefined);
  if (facts.goal && channels.length > 0 && !hasTask) {
    findings.warn(["rewards"], "there are none, so no planner will work towards the goal");
  }
  const parts = { task, extensions, substeps, layout, first, channels, dt };
  const { kernel, reasons } = chooseEngine(written.engine, compiled, parts, findings);
  throwIfFaulty(findings, ENGINE_HINT);
  const stepCost = kernel?.stepCost ?? structure.stepCost;
  let looks: RobotLooks | undefined;
  const scene: RobotScene = Object.freeze({
    ...facts,
    ...{
      kind: "robot",
      engine: kernel ? "compiled" : "mujoco",
      engineReasons: reasons,
      dt,
      channels,
      neutralAction,
      rewardTerms,
      plugins,
      presentation,
    },
    ...adviceFor(
      facts.planner,
      { ...structure, stepCost },
      kernel ? "compiled" : "mujoco",
      dt,
      hasTask,
    ),
    frameCost: substeps * stepCost,
    agents: channels.length > 0 ? [{ firstChannel: 0, channelCount: channels.length }] : [],
    // Unless they are listed, its sensors may well be none, or too few to act on.
    usualObservation: written.observations?.length ? "sensors" : "state",
    reportsFailures: true,
    canEndAtGoal: (world) => ["terminal", "plugin"].includes((world as RobotInspection).ending),
    fingerprint: hashJson([compiled.physicsHash, substeps, sizes, extensions.map(identifyPart)]),
    physicsVersion: PHYSICS_VERSION,
    source: JSON.parse(JSON.stringify(source)),
    get looks() {
      looks ??= models.use(sharedLooks);
      return looks;
    },
    bodyNames: structure.bodies.slice(1).map(({ name }, index) => name || `body${index + 1}`),
    leadBody: Math.max(0, (structure.joints[0]?.body ?? 0) - 1),
    keyframes: namesIn(structure.keyframes),
    targets: task.targets.map(({ name, body }) => ({ name, body })),
    parameters: task.parameters,
    rewards: task.rewards.map(({ node, ...term }) => term),
    quantities: QUANTITIES,
    derive: async (changes) =>
      (await compileRobot(withChanges(scene.source, changes), plugins)).scene,
    createBatch: (options) =>
      kernel
        ? createCompiledBatch(robot, kernel, options)
        : createStoredBatch(storedModel(robot), options),
    results(world) {
      const { ending, reason } = world as RobotInspection;
      return { engine: scene.engine, ...(ending && { ending, reason }) };
    },
  } satisfies RobotScene);
  const outline = outlineOf(task, extensions, dt);
  const robot = { scene, models, task, extensions, substeps, layout, first, jitters, outline };
  return robot;
}
