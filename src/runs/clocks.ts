/** Two ways to tie a run to wall time. A clock never sleeps: `driveRun` calls `tick`, and waits. */
import type { Batch } from "../core/batch.js";
import type { Move, Plan, Planner } from "../core/planner.js";
import { ActionSpace } from "../planners/actions.js";
import type { Run } from "./run.js";

export const CLOCKS = ["reproducible", "real-time"] as const;
export type ClockName = (typeof CLOCKS)[number];

/** A world that is further behind than this gives the rest up, and runs slower than wall time. */
const MAX_LAG_MS = 100;

/** Whoever asks for a clock disposes of it. `now` gives the wall time in milliseconds. */
export async function createClock(
  name: ClockName,
  run: Run,
  now: () => number = () => performance.now(),
): Promise<Clock> {
  const { planner } = run;
  if (name === "reproducible" || !planner || planner.waitsForPlan) {
    return new Clock(run, now);
  }
  return new RealTimeClock(run, now, await run.scene.createBatch());
}

/** The reproducible clock: the world waits for each plan, so wall time decides nothing. */
export class Clock {
  readonly name: ClockName = "reproducible";
  /** Simulated seconds per second, at most. */
  speed = 1;
  /** While set, the world holds this action and nothing is planned. */
  action?: ArrayLike<number>;
  /** Moves that began with no acceptable plan. */
  missedDeadlines = 0;
  /** When the next frame should run. */
  protected due = 0;

  constructor(
    protected readonly run: Run,
    protected readonly now: () => number = () => performance.now(),
  ) {}

  /** Call before the first tick, and after a pause. */
  start(): void {
    this.due = this.now();
  }

  /** Runs a frame or a piece of a search. Returns the milliseconds until there is more to do. */
  tick(): number {
    if (this.action || !this.run.needsPlan) return this.stepIfDue();
    this.run.think();
    return 0;
  }

  dispose(): void {}

  protected get frameMs(): number {
    return (1000 * this.run.scene.dt) / this.speed;
  }

  protected stepIfDue(): number {
    const now = this.now();
    if (now < this.due) return this.due - now;
    this.due = Math.max(this.due, now - MAX_LAG_MS) + this.frameMs;
    this.run.step(this.action);
    return 0;
  }
}

/** A search for the world as it will be once the committed moves have run. */
interface Lookahead {
  /** The hash of that world, its frame number included. */
  root?: string;
  /** The run's frame count by then. */
  readonly frame: number;
  /** `usable` once a piece has finished; a piece that overruns the deadline makes it `late`. */
  state: "empty" | "usable" | "complete" | "late";
  /** How long the last piece took. */
  pieceMs: number;
}

/**
 * The world never waits. At its deadline a search is cut short, and its plan is taken unless it is
 * late or was made for another world. Otherwise the world coasts for a move on the neutral action.
 */
class RealTimeClock extends Clock {
  override readonly name = "real-time";
  private ahead?: Lookahead;
  private coasting?: Plan;
  private readonly stopObserving: () => void;

  constructor(
    run: Run,
    now: () => number,
    private readonly predictor: Batch,
  ) {
    super(run, now);
    // A cut makes the planner forget its search, even where it leaves the world as it was.
    this.stopObserving = run.observe({ cut: () => delete this.ahead?.root });
  }

  override tick(): number {
    if (this.action) this.ahead = undefined;
    const { ahead, run } = this;
    if (!ahead) return this.tickWithoutLookahead();
    // A push or a restore has dropped the committed moves.
    if (run.needsPlan && run.world.hash(0) !== ahead.root) return this.commit(undefined);
    if (this.now() < this.due) return this.search(ahead);
    if (!run.needsPlan) return this.stepIfDue();
    if (ahead.state === "empty") return this.search(ahead);
    return this.commit(ahead.state === "late" ? undefined : this.planner.result());
  }

  override dispose(): void {
    this.stopObserving();
    this.predictor.dispose();
  }

  private get planner(): Planner {
    return this.run.planner as Planner;
  }

  /** With no move committed there is no world to predict, so the first plan is waited for. */
  private tickWithoutLookahead(): number {
    const { decisions } = this.run.totals;
    const wait = super.tick();
    const { plan, totals, scene } = this.run;
    if (plan && totals.decisions > decisions) {
      const move = {
        action: new ActionSpace(scene.channels, scene.neutralAction).neutral(),
        frames: plan.frames,
      };
      this.coasting = { ...move, path: [move], simulatedFrames: 0 };
      this.start();
      this.lookAhead(plan.path);
    }
    return wait;
  }

  private commit(plan: Plan | undefined): number {
    const { planner } = this;
    const taken = plan ?? (this.coasting as Plan);
    if (!plan) this.missedDeadlines++;
    this.run.follow(taken, () => plan && (planner.wave?.tree() ?? planner.futures()));
    this.lookAhead(taken.path);
    return 0;
  }

  private lookAhead(moves: readonly Move[]): void {
    const { run, predictor } = this;
    predictor.restore(run.world.snapshot(0));
    let frame = run.totals.frames;
    for (const { action, frames } of run.foresee(moves))
      frame += predictor.step(action, frames).frames[0];
    this.planner.begin(run.perceive(predictor, frame), run.nextDecision);
    this.ahead = { root: predictor.hash(0), frame, state: "empty", pieceMs: 0 };
  }

  private search(ahead: Lookahead): number {
    const started = this.now();
    const deadline = this.due + (ahead.frame - this.run.totals.frames) * this.frameMs;
    const hasTime = ahead.state === "usable" && started + ahead.pieceMs <= deadline;
    if (ahead.state !== "empty" && !hasTime) return Math.max(0, this.due - started);
    const complete = this.planner.advance();
    const ended = this.now();
    ahead.pieceMs = ended - started;
    ahead.state = ended > deadline + this.frameMs ? "late" : complete ? "complete" : "usable";
    this.run.totals.planningMs += ahead.pieceMs;
    return 0;
  }
}
