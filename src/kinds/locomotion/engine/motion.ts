/**
 * A row holds each link's own place and velocity. To change one number and keep the joints closed,
 * these go to the torso's and the joints' coordinates, and back.
 */
import { clamp } from "../../../core/math.js";
import type { Fields } from "../../../core/plugin.js";
import { clearanceOf, groundedBits, joinLinks, type Place } from "../pose.js";
import { nearEnd, ONE, PI, times, toQ16, wrap } from "../q16.js";
import { type BodySpec, MAX_SPEED, MAX_SPIN } from "../spec.js";
import { POSITION } from "./rows.js";

/** In Q16. */
export interface Motion {
  readonly torso: Fields;
  readonly joints: readonly { angle: number; rate: number }[];
}

export const placeOf = ({ x, y, angle }: Fields): Place => ({ x, y, angle });
const capped = (value: number, most: number): number => clamp(value, -most * ONE, most * ONE);

export function motionOf(body: BodySpec, links: readonly Fields[]): Motion {
  const joints = body.joints.map(({ parent, mount }, joint) => ({
    angle: wrap(links[joint + 1].angle - links[parent].angle - mount),
    rate: links[joint + 1].omega - links[parent].omega,
  }));
  return { torso: links[0], joints };
}

/** The records of a row's links. `lift` gives how far to raise them all, from their clearance. */
export function linksOf(
  body: BodySpec,
  { torso, joints }: Motion,
  lift: (clearance: number) => number,
): Fields[] {
  const places = joinLinks(body, placeOf(torso), (joint) => joints[joint].angle);
  const armOf = (link: number) => nearEnd(body.links[link].halfLength, places[link].angle);
  // The two ends of a pin move alike: v + ω × arm.
  const speeds = [{ vx: torso.vx, vy: torso.vy, omega: capped(torso.omega, MAX_SPIN) }];
  body.joints.forEach(({ parent, end }, joint) => {
    const from = speeds[parent];
    const omega = capped(from.omega + joints[joint].rate, MAX_SPIN);
    const [[px, py], [cx, cy]] = [armOf(parent), armOf(joint + 1)];
    const vx = from.vx - end * times(from.omega, py) + times(omega, cy);
    const vy = from.vy + end * times(from.omega, px) - times(omega, cx);
    speeds.push({ vx, vy, omega });
  });
  const rise = lift(clearanceOf(body, places));
  return places.map(({ x, y, angle }, link) => {
    const place = { x: clamp(x, ...POSITION), y: clamp(y + rise, ...POSITION), angle };
    const { vx, vy, omega } = speeds[link];
    const grounded = groundedBits(body.links[link], place);
    return { ...place, vx: capped(vx, MAX_SPEED), vy: capped(vy, MAX_SPEED), omega, grounded };
  });
}

/** The `noise` command. No joint ends further past a limit, and no link deeper in the ground. */
export function withNoise(body: BodySpec, links: readonly Fields[], draw: () => number): Fields[] {
  const error = () => toQ16(draw());
  const before = motionOf(body, links);
  const torso = { ...before.torso };
  for (const key of ["x", "y", "vx", "vy", "omega"]) torso[key] += error();
  torso.angle = wrap(torso.angle + (error() % (2 * PI)));
  const joints = before.joints.map(({ angle, rate }, joint) => {
    const { low, high } = body.joints[joint];
    return {
      angle: clamp(angle + error(), Math.min(low, angle), Math.max(high, angle)),
      rate: rate + error(),
    };
  });
  const floor = Math.min(0, clearanceOf(body, links.map(placeOf)));
  return linksOf(body, { torso, joints }, (clearance) => Math.max(0, floor - clearance));
}
