import { signal } from "@preact/signals";
import type { Marker } from "worldfork";
import type { Progress } from "../worker/protocol.js";
import { tend } from "./keeper.js";
import type { Piece, Tape } from "./tape.js";

/** The page's end of a live recording. */
export class Feed {
  readonly frames = signal(1);
  readonly decisions = signal(0);
  readonly markers = signal<readonly Marker[]>([]);
  /** For the worker. */
  readonly port: MessagePort;
  private readonly inlet: MessagePort;
  private readonly syncing: (() => void)[] = [];

  constructor(readonly tape: Tape) {
    ({ port1: this.inlet, port2: this.port } = new MessageChannel());
    this.inlet.onmessage = ({ data }: MessageEvent<Piece | null>) => {
      if (data) void tend(tape, data);
      else this.syncing.shift()?.();
    };
  }

  /** `ask` has the worker sync. This settles once the tape holds all that the worker had by then. */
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
    this.tape.close();
    for (const resolve of this.syncing) resolve();
  }
}
