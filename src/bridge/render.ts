/** Plain pictures of 2D worlds, for Gymnasium's `rgb_array`. The Lab has the real views. */

import { checkInteger } from "../core/arguments.js";
import type { Batch } from "../core/batch.js";
import { Canvas, type Colour, type Point, place } from "../core/canvas.js";
import { WorldforkError } from "../core/errors.js";
import type { ArenaInspection } from "../kinds/arena/engine/inspection.js";
import type { ArenaScene } from "../kinds/arena/scene.js";
import type { AnyScene } from "../kinds/index.js";
import type { LocomotionInspection } from "../kinds/locomotion/engine/inspection.js";
import { ONE } from "../kinds/locomotion/q16.js";
import type { LocomotionScene } from "../kinds/locomotion/scene.js";
import { LINE } from "../kinds/locomotion/spec.js";

const MAX_SIDE = 2048;
const COLOURS = {
  wall: 0x1b2330,
  floor: 0xe4e9f0,
  zone: 0xcdd6e3,
  target: 0x8fd9a8,
  pickup: 0xf2a93b,
  body: 0x7c8799,
  agent: 0x3b6fe0,
  limb: 0x86a8f0,
  mark: 0xffffff,
};

/** A scene may also name a colour in words, which only a browser knows. */
function colourOf(written: string | undefined, fallback: Colour): Colour {
  return written && /^#[\da-f]{6}$/i.test(written) ? Number(`0x${written.slice(1)}`) : fallback;
}

function drawArena({ spec, looks }: ArenaScene, world: ArenaInspection, [width, height]: Point) {
  const { size, gates } = spec;
  const canvas = new Canvas(
    width,
    height,
    { size, centre: [size[0] / 2, size[1] / 2] },
    COLOURS.wall,
  );
  const at = (body: number): Point => [world.bodies[body].x, world.bodies[body].y];
  const next = world.vehicles.flatMap((vehicle) => gates[vehicle.gates % gates.length] ?? []);
  canvas.polygon(spec.boundary, COLOURS.floor);
  for (const { position, radius } of gates) canvas.disc(position, radius, COLOURS.zone);
  for (const { position, radius } of [...next, ...spec.bases, ...spec.refineries]) {
    canvas.disc(position, radius, COLOURS.target);
  }
  for (const hole of spec.holes) canvas.polygon(hole, COLOURS.wall);
  world.pickups.forEach(({ x, y, timer }, index) => {
    if (timer === 0) canvas.disc([x, y], spec.pickups[index].radius, COLOURS.pickup);
  });
  for (const { a, b } of world.tethers) if (b >= 0) canvas.capsule(at(a), at(b), 0, COLOURS.wall);
  spec.bodies.forEach(({ radius, vertices }, index) => {
    if (world.status[index] === "gone") return;
    const { role, visual } = looks.bodies[index];
    const colour = role === "vehicle" ? colourOf(visual.color, COLOURS.agent) : COLOURS.body;
    const inWorld = (point: Point): Point => place(at(index), world.bodies[index].angle, point);
    if (vertices.length > 0) canvas.polygon(vertices.map(inWorld), colour);
    else canvas.disc(at(index), radius, colour);
    if (role === "vehicle") canvas.capsule(at(index), inWorld([radius, 0]), 0, COLOURS.mark);
  });
  return canvas;
}

/** From the side, following the torso, with a mark on the ground at every metre. */
function drawLocomotion(
  { spec }: LocomotionScene,
  world: LocomotionInspection,
  [width, height]: Point,
) {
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
  return canvas;
}

export function render(batch: Batch, scene: AnyScene, world: number, size: Point): Uint8Array {
  checkInteger("width", size[0], 1, MAX_SIDE);
  checkInteger("height", size[1], 1, MAX_SIDE);
  const seen = batch.inspect(world);
  if (scene.kind === "arena") return drawArena(scene, seen as ArenaInspection, size).pixels();
  if (scene.kind === "locomotion") {
    return drawLocomotion(scene, seen as LocomotionInspection, size).pixels();
  }
  throw new WorldforkError("INVALID_ARGUMENT", "Only the Lab draws 3D scenes.", {
    hint: "Record the run, and open the file there.",
  });
}
