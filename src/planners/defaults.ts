/** The settings that nobody gives: those that follow from the scene, and those of earlier releases. */
import * as z from "zod";
import { clamp } from "../core/math.js";
import type { SettingValue } from "../core/planner.js";
import { actionFramesOf, type Scene } from "../core/scene.js";
import type { Algorithm, Settings } from "./search.js";
import { sequenceFields } from "./settings.js";

/**
 * Turns that a planner looks ahead, in a game that names no horizon. A turn is long, so random
 * orders seldom last through more of them.
 */
const TURNS_AHEAD = 2;

/** Of the fields that every planner had before it was given the scene's timing. */
export const FORMER_TIMING = { frames: 6, horizon: 16 };

/** Those of `wanted` that are valid for this algorithm, and not its own defaults. */
function applicable({ settings: { shape } }: Algorithm, wanted: Record<string, unknown>): Settings {
  const entries = Object.entries(wanted).filter(([key, value]) => {
    const parse = (given: unknown) => z.safeParse(shape[key], given).data;
    return (
      key in shape && value !== undefined && parse(value) === value && parse(undefined) !== value
    );
  });
  return Object.fromEntries(entries) as Settings;
}

function framesOf(scene: Scene): number {
  return (scene.planner.settings.frames as number | undefined) ?? actionFramesOf(scene);
}

/** How long an action lasts in this scene, what follows a plan's last one, and `defaultsFor`. */
export function actionTiming(algorithm: Algorithm, scene: Scene): Settings {
  const timing = { frames: framesOf(scene), tail: scene.planner.settings.tail };
  return applicable(algorithm, { ...timing, ...algorithm.defaultsFor?.(scene) });
}

/** How many actions ahead a planner should look, if the scene says. */
export function horizonOf({ planner, turns }: Scene): number | undefined {
  const { horizon = turns && TURNS_AHEAD } = planner.id || turns ? planner.settings : {};
  return horizon as number | undefined;
}

/**
 * For `spline` and `fmc-warm`, which keep one plan and vary it. Several agents need more samples than
 * one, but a crowd makes each sample dear. Agents can also drag each other into dead ends that none
 * can leave alone, which pessimism avoids; a lone agent it only makes timid.
 */
export function suitKeptPlan(scene: Scene): Settings {
  const agents = scene.agents.length;
  // Two turns are far less work than 24 actions, which leaves room for more samples.
  const alone = scene.turns ? 128 : 32;
  const walkers = agents > 1 ? clamp(4 * Math.floor(96 / agents), 16, 64) : alone;
  const general = { walkers, horizon: horizonOf(scene) ?? 24, frames: framesOf(scene) };
  const { id, settings } = scene.planner;
  if (id !== "spline" && id !== "fmc-warm") {
    return { ...general, search_iterations: 4, pessimism: agents > 1 ? 60 : 0 };
  }
  // The budget that a scene has found for one of the two suits the other as well.
  const shared = Object.entries(settings).filter(
    ([key, value]) => key in sequenceFields && value != null,
  );
  return { ...general, ...(Object.fromEntries(shared) as Settings) };
}

/** Each planner's settings of noise end in `_sigma`. */
function suitedNoise(algorithm: Algorithm, { noiseScale = 1 }: Scene): Settings {
  const scaled = Object.entries(algorithm.settings.shape)
    .filter(([key]) => key.endsWith("_sigma"))
    .map(([key, field]) => [key, noiseScale * Number(z.safeParse(field, undefined).data)]);
  return applicable(algorithm, Object.fromEntries(scaled));
}

/** All that a run gives a planner that is named with no settings, the scene's advice apart. */
export function suitedSettings(algorithm: Algorithm, scene: Scene): Settings {
  const horizon = applicable(algorithm, { horizon: horizonOf(scene) });
  const noise = suitedNoise(algorithm, scene);
  return { ...actionTiming(algorithm, scene), ...horizon, ...noise, ...algorithm.suit?.(scene) };
}

/** Its `formerDefaults`, less those that it shares with other planners but has no setting for. */
export function formerSettings({ formerDefaults = {}, settings }: Algorithm): Settings {
  return Object.fromEntries(
    Object.entries(formerDefaults).filter(([key]) => key in settings.shape),
  );
}

/**
 * The former defaults of the settings that stand at today's. A planner takes these over from a
 * checkpoint, so that one which an earlier release made at its defaults resumes as it would have.
 */
export function formerChoices(algorithm: Algorithm, scene: Scene, settings: Settings): Settings {
  if (!algorithm.formerDefaults) return {};
  const plain = algorithm.settings.parse(actionTiming(algorithm, scene));
  const suited = suitedSettings(algorithm, scene);
  const isDefault = ([key]: [string, SettingValue]) =>
    settings[key] === plain[key] || settings[key] === suited[key];
  return Object.fromEntries(Object.entries(formerSettings(algorithm)).filter(isDefault));
}
