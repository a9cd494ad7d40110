import { describe, expect, test } from "vitest";
import { continueRun, loadScene, saveState, verifyRecording } from "worldfork";
import { drive, record, startRun } from "../recording/support.js";
import { errorOf, failure } from "../support/errors.js";
import { times } from "../support/numbers.js";
import { useFolder } from "../support/processes.js";
import { actionSource, batchOf, hashes, open, owned, presetsOf } from "../support/worlds.js";
import { compiledHopping, hopping, mjcf, PENDULUM } from "./models.js";

const folder = useFolder();

describe("the engine", () => {
  const CORD = 'spatial tendons (tendon "cord")';

  test.each(presetsOf("robot"))("of %s is the compiled one", async (name) => {
    expect(await loadScene(name)).toMatchObject({ engine: "compiled", engineReasons: [] });
  });

  test("is MuJoCo where the other falls short, which is an error if that was asked for", async () => {
    expect(await loadScene(hopping)).toMatchObject({
      engine: "mujoco",
      engineReasons: [CORD],
      warnings: [],
    });
    await expect(loadScene({ ...hopping, engine: "compiled" })).rejects.toEqual(
      failure("INVALID_SCENE", CORD),
    );
  });

  test("is named by `check`, with what kept it there", async () => {
    const file = folder.save("hopper.json", hopping);
    const { stdout } = await folder.worldfork("check", file, "--strict");
    expect(stdout).toMatch(
      /engine mujoco\n.*does not cover:\n {2}spatial tendons \(tendon "cord"\)/,
    );
    expect(await folder.json("check", file)).toMatchObject({
      valid: true,
      engine: "mujoco",
      engineReasons: [CORD],
    });
  });

  test.each([
    [65, "65 degrees of freedom, where the limit is 64"],
    [40, "more than 150000 operations"],
  ])("is MuJoCo for a chain of %i links that all may meet", async (count, reason) => {
    const link = (i) => `<body pos=".3 0 0"><joint axis="0 ${i % 2} 1"/><geom size=".1"/>`;
    const xml = mjcf(times(count, link).join("") + "</body>".repeat(count));
    expect(await loadScene({ kind: "robot", xml })).toMatchObject({
      engine: "mujoco",
      engineReasons: [expect.stringContaining(reason)],
    });
  });
});

describe("on the compiled engine", () => {
  test("a world has the same bits in any lane, beside any others", async () => {
    const scene = await loadScene({ ...compiledHopping, terminal: "position('trunk').z < 0.12" });
    const [batch, lone] = [
      await batchOf(scene, { worlds: 7, observation: "sensors" }),
      await batchOf(scene, { observation: "sensors" }),
    ];
    const draw = actionSource(scene, 1);
    const { length } = scene.channels;
    const endings = new Set();
    for (let round = 0; round < 24; round++) {
      // Its neighbours are at rest, thrown hard at the floor, ended, or about to go unstable.
      const speed = [-3, -30, 0, 9e9][round % 4];
      batch.command({ type: "setState", qvel: times(10, (i) => (i > 1 ? speed : 0)) }, round % 7);
      if (round % 2) batch.reset(round, (round + 3) % 7);
      const before = times(7, (world) => batch.snapshot(world));
      const [actions, frames] = [draw(7), times(7, (world) => (world + round) % 9)];
      const { reward, contacts, failed } = batch.step(actions, frames);
      const seen = batch.observe();
      const width = seen.length / 7;
      for (const [world, snapshot] of before.entries()) {
        lone.restore(snapshot);
        const alone = lone.step(
          actions.subarray(world * length, (world + 1) * length),
          frames[world],
        );
        expect([
          lone.hash(0),
          alone.reward[0],
          alone.contacts[0],
          alone.failed[0],
          lone.observe(),
        ]).toEqual([
          ...[batch.hash(world), reward[world], contacts[world], failed[world]],
          seen.slice(world * width, (world + 1) * width),
        ]);
        endings.add(lone.inspect(0).ending);
      }
    }
    expect([...endings].sort()).toEqual(["", "terminal", "unstable"]);
  });

  test("a rollout is its steps, and traces them", async () => {
    const scene = await loadScene(compiledHopping);
    const [whole, stepwise] = [await batchOf(scene), await batchOf(scene)];
    const actions = actionSource(scene, 2)(12);
    const { stepRewards, trace } = whole.rollout(actions, { steps: 12, frames: 4, trace: true });
    const steps = times(12, (i) => [
      stepwise.step(actions.subarray(3 * i, 3 * i + 3), 4).reward[0],
      ...stepwise.trace(),
    ]);
    expect(times(12, (i) => [stepRewards[i], ...trace.subarray(4 * i, 4 * i + 4)])).toEqual(steps);
    expect(whole.hash(0)).toBe(stepwise.hash(0));
    const { x, y, z } = whole.inspect(0).bodies[1];
    expect([...whole.trace()]).toEqual([x, y, z, 0].map((part) => expect.closeTo(part, 5)));
  });

  test("all worlds can be read and written as rows", async () => {
    const batch = await open(compiledHopping, { worlds: 5 });
    batch.step(actionSource(batch.scene, 3)(5), 30);
    const [before, rows, file] = [hashes(batch), batch.getStates(), batch.serialize()];
    for (const undo of [() => batch.setStates(rows), () => batch.deserialize(file)]) {
      batch.reset();
      undo();
      expect(hashes(batch)).toEqual(before);
    }
    new Float32Array(rows.buffer)[3] = NaN;
    expect(errorOf(() => batch.setStates(rows))).toEqual(failure("INVALID_ARGUMENT", "qpos[0]"));
  });

  test("a scene that differs only in weights, or only in a constant, pays its own", async () => {
    const rewards = [];
    for (const [value, weight] of [
      ["2", 1],
      ["2", 5],
      ["3", 5],
      ["min(time + 9, 1 / 0)", 1],
      ["min(time + 9, -1 / 0)", 1],
    ]) {
      const batch = await open({
        kind: "robot",
        xml: PENDULUM,
        rewards: { pay: { value, weight } },
      });
      rewards.push(batch.step([0], 1).reward[0]);
    }
    expect(rewards).toEqual([0.02, 0.1, 0.15, 0.0901, 0].map((each) => expect.closeTo(each, 6)));
  });

  test("a snapshot from MuJoCo opens, unless single precision cannot hold it", async () => {
    const source = {
      kind: "robot",
      xml: PENDULUM,
      measures: [{ name: "sum", value: "total(exp(20 * qpos))" }],
    };
    const [theirs, ours] = [await open({ ...source, engine: "mujoco" }), await open(source)];
    theirs.step([1], 20);
    ours.restore(theirs.snapshot(0));
    const { qpos, frame } = theirs.inspect(0);
    expect(ours.inspect(0)).toMatchObject({ frame, time: 0.2, qpos: qpos.map(Math.fround) });
    theirs.command({ type: "setState", qpos: [6] });
    theirs.step([0], 1);
    expect(errorOf(() => ours.restore(theirs.snapshot(0)))).toEqual(
      failure("MISMATCH", "memory[0]"),
    );
  });

  test("a run is stored with its engine, verifies and continues", async () => {
    const run = await startRun({}, { ...compiledHopping, engine: "auto" });
    const { recording } = await record(run, () => {
      drive(run, 20);
      run.command({ type: "push", body: 1, velocity: [1, 0, 0] });
      drive(run, 20);
    });
    expect(await verifyRecording(recording)).toMatchObject({ verified: true, frames: 40 });
    const resumed = owned(await continueRun(saveState(run)));
    expect(resumed.scene.source.engine).toBe("compiled");
    expect(drive(resumed, 20)).toEqual(drive(run, 20));
  });
});
