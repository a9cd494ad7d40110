import { checkInteger } from "../../core/arguments.js";
import type { Inspection } from "../../core/batch.js";
import { Container, HEADER_BYTES } from "../../core/container.js";
import { WorldforkError } from "../../core/errors.js";
import type { Picture, PictureSize } from "../../core/picture.js";
import { loadStoredScene, type RunState } from "../state.js";
import { type ByteSource, toSource } from "./bytes.js";
import { Directory, type Loss } from "./directory.js";
import {
  type Content,
  checkChunk,
  damaged,
  fromRow,
  interpret,
  type Label,
  type Marker,
  RECORDING,
  type RecordedDecision,
  type RecordedEvent,
  type RecordedFrame,
  type RecordedTree,
  type Tag,
  unpackChunk,
} from "./format.js";
import { type Row, Table } from "./table.js";

/** Unpacked chunks that are kept, of all types together. */
const RESIDENT_CHUNKS = 8;

/** Draws the worlds of one scene. */
export type Painter = (world: Inspection, size?: PictureSize) => Promise<Picture>;
type PainterLoader = (scene: object) => Promise<Painter>;

/** Reads the header and finds the chunks. Everything else is read when it is asked for. */
export async function readRecording(
  input: ByteSource | Uint8Array | Blob,
  loadPainter: PainterLoader,
): Promise<Recording> {
  const source = toSource(input);
  try {
    new Container(RECORDING, await source.read(0, Math.min(HEADER_BYTES, source.size)));
    const directory = new Directory(source);
    await directory.scan();
    const [head] = directory.all("HEAD");
    if (!head || directory.total("FRAM") === 0) throw damaged("it ends before its first frame");
    const setup = unpackChunk("HEAD", await source.read(head.offset, head.size), head);
    return new Recording(setup, source, directory, loadPainter);
  } catch (error) {
    source.close?.();
    throw error;
  }
}

/** Plays without any physics. A method that meets a damaged chunk throws, and the rest still works. */
export class Recording {
  private readonly resident = new Map<Label, unknown>();
  private readonly marked: Marker[] = [];
  private markedChunks = 0;
  /** Chains `refresh` and `markers`, which must not overlap. */
  private queue: Promise<unknown> = Promise.resolve();
  /** Of the scene that was last drawn, which is in force from the frame `first` on. */
  private painter?: { first: number; paint: Painter };

  constructor(
    readonly setup: Content<"HEAD">,
    private readonly source: ByteSource,
    private readonly directory: Directory,
    private readonly loadPainter: PainterLoader,
  ) {}

  /** Frame 0 is the first world, and each step and each cut adds one. */
  get frames(): number {
    return this.directory.total("FRAM");
  }

  get decisions(): number {
    return this.directory.total("DECI");
  }

  /** Undefined for a complete file. */
  get loss(): Loss | undefined {
    return this.directory.loss;
  }

  /** The decisions whose trees were kept. */
  get trees(): number[] {
    return this.directory.all("TREE").map(({ first }) => first);
  }

  /** Catches up with a recording that is still being made. */
  refresh(): Promise<void> {
    return this.inTurn(() => this.directory.scan());
  }

  async frame(index: number): Promise<RecordedFrame> {
    return this.readRow(index, fromRow);
  }

  /** A frame's `terms`, at a small part of the cost of its world. */
  terms(index: number): Promise<number[]> {
    return this.readRow(index, ({ terms }) => Array.from(terms as Float32Array), "terms");
  }

  /** A plain picture of a frame, by default the last. It needs no browser and no plugins. */
  async render(index = this.frames - 1, size?: PictureSize): Promise<Picture> {
    const { world } = await this.frame(index);
    const first = this.sceneStart(index);
    if (this.painter?.first !== first) {
      const paint = await loadStoredScene(this.setup, await this.scene(index), this.loadPainter);
      this.painter = { first, paint };
    }
    return this.painter.paint(world, size);
  }

  async decision(index: number): Promise<RecordedDecision> {
    if (this.decisions === 0)
      throw new WorldforkError("NOT_FOUND", "This recording has no decisions.");
    const label = this.locate("DECI", checkInteger("decision", index, 0, this.decisions - 1));
    const items = await this.cached(label, "DECI", ({ items }) => items);
    if (items.length !== label.count) throw damaged(`it lacks decision ${index}`);
    return structuredClone(items[index - label.first]);
  }

  /** A Wave's search tree, or another planner's sampled futures, if they were kept. */
  async tree(decision: number): Promise<RecordedTree | undefined> {
    const label = this.directory.find("TREE", decision);
    return label?.first === decision ? this.read(label, "TREE") : undefined;
  }

  /** Events, notes and cuts, in the order of their frames. */
  markers(): Promise<Marker[]> {
    return this.inTurn(async () => {
      for (const label of this.directory.all("MARK").slice(this.markedChunks)) {
        for (const marker of (await this.read(label, "MARK")).items) this.marked.push(marker);
        this.markedChunks++;
      }
      return this.marked.toSorted((a, b) => a.frame - b.frame);
    });
  }

  /** What the driver logged at the frames `from` to `to`, both included. */
  async events(from = 0, to = this.frames - 1): Promise<RecordedEvent[]> {
    const found: RecordedEvent[][] = [];
    for (const label of this.directory.all("EVNT")) {
      if (label.first > to || label.first + label.count <= from) continue;
      const items = await this.cached(label, "EVNT", ({ items }) => items);
      found.push(items.filter(({ frame }) => frame >= from && frame <= to));
    }
    return found.flat();
  }

  /** The JSON of the scene in force at a frame. A change of rewards replaces it. */
  async scene(frame = 0): Promise<Record<string, unknown>> {
    const label = this.directory.find("SCEN", frame);
    return label ? (await this.read(label, "SCEN")).scene : this.setup.scene;
  }

  /** The first frame of the scene that is in force at `frame`. */
  sceneStart(frame: number): number {
    return this.directory.find("SCEN", frame)?.first ?? 0;
  }

  /** The last frame up to this one whose whole state is stored. */
  lastKeyframe(frame: number): number {
    return this.locate("KEYF", frame).first;
  }

  /** The state at `lastKeyframe(frame)`. */
  keyframe(frame: number): Promise<RunState> {
    return this.read(this.locate("KEYF", frame), "KEYF");
  }

  /** Reads the whole file, and throws at the first chunk that fails its checksum. */
  async checkChunks(): Promise<void> {
    for (const label of this.directory.labels) {
      checkChunk(await this.source.read(label.offset, label.size), label);
    }
  }

  close(): void {
    this.source.close?.();
  }

  private async readRow<T>(index: number, read: (row: Row) => T, only?: string): Promise<T> {
    const label = this.locate("FRAM", checkInteger("frame", index, 0, this.frames - 1));
    const table = await this.cached(label, "FRAM", (stored) => new Table(stored, label.count));
    return interpret(label, () => read(table.row(index - label.first, only)));
  }

  private locate(tag: Tag, index: number): Label {
    const label = this.directory.find(tag, index);
    if (!label) throw damaged(`it lacks a ${tag} chunk`);
    return label;
  }

  private async read<T extends Tag>(label: Label, tag: T): Promise<Content<T>> {
    return unpackChunk(tag, await this.source.read(label.offset, label.size), label);
  }

  private async cached<T extends Tag, Kept>(
    label: Label,
    tag: T,
    prepare: (content: Content<T>) => Kept,
  ): Promise<Kept> {
    let kept = this.resident.get(label) as Kept | undefined;
    if (!kept) {
      const content = await this.read(label, tag);
      kept = interpret(label, () => prepare(content));
    }
    // A map keeps its keys in the order of insertion, so the first is the least recently used.
    this.resident.delete(label);
    this.resident.set(label, kept);
    const [oldest] = this.resident.keys();
    if (this.resident.size > RESIDENT_CHUNKS) this.resident.delete(oldest);
    return kept;
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.queue.then(work);
    this.queue = result.catch(() => {});
    return result;
  }
}
