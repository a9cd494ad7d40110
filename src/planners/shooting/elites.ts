import type { Round } from "./loop.js";

/** The mean and standard deviation (divisor `count`) of a round's best sequences, per number. */
export class EliteFit {
  readonly mean: Float64Array;
  readonly deviation: Float64Array;

  constructor(
    length: number,
    private readonly count: number,
  ) {
    this.mean = new Float64Array(length);
    this.deviation = new Float64Array(length);
  }

  fit({ sequences, ranking }: Round): void {
    const { mean, deviation, count } = this;
    mean.fill(0);
    deviation.fill(0);
    for (let rank = 0; rank < count; rank++) {
      const elite = sequences[ranking[rank]];
      for (let i = 0; i < mean.length; i++) {
        mean[i] += elite[i] / count;
        deviation[i] += (elite[i] * elite[i]) / count;
      }
    }
    for (let i = 0; i < mean.length; i++) {
      deviation[i] = Math.sqrt(Math.max(0, deviation[i] - mean[i] * mean[i]));
    }
  }
}
