import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createBatch, loadScene } from "worldfork";
import { errorOf } from "../support/errors.js";
import { runScript } from "../support/processes.js";
import { quarry, yard } from "../support/scenes.js";
import { actionSource, batchOf, hashes, open } from "../support/worlds.js";

/** Five worlds that have drifted apart. */
async function stirred(source = quarry) {
  const batch = await open(source, { worlds: 5 });
  const actions = actionSource(batch.scene, 1)(5);
  batch.step(actions, 20);
  return { batch, actions, before: hashes(batch) };
}

test("a fork reads the old worlds, all at once", async () => {
  const { batch, actions, before } = await stirred();
  batch.gather([1, 2, 0, 0, 4]);
  expect(hashes(batch)).toEqual([1, 2, 0, 0, 4].map((i) => before[i]));
  batch.step(actions, 0, [2, 0, 1, 4, 4]);
  expect(hashes(batch)).toEqual([0, 1, 2, 4, 4].map((i) => before[i]));
});

test("each world runs its own number of frames, up to 4096", async () => {
  const { batch, actions } = await stirred();
  expect([...batch.step(actions, [0, 1, 4096, 7, 0]).frames]).toEqual([0, 1, 4096, 7, 0]);
  expect([0, 1, 2].map((world) => batch.inspect(world).frame)).toEqual([20, 21, 4116]);
});

test("actions are clamped to their bounds", async () => {
  const batch = await open(quarry, { worlds: 2 });
  batch.step([1, -1, 1, -1, 0, 9, -9, 1e300, -1e300, 0], 10);
  expect(batch.inspect(1).bodies).toEqual(batch.inspect(0).bodies);
});

test("rows, snapshots and serialized batches come back exactly", async () => {
  const { batch, before } = await stirred();
  const [rows, bytes, snapshot] = [batch.getStates(), batch.serialize(), batch.snapshot(3)];
  expect([rows.length, batch.rowBytes % 64]).toEqual([5 * batch.rowBytes, 0]);
  batch.restore(snapshot);
  expect(hashes(batch)).toEqual(Array(5).fill(before[3]));
  batch.setStates(rows);
  expect(hashes(batch)).toEqual(before);
  batch.reset();
  batch.deserialize(bytes);
  batch.restore(snapshot, 0);
  expect(hashes(batch)).toEqual(before.with(0, before[3]));
});

test("a snapshot opens under other reward weights and names", async () => {
  const { batch, before } = await stirred();
  const other = await open({ ...quarry, name: "Other", rewards: { progress: 5 } });
  other.restore(batch.snapshot(2));
  expect(other.hash(0)).toBe(before[2]);
});

describe("a refused call changes nothing", () => {
  const floats = (rows) => new Float32Array(rows.buffer);
  const edited = (batch, edit) => {
    const rows = batch.getStates();
    const x = floats(rows).indexOf(batch.inspect(4).bodies[0].x);
    floats(rows)[x] = edit;
    return rows;
  };

  test.each([
    ["a NaN action", (b, a) => b.step(a.with(7, Number.NaN)), /actions\[7\]: found NaN/],
    ["an endless action", (b, a) => b.step([...a].with(24, Infinity)), /actions\[24\]/],
    ["an action in words", (b, a) => b.step([...a].with(0, "1")), /actions\[0\]/],
    ["too few actions", (b, a) => b.step(a.subarray(1)), /found 24; expected 25/],
    ["no actions", (b) => b.step(), /actions: found undefined/],
    ["too many frames", (b, a) => b.step(a, 4097), /frames.*0 to 4096/],
    ["part of a frame", (b, a) => b.step(a, [1, 1, 0.5, 1, 1]), /frames\[2\]/],
    ["a source past the end", (b, a) => b.step(a, 1, [0, 0, 0, 0, 5]), /sources\[4\]/],
    ["too few sources", (b) => b.gather([0]), /sources.length/],
    ["a rollout of no steps", (b, a) => b.rollout(a, { steps: 0, frames: 1 }), /steps/],
    ["a world past the end", (b) => b.restore(b.snapshot(0), 5), /world: found 5/],
    ["a negative seed", (b) => b.reset(-1), /seed/],
    ["a short `out`", (b) => b.observe(new Float32Array(1)), /out.length/],
    ["short rows", (b) => b.setStates(b.getStates().subarray(64)), /rows.length/],
    ["rows with a NaN", (b) => b.setStates(edited(b, Number.NaN)), /world 4.*bodies\[0\].x/],
    ["rows with a body in a wall", (b) => b.setStates(edited(b, 0.5)), /world 4.*free space/],
    ["a batch as a snapshot", (b) => b.restore(b.serialize()), /holds 5 worlds; expected 1/],
    ["text as a snapshot", (b) => b.restore("{}"), /Uint8Array/],
  ])("%s", async (_, call, message) => {
    const { batch, actions, before } = await stirred();
    expect(() => call(batch, actions)).toThrow(message);
    expect(hashes(batch)).toEqual(before);
  });

  test("a snapshot of another scene", async () => {
    const { batch, before } = await stirred();
    const heavier = { ...quarry, bodies: quarry.bodies.with(4, { ...quarry.bodies[4], mass: 2 }) };
    for (const source of [yard, heavier]) {
      const foreign = (await open(source)).snapshot(0);
      expect(errorOf(() => batch.restore(foreign)).code).toBe("MISMATCH");
    }
    expect(hashes(batch)).toEqual(before);
  });

  test("a snapshot with any bit flipped, or cut anywhere", async () => {
    const { batch, before } = await stirred();
    const good = batch.snapshot(0);
    const place = fc.nat(good.length - 1);
    const damaged = fc.oneof(
      place.map((length) => good.subarray(0, length)),
      fc.tuple(place, fc.nat(7)).map(([at, bit]) => good.with(at, good[at] ^ (1 << bit))),
    );
    fc.assert(
      fc.property(damaged, (bytes) => errorOf(() => batch.restore(bytes)).code === "INVALID_FILE"),
      { seed: 1, numRuns: 2000 },
    );
    expect(hashes(batch)).toEqual(before);
  });
});

describe("limits", () => {
  const crowd = (count) => ({
    size: [300, 300],
    bodies: Array.from({ length: count }, (_, i) => ({
      position: [2 + 2 * (i % 128), 2 + 2 * (i >> 7)],
    })),
  });

  test.each([
    [{ worlds: 8193 }, "LIMIT_EXCEEDED"],
    [{ worlds: 0 }, "INVALID_ARGUMENT"],
    [{ threads: 65 }, "INVALID_ARGUMENT"],
    [{ world: 4 }, "INVALID_ARGUMENT"],
  ])("%j is refused", async (options, code) => {
    await expect(open(quarry, options)).rejects.toMatchObject({ code });
  });

  test("8192 worlds run, unless they would pass 512 MiB", async () => {
    const batch = await open(crowd(2), { worlds: 8192 });
    expect(batch.step([], 1).frames[8191]).toBe(1);
    await expect(open(crowd(2000), { worlds: 8192 })).rejects.toThrow(/the limit is 512 MiB/);
  });

  test("a world of over 100,000 words is refused", async () => {
    const state = "Object.fromEntries(Array.from({ length: 1e5 }, (_, i) => [i, 0]))";
    const plugin = `export default { name: "big", extensions: { big: () => ({ state: ${state}, step() {} }) } }`;
    const plugins = [`data:text/javascript,${encodeURIComponent(plugin)}`];
    const source = { ...crowd(2), extensions: [{ kind: "big" }] };
    await expect(loadScene(source, { plugins })).rejects.toThrow(/expected up to 100000/);
  });
});

test("after `dispose` every call is an error, and what it returned stays whole", async () => {
  const { batch, actions } = await stirred();
  const kept = [batch.step(actions).reward, batch.observe(), batch.getStates(), batch.snapshot(0)];
  const copies = kept.map((array) => array.slice());
  batch.dispose();
  (await open(yard, { worlds: 64 })).reset();
  expect(kept).toEqual(copies);
  const calls = "step gather observe trace reset snapshot restore hash inspect getStates serialize";
  for (const call of calls.split(" ")) expect(errorOf(() => batch[call]()).code).toBe("DISPOSED");
});

test("batches of different scenes share the threads without disturbing each other", async () => {
  const scenes = await Promise.all([quarry, yard].map((source) => loadScene(source)));
  const create = (threads) =>
    Promise.all(scenes.map((scene) => batchOf(scene, { worlds: 40, threads })));
  const [alone, together] = await Promise.all([create(1), create(3)]);
  for (let step = 0; step < 20; step++) {
    scenes.forEach((scene, i) => {
      for (const batches of [alone, together]) batches[i].step(actionSource(scene, step)(40), 2);
    });
  }
  expect(together.map(hashes)).toEqual(alone.map(hashes));
});

test("`dispose` frees the memory: 1000 batches in turn take far more than a process has", {
  tags: "slow",
}, async () => {
  const scene = await loadScene(yard);
  let bytes = 0;
  for (let cycle = 0; cycle < 1000; cycle++) {
    const batch = await createBatch(scene, {
      worlds: 512 + (cycle % 100),
      threads: 1 + (cycle % 2),
    });
    bytes += 2 * batch.worlds * batch.rowBytes;
    batch.dispose();
  }
  expect(bytes).toBeGreaterThan(2 ** 31);
});

test("idle workers let a process end, even with a batch left open", async () => {
  const printed = await runScript(`
    import { createBatch, loadScene } from "worldfork";
    const batch = await createBatch(await loadScene("racing"), { worlds: 64, threads: 4 });
    console.log([batch.step(new Float32Array(192), 6).frames[63], batch.threads]);
  `);
  expect(printed).toEqual([6, 4]);
});
