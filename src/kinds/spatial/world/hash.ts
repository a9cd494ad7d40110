/** The hash of a 3D world. It covers all that decides the world's future. */
import { hashWords } from "../../../core/hash.js";
import { flattenPairs } from "../rapier/ids.js";
import type { WorldState } from "./core.js";

const double = new Float64Array(1);
const halves = new Int32Array(double.buffer);

/** Appends plain data to `words`. Keys count, but not their order or those that hold `undefined`. */
function addValue(words: number[], value: unknown): void {
  if (typeof value === "number") {
    // The bits of a NaN differ between processors.
    double[0] = Number.isNaN(value) ? Number.MAX_VALUE : value;
    words.push(halves[0], halves[1]);
  } else if (typeof value === "string") {
    words.push(value.length);
    for (let i = 0; i < value.length; i++) words.push(value.charCodeAt(i));
  } else if (typeof value !== "object" || value === null) {
    words.push(value ? 1 : 0);
  } else if (Array.isArray(value) || ArrayBuffer.isView(value)) {
    const items = value as ArrayLike<unknown>;
    words.push(items.length);
    for (let i = 0; i < items.length; i++) addValue(words, items[i]);
  } else {
    for (const key of Object.keys(value).sort()) {
      const item = Reflect.get(value, key);
      if (item !== undefined) addValue(words, [key, item]);
    }
  }
}

/** A spec never changes in place, and may hold a whole mesh, so each is hashed once. */
const specHashes = new WeakMap<object, number>();

function hashOfSpec(spec: unknown): unknown {
  if (typeof spec !== "object" || spec === null) return spec;
  let hash = specHashes.get(spec);
  if (hash === undefined) {
    const words: number[] = [];
    addValue(words, spec);
    // 13 hex digits fit in one number.
    hash = Number.parseInt(hashWords(words).slice(0, 13), 16);
    specHashes.set(spec, hash);
  }
  return hash;
}

/**
 * Folds many bytes into eight words, several times as fast as `hashWords` would take them. Each
 * step is a bijection of its word, so inputs that differ in one place never give the same result.
 */
function fold(bytes: Uint8Array): Int32Array {
  const words = new Int32Array(Math.ceil(bytes.length / 4));
  new Uint8Array(words.buffer).set(bytes);
  const folded = new Int32Array(8).fill(bytes.length);
  for (let i = 0; i < words.length; i++) {
    const mixed = Math.imul(folded[i & 7] ^ words[i], 0x85ebca6b);
    folded[i & 7] = mixed ^ (mixed >>> 15);
  }
  return folded;
}

/**
 * The solver's own bytes stand for poses and velocities, and also for what cannot be read from
 * it, such as contact impulses and sleep timers. Left out are undrained events and the time that
 * `advance` has not yet run, which differ between two players of one game. `extra` is plain data.
 */
export function hashWorld(
  { settings, counters, random, tables, engine }: WorldState,
  extra?: unknown,
): string {
  const words = [...fold(engine.bytes)];
  const ids = [engine.bodies, engine.colliders, engine.joints].map(flattenPairs);
  addValue(words, [extra, settings, counters.frame, counters.serial, random, engine.pending, ids]);
  // A file leaves out empty tables.
  for (const name of Object.keys(tables).sort()) {
    for (const { handle, spec, state } of tables[name].values()) {
      addValue(words, [handle, hashOfSpec(spec), state]);
    }
  }
  return hashWords(words);
}
