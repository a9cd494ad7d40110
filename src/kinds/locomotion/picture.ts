import { Canvas, COLOURS, type Point, place } from "../../core/canvas.js";
import { clamp } from "../../core/math.js";
import type { LocomotionInspection } from "./engine/inspection.js";
import { ONE } from "./q16.js";
import type { LocomotionScene } from "./scene.js";
import { LINE } from "./spec.js";

/** m. */
const BARS = { width: 3.8, y: 2.38, radius: 0.025 };
const OUTCOME_COLOURS = {
  running: COLOURS.agent,
  lined: COLOURS.target,
  fell: COLOURS.pickup,
  ran: COLOURS.body,
};

/** A plain picture from the side, following the torso, with a mark on the ground at every metre, and a long one at every tenth. */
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
    canvas.capsule([metre, -0.05], [metre, metre % 10 ? -0.2 : -0.4], 0.01, COLOURS.body);
  }
  const { links, joints } = spec.stages[world.stage];
  /** The link that hangs from the torso and leads to this one. */
  const limbOf = (link: number): number =>
    joints[link - 1].parent === 0 ? link : limbOf(joints[link - 1].parent);
  for (const [index, link] of [...links.entries()].reverse()) {
    const { x, y, angle } = world.bodies[index];
    const end = (sign: number): Point => place([x, y], angle, [0, (sign * link.halfLength) / ONE]);
    // Two legs that cross must be told apart.
    const colour = index === 0 ? COLOURS.agent : limbOf(index) === 1 ? COLOURS.limb : COLOURS.body;
    canvas.capsule(end(1), end(-1), link.radius / ONE, colour);
  }
  drawProgress(canvas, world);
  return canvas.pixels();
}

/** A bar for each stage, along the top, filled as far as its body has come towards the line. */
function drawProgress(canvas: Canvas, { stages, bodies }: LocomotionInspection): void {
  const span = BARS.width / stages.length;
  for (const [index, { outcome, distance }] of stages.entries()) {
    const left = bodies[0].x - BARS.width / 2 + (index + 0.05) * span;
    const bar = (share: number, colour: number): void =>
      canvas.capsule([left, BARS.y], [left + 0.9 * span * share, BARS.y], BARS.radius, colour);
    bar(1, COLOURS.zone);
    if (outcome !== "pending") bar(clamp(distance / LINE, 0, 1), OUTCOME_COLOURS[outcome]);
  }
}
