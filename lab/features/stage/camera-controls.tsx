import { Crosshair, Maximize, Minus, Plus } from "lucide-preact";
import type { CameraCommand } from "../../render/view.js";
import { camera, view } from "../../state/view.js";
import { Button } from "../../ui/button.js";
import { Segmented } from "../../ui/segmented.js";
import { CaptureButtons } from "./capture.js";

const ZOOM_STEP = 1.3;

const send = (command: CameraCommand): void => view.peek()?.camera(command);

export const resetCamera = (): void => send({ type: "reset" });
export const toggleFollow = (): void => send({ type: "follow", on: !camera.peek()?.following });
export const zoomIn = (): void => send({ type: "zoom", factor: ZOOM_STEP });
export const zoomOut = (): void => send({ type: "zoom", factor: 1 / ZOOM_STEP });

export function CameraControls({ labelled }: { labelled?: boolean }) {
  if (!view.value || !camera.value) return null;
  const { presets, preset, following } = camera.value;
  const style = { iconOnly: !labelled, look: labelled ? "plain" : "quiet" } as const;
  return (
    <div class="camera-controls">
      <Segmented
        label="Camera angle"
        options={presets}
        value={preset}
        onChange={(id) => send({ type: "preset", id })}
      />
      <Button
        {...style}
        label="Follow"
        glyph={Crosshair}
        aria-pressed={following}
        onClick={toggleFollow}
      />
      <Button {...style} label="Reset view" glyph={Maximize} onClick={resetCamera} />
      <Button {...style} label="Zoom out" glyph={Minus} repeats onClick={zoomOut} />
      <Button {...style} label="Zoom in" glyph={Plus} repeats onClick={zoomIn} />
      <CaptureButtons {...style} />
    </div>
  );
}
