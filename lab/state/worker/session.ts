/** One run on its clock. Every change to its world goes through `Run`, whose observers see it. */
import {
  type Batch,
  type Command,
  type Cut,
  continueRun,
  createRun,
  type Frame,
  loadScene,
  type Move,
  type Run,
} from "worldfork";
import {
  type Clock,
  createClock,
  describeCheckpoint,
  NO_PLANNER,
  type RunState,
} from "#lab-support";
import type { Velocity } from "../../render/view.js";
import type { Destination, RunSpec, Start, Status, Update } from "./protocol.js";
import { LiveRecording } from "./recording.js";
import { Telemetry } from "./telemetry.js";

/** A search that takes longer than this shows its futures as they grow. */
const SEARCH_GLANCE_MS = 150;
/** A plan that lasts longer than this is cut short for a command, in simulated seconds. */
const COMMAND_PATIENCE = 0.25;

export class Session {
  running = false;
  readonly recording: LiveRecording;
  private readonly telemetry: Telemetry;
  private stepping = false;
  private plainFrames = Infinity;
  private jumped = true;
  /** When the picture last changed. */
  private movedAt = 0;
  /** While the Wave is advanced by hand: the planner as the run left it. */
  private savedPlanner?: Uint8Array;
  /** Commands that wait for the present move to end, by their subjects; and since which frame. */
  private readonly waiting = new Map<string, Command>();
  private waitingSince = 0;

  private constructor(
    readonly spec: RunSpec,
    readonly run: Run,
    readonly clock: Clock,
    /** Holds walker 0 while the Wave is advanced by hand, and tries pushes. */
    private readonly spare: Batch,
    to: Destination,
    { recovery, file }: Start,
  ) {
    if (recovery) run.resume(recovery);
    if (recovery || file || clock.name === "real-time") this.plainFrames = 0;
    this.telemetry = new Telemetry(run);
    run.observe({
      frame: (frame) => this.afterFrame(frame),
      decision: (_, futures) => this.telemetry.addPlan(run, futures()),
      cut: () => this.touch(),
    });
    // It observes after this session, so it has yet to count the frame that a change leads to.
    this.recording = new LiveRecording(run, to, () => this.running);
  }

  static async open(spec: RunSpec, to: Destination, start: Start): Promise<Session> {
    const { planner, settings, seed, threads } = spec;
    const scene = await loadScene(spec.source, { plugins: spec.plugins });
    const options = { planner, settings, seed, threads, futures: true };
    const { file, fresh } = start;
    const run = await (file
      ? continueRun(file, { ...options, scene, fresh })
      : createRun(scene, options));
    let spare: Batch | undefined;
    try {
      spare = await scene.createBatch();
      return new Session(spec, run, await createClock(spec.clock, run), spare, to, start);
    } catch (error) {
      spare?.dispose();
      run.dispose();
      throw error;
    }
  }

  /** With `step`, it pauses again when the next decision is due. */
  play({ speed, step }: { speed: number; step: boolean }): void {
    this.leaveWave();
    this.running = !this.run.terminal;
    this.stepping = step;
    this.clock.speed = speed;
    this.clock.start();
    this.telemetry.startPace(this.run);
    this.movedAt = performance.now();
  }

  /** Does a little work. Returns the milliseconds until there is more. */
  tick(): number {
    const { run, clock } = this;
    const { frames } = run.totals;
    const wait = this.areCommandsDue() ? this.sendBetweenMoves() : clock.tick();
    const hasDriven = clock.action && run.totals.frames > frames;
    const order = hasDriven && run.scene.turns?.eventOf(run.world.inspect(0));
    if (order) run.log(order);
    const isSearching = run.needsPlan && !clock.action && Number(run.planner?.progress) > 0;
    if (isSearching && performance.now() - this.movedAt > SEARCH_GLANCE_MS && run.planner) {
      this.telemetry.addSearch(run.planner);
      this.movedAt = performance.now();
    }
    return wait;
  }

  /** Returns false, and leaves no trace, if the push would move nothing. */
  push(body: number, velocity: Velocity, label: string): boolean {
    const { run } = this;
    const push = { type: "push", body, velocity };
    this.leaveWave();
    if (run.terminal || this.motionAfter(push) === this.motionAfter()) return false;
    run.command(push);
    // A command is recorded with the next frame. This cut is one, so a paused run keeps it too.
    run.restore(run.world.snapshot(0), { type: "push", label });
    return true;
  }

  /**
   * A command ends the plan and any search, so a stream of them would hold the world still.
   * While it runs they wait for the next decision.
   */
  send(subject: string, command: Command): void {
    this.leaveWave();
    if (this.waiting.size === 0) this.waitingSince = this.run.totals.frames;
    this.waiting.set(subject, command);
    if (!this.running || this.clock.action || this.run.driver === NO_PLANNER) this.sendWaiting();
  }

  /** Goes back to an earlier frame, and then makes `moves` at once. */
  rewind(state: RunState, cut: Required<Cut>, moves: readonly Move[] = []): void {
    const { run } = this;
    this.running = false;
    this.leaveWave();
    run.rewind(state, cut);
    this.telemetry.rewind(run);
    this.jumped = true;
    for (const { action, frames } of moves) {
      for (let frame = 0; frame < frames && !run.terminal; frame++) run.step(action);
    }
  }

  /** `source` is the same scene with other reward weights. */
  async changeRewards(source: RunSpec["source"]): Promise<void> {
    this.leaveWave();
    await this.run.changeRewards(await loadScene(source, { plugins: this.spec.plugins }));
  }

  /** One iteration of a Wave from the present world, which stays as it is. */
  advanceWave(): void {
    const { planner, seed, totals } = this.run;
    if (!planner?.wave) return;
    this.running = false;
    if (!this.savedPlanner) {
      this.savedPlanner = planner.checkpoint();
      const here = this.run.perceive();
      const { root } = describeCheckpoint(this.savedPlanner);
      // A population that has grown from this very world, as a checkpoint's may have, goes on.
      const isGrown = root?.length === here.length && root.every((byte, at) => byte === here[at]);
      if (!isGrown) planner.begin(here, { seed: (seed + totals.decisions) >>> 0 });
    }
    planner.wave.step();
    this.spare.adopt(planner.wave.snapshot(0));
    this.telemetry.decision = undefined;
    this.telemetry.addSearch(planner);
    this.jumped = true;
  }

  recovery(): RunState {
    return { ...this.run.state(), moves: [], warmStart: undefined };
  }

  takeUpdate(): Omit<Update, "run"> {
    const { running, telemetry, jumped: cut } = this;
    if (!running) this.sendWaiting();
    const world = (this.savedPlanner ? this.spare : this.run.world).inspect(0);
    this.jumped = false;
    const { action } = telemetry;
    const recorded = this.recording.takeProgress();
    return { running, recorded, status: this.status(), world, action, cut, ...telemetry.take() };
  }

  dispose(): void {
    this.running = false;
    this.recording.dispose();
    this.clock.dispose();
    this.spare.dispose();
    this.run.dispose();
  }

  private touch(): void {
    this.plainFrames = Math.min(this.plainFrames, this.recording.frames);
  }

  /** Where the bodies would be a frame from now, and how they would move. */
  private motionAfter(command?: Command): string {
    const { run, spare, telemetry } = this;
    spare.restore(run.world.snapshot(0));
    if (command) spare.command?.(command, 0);
    spare.step(telemetry.action, 1);
    return JSON.stringify(spare.inspect(0).bodies);
  }

  private areCommandsDue(): boolean {
    const { run } = this;
    if (this.waiting.size === 0 || run.isThinking) return false;
    const waited = (run.totals.frames - this.waitingSince) * run.scene.dt;
    return run.needsPlan || waited > COMMAND_PATIENCE;
  }

  private sendWaiting(): void {
    for (const [subject, command] of this.waiting) {
      this.waiting.delete(subject);
      this.touch();
      this.run.command(command);
    }
  }

  /** Like a tick of the clock, it returns the milliseconds until there is more to do. */
  private sendBetweenMoves(): number {
    const { clock } = this;
    this.sendWaiting();
    if (clock.name === "reproducible" || clock.action) return 0;
    // In real time the plan made ahead is now for another world, and every move of a drag would
    // coast. One tick under a held action makes the clock drop that plan and wait for a new one.
    clock.action = this.telemetry.action;
    try {
      return clock.tick();
    } finally {
      clock.action = undefined;
    }
  }

  private leaveWave(): void {
    if (!this.savedPlanner) return;
    this.run.planner?.restore(this.savedPlanner);
    this.savedPlanner = undefined;
    this.jumped = true;
  }

  private afterFrame(frame: Frame): void {
    const { run, clock, spec } = this;
    this.telemetry.addFrame(run, frame);
    this.movedAt = performance.now();
    if (clock.action) this.touch();
    const isUnplanned = clock.action || run.driver === NO_PLANNER;
    const { turns } = run.scene;
    const isTurnOver = () => !turns || turns.wait(run.world.inspect(0)) === 0;
    const stepped = this.stepping && (isUnplanned ? isTurnOver() : run.needsPlan);
    const isTimeUp = run.totals.frames === Math.round(spec.seconds / run.scene.dt);
    if (run.terminal || stepped || isTimeUp) this.running = false;
  }

  private status(): Status {
    const { run, clock, telemetry } = this;
    return {
      ...run.totals,
      conditions: run.conditions,
      models: run.models.length,
      termTotals: run.termTotals,
      goalFrame: run.goalFrame,
      terminal: run.terminal,
      hash: run.world.hash(0),
      threads: (run.planner ?? run.world).threads,
      clock: clock.name,
      missedDeadlines: clock.missedDeadlines,
      hasRows: "rowBytes" in run.world,
      hasWave: run.planner?.wave !== undefined,
      pace: telemetry.pace,
      decision: telemetry.decision,
      plainFrames: this.plainFrames,
      exploring: this.savedPlanner !== undefined,
    };
  }
}
