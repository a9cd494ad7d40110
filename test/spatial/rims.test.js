import { ConeGeometry, IcosahedronGeometry, SphereGeometry } from "three";
import { describe, expect, test } from "vitest";
import { fromAxisAngle } from "worldfork/spatial";
import { times } from "../support/numbers.js";
import {
  box,
  emptyWorld,
  expectForksAgree,
  expectNear,
  gridMesh,
  heightfield,
  put,
  run,
  sphere,
} from "./support.js";

const heightOf = (world, body) => world.bodies.position(body)[1];
const CAPSULE = { kind: "capsule", radius: 0.3, height: 0.4 };

describe.each(["fixed", "kinematic"])("the open rim of a %s surface", (type) => {
  test.each([0.002, 0.02, 0.4])("holds a ball over a gap of %d m", async (gap) => {
    for (const shape of [gridMesh(1, 4), heightfield(16, 0.25)]) {
      const world = await emptyWorld();
      for (const side of [-1, 1]) put(world, shape, [side * (2 + gap / 2), 0, 0], { type });
      const ball = put(world, sphere(0.3), [0, 0.5, 0.1]);
      run(world, 90);
      expectNear(heightOf(world, ball), Math.sqrt(0.3 ** 2 - (gap / 2) ** 2), 0.004);
    }
  });

  test.each([1, -1])("carries a plank that lies across two fences, side %d up", async (side) => {
    const world = await emptyWorld();
    const rotation = fromAxisAngle([0, 0, 1], (side * Math.PI) / 2);
    for (const x of [-1, 1]) put(world, gridMesh(2, 1), [x, 0, 0], { type, rotation });
    const plank = put(world, box(3, 0.1, 0.4), [0, 1.2, 0.3]);
    run(world, 90);
    expectNear(heightOf(world, plank), 1.05, 0.004);
  });

  test.each([0, 0.01, -0.01])(
    "stops bodies that come at it edge-on, %d m off its plane",
    async (y) => {
      for (const shape of [sphere(0.3), box(0.6), CAPSULE]) {
        const world = await emptyWorld({ gravity: [0, 0, 0] });
        put(world, gridMesh(2, 1), [0, 0, 0], { type });
        const body = put(world, shape, [-2, y, 0.2], { velocity: [2, 0, 0], locks: ["y"] });
        run(world, 60);
        expect(world.bodies.position(body)[0], shape.kind).toBeLessThan(-1.29);
      }
    },
  );
});

describe("a rim that lies against other ground", () => {
  const FIXED = { type: "fixed" };

  /** The greatest upward speed of a body that is sent along X for a second. */
  function kick(world, shape, position, speed) {
    const body = put(world, shape, position, {}, { friction: 0 });
    run(world, 20);
    world.bodies.setVelocity(body, [speed, 0, 0]);
    let most = 0;
    run(world, 60, () => {
      most = Math.max(most, world.bodies.velocity(body)[1]);
    });
    world.bodies.remove(body);
    return most;
  }

  const expectSmooth = (world, most) => {
    for (const shape of [sphere(0.3), box(0.6)]) {
      for (const speed of [5, 7.3, 10])
        expect(kick(world, shape, [-3, 0.3, 0.2], speed), shape.kind).toBeLessThan(most(speed));
    }
  };

  test("trips nothing where coarse triangles meet fine ones", async () => {
    const world = await emptyWorld();
    const [coarse, fine] = [gridMesh(1, 8), gridMesh(8, 1)];
    const moved = ({ vertices }, by) => vertices.map(([x, y, z]) => [x + by, y, z]);
    const vertices = [...moved(coarse, -4), ...moved(fine, 4)];
    const triangles = [
      ...coarse.triangles,
      ...fine.triangles.map((face) => face.map((i) => i + 4)),
    ];
    put(world, { kind: "mesh", vertices, triangles }, [0, 0, 0], FIXED);
    expectSmooth(world, () => 0.1);
  });

  test("trips nothing that comes off a narrow bridge, or that leaves over an open rim", async () => {
    const world = await emptyWorld();
    for (const x of [-3, -1]) put(world, gridMesh(1, 2), [x, 0, 0], FIXED);
    put(world, gridMesh(1, 5), [2.5, 0, 0], FIXED);
    expectSmooth(world, () => 0.1);
  });

  test("trips nothing at the foot of a ramp", async () => {
    for (const [ground, y] of [
      [box(40, 1, 40), -0.5],
      [gridMesh(2, 20), 0],
    ]) {
      const world = await emptyWorld();
      put(world, ground, [0, y, 0], FIXED, { friction: 0 });
      put(
        world,
        gridMesh(1, 10, (x) => 0.1 * (x + 5)),
        [5, 0, 0],
        FIXED,
        { friction: 0 },
      );
      expectSmooth(world, (speed) => 0.12 * speed);
    }
  });

  test("holds a ball on the ridge between two meshes", async () => {
    const world = await emptyWorld();
    for (const side of [-1, 1])
      put(
        world,
        gridMesh(1, 4, (x) => -0.1 * (2 + side * x)),
        [2 * side, 0, 0],
        FIXED,
      );
    const ball = put(world, sphere(0.3), [0, 0.5, 0.1], { locks: ["x", "z"] });
    run(world, 60);
    expectNear(heightOf(world, ball), 0.3, 0.003);
  });

  test.each([
    ["removed", (world, tile) => world.bodies.remove(tile)],
    ["moved", (world, tile) => world.bodies.setPose(tile, { position: [0, 9, 0] })],
    ["let fall", (world, tile) => world.bodies.setType(tile, "dynamic")],
  ])("becomes solid when that is %s, in forks too", async (_, change) => {
    const world = await emptyWorld();
    for (const side of [-1, 1]) put(world, gridMesh(1, 4), [2.1 * side, 0, 0], FIXED);
    const tile = put(world, box(0.2, 0.1, 4), [0, -0.05, 0], FIXED, { layers: { filter: 0 } });
    const ball = put(world, sphere(0.3), [0, 0.7, 0]);
    run(world, 5);
    change(world, tile);
    await expectForksAgree(world, 60);
    expectNear(heightOf(world, ball), Math.sqrt(0.08), 0.004);
  });
});

describe("a peak where many triangles meet", () => {
  test.each([
    ["a cone's tip", new ConeGeometry(1, 2, 64, 8)],
    ["a blunt cone's tip", new ConeGeometry(10, 2, 12)],
    ["a globe's pole", new SphereGeometry(1, 32, 16)],
    ["a geodesic dome's top", new IcosahedronGeometry(1, 3)],
  ])("holds what is set on %s", async (_, geometry) => {
    const vertices = geometry.attributes.position.array;
    const triangles = geometry.index?.array ?? times(vertices.length / 3, (i) => i);
    for (const [shape, half] of [
      [sphere(0.3), 0.3],
      [CAPSULE, 0.5],
      [box(0.6), 0.3],
    ]) {
      const world = await emptyWorld();
      put(world, { kind: "mesh", vertices, triangles }, [0, -1, 0], { type: "fixed" });
      const body = put(world, shape, [0, half + 0.02, 0], { locks: ["x", "z", "rx", "ry", "rz"] });
      run(world, 60, () => expect(heightOf(world, body), shape.kind).toBeGreaterThan(half - 0.015));
      expectNear(heightOf(world, body), half, 0.004);
    }
  });
});
