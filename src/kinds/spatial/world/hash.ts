/** The hash of a 3D world. It covers all that decides the world's future. */

import { hashWords } from "../../../core/hash.js";
import { blankIndexes } from "../rapier/spokes.js";
import type { Core } from "./core.js";
import { usesSpokes } from "./streaming.js";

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

/** Specs and maps of ids never change once saved, and may be large, so each is hashed once. */
const sharedHashes = new WeakMap<object, number>();

function hashOfShared(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  let hash = sharedHashes.get(value);
  if (hash === undefined) {
    const words: number[] = [];
    addValue(words, value instanceof Map ? [...value] : value);
    // 13 hex digits fit in one number.
    hash = Number.parseInt(hashWords(words).slice(0, 13), 16);
    sharedHashes.set(value, hash);
  }
  return hash;
}

/** A bijection of `word`, so inputs that differ in one place never give the same result. */
function absorb(word: number, input: number): number {
  const mixed = Math.imul(word ^ input, 0x85ebca6b);
  return mixed ^ (mixed >>> 15);
}

/** Folds many bytes into a few words, in four chains that a processor can work on side by side. */
function fold(bytes: Uint8Array): number[] {
  const words = new Int32Array(bytes.buffer, bytes.byteOffset, 4 * (bytes.length >> 4));
  let [a, b, c, d] = [1, 2, 3, 4];
  for (let i = 0; i < words.length; i += 4) {
    a = absorb(a, words[i]);
    b = absorb(b, words[i + 1]);
    c = absorb(c, words[i + 2]);
    d = absorb(d, words[i + 3]);
  }
  return [a, b, c, d, bytes.length, ...bytes.subarray(words.byteLength)];
}

/**
 * The solver's own bytes stand for poses and velocities, and also for what cannot be read from
 * it, such as contact impulses and sleep timers. Specs stand for its colliders. Left out are undrained events and the time that
 * `advance` has not yet run, which differ between two players of one game. `extra` is plain data.
 */
export function hashWorld(core: Core, extra?: unknown): string {
  const state = core.saveWith(core.engine.save({ colliders: false }));
  const { settings, counters, random, tables, engine } = state;
  // The pairs of a removed collider last until the next step.
  if (usesSpokes(core) || engine.pending.removedColliders.length > 0) blankIndexes(engine.bytes);
  const words = fold(engine.bytes);
  const ids = [engine.bodies, engine.colliders, engine.joints, engine.spokes].map(({ ids }) =>
    hashOfShared(ids),
  );
  addValue(words, [extra, settings, counters.frame, counters.serial, random, engine.pending, ids]);
  addValue(words, [hashOfShared(engine.levels.tiles), engine.touches]);
  // A file leaves out empty tables.
  for (const name of Object.keys(tables).sort()) {
    for (const entry of tables[name].values()) {
      addValue(words, [entry.handle, hashOfShared(entry.spec), entry.state]);
    }
  }
  return hashWords(words);
}
