import { expect } from "vitest";
import { createWorld, fromAxisAngle, openWorld } from "worldfork/spatial";
import { errorOf } from "../support/errors.js";
import { times } from "../support/numbers.js";
import { owned } from "../support/worlds.js";

export const G = 9.81;
export const DEGREE = Math.PI / 180;

export const box = (x, y = x, z = x) => ({ kind: "box", size: [x, y, z] });
export const sphere = (radius) => ({ kind: "sphere", radius });

export const emptyWorld = async (options) => owned(await createWorld(options));

/** With a floor whose top is at y = 0. */
export async function flooredWorld(options) {
  const world = await emptyWorld(options);
  const floor = put(world, box(100, 1, 100), [0, -0.5, 0], { type: "fixed" });
  return { world, floor };
}

/** A body with one collider. */
export function put(world, shape, position, body = {}, collider = {}) {
  return world.bodies.create({ position, colliders: [{ shape, ...collider }], ...body });
}

export function run(world, steps, each) {
  for (let step = 0; step < steps; step++) {
    world.step();
    each?.(step);
  }
}

export const distance = (a, b) => Math.hypot(...a.map((value, i) => value - b[i]));

export function expectNear(found, expected, tolerance) {
  const gap = typeof found === "number" ? Math.abs(found - expected) : distance(found, expected);
  expect(gap, `${found} against ${expected}`).toBeLessThanOrEqual(tolerance);
}

/** Steps them all, and compares their hashes at every step. */
export function expectSameFuture(worlds, steps) {
  for (let step = 0; step <= steps; step++) {
    const hashes = new Set(worlds.map((world) => world.hash()));
    if (hashes.size > 1) expect.fail(`The worlds differ after ${step} steps.`);
    for (const world of worlds) world.step();
  }
}

/** A fork from memory and one from a file both go on as the world itself does. */
export async function expectForksAgree(world, steps) {
  const [fork, opened] = [world.fork(), await openWorld(world.save())].map(owned);
  expect(opened.isExact).toBe(true);
  expectSameFuture([world, fork, opened], steps);
}

/** The call throws an error that has a hint and these fields, and leaves the world as it was. */
export function expectRefused(world, call, fields) {
  const before = world.hash();
  expect(errorOf(call)).toMatchObject({ ...fields, hint: expect.any(String) });
  expect(world.hash()).toBe(before);
}

/** Ragdolls that lie across each other, one above the other. */
export function dropPile(world, count) {
  return times(count, (i) =>
    world.ragdolls.create({
      position: [-0.9 * Math.sin(i), 0.5 + 0.9 * i, -0.9 * Math.cos(i)],
      rotation: fromAxisAngle([Math.cos(i), 0, -Math.sin(i)], 1.5),
    }),
  );
}

/** Square cells around the origin, at the heights of a function of x and z. */
export function heightfield(cells, cell, height = () => 0) {
  const at = (index) => (index - cells / 2) * cell;
  const heights = Float32Array.from({ length: (cells + 1) ** 2 }, (_, i) =>
    height(at(i % (cells + 1)), at(Math.floor(i / (cells + 1)))),
  );
  return { kind: "heightfield", size: [cells * cell, cells * cell], heights };
}

/** The same as a mesh. */
export function gridMesh(cells, cell, height = () => 0) {
  const { heights } = heightfield(cells, cell, height);
  const row = cells + 1;
  const vertices = times(row * row, (i) => [
    ((i % row) - cells / 2) * cell,
    heights[i],
    (Math.floor(i / row) - cells / 2) * cell,
  ]);
  const corners = times(cells * cells, (i) => i + Math.floor(i / cells));
  const triangles = corners.flatMap((a) => [
    [a, a + row, a + 1],
    [a + 1, a + row, a + row + 1],
  ]);
  return { kind: "mesh", vertices, triangles };
}
