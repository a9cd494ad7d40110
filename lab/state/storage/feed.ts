import { signal } from "@preact/signals";
import type { Marker } from "worldfork";
import type { Progress } from "../worker/protocol.js";
import { storeWithinBudget } from "./autosave.js";
import type { Piece, RecordingFile } from "./recording-file.js";

/** The page's end of a live recording. */
export class Feed {
  readonly frames = signal(1);
  readonly decisions = signal(0);
  readonly markers = signal<readonly Marker[]>([]);
  /** For the worker. */
  readonly port: MessagePort;
  private readonly inlet: MessagePort;
  private readonly syncing: (() => void)[] = [];

  constructor(readonly file: RecordingFile) {
    ({ port1: this.inlet, port2: this.port } = new MessageChannel());
    this.inlet.onmessage = ({ data }: MessageEvent<Piece | null>) => {
      if (data) void storeWithinBudget(file, data);
      else this.syncing.shift()?.();
    };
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

  close(): void {
    this.inlet.close();
    this.file.close();
    for (const resolve of this.syncing) resolve();
  }
}
