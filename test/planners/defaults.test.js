/** Planners that are named with no settings, on scenes that were not made for them. */
import { describe, expect, test } from "vitest";
import { choosePlanner, createPlanner, listPlanners, loadScene } from "worldfork";
import { owned, runOf } from "../support/worlds.js";
import { COURSE, SHOOTERS, SMALL, setUp } from "./support.js";

const ALL = listPlanners().map(({ id }) => id);
const KEEPERS = [...SHOOTERS, "fmc-warm"];

/** Its channels are throttle, steering, and a brake whose mid-range is half on. */
const kart = (more) => ({
  size: [60, 30],
  bodies: [{ position: [5, 12], controlled: true, actuator: { kind: "kart" } }],
  gates: [
    { position: [15, 15], radius: 2 },
    { position: [30, 20], radius: 2 },
  ],
  ...more,
});

const drone = {
  kind: "spatial",
  physics: { dt: 0.05 },
  bodies: [{ name: "drone", colliders: [{ shape: { kind: "sphere", radius: 0.2 }, mass: 1 }] }],
  agents: [
    {
      body: "drone",
      actions: [
        { kind: "force", body: "drone", direction: [0, 1, 0], range: [0, 20] },
        { kind: "force", body: "drone", direction: [1, 0, 0], range: [-10, 10] },
      ],
    },
  ],
  measures: [{ name: "miss", kind: "distance", body: "drone", to: [3, 4, 0] }],
  rewards: { near: { measure: "miss", weight: -1 } },
  controller_defaults: { algorithm: "none", horizon: 6, frames: 4 },
};

const TASKS = {
  arena: [kart(), 4, ({ gates }) => gates >= 1],
  locomotion: [{ kind: "locomotion", stages: ["cheetah"] }, 1.5, ({ distance }) => distance > 1.5],
  // It starts 5 m away, and falls if left alone.
  spatial: [drone, 2, ({ miss }) => miss < 2.5],
};

async function metricsAfter(source, planner, seconds) {
  const run = await runOf(source, { planner });
  while (run.totals.frames * run.scene.dt < seconds && !run.terminal) run.step();
  return run.summary().metrics;
}

describe.each(Object.keys(TASKS))("in the kind %s", { tags: "slow" }, (kind) => {
  const [source, seconds, isProgress] = TASKS[kind];

  test.each(ALL.filter((id) => id !== "random"))("%s makes real progress", async (id) => {
    expect(await metricsAfter(source, id, seconds)).toSatisfy(isProgress);
  });

  test.each(["none", "random"])("%s does not", async (id) => {
    expect(await metricsAfter(source, id, seconds)).not.toSatisfy(isProgress);
  });
});

describe("the scene's timing", () => {
  const settingsOn = async (source, planner, settings) =>
    (await runOf(source, { planner, settings })).planner.settings;

  test.each(ALL)("reaches %s, and gives way to the user's", async (id) => {
    const scene = await loadScene({ ...COURSE, physics: { dt: 0.005 } });
    expect(owned(await createPlanner(id, scene)).settings.frames).toBe(20);
    expect((await settingsOn("cheetah", id)).frames).toBe(2);
    expect((await settingsOn("ladder", id)).frames).toBe(36);
    expect((await settingsOn("cheetah", id, { frames: 5 })).frames).toBe(5);
  });

  test("includes its horizon, which the original Waves cut to their own", async () => {
    const horizons = async (name) => {
      const scene = await loadScene(name);
      return ["mppi", "fmc-warm", "fmc"].map((id) => choosePlanner(scene, id).settings.horizon);
    };
    expect(await horizons("cheetah")).toEqual([9, 9, 9]);
    expect(await horizons("racing")).toEqual([24, 24, 16]);
    expect(await horizons("ladder")).toEqual([2, 2, 2]);
  });

  test.each(KEEPERS)("says what fills the end of a plan of %s", async (id) => {
    // With a horizon of one action, the plan that a decision starts from is all tail.
    const startOfSecond = async (controller_defaults, settings) => {
      const source = kart({ controller_defaults });
      const { planner, root } = await setUp(id, { ...SMALL, horizon: 1, ...settings }, source);
      const { action } = planner.plan(root);
      planner.begin(root);
      return { action, start: planner.result().action };
    };
    const advice = { algorithm: "fmc", tail: "neutral" };
    expect([...(await startOfSecond(advice)).start]).toEqual([0, 0, 0]);
    expect((await startOfSecond(advice, { tail: "repeat" })).start[0]).toBeGreaterThan(0);
    expect((await startOfSecond({})).start[0]).toBeGreaterThan(0);
  });
});

test.each(["cem", "icem", "mppi"])("%s starts with the brake off, or half on", async (id) => {
  for (const [settings, brake] of [
    [{}, 0],
    [{ origin: "middle" }, 0.5],
  ]) {
    const { planner, root } = await setUp(id, settings, kart());
    planner.begin(root);
    expect([...planner.result().action]).toEqual([0, 0, brake]);
  }
});

test("cem can start each decision afresh", async () => {
  const { planner, root } = await setUp("cem", { ...SMALL, cem_warm: false });
  expect(planner.plan(root)).toEqual(planner.plan(root));
});

test.each(["cem", "mppi"])("the noise of %s is white at β = 0, and smoother above", async (id) => {
  const roughness = async (beta) => {
    const settings = { walkers: 1, horizon: 256, search_iterations: 1, [`${id}_beta`]: beta };
    const { planner, root } = await setUp(id, settings);
    const values = planner.plan(root).best.path.map(({ action }) => action[0]);
    const squares = values.slice(1).map((value, i) => (value - values[i]) ** 2);
    return Math.sqrt(squares.reduce((a, b) => a + b) / squares.length);
  };
  expect(await roughness(0)).toBeCloseTo(0.3 * Math.SQRT2, 1);
  expect(await roughness(2)).toBeLessThan(0.1);
});

describe("mppi", () => {
  const firstAction = async (scale, settings) => {
    const rewards = { progress: scale, gate: scale, distance_squared: 0, wall_collision: scale };
    const { planner, root } = await setUp("mppi", settings, kart({ rewards }));
    return planner.plan(root).action;
  };

  test("plans alike whatever the reward's units, unless it is given a temperature", async () => {
    expect(await firstAction(1 / 1024, {})).toEqual(await firstAction(512, {}));
    const fixed = await firstAction(1, { mppi_temperature: 0.5 });
    expect(await firstAction(4, { mppi_temperature: 2 })).toEqual(fixed);
    expect(await firstAction(4, { mppi_temperature: 0.5 })).not.toEqual(fixed);
  });

  test("with nothing to earn, is pulled to the neutral action", async () => {
    const idle = kart({ gates: [], rewards: { distance_squared: 0, wall_collision: 0 } });
    const { planner, root } = await setUp("mppi", { horizon: 4 }, idle);
    planner.setWarmStart({ mean: new Float32Array(12).fill(0.8) });
    let action;
    for (let seed = 0; seed < 200; seed++) ({ action } = planner.plan(root, { seed }));
    expect(Math.max(...action.map(Math.abs))).toBeLessThan(0.35);
  });
});
