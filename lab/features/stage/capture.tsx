/** Saves what the view shows, live or replayed: one picture, or a clip. */
import { effect, signal } from "@preact/signals";
import { Camera, CircleStop, Video } from "lucide-preact";
import type { StageView } from "../../render/stage-view.js";
import { drawnRun, shownFrame, view } from "../../state/view.js";
import { Button } from "../../ui/button.js";
import { download, slugOf } from "../../ui/files.js";
import { notify, report } from "../../ui/notices.js";

/** A clip is held in memory until it ends, which at this rate takes up to 180 MB. */
const MAX_CLIP_SECONDS = 120;
const BITS_PER_SECOND = 12e6;
/** WebM comes first, since it survives a resize of the window. */
const CLIP_TYPES = ["video/webm;codecs=vp9", "video/webm", "video/mp4"];

const stopClip = signal<(() => void) | undefined>(undefined);

function fileName(extension: string): string {
  const name = slugOf(drawnRun.peek()?.scene.name ?? "", "world");
  return `${name}-${shownFrame.peek()?.world.frame ?? 0}.${extension}`;
}

function savePicture(source: StageView): void {
  const name = fileName("png");
  source.capture().toBlob((picture) => {
    if (picture) download(name, picture);
    else report("The picture was not saved", "The browser could not read the canvas.");
  });
}

function startClip(source: StageView): void {
  const mimeType = CLIP_TYPES.find((type) => globalThis.MediaRecorder?.isTypeSupported(type));
  if (!mimeType) throw new Error("This browser records neither WebM nor MP4.");
  const name = fileName(mimeType.includes("webm") ? "webm" : "mp4");
  const stream = source.capture().captureStream();
  const recorder = new MediaRecorder(stream, { mimeType, videoBitsPerSecond: BITS_PER_SECOND });
  const stop = () => recorder.stop();
  recorder.start();
  const limit = setTimeout(stop, 1000 * MAX_CLIP_SECONDS);
  const unwatch = effect(() => void (view.value !== source && stop()));
  recorder.ondataavailable = ({ data }) => {
    if (data.size > 0) download(name, data);
    else
      notify({ title: "The clip is empty", text: "Run the world while recording.", tone: "info" });
  };
  recorder.onstop = () => {
    clearTimeout(limit);
    unwatch();
    for (const track of stream.getTracks()) track.stop();
    stopClip.value = undefined;
  };
  stopClip.value = stop;
}

export function CaptureButtons(style: { iconOnly: boolean; look: "plain" | "quiet" }) {
  const source = view.value;
  const stop = stopClip.value;
  if (!source) return null;
  function record(): void {
    try {
      if (source) startClip(source);
    } catch (error) {
      report("A clip cannot be recorded", error);
    }
  }
  return (
    <>
      <Button {...style} label="Save picture" glyph={Camera} onClick={() => savePicture(source)} />
      <Button
        {...style}
        label={stop ? "Stop and save clip" : "Record clip"}
        glyph={stop ? CircleStop : Video}
        aria-pressed={stop !== undefined}
        onClick={stop ?? record}
      />
    </>
  );
}
