/**
 * Spreads over a level from a root: fork the least tried worlds, hold a random action in each, and
 * keep those that reach something new. This is the first phase of Go-Explore (Ecoffet et al., 2021)
 * with the sampling of expansive-space trees (Hsu, Latombe and Motwani, 1997).
 */
import { MAX_FRAMES } from "../../core/batch.js";
import type { Random } from "../../core/random.js";
import { copyRecord } from "../search.js";
import { Archive, type Arrival, isBetter } from "./archive.js";
import type { Tools } from "./exploration.js";
import { redraw } from "./sampling.js";

/** A fork holds its action for 1 to this many moves. */
const LONGEST_HOLD = 6;
/** Cells × velocities that one flood remembers. */
const MAX_ENTRIES = 1 << 18;
/** A flood has run dry when it has gone without a new cell for this many forks of each cell. */
const DRY_FORKS_PER_CELL = 64;
/** The same for a flood that has hardly begun, counted in all. */
const DRY_FORKS = 2048;

export interface Cell extends Arrival {
  /** In cells. */
  readonly place: Float32Array;
}

export class Flood {
  /** The best arrival in each cell, in the order in which the cells were found. */
  readonly cells = new Map<number, Cell>();
  /** The best arrival that has won a prize. */
  winner?: Arrival;
  simulatedFrames = 0;
  private readonly archive: Archive;
  private readonly moves: Int32Array;
  private forksSinceNews = 0;

  /** `scale` is the side of its cells, as a share of the usual one. */
  constructor(
    private readonly setup: Tools & { random: Random },
    snapshot: Uint8Array,
    private readonly scale = 1,
  ) {
    const { flooding: worlds, random } = setup;
    worlds.restore(snapshot);
    this.moves = new Int32Array(worlds.batch.worlds);
    this.archive = new Archive(worlds, random, scale);
    const root = { node: 0, frames: 0, reward: 0, merit: 0 };
    this.cells.set(worlds.cellOf(0, scale), { ...root, place: worlds.placeOf(0) });
    // No walker has this key, so the root is never replaced.
    this.archive.keep(0.5, 0, root);
  }

  /** Whether new cells have stopped coming. */
  get isDry(): boolean {
    return this.forksSinceNews > DRY_FORKS + DRY_FORKS_PER_CELL * this.cells.size;
  }

  /** Whether it has run dry, or reached its bounds on memory. */
  get isOver(): boolean {
    return this.isDry || this.archive.size > MAX_ENTRIES || this.setup.history.isFull;
  }

  /** Whatever refers to a node of the tree. */
  *arrivals(): Generator<{ node: number }> {
    yield* this.cells.values();
    yield* this.archive.kept;
    if (this.winner) yield this.winner;
  }

  /** Forks one world for each walker. Returns the frames simulated. */
  step(): number {
    const { flooding: worlds, space, random } = this.setup;
    const { frames } = this.setup.settings;
    const all = { firstChannel: 0, channelCount: space.size };
    // Copies, as an entry may be overwritten before the last of its forks has been looked at.
    const chosen = this.archive.choose();
    const parents = chosen.map(({ node, frames, reward, merit, slot }, walker) => {
      worlds.sources[walker] = worlds.walkers + slot;
      redraw(space, random, worlds.actions, walker * space.size, all);
      return { node, frames, reward, merit };
    });
    // One length for all, as worlds that share a vector wait for the longest.
    const moves = 1 + random.integer(Math.min(LONGEST_HOLD, Math.floor(MAX_FRAMES / frames)));
    const simulated = worlds.step(moves * frames);
    for (let world = 0; world < this.moves.length; world++) this.moves[world] = world;
    this.forksSinceNews += worlds.walkers;
    chosen.forEach((entry, walker) => {
      const isMishap = worlds.terminal[walker] || worlds.merit[walker] < 0;
      entry.mishaps = isMishap ? entry.mishaps + 1 : 0;
    });
    parents.forEach((parent, walker) => void this.judge(walker, parent));
    worlds.batch.gather(this.moves);
    this.simulatedFrames += simulated;
    return simulated;
  }

  private judge(walker: number, parent: Arrival): void {
    const { flooding: worlds, history } = this.setup;
    const { archive, cells, winner } = this;
    const frames = parent.frames + worlds.frames[walker];
    const merit = parent.merit + worlds.merit[walker];
    const isAlive = !worlds.terminal[walker];
    const cell = worlds.cellOf(walker, this.scale);
    const key = worlds.motionOf(walker, cell);
    const wins = worlds.prize[walker] > 0 && (!winner || isBetter(merit, frames, winner));
    const isKept = isAlive && archive.wants(key, merit, frames);
    if (!wins && !isKept) return;

    const reward = parent.reward + worlds.reward[walker];
    const node = history.tree.add(parent.node, reward, worlds, walker);
    const arrival = { node, frames, reward, merit };
    if (wins) this.winner = { ...arrival };
    if (!isKept) return;
    const first = cells.get(cell);
    if (!first) this.forksSinceNews = 0;
    if (!first || isBetter(merit, frames, first))
      cells.set(cell, { ...arrival, place: worlds.placeOf(walker) });
    const world = archive.keep(key, walker, arrival);
    this.moves[world] = walker;
    copyRecord(worlds.places, walker, worlds.places, world, worlds.width);
  }
}
