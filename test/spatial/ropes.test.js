import { expect, test } from "vitest";
import { errorOf } from "../support/errors.js";
import { box, distance, emptyWorld, expectNear, flooredWorld, G, put, run } from "./support.js";

/** A load on a rope that hangs from [0, 5, 0]. */
async function hanging(mass, rope, options) {
  const world = await emptyWorld(options);
  const load = put(world, box(0.3), [0, 1.05, 0], {}, { mass });
  const ends = { start: [0, 5, 0], end: [0, 1.2, 0], attach_start: {}, attach_end: { body: load } };
  return { world, load, rope: world.ropes.create({ ...ends, ...rope }) };
}

test("a chain of 3.8 m holds ten times its mass", async () => {
  const { world, rope } = await hanging(
    40,
    { kind: "chain", segments: 19, mass: 4 },
    { quality: "precise" },
  );
  // The load bounces on the chain's slight give, so its weight shows in the mean.
  let tension = 0;
  run(world, 240, () => {
    expect(world.ropes.maxStretch(rope)).toBeLessThan(0.005);
    tension += world.ropes.maxTension(rope) / 240;
  });
  expectNear(world.ropes.length(rope), 3.8, 0.014);
  expectNear(tension, 44 * G, 0.06 * 44 * G);
  const points = world.ropes.points(rope);
  expect(points).toHaveLength(20);
  expectNear([...points[0], ...points[19]], [0, 5, 0, 0, 1.2, 0], 0.014);
});

test("a rope of 5 m and 2 kg keeps its length through 10 s of swinging", async () => {
  const world = await emptyWorld();
  const rope = world.ropes.create({ start: [0, 6, 0], end: [5, 6, 0], mass: 2, attach_start: {} });
  let farthest = 0;
  run(world, 600, () => {
    farthest = Math.min(farthest, world.ropes.points(rope).at(-1)[0]);
  });
  expect(farthest).toBeLessThan(-3);
  expectNear(world.ropes.length(rope), 5, 0.003);
});

test("a chain bends by 60° at most, and a rope freely", async () => {
  for (const [kind, span] of [
    ["chain", Math.sqrt(3)],
    ["rope", 0],
  ]) {
    const world = await emptyWorld({ gravity: [0, 0, 0] });
    const rope = world.ropes.create({ kind, start: [0, 0, 0], end: [2, 0, 0], segments: 2 });
    const [first, second] = world.ropes.links(rope);
    world.bodies.setType(first, "fixed");
    world.bodies.addTorque(second, [0, 0, 5]);
    let least = Infinity;
    run(world, 120, () => {
      least = Math.min(least, distance(world.ropes.points(rope)[2], [0, 0, 0]));
    });
    expectNear(least, span, 0.05);
  }
});

test("a rope snaps once under too much load, and holds less", async () => {
  for (const mass of [5, 40]) {
    const { world, rope, load } = await hanging(mass, { segments: 8, break_force: 300 });
    run(world, 60);
    expect(world.drainEvents().map(({ type }) => type)).toEqual(mass > 30 ? ["jointBroken"] : []);
    expect(world.ropes.breaks(rope)).toHaveLength(mass > 30 ? 1 : 0);
    expect(world.bodies.position(load)[1] < 0).toBe(mass > 30);
  }
});

test("a cut drops what hangs below it, even from sleep", async () => {
  const { world, rope, load } = await hanging(1, { segments: 4 });
  run(world, 120);
  expect(world.bodies.isSleeping(load)).toBe(true);
  expect([world.ropes.cut(rope, 2), world.ropes.cut(rope, 2)]).toEqual([true, false]);
  run(world, 60);
  expect(world.ropes.breaks(rope)).toEqual([2]);
  expectNear(world.bodies.position(load)[1], 1.05 - G / 2, 0.2);
  expectNear(world.ropes.points(rope)[1], [0, 4.05, 0], 0.01);
  world.ropes.remove(rope);
  expect(world.bodies.all()).toEqual([load]);
});

test("ropes rest on the floor, but pass through each other", async () => {
  const { world } = await flooredWorld();
  const ends = { attach_start: {}, attach_end: {}, segments: 8 };
  const line = world.ropes.create({ start: [-2, 1, 0], end: [2, 1, 0], sag: 0.3, ...ends });
  const dropped = world.ropes.create({ start: [0.2, 1.2, -1], end: [0.2, 1.2, 1], segments: 6 });
  run(world, 90);
  expectNear(world.ropes.points(line)[4][1], 0.7, 0.02);
  for (const point of world.ropes.points(dropped)) expectNear(point[1], 0.03, 0.005);
});

test.each([
  [{ end: [0, 0, 0] }, "segments"],
  [{ segments: 0 }, "segments"],
  [{ end: [Number.NaN, 0, 0] }, "end[0]"],
  [{ attach_end: { body: 12345 } }, "attach_end.body"],
])("refuses the rope %j, and builds nothing", async (changes, path) => {
  const world = await emptyWorld();
  expect(
    errorOf(() => world.ropes.create({ start: [0, 0, 0], end: [1, 0, 0], ...changes })).path,
  ).toBe(path);
  expect(world.bodies.all()).toEqual([]);
});
