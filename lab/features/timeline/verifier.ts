/** Verifies an opened recording in a worker of its own, so that the run's worker stays free. */
import { type ByteSource, openRecording, verifyRecording } from "worldfork";
import type { OnProgress } from "../../state/job.js";
import { exposeWithHints } from "../../state/worker/expose.js";

async function verify(
  size: number,
  read: ByteSource["read"],
  plugins: readonly string[],
  onProgress: OnProgress,
) {
  let told = 0;
  function throttled(done: number): void {
    if (done - told < 0.01) return;
    told = done;
    onProgress(done, "");
  }
  return verifyRecording(await openRecording({ size, read }), { plugins, onProgress: throttled });
}

const tasks = { verify };
export type Verifier = typeof tasks;

exposeWithHints(tasks);
