/**
 * A checkpoint is a container with these chunks:
 *
 *   PLAN  JSON: the scene's fingerprint, the planner and its settings
 *   STEP  JSON: null before the first decision; else its counters and the names of its arrays
 *   ROOT  the snapshot that the decision started from
 *   DATA  one for each array, in the order of STEP
 *   WRLD  a snapshot for each world that the search keeps
 */
import * as z from "zod";
import { type Chunk, Container, jsonChunk, writeContainer } from "../core/container.js";
import { WorldforkError } from "../core/errors.js";
import type { NumberArray } from "../core/planner.js";
import type { Search, SearchState } from "./search.js";

const FORMAT = { type: "PLAN", version: 1, name: "planner checkpoint" };

const word = z.int().min(0).max(0xffffffff);

const identitySchema = z.object({
  fingerprint: z.string(),
  planner: z.string(),
  settings: z.record(z.string(), z.union([z.number(), z.boolean(), z.string()])),
});

const progressSchema = z.object({
  seed: word,
  random: z.tuple([word, word, word, word]).readonly(),
  simulatedFrames: z.int().min(0),
  counters: z.record(z.string(), z.number()),
  arrays: z.array(z.object({ name: z.string(), type: z.string() })),
});

export type Identity = z.output<typeof identitySchema>;

export interface SavedDecision
  extends Pick<z.output<typeof progressSchema>, "seed" | "random" | "simulatedFrames"> {
  snapshot: Uint8Array;
}

function typeOf(array: NumberArray): string {
  if (array instanceof Float64Array) return "f64";
  if (array instanceof Float32Array) return "f32";
  return array instanceof Int32Array ? "i32" : "u8";
}

const bytesOf = (array: NumberArray): Uint8Array =>
  new Uint8Array(array.buffer, array.byteOffset, array.byteLength);

export function writeCheckpoint(
  identity: Identity,
  decision: SavedDecision | undefined,
  { counters, arrays, batches }: SearchState,
): Uint8Array {
  const head = jsonChunk("PLAN", identity);
  if (!decision) return writeContainer(FORMAT, [head, jsonChunk("STEP", null)]);
  const { snapshot, ...progress } = decision;
  const names = Object.entries(arrays).map(([name, array]) => ({ name, type: typeOf(array) }));
  const chunks: Chunk[] = [
    head,
    jsonChunk("STEP", { ...progress, counters, arrays: names }),
    { tag: "ROOT", bytes: snapshot },
    ...Object.values(arrays).map((array) => ({ tag: "DATA", bytes: bytesOf(array) })),
  ];
  for (const batch of batches) {
    for (let i = 0; i < batch.worlds; i++) chunks.push({ tag: "WRLD", bytes: batch.snapshot(i) });
  }
  return writeContainer(FORMAT, chunks);
}

/** Which planner made a checkpoint, and the world and seed of its decision, if it has begun one. */
export function describeCheckpoint(
  bytes: Uint8Array,
): Identity & { root?: Uint8Array; seed?: number } {
  const file = new Container(FORMAT, bytes);
  const progress = read(file, "STEP", progressSchema.nullable());
  const decision = progress && { root: file.bytes("ROOT"), seed: progress.seed };
  return { ...read(file, "PLAN", identitySchema), ...decision };
}

function read<Schema extends z.ZodType>(
  file: Container,
  tag: string,
  schema: Schema,
): z.output<Schema> {
  const parsed = schema.safeParse(file.json(tag));
  if (!parsed.success) throw file.damaged(`its ${tag} chunk has the wrong fields`);
  return parsed.data;
}

/** A checkpoint that is known to be for this scene, planner and settings. */
export class Checkpoint {
  private readonly file: Container;
  private readonly progress: z.output<typeof progressSchema> | null;

  constructor(bytes: Uint8Array, expected: Identity) {
    this.file = new Container(FORMAT, bytes);
    checkIdentity(read(this.file, "PLAN", identitySchema), expected);
    this.progress = read(this.file, "STEP", progressSchema.nullable());
  }

  /** Writes the saved state into `search`. If it throws, the search may be half written. */
  load(search: Search): SavedDecision | undefined {
    if (!this.progress) return undefined;
    const { counters, arrays, ...decision } = this.progress;
    search.prepare?.(counters);
    const state = search.state();
    for (const name of Object.keys(state.counters)) {
      if (!Object.hasOwn(counters, name)) throw this.file.damaged(`it lacks the counter ${name}`);
      state.counters[name] = counters[name];
    }
    const data = this.all("DATA");
    for (const [name, array] of Object.entries(state.arrays)) {
      const bytes = data[arrays.findIndex((a) => a.name === name && a.type === typeOf(array))];
      if (bytes?.length !== array.byteLength) {
        throw this.file.damaged(`it lacks the ${array.length} numbers of ${name}`);
      }
      bytesOf(array).set(bytes);
    }
    const worlds = this.all("WRLD");
    let next = 0;
    for (const batch of state.batches) {
      if (worlds.length < next + batch.worlds) throw this.file.damaged("it lacks some worlds");
      for (let i = 0; i < batch.worlds; i++) batch.restore(worlds[next++], i);
    }
    if (search.isSound?.() === false) throw this.file.damaged("its numbers contradict each other");
    return { ...decision, snapshot: this.file.bytes("ROOT") };
  }

  private all(tag: string): Uint8Array[] {
    return this.file.chunks.filter((chunk) => chunk.tag === tag).map((chunk) => chunk.bytes);
  }
}

function checkIdentity(saved: Identity, expected: Identity): void {
  const compare = (what: string, found: unknown, wanted: unknown): void => {
    if (found === wanted) return;
    const [theirs, ours] = [found, wanted].map((value) => JSON.stringify(value));
    throw new WorldforkError(
      "MISMATCH",
      `This checkpoint was made with ${what} ${theirs}, not ${ours}.`,
    );
  };
  compare("the scene fingerprint", saved.fingerprint, expected.fingerprint);
  compare("the planner", saved.planner, expected.planner);
  // Only the saved keys: a later release may have more settings.
  for (const [key, value] of Object.entries(saved.settings)) {
    compare(key, value, expected.settings[key]);
  }
}
