/** Turns the events of a mouse, a pen or fingers into clicks, drags, pans and zooms. */
import { batch } from "@preact/signals";
import type { Vec } from "worldfork/arena";
import { distanceBetween } from "#lab-support";
import type { Draft } from "../model/draft.js";
import { centreOf } from "../model/motion.js";
import { draft, plan, select } from "../state.js";
import { applyTool, cursor, reach, sketch, snapped, tool, toolName } from "../tools.js";
import { camera, pan, toWorld, zoom } from "./camera.js";
import { clearGesture, type Gesture, grab, pressToSelect } from "./gestures.js";

/** A press that strays less than this is a click, in pixels. */
const SLACK = 4;
const ZOOM_PER_PIXEL = 0.0015;
const PIXELS_PER_LINE = 32;

let press: (Gesture & { from: Vec; pans?: boolean; hasMoved?: boolean }) | undefined;

/** Returns whether there was a drag to cancel. */
export function cancelDrag(): boolean {
  const wasPressed = press !== undefined;
  press = undefined;
  clearGesture();
  return wasPressed;
}

/** The last use of a tool, with the draft as it left it. On a ring, a second click finishes. */
let lastClick: { at: Vec; draft: Draft } | undefined;
toolName.subscribe(() => (lastClick = undefined));

/** Whether a press is the second of a double click, however slow. */
function isRepeat(at: Vec): boolean {
  return lastClick?.draft === draft.peek() && distanceBetween(lastClick.at, at) <= reach();
}

function click(at: Vec): void {
  applyTool(at);
  lastClick = tool.peek().close ? undefined : { at, draft: draft.peek() };
}

/** A point of the ring that is being drawn can be dragged. */
function grabCorner(at: Vec): Gesture | undefined {
  const index = sketch.peek().findIndex((point) => distanceBetween(point, at) <= reach());
  if (index < 0) return undefined;
  return {
    drag: (to) => (sketch.value = sketch.peek().with(index, snapped(to))),
    end: (hasMoved) => hasMoved || click(at),
  };
}

function gestureOf(event: PointerEvent, at: Vec): Gesture & { pans?: boolean } {
  const shapes = plan.peek();
  const isFinger = event.pointerType === "touch";
  if (!shapes || event.button !== 0 || event.altKey) return { pans: true };
  if (toolName.peek() !== "select") {
    const end = (hasMoved: boolean) => (isFinger && hasMoved) || isRepeat(at) || click(at);
    return grabCorner(at) ?? { pans: isFinger, end };
  }
  if (!isFinger) return pressToSelect(shapes, at, event.shiftKey);
  return grab(shapes, at, false) ?? { pans: true, end: (hasMoved) => hasMoved || select([]) };
}

/** Returns the function that stops listening. */
export function listenToPointer(canvas: HTMLCanvasElement): () => void {
  const listening = new AbortController();
  const on = <K extends keyof HTMLElementEventMap>(
    type: K,
    act: (event: HTMLElementEventMap[K]) => void,
  ) =>
    canvas.addEventListener(type, (event) => batch(() => act(event)), {
      signal: listening.signal,
      passive: false,
    });
  const pixelOf = ({ offsetX, offsetY }: MouseEvent): Vec => [offsetX, offsetY];
  const placeOf = (event: MouseEvent): Vec => toWorld(camera.peek(), pixelOf(event));
  /** Where each pointer that is down was last seen. */
  const down = new Map<number, Vec>();

  function moveCamera(before: Vec[], after: Vec[]): void {
    const [from, to] = [centreOf(before), centreOf(after)];
    const span = ([a, b]: Vec[]) => (b && distanceBetween(a, b)) || 1;
    pan([to[0] - from[0], to[1] - from[1]]);
    zoom(span(after) / span(before), toWorld(camera.peek(), to));
  }

  on("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    down.set(event.pointerId, pixelOf(event));
    cancelDrag();
    const gesture = down.size > 1 ? { pans: true } : gestureOf(event, placeOf(event));
    press = { ...gesture, from: pixelOf(event) };
  });
  on("pointermove", (event) => {
    const before = [...down.values()];
    if (down.has(event.pointerId)) down.set(event.pointerId, pixelOf(event));
    if (press) press.hasMoved ||= distanceBetween(press.from, pixelOf(event)) > SLACK;
    if (press?.hasMoved && press.pans) moveCamera(before, [...down.values()]);
    if (press?.hasMoved) press.drag?.(placeOf(event));
    cursor.value = placeOf(event);
  });
  on("pointerup", () => {
    press?.end?.(press.hasMoved ?? false);
    cancelDrag();
  });
  on("lostpointercapture", ({ pointerId }) => {
    down.delete(pointerId);
    cancelDrag();
  });
  on("pointerleave", () => (cursor.value = undefined));
  on("contextmenu", (event) => event.preventDefault());
  on("wheel", (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === event.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_LINE);
    zoom(Math.exp(-pixels * ZOOM_PER_PIXEL), placeOf(event));
  });
  return () => {
    listening.abort();
    cancelDrag();
  };
}
