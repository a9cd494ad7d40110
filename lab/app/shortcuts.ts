import { resetCamera, toggleFollow, zoomIn, zoomOut } from "../features/stage/camera-controls.js";
import { seek, togglePlayback } from "../state/playback.js";
import { active, restart, step, toggle as toggleRun } from "../state/run.js";
import { sheet } from "../state/shell.js";
import { clean, select } from "../state/view.js";
import { openDialogs } from "../ui/dialog.js";
import { isForControl } from "../ui/keys.js";
import { currentMode } from "./modes.js";

const toggle = (): void => (active.peek()?.opened ? togglePlayback() : toggleRun());

/** By `KeyboardEvent.key`, in lower case. */
const SHORTCUTS: Record<string, () => void> = {
  " ": toggle,
  p: toggle,
  ".": step,
  r: () => void (active.peek()?.opened ? seek(0) : restart()),
  f: toggleFollow,
  "0": resetCamera,
  "+": zoomIn,
  "=": zoomIn,
  "-": zoomOut,
  c: () => (clean.value = !clean.value),
  escape: () => select(undefined),
};

const REPEATING = [step, zoomIn, zoomOut];

export function onShortcut(event: KeyboardEvent): void {
  if (event.defaultPrevented || openDialogs.peek() > 0) return;
  if (event.key === "Escape" && sheet.peek()) {
    sheet.value = undefined;
    return;
  }
  if (currentMode.peek().workspace) return;
  if (event.ctrlKey || event.metaKey || event.altKey || isForControl(event)) return;
  const shortcut = SHORTCUTS[event.key.toLowerCase()];
  if (!shortcut) return;
  event.preventDefault();
  if (!event.repeat || REPEATING.includes(shortcut)) shortcut();
}
