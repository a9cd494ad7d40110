/** What buttons and keys do to the selection. */
import type { Vec } from "worldfork/arena";
import { duplicate, remove } from "./model/edits.js";
import { centreOf, move } from "./model/motion.js";
import { canTurn, pointsOf } from "./model/plan.js";
import { reveal } from "./plan/camera.js";
import { edit, plan, rewrite, select, selection } from "./state.js";

/** 15°: the step of a rotation by key, and by the handle while the grid is on. */
export const TURN_STEP = Math.PI / 12;
const COPY_SHIFT: Vec = [2, -2];

function selectedPoints(): Vec[] {
  const shapes = plan.peek();
  return shapes ? pointsOf(shapes, selection.peek()) : [];
}

export function deleteSelection(): void {
  edit((source) => remove(source, selection.peek()));
}

export function duplicateSelection(): void {
  edit((source) => duplicate(source, selection.peek(), COPY_SHIFT));
}

export function nudge(shift: Vec): void {
  rewrite((source) => move(source, selection.peek(), { shift }), "nudge");
}

export function turnSelection(steps: number): void {
  const shapes = plan.peek();
  if (!shapes || !canTurn(shapes, selection.peek())) return;
  const turn = { pivot: centreOf(selectedPoints()), angle: steps * TURN_STEP };
  rewrite((source) => move(source, selection.peek(), { turn }), "turn");
}

export function selectAll(): void {
  const { discs = [], walls = [] } = plan.peek() ?? {};
  select([...discs, ...walls].map(({ id }) => id).filter((id) => id !== "boundary"));
}

export function selectAndShow(ids: readonly string[]): void {
  select(ids);
  const points = selectedPoints();
  if (points.length > 0) reveal(centreOf(points));
}
