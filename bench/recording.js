/**
 * Records an hour at 60 Hz to a file, then seeks in it and verifies it. Exits 1 if memory grows or a
 * seek is slow.
 *
 *   node bench/recording.js [preset] [minutes]
 */
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { createRun, loadScene, openRecording, Random, recordRun, verifyRecording } from "worldfork";
import { fileSink, fileSource } from "worldfork/node";

const SEEKS = 200;
const MAX_SEEK_MS = 50;
const MAX_GROWTH_MIB = 2;
const PARTS = 6;
const MIB = 1024 * 1024;

setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc");

function liveMib() {
  collectGarbage();
  collectGarbage();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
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

const [preset = "harvest", minutes = 60] = process.argv.slice(2);
const scene = await loadScene(preset);
const frames = Math.round((60 * minutes) / scene.dt);
const folder = mkdtempSync(join(tmpdir(), "worldfork-bench-"));
const path = join(folder, "long.wfr");
const perFrame = (ms) => `${((1000 * ms) / frames).toFixed(0)} µs per frame`;
try {
  const { memory, ms } = await record(scene, path, frames);
  const { size } = statSync(path);
  const opening = performance.now();
  const recording = await openRecording(fileSource(path));
  const openMs = performance.now() - opening;
  const seeks = await seekTimes(recording);
  let verdict;
  const verifyMs = await cpuMs(async () => {
    verdict = await verifyRecording(recording);
  });
  recording.close();

  const [median, slowest] = [seeks[SEEKS / 2], seeks.at(-1)];
  console.log(`${preset} under random actions, ${frames} frames, Node ${process.version}`);
  console.log(
    `  file    ${(size / MIB).toFixed(1)} MiB, ${(size / frames).toFixed(0)} bytes per frame`,
  );
  console.log(`  record  ${perFrame(ms)}, physics included`);
  console.log(`  memory  ${memory.map((mib) => mib.toFixed(1)).join(", ")} MiB after each sixth`);
  console.log(`  open    ${openMs.toFixed(0)} ms`);
  console.log(
    `  seek    median ${median.toFixed(1)} ms, slowest of ${SEEKS} ${slowest.toFixed(1)} ms`,
  );
  console.log(`  verify  ${perFrame(verifyMs)}: ${verdict.verified ? "matches" : "DIFFERS"}`);
  const growth = memory.at(-1) - memory[0];
  if (!verdict.verified || growth > MAX_GROWTH_MIB || slowest > MAX_SEEK_MS) process.exitCode = 1;
} finally {
  rmSync(folder, { recursive: true });
}
