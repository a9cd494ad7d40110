/**
 * One reward per step from those of K models, such that a future's discounted sum is the risk
 * measure ρ of the models' own discounted sums. So no planner needs to know of models, and the
 * worst case is that of one model over the whole future, not of another in each step.
 *
 * With Gₖ(t) the sum of model k up to step t, step t pays (ρ(G(t)) − ρ(G(t − 1))) / γᵗ. As ρ scales
 * and shifts with its argument, a world need only keep each model's lead over ρ, in the units of
 * the next step:  r = ρ(lead + rewards),  lead ← (lead + rewards − r) / γ.
 */
import { clamp } from "../../core/math.js";
import type { ObjectiveSettings } from "./settings.js";

/** Far past any reward. A small discount would take a lead to infinity over a long horizon. */
const MAX_LEAD = 1e100;

export class RiskScores {
  /** [world][model]. */
  private leads: Float64Array;
  private spare: Float64Array;
  private readonly sorted: Float64Array;
  /** How many of the worst models ρ averages (Rockafellar and Uryasev, 2000). The last may count in part. */
  private readonly counted: number;

  constructor(
    worlds: number,
    private readonly models: number,
    { risk, cvar_share }: ObjectiveSettings,
    private readonly discount: number,
  ) {
    this.leads = new Float64Array(worlds * models);
    this.spare = this.leads.slice();
    this.sorted = new Float64Array(models);
    this.counted = { mean: models, worst: 1, cvar: Math.max(1, cvar_share * models) }[risk];
  }

  /** A live view, of one world or of all. Zeros start a future. */
  leadsOf(world?: number): Float64Array {
    const { leads, models } = this;
    return world === undefined ? leads : leads.subarray(world * models, (world + 1) * models);
  }

  gather(sources: ArrayLike<number>): void {
    const { leads, spare, models } = this;
    for (let at = 0; at < leads.length; at++) {
      spare[at] = leads[sources[Math.floor(at / models)] * models + (at % models)];
    }
    [this.leads, this.spare] = [spare, leads];
  }

  /** Moves one world on by the step at index `at` of each model's rewards, and returns its reward. */
  next(world: number, rewards: readonly Float32Array[], at: number): number {
    const { leads, sorted, models, counted } = this;
    const first = world * models;
    let [least, most] = [Infinity, -Infinity];
    for (let k = 0; k < models; k++) {
      const reward = rewards[k][at];
      least = Math.min(least, reward);
      most = Math.max(most, reward);
      // The mean needs no memory.
      sorted[k] = leads[first + k] = counted < models ? leads[first + k] + reward : reward;
    }
    sorted.sort();
    let total = 0;
    for (let k = 0; k < counted; k++) total += Math.min(1, counted - k) * sorted[k];
    const score = total / counted;
    for (let k = first; k < first + models; k++) {
      leads[k] = clamp((leads[k] - score) / this.discount, -MAX_LEAD, MAX_LEAD);
    }
    // It lies between these, but for the rounding of large leads.
    return clamp(score, least, most);
  }
}
