/** Records the worker's run, and sends the pieces to the page, where they outlive a crash. */
import {
  type Futures,
  type Marker,
  type Recorder,
  type Run,
  recordRun,
  WorldforkError,
} from "worldfork";
import { MEMORY_BUDGET } from "#lab-support";
import type { Piece } from "../storage/recording-file.js";
import { type Progress, RECENT_TREES } from "./protocol.js";

const FLUSH_MS = 5000;

export class LiveRecording {
  /** Set by the page while it has no room for more. */
  isBlocked = false;
  private keepsTrees = false;
  private isComplete = false;
  private markers: Marker[] = [];
  private readonly recentTrees = new Map<number, Futures | undefined>();
  private readonly recorder: Recorder;
  private readonly timer: ReturnType<typeof setInterval>;

  constructor(
    run: Run,
    private readonly page: MessagePort,
    private readonly isRunning: () => boolean,
  ) {
    const sink = { write: (bytes: Uint8Array) => this.send(bytes), ready: () => this.checkRoom() };
    this.recorder = recordRun(run, sink, { onMarker: (marker) => this.markers.push(marker) });
    run.observe({
      decision: (_, futures) => this.addTree(futures()),
      // After a save the file looks complete. Append at once, so that a crash shows it as cut short.
      frame: () => this.isComplete && this.recorder.flush(),
    });
    this.timer = setInterval(() => this.flush(), FLUSH_MS);
  }

  get frames(): number {
    return this.recorder.frames;
  }

  /** Sends all that has happened. Unless the run is under way, that leaves a complete file. */
  flush(): void {
    void (this.isRunning() ? this.recorder.flush() : this.recorder.save());
  }

  /** Like `flush`, and then sends null, by which the page knows that it has everything. */
  sync(withTrees: boolean): void {
    if (withTrees) this.keepRecentTrees();
    this.flush();
    this.page.postMessage(null);
  }

  keepAllTrees(on: boolean): void {
    this.keepsTrees = on;
    if (on) this.keepRecentTrees();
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
    this.page.close();
  }

  private send(bytes: Uint8Array): void {
    this.isComplete = String.fromCharCode(...bytes.subarray(0, 4)) === "TAIL";
    // The first piece, with the first frame, is sent while the recorder is being made.
    const piece: Piece = { bytes, frames: this.recorder?.frames ?? 1, isComplete: this.isComplete };
    this.page.postMessage(piece, [bytes.buffer]);
  }

  private checkRoom(): void {
    if (this.isBlocked)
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
    if (this.keepsTrees) this.recorder.keepTree(decision, tree);
  }

  private keepRecentTrees(): void {
    for (const [decision, tree] of this.recentTrees) this.recorder.keepTree(decision, tree);
  }
}
