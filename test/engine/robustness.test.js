import fc from "fast-check";
import { expect, test } from "vitest";
import { createBatch, loadScene } from "worldfork";
import { points, times } from "../support/numbers.js";
import { actionSource, box, coast, open } from "../support/worlds.js";

const RUNS = Number(process.env.PROPERTY_RUNS ?? 1);
const between = (min, max) =>
  fc.integer({ min: 0, max: 1e6 }).map((n) => min + ((max - min) * n) / 1e6);
/** The ends of a range, where things overflow, and magnitudes all through it. */
const across = (min, max) =>
  fc.oneof(
    fc.constantFrom(min, max),
    between(-6, 0).map((power) => Math.max(min, max * 10 ** power)),
  );
const polar = (length, angle) => [length * Math.cos(angle), length * Math.sin(angle)];

const shapes = (size) =>
  fc.oneof(
    size.map((radius) => ({ radius })),
    fc
      .tuple(size, fc.integer({ min: 3, max: 9 }), between(0.1, 1))
      .map(([radius, sides, flat]) => ({
        vertices: times(sides, (i) => {
          const [x, y] = polar(1.01 * radius, (2 * Math.PI * i) / sides);
          return [x, y * flat];
        }),
      })),
  );

/** Checks so many `runs` of scenes, times PROPERTY_RUNS. */
const forScenes = (scenes, { runs, ...options }, check) =>
  fc.assert(fc.asyncProperty(scenes, check), { numRuns: runs * RUNS, ...options });

/** Steps four worlds frame by frame, and hands each body of each to `check`. */
async function watch(source, frames, check) {
  const scene = await loadScene(source);
  const batch = await createBatch(scene, { worlds: 4 });
  const draw = actionSource(scene, 1);
  for (let frame = 0; frame < frames; frame++) {
    const { reward } = batch.step(draw(4), 1);
    if (!reward.every(Number.isFinite)) expect.fail(`The reward is ${reward}.`);
    for (let world = 0; world < 4; world++) {
      for (const [index, body] of batch.inspect(world).bodies.entries()) {
        const isSound =
          Object.values(body).every(Number.isFinite) && scene.walls.contains([body.x, body.y]);
        if (!isSound || (check && !check(body, index, scene))) {
          expect.fail(`Frame ${frame}, body ${index}: ${JSON.stringify(body)}`);
        }
      }
    }
  }
  expect(batch.observe().every(Number.isFinite)).toBe(true);
  // Whatever the engine writes, it must take back.
  batch.deserialize(batch.serialize());
  batch.dispose();
}

const launched = (position, size = between(0.01, 1)) =>
  fc
    .record({
      shape: shapes(size),
      velocity: fc
        .tuple(between(0, 500), between(-Math.PI, Math.PI))
        .map(([speed, angle]) => polar(speed, angle)),
      omega: between(-50, 50),
      restitution: between(0, 1),
      friction: between(0, 2),
      mass: fc.constantFrom(0.1, 1, 100),
    })
    .map(({ shape, ...body }) => ({
      ...shape,
      ...body,
      position,
      drag: 0,
      controlled: true,
      thrust: 500,
    }));

/** A wall 2 cm thick. It leaves a slit of 1 mm at each end: too narrow for any centre. */
const thinWall = (x, height) => [
  [x, 0.001],
  [x + 0.02, 0.001],
  [x + 0.02, height - 0.001],
  [x, height - 0.001],
];

const clocks = fc.record({ dt: fc.constantFrom(1 / 60, 0.1), substeps: fc.constantFrom(1, 4) });

test("no body leaves a star of sharp corners, near the origin or 4 km from it", async () => {
  const star = fc
    .tuple(fc.integer({ min: 3, max: 24 }), fc.constantFrom(30, 4060))
    .chain(([tips, c]) =>
      fc.record({
        size: fc.constant([4096, 4096]),
        boundary: fc.constant(
          times(2 * tips, (i) => polar(i % 2 ? 4 : 28, (Math.PI * i) / tips).map((v) => v + c)),
        ),
        physics: clocks,
        bodies: fc.tuple(launched([c - 1, c]), launched([c + 1, c]), launched([c, c + 1.5])),
      }),
    );
  await forScenes(star, { seed: 1, runs: 60 }, (scene) => watch(scene, 60));
});

test("no body passes a wall 2 cm thick", async () => {
  const scenes = fc.record({
    size: fc.constant([20, 10]),
    holes: fc.constant([thinWall(10, 10)]),
    physics: clocks,
    bodies: fc.tuple(launched([8, 3]), launched([8, 7])),
  });
  await forScenes(scenes, { seed: 2, runs: 60 }, (scene) => watch(scene, 60, ({ x }) => x < 10));
});

test("a circle never sinks far into a wall", async () => {
  const circle = fc
    .tuple(launched([12, 10]), between(0.05, 2))
    .map(([{ vertices, ...body }, radius]) => ({ ...body, radius }));
  const scenes = fc.record({
    boundary: fc.constant(
      points("1,9 60,10 5,20 14,40 2,30").map(([x, y]) => [x, y - 4 * (x < 2)]),
    ),
    bodies: fc.tuple(circle),
  });
  const isClear = ({ x, y }, index, { walls, spec }) =>
    walls.distance([x, y]) > 0.85 * spec.bodies[index].radius;
  await forScenes(scenes, { seed: 3, runs: 60 }, (scene) => watch(scene, 90, isClear));
});

test("a body 1000 times heavier cannot shove another through a thin wall or out of a corner", async () => {
  const scenes = fc
    .tuple(
      shapes(between(0.05, 0.6)),
      shapes(between(0.5, 2)),
      between(1, 500),
      between(-0.5, 0.5),
      fc.boolean(),
    )
    .map(([light, heavy, speed, offset, inCorner]) => ({
      size: [40, 20],
      ...(inCorner
        ? {
            boundary: points("1,1 24,10 1,19"),
          }
        : { holes: [thinWall(20, 20)] }),
      bodies: [
        { ...light, position: [19.3, 10] },
        {
          ...heavy,
          position: [12, 10 + offset],
          velocity: [speed, 0],
          mass: 1000,
          controlled: true,
          thrust: 1e5,
        },
      ],
    }));
  const staysLeft = ({ x }, _, { spec }) => x < (spec.holes.length > 0 ? 20 : 24);
  await forScenes(scenes, { seed: 4, runs: 60 }, (scene) => watch(scene, 90, staysLeft));
});

test("a heavy box that pins a light one to a wall does not crush it", async () => {
  const batch = await open({
    bodies: [
      { position: [63.5, 20], vertices: box(0.5) },
      { position: [55, 20], vertices: box(1), velocity: [200, 0], mass: 1000 },
    ],
  });
  for (let frame = 0; frame < 120; frame++) {
    const [light, heavy] = coast(batch, 1).bodies;
    expect(light.x).toBeLessThan(63.6);
    expect(light.x - heavy.x).toBeGreaterThan(1.35);
  }
});

test("no state turns non-finite at the ends of every range", { tags: "slow" }, async () => {
  const signed = (max) =>
    fc.tuple(across(0, max), fc.constantFrom(-1, 1)).map(([size, sign]) => size * sign);
  const pair = (value) => fc.tuple(value, value);
  const multipliers = fc.dictionary(
    fc.constantFrom("thrust", "torque", "throttle", "steering", "brake", "force_x", "thruster_0"),
    across(0, 10),
  );
  const actuator = fc.oneof(
    fc.record({ kind: fc.constantFrom("vector", "holonomic"), action_multipliers: multipliers }),
    fc.record({
      kind: fc.constant("kart"),
      wheelbase: across(0.01, 100),
      steering_limit: across(0.01, 1.4),
      lateral_grip: across(0, 100),
      yaw_response: across(0, 100),
      brake_deceleration: across(0, 1000),
      action_multipliers: multipliers,
    }),
    fc.record({
      kind: fc.constant("thrusters"),
      thrusters: fc.array(fc.record({ position: pair(signed(1e5)), force: across(0, 1e5) }), {
        minLength: 1,
        maxLength: 3,
      }),
      action_multipliers: multipliers,
    }),
  );
  const offCentre = fc.constant({
    vertices: points("1,1 2,1 1,2"),
  });
  const place = fc.oneof(fc.constant([2, 2]), pair(between(0.002, 3.998)));
  const body = fc
    .tuple(
      fc.oneof(shapes(across(0.01, 99)), offCentre),
      fc.record({
        position: place,
        velocity: pair(signed(1e9)),
        angle: signed(1e4),
        omega: signed(1000),
        mass: across(0.001, 1e5),
        inertia: fc.option(across(1e-6, 1e12)),
        drag: across(0, 100),
        angular_drag: across(0, 100),
        thrust: across(0, 1e5),
        torque: across(0, 1e5),
        restitution: across(0, 1),
        friction: across(0, 2),
        controlled: fc.boolean(),
        cargo: fc.boolean(),
        respawn: fc.boolean(),
        actuator,
      }),
    )
    .map(([shape, rest]) => ({ ...shape, ...rest }));
  const zones = fc.array(fc.record({ position: place, radius: across(0.01, 1000) }), {
    maxLength: 2,
  });
  const scenes = fc.record({
    task: fc.constantFrom("navigation", "harvest", "tandem"),
    size: pair(across(4, 4096)),
    physics: fc.record({
      dt: across(1e-4, 0.1),
      substeps: fc.constantFrom(1, 4),
      solver_iterations: fc.constantFrom(1, 8, 32),
    }),
    environment: fc.record({ flight: fc.boolean(), downward_gravity: across(0, 1000) }),
    gravity: fc.array(
      fc.record({
        position: fc.oneof(place, pair(signed(1e9))),
        strength: signed(1e5),
        softening: across(0.01, 1000),
      }),
      { maxLength: 2 },
    ),
    bodies: fc.array(body, { minLength: 2, maxLength: 5 }),
    tethers: fc.array(
      fc.record({
        b: fc.constantFrom(-1, 1),
        rest_length: across(0, 1e4),
        stiffness: across(0, 1e6),
        damping: across(0, 1e5),
        break_force: across(0, 1e12),
        hook_range: across(0, 1000),
        automatic: fc.boolean(),
      }),
      { maxLength: 2 },
    ),
    hook_mass: across(0.01, 100),
    keep_delivered_rocks: fc.boolean(),
    respawn_seconds: across(0, 1e4),
    bases: zones,
    gates: zones,
    pickups: zones,
  });
  await forScenes(scenes, { seed: 5, runs: 400, endOnFailure: true }, (scene) => watch(scene, 20));
});

test("4096 bodies collide as they would in pairs", async () => {
  const bodies = times(4096, (i) => ({
    position: [5 + 10 * (i % 32) + 3 * (i >= 2048), 5 + 4 * (Math.floor(i / 32) % 64)],
    velocity: [i < 2048 ? 6 : 0, 0],
    restitution: 1,
    drag: 0,
  }));
  const batch = await open({ size: [330, 270], bodies });
  const speeds = coast(batch, 30).bodies.map(({ vx }) => Math.round(vx));
  expect(speeds).toEqual(bodies.map((_, i) => (i < 2048 ? 0 : 6)));
});

test("a heap of bodies on one spot still runs", async () => {
  const bodies = times(400, (i) => ({
    position: [10, 10],
    ...(i % 4 === 0 && { vertices: box(0.4) }),
  }));
  await watch({ size: [20, 20], bodies }, 3);
});
