/**
 * The Wave with a memory. It keeps a plan, as predictive sampling does (Howell et al., 2022), and
 * improves it in rounds: each grows a Wave from the root whose walkers follow variations of the
 * plan, and clone as in Fractal Monte Carlo. The best walker's sequence is the new plan.
 */
import type { Batch } from "../../core/batch.js";
import { suitKeptPlan } from "../defaults.js";
import { type Context, defineAlgorithm, isWithin, type Search } from "../search.js";
import { checkSequenceRoom, failureLoss, Sequences } from "../sequences.js";
import { PlannedWalk } from "./planned-walk.js";
import { waveParts } from "./search.js";
import { type WarmSettings, warmSettings } from "./settings.js";
import { Walkers } from "./walkers.js";

function warmSearch(context: Context, settings: WarmSettings, batch: Batch): Search {
  const { horizon, search_iterations: rounds } = settings;
  const plans = new Sequences(context.space, settings);
  const plan = new Float32Array(plans.length);
  /** The best sequence of this round that has run to its end. */
  const best = new Float32Array(plans.length);
  const walk = new PlannedWalk(context, settings, plans, plan);
  const wave = new Walkers(context, { ...settings, elites: 0 }, batch, walk);
  const parts = waveParts(wave);
  // They join the Wave's own counters, which checkpoints save. `depth` is 0 between rounds.
  const START = {
    round: 0,
    depth: 0,
    steps: 0,
    ended: 0,
    bestScore: 0,
    bestReward: 0,
    planReward: 0,
  };
  const counters = Object.assign(wave.counters, START);

  /** A world that ends may have ended well, so it is judged before it clones. Ties go to the later end. */
  function judgeEndings(): void {
    const { terminal, reward } = wave.now;
    // Downwards, so that among equals the plan's own walker wins.
    for (let i = wave.count - 1; i >= 0; i--) {
      if (!terminal[i] && counters.depth < horizon) continue;
      const loss = wave.failed?.[i] ? failureLoss(counters.depth - 1, horizon) : 0;
      const score = terminal[i] ? walk.load.scores[i] - loss : walk.finalScore(i);
      if (counters.ended++ > 0 && score < counters.bestScore) continue;
      counters.bestScore = score;
      counters.bestReward = reward[i];
      best.set(walk.sequences[i]);
    }
  }

  return {
    ...parts,
    population: {
      ...parts.population,
      figures: () => ({ ...parts.population.figures(), iterations: counters.steps }),
    },
    carried: { plan },
    get done() {
      return counters.round >= rounds;
    },
    get progress() {
      return (counters.round + counters.depth / horizon) / rounds;
    },
    begin(root, { warm }) {
      plans.begin(plan, warm);
      wave.begin(root);
      Object.assign(counters, START);
    },
    advance(root) {
      if (counters.depth === 0) {
        if (counters.round > 0) wave.begin(root);
        walk.setOut();
      }
      const frames = wave.iterate();
      counters.depth++;
      counters.steps++;
      judgeEndings();
      if (counters.depth === horizon || wave.terminalCount === wave.count) {
        plan.set(best);
        Object.assign(counters, {
          round: counters.round + 1,
          depth: 0,
          ended: 0,
          planReward: counters.bestReward,
        });
      }
      return frames;
    },
    result: () => ({
      path: plans.moves(plan, 1),
      best:
        counters.round > 0
          ? { path: plans.moves(plan, horizon), reward: counters.planReward }
          : undefined,
    }),
    state() {
      const state = parts.state();
      return { ...state, arrays: { ...state.arrays, ...walk.load, plan, best } };
    },
    isSound: () =>
      parts.isSound() &&
      isWithin(counters.round, 0, Infinity) &&
      isWithin(counters.depth, 0, horizon - 1) &&
      (counters.depth === counters.iterations || (counters.depth === 0 && counters.round > 0)),
  };
}

export const fmcWarm = defineAlgorithm({
  title: "Warm FMC",
  description: "Keeps its best plan, and grows a wave of cloning walkers on variations of it.",
  settings: warmSettings,
  suit: suitKeptPlan,
  async create(context, settings) {
    checkSequenceRoom(context.space, settings.walkers, settings.horizon);
    const batch = await Walkers.createBatch(context, { ...settings, elites: 0 }, settings.horizon);
    return warmSearch(context, settings, batch);
  },
});
