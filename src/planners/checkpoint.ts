/**
 * A checkpoint is a container with these chunks:
 *
 *   PLAN  JSON: the scene's fingerprint, the planner, its settings and any objective
 *   WARM  a bundle of the warm start, if one is set and no decision has begun
 *   STEP  JSON: null before the first decision; else its counters and the names of its arrays
 *   ROOT  the snapshot that the decision started from
 *   DATA  one for each array, in the order of STEP
 *   WRLD  a snapshot for each world that the search keeps
 */
import * as z from "zod";
import {
  arrayTypeSchema,
  attachArrays,
  detachArrays,
  readBundle,
  type TypedArray,
  typeOfArray,
  writeBundle,
} from "../core/bundle.js";
import { type Chunk, Container, jsonChunk, writeContainer } from "../core/container.js";
import { WorldforkError } from "../core/errors.js";
import type { WarmStart } from "../core/planner.js";
import { hasFingerprint, type Scene } from "../core/scene.js";
import type { Search, SearchState } from "./search.js";

export const CHECKPOINT = { type: "PLAN", version: 1, name: "planner checkpoint" };

const word = z.int().min(0).max(0xffffffff);

export const settingsSchema = z.record(z.string(), z.union([z.number(), z.boolean(), z.string()]));

const identitySchema = z.object({
  fingerprint: z.string(),
  planner: z.string(),
  settings: settingsSchema,
  objective: z.string().optional(),
});

const progressSchema = z.object({
  seed: word,
  random: z.tuple([word, word, word, word]).readonly(),
  simulatedFrames: z.int().min(0),
  counters: z.record(z.string(), z.number()),
  arrays: z.array(z.object({ name: z.string(), type: arrayTypeSchema })),
});

export type Identity = z.output<typeof identitySchema>;

export interface SavedDecision
  extends Pick<z.output<typeof progressSchema>, "seed" | "random" | "simulatedFrames"> {
  snapshot: Uint8Array;
}

export function writeCheckpoint(
  identity: Identity,
  decision: SavedDecision | undefined,
  { counters, arrays, batches }: SearchState,
  warmStart?: WarmStart,
): Uint8Array {
  const head = jsonChunk("PLAN", identity);
  if (!decision) {
    const warm = warmStart ? [{ tag: "WARM", bytes: writeBundle(warmStart) }] : [];
    return writeContainer(CHECKPOINT, [head, ...warm, jsonChunk("STEP", null)]);
  }
  const { snapshot, ...progress } = decision;
  const detached = detachArrays(arrays).arrays;
  const names = detached.map(({ path: [name], type }) => ({ name, type }));
  const chunks: Chunk[] = [
    head,
    jsonChunk("STEP", { ...progress, counters, arrays: names }),
    { tag: "ROOT", bytes: snapshot },
    ...detached.map(({ bytes }) => ({ tag: "DATA", bytes })),
  ];
  for (const batch of batches) {
    for (let i = 0; i < batch.worlds; i++) chunks.push({ tag: "WRLD", bytes: batch.snapshot(i) });
  }
  return writeContainer(CHECKPOINT, chunks);
}

/** Which planner made a checkpoint, and the world and seed of its decision, if it has begun one. */
export function describeCheckpoint(
  bytes: Uint8Array,
): Identity & { root?: Uint8Array; seed?: number } {
  const file = new Container(CHECKPOINT, bytes);
  const progress = read(file, "STEP", progressSchema.nullable());
  const decision = progress && { root: file.bytes("ROOT"), seed: progress.seed };
  return { ...read(file, "PLAN", identitySchema), ...decision };
}

function read<T>(file: Container, tag: string, schema: z.ZodType<T>): T {
  return file.interpret(`its ${tag} chunk has the wrong fields`, () =>
    schema.parse(file.json(tag)),
  );
}

/** A checkpoint that is known to be for this scene and planner. */
export class Checkpoint {
  readonly settings: Identity["settings"];
  private readonly file: Container;
  private readonly progress: z.output<typeof progressSchema> | null;

  constructor(bytes: Uint8Array, scene: Scene, planner: string, objective = "the reward") {
    this.file = new Container(CHECKPOINT, bytes);
    const saved = read(this.file, "PLAN", identitySchema);
    if (!hasFingerprint(scene, saved.fingerprint)) {
      checkSame("the scene fingerprint", saved.fingerprint, scene.fingerprint);
    }
    checkSame("the planner", saved.planner, planner);
    checkSame("the objective", saved.objective ?? "the reward", objective);
    this.settings = saved.settings;
    this.progress = read(this.file, "STEP", progressSchema.nullable());
  }

  get warmStart(): WarmStart | undefined {
    const [bytes] = this.file.all("WARM");
    return bytes && (this.decode("WARM", () => readBundle(bytes)) as WarmStart);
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
    const data = this.file.all("DATA");
    const detached = arrays.map(({ name, type }, i) => ({ path: [name], type, bytes: data[i] }));
    const saved = this.decode("DATA", () => attachArrays<Record<string, TypedArray>>({}, detached));
    for (const [name, array] of Object.entries(state.arrays)) {
      if (typeOfArray(saved[name]) !== typeOfArray(array) || saved[name].length !== array.length) {
        throw this.file.damaged(`it lacks the ${array.length} numbers of ${name}`);
      }
      array.set(saved[name]);
    }
    const worlds = this.file.all("WRLD");
    let next = 0;
    for (const batch of state.batches) {
      if (worlds.length < next + batch.worlds) throw this.file.damaged("it lacks some worlds");
      for (let i = 0; i < batch.worlds; i++) batch.restore(worlds[next++], i);
    }
    if (search.isSound?.() === false) throw this.file.damaged("its numbers contradict each other");
    return { ...decision, snapshot: this.file.bytes("ROOT") };
  }

  private decode<T>(tag: string, read: () => T): T {
    return this.file.interpret(`a ${tag} chunk does not hold the arrays that it should`, read);
  }
}

export function checkSame(what: string, found: unknown, wanted: unknown): void {
  if (found === wanted) return;
  const [theirs, ours] = [found, wanted].map((value) => JSON.stringify(value));
  const message = `This checkpoint was made with ${what} ${theirs}, not ${ours}.`;
  throw new WorldforkError("MISMATCH", message, {
    hint: "Create the planner as it was made, or let continueRun do so.",
  });
}
