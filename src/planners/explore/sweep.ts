/**
 * A beam search from the root, one move at a time. Walker 0 repeats the best path so far, so a sweep
 * never loses it. The others fork the leaders of as many cells and velocities as possible: the
 * fastest walker is often the one that can no longer brake.
 */
import { MAX_STEPS } from "../../core/batch.js";
import type { Move } from "../../core/planner.js";
import type { Random } from "../../core/random.js";
import { copyRecord } from "../search.js";
import { failureLoss } from "../sequences.js";
import type { Tools } from "./exploration.js";
import type { Route } from "./route.js";
import { nudge, redraw } from "./sampling.js";

/** Each move's reward counts this much of the one before, so that no prize is put off for ever. */
const DISCOUNT = 0.98;
/** The share of forks that vary the old path's action for this move, and not their parent's last. */
const OLD_ACTION = 0.2;
/** A fork varies one agent, and each other with this chance. Varying all drowns every gain in noise. */
const OTHER_AGENT = 0.25;
/** Half of the variations are new draws. The rest add noise of up to this many half ranges. */
const NUDGE = 0.6;

/** Where to go, and what waits there. */
export interface Guide {
  readonly route: Route;
  readonly prize: number;
  /** Moves that the best path takes to it. */
  readonly moves: number;
}

interface Walker {
  node: number;
  /** Its world in the batch. */
  readonly world: number;
  readonly reward: number;
  /** With a guide, the summed merit; else the discounted reward. */
  readonly earned: number;
  readonly score: number;
  readonly waypoint: number;
  /** The move that won the guide's prize; 0 before that. */
  readonly wonAt: number;
  /** How many better walkers share its cell and velocity. */
  rank: number;
}

const ROOT = { node: 0, world: 0, reward: 0, earned: 0, score: 0, waypoint: 0, wonAt: 0, rank: 0 };

export class Sweep {
  /** Moves made so far. */
  depth = 0;
  /** The walkers whose world goes on, the most promising first. */
  private living: Walker[] = [{ ...ROOT }];
  /** The walker on the old path. */
  private follower?: Walker = this.living[0];
  /** The best of those whose world has ended. */
  private ended?: Walker;
  private weight = 1;
  private readonly last: Float32Array;

  constructor(
    private readonly setup: Tools & { random: Random },
    snapshot: Uint8Array,
    private readonly path: readonly Move[],
    private readonly guide?: Guide & { reach: number },
  ) {
    const { sweeping: worlds, space } = setup;
    worlds.restore(snapshot);
    this.last = new Float32Array(worlds.actions.length);
    worlds.actions.set(path[0]?.action ?? space.neutral());
  }

  /** It ends `horizon` moves after the root or, with a guide, after its leader has won the prize. */
  get isDone(): boolean {
    const { living, guide } = this;
    if (living.length === 0) return true;
    return this.depth >= this.setup.settings.horizon + (guide ? living[0].wonAt || guide.moves : 0);
  }

  /** The end of the best path. One that ends its world must be better than all that go on. */
  get best(): Walker {
    const { living, ended } = this;
    return ended && !(living[0]?.score >= ended.score) ? ended : living[0];
  }

  /** Whether the rewards have given it no hint: the first quarter of its ranking is level. */
  get isFlat(): boolean {
    const { living } = this;
    return living.length > 0 && living[0].score === living[living.length >> 2].score;
  }

  /** Whatever refers to a node of the tree. */
  arrivals(): { node: number }[] {
    return this.ended ? [...this.living, this.ended] : this.living;
  }

  /** Makes one move with every walker. Returns the frames simulated. */
  step(): number {
    const { sweeping: worlds, settings } = this.setup;
    const parents = this.fork();
    const simulated = worlds.step(settings.frames);
    this.depth++;
    const walkers = parents.map((parent, world) => this.judge(parent, world));
    this.weight *= DISCOUNT;
    this.follower = this.follower && !worlds.terminal[0] ? walkers[0] : undefined;
    this.living = [];
    const crowds = new Map<number, number>();
    for (const walker of walkers.sort((a, b) => b.score - a.score)) {
      if (worlds.terminal[walker.world]) {
        if (!this.ended || walker.score > this.ended.score) this.ended = walker;
        continue;
      }
      const key = worlds.motionOf(walker.world, worlds.cellOf(walker.world, 1));
      walker.rank = crowds.get(key) ?? 0;
      crowds.set(key, walker.rank + 1);
      this.living.push(walker);
    }
    // The sort is stable, so each cell's best comes first, then each cell's second, and so on.
    this.living.sort((a, b) => a.rank - b.rank);
    return simulated;
  }

  /** Gives each world a parent and an action. */
  private fork(): Walker[] {
    const { sweeping: worlds, space, random } = this.setup;
    const { agents } = this.setup.scene;
    const { actions, walkers } = worlds;
    const { living, last } = this;
    const planned = this.path[this.depth]?.action;
    const follower = planned && this.follower;
    this.follower = follower;
    last.set(actions);
    const parents: Walker[] = [];
    for (let world = 0; world < walkers; world++) {
      const isFollowing = world === 0 && follower;
      // The cube gives the first eighth of the ranking half of the forks, and leaves some for the last.
      const u = (world + random.uniform()) / walkers;
      const parent = isFollowing ? follower : living[Math.floor(u * u * u * living.length)];
      parents.push(parent);
      worlds.sources[world] = parent.world;
      const at = world * space.size;
      if (planned && (isFollowing || random.uniform() < OLD_ACTION)) actions.set(planned, at);
      else copyRecord(last, parent.world, actions, world, space.size);
      if (isFollowing) continue;
      const only = random.integer(agents.length);
      for (let i = 0; i < agents.length; i++) {
        if (i !== only && random.uniform() > OTHER_AGENT) continue;
        if (random.uniform() < 0.5) redraw(space, random, actions, at, agents[i]);
        else nudge(space, random, actions, at, agents[i], random.uniform() * NUDGE);
      }
    }
    return parents;
  }

  private judge(parent: Walker, world: number): Walker {
    const { sweeping: worlds, history } = this.setup;
    const { guide, depth } = this;
    const reward = parent.reward + worlds.reward[world];
    const node = history.tree.add(parent.node, reward, worlds, world);
    const loss = worlds.failed?.[world] ? failureLoss(depth, MAX_STEPS) : 0;
    if (!guide) {
      const earned = parent.earned + this.weight * worlds.reward[world];
      return { node, world, reward, earned, score: earned - loss, waypoint: 0, wonAt: 0, rank: 0 };
    }
    // Steady terms are left out. In their place, the whole route is worth as much as its prize, and a
    // walker that has won goes on gaining at the old path's pace: the sooner, the better.
    const { route, prize, moves } = guide;
    const at = world * worlds.width;
    const earned = parent.earned + worlds.merit[world];
    const wonAt = parent.wonAt || (worlds.prize[world] > 0 ? depth : 0);
    const waypoint = route.aim(parent.waypoint, worlds.places, at, guide.reach);
    const lead = wonAt
      ? (depth - wonAt) / moves
      : -route.remaining(waypoint, worlds.places, at) / (1 + route.length);
    const score = earned + prize * lead - loss;
    return { node, world, reward, earned, score, waypoint, wonAt, rank: 0 };
  }
}
