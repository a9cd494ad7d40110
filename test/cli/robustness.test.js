/** Models, conditions and data sets on the command line, and robustness curves. */
import { existsSync } from "node:fs";
import { unzipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { loadScene, MemoryStore, runExperiment, writeDataset } from "worldfork";
import { sectionOf } from "#lab-support";
import { COURSE, puck } from "../planners/support.js";
import { failure } from "../support/errors.js";
import { useFolder } from "../support/processes.js";
import { runOf } from "../support/worlds.js";

const { save, path, worldfork } = useFolder();
const course = save("course.json", COURSE);
const SMALL = { walkers: 8, horizon: 4 };

test("run names its models and conditions, and the model that does not fit", async () => {
  const heavy = save("heavy.json", { ...COURSE, name: "Heavy", factors: { mass: 1.3 } });
  const crowd = save("crowd.json", { ...COURSE, bodies: [puck([5, 5]), puck([9, 9])] });
  const line = `run ${course} --seconds 0.2 --set delay_frames=2 --risk cvar --model ${heavy}`;
  const [good, bad] = await Promise.all([worldfork(line, course), worldfork(line, crowd)]);
  expect(good.stdout).toMatch(/Models +Heavy, Course\n +Conditions +delay_frames=2, risk=cvar/);
  expect(bad.status).toBe(2);
  expect(bad.stderr).toMatch(/models\[1\].*number of bodies/);
});

describe("a data set", () => {
  test("past the limit is refused at once, and leaves no file", async () => {
    const { status, stderr } = await worldfork(`dataset ${course} --episodes 100000 --out big.npz`);
    expect([status, existsSync(path("big.npz"))]).toEqual([2, false]);
    expect(stderr).toContain("the limit is 2048 MiB");
  });

  test("that is stopped keeps its finished episodes", async () => {
    const [store, stopper] = [new MemoryStore(), new AbortController()];
    const episodes = await writeDataset(await loadScene(COURSE), store, {
      ...{ planner: "random", episodes: 10, seconds: 5, signal: stopper.signal },
      onProgress: (done) => done >= 0.2 && stopper.abort(),
    });
    expect(episodes.map(({ seed, end }) => [seed, end])).toEqual([
      [7, 300],
      [8, 600],
    ]);
    // A header of 128 bytes, and a float32 for each row.
    expect(unzipSync(store.bytes())["rewards.npy"]).toHaveLength(128 + 4 * 600);
  });
});

describe("an experiment's conditions", () => {
  const spec = {
    scenes: [COURSE],
    seeds: [1, 2],
    maxFrames: 30,
    variants: [
      { algorithm: ["mppi", "none"], ...SMALL },
      { label: "late", delay_frames: 9, ...SMALL },
    ],
  };

  test("run every variant at each value, as plain runs, and are drawn as curves", async () => {
    const conditions = { action_noise: [0, 0.5], delay_frames: 1, model_mass: 1.3 };
    const goal = { metric: "survival", target: 30 };
    const report = await runExperiment({ ...spec, goal, conditions, jitter: true }, { jobs: 1 });
    expect(report.variants.map(({ label }) => label)).toEqual(
      ["mppi", "none", "late"].flatMap((name) =>
        [0, 0.5].map((at) => `${name} action_noise=${at}`),
      ),
    );
    const settings = { ...SMALL, ...conditions, action_noise: 0.5, delay_frames: 9 };
    const run = await runOf(COURSE, { settings, seed: 2, jitter: true });
    for (let frame = 0; frame < 30; frame++) run.step();
    expect(report.results.at(-1).hash).toBe(run.world.hash(0));
    const curves = sectionOf(report, 0).plots.filter(({ name }) => /noise|delay|mass/.test(name));
    expect(curves.map(({ title }) => title)).toEqual(
      ["Success", "Reward"].map((what) => `${what} against action noise`),
    );
    // One line for each of the three.
    expect(curves[1].svg.match(/stroke-width="1.5"/g)).toHaveLength(3);
  });

  test("go with a variant's models, which are checked first", async () => {
    const heavy = { factors: { mass: 3 } };
    const withModels = (models) => ({ ...spec, variants: [{ ...SMALL, models }] });
    const report = await runExperiment(withModels([heavy]), { jobs: 1 });
    const models = [await loadScene({ ...COURSE, ...heavy })];
    const run = await runOf(COURSE, { models, settings: SMALL, seed: 1 });
    for (let frame = 0; frame < 30; frame++) run.step();
    expect(report.results[0].hash).toBe(run.world.hash(0));
    for (const [model, reason] of [
      [{ bodies: [puck([5, 5]), puck([9, 9])] }, "number of bodies"],
      ["heavy.json", "keys to replace"],
    ]) {
      await expect(runExperiment(withModels([model]))).rejects.toEqual(
        failure("INVALID_SETTINGS", reason),
      );
    }
  });

  test.each([
    [{ state_noise: [0, -1] }, "conditions.state_noise"],
    [{ model_mass: "1..x" }, "conditions.model_mass"],
    [{ walkers: 8 }, "conditions.walkers"],
  ])("%o are refused before any trial", async (conditions, place) => {
    await expect(runExperiment({ ...spec, conditions })).rejects.toEqual(
      failure("INVALID_SETTINGS", place),
    );
  });
});
