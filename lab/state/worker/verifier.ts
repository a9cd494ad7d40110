/** Verifies an opened recording beside the run's worker, which stays free. */
import { expose } from "comlink";
import { type ByteSource, openRecording, type Verdict, verifyRecording } from "worldfork";
import { describeError } from "../../ui/errors.js";

/** Gives the verdict, or the reason why there is none. */
async function verify(
  size: number,
  read: ByteSource["read"],
  plugins: readonly string[],
  onPercent: (percent: number) => void,
): Promise<Verdict | string> {
  let told = 0;
  function onProgress(done: number): void {
    const percent = Math.floor(100 * done);
    if (percent > told) onPercent(percent);
    told = percent;
  }
  try {
    return await verifyRecording(await openRecording({ size, read }), { plugins, onProgress });
  } catch (error) {
    return describeError(error);
  }
}

export type Verifier = typeof verify;

expose(verify);
