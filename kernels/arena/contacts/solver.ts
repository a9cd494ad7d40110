import { any, Mask, splat, zero } from "../../wide/lanes";
import { clamp, lengthBound, max } from "../../wide/math";
import { Arena } from "../arena";
import { Body } from "../body";
import { Row } from "./contact";

/** A world whose last pass changed no speed by more than this (m/s) needs no further one. */
const CONVERGED: f32 = 2e-5;
/** Overlap (m) that is left alone, and the part of the rest that one substep removes. */
const SLOP: f32 = 5e-4;
const EASING: f32 = 0.8;
/** The most that easing turns a body in a substep (rad); it moves one by at most ten gives. */
const MAX_PUSH_ANGLE: f32 = 0.1;

export function solveContacts(arena: Arena, lanes: Mask): void {
  const contacts = arena.contacts;
  let busy = lanes;
  for (let pass = 0; pass < arena.solverIterations && any(busy); pass++) {
    let change = zero();
    for (let i = 0; i < contacts.length; i++) {
      const contact = contacts.at(i);
      const active = busy & contact.lanes;
      if (any(active)) change = max(change, contact.solve(active));
    }
    busy &= change > splat(CONVERGED);
  }
}

/**
 * Sets each body's push. It is the same problem as for velocities, with shifts in their place, so
 * the solver runs on a borrowed velocity that never becomes real, and adds no kinetic energy.
 */
export function easeOverlaps(arena: Arena): void {
  const contacts = arena.contacts;
  let overlapping = zero();
  for (let i = 0; i < contacts.length; i++) {
    overlapping |= contacts.at(i).lanes & (contacts.at(i).first.gap < splat(-2 * SLOP));
  }
  if (!any(overlapping)) return;

  for (let i = 0; i < contacts.length; i++) {
    const contact = contacts.at(i);
    aimAtSurface(contact.first);
    aimAtSurface(contact.second);
    contact.sliding.impulse = zero();
    contact.friction = zero();
  }
  for (let i = 0; i < arena.bodies.length; i++) swapVelocityAndPush(arena.bodies.at(i));
  solveContacts(arena, overlapping);
  for (let i = 0; i < arena.bodies.length; i++) {
    const body = arena.bodies.at(i);
    swapVelocityAndPush(body);
    const limit = splat(10) * body.give;
    const scale = limit / max(lengthBound(body.pushX, body.pushY), limit);
    body.pushX *= scale;
    body.pushY *= scale;
    body.pushAngle = clamp(body.pushAngle, splat(-MAX_PUSH_ANGLE), splat(MAX_PUSH_ANGLE));
  }
}

function aimAtSurface(row: Row): void {
  row.impulse = zero();
  row.target = splat(EASING) * max(-row.gap - splat(SLOP), zero()) - max(row.gap, zero());
}

function swapVelocityAndPush(body: Body): void {
  const vx = body.vx;
  const vy = body.vy;
  const omega = body.omega;
  body.vx = body.pushX;
  body.vy = body.pushY;
  body.omega = body.pushAngle;
  body.pushX = vx;
  body.pushY = vy;
  body.pushAngle = omega;
}
