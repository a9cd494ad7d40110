/** From a task and its changes to the fields of the forms, and on to what the worker runs. */
import {
  choosePlanner,
  listPlanners,
  listPolicies,
  type PlannerInfo,
  type Scene,
  type SettingValue,
} from "worldfork";
import { CLOCKS, type ClockName, MAX_SEED, MAX_THREADS, NO_PLANNER } from "#lab-support";
import { type Changes, type Field, pick, readField } from "../ui/field.js";
import { conditionFields } from "./conditions.js";
import type { Json, RunField } from "./fields.js";
import type { LabKind } from "./kind.js";
import type { RunSpec } from "./worker/protocol.js";

/** A scene as it was opened, before any change. */
export interface Task {
  /** One of these two is set. */
  preset?: string;
  file?: string;
  scene: Scene;
  kind: LabKind;
}

/** Presets of one family share their changes. A scene from a file has none. */
export function familyOf({ preset, kind, scene }: Task): string | undefined {
  return preset && (kind.family?.(scene.source) ?? preset);
}

/** From three cores on, one is left to the page. More than 8 threads do not share a decision well. */
const CORES = navigator.hardwareConcurrency || 1;
const DEFAULT_THREADS = Math.min(8, CORES > 2 ? CORES - 1 : CORES);

/** Policies with settings are left out: those may be secret, and the Lab keeps its own in the address. */
export function offeredPlanners(scene: Scene): PlannerInfo[] {
  const policies = listPolicies(scene).filter(({ settings }) => Object.keys(settings).length === 0);
  return [...policies, ...listPlanners(scene)];
}

/** The choice of a planner among `planners` and none, under `key`; then its settings, under `prefix`. */
export function plannerFields(
  scene: Scene,
  planners: PlannerInfo[],
  changes: Changes,
  key: string,
  prefix = "",
): Field[] {
  const labels = {
    ...Object.fromEntries(planners.map(({ id, title }) => [id, title])),
    [NO_PLANNER]: "None",
  };
  const choice = {
    key,
    title: "Algorithm",
    default: choosePlanner(scene).id,
    options: Object.keys(labels),
    labels,
    common: true,
  };
  const chosen = planners.find(({ id }) => id === readField(choice, changes).value);
  if (!chosen) return [{ ...choice, description: "Holds the neutral action." }];
  const advice = choosePlanner(scene, chosen.id).settings;
  const settings = Object.entries(chosen.settings).map(([name, setting]) => ({
    title: name,
    ...setting,
    key: prefix + name,
    default: (advice[name] as SettingValue) ?? setting.default,
  }));
  const description = chosen.description || "The search that picks each action.";
  return [{ ...choice, description }, ...settings];
}

function runFields({ planner }: Scene): RunField[] {
  const run = { panel: "controller", group: "Run", common: true } as const;
  return [
    {
      ...run,
      key: "clock",
      title: "Clock",
      description:
        "Reproducible waits for every plan. Real time never waits: it plans ahead, and coasts when a plan is late.",
      default: CLOCKS[0],
      options: CLOCKS,
      labels: { reproducible: "Reproducible", "real-time": "Real time" },
    },
    {
      ...run,
      key: "seed",
      title: "Seed",
      description: "Seeds the world and the planner. The same seed gives the same run.",
      default: Number(planner.settings.seed ?? 7),
      min: 0,
      max: MAX_SEED,
      integer: true,
    },
    {
      ...run,
      key: "threads",
      title: "Threads",
      description: "For the planner to use at most. They change the speed, never the result.",
      default: DEFAULT_THREADS,
      min: 1,
      max: MAX_THREADS,
      integer: true,
    },
    {
      ...run,
      key: "seconds",
      title: "Pause at (s)",
      description: "The simulated time at which the run pauses by itself. 0 is never.",
      default: 0,
      min: 0,
      max: 1e6,
    },
  ];
}

/** Which fields there are depends on the changes: each planner has its own settings. */
export function fieldsOf({ scene, kind }: Task, changes: Changes): RunField[] {
  const planner = plannerFields(scene, offeredPlanners(scene), changes, "planner", "set.");
  const chosen = readField(planner[0], changes).value;
  const hasPlanner = listPlanners(scene).some(({ id }) => id === chosen);
  // A plugin's planner may have a setting of its own by a condition's name.
  const isFree = ({ key }: Field) => !planner.some((field) => field.key === key);
  return [
    ...kind.fields(scene, changes),
    ...planner.map((field): RunField => ({ ...field, panel: "controller", group: "Planner" })),
    ...runFields(scene),
    ...conditionFields(scene, hasPlanner).filter(isFree),
  ];
}

/** Throws if a change is faulty, or impossible in this scene. */
export function specOf(task: Task, changes: Changes): RunSpec {
  const fields = fieldsOf(task, changes);
  const values: Json = {};
  const settings: Json = {};
  let source: Json = structuredClone(task.scene.source);
  for (const field of fields.toSorted((a, b) => Number(a.last ?? 0) - Number(b.last ?? 0))) {
    const { value, error } = readField(field, changes);
    if (error) throw new Error(`${field.title}: ${error}`);
    values[field.key] = value;
    if (!Object.hasOwn(changes, field.key)) continue;
    if (field.key.startsWith("set.")) settings[field.key.slice("set.".length)] = value;
    source = field.write?.(source, value) ?? source;
  }
  return {
    source,
    plugins: task.scene.plugins.map(({ url }) => url),
    planner: values.planner as string,
    settings,
    seed: values.seed as number,
    threads: values.threads as number,
    clock: values.clock as ClockName,
    seconds: values.seconds as number,
  };
}

/** Only the changes that have a field, and that differ from its default. */
export function effectiveChanges(task: Task, changes: Changes): Changes {
  const defaults = new Map(
    fieldsOf(task, changes).map((field) => [field.key, String(field.default)]),
  );
  return pick(changes, (key, text) => defaults.has(key) && text !== defaults.get(key));
}
