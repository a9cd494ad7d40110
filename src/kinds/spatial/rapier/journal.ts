/**
 * Makes a snapshot cost what moves. Serialising the solver costs as much for a sleeping body as for
 * a moving one, but a step does not. So while little moves, a snapshot is an earlier serialised
 * state and the calls that have changed the solver since, which a restore makes again.
 */
import type { Engine, EngineState } from "./engine.js";

/** Makes one call again. What it refers to never changes. */
export type Change = (engine: Engine) => void;

/** The work of a call other than a step, as a share of that of stepping one body. */
const CALL_WORK = 1 / 16;

/** The solver at one moment: `base`, after the first `count` of `changes`. */
export class Checkpoint {
  constructor(
    private base: EngineState,
    private changes: readonly Change[] = [],
    private readonly count = changes.length,
  ) {}

  /** A checkpoint is serialised when it is first restored, so that no call is made a third time. */
  restore(open: (state: EngineState) => Engine): Engine {
    const engine = open(this.base);
    if (this.changes.length > 0 && this.count > 0) {
      for (let i = 0; i < this.count; i++) this.changes[i](engine);
      [this.base, this.changes] = [engine.save(), []];
    }
    engine.journal.begin(this.base);
    return engine;
  }
}

export class Journal {
  /** Undefined while no calls are kept. */
  private base?: EngineState;
  private changes: Change[] = [];
  private work = 0;

  /** `budget` is the most work that a restore may have to do again, in steps of one body. */
  constructor(private readonly budget: () => number) {}

  get isOpen(): boolean {
    return this.base !== undefined;
  }

  /** The solver is now in this state. */
  begin(base?: EngineState): void {
    [this.base, this.changes, this.work] = [base, [], 0];
  }

  /** Every call that changes the solver must come here. */
  note(change: Change, work = CALL_WORK): void {
    if (!this.base) return;
    this.changes.push(change);
    this.work += work;
    if (this.work > this.budget()) this.begin();
  }

  checkpoint(save: () => EngineState): Checkpoint {
    if (!this.base) this.begin(save());
    return new Checkpoint(this.base as EngineState, this.changes);
  }

  /** The solver's state with no calls to make again. It is serialised only if it has changed. */
  settle(save: () => EngineState): EngineState {
    if (!this.base || this.changes.length > 0) this.begin(save());
    return this.base as EngineState;
  }
}
