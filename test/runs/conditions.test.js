/** Runs in an imperfect world: noise, a delay, wrong models and varied starts, and their files. */
import { unzipSync } from "fflate";
import { describe, expect, test } from "vitest";
import {
  continueRun,
  drawModels,
  exportRecording,
  loadScene,
  MemoryStore,
  openRecording,
  recordRun,
  saveCheckpoint,
  saveState,
  verifyRecording,
} from "worldfork";
import { createClock } from "#lib/runs/clocks.js";
import { COURSE, SMALL } from "../planners/support.js";
import { failure } from "../support/errors.js";
import { times } from "../support/numbers.js";
import { drone } from "../support/scenes.js";
import { batchOf, owned, runOf } from "../support/worlds.js";

const IMPERFECT = { state_noise: 0.05, action_noise: 0.1, delay_frames: 3, jitter: true };
const WRONG = { model_mass: "0.7..1.3", model_count: 2, risk: "worst" };
const minusRewards = ({ rewards }) => rewards.map((reward) => -reward);

const play = (run, frames) => times(frames, () => run.step());

async function recorded(run, frames) {
  const store = new MemoryStore();
  const recorder = recordRun(run, store);
  play(run, frames);
  await recorder.close();
  return openRecording(store);
}

const deviation = (values) => Math.sqrt(values.reduce((sum, x) => sum + x * x, 0) / values.length);

test("a delay gives the world each action so many frames late, and neutral ones first", async () => {
  const run = await runOf(COURSE, { planner: "none", settings: { delay_frames: 2 } });
  const frames = [0.25, 0.5, 0.75, 1].map((thrust) => run.step([thrust, 0, 0]));
  expect(frames.map(({ action }) => action[0])).toEqual([0, 0, 0.25, 0.5]);
  expect(frames.map(({ intended }) => intended[0])).toEqual([0.25, 0.5, 0.75, 1]);
  run.restore(run.world.snapshot(0));
  expect(run.step([1, 0, 0]).action[0]).toBe(0);
});

test("action noise has its deviation, lasts an action, and stays within the channel", async () => {
  const run = await runOf(COURSE, { planner: "none", settings: { action_noise: 0.2 } });
  const actions = times(3000, () => run.step([0, 1, 0]).action);
  expect(deviation(actions.map(([thrust]) => thrust))).toBeCloseTo(0.2, 1);
  expect(new Set(actions.map(([thrust]) => thrust)).size).toBe(3000 / run.scene.actionFrames);
  expect(Math.max(...actions.map(([, side]) => side))).toBe(1);
});

test("state noise has its deviation in what the planner sees, and leaves the world alone", async () => {
  const run = await runOf(COURSE, { planner: "none", settings: { state_noise: 0.3 } });
  const seen = await batchOf(run.scene);
  const errors = times(300, () => {
    run.step();
    seen.restore(run.perceive());
    return seen.inspect(0).bodies[0].x - 12;
  });
  expect(deviation(errors)).toBeCloseTo(0.3, 1);
  expect(run.world.inspect(0).bodies[0].x).toBe(12);
});

test("a policy sees the noise too", async () => {
  const pitches = [];
  const policy = (observation) => pitches.push(JSON.stringify(observation)) && { gait: "stand" };
  for (const state_noise of [0, 0.1])
    (await runOf("ladder", { policy, settings: { state_noise } })).step();
  expect(pitches[0]).not.toBe(pitches[1]);
});

describe.each([
  ["an arena", "racing", 40],
  ["locomotion", "cheetah", 8],
  ["a robot", "cartpole", 20],
  ["a 3D scene", drone, 14],
])("in %s", (_, name, frames) => {
  const budget = { walkers: 4, horizon: 3, search_iterations: 1 };
  const options = (more) => ({ planner: "spline", settings: { ...budget, ...more } });

  test("each condition changes the run, and the seed decides how", async () => {
    const hashOf = async (more) => {
      const run = await runOf(name, options({ ...more, walkers: 8 }));
      play(run, frames);
      return `${run.world.hash(0)} ${run.plan.best.reward}`;
    };
    const each = [
      { state_noise: 0.1 },
      { action_noise: 0.1 },
      { delay_frames: 2 },
      { model_mass: 3 },
    ];
    const hashes = [];
    for (const more of [{}, ...each, each[0]]) hashes.push(await hashOf(more));
    expect(new Set(hashes).size).toBe(5);
    expect(hashes[5]).toBe(hashes[1]);
  });

  test("twenty seeds give twenty starts with jitter", async () => {
    const scene = await loadScene(name);
    const batch = await batchOf(scene, { worlds: 20, seed: 1, jitter: true });
    expect(new Set(times(20, (world) => JSON.stringify(batch.inspect(world).bodies))).size).toBe(
      20,
    );
    const run = await runOf(name, { planner: "none", seed: 4, jitter: true });
    expect(run.world.hash(0)).toBe(batch.hash(3));
  });

  test("a recording names its conditions, verifies, and goes on as the run did", async () => {
    const run = await runOf(name, options({ ...IMPERFECT, ...WRONG }));
    const recording = await recorded(run, frames);
    expect(recording.setup.conditions).toEqual({ ...IMPERFECT, ...WRONG });
    expect(await verifyRecording(recording)).toMatchObject({
      verified: true,
      fromSeed: true,
      frames,
    });
    const again = owned(await continueRun(recording, { frame: frames - 5 }));
    play(again, 5);
    expect(again.world.hash(0)).toBe(run.world.hash(0));
  });
});

test.each([saveState, saveCheckpoint])(
  "a saved run keeps its models and delayed actions: %#",
  async (save) => {
    const { rewards, ...unrewarded } = COURSE;
    const models = [await loadScene({ ...unrewarded, factors: { thrust: 0.6 } })];
    const run = await runOf(COURSE, { models, settings: { ...SMALL, ...IMPERFECT } });
    play(run, 21);
    const again = owned(await continueRun(save(run)));
    for (const each of [run, again]) play(each, 30);
    expect(again.world.hash(0)).toBe(run.world.hash(0));
    expect(again.models[0].fingerprint).toBe(models[0].fingerprint);
  },
);

test("a run under a cost verifies from its actions, and goes on only with a cost or a planner", async () => {
  const cost = ({ observations, columns }) =>
    observations.filter((_, at) => at % columns.length === 1);
  const run = await runOf(COURSE, { cost, observation: "sensors", settings: SMALL });
  const recording = await recorded(run, 40);
  expect(await verifyRecording(recording)).toMatchObject({ verified: true, frames: 40 });
  const again = owned(await continueRun(recording, { frame: 18, cost }));
  play(again, 22);
  expect(again.world.hash(0)).toBe(run.world.hash(0));
  await expect(continueRun(recording)).rejects.toEqual(
    failure("INVALID_ARGUMENT", "cost function"),
  );
  expect(owned(await continueRun(recording, { planner: "spline" })).hasCost).toBe(false);
});

test("exports tell what was asked for from what the world got", async () => {
  const run = await runOf(COURSE, { settings: { ...SMALL, delay_frames: 1 } });
  const recording = await recorded(run, 10);
  const written = async (format) => {
    const store = new MemoryStore();
    await exportRecording(recording, store, { format });
    return store.bytes();
  };
  const rows = new TextDecoder()
    .decode(await written("jsonl"))
    .trim()
    .split("\n")
    .map(JSON.parse);
  expect(rows.slice(1).map((row) => row.action)).toEqual(
    rows.slice(0, -1).map((row) => row.intended_action),
  );
  expect(unzipSync(await written("npz"))).toHaveProperty(["intended_actions.npy"]);
});

test("a spread alone draws four models in which every quantity is off", async () => {
  const ranges = Object.fromEntries(
    (await loadScene(COURSE)).quantities.map((name) => [name, [0.75, 1.25]]),
  );
  const models = await drawModels(await loadScene(COURSE), ranges, { seed: 3 });
  const given = await runOf(COURSE, { models, seed: 3, settings: SMALL });
  const spread = await runOf(COURSE, { seed: 3, settings: { ...SMALL, model_spread: 0.25 } });
  for (const run of [given, spread]) run.step();
  expect(spread.plan).toEqual(given.plan);
});

test("conditions may be options too, a range a pair, and a risk counts only with models", async () => {
  const ranged = await runOf(COURSE, { state_noise: 0.5, settings: { model_mass: [0.7, 1.3] } });
  expect(ranged.conditions).toEqual({ state_noise: 0.5, model_mass: "0.7..1.3" });
  expect((await runOf(COURSE, { risk: "worst" })).conditions).toEqual({});
});

test("new rewards reach the drawn models, and the cost stays", async () => {
  const run = await runOf(COURSE, { cost: minusRewards, settings: { ...SMALL, ...WRONG } });
  await run.changeRewards(
    await loadScene({ ...COURSE, rewards: { progress: 0, distance_squared: 0 } }),
  );
  run.step();
  expect(run.plan.best.reward).toBe(0);
  expect(run.plan.simulatedFrames).toBe(2 * 4 * SMALL.walkers * SMALL.horizon * SMALL.frames);
  expect(run.hasCost).toBe(true);
});

test("the real-time clock, given time, makes the same run as the reproducible one", async () => {
  const options = { settings: { ...SMALL, ...IMPERFECT } };
  const [plain, timed] = [await runOf(COURSE, options), await runOf(COURSE, options)];
  play(plain, 30);
  let now = 0;
  const clock = owned(await createClock("real-time", timed, () => now));
  while (timed.totals.frames < 30) now += clock.tick();
  expect(clock.missedDeadlines).toBe(0);
  expect(timed.world.hash(0)).toBe(plain.world.hash(0));
});

test.each([
  [{ state_noise: -1 }, "state_noise"],
  [{ delay_frames: 1.5 }, "delay_frames"],
  [{ model_mass: "heavy" }, "0.7..1.3"],
  [{ model_mass: "1.3..0.7" }, "rising range"],
  [{ model_count: 4 }, "nothing to draw"],
  [{ risk: "best" }, '"cvar"'],
  [{ state_nois: 1 }, 'the nearest is "state_noise"'],
])("%o is refused", async (settings, message) => {
  await expect(runOf(COURSE, { settings })).rejects.toEqual(failure("INVALID_SETTINGS", message));
});
