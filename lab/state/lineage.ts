/**
 * A recording is one list of frames, in which a rewind goes back and starts again. So only some of
 * the frames before a given one have led to it, and its time is not its place in the list.
 */
import type { Marker } from "worldfork";

export class Lineage {
  /** The latest first. */
  private readonly cuts: readonly Marker[];

  /** `firstStep` is how many steps the run had taken when its recording began. */
  constructor(
    markers: readonly Marker[],
    private readonly firstStep: number,
  ) {
    this.cuts = markers.filter(({ cut }) => cut).sort((a, b) => b.frame - a.frame);
  }

  get hasRewinds(): boolean {
    return this.cuts.some(({ from }) => from !== undefined);
  }

  /** Whether no cut lies after `first` and up to `last`. */
  isUnbroken(first: number, last: number): boolean {
    return !this.cuts.some(({ frame }) => first < frame && frame <= last);
  }

  /** The run's count of steps in this frame. */
  stepsAt(frame: number): number {
    return this.stretchesTo(frame).reduce((sum, [start, end]) => sum + end - start, this.firstStep);
  }

  /** Tells of any frame whether its step is on the way to `frame`. */
  leadsTo(frame: number): (earlier: number) => boolean {
    const stretches = this.stretchesTo(frame);
    return (earlier) => stretches.some(([start, end]) => start < earlier && earlier <= end);
  }

  /** Each is a cut, or frame 0, and the last of the steps that follow from it. */
  private stretchesTo(frame: number): [start: number, end: number][] {
    const stretches: [number, number][] = [];
    let end = frame;
    for (const { frame: start, from = start - 1 } of this.cuts) {
      if (start > end) continue;
      stretches.push([start, end]);
      end = from;
    }
    return [...stretches, [0, end]];
  }
}
