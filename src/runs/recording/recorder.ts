import { checkInteger, invalidArgument } from "../../core/arguments.js";
import type { Command, Inspection } from "../../core/batch.js";
import { type Chunk, writeChunks, writeContainer } from "../../core/container.js";
import { WorldforkError } from "../../core/errors.js";
import type { Futures, Plan } from "../../core/planner.js";
import type { Scene } from "../../core/scene.js";
import { ActionSpace } from "../../planners/actions.js";
import type { Cut, Frame, RunEvent } from "../observer.js";
import type { Run } from "../run.js";
import { setupOf, storedSource, storeMoves, storeState } from "../state.js";
import type { ByteSink } from "./bytes.js";
import { checkSink } from "./bytes.js";
import {
  KEYFRAME_INTERVAL,
  type Marker,
  packChunk,
  RECORDING,
  type RecordedEvent,
  type SentCommand,
  toRow,
} from "./format.js";
import { Outbox } from "./outbox.js";
import { TableWriter } from "./table.js";

/** A large world fills a chunk early, so that a seek never has much more than this to unpack. */
const CHUNK_BYTES = 512 * 1024;

export interface RecordOptions {
  /** Whether to keep each decision's search tree, or its sampled futures. Default false. */
  trees?: boolean;
  /** Who chooses the actions, such as a policy's name. Default: the run's planner. */
  driver?: string;
  /** Called with each marker as it is made, which is before it is stored. */
  onMarker?(marker: Marker): void;
}

/** Records a run from its present world on. */
export function recordRun(run: Run, sink: ByteSink, options: RecordOptions = {}): Recorder {
  checkSink(sink);
  return new Recorder(run, sink, options);
}

/** What has happened since the last flush. */
class Pending {
  readonly table = new TableWriter();
  readonly chunks: Chunk[] = [];
  readonly decisions: object[] = [];
  readonly markers: Marker[] = [];
  readonly events: RecordedEvent[] = [];
  /** A rough size of all this but the table's numbers. */
  bytes = 0;

  get isEmpty(): boolean {
    return this.table.rows === 0 && this.bytes === 0;
  }
}

export class Recorder {
  /** Frames so far, the first world and the cuts included. */
  frames = 0;
  decisions = 0;
  private pending = new Pending();
  private commands: SentCommand[] = [];
  private scene: Scene;
  private last?: { world: Inspection; goalFrame?: number };
  private lastTree = -1;
  private isSaved = false;
  private detach?: () => void;
  private readonly outbox: Outbox;

  constructor(
    private readonly run: Run,
    private readonly sink: ByteSink,
    private readonly options: RecordOptions,
  ) {
    const setup = setupOf(run);
    const head = packChunk("HEAD", 0, 0, { ...setup, driver: options.driver ?? setup.planner });
    this.scene = run.scene;
    this.outbox = new Outbox(sink);
    this.addFrame({ cut: { type: "start", label: "Start" } });
    this.outbox.send(writeContainer(RECORDING, [head, ...this.takeChunks()]));
    this.detach = run.observe({
      ready: () => this.outbox.ready(),
      frame: (frame) => this.addFrame(frame),
      cut: (cut) => this.addCut(cut),
      decision: (plan, futures) => this.addDecision(plan, futures),
      command: (command, answer) => this.addCommand(command, answer),
      event: (event) => this.addEvent(event),
    });
  }

  /** The bytes at the end of the file that a failing sink has not taken. */
  get unsaved(): readonly Uint8Array[] {
    return this.outbox.pieces;
  }

  /** Names a frame: by default, the latest. */
  note(label: string, frame = this.frames - 1): void {
    if (!this.detach) throw new WorldforkError("DISPOSED", "This recorder has been closed.");
    if (typeof label !== "string") throw invalidArgument("label", label, "a text");
    this.mark({ frame: checkInteger("frame", frame, 0, this.frames - 1), type: "note", label });
  }

  /** Stores a decision's tree even without the option `trees`, unless that of a later decision has been kept. */
  keepTree(decision: number, tree: Futures | undefined): void {
    // A lone root shows nothing.
    if (!tree || tree.parent.length <= 1 || decision <= this.lastTree) return;
    this.keep(packChunk("TREE", decision, 1, tree));
    this.lastTree = decision;
  }

  /** Stores all frames so far. After a failure of the sink, it tries again. */
  flush(): Promise<void> {
    if (!this.pending.isEmpty) this.send(this.takeChunks());
    return this.outbox.drain();
  }

  /** Like `flush`, and leaves a complete file. The recording may go on. */
  save(): Promise<void> {
    if (!this.pending.isEmpty) this.send(this.takeChunks());
    if (!this.isSaved) this.send([packChunk("TAIL", this.frames, 0, {})]);
    this.isSaved = true;
    return this.outbox.drain();
  }

  /** Saves, and stops recording the run. If the sink fails, `close` may be called again. */
  async close(): Promise<void> {
    // Commands are stored with the frame that follows them.
    if (this.commands.length > 0) this.addFrame({ cut: { type: "command", label: "Commands" } });
    this.detach?.();
    this.detach = undefined;
    await this.save();
    await this.sink.close?.();
  }

  private addFrame(step: Partial<Frame> & { cut?: Cut }): void {
    const { run, pending, commands, decisions } = this;
    const { cut, reward = 0, contacts = 0 } = step;
    // A plugin's metric may throw here, which must leave the count of frames as it is.
    const world = run.world.inspect(0);
    const frame = this.frames++;
    if (run.scene !== this.scene)
      this.keep(packChunk("SCEN", frame, 1, { scene: storedSource(run.scene) }));
    this.scene = run.scene;
    if (cut || frame % KEYFRAME_INTERVAL === 0) {
      this.keep(packChunk("KEYF", frame, 1, storeState(run.state())));
    }
    pending.table.add(
      toRow({
        ...{ world, commands, cut, reward, contacts, decisions },
        hash: run.world.hash(0),
        action:
          step.action ?? new ActionSpace(run.scene.channels, run.scene.neutralAction).neutral(),
        intended: step.intended,
        terms: step.terms ?? new Float32Array(run.scene.rewardTerms.length),
        totalReward: run.totals.reward,
      }),
    );
    this.commands = [];
    if (!cut) this.markChanges(frame, world);
    else if (frame > 0) this.mark({ frame, ...cut, cut: true });
    this.last = { world, goalFrame: run.goalFrame };
    if (frame > 0) this.sendIfFull(this.frames % KEYFRAME_INTERVAL === 0);
  }

  private addCut({ type, label, from }: Cut): void {
    const rewind = from !== undefined && { from };
    this.addFrame({ cut: { type: String(type), label: String(label), ...rewind } });
  }

  private markChanges(frame: number, world: Inspection): void {
    const { last, run } = this;
    for (const [type, label] of Object.entries(run.scene.markers ?? {})) {
      const total = world.metrics[type];
      if (last && total > last.world.metrics[type])
        this.mark({ frame, type, label: `${label} ${total}` });
    }
    if (run.goalFrame !== last?.goalFrame)
      this.mark({ frame, type: "goal", label: "Goal reached" });
    if (world.terminal) this.mark({ frame, type: "end", label: "World ended" });
  }

  private addDecision(plan: Plan, futures: () => Futures | undefined): void {
    const { simulatedFrames, executionMode } = plan;
    if (this.options.trees) this.keepTree(this.decisions, futures());
    this.decisions++;
    this.pending.bytes += 64 * plan.path.length;
    this.pending.decisions.push({
      ...{ frame: this.frames - 1, simulatedFrames, executionMode },
      path: storeMoves(plan.path),
      bestReward: plan.best?.reward,
    });
    this.sendIfFull();
  }

  private addCommand(command: Command, answer: unknown): void {
    const text = JSON.stringify({ command, answer });
    this.commands.push(JSON.parse(text));
    this.pending.bytes += text.length;
  }

  private addEvent(event: RunEvent): void {
    if (typeof event?.type !== "string") throw invalidArgument("event.type", event?.type, "a text");
    const frame = this.frames - 1;
    const text = JSON.stringify(event);
    this.pending.events.push({ frame, event: JSON.parse(text) });
    this.pending.bytes += text.length;
    if (typeof event.label === "string") this.mark({ frame, type: event.type, label: event.label });
    this.sendIfFull();
  }

  private mark(marker: Marker): void {
    this.pending.markers.push(marker);
    this.pending.bytes += 32 + marker.label.length;
    this.options.onMarker?.(marker);
  }

  private keep(chunk: Chunk): void {
    this.pending.chunks.push(chunk);
    this.pending.bytes += chunk.bytes.length;
  }

  private sendIfFull(isFull = false): void {
    const { bytes, table } = this.pending;
    if (isFull || bytes + 4 * table.size >= CHUNK_BYTES) this.send(this.takeChunks());
  }

  private send(chunks: Chunk[]): void {
    this.isSaved = false;
    this.outbox.send(writeChunks(chunks));
  }

  /** The frames come last: a reader that finds them has all that they refer to. */
  private takeChunks(): Chunk[] {
    const { table, chunks, decisions, markers, events } = this.pending;
    this.pending = new Pending();
    if (decisions.length > 0) {
      const first = this.decisions - decisions.length;
      chunks.push(packChunk("DECI", first, decisions.length, { items: decisions }));
    }
    if (markers.length > 0) chunks.push(packChunk("MARK", 0, 0, { items: markers }));
    if (events.length > 0) {
      const [first, last] = [events[0].frame, events[events.length - 1].frame];
      chunks.push(packChunk("EVNT", first, last - first + 1, { items: events }));
    }
    return [...chunks, packChunk("FRAM", this.frames - table.rows, table.rows, table.finish())];
  }
}
