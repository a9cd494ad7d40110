import { describe, expect, test } from "vitest";
import { openWorld } from "worldfork/spatial";
import { errorOf } from "../support/errors.js";
import { points, times } from "../support/numbers.js";
import { runScript } from "../support/processes.js";
import { fixture } from "../support/project.js";
import { owned } from "../support/worlds.js";
import {
  box,
  dropPile,
  emptyWorld,
  expectForksAgree,
  expectNear,
  flooredWorld,
  put,
  run,
  sphere,
} from "./support.js";

describe("a snapshot continues for 600 steps with equal hashes", { tags: "slow" }, () => {
  test("from the peak of a collision, in the middle of a hit reaction", async () => {
    const { world } = await flooredWorld();
    const [lower] = dropPile(world, 2);
    const standing = world.ragdolls.create({ position: [2, 0, 0], mode: "kinematic" });
    const energies = [];
    do {
      world.step();
      energies.push(world.ragdolls.kineticEnergy(lower));
    } while (energies.at(-1) >= (energies.at(-2) ?? 0));
    world.ragdolls.hit(standing, { point: [2, 1.4, 0.1], impulse: [0, 0, -200] });
    world.step();
    expect(
      world.ragdolls.bones(lower).flatMap(({ body }) => world.bodies.contacts(body)),
    ).not.toEqual([]);
    await expectForksAgree(world, 600);
  });

  test("from just after a break, on a mesh", async () => {
    const world = await emptyWorld();
    const vertices = points("-9,1,-9 9,1,-9 9,1,9 -9,1,9 0,0,0");
    const triangles = times(4, (i) => [i, 4, (i + 1) % 4]);
    put(world, { kind: "mesh", vertices, triangles }, [0, 0, 0], { type: "fixed" });
    world.ropes.create({
      start: [-2, 2, 0],
      end: [2, 2, 0],
      sag: 0.2,
      segments: 10,
      break_force: 800,
      attach_start: {},
      attach_end: {},
    });
    put(world, box(0.8), [0.1, 3, 0], {}, { mass: 60 });
    while (world.drainEvents().length === 0 && world.frame < 200) world.step();
    expect(world.frame).toBeLessThan(200);
    await expectForksAgree(world, 600);
  });
});

describe("handles", () => {
  test("hold again after a restore, and in a fork", async () => {
    const { world } = await flooredWorld();
    const ball = put(world, sphere(1), [0, 5, 0]);
    for (const kept of [world.snapshot(), world.save()]) {
      run(world, 10);
      world.bodies.remove(ball);
      world.step();
      world.restore(kept);
      expect(world.bodies.position(ball)).toEqual([0, 5, 0]);
    }
    const fork = owned(world.fork());
    fork.bodies.remove(ball);
    expect([world.bodies.has(ball), fork.bodies.has(ball)]).toEqual([true, false]);
  });

  test("from after a snapshot are stale once it is restored, until the same thing is made again", async () => {
    const world = await emptyWorld();
    const start = world.snapshot();
    const bullet = put(world, sphere(0.1), [0, 1, 0]);
    world.restore(start);
    put(world, box(1), [0, 1, 0]);
    expect(errorOf(() => world.bodies.pose(bullet)).code).toBe("STALE_HANDLE");
    world.restore(start);
    expect(put(world, sphere(0.1), [0, 1, 0])).toBe(bullet);
  });
});

test("random state, waiting events and the accumulator come back too", async () => {
  const { world } = await flooredWorld({ seed: 3 });
  put(world, box(1), [0, 0.5, 0], {}, { collision_events: true });
  world.advance(0.025);
  const [file, hash] = [world.save(), world.hash()];
  const drawn = world.random.uniform();
  expect(world.hash()).not.toBe(hash);
  const events = world.drainEvents();
  expect(events).toHaveLength(1);
  world.advance(0.1);
  world.restore(file);
  expect([world.hash(), world.random.uniform(), world.drainEvents()]).toEqual([
    hash,
    drawn,
    events,
  ]);
  expectNear(world.alpha, 0.5, 1e-9);
});

test("forks agree after joints are made, removed and driven among sleeping bodies", async () => {
  const { world } = await flooredWorld();
  const bodies = times(80, (i) =>
    put(world, box(1), [1.2 * (i % 10), 0.5, 1.2 * Math.floor(i / 10)]),
  );
  const hinge = { kind: "revolute", motor: { kind: "velocity", max_force: 1 } };
  const joints = times(30, (i) => world.joints.create(bodies[2 * i], bodies[2 * i + 1], hinge));
  const changes = [
    (i) => world.joints.setMotorTarget(joints[5 * i], 1),
    (i) => world.joints.remove(joints[7 * i + 1]),
    (i) => world.joints.create(bodies[60 + 2 * i], bodies[61 + 2 * i], { kind: "spherical" }),
  ];
  for (const change of changes) {
    run(world, 80);
    times(4, change);
    await expectForksAgree(world, 3);
  }
});

test("a vector that is used again after a call does not reach the snapshots", async () => {
  const { world } = await flooredWorld();
  const [body] = times(20, (i) => put(world, box(1), [2 * i, 0.5, 0]));
  run(world, 80);
  world.snapshot();
  const vector = [1, 2, 3];
  world.bodies.setVelocity(body, vector);
  world.bodies.applyImpulse(body, vector, vector);
  const [snapshot, hash] = [world.snapshot(), world.hash()];
  vector.fill(9);
  world.restore(snapshot);
  expect(world.hash()).toBe(hash);
});

describe("files", () => {
  test("one of the first release opens with its level, and a door on its way stops where it was sent", async () => {
    const world = owned(await openWorld(fixture("spatial/level.v1")));
    const [, crate, door] = world.bodies.all();
    run(world, 30);
    expectNear(world.bodies.position(door), [7.5, 2, 5], 1e-5);
    expectNear(world.bodies.position(crate), [1, 0.5, 1], 0.002);
    expect(world.characters.state(world.characters.all()[0]).grounded).toBe(true);
    expectNear(world.bodies.position(world.vehicles.body(world.vehicles.all()[0]))[1], 0.63, 0.03);
  });

  test("one from another solver opens from its plain poses, is marked, and goes on much the same", async () => {
    const [exact, other] = await Promise.all(
      ["world.v1", "world.v1.other-solver"].map((name) =>
        openWorld(fixture(`spatial/${name}`)).then(owned),
      ),
    );
    expect([
      other.isExact,
      other.frame,
      other.ragdolls.all().length,
      other.ropes.all().length,
    ]).toEqual([false, 30, 1, 1]);
    expectNear([...other.poses()], [...exact.poses()], 1e-5);
    for (const world of [exact, other]) run(world, 10);
    expectNear([...other.poses()], [...exact.poses()], 0.02);
    expect(owned(await openWorld(other.save())).isExact).toBe(false);
  });

  test("a damaged, cut or foreign one is refused, and changes nothing", async () => {
    const { world } = await flooredWorld();
    const file = world.save();
    world.step();
    const before = world.hash();
    const flipped = file.map((byte, at) => (at === file.length - 99 ? byte ^ 1 : byte));
    const firstChunk = 24 + 4 * Math.ceil(new DataView(file.buffer).getUint32(16, true) / 4);
    for (const bad of [
      flipped,
      file.subarray(0, 500),
      file.subarray(0, firstChunk),
      new Uint8Array(0),
      Buffer.from("{}".repeat(9)),
    ]) {
      expect(errorOf(() => world.restore(bad)).code).toBe("INVALID_FILE");
    }
    expect(errorOf(() => world.restore({})).code).toBe("INVALID_ARGUMENT");
    expect(world.hash()).toBe(before);
  });
});

test("10,000 forks leave the solver's memory and the heap flat", { tags: "slow" }, async () => {
  const [early, late] = await runScript(`
    import { createWorld } from "worldfork/spatial";
    const world = await createWorld();
    const shape = { kind: "box", size: [1, 1, 1] };
    const bodies = [0, 1, 2].map((y) => world.bodies.create({ position: [0, y, 0], colliders: [{ shape }] }));
    world.joints.create(null, bodies[0], { kind: "fixed" });
    const measureAfter = (forks) => {
      for (let i = 0; i < forks; i++) {
        const fork = world.fork();
        fork.step();
        fork.queries.raycast([0, 9, 0], [0, -1, 0]);
        fork.dispose();
      }
      gc();
      gc();
      const { heapUsed, external } = process.memoryUsage();
      return heapUsed + external;
    };
    console.log(JSON.stringify([measureAfter(2000), measureAfter(10_000)]));
  `);
  // 50 bytes a fork would show.
  expect(late - early).toBeLessThan(5e5);
});

test("importing worldfork and running an arena scene loads no 3D code", async () => {
  const loaded = await runScript(`
    import { Session } from "node:inspector";
    const { loadScene } = await import("worldfork");
    const session = new Session();
    const urls = [];
    session.connect();
    session.on("Debugger.scriptParsed", ({ params }) => urls.push(params.url.replace(/.*\\/(dist|node_modules)\\/(?!rapier)/, "")));
    session.post("Debugger.enable");
    const count = () => urls.filter((url) => /^(kinds\\/spatial|three|@dimforge)\\//.test(url)).length;
    await loadScene("racing");
    const before = count();
    await loadScene({ kind: "spatial" });
    console.log(JSON.stringify([before, count()]));
  `);
  expect(loaded[0]).toBe(0);
  expect(loaded[1]).toBeGreaterThan(0);
});

test("after a rollback, a body of another size does not take an old handle", async () => {
  const world = await emptyWorld();
  const start = world.snapshot();
  const small = put(world, box(1), [0, 0, 0]);
  world.restore(start);
  put(world, box(10), [0, 0, 0]);
  expect(world.bodies.has(small)).toBe(false);
});
