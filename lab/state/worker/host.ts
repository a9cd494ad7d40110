/**
 * The worker's side of the Lab. The page pulls updates at its own rate, so a slow screen never
 * holds up the run, and a fast run never floods the page.
 */
import {
  type Command,
  type Cut,
  type Futures,
  loadScene,
  type Move,
  saveCheckpoint,
  saveState,
  WorldforkError,
} from "worldfork";
import { driveRun, type Excerpt, readSaved, savedAt, writeState } from "#lab-support";
import type { Velocity } from "../../render/view.js";
import { describeError } from "../../ui/errors.js";
import type { Destination, RecordingOptions, RunSpec, Start, Update } from "./protocol.js";
import { Session } from "./session.js";

/** The longest that the loop works before it looks for messages, unless one piece takes longer. */
const SLICE_MS = 4;
const RECOVERY_MS = 250;

/** Unlike a timer, a message comes back at once, even in a hidden tab. */
const channel = new MessageChannel();

function sleep(ms: number): Promise<unknown> {
  return new Promise((resolve) => {
    if (ms > 0) setTimeout(resolve, Math.ceil(ms));
    else {
      channel.port1.onmessage = resolve;
      channel.port2.postMessage(0);
    }
  });
}

export class Host {
  private session?: Session;
  /** Stands in for the live run while a recording is open, and never moves. */
  private front?: Session;
  /** The session that `driveRun` is at work on. */
  private driven?: Session;
  private opened = 0;

  private changed = false;
  private onChange?: () => void;
  private failure?: string;
  private recoveryAt = 0;

  /** If this throws, the old run is still in place. */
  async open(spec: RunSpec, to: Destination, start: Start): Promise<Update> {
    this.pause();
    const next = await Session.open(spec, to, start);
    this.session?.dispose();
    this.session = next;
    return this.view(undefined);
  }

  /** Like `open`, for the scene of an opened recording. The live run waits behind it. */
  async openInFront(spec: RunSpec, to: Destination): Promise<Update> {
    this.pause();
    return this.view(await Session.open(spec, to, {}));
  }

  returnToLive(): Update {
    return this.view(undefined);
  }

  /** Resolves once something has changed. */
  async next(): Promise<Update> {
    if (!this.changed) await new Promise<void>((resolve) => (this.onChange = resolve));
    return this.takeUpdate();
  }

  /** This, `pause` and `advanceWave` return whether the run is running. */
  play(options: { speed: number; step: boolean }): boolean {
    this.current.play(options);
    void this.drive(this.current);

    return this.current.running;
  }

  pause(): boolean {
    if (this.session) this.session.running = false;
    this.announce();
    return false;
  }

  /** A person's action, or none to hand the world back to the planner. */
  hold(action: Float32Array | undefined): void {
    this.current.clock.action = action;
  }

  push(body: number, velocity: Velocity, label: string): boolean {
    this.announce();
    return this.current.push(body, velocity, label);
  }

  send(subject: string, command: Command): void {
    this.current.send(subject, command);
    this.announce();
  }

  async changeRewards(source: RunSpec["source"]): Promise<void> {
    const { current: session } = this;
    const { running } = session;
    session.running = false;
    try {
      await session.changeRewards(source);
    } finally {
      session.running = running;
      void this.drive(session);
    }
  }

  advanceWave(): boolean {
    this.current.advanceWave();
    return this.pause();
  }

  /**
   * Goes back to the state in `file`, and then down a branch of a search that grew from `root`.
   */
  rewind(
    file: Uint8Array,
    cut: Required<Cut>,
    branch?: { root: Uint8Array; path: readonly Move[] },
  ) {
    const { current: session } = this;
    const { state } = readSaved(file);
    this.announce();
    session.rewind({ ...state, world: branch?.root ?? state.world }, cut, branch?.path);
    return session.recording.takeProgress();
  }

  saveState(): Uint8Array {
    return saveState(this.current.run);
  }

  saveCheckpoint(): Uint8Array {
    return saveCheckpoint(this.current.run);
  }

  /** The state file of a recorded frame. */
  async stateAt(excerpt: Excerpt, fresh: boolean): Promise<Uint8Array> {
    const { plugins, threads } = this.current.spec;
    const load = (source: object) => loadScene(source, { plugins });
    const { setup, state } = await savedAt(excerpt, load, { fresh, threads });
    return writeState(setup, state);
  }

  setRecording(options: RecordingOptions): void {
    this.current.recording.configure(options);
  }

  syncRecording(withTrees: boolean): void {
    this.current.recording.sync(withTrees);
  }

  recentTree(decision: number): Futures | undefined {
    return this.current.recording.tree(decision);
  }

  note(label: string, frame: number): void {
    this.current.recording.note(label, frame);
    this.announce();
  }

  /** An answer shows that this worker lives. */
  ping(): void {}

  private get current(): Session {
    const session = this.front ?? this.session;
    if (!session) throw new WorldforkError("WRONG_ORDER", "No run is open.");
    return session;
  }

  private view(front: Session | undefined): Update {
    this.front?.dispose();
    this.front = front;
    this.opened++;
    return this.takeUpdate();
  }

  private async drive(session: Session): Promise<void> {
    const rest = (ms: number) => {
      this.announce();
      return sleep(ms);
    };
    if (this.driven === session) return this.announce();
    this.driven = session;
    try {
      // The command that started the run gets its answer first.
      await rest(0);
      const isDone = () => !session.running;
      await driveRun(session.run, { clock: session, isDone, sliceMs: SLICE_MS, rest });
    } catch (error) {
      this.failure = describeError(error);
    }
    session.running = false;
    if (this.driven === session) this.driven = undefined;
    this.announce();
  }

  private announce(): void {
    this.changed = true;
    this.onChange?.();
    this.onChange = undefined;
  }

  private takeUpdate(): Update {
    const { current: session, failure } = this;
    const update: Update = { ...session.takeUpdate(), run: this.opened, failure };
    if (!session.running || performance.now() - this.recoveryAt > RECOVERY_MS) {
      update.recovery = session.recovery();
      this.recoveryAt = performance.now();
    }
    this.changed = false;
    this.failure = undefined;
    return update;
  }
}
