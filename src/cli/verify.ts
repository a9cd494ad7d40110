import { WorldforkError } from "../core/errors.js";
import { verifyRecording } from "../replay.js";
import type { Recording } from "../runs/recording/recording.js";
import type { Verdict } from "../runs/recording/verify.js";
import {
  complain,
  count,
  FAILED,
  figure,
  oneLine,
  print,
  printJson,
  reportFailure,
  table,
} from "./output.js";
import { startProgress } from "./progress.js";
import { openRecordingFile } from "./run-files.js";
import { pluginUrls } from "./scene-file.js";

export async function verify(
  file: string,
  flags: { plugin?: string[]; json?: boolean },
): Promise<void> {
  const plugins = pluginUrls(flags.plugin);
  const recording = await openRecordingFile(file);
  const progress = await startProgress();
  try {
    const verdict = await verifyRecording(recording, {
      plugins,
      onProgress: (done) => progress.update(done, () => `${Math.floor(100 * done)}%`),
    }).finally(() => progress.stop());
    if (!verdict.verified) process.exitCode = FAILED;
    for (const change of verdict.changes) complain(oneLine(`${file}: warning: ${change}`));
    if (flags.json) printJson({ file, ...verdict });
    else print(describe(file, recording, verdict));
  } catch (error) {
    if (!(error instanceof WorldforkError && error.code === "INVALID_FILE")) throw error;
    reportFailure(error, FAILED);
  } finally {
    recording.close();
  }
}

function headline({ mismatch, loss }: Verdict): string {
  if (mismatch) return `differs at frame ${mismatch.frame}: ${mismatch.message}`;
  if (!loss) return "verified";
  return loss.type === "damaged"
    ? "damaged, though the frames before the damage match"
    : "verified as far as it goes, but incomplete";
}

function describe(file: string, { setup }: Recording, verdict: Verdict): string {
  const { frames, cuts, fromSeed, reward, hash } = verdict;
  const seconds = figure(frames * setup.dt);
  const rows = [
    ["Run", `${setup.name} (planner ${setup.driver}, seed ${setup.seed})`],
    ["Start", fromSeed ? "the world that the seed gives" : "a stored world"],
    ["Matched", `${seconds} s (${count(frames, "frame")}), with ${count(cuts, "cut")}`],
    ["Reward", figure(reward)],
    ["Hash", hash],
  ];
  return `${oneLine(`${file}: ${headline(verdict)}`)}\n${table(rows)}`;
}
