/** Downloads the run's files, in the formats of the command line. */
import type { ByteSource } from "worldfork";
import { openedRecording, shownState, timeline } from "../../state/playback.js";
import { active, callHost, pause, syncRecording } from "../../state/run.js";
import { RecordingFile, toBlob } from "../../state/storage/recording-file.js";
import { download, slugOf } from "../../ui/files.js";
import { report } from "../../ui/notices.js";

async function save(
  title: string,
  ending: string,
  make: () => Promise<Blob | Uint8Array>,
): Promise<void> {
  try {
    const made = await make();
    const name = `${slugOf(title, "run")}.${ending}`;
    download(name, made instanceof Blob ? made : new Uint8Array(made));
  } catch (error) {
    report("Cannot save that", error);
  }
}

const sceneName = (): string => active.peek()?.scene.name ?? "";

async function exported(source: ByteSource): Promise<Blob> {
  const blob = await toBlob(source);
  if (source instanceof RecordingFile) source.exportedSize = blob.size;
  return blob;
}

export function downloadSource(title: string, source: ByteSource): Promise<void> {
  return save(title, "wfr", () => exported(source));
}

/** The file includes the search trees of the latest decisions. */
export function downloadRecording(): Promise<void> {
  pause();
  return save(sceneName(), "wfr", async () => {
    if (!openedRecording.peek()) await syncRecording(true);
    return exported(timeline.peek()?.source as ByteSource);
  });
}

/** Saves the frame on show, live or recorded. */
export function downloadState(): Promise<void> {
  return save(sceneName(), "wfs", () => shownState(false));
}

export function downloadCheckpoint(): Promise<void> {
  return save(sceneName(), "wfc", () => callHost((host) => host.saveCheckpoint()));
}
