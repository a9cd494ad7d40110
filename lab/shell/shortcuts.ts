import { resetCamera, toggleFollow, zoomIn, zoomOut } from "../stage/camera-controls.js";
import { layerSwitches, select } from "../stage/state.js";
import { active, restart, step, toggle as toggleRun } from "../state/run.js";
import { sheet } from "../state/shell.js";
import { togglePlayback } from "../timeline/playback.js";
import { openDialogs } from "../ui/dialog.js";
import { currentMode } from "./features.js";

const toggle = (): void => (active.peek()?.opened ? togglePlayback() : toggleRun());

/** By `KeyboardEvent.key`, in lower case. */
const SHORTCUTS: Record<string, () => void> = {
  " ": toggle,
  p: toggle,
  ".": step,
  r: restart,
  f: toggleFollow,
  "0": resetCamera,
  "+": zoomIn,
  "=": zoomIn,
  "-": zoomOut,
  c: () => (layerSwitches.clean.value = !layerSwitches.clean.value),
  escape: () => select(undefined),
};

const TYPED_INTO = "input:not([type=range], [type=checkbox]), select, textarea, [contenteditable]";

const isAimedAt = ({ target }: Event, selector: string): boolean =>
  target instanceof Element && target.closest(selector) !== null;

export const isTyping = (event: KeyboardEvent): boolean => isAimedAt(event, TYPED_INTO);

export function onShortcut(event: KeyboardEvent): void {
  if (event.defaultPrevented || openDialogs.peek() > 0) return;
  if (event.key === "Escape" && sheet.peek()) {
    sheet.value = undefined;
    return;
  }
  if (currentMode.peek().workspace) return;
  if (event.ctrlKey || event.metaKey || event.altKey || isTyping(event)) return;
  // Space presses whatever has the focus.
  if (event.key === " " && isAimedAt(event, "button, summary, input, a")) return;
  const key = event.key.toLowerCase();
  const shortcut = active.peek()?.task.kind.shortcuts?.[key] ?? SHORTCUTS[key];
  if (!shortcut || (event.repeat && shortcut === toggle)) return;
  event.preventDefault();
  shortcut();
}
