import type { Simulator } from "./model.js";

/**
 * One world of a batch: a state, the bytes that a worker returned, or a way to make the state.
 * Each form is worked out when it is first needed, as a planner overwrites most worlds unseen.
 */
export class LazyState<State> {
  constructor(
    private readonly simulator: Simulator<State>,
    private readonly known: { state?: State; bytes?: Uint8Array; make?(): State },
  ) {}

  get state(): State {
    const { known, simulator } = this;
    known.state ??=
      known.make?.() ?? (simulator.decode ?? simulator.restore).call(simulator, this.bytes);
    return known.state;
  }

  get bytes(): Uint8Array {
    const { known, simulator } = this;
    known.bytes ??= (simulator.encode ?? simulator.snapshot).call(simulator, this.state);
    return known.bytes;
  }
}
