/** Calls of one frame, by worlds, driven bodies and threads. */
import { loadScene } from "worldfork";
import { row } from "../measure.js";
import { circles, raceRollouts } from "../workload.js";

const THREADS = [1, 2, 4, 8];

export default async function* ({ timing }) {
  for (const bodies of [2, 64, 256]) {
    const scene = await loadScene(circles(bodies));
    for (const worlds of [64, 256, 1024]) {
      const entries = THREADS.map((threads) => [scene, { worlds, threads, steps: 8, frames: 1 }]);
      const rates = await raceRollouts(entries, {
        ...timing,
        milliseconds: timing.milliseconds / 4,
      });
      for (let i = 1; i < THREADS.length; i++) {
        const work = `${worlds} worlds × ${bodies} bodies, ${THREADS[i]} threads`;
        yield row(work, "world-frames/s", rates[i], { name: "1 thread", ...rates[0] });
      }
    }
  }
}
