/**
 * The worlds that a flood keeps, and how often each has been forked.
 *
 * A world is kept if it is the best so far to enter its cell at its velocity: the one with the
 * fewest penalties, and of those the earliest. Forks are also counted by cell and by ever larger
 * blocks of cells. The blocks draw a flood across a wide level, and the cells through a narrow gap.
 */
import type { Random } from "../../core/random.js";
import type { Worlds } from "./worlds.js";

/** The sides of a cell and of the blocks, in cells. */
const SCALES = [1, 4, 16];
/** A world that is doomed or has paid a penalty is forked this much less, so clean ways come first. */
const UNPROMISING = 0.02;
/** After this many mishaps in a row, a world is taken to be doomed, and gives way to any other. */
const DOOMED = 3;
/** So does one that has been forked this often: the earliest may have come in at a useless angle. */
const WORN = 8;
/** A full archive drops the most dispensable of this many worlds, drawn at random. */
const CANDIDATES = 4;

/** How a world came to be. */
export interface Arrival {
  /** In the search tree. */
  node: number;
  /** Since the root, like `reward` and `merit`. */
  frames: number;
  reward: number;
  merit: number;
}

/** A cell, or a block of cells. */
interface Region {
  forks: number;
  /** Worlds that are kept in it. */
  kept: number;
}

/** A cell at one velocity. It remembers its best arrival even when the world has been dropped. */
export interface Entry extends Arrival {
  forks: number;
  /** Forks of its present world in a row that have ended, or paid a penalty. */
  mishaps: number;
  /** `forks` when its present world came. */
  since: number;
  /** One for each of `SCALES`. */
  readonly regions: readonly Region[];
  /** Its index in `kept`, or −1. */
  slot: number;
}

export const isBetter = (merit: number, frames: number, rival: Arrival): boolean =>
  merit > rival.merit || (merit === rival.merit && frames < rival.frames);

export class Archive {
  /** The world of `kept[slot]` is world `walkers + slot` of the batch. */
  readonly kept: Entry[] = [];
  private readonly entries = new Map<number, Entry>();
  private readonly grids = SCALES.map(() => new Map<number, Region>());
  private readonly weights: Float64Array;
  private rounds = 0;

  /** `scale` is the side of its cells, as a share of the usual one. */
  constructor(
    private readonly worlds: Worlds,
    private readonly random: Random,
    private readonly scale: number,
  ) {
    this.weights = new Float64Array(worlds.batch.worlds - worlds.walkers);
  }

  get size(): number {
    return this.entries.size;
  }

  /** Draws a kept world for each walker, most often the least tried. */
  choose(): Entry[] {
    const { kept, weights } = this;
    const grid = this.rounds++ % SCALES.length;
    let total = 0;
    for (let slot = 0; slot < kept.length; slot++) {
      const { forks, regions, merit, mishaps } = kept[slot];
      const tried = 1 + regions[grid].forks;
      const promise = merit < 0 || mishaps >= DOOMED ? UNPROMISING : 1;
      total += promise / ((1 + forks) * tried * tried);
      weights[slot] = total;
    }
    // Systematic sampling: one random offset, then even steps through the summed weights.
    const { walkers } = this.worlds;
    const offset = this.random.uniform();
    const chosen: Entry[] = [];
    for (let slot = 0; chosen.length < walkers; ) {
      const mark = ((chosen.length + offset) / walkers) * total;
      while (weights[slot] < mark && slot < kept.length - 1) slot++;
      chosen.push(kept[slot]);
      kept[slot].forks++;
      for (const region of kept[slot].regions) region.forks++;
    }
    return chosen;
  }

  /** Whether to keep an arrival with this key, from `Worlds.motionOf`. */
  wants(key: number, merit: number, frames: number): boolean {
    const rival = this.entries.get(key);
    if (!rival || isBetter(merit, frames, rival)) return true;
    return merit >= rival.merit && (rival.mishaps >= DOOMED || rival.forks - rival.since >= WORN);
  }

  /** Records a walker's arrival, and returns the world of the batch that the walker must go to. */
  keep(key: number, walker: number, { node, frames, reward, merit }: Arrival): number {
    let entry = this.entries.get(key);
    if (entry)
      Object.assign(entry, { node, frames, reward, merit, mishaps: 0, since: entry.forks });
    else {
      entry = {
        node,
        frames,
        reward,
        merit,
        forks: 0,
        mishaps: 0,
        since: 0,
        slot: -1,
        regions: this.regionsOf(walker),
      };
      this.entries.set(key, entry);
    }
    if (entry.slot < 0) {
      entry.slot = this.kept.length < this.weights.length ? this.kept.length : this.drop();
      this.kept[entry.slot] = entry;
      entry.regions[1].kept++;
    }
    return this.worlds.walkers + entry.slot;
  }

  private regionsOf(walker: number): Region[] {
    return this.grids.map((grid, level) => {
      const key = this.worlds.cellOf(walker, this.scale * SCALES[level]);
      const region = grid.get(key) ?? { forks: 0, kept: 0 };
      grid.set(key, region);
      return region;
    });
  }

  /** Frees the slot of a much tried world with many neighbours, so that no part is left bare. */
  private drop(): number {
    const { kept, random } = this;
    const excess = ({ forks, regions }: Entry): number => (1 + forks) * (regions[1].kept - 1);
    let worst = kept[random.integer(kept.length)];
    for (let i = 1; i < CANDIDATES; i++) {
      const other = kept[random.integer(kept.length)];
      if (excess(other) > excess(worst)) worst = other;
    }
    const { slot } = worst;
    worst.slot = -1;
    worst.regions[1].kept--;
    return slot;
  }
}
