/** Work whose outcome is pinned in pinned.json, and must be the same on every platform. */
import { createBatch, createRun, listPlanners, loadScene, presetSource, Random } from "worldfork";
import { quarry, yard } from "../support/scenes.js";

/** Steps and forks nine worlds under random actions. */
async function stepped(source, threads, plugins) {
  const scene = await loadScene(source, { plugins });
  const batch = await createBatch(scene, { worlds: 9, threads });
  const random = new Random(1);
  let reward = 0;
  for (let step = 0; step < 40; step++) {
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

  const probe = await createBatch(await loadScene(quarry), { worlds: 64, threads });
  const used = probe.threads;
  probe.dispose();
  return { threads: used, outcomes };
}
