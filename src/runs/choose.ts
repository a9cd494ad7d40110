/** Which planner drives a scene, with what settings, and for how long. */
import { invalidArgument } from "../core/arguments.js";
import { Problem } from "../core/errors.js";
import { problemsError, show } from "../core/problems.js";
import type { Goal, Scene } from "../core/scene.js";
import { Findings } from "../core/validate.js";
import { algorithmsOf, driversOf, NO_PLANNER } from "../planners/catalogue.js";
import { suitedSettings } from "../planners/defaults.js";
import { completeModels } from "../planners/objective/settings.js";
import { checkSettings, explainUnknown, takesSetting } from "../planners/settings.js";
import { policyType } from "./policy.js";
import type { Run } from "./run.js";

type Settings = Readonly<Record<string, unknown>>;

const DEFAULT_PLANNER = "spline";
/** Advice that names no algorithm comes from the Control Laboratory, which wrote it for these. */
const WAVE_PLANNERS = ["fmc", "wave-jump"];
/** The advice that is for every planner. */
const TIMING = ["frames", "horizon", "tail"];
const ADVICE_KEY = "controller_defaults";
/** For a scene that allows no particular time. */
const DEFAULT_SECONDS = 20;

export interface PlannerChoice {
  id: string;
  settings: Record<string, unknown>;
}

/** The scene's advice as settings for this planner, and what is wrong with it. */
function readAdvice(scene: Scene, id: string): { settings: Settings; findings: Findings } {
  const findings = new Findings();
  if (policyType(scene, id)) {
    // A file must not choose where a user's key is sent.
    for (const key of Object.keys(scene.planner.settings)) {
      if (TIMING.includes(key)) continue;
      findings.warn([key], "ignored: a policy takes no settings from a scene");
    }
    return { settings: {}, findings };
  }
  const schema = algorithmsOf(scene).get(id)?.settings;
  if (!schema) {
    const known = driversOf(scene).map(show).join(", ");
    const message = `found ${show(id)}; expected one of ${known}, or a plugin's planner`;
    if (id !== NO_PLANNER) findings.error(["algorithm"], message);
    return { settings: {}, findings };
  }
  const entries = Object.entries(scene.planner.settings).filter(([key, value]) => {
    if (takesSetting(schema, key)) return value != null;
    findings.warn([key], `ignored: ${explainUnknown(id, schema, key)}`);
    return false;
  });
  const settings = Object.fromEntries(entries);
  checkSettings(id, schema, settings, findings);
  return { settings, findings };
}

/** A scene's elites are a suggestion: they give way to a smaller population. */
function cutElites(advice: Settings, overrides: Settings): Settings {
  const walkers = Number(overrides.walkers);
  return walkers >= 1 && Number(advice.elites) > walkers
    ? { ...advice, elites: Math.floor(walkers) }
    : advice;
}

function inScene({ path, message }: Problem): Problem {
  return new Problem(ADVICE_KEY + (/^\w/.test(path) ? "." : "") + path, message);
}

/** What is wrong with the planner and settings that a scene recommends. */
export function checkAdvice(scene: Scene): { errors: Problem[]; warnings: Problem[] } {
  const { findings } = readAdvice(scene, scene.planner.id ?? "wave-jump");
  return { errors: findings.errors.map(inScene), warnings: findings.warnings.map(inScene) };
}

function unnamedPlanner({ planner, channels }: Scene, overrides: Settings): string {
  // Commands that set up `spline` keep working on a preset that has gone over to its sibling.
  const isForSpline = Object.keys(overrides).some((key) => key.startsWith("spline_"));
  if (isForSpline && planner.id === "fmc-warm") return "spline";
  // A scene with nothing to earn recommends no planner, but a cost gives it something.
  if (planner.id === NO_PLANNER && overrides.cost && channels.length > 0) return DEFAULT_PLANNER;
  return planner.id ?? (channels.length > 0 ? DEFAULT_PLANNER : NO_PLANNER);
}

/**
 * The planner that `id` or `overrides.algorithm` names, else the scene's, else a general one.
 * Its settings are, from the weakest: the scene's timing, general ones, the scene's advice if it is
 * meant for this planner, and `overrides`.
 */
export function choosePlanner(scene: Scene, id?: string, overrides: Settings = {}): PlannerChoice {
  const chosen = String(id ?? overrides.algorithm ?? unnamedPlanner(scene, overrides));
  const advised = scene.planner.id ? scene.planner.id === chosen : WAVE_PLANNERS.includes(chosen);
  const advice = advised ? readAdvice(scene, chosen) : undefined;
  if (advice?.findings.errors.length) {
    throw problemsError("INVALID_SCENE", "The scene", advice.findings.errors.map(inScene));
  }
  const algorithm = algorithmsOf(scene).get(chosen);
  const general = algorithm && suitedSettings(algorithm, scene);
  const settings = { ...general, ...cutElites(advice?.settings ?? {}, overrides), ...overrides };
  return { id: chosen, settings };
}

/** Like `choosePlanner`. If `overrides` has models, the first of them advises, as it is what is planned on. */
export async function chooseForModels(
  scene: Scene,
  id: string | undefined,
  overrides: Settings,
): Promise<PlannerChoice> {
  if (!Array.isArray(overrides.models)) return choosePlanner(scene, id, overrides);
  const models = await completeModels(scene, overrides.models);
  return choosePlanner(models[0] ?? scene, id, { ...overrides, models });
}

/** The length of a run that is given none. */
export function allowedFrames({ dt }: Scene, goal?: Goal): number {
  if (goal?.metric === "survival" && !goal.seconds) return Math.max(1, Math.ceil(goal.target));
  return Math.max(1, Math.round((goal?.seconds || DEFAULT_SECONDS) / dt));
}

export function checkSeconds(seconds: number | undefined): void {
  if (seconds === undefined || seconds > 0) return;
  throw invalidArgument("seconds", seconds, "a number above 0");
}

/** A continued run gets the rest of the scene's time or, if none is left, as much again. */
export function lastFrame(run: Run, seconds: number | undefined): number {
  const { frames } = run.totals;
  if (seconds === 0) return frames;
  const length = Math.max(
    1,
    Math.round(seconds === undefined ? allowedFrames(run.scene, run.goal) : seconds / run.scene.dt),
  );
  return seconds === undefined && frames < length ? length : frames + length;
}
