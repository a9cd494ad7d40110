import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { fromAxisAngle } from "worldfork/spatial";
import { errorOf } from "../support/errors.js";
import { box, emptyWorld, expectNear, put, sphere } from "./support.js";

const X = [1, 0, 0];
const START = [0, 0, 0];

/** Along X: a sensor at 2, a wall from 4.5 to 5.5, and a ball of radius 1 at 10. */
async function range() {
  const world = await emptyWorld({ gravity: [0, 0, 0], layers: ["default", "enemy"] });
  const ball = put(world, sphere(1), [10, 0, 0], {}, { layers: { membership: ["enemy"] } });
  const wall = put(world, box(4, 1, 4), [5, 0, 0], {
    type: "fixed",
    rotation: fromAxisAngle([0, 0, 1], Math.PI / 2),
  });
  const zone = put(world, box(1), [2, 0, 0], { type: "fixed" }, { sensor: true });
  return { world, queries: world.queries, ball, wall, zone };
}

describe.each([0, 1])("after %i steps", (steps) => {
  async function ready() {
    const made = await range();
    if (steps) made.world.step();
    return made;
  }

  test("rays", async () => {
    const { queries, wall, ball } = await ready();
    const hit = queries.raycast(START, [7, 0, 0]);
    expect(hit.body).toBe(wall);
    expectNear([hit.distance, ...hit.point, ...hit.normal], [4.5, 4.5, 0, 0, -1, 0, 0], 1e-5);
    expect(queries.raycast(START, X, 4)).toBeUndefined();
    expect(queries.raycast([5, 0, 0], X)).toMatchObject({ body: wall, distance: 0 });
    expect(queries.raycastAll(START, X).map(({ body }) => body)).toEqual([wall, ball]);
  });

  test("shape casts", async () => {
    const { queries, wall } = await ready();
    const hit = queries.shapeCast(sphere(0.5), { position: [0, 1, 0] }, X);
    expect(hit.body).toBe(wall);
    expectNear([hit.distance, ...hit.point, ...hit.normal], [4, 4.5, 1, 0, -1, 0, 0], 2e-3);
    expect(queries.shapeCast(sphere(0.5), { position: [0, 2.6, 0] }, X)).toBeUndefined();
  });

  test("overlaps and points", async () => {
    const { world, queries, wall, ball } = await ready();
    expect(queries.overlapBodies(box(5), { position: [7.5, 0, 0] })).toEqual([ball, wall]);
    expect(queries.overlap(sphere(1), { position: [7.5, 0, 0] })).toEqual([]);
    expect(queries.pointOverlap([10, 0.9, 0])).toEqual(world.bodies.colliders(ball));
    expect(queries.pointOverlap([10, 1.1, 0])).toEqual([]);
    const closest = queries.closestPoint([10, 3, 0]);
    expect(closest).toMatchObject({ body: ball, inside: false });
    expectNear([closest.distance, ...closest.point], [2, 10, 1, 0], 1e-5);
    expect(queries.closestPoint([5, 1, 0])).toMatchObject({
      body: wall,
      inside: true,
      distance: 0,
    });
  });

  test("filters", async () => {
    const { world, queries, wall, ball, zone } = await ready();
    const seen = (filter) => queries.raycastAll(START, X, 100, filter).map(({ body }) => body);
    expect(seen({ sensors: true })).toEqual([zone, wall, ball]);
    expect(seen({ layers: ["enemy"] })).toEqual([ball]);
    expect(seen({ layers: 1 })).toEqual([wall]);
    expect(seen({ exclude: [wall] })).toEqual([ball]);
    expect(seen({ exclude: world.bodies.colliders(ball) })).toEqual([wall]);
    expect(seen({ only: "dynamic" })).toEqual([ball]);
    expect(seen({ only: "fixed" })).toEqual([wall]);
    world.bodies.remove(wall);
    expect(seen()).toEqual([ball]);
  });
});

test("after a teleport, every query answers as it does a step later", async () => {
  const { world, queries, wall } = await range();
  world.step();
  const start = world.snapshot();
  const near = fc.integer({ min: -15, max: 15 }).map((n) => n / 10 + 0.013);
  const ask = () => [
    queries.raycast([0, 20, 0], X),
    queries.raycastAll([0, 20, 0], X),
    queries.shapeCast(sphere(0.4), { position: [0, 20, 0] }, X),
    queries.overlap(sphere(1), { position: [5, 20, 0] }),
    queries.closestPoint([5, 24, 0]),
    queries.pointOverlap([5, 20, 0]),
    queries.raycast(START, X, 8),
  ];
  const rounded = (answers) =>
    JSON.parse(JSON.stringify(answers), (_, v) =>
      typeof v === "number" ? expect.closeTo(v, 2) : v,
    );
  fc.assert(
    fc.property(near, near, near, (x, y, angle) => {
      world.restore(start);
      world.bodies.setPose(wall, {
        position: [5 + x, 20 + y, 0],
        rotation: fromAxisAngle([1, 2, 3], angle),
      });
      const early = ask();
      expect(early[4].body).toBe(wall);
      expect(early[6]).toBeUndefined();
      world.step();
      expect(JSON.parse(JSON.stringify(ask()))).toEqual(rounded(early));
    }),
    { seed: 7, numRuns: 40 },
  );
});

test.each([
  [(q) => q.raycast(START, [0, 0, 0]), "direction"],
  [(q) => q.raycast([Number.NaN, 0, 0], X), "origin"],
  [(q) => q.raycastAll(START, X, -1), "maxDistance"],
  [(q) => q.raycast(START, X, 1, { layers: ["ghost"] }), "filter.layers[0]"],
  [(q) => q.raycast(START, X, 1, { sensor: true }), "filter"],
  [(q) => q.overlap(sphere(-1), { position: START }), "radius"],
])("refuses bad query %#", async (call, path) => {
  const { queries } = await range();
  expect(errorOf(() => call(queries))).toMatchObject({ name: "WorldforkError", path });
});
