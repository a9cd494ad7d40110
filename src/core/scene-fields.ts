/** The fields that every kind of scene has, and what they compile to. */
import * as z from "zod";
import { positiveField, schemaLinkField, section, textField, wholeField } from "./fields.js";
import type { LoadedPlugin, PluginPart } from "./plugin.js";
import { describePart } from "./plugin-parts.js";
import { type Path, problemsError, show } from "./problems.js";
import type { PlannerAdvice, Scene } from "./scene.js";
import type { Findings } from "./validate.js";

const metric = z.string().min(1).meta({
  title: "Metric",
  description: "A counter of the scene, `reward`, or a plugin's metric.",
});
const label = textField({ title: "Label", description: "Shown beside the figure." }).optional();

export const goalSchema = z.object({
  metric: metric.meta({
    title: "Metric",
    description: "A counter of the scene, `survival` (frames), `reward`, or a plugin's metric.",
  }),
  target: positiveField(1e15, { title: "Target", description: "The value to reach." }),
});

const evaluation = goalSchema
  .extend({
    seconds: positiveField(1e6, {
      title: "Time allowed",
      description: "Simulated time allowed for the goal, and the default length of a run.",
      unit: "s",
    }).optional(),
  })
  .meta({ title: "Goal", description: "When a run counts as a success." });

const controllerDefaults = z
  .looseObject({
    algorithm: textField({ title: "Planner", description: "A planner's id." }).min(1).optional(),
    walkers: wholeField(1, 8192, {
      title: "Walkers",
      description: "Futures tried at once.",
    }).optional(),
    horizon: wholeField(1, 4096, {
      title: "Horizon",
      description: "Actions to look ahead.",
    }).optional(),
    frames: wholeField(1, 60, {
      title: "Frames",
      description: "Frames that an action lasts.",
    }).optional(),
    tail: z
      .literal(["repeat", "neutral"])
      .meta({
        title: "End of a plan",
        description:
          "What fills a plan's last step as it moves up: its last action, or the neutral one.",
      })
      .optional(),
    elites: wholeField(0, 128, {
      title: "Elites",
      description: "Best futures that are kept; cut to `walkers`.",
    }).optional(),
  })
  .meta({
    title: "Recommended planner",
    description:
      "The planner that suits the scene. `frames`, `horizon` and `tail` are for every planner; any other key is a setting of this one.",
  });

const extension = z.looseObject({
  kind: z.string().min(1).meta({
    title: "Kind",
    description: "The name that a plugin gives it. The other keys are its options.",
  }),
});

const presentation = section("Presentation", "The readouts of a run.", {
  task_label: textField({
    title: "Task label",
    description: "A few words for the task.",
  }).optional(),
  score: section("Score", "Shows ⌊metric / divisor⌋.", {
    metric,
    label,
    divisor: positiveField(1e15, {
      title: "Divisor",
      description: "Counts per point.",
    }).default(1),
  }).optional(),
  progress: section("Progress", "Shows (metric mod cycle) + 1, out of cycle.", {
    metric,
    label,
    cycle: wholeField(1, 1e9, { title: "Cycle", description: "Counts per round." }).default(1),
  }).optional(),
});

export function sceneFields<Kind extends string>(kind: Kind) {
  return {
    $schema: schemaLinkField,
    version: z.literal(1).meta({ title: "Version", description: "Of the format." }).default(1),
    kind: z
      .literal(kind)
      .meta({ title: "Kind", description: "The physics behind the scene." })
      .optional(),
    name: textField({ title: "Name", description: "The scene's title." }).default(
      "Untitled experiment",
    ),
    description: textField({ title: "Description", description: "What there is to do." }).default(
      "",
    ),
    evaluation: evaluation.optional(),
    controller_defaults: controllerDefaults.prefault({}),
    extensions: z
      .array(extension)
      .max(64)
      .meta({ title: "Extensions", description: "Rewards, sensors and rules from plugins." })
      .default([]),
    presentation: presentation.prefault({}),
  };
}

export interface Presentation {
  readonly taskLabel: string;
  readonly score: { readonly metric: string; readonly label: string; readonly divisor: number };
  readonly progress?: { readonly metric: string; readonly label: string; readonly cycle: number };
}

function withPluginMetrics(
  counters: readonly string[],
  plugins: readonly LoadedPlugin[],
): string[] {
  return [...counters, "reward", ...plugins.flatMap((plugin) => Object.keys(plugin.metrics ?? {}))];
}

export function unknownName(found: string, known: readonly string[], what: string): string {
  const choices = known.length > 0 ? `one of ${known.map(show).join(", ")}, or ` : "";
  return `found ${show(found)}; expected ${choices}${what} of a plugin (load it with --plugin FILE)`;
}

type CommonFields = Omit<z.output<z.ZodObject<ReturnType<typeof sceneFields>>>, "kind">;

export type CommonFacts = Pick<Scene, "name" | "description" | "goal" | "planner" | "warnings">;

/** Compiles the fields that every kind has. `counters` are the metrics that this kind keeps. */
export function compileCommon(
  written: CommonFields,
  counters: readonly string[],
  plugins: readonly LoadedPlugin[],
  findings: Findings,
): { facts: CommonFacts; extensions: PluginPart[] } {
  const { name, description, evaluation: goal } = written;
  const extensions = written.extensions.flatMap(
    (entry, index) =>
      compilePart("extensions", entry, ["extensions", index], plugins, findings) ?? [],
  );
  const known = withPluginMetrics([...counters, "survival"], plugins);
  if (goal?.metric && !known.includes(goal.metric)) {
    findings.error(["evaluation", "metric"], unknownName(goal.metric, known, "a metric"));
  }
  const planner = compileAdvice(written.controller_defaults);
  return { facts: { name, description, goal, planner, warnings: findings.warnings }, extensions };
}

export function compileAdvice(advice: z.output<typeof controllerDefaults>): PlannerAdvice {
  const { algorithm, ...settings } = advice;
  if (settings.elites && settings.walkers)
    settings.elites = Math.min(settings.elites, settings.walkers);
  return { id: algorithm, settings };
}

/** A name from code as a reader would write it: "wallFrames" and "wall_frames" give "Wall frames". */
export function labelOf(name: string): string {
  const words = name.replace(/(?<=[a-z\d])(?=[A-Z])|[_-]+/g, " ").trim();
  // A word in capitals, such as RPM, keeps them.
  const lower = words.replace(/ [A-Z](?=[a-z])/g, (start) => start.toLowerCase());
  return lower.charAt(0).toUpperCase() + lower.slice(1);
}

export function compilePresentation(
  written: z.output<typeof presentation>,
  defaults: { taskLabel: string; metric: string; counters: readonly string[] },
  plugins: readonly LoadedPlugin[],
  findings: Findings,
): Presentation {
  const known = withPluginMetrics(defaults.counters, plugins);
  const labelled = <R extends { metric: string; label?: string }>(key: string, readout: R) => {
    const { metric: name } = readout;
    if (name && !known.includes(name)) {
      const message = `${unknownName(name, known, "a metric")}; shown as 0`;
      findings.warn(["presentation", key, "metric"], message);
    }
    return { ...readout, label: readout.label ?? labelOf(name) };
  };
  return {
    taskLabel: written.task_label ?? defaults.taskLabel,
    score: labelled("score", written.score ?? { metric: defaults.metric, divisor: 1 }),
    progress: written.progress && labelled("progress", written.progress),
  };
}

/** The plugin part that an object `{ kind, ...options }` at `path` names, or else an error. */
export function compilePart(
  table: "actuators" | "extensions",
  { kind, ...options }: { kind: string },
  path: Path,
  plugins: readonly LoadedPlugin[],
  findings: Findings,
  builtIn: readonly string[] = [],
): PluginPart | undefined {
  if (kind === "") return undefined; // Faulty, and reported already.
  const part = describePart(plugins, table, kind, options);
  if (part) return part;
  const known = [...builtIn, ...plugins.flatMap((plugin) => Object.keys(plugin[table] ?? {}))];
  const what = table === "actuators" ? "an actuator" : "an extension";
  findings.error([...path, "kind"], unknownName(kind, known, what));
  return undefined;
}

export function throwIfFaulty({ errors, warnings }: Findings, hint?: string): void {
  if (errors.length === 0) return;
  // A misspelt key is often why another is missing.
  const related = warnings.length > 0 ? `It may be related that ${warnings[0]}.` : undefined;
  throw problemsError("INVALID_SCENE", "The scene", errors, hint ?? related);
}
