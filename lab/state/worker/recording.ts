/**
 * Records the worker's run. It stores the pieces itself, since the page may be busy drawing when its
 * tab closes, and also sends them to the page, where they outlive a crash or a failure to store.
 */
import {
  type Futures,
  type Marker,
  type Recorder,
  type Run,
  recordRun,
  WorldforkError,
} from "worldfork";
import { joinBytes, MEMORY_BUDGET } from "#lab-support";
import { appendPiece, type Summary } from "../storage/database.js";
import {
  type Destination,
  type Progress,
  RECENT_TREES,
  type RecordingMessage,
  type RecordingOptions,
} from "./protocol.js";

/** With the time that the device takes, a closed tab loses less than a second. */
const FLUSH_MS = 400;
/** Large trees take seconds to pack, so a paused run keeps them a few at a time. */
const TREES_MS = 30;

export class LiveRecording {
  private options: RecordingOptions = { keepsTrees: false, stores: false, isBlocked: false };
  private isComplete = false;
  private size = 0;
  private steps = 0;
  /** The pieces from before the first step. A run that never moves is not stored. */
  private readonly held: Uint8Array[] = [];
  private markers: Marker[] = [];
  private readonly recentTrees = new Map<number, Futures | undefined>();
  private readonly recorder: Recorder;
  private readonly timer: ReturnType<typeof setInterval>;

  constructor(
    private readonly run: Run,
    private readonly to: Destination,
    private readonly isRunning: () => boolean,
  ) {
    const sink = { write: (bytes: Uint8Array) => this.send(bytes), ready: () => this.checkRoom() };
    // Before the recorder's own observer, which may send the frame.
    run.observe({ frame: () => this.steps++ });
    this.recorder = recordRun(run, sink, { onMarker: (marker) => this.markers.push(marker) });
    run.observe({
      decision: (_, futures) => this.addTree(futures()),
      // After a save the file looks complete. Append at once, so that a crash shows it as cut short.
      frame: () => (this.isComplete || this.steps === 1) && this.recorder.flush(),
    });
    this.timer = setInterval(() => this.flush(), FLUSH_MS);
  }

  get frames(): number {
    return this.recorder.frames;
  }

  configure(options: RecordingOptions): void {
    this.options = options;
    if (options.keepsTrees) this.keepRecentTrees();
  }

  /** Sends all that has happened. Unless the run is under way, that leaves a complete file. */
  flush(): void {
    if (this.isRunning()) return void this.recorder.flush();
    if (this.options.stores) this.keepRecentTrees(TREES_MS);
    void this.recorder.save();
  }

  /** Like `flush`, and then tells the page that it has everything. */
  sync(withTrees: boolean): void {
    if (withTrees) this.keepRecentTrees();
    this.flush();
    this.post({ type: "synced" });
  }

  tree(decision: number): Futures | undefined {
    return this.recentTrees.get(decision);
  }

  note(label: string, frame: number): void {
    this.recorder.note(label, frame);
  }

  takeProgress(): Progress {
    if (!this.isRunning()) this.flush();
    const { frames, decisions } = this.recorder;
    return { frames, decisions, markers: this.markers.splice(0) };
  }

  dispose(): void {
    clearInterval(this.timer);
    this.to.page.close();
  }

  private post(message: RecordingMessage): void {
    this.to.page.postMessage(message);
  }

  private send(bytes: Uint8Array): void {
    this.isComplete = String.fromCharCode(...bytes.subarray(0, 4)) === "TAIL";
    this.size += bytes.length;
    const summary = this.summarise();
    const isBeingStored = this.options.stores && this.steps > 0;
    if (this.steps === 0) this.held.push(bytes);
    if (isBeingStored) void this.store(summary, joinBytes([...this.held.splice(0), bytes]));
    else if (this.steps > 0) this.held.length = 0;
    this.post({ type: "piece", bytes, summary, isBeingStored });
  }

  /** After a failure the page tries again, and tells the user why it cannot. */
  private async store(summary: Summary, bytes: Uint8Array): Promise<void> {
    const isStored = await appendPiece({ ...this.to.entry, ...summary }, bytes).then(
      () => true,
      () => false,
    );
    this.post({ type: "stored", size: summary.size, isStored });
  }

  private summarise(): Summary {
    const { run, size, steps, isComplete } = this;
    const { reward } = run.totals;
    const { metric = "", label = "", divisor = 1 } = this.to.score ?? {};
    const { metrics } = run.world.inspect(0);
    return {
      ...{ size, steps, isComplete, reward, seconds: run.totals.frames * run.scene.dt },
      // The first piece, with the first frame, is sent while the recorder is being made.
      frames: this.recorder?.frames ?? 1,
      score: Object.hasOwn(metrics, metric)
        ? { label, value: Math.floor(metrics[metric] / divisor) }
        : undefined,
      goalSeconds: run.goalFrame === undefined ? undefined : run.goalFrame * run.scene.dt,
    };
  }

  private checkRoom(): void {
    if (this.options.isBlocked)
      throw new WorldforkError("LIMIT_EXCEEDED", "Its recording has no more room.", {
        hint: "Save it under Save / Open, and restart.",
      });
  }

  private addTree(tree: Futures | undefined): void {
    const decision = this.recorder.decisions - 1;
    this.recentTrees.set(decision, tree);
    let bytes = 0;
    for (const [index, recent] of [...this.recentTrees].reverse()) {
      if (decision - index >= RECENT_TREES || bytes > MEMORY_BUDGET) this.recentTrees.delete(index);
      for (const array of Object.values(recent ?? {})) bytes += array.byteLength ?? 0;
    }
    if (this.options.keepsTrees) this.recorder.keepTree(decision, tree);
  }

  private keepRecentTrees(ms = Infinity): void {
    const deadline = performance.now() + ms;
    for (const [decision, tree] of this.recentTrees) {
      if (performance.now() < deadline) this.recorder.keepTree(decision, tree);
    }
  }
}
