import Ajv from "ajv";
import { expect, test } from "vitest";
import {
  loadScene,
  MemoryStore,
  openRecording,
  presetSource,
  recordRun,
  verifyRecording,
} from "worldfork";
import { humanoidProfile, humanoidSkeleton } from "worldfork/spatial";
import { runNode, useFolder } from "../support/processes.js";
import { jsonOf } from "../support/project.js";
import { batchOf, presetsOf, runOf } from "../support/worlds.js";

const { path, read, save, worldfork } = useFolder();
const PRESETS = presetsOf("spatial");

async function openRun(name, options) {
  const run = await runOf(name, options);
  expect(run.scene.warnings).toEqual([]);
  return run;
}

function advance(run, frames) {
  for (let frame = 0; frame < frames; frame++) run.step();
  return run.world.inspect();
}

test("the presets and the humanoid fit the published schemas", () => {
  const files = {
    spatial: PRESETS.map((name) => presetSource(name)),
    ragdoll: [humanoidProfile(), jsonOf("test/fixtures/spatial/tail.ragdoll.json")],
    skeleton: [humanoidSkeleton()],
  };
  for (const [name, samples] of Object.entries(files)) {
    const fits = new Ajv({ strictTuples: false }).compile(jsonOf(`dist/schemas/${name}.json`));
    for (const sample of samples) expect(fits(sample), JSON.stringify(fits.errors)).toBe(true);
    expect(fits({ ...samples[0], version: 2 })).toBe(false);
  }
});

test.each(PRESETS)("%s opens from stored bytes", async (name) => {
  const { world } = await openRun(name, { planner: "none" });
  const [stored, hash] = [world.snapshot().slice(), world.hash()];
  world.reset(1);
  world.restore(stored);
  expect(world.hash()).toBe(hash);
});

test("the bridge carries its crates, and breaks under the ball", { tags: "slow" }, async () => {
  const run = await openRun("chain-bridge");
  expect(advance(run, 160).metrics).toMatchObject({
    brokenJoints: 0,
    tension: expect.toSatisfy((force) => force > 2000),
  });
  expect(advance(run, 40).metrics.brokenJoints).toBeGreaterThan(0);
});

test("the crane's planner brings the load nearer", async () => {
  const run = await openRun("crane");
  const { offset } = run.world.inspect().metrics;
  expect(advance(run, 72).metrics.offset).toBeLessThan(offset - 0.5);
});

test("the wrecking ball makes a hole, and most of the wall stands", async () => {
  const { metrics } = advance(await openRun("wrecking-ball"), 150);
  expect(metrics.detachedPieces).toBeGreaterThan(10);
  expect(metrics.destruction).toBeLessThan(0.8);
});

test("the rally's planner sets off along the road", { tags: "slow" }, async () => {
  expect(advance(await openRun("rally"), 180).metrics).toMatchObject({
    laps: expect.toSatisfy((laps) => laps > 0.04),
    wide: 0,
  });
});

test("the obstacle course can be walked", async () => {
  const scene = await loadScene("obstacle-course");
  const batch = await batchOf(scene);
  const names = scene.looks.bodies.map(({ name }) => name);
  let world = batch.inspect();
  const xOf = (name) => world.bodies[names.indexOf(name)].x;
  while (!world.metrics.finished && world.frame < 3600) {
    const [x, ferry] = [xOf("runner.body"), xOf("ferry")];
    const isWaiting =
      (x > 0.3 && x < 1.3 && ferry > 2.8) || (x > 2 && x > ferry - 0.2 && ferry < 7.2);
    const isAtAnEdge = (x > -2.9 && x < -2.4) || (x > 8 && x < 12.5);
    batch.step([(x < 8.5 && isWaiting) || x > 14.4 ? 0 : 1, 0, Number(isAtAnEdge)], 1);
    world = batch.inspect();
  }
  expect(world.metrics.finished).toBe(1);
});

test("the playground, forked in any frame, has the same future", { tags: "slow" }, async () => {
  const scene = await loadScene("playground");
  const [world, fork] = [await batchOf(scene), await batchOf(scene)];
  const action = [0.3, 0, 1, 1, 0.2, 0];
  const [snapshots, hashes] = [[], []];
  for (let frame = 0; frame < 130; frame++) {
    snapshots.push(world.snapshot());
    hashes.push(world.hash());
    world.step(action, 1);
  }
  expect(world.inspect().metrics.detachedPieces).toBeGreaterThan(10);
  for (let frame = 0; frame < 120; frame++) {
    const ahead = frame % 30 === 0 ? 129 - frame : 3;
    fork.restore(snapshots[frame]);
    fork.step(action, ahead);
    expect(fork.hash(), `from frame ${frame}`).toBe(hashes[frame + ahead]);
  }
});

test("the playground's example writes a trace and a side view", { tags: "slow" }, async () => {
  await runNode(["examples/playground.js", "--frames", "70", "--out", path()]);
  const { frames, hash } = JSON.parse(read("trace.json"));
  const run = await openRun("playground");
  const { metrics } = advance(run, 70);
  expect([hash, frames[69]]).toMatchObject([run.world.hash(), { frame: 70, ...metrics }]);
  expect(read("side.svg").split("<polygon").length).toBeGreaterThan(1000);
});

test("a recording with commands verifies, and replays each frame", async () => {
  const run = await openRun("ragdoll-pile");
  const store = new MemoryStore();
  const recorder = recordRun(run, store);
  advance(run, 3);
  run.command({ type: "ragdoll.set_mode", ragdoll: "dummy1", mode: "blended" });
  run.command({ type: "ragdoll.set_strength", ragdoll: "dummy1", strength: 0.2, bone: "head" });
  run.command({ type: "snapshot.take" });
  run.command({
    type: "ragdoll.hit",
    ragdoll: "dummy1",
    point: [0, 3, -1.5],
    impulse: [200, 0, 0],
  });
  expect(advance(run, 5).ragdolls[0].mode).toBe("blended");
  expect(run.command({ type: "raycast", origin: [1.9, 5, -0.8], direction: [0, -1, 0] }).body).toBe(
    "steps",
  );
  run.command({ type: "snapshot.restore" });
  const last = advance(run, 4);
  await recorder.close();
  const recording = await openRecording(store);
  expect(await verifyRecording(recording)).toMatchObject({ verified: true });
  expect((await recording.frame(recording.frames - 1)).world).toEqual(last);
});

test("worldfork check reads profiles and skeletons, and points at a fault", async () => {
  const check = (data) => worldfork("check", save("doll.json", data));
  expect(await check(humanoidSkeleton())).toMatchObject({
    status: 0,
    stdout: "doll.json: valid skeleton, 16 bones\n",
  });
  const quoted = JSON.stringify(humanoidProfile(), (_, value) =>
    typeof value === "number" ? String(value) : value,
  );
  expect((await check(JSON.parse(quoted))).status).toBe(0);
  const broken = await check({ ...humanoidProfile(), total_mass: 0 });
  expect(broken).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^doll.json:4:\d+: error: total_mass: found 0/),
  });
});

test("a scene with nothing to control gets no planner", async () => {
  const { controller_defaults, ...flag } = presetSource("flag");
  expect((await openRun(flag)).driver).toBe("none");
});
