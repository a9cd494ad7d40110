/** Small helpers for tests that step worlds. */
import { expect, onTestFinished } from "vitest";
import { createBatch, createRun, loadScene, Random } from "worldfork";
import { times } from "./numbers.js";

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
  return (worlds) =>
    Float32Array.from({ length: worlds * channels.length }, (_, i) => {
      const { low, high } = channels[i % channels.length];
      return low + (high - low) * random.uniform();
    });
}

export const hashes = (batch) => times(batch.worlds, (world) => batch.hash(world));

export function box(halfWidth, halfHeight = halfWidth) {
  return [
    [-halfWidth, -halfHeight],
    [halfWidth, -halfHeight],
    [halfWidth, halfHeight],
    [-halfWidth, halfHeight],
  ];
}
