/** Large fixed surfaces, of which the solver holds only the tiles that bodies are near. */
import { expect, test } from "vitest";
import { fromAxisAngle } from "worldfork/spatial";
import { times } from "../support/numbers.js";
import { owned } from "../support/worlds.js";
import {
  box,
  emptyWorld,
  expectForksAgree,
  expectNear,
  G,
  heightfield,
  put,
  run,
  sphere,
} from "./support.js";

const hills = (x, z) => 0.8 * Math.sin(x / 9) * Math.cos(z / 7);

async function level(shape = heightfield(64, 0.5), collider = {}, body = {}) {
  const world = await emptyWorld();
  const ground = put(world, shape, [0, 0, 0], { type: "fixed", ...body }, collider);
  return { world, ground, solid: world.bodies.colliders(ground)[0] };
}

test("the solver's state grows with the ground that bodies are near, not with the level or their past", async () => {
  const sizes = [];
  for (const cells of [48, 192]) {
    const { world } = await level(heightfield(cells, 0.5), { friction: 0 });
    put(
      world,
      box(0.5),
      [-9, 0.25, 0],
      { velocity: [cells === 48 ? 0 : 20, 0, 0] },
      { friction: 0 },
    );
    run(world, 129);
    sizes.push(world.core.engine.save().bytes.length);
  }
  expect(sizes[1]).toBeLessThan(3 * sizes[0]);
});

test("a crate that crosses many tiles meets the level once, and leaves it once", async () => {
  const { world, ground, solid } = await level(undefined, { friction: 0 });
  const crate = put(
    world,
    box(1),
    [-14, 0.5, 0],
    { velocity: [10, 0, 1] },
    { friction: 0, collision_events: true },
  );
  run(world, 100);
  expect(world.bodies.contacts(crate)).toMatchObject([{ otherCollider: solid, otherBody: ground }]);
  expect(world.bodies.contacts(ground)).toMatchObject([{ otherBody: crate }]);
  expectNear(world.bodies.contacts(crate)[0].normal, [0, -1, 0], 1e-3);
  run(world, 160);
  expect(world.drainEvents()).toMatchObject([
    { type: "collisionStarted", bodies: [ground, crate] },
    { type: "collisionStopped", bodies: [ground, crate] },
  ]);
});

test("a force is that of all tiles together, and so is what reaches a threshold", async () => {
  for (const [threshold, count] of [
    [900, 1],
    [1100, 0],
  ]) {
    const { world } = await level();
    put(world, box(6, 0.2, 6), [0, 0.1, 0], {}, { mass: 100, contact_force_threshold: threshold });
    run(world, 20);
    const forces = world
      .drainEvents()
      .filter(({ frame }) => frame === 20)
      .map(({ force }) => force);
    expect(forces).toEqual(times(count, () => expect.closeTo(100 * G, -1)));
  }
});

test("queries see all of it, wherever it has been put", async () => {
  const { world, ground, solid } = await level(heightfield(64, 0.5, hills));
  const { queries } = world;
  for (const [lift, steps] of [
    [0, 0],
    [0, 1],
    [5, 0],
    [5, 1],
  ]) {
    if (lift && !steps) world.bodies.setPose(ground, { position: [0, lift, 0] });
    run(world, steps);
    const top = [12, lift + hills(12, -9), -9];
    const above = [12, 20, -9];
    expect(queries.raycastAll(above, [0, -1, 0])).toMatchObject([
      { collider: solid, body: ground },
    ]);
    expectNear(queries.raycast(above, [0, -1, 0]).point, top, 1e-4);
    expectNear(queries.shapeCast(sphere(0.1), { position: above }, [0, -1, 0]).point, top, 0.02);
    expectNear(queries.closestPoint([12, top[1] + 0.1, -9]).point, top, 0.02);
    expect(queries.overlap(sphere(0.1), { position: top })).toEqual([solid]);
    expect(queries.overlap(sphere(0.1), { position: [0, lift + 0.5, 0] })).toEqual([]);
  }
});

test("a turned level stops a bullet from afar, and a ball that a bat has just hit", async () => {
  const { world } = await level(undefined, {}, { rotation: fromAxisAngle([0, 0, 1], Math.PI / 2) });
  const free = { gravity_scale: 0, ccd: true };
  const bullet = put(world, sphere(0.02), [-60, 9, 9], { ...free, velocity: [390, 0, 0] });
  const ball = put(world, sphere(0.1), [-3, -9, -9], free, { restitution: 1 });
  const bat = put(
    world,
    box(0.1, 1, 1),
    [-5, -9, -9],
    { type: "kinematic", velocity: [60, 0, 0] },
    { restitution: 1 },
  );
  run(world, 30, (step) => step === 2 && world.bodies.remove(bat));
  for (const body of [bullet, ball]) expect(world.bodies.position(body)[0]).toBeLessThan(0);
});

test("a body that sleeps on it keeps its ground, and falls when the level goes", async () => {
  const { world, ground } = await level();
  const crate = put(world, box(1), [9, 0.5, 9], {}, { collision_events: true });
  run(world, 140);
  expect(world.bodies.isSleeping(crate)).toBe(true);
  put(world, sphere(0.3), [9, 1.6, 9], { velocity: [0, -10, 0] });
  run(world, 30, () => expectNear(world.bodies.position(crate)[1], 0.5, 0.03));
  world.drainEvents();
  world.bodies.remove(ground);
  await expectForksAgree(world, 30);
  expect(world.bodies.position(crate)[1]).toBeLessThan(0);
  expect(world.drainEvents()).toContainEqual(
    expect.objectContaining({ type: "collisionStopped", bodies: [ground, crate] }),
  );
});

test("it keeps its layers, lets through what ignores it, and is noticed by a kinematic sensor", async () => {
  const { world, ground } = await level(undefined, { layers: { filter: 1 } });
  const [held, layered, ignored] = [1, 2, 1].map((membership, i) =>
    put(world, box(1), [2 * i, 0.5, 0], {}, { layers: { membership } }),
  );
  world.step();
  world.bodies.ignore(ground, ignored);
  put(
    world,
    sphere(0.5),
    [-9, 1, 0],
    { type: "kinematic", velocity: [0, -3, 0] },
    { sensor: true },
  );
  run(world, 40);
  expect([held, layered, ignored].map((body) => world.bodies.position(body)[1] > 0)).toEqual([
    true,
    false,
    false,
  ]);
  expect(world.drainEvents().map(({ type, sensor }) => [type, sensor])).toEqual([
    ["collisionStarted", true],
    ["collisionStopped", true],
  ]);
});

test("it can become a lift, and fixed again", async () => {
  const { world, ground } = await level(heightfield(16, 1));
  const crate = put(world, box(1), [3, 0.5, 3]);
  run(world, 5);
  world.bodies.setType(ground, "kinematic");
  world.bodies.setVelocity(ground, [0, 1, 0]);
  run(world, 60);
  world.bodies.setType(ground, "fixed");
  await expectForksAgree(world, 40);
  expectNear(world.bodies.position(crate), [3, 1.5, 3], 0.02);
});

test("forks, files and snapshots go on alike while bodies come to new tiles and leave old ones", async () => {
  const { world } = await level(heightfield(96, 0.5, hills));
  for (let i = 0; i < 6; i++)
    put(
      world,
      i % 2 ? box(0.6) : sphere(0.3),
      [i - 15, 1.5, 2 * i],
      { velocity: [12, 0, -i] },
      { collision_events: true },
    );
  world.ragdolls.create({ position: [0, 1.2, -5] });
  run(world, 20);
  const ring = times(30, () => {
    world.step();
    return [world.snapshot(), world.hash()];
  });
  const other = owned(world.fork());
  for (const [snapshot, hash] of ring.toReversed()) {
    other.restore(snapshot);
    expect(other.hash()).toBe(hash);
  }
  await expectForksAgree(world, 30);
});
