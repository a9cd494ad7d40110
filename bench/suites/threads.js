/** What more threads give, and that too many cost little. */
import { availableParallelism } from "node:os";
import { row } from "../measure.js";
import { raceRollouts } from "../workload.js";

const UNIT = "world-frames/s";

export default async function* ({ task, timing }) {
  const cores = availableParallelism();
  const many = Math.min(4 * cores, 64);
  for (const name of ["racing", "mining"]) {
    const scene = await task(name);
    const entries = [1, 2, Math.min(cores, 64), many].map((threads) => [scene, { threads }]);
    const [one, two, full, crowded] = await raceRollouts(entries, timing);
    yield row(`${name}, 2 threads`, UNIT, two, { name: "1 thread", ...one }, { atLeast: 1.7 });
    const beside = { name: "one per core", ...full };
    yield row(`${name}, ${many} threads`, UNIT, crowded, beside, { atLeast: 0.8 });
  }
}
