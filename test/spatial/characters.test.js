import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { fromAxisAngle } from "worldfork/spatial";
import { characterSchema } from "#lib/kinds/spatial/characters/schema.js";
import { errorOf } from "../support/errors.js";
import { expectEverySettingToCount } from "./settings.js";
import {
  box,
  DEGREE,
  distance,
  emptyWorld,
  expectForksAgree,
  expectNear,
  flooredWorld,
  G,
  put,
  run,
} from "./support.js";
import { AS, FIXED, STANDING, walker } from "./walkers.js";

describe.each(Object.keys(AS))("on a %s", (kind) => {
  async function course(height = 0) {
    const world = await emptyWorld();
    put(world, AS[kind](100, 1, 100), [0, -0.5, 0], FIXED);
    if (height > 0) put(world, AS[kind](20, height, 20), [11, height / 2, 0], FIXED);
    return world;
  }

  async function slope(degrees, velocity) {
    const world = await emptyWorld();
    const angle = degrees * DEGREE;
    put(world, AS[kind](40, 1, 10), [Math.sin(angle) / 2, -Math.cos(angle) / 2, 0], {
      ...FIXED,
      rotation: fromAxisAngle([0, 0, 1], angle),
    });
    const start = [0, 0.6 + 0.32 / Math.cos(angle), 0];
    const { state } = walker(world, start, velocity);
    run(world, 90);
    return {
      ...state(),
      moved: distance(state().position, start),
      rise: state().position[1] - start[1],
    };
  }

  test("it walks at the speed asked for, in every step", async () => {
    const world = await course();
    const { state } = walker(world, [0, STANDING, 0], [2.4, 0, 3.2]);
    run(world, 5);
    run(world, 120, () => {
      expectNear(Math.hypot(state().velocity[0], state().velocity[2]), 4, 0.02);
      expectNear(state().position[1], STANDING, 0.003);
    });
  });

  test("it stands on 30°, climbs it and stays on it going down", async () => {
    expect((await slope(30)).moved).toBeLessThan(0.003);
    for (const speed of [4, -4]) {
      const { grounded, ground, position } = await slope(30, [speed, 0, 0]);
      expect(grounded).toBe(true);
      expectNear(ground.slope, 30 * DEGREE, 0.01);
      expectNear(position[0], 1.5 * speed, 0.1);
    }
  });

  test("it slides down 62°, however it tries to climb", async () => {
    for (const speed of [0, 4]) {
      const { sliding, grounded, rise } = await slope(62, [speed, 0, 0]);
      expect([sliding, grounded, rise < -2.2]).toEqual([true, false, true]);
    }
  });

  test.each([0.3, 1, 4, 8])(
    "it climbs a step of 0.1 or 0.3 m at %s m/s without a stall",
    async (speed) => {
      for (const height of [0.1, 0.3]) {
        const world = await course(height);
        const { state } = walker(world, [0.3, STANDING, 0], [speed, 0, 0]);
        run(world, Math.round(120 / speed) + 3);
        expectNear(state().position[1], STANDING + height, 0.003);
        expect(state().position[0]).toBeGreaterThan(2.2);
      }
    },
  );

  test.each([0.4, 1.2])("it is stopped by a wall of %s m, and slides along it", async (height) => {
    const world = await course(height);
    const { state } = walker(world, [0, STANDING, 0], [3, 0, 3]);
    run(world, 60);
    expectNear(state().position, [0.68, STANDING, 2.95], 0.03);
  });
});

describe("a jump", () => {
  test("rises by v² / 2g, and lands", async () => {
    const { world } = await flooredWorld();
    const { state, move } = walker(world, [0, STANDING, 0]);
    move({ jump: true });
    const states = [];
    run(world, 70, () => states.push(state()));
    expectNear(
      Math.max(...states.map(({ position }) => position[1])) - STANDING,
      25 / (2 * G),
      0.001,
    );
    expect([states.filter(({ jumped }) => jumped).length, state().grounded]).toEqual([1, true]);
  });

  test("ends at a ceiling", async () => {
    const { world } = await flooredWorld();
    put(world, box(4, 1, 4), [0, 2.7, 0], FIXED);
    const { state, move } = walker(world, [0, STANDING, 0]);
    move({ jump: true });
    run(world, 5);
    expect(state().bumpedHead).toBe(true);
    run(world, 2);
    expect(state().velocity[1]).toBeLessThan(0);
  });

  test.each([
    [4, true],
    [8, false],
  ])("asked for %s steps after an edge, or before a landing: %s", async (steps, jumps) => {
    const world = await emptyWorld();
    put(world, box(2, 1, 8), [0, -0.5, 0], FIXED);
    const late = walker(world, [0, STANDING, 2], [4, 0, 0]);
    while (late.state().grounded) world.step();
    run(world, steps);
    late.move({ jump: true });
    world.step();
    expect(late.state().jumped).toBe(jumps);

    // A fall of 1.226 m takes 30 steps.
    const early = walker(world, [0, STANDING + 1.22, -2]);
    run(world, 29 - steps);
    early.move({ jump: true });
    run(world, steps + 5);
    expect(early.state().grounded).toBe(!jumps);
  });
});

describe("a platform", () => {
  test("carries it with no lag, and a jump keeps its speed", async () => {
    const world = await emptyWorld();
    const deck = put(world, box(4, 1, 4), [0, -0.5, 0], { type: "kinematic", velocity: [2, 0, 0] });
    const { state, move } = walker(world, [1, STANDING, 0]);
    const offset = () => state().position[0] - world.bodies.position(deck)[0];
    run(world, 180, () => expectNear(offset(), 1, 0.001));
    move({ jump: true });
    run(world, 70);
    expectNear(offset(), 1, 0.04);
  });

  test("turns it along, and reports the turn", async () => {
    const world = await emptyWorld();
    const deck = put(world, box(6, 1, 6), [0, -0.5, 0], { type: "kinematic" });
    const { state } = walker(world, [2, STANDING, 0]);
    let yaw = 0;
    for (let step = 1; step <= 180; step++) {
      world.bodies.moveTo(deck, { rotation: fromAxisAngle([0, 1, 0], step / 120) });
      world.step();
      yaw += state().platformYaw;
    }
    expectNear(state().position, [2 * Math.cos(1.5), STANDING, -2 * Math.sin(1.5)], 0.001);
    expectNear([yaw, state().facing], [1.5, 1.5], 0.001);
  });

  test("goes to and fro, with it on top", async () => {
    const world = await emptyWorld();
    const body = put(world, box(4, 1, 4), [0, -0.5, 0], { type: "kinematic" });
    const { state } = walker(world, [0, STANDING, 0]);
    world.platforms.create({ body, travel: [1, 3, 0], period: 2 });
    for (const end of [
      [1, STANDING + 3, 0],
      [0, STANDING, 0],
    ]) {
      run(world, 60, () => expect(state().grounded).toBe(true));
      expectNear(state().position, end, 0.001);
    }
    expect(
      errorOf(() => world.platforms.create({ body: put(world, box(1), [9, 0, 0]) })).path,
    ).toBe("body");
  });

  test("that is removed lets it fall", async () => {
    const { world, floor } = await flooredWorld();
    const { state } = walker(world, [0, STANDING, 0]);
    world.bodies.remove(floor);
    run(world, 60);
    expectNear(state().position[1], STANDING - G / 2, 0.001);
  });
});

test("it pushes a crate of 20 kg, but not one of 500", async () => {
  for (const [mass, least, most] of [
    [20, 3.4, 4],
    [500, -0.001, 0.01],
  ]) {
    const { world } = await flooredWorld();
    const crate = put(world, box(1), [1, 0.5, 0], {}, { mass });
    walker(world, [0, STANDING, 0], [2, 0, 0]);
    run(world, 120);
    expectNear(world.bodies.position(crate)[0] - 1, (least + most) / 2, (most - least) / 2);
  }
});

test("it gives way to a moving wall, and walks through a sensor", async () => {
  const { world } = await flooredWorld();
  put(world, box(1, 3, 9), [-1, 1.5, 0], { type: "kinematic", velocity: [2, 0, 0] });
  put(world, box(1), [2, 1, 0], FIXED, { sensor: true });
  const { state } = walker(world, [0, STANDING, 0]);
  run(world, 119);
  expectNear(state().position, [3.8, STANDING, 0], 0.03);
  expect(world.drainEvents().map(({ type }) => type)).toContain("collisionStarted");
});

test("it never ends up inside a heap of tilted boxes, and forks anywhere", {
  tags: "slow",
}, async () => {
  const { world } = await flooredWorld();
  for (let i = 0; i < 30; i++) {
    const draw = (size) => size * (world.random.uniform() - 0.5);
    put(world, box(2, 1, 1.5), [draw(14), draw(1), draw(14)], {
      ...FIXED,
      rotation: [draw(1), draw(2), draw(1), 1],
    });
  }
  const { handle, state, move } = walker(world, [0, 4, 0]);
  const start = world.snapshot();
  const speed = fc.integer({ min: -6, max: 6 });
  const property = fc.asyncProperty(
    fc.array(fc.tuple(speed, speed, fc.boolean()), { minLength: 8, maxLength: 8 }),
    async (moves) => {
      world.restore(start);
      for (const [x, z, jump] of moves) {
        move({ velocity: [x, 0, z], jump });
        run(world, 20);
        const filter = { exclude: [handle] };
        expect(
          world.queries.overlap({ kind: "capsule", radius: 0.29, height: 1.2 }, state(), filter),
        ).toEqual([]);
      }
      await expectForksAgree(world, 5);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 15 });
});

test("every setting changes where it goes", async () => {
  async function outcome(description) {
    const world = await emptyWorld();
    const lane = (z, velocity, y = 0) => {
      const position = description.position.map((at, axis) => at + [0, y, z][axis]);
      return walker(world, position, velocity, { ...description, position });
    };
    for (const z of [0, 5, 10, 15]) put(world, box(z === 10 ? 1 : 30, 1, 4), [0, -0.5, z], FIXED);
    put(world, box(1, 0.3, 4), [1.5, 0.15, 0], FIXED);
    put(world, box(0.8), [1, 0.4, 5], {}, { mass: 80 });
    put(world, box(30, 1, 4), [0, -1, 20], { ...FIXED, rotation: fromAxisAngle([0, 0, 1], 1) });
    put(world, box(30, 1, 4), [0, -1, 25], { ...FIXED, rotation: fromAxisAngle([0, 0, 1], 0.7) });
    const walkers = [
      lane(0, [20, 0, 0]),
      lane(5, [2, 0, 0]),
      lane(10, [4, 0, 0]),
      lane(15, [3, 0, 0], 0.5),
      lane(20),
      lane(25),
    ];
    const seen = [];
    let airborne = 0;
    run(world, 70, (step) => {
      if (!walkers[2].state().grounded && ++airborne === 5) walkers[2].move({ jump: true });
      if (step === 11) walkers[3].move({ jump: true });
      seen.push(walkers.map(({ state }) => state().position));
    });
    return seen;
  }
  await expectEverySettingToCount(characterSchema, { position: [0, STANDING, 0] }, outcome, {
    layers: { filter: 0 },
    snap_distance: 0,
    crouch_height: null,
    mass: null,
    skid_deceleration: null,
  });
});

test("a faulty description or input is refused by its key", async () => {
  const { characters } = await emptyWorld();
  expect(errorOf(() => characters.create({ radius: 1 })).path).toBe("height");
  for (const crouch_height of [0.5, 2])
    expect(errorOf(() => characters.create({ crouch_height })).path).toBe("crouch_height");
  expect(errorOf(() => characters.applyImpulse(characters.create(), [1, 2])).path).toBe("impulse");
  expect(
    errorOf(() => characters.move(characters.create(), { velocity: [0, Number.NaN, 0] })).path,
  ).toBe("velocity[1]");
});
