/** Where the links of a body lie. */
import { mix32 } from "../../core/hash.js";
import { clamp } from "../../core/math.js";
import { nearEnd, wrap } from "./q16.js";
import type { BodySpec, LinkSpec } from "./spec.js";

export interface Place {
  x: number;
  y: number;
  angle: number;
}

/** 0.5 mm, as in kernels/locomotion/physics/prepare.ts. */
const SLOP = 33;

/** Uniform within ±`size`, from a hash alone, so that no stage's start depends on another's. */
export function startOffset(seed: number, stage: number, joint: number, size: number): number {
  const word = mix32(
    mix32(mix32(seed) + 0x9e3779b9) + Math.imul(256 * stage + joint + 1, 0x85ebca6b),
  );
  return (word % (2 * size + 1)) - size;
}

/** The height of the lowest point of any link. */
export function clearanceOf({ links }: BodySpec, places: readonly Place[]): number {
  const bottoms = places.map(({ y, angle }, link) => {
    const { halfLength, radius } = links[link];
    return y - Math.abs(nearEnd(halfLength, angle)[1]) - radius;
  });
  return Math.min(...bottoms);
}

/** A link's word `grounded`: 1 if its near end is on the ground, plus 2 if its far end is. */
export function groundedBits({ halfLength, radius }: LinkSpec, { y, angle }: Place): number {
  const clearance = y - radius - SLOP;
  const [, endY] = nearEnd(halfLength, angle);
  return Number(clearance <= -endY) + 2 * Number(clearance <= endY);
}

/** Each link with its joint closed and at the given angle. */
export function joinLinks(
  { links, joints }: BodySpec,
  torso: Place,
  angleOf: (joint: number) => number,
): Place[] {
  const places = [torso];
  joints.forEach(({ parent, end, mount }, joint) => {
    const from = places[parent];
    const angle = wrap(from.angle + mount + angleOf(joint));
    const [px, py] = nearEnd(links[parent].halfLength, from.angle);
    const [cx, cy] = nearEnd(links[joint + 1].halfLength, angle);
    places.push({ x: from.x + end * px - cx, y: from.y + end * py - cy, angle });
  });
  return places;
}

/** Each joint at the given angle, within its limits, the torso at x = 0 and the lowest end on the ground. */
export function placeBody(body: BodySpec, angleOf: (joint: number) => number): Place[] {
  const torso = { x: 0, y: 0, angle: wrap(body.rootAngle) };
  const places = joinLinks(body, torso, (joint) => {
    const { low, high } = body.joints[joint];
    return clamp(angleOf(joint), low, high);
  });
  const clearance = clearanceOf(body, places);
  return places.map((place) => ({ ...place, y: place.y - clearance }));
}
