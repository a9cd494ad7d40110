import { describe, expect, test } from "vitest";
import { createPlanner, loadScene } from "worldfork";
import { failure } from "../support/errors.js";
import { batchOf, owned } from "../support/worlds.js";
import {
  COURSE,
  cliff,
  expectUsable,
  finish,
  puck,
  replay,
  SEARCHERS,
  SHOOTERS,
  SMALL,
  setUp,
  WAVES,
} from "./support.js";

const multiplied = (action_multipliers) => ({
  ...COURSE,
  bodies: [puck([12, 14], { actuator: { kind: "holonomic", action_multipliers } })],
});

const AWKWARD = {
  "one walker": [{ ...SMALL, walkers: 1 }, COURSE],
  "one action of one frame": [{ walkers: 2, horizon: 1, frames: 1 }, COURSE],
  "equal rewards": [SMALL, { ...COURSE, gates: [] }],
  "all walkers dead": [SMALL, cliff(100)],
  "a zero-width channel": [SMALL, multiplied({ force_y: 0 })],
  "bounds that float32 cannot hold": [SMALL, multiplied({ force_x: 0.3, torque: 0.1 })],
  "no vehicle": [SMALL, { bodies: [{ position: [5, 5] }] }],
};

describe.each([...SEARCHERS, "random"])("%s", (id) => {
  test.each(Object.keys(AWKWARD))("gives finite actions within bounds with %s", async (name) => {
    const [settings, source] = AWKWARD[name];
    // With nothing to find, a flood spends its whole budget.
    const budget = id === "explore" ? { flood_frames: 500_000 } : {};
    const { scene, world, planner } = await setUp(id, { ...settings, ...budget }, source);
    // The later decisions start warm, and in one case from a world that has ended.
    for (let seed = 0; seed < 4; seed++) {
      const plan = planner.plan(world.snapshot(0), { seed });
      expectUsable(plan, scene);
      world.step(plan.action, plan.frames);
    }
  });

  test("gives the same plan on any number of threads, and another for another seed", async () => {
    const settings = { walkers: 700, horizon: 12, frames: 6 };
    const { scene, planner, root } = await setUp(id, settings);
    const threaded = owned(await createPlanner(id, scene, { ...settings, threads: 3 }));
    const plan = planner.plan(root, { seed: 3 });
    expect(threaded.plan(root, { seed: 3, futures: true })).toEqual(plan);
    planner.reset();
    expect(planner.plan(root, { seed: 4 })).not.toEqual(plan);
    planner.reset();
    expect(planner.plan(root, { seed: 3 })).toEqual(plan);
  });

  test("has a plan at every point of a search, and looking changes nothing", async () => {
    const { scene, planner, root } = await setUp(id);
    const whole = planner.plan(root);
    planner.reset();
    planner.begin(root);
    const progress = [];
    do {
      expectUsable(planner.result(), scene);
      planner.result().action.fill(Number.NaN);
      planner.futures();
      planner.risk();
      progress.push(planner.progress);
    } while (!planner.advance());
    expect(progress).toEqual(progress.toSorted((a, b) => a - b));
    expect(planner.progress).toBe(1);
    expect(planner.advance()).toBe(true);
    expect(planner.result()).toEqual(whole);
  });

  test("refuses calls out of order, foreign snapshots, bad seeds and use after dispose", async () => {
    const { planner, root } = await setUp(id);
    const foreign = (await batchOf(await loadScene(cliff(1)))).snapshot(0);
    expect(() => planner.result()).toThrow(failure("WRONG_ORDER", "begin"));
    const plan = planner.plan(root);
    expect(() => planner.begin(foreign)).toThrow(failure("MISMATCH"));
    expect(() => planner.begin(root.subarray(0, 30))).toThrow(failure("INVALID_FILE"));
    expect(() => planner.begin(root, { seed: 0.5 })).toThrow(failure("INVALID_ARGUMENT", "0.5"));
    expect(planner.result()).toEqual(plan);
    planner.dispose();
    expect(() => planner.plan(root)).toThrow(failure("DISPOSED"));
  });
});

describe.each(SEARCHERS)("%s", (id) => {
  test("flies a puck round a course", async () => {
    const { world, planner } = await setUp(id, { walkers: 96, horizon: 12 });
    for (let seed = 0; world.inspect(0).frame < 900; seed++) {
      const { path } = planner.plan(world.snapshot(0), { seed });
      for (const { action, frames } of path) world.step(action, frames);
    }
    expect(world.inspect(0).metrics.gates).toBeGreaterThanOrEqual(3);
  });

  test.each([
    ["in the open", COURSE],
    ["where many die", cliff(9)],
  ])("its best plan, run again %s, earns exactly its reported reward", async (_, source) => {
    const { world, planner } = await setUp(id, { ...SMALL, horizon: 12 }, source);
    for (let seed = 0; seed < 3; seed++) {
      const root = world.snapshot(0);
      const { best } = planner.plan(root, { seed });
      expect(best.reward).not.toBe(0);
      expect(replay(world, root, best.path)).toBe(best.reward);
      replay(world, root, best.path.slice(0, 1));
    }
  });

  test("draws futures that start at the vehicle and hold the best reward", async () => {
    const settings = { ...SMALL, ...(SHOOTERS.includes(id) && { search_iterations: 1 }) };
    const { world, planner, root } = await setUp(id, settings);
    const { best } = planner.plan(root, { futures: true });
    const { parent, trace, reward } = planner.futures();
    expect([...trace.subarray(0, 2)]).toEqual([12, 14]);
    expect(parent.every((up, node) => up < node && (up >= 0 || node === 0))).toBe(true);
    replay(world, root, best.path);
    const tip = reward.lastIndexOf(best.reward);
    expect(trace.slice(4 * tip, 4 * tip + 4)).toEqual(world.trace());
  });
});

test.each(WAVES)("%s gives finite actions with one elite, or nothing but elites", async (id) => {
  for (const walkers of [1, 24]) {
    for (const source of [COURSE, cliff(9), cliff(100)]) {
      for (const elites of [1, walkers]) {
        const { scene, planner, root } = await setUp(id, { walkers, elites }, source);
        expectUsable(planner.plan(root), scene);
      }
    }
  }
});

test.each([
  ["fmc", { elites: 4 }, 24 * 6 * 4],
  ["fmc-warm", {}, 3 * 24 * 6 * 4],
  ["cem", {}, 3 * 24 * 6 * 4],
  ["mppi", { search_iterations: 2 }, 2 * 24 * 6 * 4],
  ["icem", {}, (24 + 19 + 15) * 6 * 4],
  ["random", {}, 0],
])("%s counts the frames that it simulates", async (id, settings, frames) => {
  const { planner, root } = await setUp(id, { ...SMALL, ...settings });
  planner.plan(root);
  expect(planner.plan(root).simulatedFrames).toBe(frames);
});

test("a shooting planner cuts a large round into many pieces", async () => {
  const { planner, root } = await setUp("cem", { walkers: 2048, horizon: 32 });
  planner.begin(root);
  planner.advance();
  const share = planner.result().simulatedFrames / finish(planner).simulatedFrames;
  expect(share).toBeLessThan(1 / 30);
});

test.each([...SHOOTERS, "fmc-warm"])("%s starts warm until it is reset", async (id) => {
  const { planner, root } = await setUp(id);
  const cold = planner.plan(root);
  expect(planner.plan(root)).not.toEqual(cold);
  planner.reset();
  expect(planner.plan(root)).toEqual(cold);
});

test.each([...SHOOTERS, "fmc-warm"])("%s starts from its last plan, moved up", async (id) => {
  // With one sample in one round, or a cold softmax, the mean becomes the best sequence.
  const settings = {
    cem: { search_iterations: 1 },
    icem: { walkers: 2, search_iterations: 1, icem_alpha: 0 },
    mppi: { mppi_temperature: 1e-6, search_iterations: 1 },
  }[id];
  const { planner, root } = await setUp(id, { ...SMALL, ...settings });
  const { best } = planner.plan(root);
  planner.begin(root);
  expect(planner.result().action).toEqual(best.path[1].action);
});

test("risk is 0 in the open and 1 before a certain crash", async () => {
  for (const [source, risk] of [
    [COURSE, 0],
    [cliff(100), 1],
  ]) {
    const { planner, root } = await setUp("fmc", SMALL, source);
    planner.plan(root);
    expect(planner.risk()).toBe(risk);
  }
});
