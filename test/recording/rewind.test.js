import { expect, test } from "vitest";
import { continueRun, saveState, verifyRecording } from "worldfork";
import { failure } from "../support/errors.js";
import { owned } from "../support/worlds.js";
import { drive, record, startRun } from "./support.js";

const goal = { metric: "survival", target: 20 };
const sumOf = (frames) =>
  frames.reduce((sums, { terms }) => Array.from(terms, (term, at) => term + (sums[at] ?? 0)), []);

test("a rewind takes back time, reward, terms and goal, and its recording verifies", async () => {
  const run = await startRun({ goal });
  const { recording, result: kept } = await record(run, () => {
    const before = drive(run, 10);
    const state = run.state();
    drive(run, 15);
    expect(run.goalFrame).toBe(20);
    run.rewind(state, { type: "restore", label: "Again", from: 10 });
    expect([run.totals.frames, run.goalFrame, run.world.hash(0)]).toEqual([
      10,
      undefined,
      before[9].hash,
    ]);
    return [...before, ...drive(run, 5)];
  });
  expect(run.termTotals).toEqual(sumOf(kept));
  expect(run.termTotals.some((total) => total !== 0)).toBe(true);
  expect(await verifyRecording(recording)).toMatchObject({
    verified: true,
    cuts: 1,
    reward: kept.reduce((sum, { reward }) => sum + reward, 0),
  });
  expect(await recording.terms(31)).toEqual([...kept.at(-1).terms]);
  for (const file of [recording, saveState(run)])
    expect(owned(await continueRun(file)).termTotals).toEqual(run.termTotals);
});

test("a rewind that claims the reward of another frame does not verify", async () => {
  const run = await startRun();
  const { recording } = await record(run, () => {
    drive(run, 30);
    run.rewind(run.state(), { type: "restore", label: "Again", from: 3 });
  });
  expect((await verifyRecording(recording)).mismatch.message).toContain("totalReward");
});

test("a rewind must say which frame it goes back to", async () => {
  const run = await startRun();
  const rewind = () => run.rewind(run.state(), { type: "restore", label: "Again" });
  expect(rewind).toThrow(failure("INVALID_ARGUMENT", "cut.from"));
});
