/** Records an hour of `harvest` under random actions to a file, then seeks in it and verifies it. */
import { statSync } from "node:fs";
import { join } from "node:path";
import { createRun, openRecording, Random, recordRun, verifyRecording } from "worldfork";
import { fileSink, fileSource } from "worldfork/node";
import { scratchFolder } from "../../test/support/scratch.js";
import { alone } from "../measure.js";
import { MIB, memoryInUse } from "../memory.js";

const SECONDS = 3600;
const SEEKS = 200;
const PARTS = 6;

function liveMib() {
  const { heapUsed, arrayBuffers } = memoryInUse();
  return (heapUsed + arrayBuffers) / MIB;
}

/** Processor time, which other programs disturb less than they do wall time. */
async function cpuMs(work) {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

async function record(scene, path, frames) {
  const run = await createRun(scene, { planner: "random" });
  const start = run.world.snapshot(0);
  const recorder = recordRun(run, fileSink(path));
  const memory = [];
  let ms = 0;
  for (let part = 1; part <= PARTS; part++) {
    ms += await cpuMs(() => {
      while (run.totals.frames < (frames * part) / PARTS) {
        if (run.terminal) run.restore(start);
        run.step();
      }
    });
    memory.push(liveMib());
  }
  await recorder.close();
  run.dispose();
  return { memory, ms };
}

async function seekTimes(recording) {
  const random = new Random(7);
  const times = [];
  for (let i = 0; i < SEEKS; i++) {
    const started = performance.now();
    await recording.frame(random.integer(recording.frames));
    times.push(performance.now() - started);
  }
  return times.sort((a, b) => a - b);
}

export default async function* ({ task }) {
  const scene = await task("harvest");
  const frames = Math.round(SECONDS / scene.dt);
  const folder = scratchFolder();
  const path = join(folder, "long.wfr");
  const { memory, ms } = await record(scene, path, frames);
  yield alone("an hour's file", "bytes/frame", statSync(path).size / frames);
  yield alone("record, physics included", "µs/frame", (1000 * ms) / frames);
  yield alone("growth after minute 10", "MiB", memory.at(-1) - memory[0], { atMost: 2 });
  const recording = await openRecording(fileSource(path));
  yield alone(`slowest of ${SEEKS} seeks`, "ms", (await seekTimes(recording)).at(-1), {
    atMost: 50,
  });
  const verifyMs = await cpuMs(async () => {
    if (!(await verifyRecording(recording)).verified) throw new Error("The recording differs.");
  });
  recording.close();
  yield alone("verify", "µs/frame", (1000 * verifyMs) / frames);
}
