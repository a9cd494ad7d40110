/** Where a body starts. */
import { mix32 } from "../../core/hash.js";
import { clamp } from "../../core/math.js";
import { nearEnd, wrap } from "./q16.js";
import type { BodySpec } from "./spec.js";

export interface Place {
  x: number;
  y: number;
  angle: number;
}

/** Uniform within ±`size`, from a hash alone, so that no stage's start depends on another's. */
export function startOffset(seed: number, stage: number, joint: number, size: number): number {
  const word = mix32(
    mix32(mix32(seed) + 0x9e3779b9) + Math.imul(256 * stage + joint + 1, 0x85ebca6b),
  );
  return (word % (2 * size + 1)) - size;
}

/** Each link with its joint at the given angle, the torso at x = 0 and the lowest end on the ground. */
export function placeBody(
  { rootAngle, links, joints }: BodySpec,
  angleOf: (joint: number) => number,
): Place[] {
  const places = [{ x: 0, y: 0, angle: wrap(rootAngle) }];
  joints.forEach(({ parent, end, mount, low, high }, joint) => {
    const from = places[parent];
    const angle = wrap(from.angle + mount + clamp(angleOf(joint), low, high));
    const [px, py] = nearEnd(links[parent].halfLength, from.angle);
    const [cx, cy] = nearEnd(links[joint + 1].halfLength, angle);
    places.push({ x: from.x + end * px - cx, y: from.y + end * py - cy, angle });
  });
  const bottoms = places.map(({ y, angle }, link) => {
    const { halfLength, radius } = links[link];
    return y - Math.abs(nearEnd(halfLength, angle)[1]) - radius;
  });
  return places.map((place) => ({ ...place, y: place.y - Math.min(...bottoms) }));
}
