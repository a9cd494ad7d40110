/** Drags with the Select tool. Each shows on the plan alone, and edits the scene once, at its end. */
import { computed, signal } from "@preact/signals";
import type { Vec } from "worldfork/arena";
import { distanceBetween } from "#lab-support";
import { TURN_STEP } from "../commands.js";
import { insertPoint } from "../model/edits.js";
import { centreOf, type Motion, move, movePlan } from "../model/motion.js";
import { hitAt, idsInBox, midpointsOf } from "../model/picking.js";
import { type Plan, pointsOf } from "../model/plan.js";
import { edit, plan, rewrite, select, selection } from "../state.js";
import { grid, reach, snapped, toolName } from "../tools.js";
import { camera } from "./camera.js";

export interface Gesture {
  /** Not called until the pointer has left the spot. */
  drag?(to: Vec): void;
  end?(hasMoved: boolean): void;
}

/** From the selection's edge to the handle that turns it, in pixels. */
const HANDLE_GAP = 22;

const motion = signal<Motion | undefined>(undefined);
export const box = signal<[Vec, Vec] | undefined>(undefined);

/** The plan as the drag under way would leave it. */
export const shownPlan = computed(() =>
  plan.value && motion.value ? movePlan(plan.value, selection.value, motion.value) : plan.value,
);

/** The rotation handle is in front of a single body, and above a group. */
export const turnHandle = computed((): { pivot: Vec; at: Vec } | undefined => {
  const [shapes, ids] = [shownPlan.value, selection.value];
  if (!shapes || toolName.value !== "select" || ids.has("boundary")) return undefined;
  const points = pointsOf(shapes, ids);
  const discs = shapes.discs.filter(({ id }) => ids.has(id));
  const angle =
    points.length > 1 ? Math.PI / 2 + (motion.value?.turn?.angle ?? 0) : discs[0]?.angle;
  if (angle === undefined) return undefined;
  const pivot = centreOf(points);
  const [c, s] = [Math.cos(angle), Math.sin(angle)];
  const extent = Math.max(...points.map(([x, y]) => (x - pivot[0]) * c + (y - pivot[1]) * s));
  const rim = Math.max(0, ...discs.map(({ radius }) => radius));
  const length = extent + rim + HANDLE_GAP / camera.value.scale;
  return { pivot, at: [pivot[0] + length * c, pivot[1] + length * s] };
});

export function clearGesture(): void {
  motion.value = box.value = undefined;
}

function commitMotion(group?: unknown): void {
  const made = motion.peek();
  const amounts = made?.turn ? [made.turn.angle] : (made?.shift ?? []);
  if (made && amounts.some(Boolean))
    rewrite((source) => move(source, selection.peek(), made), group);
}

/** `anchor` is the point that lands on the grid. */
function moving(from: Vec, anchor: Vec): Gesture["drag"] {
  return (to) => {
    const [x, y] = snapped([anchor[0] + to[0] - from[0], anchor[1] + to[1] - from[1]]);
    motion.value = { shift: [x - anchor[0], y - anchor[1]] };
  };
}

function turning(from: Vec, pivot: Vec): Gesture {
  const bearing = ([x, y]: Vec) => Math.atan2(y - pivot[1], x - pivot[0]);
  return {
    drag(to) {
      const free = bearing(to) - bearing(from);
      const angle = grid.peek() > 0 ? Math.round(free / TURN_STEP) * TURN_STEP : free;
      motion.value = { turn: { pivot, angle } };
    },
    end: () => commitMotion(),
  };
}

function boxing(shapes: Plan, from: Vec, adds: boolean): Gesture {
  const before = selection.peek();
  return {
    drag: (to) => (box.value = [from, to]),
    end() {
      const corners = box.peek();
      select([...(adds ? before : []), ...(corners ? idsInBox(shapes, ...corners, before) : [])]);
    },
  };
}

/** What a press on a handle or a shape begins; `undefined` on the bare floor. */
export function grab(shapes: Plan, at: Vec, adds: boolean): Gesture | undefined {
  const ids = selection.peek();
  const isNear = (point: Vec) => distanceBetween(point, at) <= reach();
  const handle = turnHandle.peek();
  if (handle && isNear(handle.at)) return turning(at, handle.pivot);
  const middle = midpointsOf(shapes, ids, reach()).find(({ point }) => isNear(point));
  if (middle) {
    edit((source) => insertPoint(source, middle.wall, middle.after, middle.point), middle);
    return { drag: moving(at, middle.point), end: () => commitMotion(middle) };
  }
  // A finger's wider reach must not take a wall's corner for the zone that lies right under it.
  const hit = hitAt(shapes, at, reach("mouse")) ?? hitAt(shapes, at, reach());
  if (!hit) return undefined;
  const wasSelected = ids.has(hit.id);
  if (!wasSelected) select(adds ? [...ids, hit.id] : [hit.id]);
  return {
    drag: moving(at, hit.anchor),
    end(hasMoved) {
      if (hasMoved) commitMotion();
      else if (wasSelected) select(adds ? [...ids].filter((id) => id !== hit.id) : [hit.id]);
    },
  };
}

export function pressToSelect(shapes: Plan, at: Vec, adds: boolean): Gesture {
  return grab(shapes, at, adds) ?? boxing(shapes, at, adds);
}
