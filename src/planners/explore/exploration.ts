/** One decision of `explore`: check the old path, flood if no prize is in sight, then sweep. */
import type { ExplorerFigures, Move, SearchTree } from "../../core/planner.js";
import type { Random } from "../../core/random.js";
import type { Context, Root } from "../search.js";
import { Flood } from "./flood.js";
import type { History } from "./history.js";
import type { Memory } from "./memory.js";
import { Route } from "./route.js";
import type { ExploreSettings } from "./settings.js";
import type { Survey } from "./survey.js";
import { type Guide, Sweep } from "./sweep.js";
import type { Worlds } from "./worlds.js";

/** Cells of the usual size first. Where that flood runs dry, a gap may be too narrow for them. */
const FLOOD_SCALES = [1, 1 / 2, 1 / 4];
/** After its first clean prize a flood goes on for this share of its work, in case of a shorter way. */
const SECOND_LOOK = 0.25;
/** A flood's path wanders, so it gets this many more sweeps before any of it is executed. */
const FIRST_SWEEPS = 3;
/**
 * How far ahead on a route walkers aim, in cells. Far smooths a flood's path, but draws walkers
 * against thin walls. So later sweeps draw a shorter reach, and the best result stays.
 */
const MOST_REACH = 2.5;
/** A path that ends its world or pays a penalty gets up to this many more sweeps to avoid that. */
const RETRIES = 2;
/** After a flood in vain, this many decisions go without one; twice as many after the next. */
const FIRST_WAIT = 8;
/** A best path that ends within this many cells of its start goes nowhere. */
const STALL_CELLS = 2;
/** The share of the best path that is executed before the next decision. */
export const EXECUTED = 0.25;
/** Moves of a path that are replayed in one piece of work. */
const REPLAY_PIECE = 32;

export interface Tools extends Pick<Context, "scene" | "space"> {
  readonly settings: ExploreSettings;
  readonly survey: Survey;
  readonly history: History;
  readonly flooding: Worlds;
  readonly sweeping: Worlds;
  readonly replaying: Worlds;
}

/** Each `yield` ends a piece of work, with the frames that it simulated. */
type Work = Generator<number, void>;

export class Exploration {
  /** What the best path earns, once it has been run from this root. */
  reward?: number;
  /** Whether the best path is still as a flood found it. */
  isRaw = false;
  /** Set if the best path wins a prize. */
  guide?: Guide;
  progress = 0;
  private flood?: Flood;
  private sweep?: Sweep;
  /** Frames spent of `flood_frames`. */
  private extra = 0;
  private hasMishap = false;
  private isStalled = false;
  private stage: ExplorerFigures["stage"] = "sweeping";

  constructor(
    private readonly tools: Tools,
    private readonly root: Root,
    private readonly random: Random,
    readonly memory: Memory,
  ) {
    tools.history.reset(root.trace);
  }

  tree(): SearchTree {
    return { root: this.root.snapshot.slice(), ...this.tools.history.tree.copy() };
  }

  figures(): ExplorerFigures {
    const { flood, guide, stage, tools } = this;
    const prizeFrames = guide ? guide.moves * tools.settings.frames : flood?.winner?.frames;
    return { stage, cells: flood?.cells.size ?? 0, prizeFrames };
  }

  *run(): Work {
    const { memory } = this;
    let sweeps = this.tools.settings.search_iterations;
    if (memory.isGuided) yield* this.take(memory.path);
    // A caller who executes one move at a time would otherwise pay for a whole sweep with each.
    if (this.guide && memory.due > 0 && !this.hasMishap) return;
    if (!this.guide) {
      memory.isGuided = false;
      yield* this.improve(0.1 / sweeps);
      sweeps--;
      if (this.needsFlood()) yield* this.findPrize();
    }
    for (; sweeps > 0; sweeps--) {
      yield* this.improve(this.progress + (1 - this.progress) / sweeps);
    }
    for (let retry = 0; retry < RETRIES && this.hasMishap && !memory.isGuided; retry++) {
      yield* this.improveIfAffordable();
    }
    memory.wait = Math.max(0, memory.wait - 1);
    memory.due = this.movesToExecute;
  }

  /** A route ends at its prize, and the next decision starts there to look for another. */
  get movesToExecute(): number {
    const { memory, guide, isRaw, tools } = this;
    const planned = Math.max(isRaw ? 0 : memory.path.length, tools.settings.horizon);
    return Math.min(
      Math.ceil(EXECUTED * planned),
      memory.isGuided && guide ? guide.moves : Infinity,
    );
  }

  private needsFlood(): boolean {
    const { failures, wait } = this.memory;
    if (this.guide || wait > 0 || this.tools.space.size === 0) return false;
    const { settings, survey } = this.tools;
    // An agent that is about to fall gains nothing either, but what it needs is another sweep.
    const isLost = survey.terms.includes("lure") && Number(this.reward) <= 0;
    const isDeadEnd = (isLost || this.isStalled) && !this.hasMishap;
    return isDeadEnd || this.sweep?.isFlat || (settings.eager_flood && failures === 0);
  }

  private *findPrize(): Work {
    const { tools, memory, random } = this;
    const { flood_frames: budget, frames } = tools.settings;
    const start = this.progress;
    let limit = budget;
    for (const scale of FLOOD_SCALES) {
      // Cells of half the size take several times the work.
      if (4 * this.extra >= budget) break;
      const flood = new Flood({ ...tools, random }, this.root.snapshot, scale);
      this.flood = flood;
      this.stage = "flooding";
      while (this.extra < limit && !flood.isOver) {
        const simulated = flood.step();
        this.extra += simulated;
        if (Number(flood.winner?.merit) > 0)
          limit = Math.min(limit, this.extra * (1 + SECOND_LOOK));
        this.progress = start + (0.8 - start) * Math.min(1, this.extra / budget);
        if (tools.history.isOvergrown) this.prune();
        yield simulated;
      }
      if (flood.winner || !flood.isDry) break;
    }
    const winner = this.flood?.winner;
    if (winner) {
      yield* this.take(cutUp(tools.history.tree.path(winner.node), frames));
      Object.assign(memory, { isGuided: true, failures: 0 });
      this.isRaw = true;
      // A prize so near is executed at once, so it needs a safe way on, whatever that costs.
      if (memory.path.length <= tools.settings.horizon) yield* this.improve(this.progress);
      for (let sweep = 0; sweep < FIRST_SWEEPS; sweep++) yield* this.improveIfAffordable();
    } else if (budget > 0) {
      memory.wait = FIRST_WAIT << Math.min(memory.failures++, 16);
    }
  }

  private *improveIfAffordable(): Work {
    const { walkers, horizon, frames, flood_frames: budget } = this.tools.settings;
    this.extra += walkers * Math.max(horizon, this.memory.path.length) * frames;
    if (this.extra <= budget) yield* this.improve(this.progress + (1 - this.progress) / 4);
  }

  /** One sweep, during which `progress` rises to `until`. */
  private *improve(until: number): Work {
    const { tools, memory, random, progress: start } = this;
    const { frames, horizon } = tools.settings;
    const reach = this.isRaw ? MOST_REACH : MOST_REACH * random.uniform();
    const guide = memory.isGuided ? this.guide && { ...this.guide, reach } : undefined;
    const sweep = new Sweep({ ...tools, random }, this.root.snapshot, memory.path, guide);
    this.sweep = sweep;
    this.prune();
    this.stage = guide ? "shortening" : "sweeping";
    while (!sweep.isDone) {
      const simulated = sweep.step();
      this.progress =
        start + (until - start) * Math.min(1, sweep.depth / (horizon + (guide?.moves ?? 0)));
      if (tools.history.isOvergrown) this.prune();
      yield simulated;
    }
    this.isRaw = false;
    // A sweep that has lost the prize on the way is of no use.
    if (guide && !sweep.best.wonAt) return;
    yield* this.take(cutUp(tools.history.tree.path(sweep.best.node), frames));
  }

  /** Makes `path` the best path, and runs it to see where it goes and what it wins. */
  private *take(path: Move[]): Work {
    const { replaying: world, history } = this.tools;
    world.restore(this.root.snapshot);
    const places = [world.placeOf(0)];
    const best = { node: 0, reward: 0 };
    let guide: Guide | undefined;
    let [moves, simulated, hasMishap] = [0, 0, false];
    for (const { action, frames } of path) {
      world.actions.set(action);
      simulated += world.step(frames);
      best.reward += world.reward[0];
      best.node = history.tree.add(best.node, best.reward, world, 0);
      moves++;
      if (!guide) places.push(world.placeOf(0));
      if (world.prize[0] > 0) guide ??= { route: new Route(places), prize: world.prize[0], moves };
      hasMishap ||= world.terminal[0] === 1 || world.merit[0] < 0;
      if (world.terminal[0]) break;
      if (moves % REPLAY_PIECE > 0) continue;
      yield simulated;
      simulated = 0;
    }
    const isStalled = world.placeOf(0).every((x, c) => Math.abs(x - places[0][c]) < STALL_CELLS);
    Object.assign(this, { reward: best.reward, guide, hasMishap, isStalled });
    this.memory.path = path.slice(0, moves);
    yield simulated;
  }

  /** Keeps the flood and the present sweep in the tree. */
  private prune(): void {
    const { flood, sweep } = this;
    this.tools.history.prune([...(flood?.arrivals() ?? []), ...(sweep?.arrivals() ?? [])]);
  }
}

/** The same path in moves of `frames` each. A move that ended its world is rounded up. */
function cutUp(path: readonly Move[], frames: number): Move[] {
  return path.flatMap(({ action, frames: held }) =>
    Array.from({ length: Math.ceil(held / frames) }, () => ({ action, frames })),
  );
}
