import { describe, expect, test } from "vitest";
import { fromAxisAngle } from "worldfork/spatial";
import {
  box,
  emptyWorld,
  expectForksAgree,
  expectNear,
  flooredWorld,
  G,
  put,
  run,
  sphere,
} from "./support.js";
import { AS, FIXED, STANDING, walker } from "./walkers.js";

const KINEMATIC = { type: "kinematic" };
/** From the centre of a character to what it stands beside: its radius and its skin. */
const BESIDE = 0.32;

async function standing(description, y = STANDING) {
  const { world } = await flooredWorld();
  return { world, ...walker(world, [0, y, 0], undefined, description) };
}

describe.each(Object.keys(AS))("a kinematic %s", (kind) => {
  test.each([
    ["moveTo", 1, {}],
    ["moveTo", 10, { gravity_scale: 0 }],
    ["velocity", 30, {}, { velocity: [-4, 0, 0] }],
    ["velocity", 100, {}, { jump: true }],
    ["platform", 50, {}],
  ])("as a thin wall, by %s at %s m/s, keeps it ahead", async (how, speed, description, input) => {
    const { world, state, move } = await standing(description);
    const wall = put(world, AS[kind](0.04, 6, 3), [-0.5, 3, 0], KINEMATIC);
    if (how === "velocity") world.bodies.setVelocity(wall, [speed, 0, 0]);
    if (how === "platform")
      world.platforms.create({ body: wall, travel: [speed / 2, 0, 0], period: 1 });
    move(input ?? {});
    const gap = () => state().position[0] - world.bodies.position(wall)[0] - 0.02;
    for (let step = 1; step <= 20; step++) {
      if (how === "moveTo")
        world.bodies.moveTo(wall, { position: [-0.5 + (speed * step) / 60, 3, 0] });
      world.step();
      expect(gap()).toBeGreaterThan(0.3);
    }
    expectNear(gap(), BESIDE, 0.002);
    expect(state().squeezed).toBe(false);
  });

  test("as a door, sweeps it round", async () => {
    const { world, state } = await standing();
    const turn = { rotation: fromAxisAngle([0, 1, 0], -0.5), angular_velocity: [0, 12, 0] };
    put(world, AS[kind](12, 2, 0.04), [-2, 1, 0], { ...KINEMATIC, ...turn });
    run(world, 10);
    const [x, , z] = state().position;
    // The door has turned to 1.5 rad, and this is the distance from its plane.
    expectNear(-(x + 2) * Math.sin(1.5) - z * Math.cos(1.5), BESIDE + 0.02, 0.005);
  });

  test("as a lift, catches it in the air", async () => {
    const { world, state } = await standing({}, 4);
    const lift = put(world, AS[kind](4, 0.04, 4), [0, 1, 0], {
      ...KINEMATIC,
      velocity: [0, 60, 0],
    });
    run(world, 8);
    expectNear(state().position[1], 9.02 + STANDING, 0.002);
    expect(state().ground.body).toBe(lift);
  });

  test.each([
    ["a wall", [-1, 1, 0], [6, 0, 0]],
    ["a fast wall", [-1, 1, 0], [100, 0, 0]],
    ["a ceiling", [0, 3, 0], [0, -6, 0]],
    ["a lift", [0, -0.6, 0], [0, 6, 0]],
  ])("as %s, squeezes it but never through the level", async (_, position, velocity) => {
    const world = await emptyWorld();
    put(world, AS.mesh(2, 2.4, 0.8), [0, 1.2, 0], FIXED);
    const { state } = walker(world, [0, STANDING, 0]);
    put(world, AS[kind](...velocity.map((speed) => (speed ? 1 : 4))), position, {
      ...KINEMATIC,
      velocity,
    });
    let wasSqueezed = false;
    run(world, 45, () => {
      const {
        position: [x, y],
        squeezed,
      } = state();
      wasSqueezed ||= squeezed;
      expect(Math.max(Math.abs(x) - 0.7, Math.abs(y - 1.2) - 0.3)).toBeLessThan(0.001);
    });
    expect([wasSqueezed, state().squeezed]).toEqual([true, false]);
  });
});

test("a wall pushes it up a step", async () => {
  const { world, state } = await standing();
  put(world, box(9, 0.3, 9), [5.5, 0.15, 0], FIXED);
  put(world, box(0.2, 2, 4), [-0.5, 1.5, 0], { ...KINEMATIC, velocity: [6, 0, 0] });
  run(world, 30);
  expectNear(state().position, [2.6 + BESIDE, STANDING + 0.3, 0], 0.002);
});

test("it walks up to the wall of the wagon that it rides, and jumps there on the spot", async () => {
  const world = await emptyWorld();
  const wagon = put(world, box(4, 1, 4), [0, -0.5, 0], { ...KINEMATIC, velocity: [30, 0, 0] });
  world.colliders.create(wagon, { shape: box(0.2, 6, 4), position: [1.5, 3, 0] });
  const { state, move } = walker(world, [0.5, STANDING, 0], [4, 0, 0]);
  run(world, 20);
  move({ velocity: [0, 0, 0], jump: true });
  run(world, 65, () =>
    expectNear(state().position[0] - world.bodies.position(wagon)[0], 1.4 - BESIDE, 0.002),
  );
});

describe.each([
  [0, 1],
  [1, 0],
])("two characters, made in the order %s, %s", (...order) => {
  async function pair() {
    const { world } = await flooredWorld();
    const both = [];
    for (const index of order) both[index] = walker(world, [index, STANDING, 0]);
    return { world, both, places: () => both.map(({ state }) => state().position[0]) };
  }

  test("meet halfway, and neither moves the other by walking", async () => {
    const { world, both, places } = await pair();
    for (const [index, { move }] of both.entries()) move({ velocity: [8 - 16 * index, 0, 0] });
    run(world, 10);
    expectNear(places(), [0.19, 0.81], 0.001);
    both[1].move({ velocity: [0, 0, 0] });
    run(world, 10);
    expectNear(places(), [0.19, 0.81], 0.001);
  });

  test("are pushed in a row by a wall", async () => {
    const { world, places } = await pair();
    put(world, box(0.2, 3, 3), [-1, 1.5, 0], { ...KINEMATIC, velocity: [60, 0, 0] });
    run(world, 5);
    expectNear(places(), [4.42, 5.04], 0.002);
  });

  test("share the momentum of a blow", async () => {
    const { world, both } = await pair();
    world.characters.applyImpulse(both[0].handle, [1600, 0, 0]);
    run(world, 3);
    for (const { state } of both) expectNear(state().knockback[0], 10, 0.4);
  });
});

describe("a dynamic body", () => {
  test.each([
    [0.5, 20],
    [0.5, 200],
    [80, 3],
    [1000, 100],
  ])("of %s kg at %s m/s shares its momentum, and raises its event", async (mass, speed) => {
    const world = await emptyWorld({ gravity: [0, 0, 0] });
    const { state } = walker(world, [0, 0, 0]);
    const ball = put(
      world,
      sphere(0.15),
      [-0.5 - speed / 17, 0, 0],
      { velocity: [speed, 0, 0] },
      { mass, collision_events: true },
    );
    run(world, 10);
    const common = (mass * speed) / (mass + 80);
    expectNear(
      [state().velocity[0], world.bodies.velocity(ball)[0]],
      [common, common],
      0.02 * common,
    );
    expectNear(state().position[0] - world.bodies.position(ball)[0], 0.45, 0.05);
    expect(world.drainEvents()[0].type).toBe("collisionStarted");
  });

  test("that is light and lively bounces off, and leaves it standing", async () => {
    const { world, state } = await standing();
    const ball = put(
      world,
      sphere(0.1),
      [-1, 1, 0],
      { velocity: [20, 0, 0] },
      { mass: 0.4, restitution: 1 },
    );
    run(world, 6);
    expectNear(world.bodies.velocity(ball)[0], -10, 0.3);
    expectNear(state().position, [0, STANDING, 0], 0.005);
  });

  test.each([undefined, 400])("such as a car throws one of %s kg, and goes on", async (mass) => {
    const { world, state } = await standing({ mass });
    const car = world.vehicles.create({ position: [0, 0.63, -4], velocity: [0, 0, 20] });
    run(world, 5);
    await expectForksAgree(world, 3);
    const common = (20 * 1200) / (1200 + (mass ?? 80));
    expectNear([world.vehicles.telemetry(car).speed, state().velocity[2]], [common, common], 0.5);
  });

  test("that catches up with it loses just the momentum that it gains, in short steps too", async () => {
    const { world } = await flooredWorld({ dt: 1 / 240 });
    const { state } = walker(world, [0, STANDING, 0], [4, 0, 0], { acceleration: 1e4 });
    const flying = { velocity: [16, 0, 0], gravity_scale: 0 };
    const crate = put(world, box(1), [-1.09, 0.9, 0], flying, { mass: 1000 });
    run(world, 10);
    expectNear([state().velocity[0], world.bodies.velocity(crate)[0]], [15.11, 15.11], 0.1);
  });

  test("such as a car shoves it from rest, until a wall squeezes it", async () => {
    const { world, state } = await standing();
    put(world, AS.mesh(9, 4, 0.02), [0, 2, 1.01], FIXED);
    world.vehicles.setInput(world.vehicles.create({ position: [0, 0.63, -2.47] }), { throttle: 1 });
    run(world, 130);
    expectNear(state().position[2], 1 - BESIDE, 0.002);
    expect(state().squeezed).toBe(true);
  });

  test("that is heavy and slow shoves it until its footing has taken the momentum", async () => {
    const { world, state } = await standing();
    put(
      world,
      box(1),
      [-0.81, 0.9, 0],
      { velocity: [0.5, 0, 0], gravity_scale: 0 },
      { mass: 1000 },
    );
    run(world, 60);
    // p² / 2(M + m) of energy, against 80 kg × 8 m/s².
    expectNear(state().position[0], 500 ** 2 / (2 * 1080) / 640, 0.02);
  });

  test("that rests or leans on it does not move it, and one that it stands on carries it", async () => {
    const { world, state } = await standing();
    const lean = { rotation: fromAxisAngle([0, 0, 1], -0.45) };
    put(world, box(0.1, 2.4, 1), [-0.6, 1.11, 0], lean, { mass: 200, friction: 1 });
    const porter = walker(world, [5, STANDING, 0]);
    put(world, box(0.4), [5, 2.03, 0], {}, { mass: 500 });
    const crate = put(world, box(1), [9, 0.5, 0], {}, { mass: 10 });
    const rider = walker(world, [9, 1 + STANDING, 0]);
    run(world, 30);
    const settled = state().position;
    run(world, 60);
    expectNear(state().position, settled, 1e-4);
    expectNear(porter.state().position, [5, STANDING, 0], 1e-4);
    expect(rider.state().ground.body).toBe(crate);
  });

  test("that hits a wall in front of it leaves it alone", async () => {
    const { world, state } = await standing();
    put(world, box(0.1, 4, 4), [-0.5, 2, 0], FIXED);
    put(world, sphere(0.3), [-1.2, 1, 0], { velocity: [60, 0, 0], ccd: true }, { mass: 1000 });
    run(world, 5);
    expectNear(state().position, [0, STANDING, 0], 1e-4);
  });
});

describe("an impulse", () => {
  test.each([
    [{}, 1],
    [{ mass: 40, skid_deceleration: 16 }, 2],
  ])("makes %j skid by v² / 2a", async (description, way) => {
    const { world, handle, state } = await standing(description);
    world.characters.applyImpulse(handle, [320, 0, 0]);
    run(world, 35);
    expectNear(state().position, [way, STANDING, 0], 0.04 * way);
  });

  test("upwards throws it in an arc", async () => {
    const { world, handle, state } = await standing();
    world.characters.applyImpulse(handle, [160, 400, 0]);
    run(world, 30);
    expectNear(state().position, [1, STANDING + 2.5 - G / 8, 0], 0.001);
  });

  test("takes a loose crate along, and is stopped by one that stands against a wall", async () => {
    const { world, handle, state } = await standing();
    const crate = put(world, box(1), [1, 0.5, 0], {}, { mass: 20 });
    world.characters.applyImpulse(handle, [1600, 0, 0]);
    const start = world.snapshot();
    world.step();
    expectNear(80 * state().knockback[0] + 20 * world.bodies.velocity(crate)[0], 1600, 50);
    expectNear(state().knockback[0], 16, 1);
    world.restore(start);
    put(world, box(1, 4, 9), [2, 2, 0], FIXED);
    run(world, 30);
    expectNear(state().position, [0.5 - BESIDE, STANDING, 0], 0.02);
  });
});
