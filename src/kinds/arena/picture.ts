/** A plain picture of an arena, from above. */
import { Canvas, COLOURS, colourOf, type Point, place } from "../../core/canvas.js";
import type { ArenaInspection } from "./engine/inspection.js";
import type { ArenaScene } from "./scene.js";

/** A vehicle that is smaller gets a ring of this radius, as a share of the picture's shorter side. */
const RING = 0.03;

export function draw(
  { spec, looks }: ArenaScene,
  world: ArenaInspection,
  width: number,
  height: number,
): Uint8Array {
  const { size, gates } = spec;
  const centre: Point = [size[0] / 2, size[1] / 2];
  const canvas = new Canvas(width, height, { size, centre }, COLOURS.wall);
  const ring = RING * Math.min(width, height) * canvas.pixel;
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
    if (role !== "vehicle") return;
    const isSmall = radius < 0.7 * ring;
    if (isSmall) canvas.ring(at(index), ring, ring / 6, colour);
    canvas.capsule(at(index), inWorld([isSmall ? ring : radius, 0]), ring / 16, COLOURS.wall);
  });
  return canvas.pixels();
}
