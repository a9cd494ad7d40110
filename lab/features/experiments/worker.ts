/** Long work, away from the page and from the live run. To cancel it, the page ends this worker. */
import { type ExperimentSpec, loadScene, type Report, runExperiment } from "worldfork";
import type { Trial } from "#lab-support";
import { cellsOf, jobOf, prepare, runTrial } from "#lab-support";
import { exposeWithHints } from "../../state/worker/expose.js";
import { measureEngine } from "./measure.js";

export interface Setting {
  scene: object;
  plugins: readonly string[];
}

/** `done` runs from 0 to 1. */
export type Tell = (done: number, text: string) => void;

async function experiment(spec: ExperimentSpec, { scene, plugins }: Setting, tell: Tell) {
  const warnings: string[] = [];
  const report: Report = await runExperiment(spec, {
    scenes: spec.scenes ? undefined : [scene],
    plugins,
    onWarning: (message) => warnings.push(message),
    onProgress: ({ done, total }) => tell(done / total, `${done} of ${total} trials`),
  });
  return { report, warnings };
}

/** Runs each variant from one world, and records it. */
async function fork(spec: ExperimentSpec, root: Uint8Array, setting: Setting, tell: Tell) {
  const scene = await loadScene(setting.scene, { plugins: setting.plugins });
  const { design } = await prepare(spec, {
    scenes: [scene.source],
    presets: [],
    load: async () => scene,
  });
  const cells = cellsOf(design);
  const branches: Trial[] = [];
  for (const [index, cell] of cells.entries()) {
    const job = jobOf(design, cell);
    let told = -1;
    const rest = (frames: number): undefined => {
      const percent = Math.floor((100 * frames) / job.task.maxFrames);
      if (percent > told)
        tell((index + percent / 100) / cells.length, `Branch ${job.variant.label}`);
      told = percent;
    };
    branches.push(await runTrial(scene, job, { root, rest }));
  }
  return branches;
}

async function probe(
  root: Uint8Array,
  worlds: number,
  threads: number,
  setting: Setting,
  tell: Tell,
) {
  const scene = await loadScene(setting.scene, { plugins: setting.plugins });
  return measureEngine(scene, root, { worlds, threads }, tell);
}

const tasks = { experiment, fork, probe };

export type Tasks = typeof tasks;

exposeWithHints(tasks);
