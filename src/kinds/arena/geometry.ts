/** Plane geometry on points and rings. */
import { clamp, hypot } from "../../core/math.js";
import type { Ring, Vec } from "./spec.js";

export function distanceBetween(a: Vec, b: Vec): number {
  return hypot(b[0] - a[0], b[1] - a[1]);
}

/** (b − a) × (c − a): positive when c lies to the left of the line from a to b. */
export function turn(a: Vec, b: Vec, c: Vec): number {
  return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

export function nearestOnSegment(point: Vec, a: Vec, b: Vec): Vec {
  const [ex, ey] = [b[0] - a[0], b[1] - a[1]];
  const along = ((point[0] - a[0]) * ex + (point[1] - a[1]) * ey) / (ex * ex + ey * ey || 1);
  return [a[0] + clamp(along, 0, 1) * ex, a[1] + clamp(along, 0, 1) * ey];
}

export function distanceToSegment(point: Vec, a: Vec, b: Vec): number {
  const ex = b[0] - a[0];
  const ey = b[1] - a[1];
  const px = point[0] - a[0];
  const py = point[1] - a[1];
  const along = clamp((px * ex + py * ey) / (ex * ex + ey * ey || 1), 0, 1);
  return hypot(px - along * ex, py - along * ey);
}

/** Whether a ray from `point` towards +x crosses the segment. A shared end counts only once. */
export function crossesRightOf(point: Vec, a: Vec, b: Vec): boolean {
  const rises = b[1] > point[1];
  return a[1] > point[1] !== rises && turn(a, b, point) > 0 === rises;
}

/** Positive for a counter-clockwise ring. */
export function signedArea(ring: Ring): number {
  let twice = 0;
  for (let i = 2; i < ring.length; i++) twice += turn(ring[0], ring[i - 1], ring[i]);
  return twice / 2;
}

/** The ring without a last point that repeats its first. */
export function openRing(ring: Ring): Ring {
  const closed = ring.length > 1 && distanceBetween(ring[0], ring[ring.length - 1]) === 0;
  return closed ? ring.slice(0, -1) : ring;
}

/** Into [−π, π]. */
export function wrapAngle(angle: number): number {
  if (Math.abs(angle) <= Math.PI) return angle;
  return clamp(angle - 2 * Math.PI * Math.round(angle / (2 * Math.PI)), -Math.PI, Math.PI);
}

/** To three decimals, for numbers that are written into a scene. Adding 0 turns −0 into 0. */
export const rounded = (value: number): number => Math.round(value * 1000) / 1000 + 0;
