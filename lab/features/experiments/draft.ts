/** What the forms hold, as it was typed, and the specification that it stands for. */
import { computed, signal } from "@preact/signals";
import { type ExperimentSpec, listPlanners, listPolicies, type Scene } from "worldfork";
import { ALL_PRESETS, MAX_SEED, MAX_TRIAL_FRAMES, MAX_TRIALS } from "#lab-support";
import { plannerFields } from "../../state/config.js";
import type { Json } from "../../state/fields.js";
import { readout } from "../../state/run.js";
import { type Changes, type Field, readField } from "../../ui/field.js";
import { words } from "../../ui/format.js";

/** Each holds `algorithm`, and the settings that differ from that planner's own. */
export const variants = signal<readonly Changes[]>([{ algorithm: "fmc" }, { algorithm: "cem" }]);
export const options = signal<Changes>({});

const SCENE_GOAL = "scene's own";

export const letterOf = (index: number): string => String.fromCharCode(65 + index);

/** A policy's settings may be secret, so a variant has none of those. */
export function variantFields(scene: Scene, variant: Changes): Field[] {
  const policies = listPolicies(scene).map((policy) => ({ ...policy, settings: {} }));
  return plannerFields(scene, [...listPlanners(scene), ...policies], variant, "algorithm");
}

/** The values of the fields that were typed in. Throws at the first that is faulty. */
export function readTyped(fields: readonly Field[], changes: Changes, owner = ""): Json {
  const typed = fields.filter(({ key }) => Object.hasOwn(changes, key));
  return Object.fromEntries(
    typed.map((field) => {
      const { value, error } = readField(field, changes);
      if (error) throw new Error(`${owner}${field.title}: ${error}`);
      return [field.key, value];
    }),
  );
}

function readVariant(scene: Scene, variant: Changes, index: number): Json {
  const fields = variantFields(scene, variant);
  const typed = readTyped(fields, variant, `Variant ${letterOf(index)}, `);
  return { algorithm: fields[0].default, ...typed };
}

const metrics = computed(() => Object.keys(readout.value?.world.metrics ?? {}).join("\n"));

export const optionFields = computed(() => {
  const names = [...metrics.value.split("\n").filter(Boolean), "survival", "reward"];
  const fields = {
    scenes: {
      title: "Scenes",
      default: "this",
      options: ["this", ALL_PRESETS],
      labels: { this: "This scene", [ALL_PRESETS]: "All presets" },
    },
    seeds: {
      title: "Seeds",
      description: "Every variant meets the same ones. Write a list, or a range such as `1-20`.",
      default: "7, 11, 19",
    },
    seed: {
      title: "Seed",
      description: "For both planners. The world keeps its own random state.",
      ...{ default: 7, min: 0, max: MAX_SEED, integer: true },
    },
    maxFrames: {
      title: "Frames",
      description:
        "The longest that a trial runs. 0 is the time that the scene allows for its goal.",
      ...{ default: 240, min: 0, max: MAX_TRIAL_FRAMES, integer: true },
    },
    metric: {
      title: "Goal",
      description: "What counts as a success. Counters are totals of the world.",
      default: SCENE_GOAL,
      options: [SCENE_GOAL, ...names],
      labels: Object.fromEntries([SCENE_GOAL, ...names].map((name) => [name, words(name)])),
    },
    target: { title: "Target", default: 1, min: 1e-6, max: 1e15 },
    stopAtSuccess: {
      title: "Stop at success",
      description: "Turn it off to compare rewards over equal times.",
      default: true,
    },
    equalWork: {
      title: "Equal work",
      description:
        "Frames that each variant may simulate per frame executed, by a fit of its walkers. 0 is off.",
      ...{ default: 0, min: 0, max: 1e9, integer: true },
    },
  };
  const entries = Object.entries(fields).map(([key, field]) => [key, { key, ...field }]);
  return Object.fromEntries(entries) as Record<keyof typeof fields, Field>;
});

export const hasOwnGoal = computed(
  () => readField(optionFields.value.metric, options.value).value !== SCENE_GOAL,
);

export type OptionKey = keyof typeof optionFields.value;

function readOption(key: OptionKey) {
  const field = optionFields.value[key];
  return (readTyped([field], options.value)[key] as Field["default"]) ?? field.default;
}

/** "7, 11, 19", "1-20", or both. */
function readSeeds(text: string): number[] {
  const seeds: number[] = [];
  for (const part of text
    .replace(/\s*[-–]\s*/g, "-")
    .split(/[\s,;]+/)
    .filter(Boolean)) {
    const [, first, last = first] = /^(\d+)(?:-(\d+))?$/.exec(part) ?? [];
    const [from, to] = [Number(first), Number(last)];
    if (!(from <= to && to <= MAX_SEED)) {
      throw new Error(`Seeds: Found "${part}"; expected a whole number, or a range such as 1-20.`);
    }
    if (seeds.length + to - from >= MAX_TRIALS)
      throw new Error(`Seeds: The limit is ${MAX_TRIALS}.`);
    for (let seed = from; seed <= to; seed++) seeds.push(seed);
  }
  return seeds;
}

/** What a comparison and a fork share. */
function readRules() {
  const goal = () => ({
    metric: String(readOption("metric")),
    target: Number(readOption("target")),
  });
  return {
    maxFrames: Number(readOption("maxFrames")) || undefined,
    goal: readOption("metric") === SCENE_GOAL ? undefined : goal(),
    stopAtSuccess: Boolean(readOption("stopAtSuccess")),
    equalWork: Number(readOption("equalWork")) || undefined,
  };
}

export function comparisonSpec(scene: Scene): ExperimentSpec {
  return {
    scenes: readOption("scenes") === ALL_PRESETS ? [ALL_PRESETS] : undefined,
    variants: variants.value.map((variant, index) => readVariant(scene, variant, index)),
    seeds: readSeeds(String(readOption("seeds"))),
    ...readRules(),
  };
}

export function forkSpec(scene: Scene): ExperimentSpec {
  const sides = variants.value.slice(0, 2);
  return {
    variants: sides.map((side, at) => ({ ...readVariant(scene, side, at), label: letterOf(at) })),
    seeds: [Number(readOption("seed"))],
    ...readRules(),
    record: true,
  };
}

/** Each setting in which two variants differ, defaults included. */
export function differences(scene: Scene, a: Changes, b: Changes): string[] {
  const [first, second] = [a, b].map((variant) => {
    const fields = variantFields(scene, variant);
    return new Map(
      fields.map((field) => {
        const text = String(readField(field, variant).value);
        return [field.key, { title: field.title, text: field.labels?.[text] ?? text }];
      }),
    );
  });
  return [...first].flatMap(([key, { title, text }]) => {
    const other = second.get(key)?.text;
    return other === undefined || other === text ? [] : `${title}: ${text} → ${other}`;
  });
}
