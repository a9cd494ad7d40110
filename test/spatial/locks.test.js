import { expect, test } from "vitest";
import { fromAxisAngle } from "worldfork/spatial";
import { coast, open } from "../support/worlds.js";
import {
  box,
  expectForksAgree,
  expectNear,
  expectRefused,
  flooredWorld,
  put,
  run,
  sphere,
} from "./support.js";

const IN_PLANE = ["z", "rx", "ry"];

test("a body that is locked into a plane stays in it, whatever hits it", async () => {
  const { world } = await flooredWorld();
  const start = { locks: IN_PLANE, velocity: [2, 0, 3], angular_velocity: [1, 2, 3] };
  const body = put(world, box(1, 0.3, 0.6), [0, 2, 0], start, {
    rotation: fromAxisAngle([1, 1, 0], 0.6),
  });
  put(world, sphere(0.3), [0.3, 2.1, -2], { velocity: [2, 0, 30], ccd: true });
  world.bodies.applyImpulse(body, [0, 50, 500], [0.5, 2.2, 0.1]);
  run(world, 30);
  world.bodies.setVelocity(body, [1, 0, 4]);
  world.bodies.setAngularVelocity(body, [5, 5, 5]);
  await expectForksAgree(world, 60);
  const { position, rotation } = world.bodies.pose(body);
  expectNear([position[2], rotation[0], rotation[1]], [0, 0, 0], 1e-5);
  expect(position[0]).toBeGreaterThan(0.5);
  expect(Math.abs(rotation[2])).toBeGreaterThan(0.01);
});

test("each lock holds its own axis alone", async () => {
  const axes = ["x", "y", "z", "rx", "ry", "rz"];
  const { world } = await flooredWorld({ gravity: [0, 0, 0] });
  for (const [index, axis] of axes.entries()) {
    const body = put(world, sphere(1), [9 * index, 9, 0], { locks: [axis] }, { mass: 1 });
    world.bodies.applyImpulse(body, [1, 1, 1]);
    world.bodies.applyTorqueImpulse(body, [0.4, 0.4, 0.4]);
    world.step();
    const motion = [...world.bodies.velocity(body), ...world.bodies.angularVelocity(body)];
    expectNear(
      motion,
      axes.map((each) => Number(each !== axis)),
      1e-4,
    );
  }
  expectRefused(world, () => put(world, box(1), [0, 0, 0], { locks: ["w"] }), { path: "locks[0]" });
});

test("the noise and the varied starts of a scene keep to its locks", async () => {
  const bodies = [{ locks: IN_PLANE, colliders: [{ shape: box(1) }] }];
  const batch = await open({ kind: "spatial", bodies });
  batch.command({ type: "noise", sigma: 0.1, seed: 1 });
  const { x, z, qx, qy, qz } = coast(batch, 5).bodies[0];
  expect([z, qx, qy].map(Math.abs)).toEqual([0, 0, 0]);
  expect(Math.abs(x * qz)).toBeGreaterThan(0);
});
