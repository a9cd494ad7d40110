import { describe, expect, test } from "vitest";
import { fromAxisAngle } from "worldfork/spatial";
import {
  box,
  emptyWorld,
  expectForksAgree,
  expectNear,
  gridMesh,
  put,
  run,
  sphere,
} from "./support.js";

const space = () => emptyWorld({ gravity: [0, 0, 0] });
/** Starts that put the impact at different moments of a step. */
const OFFSETS = [0, 0.137, 0.274, 0.548, 0.959];
const FLAGS = [
  [true, true],
  [true, false],
  [false, true],
];
const xOf = (world, body) => world.bodies.position(body)[0];
const momentum = ({ bodies }) =>
  bodies.all().reduce((sum, body) => sum + bodies.mass(body) * bodies.velocity(body)[0], 0);

describe.each(FLAGS)("with ccd %s on the first and %s on the second", (first, second) => {
  test.each([1, 120])("a bullet stops at a plank that has rested for %d steps", async (rest) => {
    for (const offset of OFFSETS) {
      const world = await space();
      const plank = put(world, box(0.1, 2, 2), [0, 0, 0], { ccd: second });
      run(world, rest);
      const shot = put(
        world,
        sphere(0.05),
        [-5 - offset, 0, 0],
        { velocity: [100, 0, 0], ccd: first },
        { collision_events: true },
      );
      const before = momentum(world);
      run(world, 8);
      expect(xOf(world, shot)).toBeLessThan(xOf(world, plank));
      expectNear(world.bodies.velocity(plank)[0], before / (400 + world.bodies.mass(shot)), 0.01);
      expect(world.drainEvents()[0].type).toBe("collisionStarted");
    }
  });

  test("two fast balls bounce off each other, head-on or across", async () => {
    for (const offset of OFFSETS) {
      for (const [from, velocity] of [
        [
          [5 + offset, 0, 0],
          [-100, 0, 0],
        ],
        [
          [0, 5 + offset, 0],
          [0, -100, 0],
        ],
      ]) {
        const world = await space();
        const a = put(
          world,
          sphere(0.05),
          [-5 - offset, 0, 0],
          { velocity: [100, 0, 0], ccd: first },
          { restitution: 1 },
        );
        const b = put(world, sphere(0.05), from, { velocity, ccd: second }, { restitution: 1 });
        run(world, 8);
        expectNear(world.bodies.velocity(a), velocity, 2);
        expectNear(world.bodies.velocity(b), [100, 0, 0], 2);
      }
    }
  });

  test.each([10, 40, 150])(
    "a kinematic bat at %d m/s sends a ball off at twice that",
    async (speed) => {
      for (const offset of OFFSETS) {
        const world = await space();
        const bat = put(
          world,
          box(0.06, 1, 1),
          [-1 - offset, 0, 0],
          { type: "kinematic", ccd: first },
          { restitution: 1 },
        );
        const ball = put(world, sphere(0.05), [0, 0, 0], { ccd: second }, { restitution: 1 });
        for (let step = 1; step <= 18; step++) {
          world.bodies.moveTo(bat, { position: [-1 - offset + (step * speed) / 60, 0, 0] });
          world.step();
        }
        expectNear(world.bodies.velocity(ball), [2 * speed, 0, 0], 0.02 * speed);
        expect(xOf(world, ball)).toBeGreaterThan(xOf(world, bat));
      }
    },
  );

  test("a bat that only turns hits the ball at its tip", async () => {
    for (const offset of OFFSETS) {
      const world = await space();
      const turned = (step) => fromAxisAngle([0, 0, 1], step / 2 - 1 - offset);
      const swing = { type: "kinematic", ccd: first, rotation: turned(0) };
      const bat = put(world, { kind: "capsule", radius: 0.03, height: 1 }, [0, 0, 0], swing, {
        position: [0, 0.5, 0],
      });
      const ball = put(world, sphere(0.04), [0, 0.9, 0], { ccd: second });
      run(world, 8, (step) => world.bodies.moveTo(bat, { rotation: turned(step + 1) }));
      expect(Math.hypot(...world.bodies.velocity(ball))).toBeGreaterThan(0.8 * 27);
    }
  });
});

describe("which of two bodies gives way", () => {
  const shoot = (world, offset, body, mass) =>
    put(world, sphere(0.05), [-5 - offset, 0, 0], { velocity: [100, 0, 0], ...body }, { mass });

  test.each(FLAGS)(
    "a pebble hardly moves a heavy plank, with ccd %s and %s",
    async (own, other) => {
      for (const offset of OFFSETS) {
        const world = await space();
        const plank = put(world, box(0.1, 2, 2), [0, 0, 0], { ccd: other }, { mass: 1000 });
        const pebble = shoot(world, offset, { ccd: own }, 0.01);
        run(world, 8);
        expectNear(xOf(world, plank), 0, 0.001);
        expect(xOf(world, pebble)).toBeLessThan(0);
      }
    },
  );

  test.each(FLAGS)(
    "a cannonball keeps its pace through a chip, with ccd %s and %s",
    async (own, other) => {
      for (const offset of OFFSETS) {
        const world = await space();
        const chip = put(world, box(0.05), [0, 0, 0], { ccd: other }, { mass: 0.01 });
        const ball = shoot(world, offset, { ccd: own }, 100);
        run(world, 6);
        expectNear(xOf(world, ball), 5 - offset, 0.02);
        expect(xOf(world, chip)).toBeGreaterThan(xOf(world, ball));
      }
    },
  );

  test.each([
    ["a lock", 1, { locks: ["x"] }],
    ["a lock", 400, { locks: ["x"] }],
    ["a joint", 1, {}],
    ["a joint", 400, {}],
  ])("%s holds a plank of %d kg in its place", async (_, mass, held) => {
    for (const offset of OFFSETS) {
      for (const [own, other] of FLAGS) {
        const world = await space();
        const plank = put(world, box(0.1, 2, 2), [0, 0, 0], { ccd: other, ...held }, { mass });
        if (!held.locks) world.joints.create(null, plank, { kind: "fixed" });
        const shot = shoot(world, offset, { ccd: own }, 2);
        run(world, 12, () => expectNear(xOf(world, plank), 0, 0.03));
        expect(xOf(world, shot)).toBeLessThan(0);
      }
    }
  });

  test("a bullet does not take a sheet through the heavy wall behind it", async () => {
    for (const offset of OFFSETS) {
      const world = await space();
      const sheet = put(world, box(0.04, 1, 1), [0, 0, 0], {}, { mass: 0.5 });
      const wall = put(world, box(0.3, 2, 2), [0.4, 0, 0], { ccd: true }, { mass: 5000 });
      const shot = shoot(world, offset, { ccd: true }, 1);
      run(world, 12);
      expect(Math.max(xOf(world, shot), xOf(world, sheet))).toBeLessThan(xOf(world, wall));
    }
  });
});

test("a mesh is a bat too", async () => {
  const world = await space();
  const bat = put(world, gridMesh(2, 1), [0, -2, 0], { type: "kinematic", velocity: [0, 50, 0] });
  const ball = put(world, sphere(0.05), [0.2, 0, 0.3], { ccd: true });
  run(world, 10);
  expect(world.bodies.position(ball)[1]).toBeGreaterThan(world.bodies.position(bat)[1]);
});

test("a ball rides in front of a fast wall, and one that flies close by is left alone", async () => {
  const world = await space();
  const fast = { velocity: [80, 0, 0] };
  put(world, box(0.1, 1, 1), [0, 0, 0], { type: "kinematic", ...fast });
  const rider = put(world, sphere(0.05), [0.5, 0, 0], { ccd: true, ...fast });
  const passer = put(world, sphere(0.05), [10, 0.56, 0], { ccd: true, velocity: [-80, 0, 0] });
  run(world, 15);
  expectNear([xOf(world, rider), xOf(world, passer)], [20.5, -10], 0.001);
});

test("what may not touch still passes: other layers, one group, and the two ends of a joint", async () => {
  const world = await space();
  const shots = [0, 1, 2].map((i) => {
    const plank = put(world, box(0.1, 2, 2), [0, 3 * i, 0], {
      ccd: true,
      group: i === 1 ? "own" : undefined,
    });
    const shot = put(
      world,
      sphere(0.05),
      [-4.3, 3 * i, 0],
      { velocity: [100, 0, 0], ccd: true, group: "own" },
      { layers: { filter: i ? 1 : 2 } },
    );
    if (i === 2) world.joints.create(plank, shot, { kind: "prismatic" });
    return shot;
  });
  run(world, 6);
  expectNear(
    shots.map((shot) => xOf(world, shot)),
    [5.7, 5.7, 5.7],
    0.001,
  );
});

test("a bat does not carry a ball through a fixed wall", async () => {
  const world = await space();
  put(world, box(0.05, 4, 4), [0.5, 0, 0], { type: "fixed" });
  put(world, box(0.06, 1, 1), [-0.3, 0, 0], { type: "kinematic", velocity: [90, 0, 0] });
  const ball = put(world, sphere(0.05), [0, 0, 0], { ccd: true });
  run(world, 5);
  expect(xOf(world, ball)).toBeLessThan(0.5);
});

test("a moving sensor notices a bullet that crosses it within one step, once", async () => {
  for (const offset of [...OFFSETS, 1.66]) {
    const world = await space();
    put(
      world,
      box(0.2, 2, 2),
      [0, 0, 0],
      { type: "kinematic", velocity: [0, 1, 0] },
      { sensor: true },
    );
    put(world, sphere(0.05), [-5 - offset, 0, 0], { velocity: [100, 0, 0], ccd: true });
    run(world, 8);
    expect(world.drainEvents().map(({ type }) => type)).toEqual([
      "collisionStarted",
      "collisionStopped",
    ]);
  }
});

test("forks agree at every moment of a hail of bullets on sleeping planks", async () => {
  const world = await space();
  for (let i = 0; i < 4; i++)
    put(world, box(0.1, 2, 2), [i, 0, 0], { ccd: i % 2 === 0 }, { mass: 1 });
  run(world, 90);
  for (let i = 0; i < 6; i++) {
    put(world, sphere(0.05), [-2 - 0.3 * i, 0.1 * i, 0], { velocity: [100, 0, 0], ccd: true });
    await expectForksAgree(world, 1);
  }
  await expectForksAgree(world, 20);
});
