/**
 * Makes a snapshot cost what moves. Serialising the solver costs as much for a sleeping body as for
 * a moving one, but a step does not. So while little moves, a snapshot is an earlier serialised
 * state and the calls that have changed the solver since, which a restore makes again.
 */
import type { Engine, EngineState } from "./engine.js";

/** Makes one call again. What it refers to never changes. */
export type Change = (engine: Engine) => void;

/** Work is counted in steps of one body. This is that of any call but a step. */
const CALL_WORK = 1 / 16;
/** A restore that does more than this share of the budget again is worth a serialisation. */
const SETTLING_SHARE = 1 / 5;

/** The latest of the calls since a serialised state. Nothing ever changes it. */
interface Log {
  readonly base: EngineState;
  readonly latest?: { readonly change: Change; readonly before: Log };
  /** Of all the calls. */
  readonly work: number;
}

/** The solver at one moment. */
export class Checkpoint {
  private isUsed = false;

  constructor(private log: Log) {}

  /** `open` makes a solver from a serialised state. */
  restore(open: (state: EngineState) => Engine): Engine {
    const engine = open(this.log.base);
    const changes: Change[] = [];
    for (let at = this.log.latest; at; at = at.before.latest) changes.push(at.change);
    for (const change of changes.reverse()) change(engine);
    // One that is restored a second time is likely to be restored often, as the root of a search is.
    this.log = engine.journal.resume(this.log, this.isUsed);
    this.isUsed = true;
    return engine;
  }
}

export class Journal {
  /** Undefined while no calls are kept. */
  private log?: Log;

  /** `budget` is the most work that a restore may have to do again. */
  constructor(
    private readonly save: () => EngineState,
    private readonly budget: () => number,
  ) {}

  get isOpen(): boolean {
    return this.log !== undefined;
  }

  /** Every call that changes the solver must come here. */
  note(change: Change, work = CALL_WORK): void {
    const before = this.log;
    if (!before) return;
    const log = { base: before.base, latest: { change, before }, work: before.work + work };
    this.log = log.work > this.budget() ? undefined : log;
  }

  checkpoint(): Checkpoint {
    this.log ??= { base: this.save(), work: 0 };
    return new Checkpoint(this.log);
  }

  /** The solver's state with no calls to make again. It is serialised only if it has changed. */
  settle(): EngineState {
    if (!this.log || this.log.latest) this.log = { base: this.save(), work: 0 };
    return this.log.base;
  }

  /** Goes on from a log that the solver has just followed. Returns it, or one as good that is shorter. */
  resume(log: Log, isWanted: boolean): Log {
    this.log = log;
    if (isWanted || log.work > SETTLING_SHARE * this.budget()) this.settle();
    return this.log;
  }
}
