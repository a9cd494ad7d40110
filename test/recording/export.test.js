import { unzipSync } from "fflate";
import { expect, test } from "vitest";
import { exportRecording, MemoryStore, openRecording } from "worldfork";
import { COURSE, cliff } from "../planners/support.js";
import { rewrite } from "../support/chunks.js";
import { failure } from "../support/errors.js";
import { batchOf } from "../support/worlds.js";
import { drive, record, startRun } from "./support.js";

async function exported(recording, options) {
  const store = new MemoryStore();
  await exportRecording(recording, store, options);
  return Buffer.from(store.bytes());
}

const lines = async (...args) =>
  String(await exported(...args))
    .trimEnd()
    .split("\n");
const jsonRows = async (recording, options) =>
  (await lines(recording, { format: "jsonl", ...options })).map((line) => JSON.parse(line));

/** As numpy.lib.format describes it. */
function readNpy(bytes) {
  const file = Buffer.from(bytes);
  const start = 10 + file.readUInt16LE(8);
  expect([file.toString("latin1", 0, 8), start % 64]).toEqual(["\x93NUMPY\x01\x00", 0]);
  const [, dtype, shape] =
    /^{'descr': '(.+)', 'fortran_order': False, 'shape': \((.*)\), } *\n$/.exec(
      file.toString("latin1", 10, start),
    );
  const type = { "<f4": Float32Array, "<f8": Float64Array, "|b1": Uint8Array }[dtype] ?? Int32Array;
  return { shape, values: [...new type(new Uint8Array(file.subarray(start)).buffer)] };
}

/** 300 steps, a cut, and then on until the world ends, beside what a plain batch makes of them. */
async function episodes() {
  const run = await startRun({ planner: "none" }, cliff(0));
  const start = run.world.snapshot(0);
  const batch = await batchOf(run.scene, { observation: "sensors" });
  const expected = { observations: [], actions: [], rewards: [], next_observations: [] };
  const step = (action) => {
    expected.observations.push(...batch.observe());
    expected.actions.push(...action.map((value) => Math.fround(Math.max(-1, value))));
    expected.rewards.push(batch.step(action).reward[0]);
    expected.next_observations.push(...batch.observe());
    run.step(action);
  };
  const { recording } = await record(run, () => {
    for (let frame = 0; frame < 300; frame++) step([0.1, Math.sin(frame) / 3, 0]);
    run.restore(start);
    batch.restore(start);
    run.log({ type: "order", text: "left" });
    while (!run.terminal) step([-5, 0, 0]);
  });
  return { recording, expected, names: batch.observationNames, rows: run.totals.frames };
}

test("npz, csv and jsonl hold the same aligned rows, and no row spans a cut", async () => {
  const { recording, expected, names, rows } = await episodes();
  const observation = "sensors";
  const flagAt = (row) => Array.from({ length: rows }, (_, index) => Number(index === row));
  const all = { ...expected, terminals: flagAt(rows - 1), truncations: flagAt(299) };

  const npz = unzipSync(await exported(recording, { format: "npz", observation }));
  for (const [name, values] of Object.entries(all))
    expect(readNpy(npz[`${name}.npy`]).values, name).toEqual(values);
  expect(readNpy(npz["observations.npy"]).shape).toBe(`${rows}, ${names.length}`);
  expect(readNpy(npz["frames.npy"]).values.slice(298, 301)).toEqual([299, 300, 302]);
  expect(readNpy(npz["dt.npy"])).toEqual({ shape: "", values: [1 / 60] });
  const letters = readNpy(npz["observation_names.npy"]).values.filter((letter) => letter > 0);
  expect(String.fromCodePoint(...letters)).toBe(names.join(""));

  const json = await jsonRows(recording, { observation });
  const [header, ...csv] = (await lines(recording, { format: "csv", observation })).map((line) =>
    line.split(","),
  );
  for (const [name, key, heading = key] of [
    ["observations", "observation"],
    ["actions", "action"],
    ["rewards", "reward"],
    ["next_observations", "next_observation", "next"],
    ["terminals", "terminal"],
    ["truncations", "truncated"],
  ]) {
    // Text has no −0.
    const values = all[name].map((value) => value + 0);
    expect(json.flatMap((row) => row[key]).map(Math.fround), name).toEqual(values);
    const cells = csv.flatMap((row) => row.filter((_, at) => header[at].split(".")[0] === heading));
    expect(cells.map(Math.fround), name).toEqual(values);
  }
  expect(json.flatMap(({ frame, events }) => (events ? [[frame, events]] : []))).toEqual([
    [302, [{ type: "order", text: "left" }]],
  ]);
});

test("a recording that no longer simulates exports only its stored motion", async () => {
  const run = await startRun({ planner: "none" });
  const { bytes, result } = await record(run, () => drive(run, 3, () => [1, 0, 0]));
  const recording = await openRecording(
    rewrite(bytes, "HEAD", (head) => Object.assign(head.scene, { rewards: { progress: 5 } })),
  );
  await expect(jsonRows(recording)).rejects.toMatchObject({
    code: "MISMATCH",
    hint: expect.stringContaining("bodies"),
  });
  const rows = await jsonRows(recording, { observation: "bodies" });
  expect(rows[2].observation.map(Math.fround)).toEqual(Object.values(result[1].world.bodies[0]));
});

test("a channel's name stays one cell of text", async () => {
  const plugin = `export default { name: "odd", actuators: { odd: () => ({ channels: [{ name: '=1,"a"', low: 0, high: 1 }], apply() {} }) } }`;
  const plugins = [`data:text/javascript,${encodeURIComponent(plugin)}`];
  const source = { ...COURSE, bodies: [{ ...COURSE.bodies[0], actuator: { kind: "odd" } }] };
  const run = await startRun({ planner: "none" }, source, plugins);
  const { recording } = await record(run, () => drive(run, 1));
  expect((await lines(recording, { format: "csv", plugins }))[0]).toContain(',"action.=1,""a""",');
});

test("GraphML has a node for each of a tree's nodes, and an edge from its parent", async () => {
  const run = await startRun({ planner: "fmc" });
  const { recording } = await record(run, () => drive(run, 10), { trees: true });
  const { id, parent, frames } = await recording.tree(0);
  const xml = String(await exported(recording, { format: "graphml", decision: 0 }));
  const found = (pattern) =>
    Array.from(xml.matchAll(pattern), (match) => match.slice(1).map(Number));
  expect(found(/<node id="(\d+)"/g).flat()).toEqual([...id]);
  const edges = Array.from(id, (child, node) => [id[parent[node]], child, frames[node]]).slice(1);
  expect(found(/<edge source="(\d+)" target="(\d+)"><data key="frames">(\d+)/g)).toEqual(edges);

  const bare = await record(run, () => drive(run, 10));
  await expect(exported(bare.recording, { format: "graphml" })).rejects.toEqual(
    failure("NOT_FOUND", "no search trees"),
  );
});
