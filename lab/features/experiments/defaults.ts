/** The experiment that the forms hold at first: one that answers a question, in a minute or so. */
import { choosePlanner, listPresets, presetSource, type Scene } from "worldfork";
import { allowedFrames, isRecord, MAX_TRIAL_FRAMES, NO_PLANNER } from "#lab-support";
import type { Changes } from "../../ui/field.js";

export interface Defaults {
  variants: readonly Changes[];
  seeds: string;
  /** 0 leaves it to each scene. */
  maxFrames: number;
  stopAtSuccess: boolean;
  /** 0 is off. */
  equalWork: number;
}

/** The two planners that do best on most scenes. Each takes the budget that a scene gives the other. */
const TWINS = ["spline", "fmc-warm"];
/** The strongest of another family. Seeds seldom tell the twins apart, but this one needs a crowd. */
const OUTSIDER = { id: "icem", fewestWalkers: 16, rounds: 3 };
/** Six are the fewest with which "always against never" is more than luck. */
const SEEDS = "1-8";
/** Microseconds for a trial that never reaches its goal: about enough for every preset's own settings. */
const TRIAL_COST = 16e6;
/** What a planner itself spends on a simulated frame, in microseconds. */
const PLANNER_COST = 0.1;
/** Too dear for this many walkers, a search keeps its reach but takes one round of few, long actions. */
const FEWEST_WALKERS = 8;
const SHORT_HORIZON = 6;

/** What a scene lacks, if no planner can do better in it than another. */
export function lackOf({ channels, goal, rewardTerms }: Scene): string | undefined {
  if (channels.length === 0) return "nothing for a planner to steer";
  return goal || rewardTerms.length > 0 ? undefined : "no goal and no reward";
}

export function defaultsFor(scene: Scene): Defaults {
  const own = choosePlanner(scene).id;
  const maxFrames = Math.min(MAX_TRIAL_FRAMES, allowedFrames(scene, scene.goal));
  // A game of turns is played for its score, not against the clock.
  const rules = { maxFrames, stopAtSuccess: !scene.turns };
  if (lackOf(scene)) {
    const variants = [{ algorithm: own }, { algorithm: "random" }];
    return { ...rules, variants, seeds: "1", equalWork: 0 };
  }

  const twin = own === TWINS[0] ? TWINS[1] : TWINS[0];
  const { settings } = choosePlanner(scene, twin);
  const [walkers, horizon, frames, rounds] = [
    "walkers",
    "horizon",
    "frames",
    "search_iterations",
  ].map((key) => Number(settings[key] ?? 1));
  const affordable = TRIAL_COST / (maxFrames * ((scene.frameCost ?? 1) + PLANNER_COST));
  const isDear = affordable < FEWEST_WALKERS * horizon * rounds && horizon > SHORT_HORIZON;
  const short = {
    horizon: String(SHORT_HORIZON),
    frames: String(Math.round((frames * horizon) / SHORT_HORIZON)),
    search_iterations: "1",
  };
  const least = 2 * (isDear ? SHORT_HORIZON : horizon * rounds);
  const equalWork = Math.round(Math.max(least, Math.min(affordable, walkers * horizon * rounds)));
  const hasCrowd = equalWork >= OUTSIDER.fewestWalkers * horizon * OUTSIDER.rounds;
  const rival = TWINS.includes(own) && hasCrowd ? OUTSIDER.id : twin;
  const variants = [own, rival].map((algorithm) => ({ algorithm, ...(isDear && short) }));
  return { ...rules, variants, seeds: SEEDS, equalWork };
}

/** No one work suits all presets, but on each of them these two get the same budget. */
export const DEFAULTS_FOR_PRESETS: Defaults = {
  variants: TWINS.map((algorithm) => ({ algorithm })),
  seeds: "1-2",
  maxFrames: 0,
  stopAtSuccess: true,
  equalWork: 0,
};

/** The others are there to be watched or driven by hand, and a search in them takes hours. */
export function plannedPresets(): string[] {
  const names = listPresets().map(({ name }) => name);
  return names.filter((name) => {
    const { controller_defaults: advice } = presetSource(name);
    return !isRecord(advice) || advice.algorithm !== NO_PLANNER;
  });
}
