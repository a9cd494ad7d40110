/** The cheetah on one thread, beside MuJoCo's WebAssembly build, for two ways to drive the joints. */
import { bodyCatalogue, createBatch, loadScene } from "worldfork";
import { row } from "../measure.js";
import { mujocoRollout } from "../peers/mujoco.js";
import { raceRollouts, WORKLOAD } from "../workload.js";

export default async function* ({ timing }) {
  for (const drive of ["targets", "torques"]) {
    const scene = await loadScene({ kind: "locomotion", drive, stages: ["cheetah"] });
    const start = await createBatch(scene);
    const height = start.inspect().bodies[0].y;
    start.dispose();
    const peer = await mujocoRollout(scene, bodyCatalogue().cheetah, height, WORKLOAD);
    const [ours, mujoco] = (await raceRollouts([[scene]], timing, [peer])).map(
      ({ best, worst }) => ({
        best: best * scene.dt,
        worst: worst * scene.dt,
      }),
    );
    const beside = { name: "MuJoCo", ...mujoco };
    yield row(`cheetah, ${drive}`, "simulated s/s", ours, beside, { atLeast: 6 });
  }
}
