import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  branchPath,
  loadScene,
  MemoryStore,
  openRecording,
  recordRun,
  verifyRecording,
} from "worldfork";
import { COURSE, cliff, replay } from "../planners/support.js";
import { chunksOf, rewrite } from "../support/chunks.js";
import { failure } from "../support/errors.js";
import { batchOf } from "../support/worlds.js";
import { drive, record, startRun } from "./support.js";

const SAIL = new URL("../scenes/sail-plugin.js", import.meta.url);
const circle = (frame) => [Math.cos(frame / 20), Math.sin(frame / 20), 0];
const manual = () => startRun({ planner: "none" });

describe("a recording", () => {
  test("gives back every frame exactly, in any order", async () => {
    const run = await startRun({ planner: "random", settings: {} }, "ants");
    const first = run.world.inspect(0);
    const { recording, result } = await record(run, () => drive(run, 600));
    expect(recording).toMatchObject({ frames: 601, loss: undefined });
    expect(recording.setup).toMatchObject({
      kind: "arena",
      driver: "random",
      seed: 7,
      scene: run.scene.source,
    });
    expect((await recording.frame(0)).world).toEqual(first);
    for (let i = 0; i < 600; i++) {
      const index = (i * 277) % 600;
      expect(await recording.frame(index + 1)).toMatchObject(result[index]);
    }
    await expect(recording.frame(601)).rejects.toEqual(failure("INVALID_ARGUMENT", "0 to 600"));
  });

  test("keeps any plain data that a kind's worlds show, as it changes shape", async () => {
    const run = await manual();
    const inspect = run.world.inspect.bind(run.world);
    const { extra } = fc.letrec((tie) => ({
      extra: fc.oneof(
        { maxDepth: 3 },
        fc.oneof(fc.double(), fc.float(), fc.boolean(), fc.string(), fc.constant(null)),
        fc.oneof(fc.float32Array(), fc.float64Array(), fc.uint32Array(), fc.int8Array()),
        fc.array(tie("extra"), { maxLength: 4 }),
        fc.dictionary(fc.constantFrom("a", "b", "length"), tie("extra"), { noNullPrototype: true }),
      ),
    }));
    const keepsAll = async (values) => {
      const shown = values.flatMap((value) => [value, value]);
      let now = 0;
      run.world.inspect = () => ({ ...inspect(), extra: shown[now] });
      const { recording } = await record(run, () => {
        for (now = 1; now < shown.length; now++) run.step();
      });
      for (const [index, value] of shown.entries()) {
        expect((await recording.frame(index)).world.extra).toEqual(value);
      }
    };
    await fc.assert(fc.asyncProperty(fc.array(extra, { minLength: 1 }), keepsAll), { seed: 5 });
  });

  test("of a large world has small chunks, and its whole state only at keyframes", async () => {
    const run = await manual();
    const inspect = run.world.inspect.bind(run.world);
    const cloth = new Float32Array(6000);
    run.world.inspect = () => ({ ...inspect(), cloth: cloth.fill(run.totals.frames) });
    const { bytes, recording } = await record(run, () => drive(run, 300));
    const tags = chunksOf(bytes).map(({ tag }) => tag);
    expect(tags.filter((tag) => tag === "FRAM").length).toBeGreaterThan(12);
    expect(tags.filter((tag) => tag === "KEYF")).toHaveLength(2);
    expect((await recording.frame(123)).world.cloth).toEqual(new Float32Array(6000).fill(123));
  });

  test("reads one chunk for a seek, and keeps eight", async () => {
    const run = await manual();
    const { bytes } = await record(run, () => drive(run, 256 * 10, circle));
    let reads = 0;
    const read = async (offset, length) => {
      reads++;
      return bytes.subarray(offset, offset + length);
    };
    const recording = await openRecording({ size: bytes.length, read });
    const cost = async (chunks) => {
      reads = 0;
      for (const chunk of chunks) await recording.frame(256 * chunk + 5);
      return reads;
    };
    expect(await cost([9, 1, 2, 3, 4, 5, 6, 7])).toBe(8);
    expect(await cost([9, 1, 7])).toBe(0);
    expect(await cost([8, 2])).toBe(2);
  });

  test("holds markers, notes, events and labelled cuts, and verifies across them", async () => {
    const run = await startRun({ planner: "none", goal: { metric: "gates", target: 1 } });
    const start = run.world.snapshot(0);
    const { recording } = await record(run, async (recorder) => {
      while (run.goalFrame === undefined) run.step([1, 0, 0]);
      recorder.note("Look", 3);
      run.log({ type: "say", text: "done", label: "Said" });
      run.restore(start, { type: "push", label: "Pushed" });
      drive(run, 5, circle);
      await run.changeRewards(await loadScene({ ...COURSE, rewards: { progress: 9 } }));
      drive(run, 5, circle);
    });
    const frame = run.goalFrame;
    expect(await recording.markers()).toEqual([
      { frame: 3, type: "note", label: "Look" },
      { frame, type: "gates", label: "Gate 1" },
      { frame, type: "goal", label: "Goal reached" },
      { frame, type: "say", label: "Said" },
      { frame: frame + 1, type: "push", label: "Pushed", cut: true },
      { frame: frame + 7, type: "rewards", label: "Rewards changed", cut: true },
    ]);
    expect(await recording.events()).toEqual([
      { frame, event: { type: "say", text: "done", label: "Said" } },
    ]);
    expect(await recording.events(0, frame - 1)).toEqual([]);
    expect((await recording.scene(frame + 6)).rewards).toEqual(COURSE.rewards);
    expect((await recording.scene(frame + 7)).rewards).toEqual({ progress: 9 });
    const { frames, reward, hash } = run.summary();
    expect(await verifyRecording(recording)).toEqual({
      verified: true,
      fromSeed: true,
      cuts: 2,
      changes: [],
      frames,
      reward,
      hash,
    });
  });

  test("marks the end of the world", async () => {
    const run = await startRun({ planner: "none" }, cliff(100));
    const { recording } = await record(run, () => {
      while (!run.terminal) run.step();
    });
    expect(await recording.markers()).toEqual([
      { frame: run.totals.frames, type: "end", label: "World ended" },
    ]);
  });

  test("keeps decisions, and trees whose branches replay", async () => {
    const run = await startRun({ planner: "fmc" });
    const { recording } = await record(run, () => drive(run, 20), { trees: true });
    expect(recording.trees).toEqual([0, 1, 2]);
    expect(await recording.decision(2)).toMatchObject({ frame: 14, path: run.plan.path });
    const tree = await recording.tree(2);
    expect(tree).toEqual(run.planner.wave.tree());
    const world = await batchOf(run.scene);
    expect(replay(world, tree.root, branchPath(tree, tree.id.at(-1)))).toBeCloseTo(
      tree.reward.at(-1),
      4,
    );
  });

  test("can be read while it grows", async () => {
    const run = await manual();
    const store = new MemoryStore();
    const recorder = recordRun(run, store);
    const recording = await openRecording(store);
    const frames = drive(run, 30, circle);
    await recorder.flush();
    await recording.refresh();
    expect(recording).toMatchObject({ frames: 31, loss: { type: "unfinished", bytes: 0 } });
    expect(await recording.frame(30)).toMatchObject(frames[29]);
    await recorder.save();
    await recording.refresh();
    expect(recording.loss).toBeUndefined();
  });
});

describe("storage", () => {
  test("at its budget stops the run, and keeps every frame", async () => {
    const run = await manual();
    const store = new MemoryStore(20_000);
    const recorder = recordRun(run, store);
    expect(() => drive(run, 100_000, circle)).toThrow(failure("LIMIT_EXCEEDED", "budget"));
    await recorder.close();
    const { frames, hash } = run.summary();
    expect(await verifyRecording(await openRecording(store))).toMatchObject({
      verified: true,
      frames,
      hash,
    });
  });

  test.each([
    ["throws", (write) => write()],
    ["rejects", async (write) => write()],
  ])("that %s stops the run, and loses nothing once it works again", async (_, call) => {
    const run = await manual();
    const store = new MemoryStore();
    let isFull = false;
    const write = (bytes) =>
      call(() => {
        if (isFull) throw new Error("no room");
        store.write(bytes);
      });
    const recorder = recordRun(run, { write });
    isFull = true;
    drive(run, 10, circle);
    await expect(recorder.flush()).rejects.toEqual(failure("STORAGE_FAILED", "no room"));
    expect(() => run.step()).toThrow(failure("STORAGE_FAILED"));
    expect((await openRecording(new Blob([store.bytes(), ...recorder.unsaved]))).frames).toBe(11);
    isFull = false;
    await recorder.flush();
    drive(run, 10, circle);
    await recorder.close();
    expect(await verifyRecording(await openRecording(store))).toMatchObject({
      verified: true,
      frames: 20,
    });
  });
});

describe("verify", () => {
  const verify = async (bytes, options) => verifyRecording(await openRecording(bytes), options);

  test("names the first frame at which the world was changed unrecorded", async () => {
    const run = await manual();
    const { bytes } = await record(run, () => {
      drive(run, 299, circle);
      run.world.step([1, 1, 0], 1);
      drive(run, 50, circle);
    });
    const mismatch = { frame: 300, message: expect.stringContaining("hash") };
    expect(await verify(bytes)).toMatchObject({ verified: false, frames: 299, mismatch });
  });

  test("finds stored motion that the physics does not give", async () => {
    const run = await manual();
    const inspect = run.world.inspect.bind(run.world);
    run.world.inspect = () => {
      const world = inspect();
      if (world.frame === 12) world.bodies[0].x += 1e-4;
      return world;
    };
    const { bytes } = await record(run, () => drive(run, 20, circle));
    expect((await verify(bytes)).mismatch).toEqual({
      frame: 12,
      message: expect.stringContaining("world.bodies[0].x"),
    });
  });

  test("finds rewards that the scene does not give, and a start that the seed does not", async () => {
    const run = await manual();
    const { bytes } = await record(run, () => drive(run, 20, circle));
    const reweighted = rewrite(bytes, "HEAD", (head) =>
      Object.assign(head.scene.rewards, { progress: 3 }),
    );
    expect((await verify(reweighted)).mismatch).toEqual({
      frame: 1,
      message: expect.stringContaining("reward"),
    });
    const later = await record(run, () => drive(run, 5));
    expect(await verify(later.bytes)).toMatchObject({ verified: true, fromSeed: false });
  });

  test("says that another physics version made a recording", async () => {
    const run = await manual();
    const { bytes } = await record(run, () => drive(run, 5));
    const older = rewrite(bytes, "HEAD", (head) => Object.assign(head, { physicsVersion: 0 }));
    expect((await verify(older)).changes).toEqual([
      expect.stringContaining("another physics version"),
    ]);
  });

  test("names the plugin that it needs, and notices a changed one", async () => {
    const source = { ...COURSE, extensions: [{ kind: "bonus", amount: 2 }] };
    const run = await startRun({ planner: "none" }, source, [SAIL]);
    const { bytes } = await record(run, () => drive(run, 5));
    await expect(verify(bytes)).rejects.toMatchObject({
      hint: expect.stringContaining('"sailing"'),
    });
    expect(await verify(bytes, { plugins: [SAIL] })).toMatchObject({ verified: true, changes: [] });
    const changed =
      'export default { name: "sailing", extensions: { bonus: () => ({ step: () => 3 }) } }';
    expect(await verify(bytes, { plugins: [`data:text/javascript,${changed}`] })).toMatchObject({
      mismatch: { frame: 1 },
      changes: ['The plugin "sailing" has changed since it was made.'],
    });
  });
});
