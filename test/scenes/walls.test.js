import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { loadScene } from "worldfork";
import { points, times } from "../support/numbers.js";
import { errorsOf, near, sceneWith, specOf, square, star, VEHICLE } from "./helpers.js";

const side = (a, b, c) => Math.sign((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]));
const edgesOf = (ring) => ring.map((point, index) => [point, ring[(index + 1) % ring.length]]);

function meet([a, b], [c, d]) {
  const between = (p, q, r) => (p[0] - q[0]) * (p[0] - r[0]) + (p[1] - q[1]) * (p[1] - r[1]) <= 0;
  const on = (p, q, r) => p !== q && p !== r && side(q, r, p) === 0 && between(p, q, r);
  const cross = side(a, b, c) * side(a, b, d) < 0 && side(c, d, a) * side(c, d, b) < 0;
  return cross || on(a, c, d) || on(b, c, d) || on(c, a, b) || on(d, a, b);
}

function encloses(ring, point) {
  const crossed = edgesOf(ring).filter(
    ([a, b]) => a[1] > point[1] !== b[1] > point[1] && side(a, b, point) === Math.sign(b[1] - a[1]),
  );
  return crossed.length % 2 === 1;
}

/** The rules for rings by brute force, exact for whole coordinates. */
function isSound(boundary, holes) {
  const edges = [boundary, ...holes].flatMap(edgesOf);
  if (edges.some((edge, index) => edges.slice(0, index).some((other) => meet(edge, other))))
    return false;
  return holes.every(
    (hole) =>
      encloses(boundary, hole[0]) &&
      !holes.some((other) => other !== hole && encloses(other, hole[0])),
  );
}

describe("rings", () => {
  test("run with free space on their left, however they are written", async () => {
    const ring = square(20, 20, 5);
    for (const hole of [ring, ring.toReversed(), [...ring, ring[0]]]) {
      const { walls } = await loadScene(
        sceneWith({ boundary: square(1, 1, 40).reverse(), holes: [hole] }),
      );
      expect(walls.edges).toHaveLength(8);
      for (const { a, b, next, previous } of walls.edges) {
        const beside = (side) => [
          (a[0] + b[0]) / 2 - side * (b[1] - a[1]),
          (a[1] + b[1]) / 2 + side * (b[0] - a[0]),
        ];
        expect([walls.contains(beside(0.01)), walls.contains(beside(-0.01))]).toEqual([
          true,
          false,
        ]);
        expect([walls.edges[previous].b, walls.edges[next].a]).toEqual([a, b]);
      }
    }
  });

  test("lose edges that float32 could not resolve, and may have many points on a line", async () => {
    const slope = times(200, (index) => [20 + index * 0.1, 20 + index * 0.07]);
    const { holes } = await specOf({ holes: [[...slope, [20, 40], [20, 39.9999]]] });
    expect(holes[0]).toHaveLength(201);
  });

  test.each([
    [[points("20,20 30,30 30,20 20,26")], "holes[0]: touches or crosses itself"],
    [[points("20,20 30,20 25,20 25,30")], "holes[0]: touches or crosses itself"],
    [[points("20,20 25,25 30,30")], "holes[0]: encloses no area"],
    [[points("20,20 30,20 30,20 25,30")], "holes[0][1]: found [30, 20] twice in a row"],
    [[points("20,20 65,20 25,30")], "holes[0][1]: found [65, 20]; expected a point within"],
    [[points("20,20 41,25 25,30")], "holes[0]: touches or crosses boundary at [41, 25]"],
    [[square(20, 20, 5), square(25, 25, 5)], "holes[1]: touches or crosses holes[0] at [25, 25]"],
    [[square(22, 22, 2), square(20, 20, 9)], "holes[0]: lies inside holes[1]"],
    [[square(50, 20, 5)], "holes[0]: lies outside the boundary"],
    [[square(0.5, 0.5, 43)], "holes[0]: lies outside the boundary"],
  ])("refuse the holes %j", async (holes, message) => {
    const errors = await errorsOf({ boundary: square(1, 1, 40), holes });
    expect(errors).toEqual([expect.stringContaining(message)]);
  });

  test("are refused exactly when a comparison of all edges finds a fault", {
    tags: "slow",
  }, async () => {
    // Few, whole coordinates make for many touching, upright and collinear edges.
    const coordinate = fc.integer({ min: 0, max: 3 });
    const shape = fc.uniqueArray(fc.tuple(coordinate, coordinate), {
      minLength: 3,
      maxLength: 5,
      selector: String,
    });
    const offset = fc.integer({ min: 1, max: 9 });
    const hole = fc
      .tuple(shape, offset, offset)
      .map(([ring, dx, dy]) => ring.map(([x, y]) => [x + dx, y + dy]));
    const boundary = points("2,1 12,1 20,20 6,11 0,14");
    const verdicts = new Set();
    const property = fc.asyncProperty(
      fc.array(hole, { minLength: 1, maxLength: 3 }),
      async (holes) => {
        const loading = loadScene({
          boundary,
          holes,
          bodies: [{ ...VEHICLE, position: [17, 16] }],
        });
        const verdict = await loading.then(
          () => "loaded",
          (error) => error.code,
        );
        expect(verdict).toBe(isSound(boundary, holes) ? "loaded" : "INVALID_SCENE");
        verdicts.add(verdict);
      },
    );
    await fc.assert(property, { seed: 6, numRuns: 2000 });
    expect(verdicts.size).toBe(2);
  });

  test("keep centres out of walls", async () => {
    const errors = await errorsOf({
      holes: [square(20, 20, 5)],
      bodies: [VEHICLE, { position: [19.9995, 22] }, { position: [19.998, 22] }],
      bases: [{ position: [22, 22] }],
      pickups: [{ position: [-1, 5] }],
      gravity: [{ position: [22, 22] }],
    });
    expect(errors.map((error) => error.split(":")[0])).toEqual([
      "bodies[1].position",
      "pickups[0].position",
      "bases[0].position",
    ]);
  });

  test("load at the limits, and are refused past them", async () => {
    const circle = (count) =>
      star(
        [2048, 2048],
        times(count, () => 2040),
      );
    const holes = (count) =>
      times(count, (i) => square(1000 + ((i * 37) % 80) * 25, 1000 + Math.floor(i / 80) * 25, 5));
    const huge = {
      size: [4096, 4096],
      bodies: [{ ...VEHICLE, position: [900, 2000] }],
      boundary: circle(10_000),
    };
    const { walls } = await loadScene({ ...huge, holes: holes(5692) });
    expect(walls.edges).toHaveLength(32_768);
    expect(await errorsOf({ ...huge, holes: holes(5693) })).toEqual([
      expect.stringContaining("32772 wall points"),
    ]);
    expect(await errorsOf({ ...huge, boundary: circle(10_001) })).toEqual([
      expect.stringContaining("10001 points"),
    ]);
  });
});

describe("walls", () => {
  test("answer rays, distances and containment", async () => {
    const { walls } = await loadScene(sceneWith({ holes: [square(20, 20, 5)] }));
    expect(walls.raycast([10, 22], [3, 0], 50)).toEqual({
      distance: 10,
      point: [20, 22],
      normal: [-1, 0],
    });
    expect(walls.raycast([10, 22], [1, 0], 9)).toBeUndefined();
    expect(walls.raycast([10, 10], [1, 1], 50).point).toEqual(near([20, 20]));
    expect(walls.distance([17, 16])).toBe(5);
    // A ray from each of these runs along an edge of the hole.
    expect(points("10,20 10,25 -5,20").map((point) => walls.contains(point))).toEqual([
      true,
      true,
      false,
    ]);
  });

  test("agree with each other in any star-shaped arena", async () => {
    const radii = fc.array(fc.integer({ min: 300, max: 2000 }), { minLength: 5, maxLength: 150 });
    const angle = fc.integer({ min: 0, max: 6283 });
    const property = fc.asyncProperty(radii, angle, async (hundredths, milliradians) => {
      const centre = [22, 22];
      const boundary = star(
        centre,
        hundredths.map((radius) => radius / 100),
      );
      const { walls } = await loadScene({ boundary, bodies: [{ ...VEHICLE, position: centre }] });
      const direction = [Math.cos(milliradians / 1000), Math.sin(milliradians / 1000)];
      const along = (distance) => centre.map((value, axis) => value + distance * direction[axis]);
      const hit = walls.raycast(centre, direction, 100);
      expect(walls.distance(hit.point)).toBeLessThan(1e-9);
      expect(walls.distance(centre)).toBeLessThanOrEqual(hit.distance + 1e-9);
      expect(walls.contains(along(hit.distance - 1e-4))).toBe(true);
      expect(walls.contains(along(hit.distance + 1e-4))).toBe(false);
      expect(hit.normal[0] * direction[0] + hit.normal[1] * direction[1]).toBeLessThan(0);
    });
    await fc.assert(property, { seed: 4, numRuns: 200 });
  });
});
