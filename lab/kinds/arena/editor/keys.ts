/** The editor's keys. On the plan, the arrows and Space stand in for the pointer. */
import { batch } from "@preact/signals";
import type { Vec } from "worldfork/arena";
import { openDialogs } from "../../../ui/dialog.js";
import { isTyping } from "../../../ui/keys.js";
import {
  deleteSelection,
  duplicateSelection,
  nudge,
  selectAll,
  turnSelection,
} from "./commands.js";
import { camera, fitPlan, reveal, zoomIn, zoomOut } from "./plan/camera.js";
import { pressToSelect } from "./plan/gestures.js";
import { cancelDrag } from "./plan/pointer.js";
import { exportFile, runDraft } from "./session.js";
import { plan, redoEdit, select, selection, undoEdit, view } from "./state.js";
import {
  applyTool,
  chooseTool,
  closeSketch,
  cursor,
  grid,
  holder,
  sketch,
  snapped,
  TOOLS,
  type ToolName,
  takePointBack,
  toolName,
} from "./tools.js";

type Keys = Record<string, () => void>;

const ARROWS: Record<string, Vec> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};
/** An arrow's step without a grid, m. */
const FINE_STEP = 0.1;
const STEPS_WITH_SHIFT = 10;

const isSketching = (): boolean => sketch.peek().length > 0;
const erase = (): void => (isSketching() ? takePointBack() : deleteSelection());

/** A point of a ring that is being drawn goes before any edit does. */
export const takeBack = (): void => (isSketching() ? takePointBack() : undoEdit());

function backOut(): void {
  if (isSketching() || holder.peek()) chooseTool(toolName.peek());
  else if (toolName.peek() !== "select") chooseTool("select");
  else select([]);
}

/** "mod" is Ctrl or Command. These work in fields too, whose edits are in the same history. */
const EVERYWHERE: Keys = {
  "mod z": takeBack,
  "mod shift z": redoEdit,
  "mod y": redoEdit,
  "mod s": exportFile,
  "mod enter": runDraft,
};

const WITH_PLAN: Keys = {
  ...Object.fromEntries(
    Object.entries(TOOLS).map(([name, { key }]) => [key, () => chooseTool(name as ToolName)]),
  ),
  "mod a": selectAll,
  "mod d": duplicateSelection,
  delete: erase,
  backspace: erase,
  escape: backOut,
  q: () => turnSelection(1),
  e: () => turnSelection(-1),
  "0": fitPlan,
  "+": zoomIn,
  "=": zoomIn,
  "-": zoomOut,
};

export function onEditorKey(event: KeyboardEvent): void {
  if (event.defaultPrevented || event.altKey || openDialogs.peek() > 0) return;
  const mod = event.ctrlKey || event.metaKey;
  const key = `${mod ? "mod " : ""}${mod && event.shiftKey ? "shift " : ""}${event.key.toLowerCase()}`;
  const isForPlan = view.peek() === "plan" && !isTyping(event);
  const act = EVERYWHERE[key] ?? (isForPlan ? WITH_PLAN[key] : undefined);
  if (!act) return;
  event.preventDefault();
  if (!cancelDrag()) act();
}

function click(at: Vec): void {
  const shapes = plan.peek();
  if (toolName.peek() !== "select") applyTool(at);
  else if (shapes) pressToSelect(shapes, at, false).end?.(false);
}

export function onPlanKey(event: KeyboardEvent): void {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const at = snapped(cursor.peek() ?? camera.peek().centre);
  const arrow = ARROWS[event.key];
  if (!arrow && event.key !== " " && event.key !== "Enter") return;
  event.preventDefault();
  if (!arrow && event.repeat) return;
  const step = (grid.peek() || FINE_STEP) * (event.shiftKey ? STEPS_WITH_SHIFT : 1);
  batch(() => {
    if (event.key === "Enter" && isSketching()) closeSketch();
    else if (!arrow) click(at);
    else if (toolName.peek() === "select" && selection.peek().size > 0) {
      nudge([arrow[0] * step, arrow[1] * step]);
    } else {
      cursor.value = [at[0] + arrow[0] * step, at[1] + arrow[1] * step];
      reveal(cursor.value);
    }
  });
}
