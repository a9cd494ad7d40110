/** Small helpers for tests that step worlds. */
import { expect, onTestFinished } from "vitest";
import { createBatch, createRun, listPresets, loadScene, Random } from "worldfork";
import { times } from "./numbers.js";

export const presetsOf = (kind) =>
  listPresets().flatMap((preset) => (preset.kind === kind ? preset.name : []));

/** Disposes of something when the test ends. */
export function owned(resource) {
  onTestFinished(() => resource.dispose());
  return resource;
}

export const batchOf = async (scene, options) => owned(await createBatch(scene, options));

/** A batch of a scene that loads with no warning. `batch.scene` is that scene. */
export async function open(source, { plugins, ...options } = {}) {
  const scene = await loadScene(source, { plugins });
  expect(scene.warnings).toEqual([]);
  return Object.assign(await batchOf(scene, options), { scene });
}

export const runOf = async (source, { plugins, ...options } = {}) =>
  owned(await createRun(await loadScene(source, { plugins }), options));

/** Holds the zero action, and returns world 0. */
export function coast(batch, frames) {
  batch.step(new Float32Array(batch.worlds * batch.scene.channels.length), frames);
  return batch.inspect(0);
}

/** Returns a function that draws uniform actions for so many worlds. */
export function actionSource({ channels }, seed) {
  const random = new Random(seed);
  return (worlds = 1) =>
    Float32Array.from({ length: worlds * channels.length }, (_, i) => {
      const { low, high } = channels[i % channels.length];
      return low + (high - low) * random.uniform();
    });
}

export const hashes = (batch) => times(batch.worlds, (world) => batch.hash(world));

/** A world's observation, by name. */
export function observed(batch, world = 0) {
  const names = batch.observationNames;
  const values = batch.observe().subarray(world * names.length);
  return Object.fromEntries(names.map((name, i) => [name, values[i]]));
}

export function box(halfWidth, halfHeight = halfWidth) {
  return [
    [-halfWidth, -halfHeight],
    [halfWidth, -halfHeight],
    [halfWidth, halfHeight],
    [-halfWidth, halfHeight],
  ];
}
