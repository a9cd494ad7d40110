// node bench/locomotion.js [--samples N] [--json]: the cheetah on one thread, beside MuJoCo.
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { bodyCatalogue, createBatch, loadScene } from "worldfork";
import { mujocoRollout } from "./mujoco.js";
import { cpuMilliseconds, race, WORKLOAD, worldforkRollout } from "./workload.js";

/** In the form of bench/main.js: frames a second, for each way to drive the joints. */
export async function againstMujoco(samples) {
  const results = [];
  for (const drive of ["targets", "torques"]) {
    const scene = await loadScene({ kind: "locomotion", drive, stages: ["cheetah"] });
    const start = await createBatch(scene);
    const height = start.inspect().bodies[0].y;
    start.dispose();
    const ours = await worldforkRollout(scene, 1);
    const theirs = await mujocoRollout(scene, bodyCatalogue().cheetah, height, WORKLOAD);
    const timing = { samples, milliseconds: 200, now: cpuMilliseconds };
    const [worldfork, peer] = race([ours.run, theirs], timing);
    ours.dispose();
    results.push({ work: `cheetah, ${drive}`, worldfork, beside: { name: "MuJoCo", ...peer } });
  }
  return results;
}

if (process.argv[1] === import.meta.filename) {
  const { values } = parseArgs({
    options: { samples: { type: "string", default: "10" }, json: { type: "boolean" } },
  });
  const results = await againstMujoco(Number(values.samples));
  const machine = `${cpus()[0]?.model}, Node ${process.versions.node}, one thread`;
  if (values.json) console.log(JSON.stringify({ machine, workload: WORKLOAD, results }, null, 2));
  else {
    const rate = ({ best, worst }) => `${Math.round(best / 24)} (${Math.round(worst / 24)})`;
    console.log(`${machine}\nSimulated seconds per CPU second: best (worst) of ${values.samples}.`);
    for (const { work, worldfork, beside } of results) {
      const ratio = (worldfork.best / beside.best).toFixed(2);
      console.log(`${work}: Worldfork ${rate(worldfork)}, MuJoCo ${rate(beside)}, ratio ${ratio}`);
    }
  }
}
