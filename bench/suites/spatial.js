/** The cost of a step of the 3D world, in CPU time, with sleeping switched off. */
import RAPIER from "@dimforge/rapier3d-simd-compat";
import { createBatch, createPlanner, loadScene } from "worldfork";
import { createWorld, fracture, fromAxisAngle } from "worldfork/spatial";
import { PlainCloth } from "../../test/spatial/plain-cloth.js";
import { ofTimes, race, row } from "../measure.js";
import { fromRelease } from "../peers/release.js";

const box = (...size) => ({ kind: "box", size });
const SETTLING_STEPS = 60;

/** Places in a square grid. */
function grid(count, spacing) {
  const side = Math.ceil(Math.sqrt(count));
  return Array.from({ length: count }, (_, i) => [
    (i % side) * spacing,
    Math.floor(i / side) * spacing,
  ]);
}

/** CPU milliseconds per call. The runs take turns, so that a change in load meets them all. */
function cpuTimes(runs, { samples, milliseconds }) {
  const times = runs.map(() => []);
  for (const run of runs) for (let i = 0; i < SETTLING_STEPS; i++) run();
  for (let sample = 0; sample < samples; sample++) {
    for (const [index, run] of runs.entries()) {
      const start = process.cpuUsage();
      let [calls, spent] = [0, 0];
      while (spent < milliseconds) {
        run();
        calls++;
        const { user, system } = process.cpuUsage(start);
        spent = (user + system) / 1000;
      }
      times[index].push(spent / calls);
    }
  }
  return times.map(ofTimes);
}

async function floored(quality, create = createWorld) {
  const world = await create({ quality, sleeping: false });
  world.bodies.create({
    type: "fixed",
    position: [0, -0.5, 0],
    colliders: [{ shape: box(400, 1, 400) }],
  });
  return world;
}

async function boxes(count, create) {
  const world = await floored("fast", create);
  for (const [x, z] of grid(count, 1.5))
    world.bodies.create({ position: [x, 0.5, z], colliders: [{ shape: box(1, 1, 1) }] });
  return world;
}

function bareBoxes(count) {
  const { ColliderDesc, RigidBodyDesc } = RAPIER;
  const world = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
  world.createCollider(ColliderDesc.cuboid(200, 0.5, 200).setTranslation(0, -0.5, 0));
  for (const [x, z] of grid(count, 1.5)) {
    const body = world.createRigidBody(
      RigidBodyDesc.dynamic().setTranslation(x, 0.5, z).setCanSleep(false),
    );
    world.createCollider(ColliderDesc.cuboid(0.5, 0.5, 0.5).setDensity(1000), body);
  }
  return world;
}

async function ragdolls(count) {
  const world = await floored("default");
  const rotation = fromAxisAngle([1, 0, 0], Math.PI / 2);
  for (const [x, z] of grid(count, 3)) world.ragdolls.create({ position: [x, 0.3, z], rotation });
  return world;
}

async function ropes(count) {
  const world = await floored("default");
  for (let z = 0; z < count; z++)
    world.ropes.create({ start: [0, 9, z], end: [8, 9, z], segments: 32, attach_start: {} });
  return world;
}

async function walkers(count) {
  const world = await floored("fast");
  const all = grid(count, 3).map(([x, z]) => world.characters.create({ position: [x, 0.92, z] }));
  // To and fro, so that they stay on the floor.
  const turn = () => {
    for (const each of all)
      world.characters.move(each, { velocity: [world.frame % 240 ? -4 : 4, 0, 0] });
  };
  return [world, () => world.frame % 120 === 0 && turn()];
}

async function cars(count) {
  const world = await floored("fast");
  for (const [x, z] of grid(count, 40))
    world.vehicles.setInput(world.vehicles.create({ position: [x, 0.63, z] }), {
      throttle: 0.3,
      steer: 1,
    });
  return world;
}

async function* clothRows(timing) {
  for (const segments of [32, 64]) {
    const description = {
      shape: { kind: "grid", size: [2, 2], segments: [segments, segments] },
      colliders: [
        { shape: { kind: "sphere", radius: 0.5 }, position: [0, -0.6, 0] },
        { shape: { kind: "plane" }, position: [0, -1.1, 0] },
      ],
    };
    const world = await createWorld();
    world.cloth.create(description);
    const plain = new PlainCloth(description, world.dt);
    const [ours, theirs] = cpuTimes([() => world.step(), () => plain.step()], timing);
    world.dispose();
    const work = `cloth ${segments} × ${segments}, on a sphere and a plane`;
    yield row(work, "CPU ms/step", ours, { name: "plain JavaScript", ...theirs }, { atMost: 0.5 });
  }
}

/** Each of these happens once, so each sample times one call. */
async function* destructionRows({ samples }) {
  const impact = { point: [0, 1.4, 0], radius: 0.8, damage: 1e9 };
  for (const count of [100, 500, 1000]) {
    const times = { fracture: [], create: [], impact: [] };
    async function timed(name, work) {
      const start = performance.now();
      const result = await work();
      times[name].push(performance.now() - start);
      return result;
    }
    for (let sample = 0; sample <= Math.min(samples, 3); sample++) {
      const world = await floored("default");
      const options = { pattern: { kind: "uniform", count }, anchor: {} };
      const asset = await timed("fracture", () => fracture(box(4, 2.4, 0.3), options));
      const wall = await timed("create", () =>
        world.destructibles.create({ asset, position: [0, 1.2, 0] }),
      );
      await timed("impact", () => world.destructibles.damage(wall, impact));
      world.dispose();
    }
    for (const [name, all] of Object.entries(times))
      yield row(`a wall of ${count} chunks: ${name}`, "ms", ofTimes(all.slice(1)));
  }
}

function stepRow(work, world, timing, beforeStep) {
  const step = () => {
    beforeStep?.();
    world.step();
  };
  const [ours] = cpuTimes([step], timing);
  world.dispose();
  return row(work, "CPU ms/step", ours);
}

async function craneThreads(timing) {
  const scene = await loadScene("crane");
  const start = await createBatch(scene);
  const snapshot = start.snapshot();
  const planners = [];
  for (const threads of [2, 1])
    planners.push(await createPlanner("spline", scene, { ...scene.planner.settings, threads }));
  const [two, one] = await race(
    planners.map((planner) => () => planner.plan(snapshot, { seed: 7 }).simulatedFrames),
    timing,
  );
  for (const owner of [start, ...planners]) owner.dispose();
  const beside = { name: "1 thread", ...one };
  return row("crane, spline planner, 2 threads", "world-frames/s", two, beside, { atLeast: 1.6 });
}

export default async function* ({ timing }) {
  const [world, bare] = [await boxes(1000), bareBoxes(1000)];
  const former = await boxes(1000, (await fromRelease("spatial/index.js")).createWorld);
  const steps = [world, bare, former].map((each) => () => each.step());
  const [ours, theirs, released] = cpuTimes(steps, timing);
  former.dispose();
  yield row(
    "1000 boxes, fast",
    "CPU ms/step",
    ours,
    { name: "first release", ...released },
    { atMost: 0.588 },
  );
  const beside = { name: "bare Rapier", ...theirs };
  yield row("1000 boxes, fast", "CPU ms/step", ours, beside, { atMost: 1.15 });
  // The first fork after a change serialises the solver, and those that follow share that.
  const [first] = world.bodies.all();
  const fork = () => {
    world.bodies.wake(first);
    world.fork().dispose();
  };
  const [forking] = cpuTimes([fork], timing);
  yield row("1000 boxes, fork and dispose", "CPU ms", forking);
  world.dispose();
  bare.free();

  for (const count of [500, 2000])
    yield stepRow(`${count} boxes, fast`, await boxes(count), timing);
  for (const count of [1, 10, 30])
    yield stepRow(`ragdolls on the ground: ${count}`, await ragdolls(count), timing);
  yield stepRow("20 swinging ropes of 32 links", await ropes(20), timing);
  const [crowd, steer] = await walkers(100);
  yield stepRow("100 characters walking", crowd, timing, steer);
  yield stepRow("10 vehicles driving", await cars(10), timing);
  yield* clothRows(timing);
  yield* destructionRows(timing);
  yield await craneThreads(timing);
}
