/**
 * Writes one small file of each stored format into test/fixtures/files, under the name of the format's
 * version, with what it must read as. Every later release has to open them, so this never replaces a
 * file: run it when a version rises, after raising that version here.
 */
import { existsSync, writeFileSync } from "node:fs";
import {
  createBatch,
  createRun,
  loadScene,
  MemoryStore,
  recordRun,
  saveCheckpoint,
  saveState,
} from "worldfork";

const SCENE = {
  name: "Fixture",
  size: [40, 40],
  bodies: [{ position: [12, 14], controlled: true, drag: 1, actuator: { kind: "holonomic" } }],
  gates: [
    { position: [16, 14], radius: 2 },
    { position: [22, 24], radius: 2 },
  ],
  rewards: { distance_squared: 0 },
};

function keep(name, bytes, facts) {
  const file = new URL(`../test/fixtures/files/${name}`, import.meta.url);
  if (existsSync(file)) return console.log(`kept  ${name}`);
  writeFileSync(file, bytes);
  writeFileSync(new URL(`${file}.json`), `${JSON.stringify(facts, null, 2)}\n`);
  console.log(`wrote ${name}`);
}

const scene = await loadScene(SCENE);
const run = await createRun(scene, {
  planner: "fmc",
  settings: { walkers: 8, horizon: 4, frames: 30 },
});
const store = new MemoryStore();
const recorder = recordRun(run, store, { trees: true });
const start = run.world.snapshot(0);
const drive = (frames) => Array.from({ length: frames }, () => run.step());
const facts = () => ({ world: run.world.inspect(0), frames: run.totals.frames });

drive(270);
recorder.note("A note", 100);
run.log({ type: "say", text: "Again" });
run.restore(start);
await run.changeRewards(await loadScene({ ...SCENE, rewards: { progress: 2 } }));
drive(20);
await recorder.close();
keep("recording.v1.wfr", store.bytes(), facts());
keep("state.v1.wfs", saveState(run), facts());
keep("snapshot.v1.wfs", run.world.snapshot(0), { ...facts(), scene: SCENE, frames: 0 });

drive(10);
run.think();
keep("checkpoint.v1.wfc", saveCheckpoint(run), facts());

const batch = await createBatch(scene, { worlds: 2 });
batch.step([1, 0, 0, 0, -1, 0], 10);
keep("batch.v1.wfs", batch.serialize(), { scene: SCENE, world: batch.inspect(1) });
batch.dispose();
run.dispose();
