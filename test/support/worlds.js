/** Small helpers for tests that step worlds. */
import { expect, onTestFinished } from "vitest";
import { createBatch, loadScene, Random } from "worldfork";

/** A batch that is disposed of when the test ends. `batch.scene` is its scene. */
export async function open(source, { plugins, ...options } = {}) {
  const scene = await loadScene(source, { plugins });
  expect(scene.warnings).toEqual([]);
  const batch = await createBatch(scene, options);
  onTestFinished(() => batch.dispose());
  return Object.assign(batch, { scene });
}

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

export function hashes(batch) {
  return Array.from({ length: batch.worlds }, (_, world) => batch.hash(world));
}

export function box(halfWidth, halfHeight = halfWidth) {
  return [
    [-halfWidth, -halfHeight],
    [halfWidth, -halfHeight],
    [halfWidth, halfHeight],
    [-halfWidth, halfHeight],
  ];
}

/** The code of the error that a call throws. */
export function codeOf(call) {
  try {
    call();
  } catch (error) {
    return error.code ?? error;
  }
  return "no error";
}
