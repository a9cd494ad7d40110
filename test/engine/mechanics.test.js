import { describe, expect, test } from "vitest";
import { points } from "../support/numbers.js";
import { box, coast, open } from "../support/worlds.js";

const ideal = { drag: 0, angular_drag: 0, friction: 0, restitution: 1 };
const flight = { environment: { flight: true } };

/** Momentum, angular momentum about the origin, and kinetic energy. */
function totals(batch) {
  const sums = { px: 0, py: 0, spin: 0, energy: 0 };
  batch.inspect(0).bodies.forEach(({ x, y, vx, vy, omega }, i) => {
    const { mass, inertia } = batch.scene.spec.bodies[i];
    sums.px += mass * vx;
    sums.py += mass * vy;
    sums.spin += mass * (x * vy - y * vx) + inertia * omega;
    sums.energy += (mass * (vx * vx + vy * vy) + inertia * omega * omega) / 2;
  });
  return sums;
}

describe("impacts", () => {
  test("a head-on elastic collision gives the textbook speeds", async () => {
    const batch = await open({
      bodies: [
        { ...ideal, position: [20, 20], velocity: [6, 0], mass: 3 },
        { ...ideal, position: [24, 20], velocity: [-2, 0], mass: 1 },
      ],
    });
    const [heavy, light] = coast(batch, 60).bodies;
    expect(heavy.vx).toBeCloseTo(2, 4);
    expect(light.vx).toBeCloseTo(10, 4);
    // They meet after 3/8 s, at 22.25 and 23.25.
    expect(heavy.x).toBeCloseTo(23.5, 1);
    expect(light.x).toBeCloseTo(29.5, 1);
  });

  test.each([
    ["circles", {}, {}],
    ["a circle and a polygon", {}, { vertices: box(0.8, 0.5), angle: 0.4 }],
    ["polygons", { vertices: box(0.5), omega: 2 }, { vertices: box(0.8, 0.5), angle: 0.4 }],
  ])("a glancing elastic collision of %s keeps momentum and energy", async (_, one, other) => {
    const batch = await open({
      bodies: [
        { ...ideal, ...one, position: [20, 20], velocity: [7, 0.5], mass: 2 },
        { ...ideal, ...other, position: [24, 20.6], velocity: [-3, 0] },
      ],
    });
    const before = totals(batch);
    expect(coast(batch, 60).bodies[1].vx).toBeGreaterThan(0);
    const after = totals(batch);
    expect(after.px).toBeCloseTo(before.px, 3);
    expect(after.py).toBeCloseTo(before.py, 3);
    expect(after.spin / before.spin).toBeCloseTo(1, 3);
    expect(after.energy / before.energy).toBeCloseTo(1, 3);
  });

  test("an elastic gas keeps its energy through hundreds of collisions", async () => {
    const bodies = Array.from({ length: 64 }, (_, i) => ({
      ...ideal,
      position: [2 + 2 * (i % 8), 2 + 2 * Math.floor(i / 8)],
      velocity: [12 * Math.sin(7 * i), 12 * Math.cos(3 * i)],
    }));
    const batch = await open({ size: [18, 18], bodies });
    const before = totals(batch).energy;
    coast(batch, 180);
    expect(totals(batch).energy / before).toBeCloseTo(1, 1);
  });

  test.each([0, 0.3, 1])("a wall returns %d of the approach speed", async (restitution) => {
    for (const shape of [{}, { vertices: box(0.5) }]) {
      const batch = await open({
        bodies: [{ ...ideal, ...shape, restitution, position: [60, 20], velocity: [35, 0] }],
      });
      const [body] = coast(batch, 30).bodies;
      expect(body.vx).toBeCloseTo(-35 * restitution, 3);
      expect(body.x).toBeCloseTo(63.5 - 14 * restitution, 1);
      expect(body.omega).toBeCloseTo(0, 3);
    }
  });

  test("two bodies bounce by the lesser restitution", async () => {
    const batch = await open({
      bodies: [
        { ...ideal, position: [20, 20], velocity: [4, 0], restitution: 0.5 },
        { ...ideal, position: [23, 20] },
      ],
    });
    const [one, other] = coast(batch, 60).bodies;
    expect(other.vx - one.vx).toBeCloseTo(2, 4);
  });

  test.each([[{ radius: 0.05 }], [{ vertices: box(0.05) }]])(
    "two bullets at 500 m/s do not pass through each other: %j",
    async (shape) => {
      const batch = await open({
        size: [200, 20],
        bodies: [
          { ...ideal, ...shape, position: [90, 10], velocity: [500, 0] },
          { ...ideal, ...shape, position: [111.3, 10], velocity: [-500, 0] },
        ],
      });
      const [left, right] = coast(batch, 3).bodies;
      expect([left.vx, right.vx].map(Math.round)).toEqual([-500, 500]);
      expect(left.x).toBeLessThan(right.x);
    },
  );

  test("a fast body that just misses a corner and another body flies straight on", async () => {
    const batch = await open({
      size: [200, 20],
      holes: [points("50,9.48 49,5 51,5")],
      bodies: [
        { ...ideal, position: [10, 10], velocity: [480, 0] },
        { ...ideal, position: [71, 11.02] },
      ],
    });
    const [bullet] = coast(batch, 15).bodies;
    expect(bullet).toMatchObject({ y: 10, vx: 480, vy: 0 });
    expect(bullet.x).toBeCloseTo(130, 2);
  });
});

describe("resting and sliding", () => {
  test("a dropped polygon comes to rest on a face, and stays", async () => {
    const batch = await open({
      ...flight,
      bodies: [{ position: [20, 3], angle: 0.5, omega: 1, vertices: box(1, 0.5) }],
    });
    const [settled] = coast(batch, 300).bodies;
    const [later] = coast(batch, 3000).bodies;
    expect(later.y).toBeCloseTo(0.5, 2);
    expect(Math.sin(later.angle)).toBeCloseTo(0, 2);
    expect(later.x).toBeCloseTo(settled.x, 3);
    expect(Math.hypot(later.vx, later.vy, later.omega)).toBeLessThan(1e-4);
  });

  test.each([2, 3, 5])("a stack of %d boxes stands for a minute", async (count) => {
    const bodies = Array.from({ length: count }, (_, i) => ({
      position: [20 + 0.05 * (i % 2), 0.5 + 1.01 * i],
      vertices: box(0.5),
    }));
    const batch = await open({ ...flight, bodies });
    coast(batch, 3600).bodies.forEach(({ x, y, vx, vy, angle }, i) => {
      expect(Math.abs(x - bodies[i].position[0])).toBeLessThan(0.02);
      expect(Math.abs(y - (0.5 + i))).toBeLessThan(0.01);
      expect(Math.abs(angle)).toBeLessThan(0.01);
      expect(Math.hypot(vx, vy)).toBeLessThan(0.01);
    });
  });

  // A floor of 10 cm edges, whose joins must not trip anything.
  const floor = Array.from({ length: 641 }, (_, i) => [i / 10, 1]);
  const tiled = { ...flight, boundary: [...floor, [64, 44], [0, 44]] };

  test("a box slides v²/2μg", async () => {
    const batch = await open({
      ...tiled,
      bodies: [
        { position: [5, 1.25], velocity: [8, 0], drag: 0, friction: 0.4, vertices: box(1, 0.25) },
      ],
    });
    const [body] = coast(batch, 240).bodies;
    expect(body.x - 5).toBeCloseTo(64 / (2 * 0.4 * 9.81), 1);
    expect(body.angle).toBeCloseTo(0, 2);
  });

  test("a sliding disc ends up rolling at two thirds of its speed", async () => {
    const batch = await open({
      ...tiled,
      bodies: [{ ...ideal, position: [5, 1.5], velocity: [9, 0], friction: 0.5 }],
    });
    const [disc] = coast(batch, 180).bodies;
    expect(disc.vx).toBeCloseTo(6, 2);
    expect(disc.omega).toBeCloseTo(-12, 1);
    expect(disc.y).toBeCloseTo(1.5, 2);
  });

  test.each([
    [0.6, 0],
    [0.1, 9.81 * (Math.sin(0.3) - 0.1 * Math.cos(0.3))],
  ])(
    "on a slope of 0.3 rad, a box with friction %d gains %d m/s in a second",
    async (friction, gain) => {
      const position = [30 - 0.5 * Math.sin(0.3), 30 * Math.tan(0.3) + 0.5 * Math.cos(0.3)];
      const batch = await open({
        ...flight,
        boundary: [
          [0, 0],
          [64, 64 * Math.tan(0.3)],
          [64, 44],
          [0, 44],
        ],
        bodies: [{ position, angle: 0.3, drag: 0, friction, vertices: box(0.5) }],
      });
      const [{ vx, vy }] = coast(batch, 60).bodies;
      expect(Math.hypot(vx, vy)).toBeCloseTo(gain, 2);
    },
  );

  test("bodies that start inside each other part without gaining speed", async () => {
    const batch = await open({
      bodies: [
        { position: [20, 20] },
        { position: [20, 20] },
        { position: [20.2, 20.1], vertices: box(0.5) },
      ],
    });
    const [a, b, c] = coast(batch, 60).bodies;
    for (const [one, other] of [
      [a, b],
      [a, c],
      [b, c],
    ]) {
      expect(Math.hypot(one.x - other.x, one.y - other.y)).toBeGreaterThan(0.99);
    }
    expect(totals(batch).energy).toBe(0);
  });
});

describe("tethers", () => {
  const pair = (tether, velocity) => ({
    bodies: [
      { ...ideal, position: [20, 20] },
      { ...ideal, position: [23, 20], velocity },
    ],
    tethers: [{ a: 0, b: 1, damping: 0, stiffness: 100, ...tether }],
  });

  test("a spring breaks at its break force and not below", async () => {
    // Two unit masses that part at v stretch it until the force is v·√(k/2) = 7.07·v.
    const holds = await open(pair({ break_force: 15 }, [2, 0]));
    const breaks = await open(pair({ break_force: 13 }, [2, 0]));
    expect(coast(holds, 60).tethers[0].b).toBe(1);
    expect(coast(breaks, 60).tethers[0].b).toBe(-1);
    expect(totals(holds).px).toBeCloseTo(2, 4);
  });

  /** With nothing to deliver, so its goal is another. */
  const idleHook = (vehicle) => ({
    task: "harvest",
    evaluation: { metric: "survival", target: 1 },
    bodies: [{ controlled: true, ...vehicle }],
  });

  test("a hook hangs a cable's length, plus its stretch, below the tail", async () => {
    const batch = await open({
      ...flight,
      ...idleHook({ position: [20, 30], angle: Math.PI / 2, thrust: 1.25 * 9.81, drag: 5 }),
      tethers: [{ a: 0, rest_length: 2, stiffness: 25 }],
    });
    batch.step([1, 0], 600);
    const [rocket, hook] = batch.inspect(0).bodies;
    expect(rocket.y - hook.y).toBeCloseTo(0.5 + 2 + (0.25 * 9.81) / 25, 2);
  });

  test("a cable goes slack instead of pushing", async () => {
    const batch = await open({
      ...idleHook({ position: [20, 20], drag: 0, actuator: { kind: "holonomic" } }),
      tethers: [{ a: 0, rest_length: 3 }],
    });
    batch.step([-1, 0, 0], 20);
    expect(batch.inspect(0).bodies[1]).toMatchObject({ x: 16.5, vx: 0 });
  });
});

test("speed and spin stop at their caps", async () => {
  const batch = await open({
    size: [4096, 4096],
    bodies: [{ position: [2000, 2000], controlled: true, mass: 0.001, thrust: 1e5, torque: 1e5 }],
  });
  batch.step([1, 1], 5);
  const [{ vx, vy, omega }] = batch.inspect(0).bodies;
  expect(Math.hypot(vx, vy)).toBeCloseTo(1000, 1);
  expect(omega).toBe(1000);
});
