import type { Decision, Search } from "../search.js";
import type { Walkers } from "./walkers.js";

/** What sets one Wave planner apart: when it stops, and what it executes. */
export interface WaveRule {
  horizon: number;
  /** Whether to search on, although the horizon is reached and walkers live. */
  isUndecided?(): boolean;
  decide(): Decision;
}

export function waveSearch(walkers: Walkers, rule: WaveRule): Search {
  return {
    population: walkers,
    get done() {
      if (walkers.dead === walkers.walkers) return true;
      return walkers.counters.iterations >= rule.horizon && !rule.isUndecided?.();
    },
    get progress() {
      return walkers.counters.iterations / rule.horizon;
    },
    begin: (root) => walkers.begin(root),
    advance: () => walkers.iterate(),
    result: () => ({ ...rule.decide(), best: walkers.bestFuture() }),
    futures: (root) => walkers.futures(root),
    state: () => walkers.state(),
    prepare: (counters) => walkers.prepare(counters),
    isSound: () => walkers.isSound(),
  };
}
