import { MAX_WORLDS } from "../../core/batch.js";
import { clamp } from "../../core/math.js";
import type { Scene } from "../../core/scene.js";
import { type Allowance, type Context, defineAlgorithm, type Settings } from "../search.js";
import { EXECUTED, type Tools } from "./exploration.js";
import { History } from "./history.js";
import { ExploreSearch } from "./search.js";
import { type ExploreSettings, exploreSettings } from "./settings.js";
import { surveyScene } from "./survey.js";
import { Worlds } from "./worlds.js";

/** Of the archive's worlds, as snapshots. */
const MAX_ARCHIVE_BYTES = 64 * 1024 * 1024;
/** A step costs a little for each world at rest. With more than this, that would be most of it. */
const KEPT_PER_WALKER = 16;
/** A flood needs many steps more than wide ones, so it forks only this share of `walkers`, in whole vectors. */
const FLOOD_SHARE = 0.25;
/** In microseconds, for a kind that does not say: about that of a small 3D scene. */
const DEAR_FRAME = 100;
/** The microseconds allowed for one frame of all walkers, and for a flood. */
const STEP_COST = 1000;
const FLOOD_COST = 5e6;
/** Under equal work, floods leave this share of the work for each frame that is still to come. */
const SWEEP_SHARE = 0.55;

/** Budgets that keep a decision near real time, and a flood to some seconds, whatever a frame costs. */
function budgetsFor({ frameCost = DEAR_FRAME, agents }: Scene): Settings {
  return {
    walkers: clamp(4 * Math.round(STEP_COST / 4 / frameCost), 16, 256),
    flood_frames: clamp(Math.round(FLOOD_COST / frameCost), 1000, 30_000_000),
    // With dear frames, or the many cells of several agents, a flood in vain costs more than a detour.
    eager_flood: frameCost < (agents.length > 1 ? 0.75 : 4),
  };
}

/** The settings for the next decision of a run that should use up its allowance as it ends. */
function fitWork(
  settings: ExploreSettings,
  { plan, simulatedFrames, frames, work }: Allowance,
): Settings {
  const movesLeft = (plan?.best?.path.length ?? 0) - (plan?.path.length ?? 0);
  const swept = Math.max(settings.horizon, movesLeft) * settings.frames;
  const share = Math.min(1, (EXECUTED * swept) / frames);
  const walkers = (share * simulatedFrames) / (settings.search_iterations * swept);
  const spare = simulatedFrames - SWEEP_SHARE * work * frames;
  // The replay of the best path costs as much as one walker.
  return {
    walkers: clamp(Math.round(walkers) - 1, 2, MAX_WORLDS),
    flood_frames: clamp(Math.floor(spare), 0, settings.flood_frames),
  };
}

async function createTools(context: Context, settings: ExploreSettings): Promise<Tools> {
  const { scene, space } = context;
  const { walkers } = settings;
  const survey = await surveyScene(context, settings);
  const fitting = Math.max(1, Math.floor(MAX_ARCHIVE_BYTES / survey.worldBytes));
  const archive = Math.min(settings.archive, KEPT_PER_WALKER * walkers, fitting);
  const worlds = async (moving: number, resting = 0) =>
    new Worlds(await context.createBatch(moving + resting), moving, scene, survey);
  return {
    ...{ scene, space, settings, survey },
    history: new History(space.size, survey.traceWidth),
    flooding: await worlds(4 * Math.ceil((FLOOD_SHARE * walkers) / 4), archive),
    sweeping: await worlds(walkers),
    replaying: await worlds(1),
  };
}

export const explore = defineAlgorithm({
  title: "Explore",
  description:
    "Floods a level from the least tried places until something pays, then shortens the way there.",
  settings: exploreSettings,
  defaultsFor: budgetsFor,
  fitWork,
  create: async (context, settings) =>
    new ExploreSearch(await createTools(context, settings), context.random),
});
