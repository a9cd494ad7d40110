import { any, Floats, Ints, ints, Mask, nonzero, storeAcross } from "./lanes";
import { Cell, List, Refs } from "./list";

@unmanaged
export class Channel {
  /** The action being held. */
  value: Floats;
  low: Floats;
  high: Floats;
}

@unmanaged
export class Term {
  /** What was earned in this step, before weighting. */
  amount: Floats;
  /** Negative for a penalty. */
  weight: Floats;
  /** Weighted, over all steps of this call. */
  total: Floats;
}

/** Four worlds in one thread's workspace: the part that every kind of scene has. */
@unmanaged
export class Group {
  frame: Ints;
  /** 1 once the world has ended. */
  terminal: Ints;

  /** The lanes that run the current frame. */
  live: Mask;
  framesRun: Ints;
  contactCount: Ints;
  reward: Floats;

  /** Where each word of a row lives in this workspace, padded to a multiple of four. */
  words: Refs<Cell>;
  channels: List<Channel>;
  terms: List<Term>;
  /** The address of this thread's heartbeat. */
  pulse: usize;
  output: usize;
  outputStride: usize;

  earn(term: i32, amount: Floats): void {
    this.terms.at(term).amount += amount & this.live;
  }

  /** Whether a term has any weight, and so is worth working out. */
  isRewarded(term: i32): bool {
    return any(nonzero(this.terms.at(term).weight));
  }

  /** Ends these worlds once the frame is over. */
  end(lanes: Mask): void {
    this.terminal |= ints(1) & lanes;
  }

  /** Appends one number to each world's output. */
  emit(value: v128): void {
    storeAcross(this.output, this.outputStride, value);
    this.output += 4;
  }

  /** Tells a waiting caller that this thread is still at work. */
  beat(): void {
    store<i32>(this.pulse, load<i32>(this.pulse) + 1);
  }
}

/** Calls the host to run plugins on a whole group: their actuators, extensions or sensors, by `hook`. */
export declare function callPlugins(hook: i32, group: Group): void;

export const ACTUATE = 0;
export const EXTEND = 1;
export const SENSE = 2;
