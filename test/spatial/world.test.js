import { describe, expect, test } from "vitest";
import { createWorld, fromAxisAngle } from "worldfork/spatial";
import { errorOf } from "../support/errors.js";
import { points } from "../support/numbers.js";
import {
  box,
  emptyWorld,
  expectNear,
  expectRefused,
  flooredWorld,
  G,
  put,
  run,
  sphere,
} from "./support.js";

const CUBE_CORNERS = [-0.5, 0.5].flatMap((x) =>
  [-0.5, 0.5].flatMap((y) => [-0.5, 0.5].map((z) => [x, y, z])),
);
const SHEET = {
  kind: "mesh",
  vertices: points("-5,0,-5 5,0,-5 5,0,5 -5,0,5"),
  triangles: [
    [0, 2, 1],
    [0, 3, 2],
  ],
};

describe("bodies", () => {
  test.each([
    [box(1, 2, 3), 6, 1],
    [sphere(0.5), Math.PI / 6, 0.5],
    [{ kind: "capsule", radius: 0.5, height: 1 }, Math.PI / 6 + Math.PI / 4, 1],
    [{ kind: "cylinder", radius: 0.5, height: 1 }, Math.PI / 4, 0.5],
    [{ kind: "cone", radius: 0.5, height: 1 }, Math.PI / 12, 0.5],
    [{ kind: "hull", points: CUBE_CORNERS }, 1, 0.5],
  ])("a $kind has the mass of its volume, and stands on a mesh", async (shape, volume, height) => {
    const world = await emptyWorld();
    put(world, SHEET, [0, 0, 0], { type: "fixed" });
    const body = put(world, shape, [1, height + 0.1, 2], {}, { density: 10 });
    expectNear(world.bodies.mass(body), 10 * volume, 1e-4);
    run(world, 20);
    expectNear(world.bodies.position(body), [1, height, 2], 0.01);
  });

  test("falls freely", async () => {
    const world = await emptyWorld();
    const ball = put(world, sphere(0.1), [0, 0, 0], {}, { mass: 2 });
    run(world, 60);
    expect([world.frame, world.time]).toEqual([60, 1]);
    expectNear(world.bodies.velocity(ball), [0, -G, 0], 1e-3);
    expectNear(world.bodies.position(ball)[1], -G / 2, 0.02);
    expectNear(world.bodies.kineticEnergy(ball), G * G, 0.02);
  });

  test("impulses act at once, and forces until they are reset", async () => {
    const world = await emptyWorld({ gravity: [0, 0, 0] });
    const { bodies } = world;
    const ball = put(world, sphere(1), [0, 0, 0], {}, { mass: 5 });
    bodies.applyImpulse(ball, [10, 0, 0], [0, 1, 0]);
    expectNear(bodies.angularVelocity(ball), [0, 0, -5], 1e-5);
    expectNear(bodies.velocityAt(ball, [0, 1, 0]), [7, 0, 0], 1e-5);
    bodies.applyTorqueImpulse(ball, [0, 0, 10]);
    bodies.addForce(ball, [0, 5, 0]);
    bodies.addTorque(ball, [2, 0, 0]);
    run(world, 60);
    bodies.resetForces(ball);
    run(world, 30);
    expectNear(bodies.velocity(ball), [2, 1, 0], 1e-4);
    expectNear(bodies.angularVelocity(ball), [1, 0, 0], 1e-4);
  });

  test("ballast and further colliders move the centre of mass at once", async () => {
    const world = await emptyWorld();
    const body = put(
      world,
      box(1),
      [0, 0, 0],
      { ballast: { mass: 3, center: [0, -1, 0] } },
      { mass: 1 },
    );
    expectNear(world.bodies.centerOfMass(body), [0, -0.75, 0], 1e-6);
    const extra = world.colliders.create(body, { shape: box(1), position: [2, 0, 0], mass: 4 });
    expectNear(world.bodies.centerOfMass(body), [1, -0.375, 0], 1e-6);
    world.colliders.remove(extra);
    expect(world.bodies.mass(body)).toBe(4);
  });

  test("a kinematic body goes where nextPose says, by pose or by velocity, and pushes", async () => {
    const { world } = await flooredWorld();
    const { bodies } = world;
    const pusher = put(world, box(1), [0, 0.5, 0], { type: "kinematic" });
    const crate = put(world, box(1), [1.2, 0.5, 0]);
    for (let step = 1; step <= 60; step++) {
      if (step <= 30) bodies.moveTo(pusher, { position: [step / 60, 0.5, 0] });
      else bodies.setVelocity(pusher, [1, 0, 0]);
      const { position } = bodies.nextPose(pusher);
      world.step();
      expectNear(bodies.position(pusher), position, 1e-5);
    }
    expectNear(bodies.position(pusher), [1, 0.5, 0], 1e-4);
    expectNear(bodies.position(crate)[0], 2, 0.02);
  });

  test("sleeps at rest unless the world forbids it", async () => {
    for (const sleeping of [true, false]) {
      const { world } = await flooredWorld({ sleeping });
      const crate = put(world, box(1), [0, 0.5, 0]);
      run(world, 200);
      expect(world.bodies.isSleeping(crate)).toBe(sleeping);
    }
  });

  test("only with ccd does a bullet hit a thin moving plate", async () => {
    for (const ccd of [false, true]) {
      const world = await emptyWorld({ gravity: [0, 0, 0] });
      put(world, box(0.02, 2, 2), [7.5, 0, 0], {}, { mass: 1000 });
      const bullet = put(world, sphere(0.02), [0, 0, 0], { velocity: [300, 0, 0], ccd });
      run(world, 5);
      expect(world.bodies.position(bullet)[0] < 8).toBe(ccd);
    }
  });
});

describe("layers", () => {
  const layers = Array.from({ length: 32 }, (_, i) => `layer${i}`);

  test("each of 32 layers holds only what its filter names", async () => {
    const world = await emptyWorld({ layers });
    const drop = (layer, x, filter) =>
      put(world, sphere(0.2), [x, 0.3, layer], {}, { layers: { filter } });
    const pairs = layers.map((name, i) => {
      const membership = [name];
      put(world, box(4, 0.2, 0.8), [0, 0, i], { type: "fixed" }, { layers: { membership } });
      const others = layers.filter((other) => other !== name);
      return [drop(i, -1, membership), drop(i, 1, others)];
    });
    run(world, 40);
    const isHeld = (body) => world.bodies.position(body)[1] > 0;
    expect(pairs.map((pair) => pair.map(isHeld))).toEqual(layers.map(() => [true, false]));
  });

  test("groups and exceptions let bodies through", async () => {
    const world = await emptyWorld();
    const shelf = put(world, box(9, 0.2, 1), [0, 0, 0], { type: "fixed", group: "a" });
    const balls = ["a", "b", undefined].map((group, x) =>
      put(world, sphere(0.2), [x, 0.3, 0], { group }),
    );
    world.bodies.ignore(balls[2], shelf);
    run(world, 40);
    expect(balls.map((ball) => world.bodies.position(ball)[1] > 0)).toEqual([false, true, false]);
  });
});

describe("events", () => {
  test("a contact tells its point, normal and force", async () => {
    const { world, floor } = await flooredWorld();
    const flags = { mass: 20, collision_events: true, contact_force_threshold: 100 };
    const crate = put(world, box(1), [3, 0.6, -2], {}, flags);
    run(world, 30);
    const events = world.drainEvents();
    for (const event of [events[0], events.at(-1)]) {
      expect(event.bodies.toSorted()).toEqual([floor, crate].toSorted());
      expectNear(event.normal, [0, event.bodies[0] === floor ? 1 : -1, 0], 1e-3);
    }
    expect(events[0].type).toBe("collisionStarted");
    expect(events.at(-1)).toMatchObject({ type: "contactForce", frame: world.frame });
    expectNear(events.at(-1).force, 20 * G, 0.5);
    expectNear(events.at(-1).point, [3, 0, -2], 0.01);
    expect(world.drainEvents()).toEqual([]);
    const [contact] = world.bodies.contacts(crate);
    expect(contact.otherBody).toBe(floor);
    expectNear(contact.force, 20 * G, 0.5);
  });

  test("a force on a mesh has a point too", async () => {
    const world = await emptyWorld();
    put(world, SHEET, [0, 1, 0], { type: "fixed" });
    put(world, box(1), [2, 1.5, 2], {}, { mass: 20, contact_force_threshold: 0 });
    run(world, 20);
    const { force, point } = world.drainEvents().at(-1);
    expectNear(force, 20 * G, 1);
    expectNear(point, [2, 1, 2], 0.72);
    expectNear(point[1], 1, 0.01);
  });

  test("a sensor reports what passes through, and what is removed inside it", async () => {
    const world = await emptyWorld();
    const zone = put(world, box(4, 1, 4), [0, -2, 0], { type: "fixed" }, { sensor: true });
    const ball = put(world, sphere(0.1), [0, 0, 0]);
    const visitor = put(world, sphere(0.1), [1, -2, 0], { type: "kinematic" });
    run(world, 60);
    world.bodies.remove(visitor);
    world.step();
    const seen = world
      .drainEvents()
      .map(({ type, bodies, sensor }) => [type, bodies.find((body) => body !== zone), sensor]);
    expect(seen).toEqual([
      ["collisionStarted", visitor, true],
      ["collisionStarted", ball, true],
      ["collisionStopped", ball, true],
      ["collisionStopped", visitor, true],
    ]);
    expectNear(world.bodies.velocity(ball)[1], -G * world.time, 0.01);
  });

  test("an undrained queue keeps its newest events", async () => {
    const { world } = await flooredWorld({ max_events: 3 });
    put(world, box(1), [0, 0.5, 0], {}, { contact_force_threshold: 0 });
    run(world, 10);
    expect(world.drainEvents().map(({ frame }) => frame)).toEqual([8, 9, 10]);
  });
});

describe("a game loop", () => {
  test("advance runs whole steps, keeps the rest, and drops what is beyond its limit", async () => {
    const world = await emptyWorld({ dt: 0.01, max_steps: 5 });
    let calls = 0;
    expect(
      [0.004, 0.004, 0.027, 10].map((seconds) => world.advance(seconds, () => calls++)),
    ).toEqual([0, 0, 3, 5]);
    expect([calls, world.frame]).toEqual([8, 8]);
    expectNear(world.alpha, 0.5, 1e-6);
  });

  test("poses move evenly at any frame rate, but jump with a teleport", async () => {
    const world = await emptyWorld({ gravity: [0, 0, 0] });
    const ball = put(world, sphere(1), [0, 0, 0], {
      velocity: [3, 0, 0],
      angular_velocity: [0, 1, 0],
    });
    const out = new Float32Array(7);
    world.advance(world.dt);
    for (let frame = 1; frame <= 100; frame++) {
      world.advance(1 / 144);
      const expected = [(3 * frame) / 144, 0, 0, ...fromAxisAngle([0, 1, 0], frame / 144)];
      expectNear([...world.poses([ball], out)], expected, 1e-4);
    }
    world.bodies.setPose(ball, { position: [9, 9, 9] });
    expect([...world.poses().subarray(0, 3)]).toEqual([9, 9, 9]);
  });
});

describe("misuse", () => {
  test.each([
    [{ kind: "sphere", radius: 0 }, "radius"],
    [box(1, -1, 1), "size[1]"],
    [{ kind: "cone", radius: 1, height: Number.NaN }, "height"],
    [{ kind: "ball", radius: 1 }, "kind"],
    [{ kind: "hull", points: SHEET.vertices }, "points"],
    [
      {
        kind: "hull",
        points: points("0,0,0 1,1,1 2,2,2 3,3,3"),
      },
      "points",
    ],
    [{ ...SHEET, triangles: [[0, 1, 4]] }, "triangles[0]"],
    [
      {
        ...SHEET,
        vertices: points("0,0,0 1,0,0 0,Infinity,0 0,0,1"),
      },
      "vertices[2][1]",
    ],
  ])("refuses the shape %j", async (shape, key) => {
    const world = await emptyWorld();
    const create = () => put(world, shape, [0, 0, 0], { type: "fixed" });
    expectRefused(world, create, { code: "INVALID_SHAPE", path: `colliders[0].shape.${key}` });
  });

  test.each([
    [(w) => put(w, SHEET, [0, 0, 0]), "colliders[0].shape"],
    [(w) => w.bodies.create({ postion: [0, 0, 0] }), "postion"],
    [(w) => w.bodies.create({ rotation: [0, 0, 0, 0] }), "rotation"],
    [(w) => w.bodies.create({ position: { x: 0, y: 0, z: 0 } }), "position"],
    [
      (w) => put(w, box(1), [0, 0, 0], {}, { layers: { filter: ["enemy"] } }),
      "colliders[0].layers.filter[0]",
    ],
    [(w, b) => w.bodies.setVelocity(b, [0, Number.NaN, 0]), "velocity"],
    [(w, b) => w.bodies.applyImpulse(b, [1, 0, 0], [1e39, 0, 0]), "point"],
    [(w, b) => w.bodies.setPose(b, { rotation: [0, 0, Infinity, 1] }), "pose.rotation"],
    [(w, b) => w.bodies.setPose(b, [1, 2, 3]), "pose"],
    [(w, b) => w.bodies.moveTo(b, { position: [1, 2, 3] }), "body"],
    [(w) => w.advance(Number.NaN), "seconds"],
  ])("refuses bad call %#, with its path, and changes nothing", async (call, path) => {
    const world = await emptyWorld();
    const body = put(world, box(1), [0, 0, 0]);
    expectRefused(world, () => call(world, body), { name: "WorldforkError", path });
  });

  test("a stale handle is an error, even once its slot is taken, and the world goes on", async () => {
    const { world } = await flooredWorld();
    const old = put(world, box(1), [0, 1, 0]);
    const [collider] = world.bodies.colliders(old);
    const joint = world.joints.create(null, old, { kind: "spherical" });
    world.step();
    world.bodies.remove(old);
    world.step();
    const fresh = put(world, box(1), [0, 1, 0]);
    for (const call of [
      () => world.bodies.pose(old),
      () => world.bodies.remove(old),
      () => world.bodies.pose(collider),
      () => world.bodies.mass(undefined),
      () => world.colliders.remove(collider),
      () => world.joints.load(joint),
      () => world.joints.create(old, fresh, { kind: "fixed" }),
      () => world.poses([old]),
    ]) {
      expect(errorOf(call).code).toBe("STALE_HANDLE");
    }
    run(world, 60);
    expectNear(world.bodies.position(fresh)[1], 0.5, 0.01);
  });

  test("refuses bad options, and any use after dispose", async () => {
    await expect(createWorld({ dt: 0 })).rejects.toMatchObject({ path: "dt" });
    await expect(createWorld({ layers: ["a", "a"] })).rejects.toMatchObject({ path: "layers" });
    const { world, floor } = await flooredWorld();
    world.dispose();
    const calls = [
      () => world.step(),
      () => world.bodies.pose(floor),
      () => world.bodies.create(),
      () => world.fork(),
    ];
    for (const call of calls) expect(errorOf(call).code).toBe("DISPOSED");
  });
});
