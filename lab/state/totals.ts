/** A run's totals in any frame of its recording: those of the keyframe before, and the steps since. */
import type { Recording } from "worldfork";

interface Stretch {
  keyframe: number;
  goalFrame?: number;
  /** The terms' totals in the keyframe, and in as many frames after it as have been asked for. */
  terms: (readonly number[])[];
}

const sum = (totals: readonly number[], terms: readonly number[]): number[] =>
  terms.map((term, at) => term + (totals[at] ?? 0));

export class RecordedTotals {
  private stretch?: Stretch;
  /** The terms' totals in keyframes that do not hold them, as those of the first release do not. */
  private readonly summed = new Map<number, readonly number[]>();

  constructor(private readonly recording: Recording) {}

  /** `goalFrame` is as it was in the keyframe, whose number comes with it. */
  async at(frame: number) {
    const keyframe = this.recording.lastKeyframe(frame);
    const stretch = this.stretch?.keyframe === keyframe ? this.stretch : await this.open(keyframe);
    this.stretch = stretch;
    const { terms, goalFrame } = stretch;
    for (let step = terms.length; keyframe + step <= frame; step++)
      terms[step] = sum(terms[step - 1], await this.recording.terms(keyframe + step));
    return { keyframe, goalFrame, termTotals: terms[frame - keyframe] };
  }

  private async open(keyframe: number): Promise<Stretch> {
    const { goalFrame, termTotals } = await this.recording.keyframe(keyframe);
    const terms = termTotals ?? this.summed.get(keyframe) ?? (await this.sumUpTo(keyframe));
    return { keyframe, goalFrame, terms: [terms] };
  }

  private async sumUpTo(keyframe: number): Promise<readonly number[]> {
    const before = keyframe > 0 ? (await this.at(keyframe - 1)).termTotals : [];
    const totals = sum(before, await this.recording.terms(keyframe));
    this.summed.set(keyframe, totals);
    return totals;
  }
}
