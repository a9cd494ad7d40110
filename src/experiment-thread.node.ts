/** The script of a thread that runs trials. */
import { parentPort } from "node:worker_threads";
import { hashJson } from "./core/hash.js";
import type { Scene } from "./core/scene.js";
import { failure } from "./experiments/conduct.js";
import type { Order } from "./experiments/threads.node.js";
import { runTrial, type Trial } from "./experiments/trial.js";
import { loadScene } from "./load.js";

/** Trials come scene by scene, so the last one is the only one worth keeping. */
let last: { key: string; scene: Scene } | undefined;

async function serve({ job, plugins }: Order): Promise<Trial> {
  const key = hashJson([job.scene, plugins]);
  if (last?.key !== key) last = { key, scene: await loadScene(job.scene, { plugins }) };
  return runTrial(last.scene, job);
}

parentPort?.on("message", async (order: Order) => {
  parentPort?.postMessage(await serve(order).catch(failure));
});
