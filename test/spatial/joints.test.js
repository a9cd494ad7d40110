import { describe, expect, test } from "vitest";
import { coast, open } from "../support/worlds.js";
import {
  box,
  DEGREE,
  emptyWorld,
  expectForksAgree,
  expectNear,
  expectRefused,
  flooredWorld,
  G,
  put,
  run,
  sphere,
} from "./support.js";

const Z = [0, 0, 1];

/** 20 kg, one metre out from a joint at the origin. */
async function cantilever(joint, options) {
  const world = await emptyWorld(options);
  const weight = put(world, box(0.4), [1, 0, 0], {}, { mass: 20 });
  return {
    world,
    weight,
    joint: world.joints.create(null, weight, { anchor1: [0, 0, 0], ...joint }),
  };
}

const breaks = (world) => world.drainEvents().filter(({ type }) => type === "jointBroken");

describe("motion", () => {
  test("a pendulum has the period of the physical one", async () => {
    const world = await emptyWorld({ sleeping: false });
    const [arm, radius, angle] = [2, 0.2, 0.3];
    const bob = put(world, sphere(radius), [arm * Math.sin(angle), -arm * Math.cos(angle), 0]);
    world.joints.create(null, bob, { kind: "revolute", anchor1: [0, 0, 0], axis: Z });
    const crossings = [];
    let last = 1;
    run(world, 600, () => {
      const [x] = world.bodies.position(bob);
      if (last > 0 && x <= 0) crossings.push(world.time + (world.dt * x) / (last - x));
      last = x;
    });
    const period =
      2 *
      Math.PI *
      Math.sqrt((arm + (0.4 * radius * radius) / arm) / G) *
      (1 + (angle * angle) / 16);
    expectNear((crossings[2] - crossings[0]) / 2, period, 0.005);
  });

  test("a spherical joint keeps its anchors within half a millimetre", async () => {
    const { world, weight, joint } = await cantilever({ kind: "spherical" });
    world.bodies.setVelocity(weight, [0, 0, 2]);
    run(world, 300, () => expect(world.joints.anchorError(joint)).toBeLessThan(0.00056));
    expect(Math.abs(world.bodies.position(weight)[2])).toBeGreaterThan(0.01);
  });

  test("a velocity motor reaches its speed, no faster than its force allows", async () => {
    const world = await emptyWorld();
    const wheel = put(world, sphere(1), [0, 0, 0], {}, { mass: 5 });
    const motor = { kind: "velocity", target: 6, max_force: 8 };
    const joint = world.joints.create(null, wheel, { kind: "revolute", axis: Z, motor });
    run(world, 60);
    expectNear(world.bodies.angularVelocity(wheel), [0, 0, 4], 0.01);
    expectNear(world.joints.load(joint).torque, 8, 0.01);
    run(world, 60);
    expectNear(world.bodies.angularVelocity(wheel)[2], 6, 0.0005);
    world.joints.setMotor(joint, null);
    world.bodies.setAngularVelocity(wheel, [0, 0, 2]);
    run(world, 30);
    expectNear(world.bodies.angularVelocity(wheel)[2], 2, 1e-4);
  });

  test("a position motor holds its angle against gravity, and wakes for a new target", async () => {
    const motor = { kind: "position", target: 0.5, stiffness: 50_000, damping: 2000 };
    const { world, weight, joint } = await cantilever(
      { kind: "revolute", axis: Z, motor },
      { quality: "precise" },
    );
    run(world, 300);
    expectNear(world.joints.coordinate(joint), 0.5, 0.011);
    expect(world.bodies.isSleeping(weight)).toBe(true);
    world.joints.setMotorTarget(joint, -1);
    run(world, 60);
    expectNear(world.joints.coordinate(joint), -1, 0.011);
  });

  test("a position motor gives way like a spring", async () => {
    const motor = { kind: "position", stiffness: 2000, damping: 400 };
    const { world, joint } = await cantilever({
      kind: "prismatic",
      anchor1: [1, 0, 0],
      axis: [0, 1, 0],
      motor,
    });
    run(world, 120);
    expectNear(world.joints.coordinate(joint), (-20 * G) / 2000, 0.002);
  });

  test.each([
    [{ kind: "prismatic", axis: [0, 1, 0], limits: [-0.3, 1] }, "x", -0.3, 0],
    [{ kind: "revolute", axis: Z, limits: [-30 * DEGREE, 0] }, "rx", -30 * DEGREE, 0],
    [{ kind: "cone_twist", twist: [0, 0], swing: [1, 20 * DEGREE] }, "rz", -20 * DEGREE, 0],
    [{ kind: "generic", free: ["y", "rx"], limits: { y: [-2, 0] } }, "y", -2, 0],
  ])(
    "a $kind joint comes to rest on its limit, which carries the weight",
    async (description, axis, limit) => {
      const { world, weight, joint } = await cantilever(description);
      run(world, 180);
      expectNear(world.joints.coordinate(joint, axis), limit, 0.002);
      expect(world.joints.anchorError(joint)).toBeLessThan(0.001);
      const { force, torque } = world.joints.load(joint);
      expectNear(force, 20 * G, 2);
      expectNear(
        torque,
        20 * G * (world.bodies.position(weight)[0] - world.joints.anchors(joint)[1][0]),
        2,
      );
    },
  );

  test("jointed bodies collide only if asked to", async () => {
    for (const contacts of [false, true]) {
      const { world, floor } = await flooredWorld();
      const slider = put(world, box(1), [0, 0.6, 0]);
      world.joints.create(floor, slider, { kind: "prismatic", axis: [0, 1, 0], contacts });
      run(world, 40);
      expect(world.bodies.position(slider)[1] > 0.4).toBe(contacts);
    }
  });
});

describe("loads, which lean on Rapier's private layout", () => {
  test("cantilevers hold without sag, and each reads its own weight and moment", async () => {
    const world = await emptyWorld();
    const made = [5, 20, 1, 50].map((mass, z) => {
      const weight = put(world, box(0.4), [2, 0, z], {}, { mass });
      return {
        mass,
        weight,
        joint: world.joints.create(null, weight, { kind: "fixed", anchor1: [1, 0, z] }),
      };
    });
    world.step();
    world.joints.remove(made.shift().joint);
    run(world, 120);
    for (const { mass, weight, joint } of made) {
      expectNear(world.bodies.position(weight)[1], 0, 1e-5);
      expectNear(world.joints.load(joint).force, mass * G, 0.001 * mass * G);
      expectNear(world.joints.load(joint).torque, mass * G, 0.001 * mass * G);
    }
  });

  test.each(["spherical", "revolute"])(
    "a swinging %s joint reads the force of Newton's law",
    async (kind) => {
      const { world, weight, joint } = await cantilever({ kind, axis: Z });
      run(world, 10);
      for (let step = 0; step < 60; step++) {
        const before = world.bodies.velocity(weight);
        const start = world.joints.load(joint).force;
        world.step();
        const pull = world.bodies
          .velocity(weight)
          .map((v, i) => 20 * ((v - before[i]) / world.dt + (i === 1 ? G : 0)));
        expectNear((start + world.joints.load(joint).force) / 2, Math.hypot(...pull), 10);
      }
    },
  );
});

describe("breaking", () => {
  test.each([
    [{ break_force: 200 }, false],
    [{ break_force: 190 }, true],
    [{ break_torque: 200 }, false],
    [{ break_torque: 190 }, true],
  ])("under 196 N and 196 N·m, %j breaks: %s", async (limit, isBroken) => {
    const { world, weight, joint } = await cantilever({ kind: "fixed", ...limit });
    run(world, 60);
    expect(world.joints.has(joint)).toBe(!isBroken);
    expect(world.bodies.position(weight)[1] < -1).toBe(isBroken);
    expect(breaks(world)).toMatchObject(
      isBroken ? [{ joint, bodies: [null, weight], frame: 1 }] : [],
    );
  });

  test("a sudden impulse breaks a joint, and reads as its mean force", async () => {
    const { world, weight, joint } = await cantilever({ kind: "fixed", break_force: 5000 });
    for (const impulse of [50, 100]) {
      expect(world.joints.has(joint)).toBe(true);
      world.bodies.applyImpulse(weight, [0, -impulse, 0]);
      run(world, 10);
    }
    expectNear(breaks(world)[0].force, 100 * 60 + 20 * G, 10);
  });

  test("a dropped box breaks a shelf that holds it when it is laid down", async () => {
    for (const height of [0.4, 3]) {
      const { world, joint } = await cantilever({ kind: "fixed", break_force: 3500 });
      put(world, box(0.4), [1, height, 0], {}, { mass: 20 });
      run(world, 90);
      expect(world.joints.has(joint)).toBe(height < 1);
    }
  });

  test("a blow reaches a joint through the bodies in between", async () => {
    const { world, weight, joint } = await cantilever({ kind: "fixed", break_force: 3000 });
    const tip = put(world, box(0.4), [2, 0, 0], {}, { mass: 5 });
    world.joints.create(weight, tip, { kind: "fixed", anchor1: [0.5, 0, 0] });
    run(world, 10);
    world.bodies.applyImpulse(tip, [100, 0, 0]);
    world.step();
    expect(breaks(world)).toMatchObject([{ joint }]);
  });

  test("490 N of friction on each of two sliding bodies is not taken for a load", async () => {
    const { world } = await flooredWorld();
    const [a, b] = [0, 1.5].map((x) =>
      put(world, box(1, 0.1, 1), [x, 0.05, 0], { velocity: [8, 0, 3] }, { mass: 100 }),
    );
    const joint = world.joints.create(a, b, {
      kind: "spherical",
      anchor1: [0.75, 0, 0],
      break_force: 400,
    });
    run(world, 30);
    expectNear(Math.hypot(...world.bodies.velocity(a)), Math.hypot(8, 3) - 0.25 * G, 0.05);
    expect(world.joints.has(joint)).toBe(true);
  });
});

test.each([
  [{ kind: "hinge" }, "kind"],
  [{ kind: "revolute", axis: [0, 0, 0] }, "axis"],
  [{ kind: "revolute", limits: [1, -1] }, "limits"],
  [{ kind: "fixed", motor: { kind: "velocity" } }, "motor"],
  [{ kind: "generic", free: ["x"], limits: { ry: [0, 1] } }, "limits.ry"],
  [{ kind: "prismatic", motor: { kind: "position", damping: 1 } }, "motor.stiffness"],
  [{ kind: "fixed", break_force: Number.NaN }, "break_force"],
])("refuses the joint %j", async (description, path) => {
  const { world, floor } = await flooredWorld();
  const create = () => world.joints.create(null, floor, description);
  expectRefused(world, create, { code: "INVALID_ARGUMENT", path });
  expect(world.joints.all()).toEqual([]);
});

describe("a hinge that turns far", () => {
  async function door(limits, motor) {
    const world = await emptyWorld({ gravity: [0, 0, 0] });
    const body = put(world, box(1), [0, 0, 0], {}, { mass: 6 });
    const range = limits?.map((degrees) => degrees * DEGREE);
    const joint = world.joints.create(null, body, {
      kind: "revolute",
      axis: Z,
      limits: range,
      motor,
    });
    // The angle by its own spin, so that no wrapping can hide in it.
    let turned = 0;
    const turn = (steps) =>
      run(world, steps, () => {
        turned += world.bodies.angularVelocity(body)[2] * world.dt;
        if (limits) expectNear(world.joints.coordinate(joint), turned, 0.8);
      });
    return { world, body, joint, turn };
  }

  test.each([
    [0, 170],
    [0, 180],
    [-180, 180],
    [0, 270],
    [-10, 345],
    [-270, 270],
    [-360, 360],
    [-100, 900],
  ])("stops at %d° and at %d°, and its coordinate runs through all between", async (low, high) => {
    const { world, joint, turn } = await door([low, high], {
      kind: "velocity",
      target: 8,
      max_force: 40,
    });
    turn(150);
    expectNear(world.joints.coordinate(joint), high * DEGREE, 0.1 * DEGREE);
    world.joints.setMotorTarget(joint, -8);
    turn(160);
    expectNear(world.joints.coordinate(joint), low * DEGREE, 0.1 * DEGREE);
  });

  test.each([
    [115, 515],
    [-515, -115],
    [170, 700],
  ])("that starts outside %d° to %d° is brought inside", async (low, high) => {
    const { world, joint } = await door([low, high]);
    run(world, 90);
    const angle = world.joints.coordinate(joint) / DEGREE;
    expect(angle).toBeGreaterThan(low - 0.1);
    expect(angle).toBeLessThan(high + 0.1);
  });

  test("stops there at the fastest spin too, in every fork", async () => {
    const { world, body, joint } = await door([-180, 540]);
    world.bodies.setAngularVelocity(body, [0, 0, 45]);
    run(world, 6);
    await expectForksAgree(world, 30);
    expect(world.joints.coordinate(joint)).toBeGreaterThan(400 * DEGREE);
    expect(world.joints.coordinate(joint)).toBeLessThan(541 * DEGREE);
  });

  test("has a position motor that goes the long way to its target", async () => {
    const motor = { kind: "position", target: 300 * DEGREE, stiffness: 100, damping: 20 };
    const { world, joint, turn } = await door([-350, 350], motor);
    turn(120);
    expectNear(world.joints.coordinate(joint), 300 * DEGREE, DEGREE);
  });

  test("without limits has a coordinate within half a turn", async () => {
    const { world, joint, turn } = await door(undefined, { kind: "velocity", target: 4 });
    turn(60);
    expectNear(world.joints.coordinate(joint), 4 - 2 * Math.PI, 0.01);
  });
});

describe("a torque in a scene", () => {
  test.each([
    ["revolute", 1 / 1 + 1 / 2],
    ["prismatic", 1 / 6 + 1 / 12],
  ])("drives the two bodies of a %s joint apart, as its velocity tells", async (kind, mobility) => {
    const batch = await open({
      kind: "spatial",
      physics: { gravity: [0, 0, 0] },
      bodies: [6, 12].map((mass) => ({
        name: `of${mass}`,
        velocity: [0, 0, 5],
        colliders: [{ shape: box(1), mass }],
      })),
      joints: [{ name: "link", kind, body1: "of6", body2: "of12", axis: Z }],
      agents: [{ body: "of6", actions: [{ kind: "joint_torque", joint: "link", range: [-9, 9] }] }],
      measures: [{ name: "rate", kind: "joint_velocity", joint: "link" }],
    });
    batch.step([-3], 30);
    const { metrics, bodies } = coast(batch, 10);
    expectNear(metrics.rate, -3 * 0.5 * mobility, 0.001);
    expectNear([bodies[0].wz + 2 * bodies[1].wz, bodies[0].vz + 2 * bodies[1].vz], [0, 15], 0.001);
  });
});
