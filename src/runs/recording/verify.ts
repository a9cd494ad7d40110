import type { SceneLoader } from "../state.js";
import type { Loss } from "./directory.js";
import type { Recording } from "./recording.js";
import { type Mismatch, MismatchError, Simulation } from "./simulation.js";

export interface Verdict {
  /** Whether every frame that could be read matches, and the file is not damaged. */
  verified: boolean;
  /** Steps that match. */
  frames: number;
  /** Jumps that were taken on trust. */
  cuts: number;
  /** Whether the first world is the one that the scene and the seed give. */
  fromSeed: boolean;
  /** Of the last frame that matches: the reward since the run began, and the world's hash. */
  reward: number;
  hash: string;
  mismatch?: Mismatch;
  loss?: Loss;
  /** How this engine differs from the one that recorded: its physics version, or its plugins. */
  changes: string[];
}

export interface VerifyOptions {
  /** Called after each frame with the share that is done. The work waits for a promise from it. */
  onProgress?(done: number): void | Promise<void>;
}

export async function verify(
  recording: Recording,
  load: SceneLoader,
  { onProgress }: VerifyOptions,
): Promise<Verdict> {
  await recording.checkChunks();
  const { frames, loss } = recording;
  const simulation = await Simulation.start(recording, load);
  const start = simulation.world.hash(0);
  const isSeeded = simulation.isAt(await recording.frame(0));
  const verdict: Verdict = {
    ...{ verified: loss?.type !== "damaged", frames: 0, cuts: 0, fromSeed: false },
    ...{ reward: 0, hash: start, loss, changes: simulation.changes },
  };
  try {
    for (let index = 0; index < frames; index++) {
      const frame = await recording.frame(index);
      simulation.sendCommands(index, frame);
      await simulation.arrive(index, frame);
      if (index === 0) verdict.fromSeed = isSeeded && frame.totalReward === 0;
      else verdict[frame.cut ? "cuts" : "frames"]++;
      verdict.reward = frame.totalReward;
      verdict.hash = frame.hash;
      await onProgress?.((index + 1) / frames);
    }
    return verdict;
  } catch (error) {
    if (!(error instanceof MismatchError)) throw error;
    return { ...verdict, verified: false, mismatch: error.mismatch };
  } finally {
    simulation.dispose();
  }
}
