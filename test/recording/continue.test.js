import { describe, expect, test } from "vitest";
import { continueRun, createPlanner, loadScene, saveCheckpoint, saveState } from "worldfork";
import { COURSE, SEARCHERS } from "../planners/support.js";
import { failure } from "../support/errors.js";
import { example } from "../support/project.js";
import { batchOf, owned, runOf } from "../support/worlds.js";
import { drive, record, startRun, TINY } from "./support.js";

const CLIMBER = example("hill-climber.js");
const GOAL = { metric: "survival", target: 100 };

function outcome(run, frames) {
  drive(run, frames - run.totals.frames);
  const { planningMs, ...summary } = run.summary();
  return { ...summary, goalFrame: run.goalFrame };
}

const ending = async (file, options, frames) =>
  outcome(owned(await continueRun(file, options)), frames);

describe.each([...SEARCHERS, "random", "hill-climber"])(
  "with %s, the uninterrupted run equals one",
  (planner) => {
    const plugins = [CLIMBER];
    const settings = SEARCHERS.includes(planner) ? TINY : { frames: 7 };
    const start = () => startRun({ planner, settings, seed: 3, goal: GOAL }, COURSE, plugins);

    test("continued from any frame of its recording", async () => {
      const run = await start();
      const { recording, result } = await record(run, () => outcome(run, 290));
      for (const frame of [0, 1, 7, 100, 255, 256, 257, 259, 260, 290]) {
        expect(await ending(recording, { frame, plugins }, 290), `frame ${frame}`).toEqual(result);
      }
    });

    test("continued from a state, or from a checkpoint in the middle of a search", async () => {
      const run = await start();
      drive(run, 17);
      const files = [saveState(run), saveCheckpoint(run)];
      while (!run.needsPlan) run.step();
      do files.push(saveCheckpoint(run));
      while (!run.think());
      const end = run.totals.frames + 33;
      const whole = outcome(run, end);
      for (const file of files) expect(await ending(file, { plugins }, end)).toEqual(whole);
    });
  },
);

test("a recording continues past manual actions and cuts, with the rewards then in force", async () => {
  const run = await startRun();
  const start = run.world.snapshot(0);
  const { bytes, result } = await record(run, async () => {
    drive(run, 10);
    run.restore(start);
    await run.changeRewards(await loadScene({ ...COURSE, rewards: { progress: 9 } }));
    drive(run, 20, (frame) => (frame === 9 ? [1, -1, 0] : undefined));
    return outcome(run, 60);
  });
  expect(await ending(bytes, { frame: 32 }, 60)).toEqual(result);
});

test("another planner, setting or seed takes over the same world with a fresh plan", async () => {
  const run = await startRun();
  const { recording, result } = await record(run, () => drive(run, 30));
  for (const options of [
    { planner: "cem" },
    { settings: { walkers: 4 } },
    { seed: 1 },
    { fresh: true },
  ]) {
    const child = owned(await continueRun(recording, { ...options, frame: 10 }));
    expect(child.world.hash(0)).toBe(result[9].hash);
    expect(child.needsPlan).toBe(true);
    expect(child.planner.warmStart()).toBeUndefined();
  }
});

test("state and checkpoint files are snapshots and planner checkpoints too, and the reverse", async () => {
  const run = await startRun({ planner: "fmc" });
  const { scene } = run;
  drive(run, 14);
  run.think();
  const batch = await batchOf(scene);
  batch.restore(saveState(run));
  expect(batch.hash(0)).toBe(run.world.hash(0));
  const planner = owned(await createPlanner("fmc", scene, TINY));
  planner.restore(saveCheckpoint(run));
  expect(planner.checkpoint()).toEqual(run.planner.checkpoint());

  await expect(continueRun(batch.snapshot(0))).rejects.toEqual(
    failure("INVALID_ARGUMENT", "does not hold its scene"),
  );
  expect(owned(await continueRun(batch.snapshot(0), { scene })).world.hash(0)).toBe(batch.hash(0));
  const child = owned(await continueRun(planner.checkpoint(), { scene }));
  expect(child.isThinking).toBe(true);
  expect(drive(child, 7)).toEqual(drive(run, 7));
});

test("refuses another scene's world, a frame that is not there, and a checkpoint without a planner", async () => {
  const run = await startRun({ planner: "none" });
  const { recording } = await record(run, () => drive(run, 3));
  const scene = await loadScene("racing");
  await expect(continueRun(recording, { scene })).rejects.toEqual(
    failure("MISMATCH", "another scene"),
  );
  await expect(continueRun(recording, { frame: 4 })).rejects.toEqual(
    failure("INVALID_ARGUMENT", "0 to 3"),
  );
  await expect(continueRun(saveState(run), { frame: 0 })).rejects.toEqual(
    failure("INVALID_ARGUMENT"),
  );
  expect(() => saveCheckpoint(run)).toThrow(failure("INVALID_ARGUMENT", "without a planner"));
});

test("a run keeps its own goal in a scene that has only been reworded", async () => {
  const saved = saveState(await runOf(COURSE, { planner: "none", goal: GOAL }));
  const scene = await loadScene({ ...COURSE, description: "In other words." });
  expect(owned(await continueRun(saved, { scene })).goal).toEqual(GOAL);
});
