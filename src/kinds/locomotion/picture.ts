import { Canvas, COLOURS, type Point, place } from "../../core/canvas.js";
import type { LocomotionInspection } from "./engine/inspection.js";
import { ONE } from "./q16.js";
import type { LocomotionScene } from "./scene.js";
import { LINE } from "./spec.js";

/** A plain picture from the side, following the torso, with a mark on the ground at every metre. */
export function draw(
  { spec }: LocomotionScene,
  world: LocomotionInspection,
  width: number,
  height: number,
): Uint8Array {
  const { x } = world.bodies[0];
  const canvas = new Canvas(width, height, { centre: [x, 1], size: [4, 3] }, COLOURS.floor);
  const reach = Math.max(2, (1.5 * width) / height);
  canvas.capsule([LINE, 0], [LINE, 2], 0.03, COLOURS.target);
  const [left, right, deep] = [x - reach, x + reach, -1 - (2 * height) / width];
  canvas.polygon(
    [
      [left, 0],
      [right, 0],
      [right, deep],
      [left, deep],
    ],
    COLOURS.wall,
  );
  for (let metre = Math.ceil(left); metre < right; metre++) {
    canvas.capsule([metre, -0.05], [metre, -0.2], 0.01, COLOURS.body);
  }
  for (const [index, link] of [...spec.stages[world.stage].links.entries()].reverse()) {
    const { x, y, angle } = world.bodies[index];
    const end = (sign: number): Point => place([x, y], angle, [0, (sign * link.halfLength) / ONE]);
    canvas.capsule(end(1), end(-1), link.radius / ONE, index === 0 ? COLOURS.agent : COLOURS.limb);
  }
  return canvas.pixels();
}
