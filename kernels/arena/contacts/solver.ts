import { any, below, ints, Mask, splat, unless, where, zero } from "../../wide/lanes";
import { clamp, finite, lengthBound, max } from "../../wide/math";
import { Arena } from "../arena";
import { Body } from "../body";
import { Contact } from "./contact";
import { Row } from "./row";

/** How many layers of a pile are settled, and in how many passes each. */
const MAX_LAYERS = 32;
const LAYER_PASSES = 2;
/** Overlap (m) that is left alone, and the part of the rest that one substep removes. */
const SLOP: f32 = 5e-4;
const EASING: f32 = 0.8;
/** The most that easing turns a body in a substep (rad); it moves one by at most ten gives. */
const MAX_PUSH_ANGLE: f32 = 0.1;

/** Returns the lanes that were still changing when the passes ran out. */
function runPasses(arena: Arena, lanes: Mask): Mask {
  const contacts = arena.contacts;
  let busy = lanes;
  for (let pass = 0; pass < arena.solverIterations && any(busy); pass++) {
    for (let i = 0; i < contacts.length; i++) {
      const contact = contacts.at(i);
      const active = busy & contact.isUnsolved;
      if (any(active)) contact.solve(active, active);
    }
    let unsolved = zero();
    for (let i = 0; i < contacts.length; i++) unsolved |= contacts.at(i).isUnsolved;
    busy &= unsolved;
  }
  return busy;
}

/**
 * Passes alone leave a pile sinking and creeping. So what they leave is settled from the walls
 * outwards, each layer standing on an immovable one before it (Guendelman, Bridson and Fedkiw 2003).
 * Bounces stay out of this: handed on by something immovable, they would gain energy.
 */
function settle(arena: Arena, lanes: Mask): void {
  const contacts = arena.contacts;
  const bodies = arena.bodies;
  for (let i = 0; i < bodies.length; i++) bodies.at(i).layer = ints(MAX_LAYERS);
  let reached = lanes;
  for (let layer = 0; layer < MAX_LAYERS && any(reached); layer++) {
    reached = zero();
    for (let pass = 0; pass < LAYER_PASSES; pass++) {
      for (let i = 0; i < contacts.length; i++) reached |= stand(contacts.at(i), layer, lanes);
    }
  }
}

/** Solves a contact where it joins this layer to an earlier one, and returns where it bears load. */
function stand(contact: Contact, layer: i32, lanes: Mask): Mask {
  const a = contact.a;
  const b = contact.b;
  const isFirmA = below(a.layer, ints(layer));
  const isFirmB = below(b.layer, ints(layer));
  const open = unless(lanes & contact.lanes, contact.bounces);
  const movesA = unless(open & isFirmB, isFirmA);
  const movesB = unless(open & isFirmA, isFirmB);
  if (!any(movesA | movesB)) return zero();
  contact.weigh(movesA, movesB);
  contact.solve(movesA, movesB);
  const isLoaded = contact.isLoaded;
  a.layer = where(movesA & isLoaded, ints(layer), a.layer);
  b.layer = where(movesB & isLoaded, ints(layer), b.layer);
  return (movesA | movesB) & isLoaded;
}

export function solveContacts(arena: Arena, lanes: Mask): void {
  const unsolved = runPasses(arena, lanes);
  if (any(unsolved)) settle(arena, unsolved);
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
    contact.weigh(~zero(), ~zero());
    contact.restart();
    contact.friction = zero();
  }
  for (let i = 0; i < arena.bodies.length; i++) swapVelocityAndPush(arena.bodies.at(i));
  runPasses(arena, overlapping);
  for (let i = 0; i < arena.bodies.length; i++) {
    const body = arena.bodies.at(i);
    swapVelocityAndPush(body);
    const limit = splat(10) * body.give;
    const scale = limit / max(lengthBound(body.pushX, body.pushY), limit);
    body.pushX = finite(body.pushX * scale);
    body.pushY = finite(body.pushY * scale);
    body.pushAngle = clamp(finite(body.pushAngle), splat(-MAX_PUSH_ANGLE), splat(MAX_PUSH_ANGLE));
  }
}

function aimAtSurface(row: Row): void {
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
