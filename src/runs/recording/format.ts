/**
 * The chunks of a recording; docs/formats.md describes them. Each payload starts with a label that
 * has a checksum of its own, so that a reader can index a file without reading its content:
 *
 *   payload = first, count, length of the bundle, CRC-32 of the label, the deflated bundle
 */
import { deflateSync, inflateSync } from "fflate";
import * as z from "zod";
import type { Command, Inspection } from "../../core/batch.js";
import { bytesOf, joinBytes, readBundle, viewOf, writeBundle } from "../../core/bundle.js";
import { type Chunk, chunkSize, type Format } from "../../core/container.js";
import { WorldforkError } from "../../core/errors.js";
import { crc32 } from "../../core/hash.js";
import type { Futures, SearchTree } from "../../core/planner.js";
import { isRecord } from "../../core/validate.js";
import type { Cut, RunEvent } from "../observer.js";
import { arrayOf, count, movesSchema, sceneSchema, setupSchema, stateSchema } from "../state.js";
import { type Row, tableSchema } from "./table.js";

export const RECORDING: Format = { type: "RECD", version: 1, name: "recording" };
/** The most frames from one keyframe to the next, and in one chunk. */
export const KEYFRAME_INTERVAL = 256;
/** From a chunk's tag to the end of its label. */
export const LABEL_BYTES = 24;
const MAX_BUNDLE_BYTES = 256 * 1024 * 1024;
/** No deflate stream grows by more than this. */
const MAX_INFLATION = 1032;

const futuresSchema = z.object({
  parent: arrayOf<Int32Array>(Int32Array),
  trace: arrayOf<Float32Array>(Float32Array),
  reward: arrayOf<Float64Array>(Float64Array),
  terminal: arrayOf<Uint8Array>(Uint8Array),
});

const treeSchema = futuresSchema.extend({
  root: arrayOf<Uint8Array>(Uint8Array),
  id: arrayOf<Int32Array>(Int32Array),
  actions: arrayOf<Float32Array>(Float32Array),
  frames: arrayOf<Int32Array>(Int32Array),
  fitness: arrayOf<Float64Array>(Float64Array),
});

const isTree = ({ parent, reward, terminal }: Futures): boolean =>
  reward.length === parent.length &&
  terminal.length === parent.length &&
  parent.every((above, node) => above < node && above >= (node === 0 ? -1 : 0));

const decisionSchema = z.object({
  /** The frame whose world it planned from. */
  frame: count,
  path: movesSchema,
  simulatedFrames: count,
  /** Of the best future that the search held. */
  bestReward: z.number().optional(),
  executionMode: z.string().optional(),
});

const markerSchema = z.object({
  frame: count,
  /** `note`, `goal`, `end`, the name of a counter, or the type of a cut or an event. */
  type: z.string(),
  label: z.string(),
  cut: z.boolean().optional(),
  /** Of a cut that rewinds: the frame that it goes back to. */
  from: count.optional(),
});

const eventSchema = z.object({
  frame: count,
  event: z.custom<RunEvent>((event) => isRecord(event) && typeof event.type === "string"),
});

const CONTENTS = {
  HEAD: setupSchema.extend({ driver: z.string() }),
  SCEN: z.object({ scene: sceneSchema }),
  KEYF: stateSchema,
  TREE: z.union([treeSchema, futuresSchema]).refine(isTree),
  DECI: z.object({ items: z.array(decisionSchema) }),
  MARK: z.object({ items: z.array(markerSchema) }),
  EVNT: z.object({ items: z.array(eventSchema) }),
  FRAM: tableSchema,
  TAIL: z.object({}),
};
export type Tag = keyof typeof CONTENTS;
export type Content<T extends Tag> = z.output<(typeof CONTENTS)[T]>;

export type RecordedDecision = z.output<typeof decisionSchema>;
export type RecordedEvent = z.output<typeof eventSchema>;
export type Marker = z.output<typeof markerSchema>;
export type RecordedTree = Futures | SearchTree;

export interface SentCommand {
  command: Command;
  answer?: unknown;
}

/** A world, and how it came from the frame before: by `action`, or else by a `cut`. */
export interface RecordedFrame {
  world: Inspection;
  hash: string;
  /** Sent to the world of the frame before. */
  commands: SentCommand[];
  /** In frame 0 it is of the type `start`. */
  cut?: Cut;
  /** In a cut this is the neutral action, and the rewards and contacts are 0. */
  action: Float32Array;
  /** What the driver chose, in a run with a delay or with noise on its actions. */
  intended?: Float32Array;
  reward: number;
  terms: Float32Array;
  contacts: number;
  /** Since the run began. */
  totalReward: number;
  /** How many decisions the recording holds from before this frame. */
  decisions: number;
}

const WORLD = "world.";

/** Each field of the world gets a column of its own, so that a change of shape in one spares the rest. */
export function toRow({ world, commands, ...frame }: RecordedFrame): Row {
  const row: Row = {
    ...frame,
    commands: commands.length > 0 ? JSON.stringify(commands) : undefined,
  };
  for (const [key, value] of Object.entries(world)) row[WORLD + key] = value;
  return row;
}

const frameSchema = z.object({
  world: z.custom<Inspection>(
    (world) => isRecord(world) && Array.isArray(world.bodies) && isRecord(world.metrics),
  ),
  hash: z.string(),
  commands: z.array(
    z.object({ command: z.custom<Command>(isRecord), answer: z.unknown().optional() }),
  ),
  cut: z.object({ type: z.string(), label: z.string(), from: count.optional() }).optional(),
  action: arrayOf<Float32Array>(Float32Array),
  intended: arrayOf<Float32Array>(Float32Array).optional(),
  reward: z.number(),
  terms: arrayOf<Float32Array>(Float32Array),
  contacts: count,
  totalReward: z.number(),
  decisions: count,
});

export function fromRow(row: Row): RecordedFrame {
  const world: Row = {};
  for (const name in row) {
    if (name.startsWith(WORLD) && name !== `${WORLD}__proto__`)
      world[name.slice(WORLD.length)] = row[name];
  }
  return frameSchema.parse({ ...row, world, commands: JSON.parse(String(row.commands ?? "[]")) });
}

/** Where a chunk is, and which frames or decisions it is about. */
export interface Label {
  tag: string;
  offset: number;
  size: number;
  first: number;
  count: number;
}

export const damaged = (reason: string, cause?: unknown): WorldforkError =>
  new WorldforkError("INVALID_FILE", `This recording is damaged: ${reason}.`, { cause });

export function packChunk(tag: Tag, first: number, count: number, content: object): Chunk {
  const bundle = writeBundle(content);
  if (bundle.length > MAX_BUNDLE_BYTES) {
    const message = `A ${tag} chunk would hold ${bundle.length} bytes; the limit is ${MAX_BUNDLE_BYTES}.`;
    throw new WorldforkError("LIMIT_EXCEEDED", message);
  }
  const deflated = deflateSync(bundle, { level: 3 });
  const words = bytesOf(Uint32Array.of(16 + deflated.length, first, count, bundle.length));
  const check = crc32(joinBytes([new TextEncoder().encode(tag), words]));
  return { tag, bytes: joinBytes([words.subarray(4), bytesOf(Uint32Array.of(check)), deflated]) };
}

/** From the first `LABEL_BYTES` of a chunk. Undefined if they fail their checksum. */
export function readLabel(bytes: Uint8Array, offset: number): Label | undefined {
  const word = (index: number): number => viewOf(bytes).getUint32(4 * index, true);
  if (word(5) !== crc32(bytes.subarray(0, 20))) return undefined;
  const tag = String.fromCharCode(...bytes.subarray(0, 4));
  return { tag, offset, size: chunkSize(word(1)), first: word(2), count: word(3) };
}

export function checkChunk(bytes: Uint8Array, { offset, size }: Label): void {
  const end = size - 4;
  if (bytes.length === size && viewOf(bytes).getUint32(end, true) === crc32(bytes.subarray(0, end)))
    return;
  throw damaged(`the chunk at byte ${offset} fails its checksum`);
}

/** Runs what interprets a chunk, and blames the file for any failure. */
export function interpret<T>({ tag, offset }: Label, read: () => T): T {
  try {
    return read();
  } catch (cause) {
    throw damaged(`its ${tag} chunk at byte ${offset} does not hold what it should`, cause);
  }
}

export function unpackChunk<T extends Tag>(tag: T, bytes: Uint8Array, label: Label): Content<T> {
  checkChunk(bytes, label);
  return interpret(label, () => {
    const deflated = bytes.subarray(LABEL_BYTES, 8 + viewOf(bytes).getUint32(4, true));
    const length = viewOf(bytes).getUint32(16, true);
    if (length > Math.min(MAX_BUNDLE_BYTES, MAX_INFLATION * deflated.length)) {
      throw new RangeError(`It claims to hold ${length} bytes.`);
    }
    const bundle = inflateSync(deflated, { out: new Uint8Array(length) });
    return CONTENTS[tag].parse(readBundle(bundle)) as Content<T>;
  });
}
