/** What Worldfork adds to MuJoCo's own step, and that using it over and over takes no memory. */
import { readFileSync } from "node:fs";
import loadMujoco from "@mujoco/mujoco";
import { bodyCatalogue, createBatch, loadScene, presetSource, Random } from "worldfork";
import { race, row } from "../measure.js";
import { MIB, memoryInUse } from "../memory.js";
import { modelXml } from "../peers/mujoco.js";

/** Five time steps to an action, as in Gymnasium's HalfCheetah. */
const [WORLDS, STEPS, FRAMES] = [16, 32, 5];

const TASKS = {
  "no task": {},
  "speed and effort": {
    rewards: { speed: { value: "qvel[0]" }, effort: { value: "quadratic(ctrl)", weight: -0.2 } },
  },
};

/** The same worlds under the same actions, in the least that a program could do. */
async function bareLoop(xml, actions) {
  const mujoco = await loadMujoco();
  const model = mujoco.MjModel.from_xml_string(xml);
  const data = new mujoco.MjData(model);
  const { ctrl } = data;
  return () => {
    for (let world = 0, at = 0; world < WORLDS; world++) {
      mujoco.mj_resetData(model, data);
      for (let step = 0; step < STEPS; step++) {
        for (let i = 0; i < ctrl.length; i++) ctrl[i] = actions[at++];
        for (let frame = 0; frame < FRAMES; frame++) mujoco.mj_step(model, data);
      }
    }
    return WORLDS * STEPS * FRAMES;
  };
}

async function* overheadRows(name, xml, timing) {
  for (const [title, task] of Object.entries(TASKS)) {
    const scene = await loadScene({ kind: "robot", xml, engine: "mujoco", ...task });
    const batch = await createBatch(scene, { worlds: WORLDS });
    const random = new Random(1);
    const actions = Float32Array.from(
      { length: WORLDS * STEPS * scene.channels.length },
      (_, i) => {
        const { low, high } = scene.channels[i % scene.channels.length];
        return low + (high - low) * random.uniform();
      },
    );
    const rollout = () => {
      batch.reset();
      return batch
        .rollout(actions, { steps: STEPS, frames: FRAMES })
        .frames.reduce((a, b) => a + b);
    };
    const rates = await race([rollout, await bareLoop(xml, actions)], timing);
    batch.dispose();
    const [ours, bare] = rates.map(({ best, worst }) => ({ best: 1e6 / best, worst: 1e6 / worst }));
    yield row(
      `${name}, ${title}`,
      "µs/step",
      ours,
      { name: "bare mj_step", ...bare },
      { atMost: 1.2 },
    );
  }
}

/** The hash of a short run, which must be the same afterwards. */
async function probe() {
  const scene = await loadScene("quadruped");
  const batch = await createBatch(scene);
  batch.step(scene.neutralAction, 20);
  const hash = batch.hash(0);
  batch.dispose();
  return hash;
}

async function memoryRow(work, count, cycle) {
  async function residentAfter(cycles) {
    for (let i = 0; i < cycles; i++) await cycle(i);
    return { best: memoryInUse().rss / MIB };
  }
  const hash = await probe();
  const before = { name: "before them", ...(await residentAfter(count / 5)) };
  const after = await residentAfter(count);
  if ((await probe()) !== hash) throw new Error(`The engine changed ${work}.`);
  return row(work, "MiB resident", after, before, { atMost: 1.1 });
}

/** Faults that MuJoCo finds as it parses, and as it compiles. */
const FAULTY = [
  '<geom size="1" mas="1"/>',
  "<body><freejoint/></body>",
  '<geom material="none" size="1"/>',
];

async function failToLoad(i) {
  const xml = `<mujoco><worldbody>${FAULTY[i % FAULTY.length]}</worldbody></mujoco>`;
  const error = await loadScene({ kind: "robot", xml }).catch((error) => error);
  if (error.code !== "INVALID_SCENE") throw new Error(`Expected a refusal of ${xml}`);
}

/** Each has a gravity of its own, so each is compiled, and none is found in a cache. */
async function createAndDispose(i) {
  const scene = await loadScene({
    ...presetSource("quadruped"),
    options: { gravity: [0, 0, -9 - i / 1e4] },
  });
  const batch = await createBatch(scene, { worlds: 8, threads: 2 });
  batch.step(new Float32Array(8 * scene.channels.length), 4);
  batch.dispose();
}

/** An MJCF file that is named on the command line stands in for our own cheetah. */
export default async function* ({ scenes, timing }) {
  const file = scenes.find((name) => name.endsWith(".xml"));
  const xml = file ? readFileSync(file, "utf8") : modelXml(bodyCatalogue().cheetah, "torques", 0.7);
  yield* overheadRows("half cheetah", xml, timing);
  yield await memoryRow("after 10,000 failed loads", 10_000, failToLoad);
  yield await memoryRow("after 1000 more models and batches", 1000, createAndDispose);
}
