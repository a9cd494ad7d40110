/** The snapshot of one robot world: a HEAD chunk that lists its fields, and their numbers in STAT. */
import * as z from "zod";
import { bytesOf } from "../../core/bundle.js";
import { jsonChunk, writeContainer } from "../../core/container.js";
import { hashWords } from "../../core/hash.js";
import type { Scene } from "../../core/scene.js";
import { openSnapshot, SNAPSHOT } from "../../core/snapshot-file.js";
import { hasSoundCounts } from "./endings.js";
import { FIELDS, type Layout, put, type RobotState } from "./state.js";

const headSchema = z.object({
  kind: z.string(),
  fingerprint: z.string(),
  fields: z.array(z.tuple([z.string(), z.int().min(0)])),
});

export const encodeState = (state: RobotState): Uint8Array => bytesOf(new Float64Array(state));

export function decodeState(bytes: Uint8Array): RobotState {
  const numbers = new Float64Array(new Uint8Array(bytes).buffer);
  const state: number[] = [];
  for (let i = 0; i < numbers.length; i++) state.push(numbers[i]);
  return state;
}

export const hashState = (state: RobotState): string =>
  hashWords(new Uint32Array(new Float64Array(state).buffer));

export function writeState(scene: Scene, layout: Layout, state: RobotState): Uint8Array {
  const { kind, fingerprint, physicsVersion, engine } = scene;
  const fields = FIELDS.map((field) => [field, layout[field].count]).filter(([, count]) => count);
  return writeContainer(SNAPSHOT, [
    jsonChunk("HEAD", { kind, fingerprint, physicsVersion, engine, worlds: 1, fields }),
    { tag: "STAT", bytes: encodeState(state) },
  ]);
}

export function readState(scene: Scene, layout: Layout, bytes: Uint8Array): RobotState {
  const { file, head } = openSnapshot(bytes, scene, headSchema);
  const numbers = file.interpret("its STAT chunk is not numbers", () =>
    decodeState(file.bytes("STAT")),
  );
  const stored = new Map<string, number[]>();
  let at = 0;
  for (const [name, count] of head.fields) {
    stored.set(name, numbers.slice(at, at + count));
    at += count;
  }
  const state: number[] = [];
  for (const field of FIELDS) {
    const values = stored.get(field) ?? [];
    const { first, count } = layout[field];
    if (values.length !== count) throw file.damaged(`its field ${field} does not fit the scene`);
    if (!values.every(Number.isFinite)) throw file.damaged(`its field ${field} is not finite`);
    put(state, first, values);
  }
  if (!hasSoundCounts(state)) throw file.damaged("its frame or its ending is impossible");
  return state;
}
