import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { crumple, fromAxisAngle } from "worldfork/spatial";
import { toLocal } from "#lib/kinds/spatial/vector.js";
import { vehicleSchema } from "#lib/kinds/spatial/vehicles/schema.js";
import { errorOf } from "../support/errors.js";
import { sum } from "../support/numbers.js";
import { expectEverySettingToCount } from "./settings.js";
import {
  box,
  DEGREE,
  distance,
  emptyWorld,
  expectForksAgree,
  expectNear,
  expectRefused,
  G,
  put,
  run,
} from "./support.js";
import { AS } from "./walkers.js";

const FIXED = { type: "fixed" };
const RIDE_HEIGHT = 0.63;
const ICE = { name: "ice", grip: 0.15 };
const BUMPER = { name: "bumper", size: [1.7, 0.2, 0.2], position: [0, -0.2, 2.1] };

function carIn(world, description) {
  const { vehicles, bodies } = world;
  const handle = vehicles.create({ position: [0, RIDE_HEIGHT, 0], ...description });
  const body = vehicles.body(handle);
  const read = () => vehicles.telemetry(handle);
  return {
    world,
    handle,
    body,
    read,
    position: () => bodies.position(body),
    yawRate: () => bodies.angularVelocity(body)[1],
    /** Holds an input for so many steps, or until a test on the telemetry holds. Returns the seconds. */
    hold(input, until) {
      vehicles.setInput(handle, { analog: true, ...input });
      let steps = 0;
      for (; typeof until === "number" ? steps < until : steps < 1800 && !until(read()); steps++)
        world.step();
      return steps * world.dt;
    },
  };
}

async function onRoad(description = {}, speed = 0, surface = undefined) {
  const world = await emptyWorld({ quality: "fast" });
  put(world, box(2000, 1, 2000), [0, -0.5, 0], FIXED, { surface });
  return carIn(world, { velocity: [0, 0, speed], ...description });
}

async function stoppingDistance(description, surface) {
  const car = await onRoad(description, 21.1, surface);
  car.hold({ brake: 1 }, ({ speed }) => speed < 0.01);
  return car.position()[2];
}

describe("the sedan", () => {
  test("rests on its wheels with its whole weight", async () => {
    const car = await onRoad();
    car.hold({}, 180);
    const loads = car.read().wheels.map(({ load }) => load);
    expectNear(sum(loads), 11_772, 0.5);
    expectNear(loads[0] / loads[2], 1.4 / 1.3, 0.001);
    expectNear(car.position(), [0, RIDE_HEIGHT, 0], 0.001);
  });

  test("reaches 100 km/h in 8.4 s, and goes on up through the gears", async () => {
    const car = await onRoad();
    expectNear(
      car.hold({ throttle: 1, analog: false }, ({ speed }) => speed >= 100 / 3.6),
      8.4,
      0.1,
    );
    car.hold({ throttle: 1 }, 900);
    expect(car.read().gear).toBe(4);
  });

  test("stops from 21.1 m/s within 25 m, sooner with ABS and later on ice", async () => {
    const dry = await stoppingDistance();
    expectNear(dry, 24.5, 0.5);
    expect(await stoppingDistance({ controls: { abs: false } })).toBeGreaterThan(1.1 * dry);
    expectNear((await stoppingDistance({}, ICE)) / dry, 1 / 0.15, 0.7);
  });

  test("turns as the bicycle model says", async () => {
    const car = await onRoad({ controls: { dead_zone: 0, steer_exponent: 1 } }, 10);
    for (let step = 0; step < 300; step++)
      car.hold({ steer: -0.2, throttle: Math.max(0, 10.2 - car.read().speed) }, 1);
    const { speed, wheels } = car.read();
    const ideal = (speed * Math.tan((wheels[0].steer + wheels[1].steer) / 2)) / 2.7;
    expectNear(ideal, 0.321, 0.002);
    expectNear(car.yawRate(), ideal, 0.005);
  });

  test.each([16, 10_000])(
    "does not roll over at full lock at 25 m/s, with a lock fade of %s",
    async (steer_fade_speed) => {
      const car = await onRoad({ controls: { steer_fade_speed } }, 25);
      for (let step = 0; step < 240; step++) {
        car.hold({ steer: step < 120 ? 1 : -1, throttle: 0.4 }, 1);
        const [x, , z] = car.world.bodies.pose(car.body).rotation;
        expect(2 * Math.asin(Math.hypot(x, z))).toBeLessThan(5 * DEGREE);
      }
    },
  );

  test("rides a moving deck, and weighs on a loose one", async () => {
    const world = await emptyWorld();
    put(world, box(200, 1, 200), [0, -1.5, 0], FIXED, { friction: 0 });
    const deck = put(
      world,
      box(10, 1, 10),
      [0, -0.5, 0],
      { velocity: [0, 0, 3] },
      { mass: 1200, friction: 0 },
    );
    const car = carIn(world);
    car.hold({ brake: 1 }, 120);
    for (const body of [deck, car.body]) expectNear(world.bodies.velocity(body)[2], 1.5, 0.03);
    expectNear(world.bodies.contacts(deck)[0].force, 2400 * G, 100);
  });
});

describe("the driveline", () => {
  test("with one side on ice pulls better the more its differential locks", async () => {
    const speeds = [];
    for (const differential of ["open", "limited_slip", "locked"]) {
      const car = await onRoad({ rear: { differential }, controls: { traction_control: false } });
      put(car.world, box(100, 1, 200), [50, -0.499, 0], FIXED, { surface: ICE });
      car.hold({ throttle: 1 }, 90);
      expect(car.read().wheels.map(({ surface }) => surface)).toEqual([
        "ice",
        "road",
        "ice",
        "road",
      ]);
      speeds.push(car.read().speed);
    }
    expect([speeds[1] > 1.2 * speeds[0], speeds[2] > 1.2 * speeds[1]]).toEqual([true, true]);
  });

  test("on ice spins less with traction control, and pulls twice as well with four wheels", async () => {
    async function launch(description) {
      const car = await onRoad(description, 0, ICE);
      car.hold({ throttle: 1 }, 180);
      return car.read();
    }
    const [free, held, four] = [
      await launch({ controls: { traction_control: false } }),
      await launch(),
      await launch({ drive: { front_share: 0.5 } }),
    ];
    expect(held.wheels[2].slipRatio).toBeLessThan(free.wheels[2].slipRatio / 5);
    expect([held.tractionControl, free.tractionControl, held.speed > free.speed]).toEqual([
      true,
      false,
      true,
    ]);
    expectNear(four.speed / held.speed, 2.1, 0.3);
  });

  test("by hand stays in its gear up to the limiter, and has neutral and reverse", async () => {
    const car = await onRoad({ gearbox: { automatic: false } });
    car.hold({ throttle: 1 }, 420);
    expectNear(car.read().rpm, 6500, 100);
    car.hold({ throttle: 1, shift: 1 }, 30);
    expect([car.read().gear, car.read().rpm < 4500]).toEqual([2, true]);
    car.world.vehicles.reset(car.handle);
    for (const input of [{ gear: 0 }, { gear: 1, clutch: 1 }]) {
      car.hold({ throttle: 1, ...input }, 60);
      expect([Math.abs(car.read().speed) < 1e-3, car.read().rpm > 6000]).toEqual([true, true]);
    }
    car.hold({ throttle: 1, gear: -1 }, 120);
    expect(car.read().speed).toBeLessThan(-4);
  });

  test("can reverse on the brake, and go forward again", async () => {
    const car = await onRoad({ gearbox: { brake_reverses: true } }, 5);
    expect(car.hold({ brake: 1 }, ({ speed }) => speed < -3)).toBeLessThan(3);
    expect(car.hold({ throttle: 1 }, ({ speed }) => speed > 3)).toBeLessThan(3);
  });

  test("swings the tail out on the handbrake", async () => {
    const slips = [];
    for (const handbrake of [0, 1]) {
      const car = await onRoad({}, 15);
      car.hold({ steer: 0.6, handbrake }, 50);
      slips.push(Math.abs(car.read().wheels[2].slipAngle));
    }
    expect(slips[1]).toBeGreaterThan(4 * slips[0]);
  });
});

describe("a crash", () => {
  async function crashed() {
    const car = await onRoad({ damage: { parts: [BUMPER] } }, 15);
    const wall = put(car.world, box(10, 4, 1), [0, 2, 5], FIXED);
    car.hold({}, 90);
    car.world.bodies.remove(wall);
    return car;
  }

  test("dents the nose, tears the bumper off and costs power, until it is repaired", async () => {
    const car = await crashed();
    const { vehicles } = car.world;
    const { dents, engine, loose } = car.read().damage;
    expectNear(dents[0].point[2], 2.15, 0.05);
    expectNear(dents[0].direction, [0, 0, -1], 0.05);
    expectNear(engine, 14 / 30, 0.05);
    expect(car.world.drainEvents().find(({ type }) => type === "partDetached")).toMatchObject({
      part: "bumper",
      body: loose[0].body,
    });
    const sprint = () => {
      vehicles.reset(car.handle, { position: [20, RIDE_HEIGHT, 0] });
      return car.hold({ throttle: 1 }, ({ speed }) => speed > 10);
    };
    const wrecked = sprint();
    vehicles.repair(car.handle);
    expect([
      wrecked > 1.4 * sprint(),
      car.world.bodies.has(loose[0].body),
      car.read().damage.dents,
    ]).toEqual([true, false, []]);
  });

  test("on a corner bends the steering, and a harder one takes the wheel", async () => {
    const car = await onRoad({ damage: {} }, 10);
    car.world.vehicles.damage(car.handle, { point: [-0.9, 0.4, 2.1], speed: 10 });
    car.hold({ throttle: 0.2 }, 60);
    expect(car.yawRate()).toBeLessThan(-0.03);
    car.world.vehicles.reset(car.handle);
    car.world.vehicles.damage(car.handle, { point: [-0.8, 0.3, 1.3], speed: 20 });
    car.hold({}, 60);
    expect(car.read().wheels[1]).toMatchObject({ attached: false, load: 0 });
    await expectForksAgree(car.world, 30);
  });

  test("crumples a mesh near the dent alone, and keeps its seams shut", async () => {
    const { dents } = (await crashed()).read().damage;
    const moved = crumple([...dents[0].point, ...dents[0].point, 0, 0, -2], dents);
    expectNear(dents[0].point[2] - moved[2], dents[0].depth, 0.36 * dents[0].depth);
    expect([...moved.subarray(3)]).toEqual([...moved.subarray(0, 3), 0, 0, -2]);
    expect(errorOf(() => crumple([1, 2], dents)).code).toBe("INVALID_ARGUMENT");
  });
});

describe("a parked sedan", () => {
  /** The road rises towards +Z, and the car is turned by `heading` from facing uphill. */
  async function parked(slope, heading, input, { dt, shape = box(200, 1, 200), road } = {}) {
    const gravity = [0, -G * Math.cos(slope * DEGREE), -G * Math.sin(slope * DEGREE)];
    const world = await emptyWorld({ gravity, dt });
    const ground = put(world, shape, [0, -0.5, 0], road ? { type: "kinematic", ...road } : FIXED);
    const rotation = fromAxisAngle([0, 1, 0], heading * DEGREE);
    const car = carIn(world, { position: [3, RIDE_HEIGHT, 0], rotation });
    const place = () => toLocal(world.bodies.pose(ground), car.position());
    car.hold(input, Math.round(3 / world.dt));
    const before = place();
    car.hold(input, Math.round(1 / world.dt));
    return { car, creep: distance(place(), before) };
  }

  test.each([
    [35, 0, { brake: 1 }],
    [35, 180, { brake: 1 }],
    [35, 90, {}],
    [20, 0, { handbrake: 1 }],
    [20, 180, { handbrake: 1 }],
    [0.6, 0, {}],
    [20, 45, { brake: 1 }, { dt: 1 / 30, shape: AS.mesh(200, 1, 200) }],
    [15, 0, { brake: 1 }, { road: { velocity: [1, 0, 2] } }],
    [0, 0, { brake: 1 }, { road: { angular_velocity: [0, 0.5, 0] } }],
  ])("stays on %s°, turned by %s°, with %j", async (...setting) => {
    expect((await parked(...setting)).creep).toBeLessThan(1e-4);
  });

  test.each([
    [50, 0, { brake: 1 }],
    [50, 90, { brake: 1 }],
    [20, 0, { brake: 0.2 }],
    [1, 0, {}],
  ])("is not held on %s°, turned by %s°, with %j", async (...setting) => {
    expect((await parked(...setting)).creep).toBeGreaterThan(0.1);
  });

  test("forks, rolls back once released, and drives away", async () => {
    const { car } = await parked(15, 0, { handbrake: 1 });
    await expectForksAgree(car.world, 2);
    const held = car.world.snapshot();
    car.hold({ gear: 0 }, 60);
    expectNear(car.read().speed, -2.35, 0.1);
    car.world.restore(held);
    car.hold({ throttle: 1 }, 90);
    expect(car.read().speed).toBeGreaterThan(1.5);
  });
});

test("a road can freeze under it", async () => {
  const { world, read, hold } = await onRoad();
  world.colliders.setSurface(world.colliders.all()[0], ICE);
  hold({}, 2);
  expect(read().wheels[0].surface).toBe("ice");
});

test("tuning changes one setting, and a refused one changes none", async () => {
  const car = await onRoad({ tyres: { lateral_grip: 0.5 } });
  const { vehicles } = car.world;
  vehicles.tune(car.handle, { tyres: { grip: 2 } });
  const code = "INVALID_VEHICLE";
  for (const [changes, path] of [
    [{ tyres: { grip: -1 } }, "tyres.grip"],
    [{ mass: 5 }, "mass"],
    [{ front: { offset: -2 } }, "center_of_mass"],
  ])
    expectRefused(car.world, () => vehicles.tune(car.handle, changes), { code, path });
  expect(vehicles.describe(car.handle).tyres).toMatchObject({ grip: 2, lateral_grip: 0.5 });
  expect(errorOf(() => vehicles.setInput(car.handle, { gear: 6 })).path).toBe("gear");
});

test("a force that a user adds lasts, as on any body", async () => {
  const world = await emptyWorld({ gravity: [0, 0, 0] });
  const car = carIn(world, { aero: { drag_area: 0, downforce_area: 0 } });
  world.bodies.addForce(car.body, [1200, 0, 0]);
  run(world, 60);
  expectNear(world.bodies.velocity(car.body), [1, 0, 0], 1e-4);
});

test("vehicles of any weight and spring come to rest, at 30 Hz too", async () => {
  const share = fc.double({ min: 0.15, max: 1.5, noNaN: true });
  const property = fc.asyncProperty(
    fc.integer({ min: 100, max: 30_000 }),
    share,
    share,
    fc.constantFrom(30, 60),
    async (mass, pace, damping, rate) => {
      const world = await emptyWorld({ dt: 1 / rate });
      put(world, box(2000, 1, 2000), [0, -0.5, 0], FIXED);
      const axle = {
        frequency: 1 + 2 * pace,
        bump_damping: damping,
        rebound_damping: damping,
        brake_torque: 2 * mass,
      };
      const car = carIn(world, {
        mass,
        front: axle,
        rear: axle,
        position: [0, 1, 0],
        rotation: fromAxisAngle([1, 0, 1], 0.1),
      });
      car.hold({ throttle: 1, steer: 1 }, rate);
      car.hold({ brake: 1 }, 5 * rate);
      expect(world.bodies.kineticEnergy(car.body) / mass).toBeLessThan(1e-4);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 12 });
});

test("every setting changes a drive", { tags: "slow" }, async () => {
  const slipping = { differential: "limited_slip" };
  const description = {
    position: [0, 1.3, 0],
    velocity: [0, 0, 13],
    front: { ...slipping, handbrake_torque: 100 },
    rear: slipping,
    drive: { ...slipping, front_share: 0.4 },
    damage: { parts: [BUMPER], max_dent: 0.2 },
  };
  async function outcome(design) {
    const car = await onRoad(design, 0, { grip: 0.4 });
    const { world } = car;
    const seen = [];
    for (const [input, steps] of [
      [{ throttle: 1, steer: 0.4 }, 75],
      [{ brake: 1, steer: -1, analog: false }, 10],
      [{ handbrake: 1 }, 3],
    ])
      car.hold(input, steps);
    seen.push(car.position());
    for (const [x, speed] of [
      [0.8, 30],
      [-0.8, 2],
    ]) {
      world.vehicles.reset(car.handle, { position: [0, RIDE_HEIGHT, 0], rotation: [0, 0, 0, 1] });
      car.hold({ brake: 1 }, 2);
      car.hold({ throttle: 1, gear: -1 }, 20);
      world.vehicles.damage(car.handle, { point: [x, 0.4, 1.6], speed });
      seen.push(car.read());
    }
    world.bodies.setVelocity(car.body, [3, 0, 6]);
    put(world, box(9, 4, 1), [0, 2, 2.9], FIXED);
    car.hold({}, 6);
    return [
      seen,
      car.read(),
      car.position(),
      car.read().damage.loose.map(({ body }) => world.bodies.mass(body)),
    ];
  }
  const given = {
    layers: { filter: 0 },
    rotation: [0, 1, 0, 9],
    "damage.parts": [],
    "rear.width": null,
    "front.width": null,
  };
  await expectEverySettingToCount(vehicleSchema, description, outcome, given);
});
