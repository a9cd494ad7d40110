/** That batches give their memory back, and that stepping and forking take none. */
import { createBatch } from "worldfork";
import { alone, row } from "../measure.js";
import { MIB, memoryInUse } from "../memory.js";

const WORLDS = 1024;
/** Few enough that no collection comes between, were each world to allocate a few bytes. */
const CALLS = 20;

function bytesPerCall(call) {
  const taken = (work) => {
    const { heapUsed } = memoryInUse();
    for (let i = 0; i < CALLS; i++) work();
    return process.memoryUsage().heapUsed - heapUsed;
  };
  for (let i = 0; i < 2000; i++) call();
  const least = (work) => Math.min(...[1, 2, 3].map(() => taken(work)));
  return Math.max(0, least(call) - least(() => {})) / CALLS;
}

export default async function* ({ task }) {
  const scene = await task("mining");
  async function residentAfter(cycles) {
    for (let cycle = 0; cycle < cycles; cycle++) {
      (await createBatch(scene, { worlds: WORLDS, threads: 2 })).dispose();
    }
    return { best: memoryInUse().rss / MIB };
  }
  const before = { name: "before them", ...(await residentAfter(200)) };
  yield row("after 1000 more batches", "MiB resident", await residentAfter(1000), before, {
    atMost: 1.1,
  });

  const batch = await createBatch(scene, { worlds: WORLDS });
  const actions = new Float32Array(WORLDS * scene.channels.length);
  const sources = new Int32Array(WORLDS);
  const calls = {
    step: () => batch.step(actions, 1, sources),
    gather: () => batch.gather(sources),
  };
  for (const [name, call] of Object.entries(calls)) {
    yield alone(`${name} of ${WORLDS} worlds`, "bytes allocated", bytesPerCall(call), {
      atMost: 256,
    });
  }
  batch.dispose();
}
