/** Work whose outcome is pinned in pinned.json, and must be the same on every platform. */
import { createBatch, createRun, listPlanners, loadScene, presetSource, Random } from "worldfork";
import { createWorld, fromAxisAngle, weld } from "worldfork/spatial";
import { compiledHopping, hopping } from "../robot/models.js";
import { quarry, yard } from "../support/scenes.js";

/** Steps and forks nine worlds under random actions. */
async function stepped(source, threads, plugins, steps = 40) {
  const scene = await loadScene(source, { plugins });
  const batch = await createBatch(scene, { worlds: 9, threads });
  const random = new Random(1);
  let reward = 0;
  for (let step = 0; step < steps; step++) {
    const actions = Array.from({ length: 9 }, () =>
      scene.channels.map(({ low, high }) => low + (high - low) * random.uniform()),
    );
    const sources = Array.from({ length: 9 }, () => random.integer(9));
    reward += batch.step(actions.flat(), 6, sources).reward[8];
  }
  const outcome = `${batch.hash(8)}, reward ${reward}`;
  batch.dispose();
  return outcome;
}

async function planned(source, planner, threads) {
  const settings = ["random", "trotter"].includes(planner) ? {} : { walkers: 16, horizon: 6 };
  const run = await createRun(await loadScene(source), { planner, settings, threads });
  for (let frame = 0; frame < 60; frame++) run.step();
  const { hash, reward } = run.summary();
  run.dispose();
  return `${hash}, reward ${reward}`;
}

const FLOOR = {
  type: "fixed",
  position: [0, -0.5, 0],
  colliders: [{ shape: { kind: "box", size: [20, 1, 20] } }],
};
const tumble = { kind: "spatial", bodies: [FLOOR], ragdolls: [{ velocity: [1, -3, 0] }] };

/** The library alone: a ragdoll that is hit and recovers, a rope that snaps, and a trip through a file. */
async function played() {
  const world = await createWorld();
  world.bodies.create(FLOOR);
  const ragdoll = world.ragdolls.create({
    mode: "kinematic",
    rotation: fromAxisAngle([0, 1, 0], 0.7),
  });
  const shape = { kind: "cone", radius: 0.3, height: 0.5 };
  const load = world.bodies.create({ position: [3, 3, 0], colliders: [{ shape, mass: 30 }] });
  const ends = {
    start: [1, 3, 0],
    end: [3, 3.25, 0],
    attach_start: {},
    attach_end: { body: load },
  };
  world.ropes.create({ ...ends, segments: 5, break_force: 500 });
  for (let frame = 0; frame < 90; frame++) {
    if (frame === 5) world.ragdolls.hit(ragdoll, { point: [0, 1.4, 0.1], impulse: [0, 0, -200] });
    if (frame === 20) world.restore(world.save());
    world.step();
  }
  const outcome = `${world.hash()}, snapped in frame ${world.drainEvents()[0].frame}`;
  world.dispose();
  return outcome;
}

/** Props, shots, a door and a walker on a level in tiles, played by rolling back three frames in each. */
async function rolledBack() {
  const world = await createWorld();
  const { bodies, random } = world;
  const heights = Array.from({ length: 25 * 25 }, () => 0.2 * random.uniform());
  bodies.create({
    type: "fixed",
    colliders: [{ shape: { kind: "heightfield", size: [24, 24], heights } }],
  });
  const slab = { kind: "box", size: [1, 0.2, 1] };
  const deck = [0, 1, 2].map((x) => ({ shape: slab, position: [x, 0.4, 3] }));
  bodies.create({ type: "fixed", colliders: await weld(deck) });
  const shelf = { kind: "heightfield", size: [1, 1], heights: [0, 0, 0, 0] };
  bodies.create({ type: "fixed", position: [5.5, 0.3, 0], colliders: [{ shape: shelf }] });
  const rock = {
    kind: "hull",
    points: Array.from({ length: 45 }, () => 0.8 * random.uniform() - 0.4),
  };
  const shapes = [slab, { kind: "cylinder", radius: 0.3, height: 0.8 }, rock];
  const [door] = Array.from({ length: 6 }, (_, i) =>
    bodies.create({
      position: [1.2 * i, 0.8, 0],
      angular_velocity: [i, 0, 1],
      locks: i === 3 ? ["z", "rx", "ry"] : [],
      colliders: [{ shape: shapes[i % 3], collision_events: true }],
    }),
  );
  const motor = { kind: "velocity", target: 20 };
  world.joints.create(null, door, { kind: "revolute", limits: [-5, 5], motor });
  world.characters.move(world.characters.create({ position: [3, 1.2, -2] }), {
    velocity: [0, 0, 3],
  });
  const shot = { position: [9, 0.7, 0], velocity: [-90, 0, 0], ccd: true };
  const ring = [];
  for (let now = 0; now < 40; now++) {
    if (now >= 3) world.restore(ring[now - 3]);
    while (world.frame <= now) {
      ring[world.frame] = world.snapshot();
      if (world.frame % 10 === 5)
        bodies.create({ ...shot, colliders: [{ shape: { kind: "sphere", radius: 0.1 } }] });
      world.step();
    }
  }
  const outcome = `${world.hash()}, ${world.drainEvents().length} events`;
  world.dispose();
  return outcome;
}

/** `examples` is the address of the folder of example plugins. */
export async function runCases(threads, examples) {
  const withPlugins = {
    bodies: [{ position: [9, 9], controlled: true, actuator: { kind: "turbine" } }],
    extensions: [{ kind: "speed-limit", limit: 2 }],
  };
  const plugins = [`${examples}/turbine.js`, `${examples}/speed-limit.js`];
  const outcomes = {
    quarry: await stepped(quarry, threads),
    yard: await stepped(yard, threads),
    plugins: await stepped(withPlugins, threads, plugins),
    crane: await stepped("crane", threads, [], 8),
    ragdolls: await stepped(tumble, threads, [], 1),
    "3D world": await played(),
    "3D level": await rolledBack(),
    playground: await stepped("playground", threads, [], 14),
    robot: await stepped(hopping, threads),
    "spline on a robot": await planned(hopping, "spline", threads),
    "compiled robot": await stepped(compiledHopping, threads),
  };
  for (const drive of ["gaits", "targets", "torques"]) {
    const ladder = { ...presetSource("ladder"), drive, stage_ticks: 80, hold_ticks: 6 };
    outcomes[`ladder by ${drive}`] = await stepped(ladder, threads);
  }
  outcomes.trotter = await planned("ladder", "trotter", threads);
  outcomes["spline on the cheetah"] = await planned(
    { kind: "locomotion", stages: ["cheetah"] },
    "spline",
    threads,
  );
  for (const { id } of listPlanners()) outcomes[id] = await planned(quarry, id, threads);
  outcomes["explore in the maze"] = await planned("maze", "explore", threads);

  const probe = await createBatch(await loadScene(quarry), { worlds: 64, threads });
  const used = probe.threads;
  probe.dispose();
  return { threads: used, outcomes };
}
