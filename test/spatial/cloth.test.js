import { describe, expect, test } from "vitest";
import { fromAxisAngle } from "worldfork/spatial";
import { clothSchema } from "#lib/kinds/spatial/cloth/schema.js";
import { times } from "../support/numbers.js";
import { PlainCloth } from "./plain-cloth.js";
import { expectEverySettingToCount } from "./settings.js";
import { ELL, meshOf } from "./solids.js";
import {
  box,
  distance,
  emptyWorld,
  expectForksAgree,
  expectNear,
  expectRefused,
  G,
  put,
  run,
  sphere,
} from "./support.js";

const grid = (segments, upright = false) => ({
  kind: "grid",
  size: [2, 2],
  segments: [segments, segments],
  upright,
});
const FIXED = { type: "fixed" };
const threes = (values) => times(values.length / 3, (i) => [...values.slice(3 * i, 3 * i + 3)]);
const pointsOf = (world, cloth) => threes(world.cloth.positions(cloth));

test.each([
  ["in the wind", { pins: [{ vertices: [0, 9] }], wind: [3, 0, 4], stretch_compliance: 1e-3 }],
  [
    "over a ball and a floor",
    {
      colliders: [
        { shape: sphere(0.4), position: [0.1, -0.5, 0] },
        { shape: { kind: "plane" }, position: [0, -0.3, 0] },
      ],
    },
  ],
])("the kernel agrees with plain loops %s", async (_, changes) => {
  const world = await emptyWorld();
  const description = { shape: grid(9), ...changes };
  const [cloth, plain] = [world.cloth.create(description), new PlainCloth(description, world.dt)];
  run(world, 20, () => plain.step());
  expect(Math.min(...plain.x.filter((_, i) => i % 3 === 1))).toBeLessThan(-0.1);
  for (const [index, point] of pointsOf(world, cloth).entries())
    expectNear(point, threes(plain.x)[index], 1e-3);
});

describe("hanging", () => {
  test.each([
    [16, 0.0021],
    [32, 0.007],
  ])(
    "by its top edge, %s segments stretch by less than %s and come to rest",
    async (segments, most) => {
      const world = await emptyWorld();
      const cloth = world.cloth.create({ shape: grid(segments, true), pins: [{ edge: "top" }] });
      run(world, 360);
      expect(world.cloth.maxStretch(cloth)).toBeLessThan(most);
      expect(world.cloth.kineticEnergy(cloth)).toBeLessThan(1e-6);
      for (const normal of threes(world.cloth.normals(cloth))) expectNear(normal, [0, 0, 1], 1e-3);
    },
  );

  test("by a pin that moves, and by a body, it follows until it is let go", async () => {
    const world = await emptyWorld();
    const body = put(world, sphere(0.1), [0, 5, 0], { type: "kinematic", velocity: [0, 0, 1] });
    const cloth = world.cloth.create({ shape: grid(4), pins: [{ vertices: [0], body }] });
    for (let step = 1; step <= 60; step++) {
      world.cloth.pin(cloth, 4, { position: [1, step / 120, step / 60 - 1] });
      world.step();
    }
    expectNear(
      [...pointsOf(world, cloth)[0], ...pointsOf(world, cloth)[4]],
      [-1, 0, 0, 1, 0.5, 0],
      1e-4,
    );
    world.bodies.remove(body);
    world.cloth.unpin(cloth, 4);
    run(world, 60);
    expect([world.cloth.pinned(cloth), pointsOf(world, cloth)[0][1] < -1]).toEqual([[], true]);
  });

  test("from a pole it streams in a gale, and droops when that stops", async () => {
    const world = await emptyWorld();
    const cloth = world.cloth.create({
      shape: grid(8, true),
      pins: [{ edge: "left" }],
      wind: [0, 0, 25],
      gusts: 0.1,
    });
    run(world, 120);
    expect(pointsOf(world, cloth)[8][2]).toBeGreaterThan(1.8);
    world.cloth.setWind(cloth, [0, 0, 0]);
    run(world, 240);
    expect(pointsOf(world, cloth)[8][1]).toBeLessThan(0);
  });
});

test("falling flat it reaches the speed at which drag carries it, 50 km out too", async () => {
  const world = await emptyWorld();
  const cloth = world.cloth.create({
    shape: grid(2),
    position: [5e4, 0, 0],
    damping: 0,
    skin_drag: 0,
  });
  run(world, 600);
  expectNear(
    Math.sqrt(world.cloth.kineticEnergy(cloth) / 0.4),
    Math.sqrt((2 * 0.2 * G) / (1.2 * 1.2)),
    0.03,
  );
  expectNear(pointsOf(world, cloth)[4], [5e4, -16.3, 0], 0.3);
});

describe("draped", () => {
  const capsule = { kind: "capsule", radius: 0.5, height: 1 };
  const lying = fromAxisAngle([0, 0, 1], Math.PI / 2);
  const ell = meshOf({
    ...ELL,
    vertices: ELL.vertices.map(([x, y, z]) => [x - 0.5, y - 1.5, z - 0.35]),
  });
  test.each([
    ["its own sphere", sphere(0.5), true],
    ["its own capsule", capsule, true, lying],
    ["its own box", box(1), true],
    ["a sphere", sphere(0.5)],
    ["a box", box(1)],
    ["a cylinder", { kind: "cylinder", radius: 0.5, height: 1 }],
    ["a hull", { kind: "hull", points: threes(ell.positions) }],
    ["a mesh", { kind: "mesh", vertices: threes(ell.positions), triangles: threes(ell.indices) }],
  ])(
    "over %s it rests 10 mm off, with no particle ever inside",
    async (_, shape, isOwn, rotation) => {
      const world = await emptyWorld();
      put(world, shape, [0, 0, 0], { ...FIXED, rotation });
      const own = isOwn && { colliders: [{ shape, rotation }], collides_with: [] };
      const cloth = world.cloth.create({
        shape: grid(12),
        position: [0, 1, 0],
        friction: 2,
        ...own,
      });
      const gap = () =>
        Math.min(
          ...pointsOf(world, cloth).map((point) => world.queries.closestPoint(point).distance),
        );
      run(world, 120, (step) => step % 8 === 0 && expect(gap()).toBeGreaterThan(0.009));
      expectNear(gap(), 0.01, 2e-4);
      expectNear(pointsOf(world, cloth)[84][1], 0.51, 0.02);
    },
  );

  test("on a moving deck it rides along by friction, and stays behind without", async () => {
    for (const [friction, travel] of [
      [1, 0.95],
      [0, 0],
    ]) {
      const world = await emptyWorld();
      put(world, box(9, 1, 9), [0, -0.51, 0], { type: "kinematic", velocity: [1, 0, 0] });
      const cloth = world.cloth.create({ shape: grid(4), friction });
      run(world, 60);
      expectNear(pointsOf(world, cloth)[12], [travel, 0, 0], 0.01);
    }
  });
});

test("its own shapes can be replaced as it falls", async () => {
  const world = await emptyWorld();
  const cloth = world.cloth.create({ shape: grid(2) });
  world.cloth.setColliders(cloth, [{ shape: { kind: "plane" }, position: [0, -0.2, 0] }]);
  run(world, 60);
  expectNear(pointsOf(world, cloth)[4], [0, -0.19, 0], 1e-3);
});

test("a fork or a file goes on to the same bits, and the hash covers the cloth", async () => {
  const world = await emptyWorld();
  put(world, sphere(0.3), [0, 0, -2], { velocity: [0, 2, 5] });
  const cloth = world.cloth.create({
    shape: grid(8, true),
    pins: [{ edge: "top" }],
    wind: [1, 0, 2],
    gusts: 0.5,
  });
  run(world, 22);
  await expectForksAgree(world, 20);
  const pinned = world.hash();
  world.cloth.unpin(cloth);
  expect(world.hash()).not.toBe(pinned);
});

test("every setting changes where it goes", async () => {
  async function outcome(description) {
    const world = await emptyWorld();
    put(world, sphere(0.5), [0, -0.55, 0], FIXED);
    const cloth = world.cloth.create(description);
    run(world, 20);
    return pointsOf(world, cloth).map((point) => distance(point, [0, 0, 0]).toFixed(5));
  }
  const given = {
    rotation: [1, 0, 0, 9],
    "shape.segments": [4, 5],
    pins: [{ edge: "left" }],
    colliders: [{ shape: { kind: "plane" } }],
    collides_with: [],
  };
  await expectEverySettingToCount(clothSchema, { shape: grid(4), wind: [2, 0, 0] }, outcome, given);
});

test.each([
  ["pins[0].vertices[0]", { pins: [{ vertices: [25] }] }],
  ["pins[0].edge", { pins: [{ edge: "top" }] }],
  ["density", { density: 0 }],
  [
    "shape.vertices[3]",
    { shape: { kind: "mesh", vertices: ELL.vertices.slice(0, 4), triangles: [[0, 1, 2]] } },
  ],
])("a fault at %s is refused, and changes nothing", async (path, changes) => {
  const world = await emptyWorld();
  const create = () => world.cloth.create({ shape: grid(4), ...changes });
  expectRefused(world, create, { code: "INVALID_CLOTH", path });
});
