import { extname } from "node:path";
import { usageError } from "../core/arguments.js";
import type { ObservationSet } from "../core/batch.js";
import { writeDataset } from "../runs/dataset.js";
import { fileSink } from "../runs/files.node.js";
import { Interrupt } from "./interrupt.js";
import { BAD_INPUT, count, FAILED, oneLine, print, printJson, reportFailure } from "./output.js";
import { startProgress } from "./progress.js";
import { type DriverFlags, openReported, runOptionsOf } from "./run-options.js";

interface DatasetFlags extends DriverFlags {
  out: string;
  episodes: number;
  observation?: ObservationSet;
  json?: boolean;
}

export async function dataset(name: string, flags: DatasetFlags): Promise<void> {
  const { out, episodes: wanted, seconds, observation } = flags;
  if (extname(out).toLowerCase() !== ".npz") {
    throw usageError(`--out: found ${out}; expected a name that ends in .npz.`);
  }
  const scene = await openReported(name, flags);
  const options = scene && (await runOptionsOf(flags));
  if (!scene || !options) {
    process.exitCode = BAD_INPUT;
    return;
  }
  const sink = fileSink(out, { whole: true });
  const interrupt = new Interrupt();
  const progress = await startProgress();
  let hasBegun = false;
  const onProgress = async (done: number): Promise<void> => {
    hasBegun = true;
    progress.update(done, () => `${Math.floor(done * wanted)} of ${count(wanted, "episode")}`);
    await interrupt.listen();
  };
  try {
    const { signal } = interrupt;
    const all = { ...options, episodes: wanted, seconds, observation, onProgress, signal };
    const episodes = await writeDataset(scene, sink, all).finally(() => progress.stop());
    // After Ctrl-C there may be none, and then a file that was there stays.
    if (episodes.length === 0) return;
    sink.close();
    const rows = episodes[episodes.length - 1].end;
    const successes = episodes.filter(({ success }) => success).length;
    // With no goal, an episode is stored as a success unless its world ended.
    const outcome = scene.goal ? "successful" : "run to the end";
    if (flags.json) printJson({ rows, episodes });
    else
      print(
        oneLine(
          `${out}: ${count(rows, "row")} in ${count(episodes.length, "episode")}, ${successes} ${outcome}`,
        ),
      );
  } catch (error) {
    reportFailure(error, hasBegun ? FAILED : BAD_INPUT);
  } finally {
    interrupt.dispose();
    sink.discard();
  }
}
