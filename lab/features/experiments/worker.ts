/** Long work, away from the page and from the live run. To cancel it, the page ends this worker. */
import { type ExperimentSpec, loadScene, type Report, runExperiment } from "worldfork";
import { cellsOf, jobOf, prepare, runTrial, type Trial } from "#lab-support";
import type { OnProgress } from "../../state/job.js";
import { exposeWithHints } from "../../state/worker/expose.js";
import type { RunSpec } from "../../state/worker/protocol.js";
import { type BatchSize, measureEngine } from "./measure.js";

async function experiment(
  spec: ExperimentSpec,
  { source, plugins }: RunSpec,
  onProgress: OnProgress,
) {
  const warnings: string[] = [];
  const report: Report = await runExperiment(spec, {
    scenes: spec.scenes ? undefined : [source],
    plugins,
    onWarning: (message) => warnings.push(message),
    onProgress: ({ done, total }) => onProgress(done / total, `${done} of ${total} trials`),
  });
  return { report, warnings };
}

/** Runs each variant from one world, and records it. */
async function fork(spec: ExperimentSpec, root: Uint8Array, run: RunSpec, onProgress: OnProgress) {
  const scene = await loadScene(run.source, { plugins: run.plugins });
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
        onProgress((index + percent / 100) / cells.length, `Branch ${job.variant.label}`);
      told = percent;
    };
    branches.push(await runTrial(scene, job, { root, rest }));
  }
  return branches;
}

async function probe(root: Uint8Array, size: BatchSize, run: RunSpec, onProgress: OnProgress) {
  return measureEngine(
    await loadScene(run.source, { plugins: run.plugins }),
    root,
    size,
    onProgress,
  );
}

const tasks = { experiment, fork, probe };

export type Tasks = typeof tasks;

exposeWithHints(tasks);
