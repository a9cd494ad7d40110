import { signal } from "@preact/signals";
import type { Marker } from "worldfork";
import type { Progress, RecordingMessage } from "../worker/protocol.js";
import { storeWithinBudget } from "./autosave.js";
import type { RecordingFile } from "./recording-file.js";

/** The page's end of a live recording. */
export class Feed {
  readonly frames = signal(1);
  readonly decisions = signal(0);
  readonly markers = signal<readonly Marker[]>([]);
  /** The steps that the run had taken when its recording began. */
  firstStep = 0;
  /** For the worker. */
  readonly port: MessagePort;
  private readonly inlet: MessagePort;
  private readonly syncing: (() => void)[] = [];
  /** The pieces that the worker is storing, by the file's size after each. */
  private readonly storing = new Map<number, (isStored: boolean) => void>();

  constructor(readonly file: RecordingFile) {
    ({ port1: this.inlet, port2: this.port } = new MessageChannel());
    this.inlet.onmessage = ({ data }: MessageEvent<RecordingMessage>) => this.receive(data);
  }

  /** `ask` has the worker sync. This settles once the file holds all that the worker had by then. */
  async sync(ask: () => Promise<void>): Promise<void> {
    await Promise.all([new Promise<void>((resolve) => this.syncing.push(resolve)), ask()]);
  }

  advance({ frames, decisions, markers }: Progress): void {
    this.frames.value = Math.max(frames, this.frames.peek());
    this.decisions.value = Math.max(decisions, this.decisions.peek());
    if (markers.length > 0) this.markers.value = [...this.markers.peek(), ...markers];
  }

  /** The worker is gone, or done with this run. What it has not stored is the page's to store. */
  disconnect(): void {
    this.inlet.close();
    for (const resolve of this.syncing) resolve();
    for (const settle of this.storing.values()) settle(false);
  }

  close(): void {
    this.disconnect();
    this.file.close();
  }

  private receive(message: RecordingMessage): void {
    if (message.type === "synced") this.syncing.shift()?.();
    else if (message.type === "stored") {
      this.storing.get(message.size)?.(message.isStored);
      this.storing.delete(message.size);
    } else {
      const { bytes, summary, isBeingStored } = message;
      const outcome = () =>
        new Promise<boolean>((settle) => this.storing.set(summary.size, settle));
      this.file.add({ bytes, summary, isStored: isBeingStored ? outcome() : undefined });
      void storeWithinBudget(this.file);
    }
  }
}
