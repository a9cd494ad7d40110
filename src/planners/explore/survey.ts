/** What `explore` learns about a scene before it searches: its scale, and which rewards are steady. */
import { type Batch, TRACE_WIDTH } from "../../core/batch.js";
import { Problem } from "../../core/errors.js";
import { clamp } from "../../core/math.js";
import { sum } from "../../core/numbers.js";
import { nearestName, problemsError, show } from "../../core/problems.js";
import { Random } from "../../core/random.js";
import { tracePointsOf } from "../../core/scene.js";
import type { ActionSpace } from "../actions.js";
import type { Context } from "../search.js";
import type { ExploreSettings } from "./settings.js";

const WORLDS = 16;
/** Long enough for a vehicle to leave its place, and too short to cross a room. */
const SECONDS = 0.5;
const STEPS = 5;
/** A term that can pay, and moves in more than this share of the steps, is a lure. */
const LURE_SHARE = 0.25;
/** One that only costs, and in nearly all of them, is a running cost. A wall can be hit often. */
const RUNNING_SHARE = 0.9;

/**
 * A `lure`, such as progress, and a running `cost`, such as effort, are steady: almost any move changes
 * them. What an `event` pays is a prize, such as a gate's, and what it costs is a penalty. A cost that
 * pays for once has paid a prize too.
 */
export type TermKind = "lure" | "cost" | "event";

/** An ending that stops the clock is worth what this many seconds cost. */
const ENDING_SECONDS = 100;

export interface Survey {
  /** Whether a place is read from observations, and not from the trace. */
  readonly isObserved: boolean;
  /** For each coordinate of a place: its index in one world's trace or observation. */
  readonly columns: readonly number[];
  /** For each coordinate: the side of a cell. */
  readonly cellSize: readonly number[];
  /** For each reward term. */
  readonly terms: readonly TermKind[];
  /** The prize for ending a world with no penalty. It is 0 unless all that is steady is a cost of time. */
  readonly endingPrize: number;
  /** Numbers in one world's trace. */
  readonly traceWidth: number;
  /** Of one snapshot. */
  readonly worldBytes: number;
}

export async function surveyScene(context: Context, settings: ExploreSettings): Promise<Survey> {
  const { scene, space } = context;
  const batch = await context.createBatch(WORLDS);
  const named = namedColumns(batch, settings.cell_columns);
  const isObserved = named.length > 0;
  // A kind that traces more points than it has agents puts the main ones first.
  const points = Math.min(scene.agents.length, tracePointsOf(scene));
  const columns = isObserved ? named : Array.from({ length: points * TRACE_WIDTH }, (_, i) => i);

  const start = batch.snapshot(0);
  batch.restore(start);
  const terms = watchTerms(batch, context, extremeActions(space));
  const values = isObserved ? batch.observe() : batch.trace();
  const spreads = columns.map((column) => spreadOf(values, column));
  // Space has one scale. The last number of a traced point is a flag or a count.
  const isCount = (i: number): boolean => !isObserved && i % TRACE_WIDTH === TRACE_WIDTH - 1;
  const widest = spreads.reduce((most, spread, i) => Math.max(most, isCount(i) ? 0 : spread), 0);
  const cellSize = spreads.map((spread, i) =>
    isCount(i) ? 1 : settings.cell_size || roundSize(isObserved ? spread : widest),
  );
  const traceWidth = TRACE_WIDTH * tracePointsOf(scene);
  return { isObserved, columns, cellSize, ...terms, traceWidth, worldBytes: start.length };
}

/** Each channel is at a bound or at rest. Uniform draws would hardly ever let go of a brake. */
function extremeActions(space: ActionSpace): Float32Array {
  const random = new Random(1);
  const choices = [space.low, space.high, space.neutral()];
  const draw = (_: unknown, at: number) => choices[random.integer(3)][at % space.size];
  return Float32Array.from({ length: WORLDS * space.size }, draw);
}

function namedColumns({ observationNames }: Batch, list: string): number[] {
  const names = list.split(",").map((name) => name.trim());
  return names.filter(Boolean).map((name) => {
    if (observationNames.includes(name)) return observationNames.indexOf(name);
    const nearest = nearestName(name, observationNames);
    const advice = nearest ? `the nearest is ${show(nearest)}` : "see batch.observationNames";
    const problem = new Problem("cell_columns", `there is no column ${show(name)}; ${advice}`);
    throw problemsError("INVALID_SETTINGS", 'The setup of planner "explore"', [problem]);
  });
}

/** Holds one action in each world for `SECONDS`, and watches the reward terms. */
function watchTerms(
  batch: Batch,
  { scene }: Context,
  actions: Float32Array,
): Pick<Survey, "terms" | "endingPrize"> {
  const frames = clamp(Math.round(SECONDS / STEPS / scene.dt), 1, 1000);
  const seen = scene.rewardTerms.map(() => ({
    moved: 0,
    hasPaid: false,
    amounts: new Set<number>(),
  }));
  let moves = 0;
  for (let step = 0; step < STEPS; step++) {
    const result = batch.step(actions, frames);
    moves += result.frames.filter((count) => count > 0).length;
    result.terms.forEach((amount, at) => {
      const term = seen[at % seen.length];
      term.moved += Number(amount !== 0);
      term.hasPaid ||= amount > 0;
      if (result.frames[Math.floor(at / seen.length)] === frames) term.amounts.add(amount);
    });
  }
  const terms = seen.map(({ moved, hasPaid }): TermKind => {
    if (moved <= (hasPaid ? LURE_SHARE : RUNNING_SHARE) * moves) return "event";
    return hasPaid ? "lure" : "cost";
  });
  const steady = seen
    .filter((_, term) => terms[term] !== "event")
    .map(({ amounts }) => [...amounts]);
  const isClock = steady.every((amounts) => amounts.length === 1 && amounts[0] < 0);
  const perSecond = isClock ? -sum(steady.flat()) / (frames * scene.dt) : 0;
  return { terms, endingPrize: ENDING_SECONDS * perSecond };
}

/** Half the range of one column over the worlds. */
function spreadOf(values: Float32Array, column: number): number {
  const width = values.length / WORLDS;
  const seen = Array.from({ length: WORLDS }, (_, world) => values[world * width + column]);
  return (Math.max(...seen) - Math.min(...seen)) / 2;
}

/** The nearest power of two, which divides exactly and reads well; 1 for what has not moved. */
function roundSize(spread: number): number {
  if (!(spread > 1e-6 && spread < 1e6)) return 1;
  let size = 1;
  while (size * Math.SQRT2 < spread) size *= 2;
  while (size > spread * Math.SQRT2) size /= 2;
  return size;
}
