import {
  Box3,
  BoxGeometry,
  Group,
  Object3D,
  PlaneGeometry,
  Quaternion,
  TorusGeometry,
  Vector3,
} from "three";
import { expect, test } from "vitest";
import { colliderFromGeometry, DebugLines, Followers, shapeGeometry } from "worldfork/three";
import { errorOf } from "../support/errors.js";
import { points } from "../support/numbers.js";
import { box, emptyWorld, expectNear, flooredWorld, put, run, sphere } from "./support.js";

const DOWN = [0, -1, 0];

test.each([
  box(1, 2, 3),
  sphere(0.5),
  { kind: "capsule", radius: 0.5, height: 1 },
  { kind: "cylinder", radius: 0.5, height: 1 },
  { kind: "cone", radius: 0.5, height: 2 },
  {
    kind: "hull",
    points: points("0,0,0 1,0,0 0,2,0 0,0,3"),
  },
])("the geometry of a $kind has the mass and centre of the shape", async (shape) => {
  const { bodies } = await emptyWorld();
  const [own, drawn] = [{ shape }, colliderFromGeometry(shapeGeometry(shape, 48))].map((collider) =>
    bodies.create({ colliders: [collider] }),
  );
  expectNear(bodies.mass(drawn) / bodies.mass(own), 1, 0.01);
  expectNear(bodies.centerOfMass(drawn), bodies.centerOfMass(own), 0.005);
});

test("a mesh keeps the hole that a hull fills, and a box or sphere encloses the scaled geometry", async () => {
  const ring = new TorusGeometry(2, 0.5).rotateX(Math.PI / 2);
  for (const fit of ["mesh", "hull"]) {
    const world = await emptyWorld();
    world.bodies.create({ type: "fixed", colliders: [colliderFromGeometry(ring, fit)] });
    expect(world.queries.raycast([0, 5, 0], DOWN) === undefined).toBe(fit === "mesh");
    expectNear(world.queries.raycast([2, 5, 0.01], DOWN).distance, 4.5, 0.01);
  }
  const cube = new BoxGeometry(1, 2, 2).translate(1, 0, 0);
  expect(colliderFromGeometry(cube, "box", [3, 1, 1])).toEqual({
    shape: box(3, 2, 2),
    position: [3, 0, 0],
  });
  expect(colliderFromGeometry(cube, "sphere").shape.radius).toBe(1.5);
  expect(colliderFromGeometry(cube, "mesh").shape.vertices).toHaveLength(8);
  expect(colliderFromGeometry(new PlaneGeometry(), "box").shape.size[2]).toBeGreaterThan(0);
  expect(errorOf(() => colliderFromGeometry({})).path).toBe("geometry");
});

test("an object follows its body under any parent, and is hidden while the body is gone", async () => {
  const world = await emptyWorld();
  const ball = put(world, sphere(1), [1, 2, 3], { angular_velocity: [1, 2, 0] });
  const followers = new Followers(world);
  const object = followers.follow(ball, new Object3D());
  new Group().add(object).rotateY(1).translateX(5).scale.setScalar(2);
  run(world, 20);
  followers.update();
  const { position, rotation } = world.bodies.pose(ball);
  expectNear(object.getWorldPosition(new Vector3()).toArray(), position, 1e-5);
  expectNear(
    object.getWorldQuaternion(new Quaternion()).angleTo(new Quaternion(...rotation)),
    0,
    1e-3,
  );
  const kept = world.snapshot();
  world.bodies.remove(ball);
  followers.update();
  expect(object.visible).toBe(false);
  world.restore(kept);
  followers.update();
  expect(object.visible).toBe(true);
});

test("ragdolls and ropes are drawn where they lie", async () => {
  const { world } = await flooredWorld();
  const followers = new Followers(world);
  const ragdoll = world.ragdolls.create({ mode: "kinematic" });
  const figure = followers.ragdoll(ragdoll);
  const line = followers.rope(
    world.ropes.create({ start: [2, 1, 0], end: [4, 1, 0], segments: 4 }),
  );
  run(world, 40);
  followers.update();
  const bounds = [figure, line].map((group) => new Box3().setFromObject(group, true));
  expectNear(
    [bounds[0].min.y, bounds[0].max.y, bounds[1].min.y, bounds[1].max.x],
    [0, 1.8, 0, 4.03],
    0.01,
  );
  expect(followers.bodyOf(figure.getObjectByName("head"))).toBe(
    world.ragdolls.closestBone(ragdoll, [0, 2, 0]).body,
  );
  followers.release(figure);
  expect(followers.bodyOf(figure.children[0])).toBeUndefined();
});

test("debug lines trace colliders and joints as they come and go", async () => {
  const world = await emptyWorld();
  const lines = new DebugLines(world);
  const segments = () => {
    lines.update();
    return lines.geometry.drawRange.count / 2;
  };
  const crate = put(world, box(2), [5, 0, 0]);
  expect(segments()).toBe(12);
  expect(lines.geometry.getAttribute("position").array.slice(0, 3).map(Math.abs).slice(1)).toEqual(
    Float32Array.of(1, 1),
  );
  world.joints.create(crate, put(world, box(1), [0, 0, 0]), { kind: "fixed" });
  expect(segments()).toBe(27);
  world.bodies.remove(crate);
  expect(segments()).toBe(12);
});
