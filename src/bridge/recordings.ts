import { pluginUrls } from "../cli/scene-file.js";
import { joinBytes } from "../core/bundle.js";
import { exportRecording, openRecording, verifyRecording } from "../replay.js";
import type { Observation } from "../runs/export/transitions.js";
import { fileSource } from "../runs/files.node.js";
import type { Recording } from "../runs/recording/recording.js";

export const recordings = {
  openRecording: (path: string) => openRecording(fileSource(path)),

  verifyRecording: (recording: Recording, plugins: string[]) =>
    verifyRecording(recording, { plugins: pluginUrls(plugins) }),

  /** The bytes of an .npz file. */
  async exportRecording(recording: Recording, observation: Observation, plugins: string[]) {
    const pieces: Uint8Array[] = [];
    const sink = { write: (bytes: Uint8Array) => void pieces.push(bytes.slice()) };
    const options = { format: "npz", observation, plugins: pluginUrls(plugins) } as const;
    await exportRecording(recording, sink, options);
    return joinBytes(pieces);
  },
};
