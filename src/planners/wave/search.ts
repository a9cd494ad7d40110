/** The Wave as a `Search`: when it stops, what it shows, and what a checkpoint holds of it. */
import type { Futures } from "../../core/planner.js";
import {
  type Decision,
  isWithin,
  type Population,
  type Root,
  rootFutures,
  type Search,
  type SearchState,
} from "../search.js";
import type { Walkers } from "./walkers.js";

/** What sets one Wave planner apart: when it stops, and what it executes. */
interface WaveRule {
  horizon: number;
  /** Whether to search on past the horizon, while some walkers have not ended. */
  isUndecided?(): boolean;
  decide(): Decision;
}

/** A search that grows one Wave from the root. */
export function waveSearch(walkers: Walkers, rule: WaveRule): Search {
  const { counters } = walkers;
  return {
    ...waveParts(walkers),
    get done() {
      if (walkers.terminalCount === walkers.count) return true;
      return counters.iterations >= rule.horizon && !rule.isUndecided?.();
    },
    get progress() {
      return counters.iterations / rule.horizon;
    },
    begin: (root) => walkers.begin(root),
    advance: () => walkers.iterate(),
    result: () => ({ ...rule.decide(), best: bestFuture(walkers) }),
  };
}

/** The members of a `Search` that every Wave has. */
export function waveParts(walkers: Walkers) {
  const { tree } = walkers;
  return {
    population: populationOf(walkers),
    futures: (root) => tree?.copy() ?? flatFutures(walkers, root),
    state: () => stateOf(walkers),
    prepare: ({ nodes }) => tree?.resize(nodes),
    isSound: () => isSound(walkers),
  } satisfies Partial<Search>;
}

function populationOf(walkers: Walkers): Population {
  const { count, counters, batch, tree } = walkers;
  return {
    walkers: count,
    figures: () => ({
      iterations: counters.iterations,
      deadRatio: walkers.terminalCount / count,
      cloned: counters.cloned / count,
      evaporated: counters.evaporated,
    }),
    snapshot: (walker) => batch.snapshot(walker),
    tree: (root) => tree && { root: root.snapshot.slice(), ...tree.copy() },
  };
}

function bestFuture(walkers: Walkers): Decision["best"] {
  const { now, counters, tree } = walkers;
  if (!tree || counters.iterations === 0) return undefined;
  const best = walkers.best();
  return { path: tree.path(now.node[best]), reward: now.reward[best] };
}

/** Without a tree, each walker hangs straight from the root. */
function flatFutures({ count, now, batch, traces }: Walkers, root: Root): Futures {
  const futures = rootFutures(root, 1 + count);
  const width = root.trace.length;
  futures.trace.set(batch.trace(traces).subarray(0, count * width), width);
  futures.reward.set(now.reward.subarray(0, count), 1);
  futures.terminal.set(now.terminal.subarray(0, count), 1);
  return futures;
}

/** Stored checkpoints call `terminal` "dead", and the elites "bank". */
function stateOf({ now, elites: bank, counters, batch, tree }: Walkers): SearchState {
  const { reward, lastReward, terminal: dead, ...rest } = now;
  const arrays: SearchState["arrays"] = { reward, lastReward, dead, ...rest, bank };
  for (const [name, column] of Object.entries(tree?.columns() ?? {})) {
    arrays[`tree.${name}`] = column;
  }
  counters.nodes = tree?.size ?? 0;
  return { counters, arrays, batches: [batch] };
}

function isSound({ now, elites, counters, batch, tree }: Walkers): boolean {
  return (
    isWithin(counters.iterations, 0, Infinity) &&
    (counters.banked === 0 || counters.banked === elites.length) &&
    elites.every((world) => isWithin(world, 0, batch.worlds - 1)) &&
    now.node.every((node) => isWithin(node, 0, (tree?.size ?? 1) - 1)) &&
    tree?.isSound() !== false
  );
}
