import { describe, expect, test } from "vitest";
import { continueRun, loadScene, openRecording, saveState, verifyRecording } from "worldfork";
import { drive, record, startRun } from "../recording/support.js";
import { failure } from "../support/errors.js";
import { fixture } from "../support/project.js";
import { batchOf, open, owned } from "../support/worlds.js";
import { compiledHopping, HOPPER, hopping } from "./models.js";

test("a run plays, verifies with its commands, and continues from any frame", async () => {
  const run = await startRun({}, hopping);
  const { recording, result } = await record(run, () => {
    const frames = drive(run, 30);
    run.command({ type: "setTarget", name: "paddle", position: [0.1, 0, 0.1] });
    run.command({ type: "setState", qvel: new Float64Array(10).fill(0.1) });
    return [...frames, ...drive(run, 30)];
  });
  expect(await recording.frame(45)).toMatchObject(result[44]);
  expect(await verifyRecording(recording)).toMatchObject({ verified: true, cuts: 0, frames: 60 });
  const child = owned(await continueRun(recording, { frame: 40 }));
  drive(child, 20, (frame) => result[40 + frame].action);
  expect(child.world.hash(0)).toBe(run.world.hash(0));
  expect(drive(owned(await continueRun(saveState(run))), 20)).toEqual(drive(run, 20));
});

describe("a snapshot", () => {
  const edited = (from, to) => ({ xml: HOPPER.replace(from, to) });

  test.each([
    ["weights", { rewards: { ...hopping.rewards, high: { value: "1", weight: 3 } } }],
    ["names", edited('name="thigh"', 'name="leg"')],
    [
      "looks",
      edited("<site", '<geom size="1" mass="0" contype="0" conaffinity="0"/><site rgba="1 0 0 1"'),
    ],
  ])("opens in a scene with other %s", async (_, change) => {
    const [batch, other] = [await open(hopping), await open({ ...hopping, ...change })];
    batch.step([1, 1, 1], 30);
    other.restore(batch.snapshot(0));
    for (const each of [batch, other]) each.step([0, -1, 0], 30);
    expect(other.hash(0)).toBe(batch.hash(0));
  });

  test.each([
    ["mass", edited('size="0.15 0.1 0.05"', 'size="0.15 0.1 0.05" density="900"')],
    ["gain", edited('kp="15"', 'kp="16"')],
    ["gravity", { options: { gravity: [0, 0, -1.6] } }],
    ["contact margin", { options: { flag: { override: "enable" }, o_margin: 0.1 } }],
    ["frame", { substeps: 3 }],
  ])("is refused by a scene with another %s", async (_, change) => {
    const [batch, other] = [await open(hopping), await open({ ...hopping, ...change })];
    expect(() => other.restore(batch.snapshot(0))).toThrow(failure("MISMATCH"));
  });
});

test.each([
  ["hopper", hopping, "restore"],
  ["compiled-hopper", compiledHopping, "deserialize"],
])("the files of version 1 open, verify and agree: %s", async (name, source, read) => {
  const recording = await openRecording(fixture(`robot/${name}.v1.wfr`));
  const { verified, frames, hash } = await verifyRecording(recording);
  expect([verified, frames]).toEqual([true, 40]);
  const batch = await batchOf(await loadScene(source));
  batch[read](fixture(`robot/${name}.v1.wfs`));
  expect(batch.hash(0)).toBe(hash);
  expect(batch.inspect(0).contacts).not.toEqual([]);
});
