/** The part of the plan on screen. Pixels count from the top left; the world's y points up. */
import { computed, signal } from "@preact/signals";
import { math } from "worldfork";

import type { Vec } from "worldfork/arena";
import { plan } from "../state.js";

export interface Camera {
  readonly centre: Vec;
  /** Pixels per metre. */
  readonly scale: number;
  readonly screen: Vec;
}

/** Around the whole plan, in pixels: at each side, and above and below, where controls float. */
const MARGIN: Vec = [24, 56];
const ZOOM_STEP = 1.3;

export const screen = signal<Vec>([1, 1]);
/** Until the user pans or zooms, the camera shows the whole plan. */
const chosen = signal<Omit<Camera, "screen"> | undefined>(undefined);

export const camera = computed((): Camera => {
  const size = plan.value?.size ?? [1, 1];
  const fit = (axis: number) => Math.max(40, screen.value[axis] - 2 * MARGIN[axis]) / size[axis];
  const whole = { centre: [size[0] / 2, size[1] / 2] as Vec, scale: Math.min(fit(0), fit(1)) };
  return { ...(chosen.value ?? whole), screen: screen.value };
});

export function toScreen({ centre, scale, screen }: Camera, [x, y]: Vec): Vec {
  return [screen[0] / 2 + (x - centre[0]) * scale, screen[1] / 2 - (y - centre[1]) * scale];
}

export function toWorld({ centre, scale, screen }: Camera, [x, y]: Vec): Vec {
  return [centre[0] + (x - screen[0] / 2) / scale, centre[1] - (y - screen[1] / 2) / scale];
}

export function fitPlan(): void {
  chosen.value = undefined;
}

export function pan([dx, dy]: Vec): void {
  const { centre, scale } = camera.peek();
  chosen.value = { centre: [centre[0] - dx / scale, centre[1] + dy / scale], scale };
}

/** The point `about` stays where it is on screen. */
export function zoom(factor: number, about = camera.peek().centre): void {
  const { centre, scale: before } = camera.peek();
  const scale = math.clamp(before * factor, 0.05, 400);
  const along = (axis: number) => about[axis] + ((centre[axis] - about[axis]) * before) / scale;
  chosen.value = { centre: [along(0), along(1)], scale };
}

export const zoomIn = (): void => zoom(ZOOM_STEP);
export const zoomOut = (): void => zoom(1 / ZOOM_STEP);

/** Brings a point that is off screen to the centre. */
export function reveal(point: Vec): void {
  const now = camera.peek();
  const isOff = toScreen(now, point).some((at, axis) => at < 0 || at > now.screen[axis]);
  if (isOff) chosen.value = { centre: point, scale: now.scale };
}
