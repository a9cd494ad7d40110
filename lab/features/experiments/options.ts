/** The fields of the Trials card, and the part of a specification that they stand for. */
import { computed } from "@preact/signals";
import type { Scene } from "worldfork";
import { ALL_PRESETS, MAX_SEED, MAX_TRIAL_FRAMES, MAX_TRIALS, metricName } from "#lab-support";
import { readout } from "../../state/run.js";
import type { Field } from "../../ui/field.js";
import { words } from "../../ui/format.js";
import type { Defaults } from "./defaults.js";

export const SCENE_GOAL = "scene's own";

/** As one text, so that the forms are not drawn again for every frame. */
const metrics = computed(() => Object.keys(readout.value?.world.metrics ?? {}).join("\n"));

/** With no scene, they are for all presets. */
export function optionFields(scene: Scene | undefined, defaults: Defaults) {
  const counters = scene ? metrics.value.split("\n").filter(Boolean) : [];
  const names = [...counters, "survival", "reward"];
  const goals = {
    [SCENE_GOAL]: !scene ? "Each scene's own" : scene.goal ? "Scene's own" : "None",
    ...Object.fromEntries(names.map((name) => [name, words(metricName(name))])),
  };
  const fields = {
    scenes: {
      title: "Scenes",
      description: "All presets are those that have a planner of their own.",
      default: "this",
      options: ["this", ALL_PRESETS],
      labels: { this: "This scene", [ALL_PRESETS]: "All presets" },
    },
    seeds: {
      title: "Seeds",
      description: "Every variant meets the same ones. Write a list, or a range such as `1-20`.",
      default: defaults.seeds,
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
      ...{ default: defaults.maxFrames, min: 0, max: MAX_TRIAL_FRAMES, integer: true },
    },
    metric: {
      title: "Goal",
      description: "What counts as a success. Counters are totals of the world.",
      default: SCENE_GOAL,
      options: Object.keys(goals),
      labels: goals,
    },
    target: { title: "Target", default: 1, min: 1e-6, max: 1e15 },
    stopAtSuccess: {
      title: "Stop at success",
      description: "On, the time to the goal decides. Off, the reward over equal times does.",
      default: defaults.stopAtSuccess,
    },
    equalWork: {
      title: "Equal work",
      description:
        "Frames that each variant may simulate per frame executed, by a fit of its walkers. 0 is off.",
      ...{ default: defaults.equalWork, min: 0, max: 1e9, integer: true },
    },
  };
  const entries = Object.entries(fields).map(([key, field]) => [key, { key, ...field }]);
  return Object.fromEntries(entries) as Record<keyof typeof fields, Field>;
}

export type OptionFields = ReturnType<typeof optionFields>;
export type OptionKey = keyof OptionFields;

/** "7, 11, 19", "1-20", or both. */
export function readSeeds(text: string): number[] {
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
