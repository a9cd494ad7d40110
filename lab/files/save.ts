/** Downloads the run's files, in the formats of the command line. */
import type { ByteSource } from "worldfork";
import { report } from "../state/notices.js";
import { active, callHost, pause, syncRecording } from "../state/run.js";
import { toBlob } from "../storage/tape.js";
import { stateAt } from "../timeline/branching.js";
import { position } from "../timeline/playback.js";
import { openedReel, reel } from "../timeline/reel.js";
import { download } from "../ui/files.js";

function fileName(title: string, ending: string): string {
  const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["run"];
  return `${words.join("-").slice(0, 60)}.${ending}`;
}

async function save(
  title: string,
  ending: string,
  make: () => Promise<Blob | Uint8Array>,
): Promise<void> {
  try {
    const made = await make();
    download(fileName(title, ending), made instanceof Blob ? made : new Uint8Array(made));
  } catch (error) {
    report("Cannot save that", error);
  }
}

const sceneName = (): string => active.peek()?.scene.name ?? "";

export function downloadSource(title: string, source: ByteSource): Promise<void> {
  return save(title, "wfr", () => toBlob(source));
}

/** With the trees of the latest decisions. */
export function downloadRecording(): Promise<void> {
  pause();
  return save(sceneName(), "wfr", async () => {
    if (!openedReel.peek()) await syncRecording(true);
    return toBlob(reel.peek()?.source as ByteSource);
  });
}

/** Of the frame on show. */
export function downloadState(): Promise<void> {
  const frame = position.peek();
  return save(sceneName(), "wfs", () =>
    frame === undefined ? callHost((host) => host.saveState()) : stateAt(frame, false),
  );
}

export function downloadCheckpoint(): Promise<void> {
  return save(sceneName(), "wfc", () => callHost((host) => host.saveCheckpoint()));
}
