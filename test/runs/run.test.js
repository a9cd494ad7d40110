import { describe, expect, test } from "vitest";
import { choosePlanner, createPlanner, loadScene } from "worldfork";
import { COURSE, cliff, puck, SMALL } from "../planners/support.js";
import { failure } from "../support/errors.js";
import { batchOf, owned, runOf } from "../support/worlds.js";

async function ran(frames, options, source = COURSE) {
  const run = await runOf(source, options);
  while (run.totals.frames < frames && !run.terminal) run.step();
  return run;
}

describe("a run", () => {
  test("executes whole paths, and seeds decision k with seed + k modulo 2³²", async () => {
    const scene = await loadScene(COURSE);
    const settings = { ...SMALL, consensus_prefix: false };
    const seed = 2 ** 32 - 2;
    const world = await batchOf(scene, { seed });
    const planner = owned(await createPlanner("wave-jump", scene, settings));
    for (const decisionSeed of [seed, seed + 1, 0, 1]) {
      const { path } = planner.plan(world.snapshot(0), { seed: decisionSeed });
      for (const { action, frames } of path) world.step(action, frames);
    }
    const run = await ran(4 * 24, { planner: "wave-jump", settings, seed });
    expect(run.summary()).toMatchObject({
      scene: "Course",
      hash: world.hash(0),
      decisions: 4,
      simulatedFrames: 4 * 24 * 6 * 4,
    });
  });

  test("thinks in pieces to the same end", async () => {
    const options = { planner: "fmc", settings: SMALL };
    const run = await ran(0, options);
    let pieces = 0;
    for (let frame = 0; frame < 8; frame++) {
      for (; run.needsPlan; pieces++) run.think();
      run.step();
    }
    expect(pieces).toBe(2 * 6);
    expect(run.summary().hash).toBe((await ran(8, options)).summary().hash);
  });

  test("holds the neutral action with no planner", async () => {
    const run = await ran(30, { planner: "none" });
    expect([...run.step().action]).toEqual([0, 0, 0]);
    expect(run.summary()).toMatchObject({ planner: "none", decisions: 0, success: true });
  });

  test("notes the very frame that reaches the goal, and goes on", async () => {
    const run = await ran(0, { settings: SMALL, goal: { metric: "gates", target: 1 } });
    while (run.world.inspect(0).metrics.gates === 0) {
      expect(run.success).toBe(false);
      run.step();
    }
    const { frames } = run.totals;
    run.step();
    expect([run.success, run.goalFrame]).toEqual([true, frames]);
  });

  test("measures survival in frames and reward over the run", async () => {
    const survivor = await ran(9, { planner: "none", goal: { metric: "survival", target: 7 } });
    expect(survivor.goalFrame).toBe(7);
    const earner = await ran(0, { settings: SMALL, goal: { metric: "reward", target: 2 } });
    let reward = 0;
    while (reward < 2) reward += earner.step().reward;
    expect(earner.goalFrame).toBe(earner.totals.frames);
  });

  test("fails if the goal is met only by the frame that ends the world", async () => {
    const goal = { metric: "wallFrames", target: 1 };
    const run = await ran(60, { planner: "none", goal }, cliff(100));
    expect(run.summary()).toMatchObject({
      terminal: true,
      success: false,
      metrics: { wallFrames: 1 },
    });
    expect(() => run.step()).toThrow(failure("WRONG_ORDER"));
  });

  test("plans anew after a person's action or a restore, but not after a refused one", async () => {
    const run = await ran(1, { settings: SMALL });
    const earlier = run.world.snapshot(0);
    expect(() => run.step([Number.NaN, 0, 0])).toThrow(failure("INVALID_ARGUMENT"));
    expect(run.needsPlan).toBe(false);
    expect([...run.step([1, 0, 0]).action]).toEqual([1, 0, 0]);
    expect(run.needsPlan).toBe(true);
    run.step();
    run.restore(earlier);
    expect([run.needsPlan, run.world.inspect(0).frame]).toEqual([true, 1]);
  });

  test("refuses a goal that nothing measures", async () => {
    const running = ran(0, { goal: { metric: "laps", target: 1 } });
    await expect(running).rejects.toEqual(failure("INVALID_ARGUMENT", '"laps"'));
  });
});

describe("choosing a planner", () => {
  const advised = (controller_defaults) => loadScene({ ...COURSE, controller_defaults });

  test("follows a scene that names one, and lets the caller override it", async () => {
    const scene = await advised({ algorithm: "mppi", horizon: 9, mppi_sigma: 0.2 });
    expect(choosePlanner(scene, undefined, { horizon: 5 })).toEqual({
      id: "mppi",
      settings: { horizon: 5, mppi_sigma: 0.2 },
    });
    expect(choosePlanner(scene, "cem")).toEqual({ id: "cem", settings: { horizon: 9 } });
  });

  test("gives advice with no algorithm to the Wave alone, and cuts its elites", async () => {
    const scene = await advised({ horizon: 64, elites: 4 });
    expect(choosePlanner(scene)).toEqual(choosePlanner(await advised({})));
    expect(choosePlanner(scene, "fmc", { walkers: 2 }).settings).toEqual({
      horizon: 64,
      elites: 2,
      walkers: 2,
    });
  });

  test("holds an action for the same time whatever the scene's frame", async () => {
    for (const dt of [1 / 240, 1 / 60, 0.1]) {
      const { id, settings } = choosePlanner(await loadScene({ ...COURSE, physics: { dt } }));
      expect(id).toBe("spline");
      expect(settings.frames * dt).toBeCloseTo(0.1);
    }
  });

  test.each([
    [1, 32, 0],
    [2, 64, 60],
    [12, 32, 60],
    [36, 16, 60],
  ])("gives %i agents %i walkers and a pessimism of %i", async (count, walkers, pessimism) => {
    const bodies = Array.from({ length: count }, (_, i) => puck([2 + i, 5 + 2 * (i % 2)]));
    const { settings } = choosePlanner(await loadScene({ ...COURSE, bodies }));
    expect(settings).toMatchObject({ walkers, pessimism });
  });

  test("blames the scene for faulty advice", async () => {
    const scene = await advised({ algorithm: "mppi", mppi_sigma: 9 });
    const refusal = failure("INVALID_SCENE", "controller_defaults.mppi_sigma: found 9");
    expect(() => choosePlanner(scene)).toThrow(refusal);
  });
});
