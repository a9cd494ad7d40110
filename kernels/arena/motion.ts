/**
 * Moves the bodies through one substep, in rounds: solve what touches, then move each body until
 * its time is up or something is in its way. A round more is only needed after an impact.
 */
import { any, equals, increment, indicator, Mask, plus, splat, where, zero } from "../wide/lanes";
import { lengthBound, wrapAngle } from "../wide/math";
import { Arena } from "./arena";
import { Body } from "./body";
import { leavesFatCircle, listPartners, reach } from "./contacts/broad-phase";
import { findContacts } from "./contacts/find";
import { correctPositions, solveContacts } from "./contacts/solver";
import { guardMove, sweep } from "./contacts/sweep";
import { COLLISION } from "./task/terms";
import { ROUNDING } from "./walls";

/** A body that is still held back after this many rounds loses the rest of the substep. */
const MAX_ROUNDS = 8;
/** Less time than this (s) is not worth a round. */
const MIN_TIME: f32 = 1e-8;

/** Brings `travel`, and the lists of who may meet what, up to date with the velocities. */
function updateBroadPhase(arena: Arena): void {
  const bodies = arena.bodies;
  const nearWalls = arena.nearWalls;
  let isStale = zero();
  nearWalls.length = 0;
  for (let i = 0; i < bodies.length; i++) {
    const body = bodies.at(i);
    body.capSpeed(arena.maxSpeed, arena.maxSpin);
    body.travel = lengthBound(body.vx, body.vy) * body.timeLeft;
    isStale |= leavesFatCircle(body);
    nearWalls.addIf(any((body.timeLeft > zero()) & (body.clearance < reach(body))), body);
  }
  if (bodies.length > 1 && any(isStale)) listPartners(arena);
}

/** Counts each thing that a vehicle touches once per substep, however many rounds find it. */
function countContacts(arena: Arena, isFirstRound: bool): void {
  for (let i = 0; i < arena.contacts.length; i++) {
    const contact = arena.contacts.at(i);
    const a = contact.a;
    if (!a.isVehicle && !contact.b.isVehicle) continue;
    const touched = contact.touched;
    const isWall = contact.isWall;
    const counted = isWall ? a.countedEdges : a.countedBodies;
    const fresh = isFirstRound ? touched : touched & equals(counted & contact.tag, zero());
    arena.contactCount = increment(arena.contactCount, fresh);
    if (isWall) {
      a.countedEdges |= contact.tag & touched;
      a.touchedWall |= touched;
      arena.end(touched & arena.lethalWalls);
    } else {
      a.countedBodies |= contact.tag & touched;
      arena.earn(COLLISION, indicator(fresh));
      arena.end(touched & arena.lethalBodies);
    }
  }
}

/** Moves a body as far as the sweep allows, and returns the lanes where it still has time left. */
function move(body: Body, arena: Arena): Mask {
  const moving = body.timeLeft > zero();
  const time = body.timeLeft * body.fraction;
  let dx = body.vx * time + body.shiftX;
  let dy = body.vy * time + body.shiftY;
  const atRisk = moving & (body.clearance < lengthBound(dx, dy) + splat(2 * ROUNDING));
  if (any(atRisk)) {
    const fraction = guardMove(body, atRisk, dx, dy, arena);
    dx *= fraction;
    dy *= fraction;
  }
  const x = plus(body.x, dx, moving);
  const y = plus(body.y, dy, moving);
  body.clearance -= lengthBound(x - body.x, y - body.y);
  body.x = x;
  body.y = y;
  const angle = wrapAngle(body.angle + body.omega * time + body.shiftAngle);
  body.angle = where(moving, angle, body.angle);
  if (body.isPolygon || body.isVehicle) body.setRotation(moving, angle);

  const left = body.timeLeft - time;
  const hasTime = left > splat(MIN_TIME);
  body.timeLeft = left & hasTime;
  body.clearRound();
  return hasTime;
}

function collide(arena: Arena, lanes: Mask, isFirstRound: bool): void {
  findContacts(arena);
  if (arena.contacts.length > 0) {
    solveContacts(arena, lanes);
    countContacts(arena, isFirstRound);
    if (isFirstRound) correctPositions(arena);
    updateBroadPhase(arena);
  }
  sweep(arena);
}

export function moveBodies(arena: Arena): void {
  const bodies = arena.bodies;
  for (let i = 0; i < bodies.length; i++) {
    const body = bodies.at(i);
    body.timeLeft = arena.h & body.active;
    body.countedBodies = zero();
    body.countedEdges = zero();
  }
  let unfinished = arena.live;
  for (let round = 0; round < MAX_ROUNDS && any(unfinished); round++) {
    arena.beat();
    updateBroadPhase(arena);
    if (arena.nearWalls.length + arena.paired.length > 0) collide(arena, unfinished, round === 0);
    unfinished = zero();
    for (let i = 0; i < bodies.length; i++) unfinished |= move(bodies.at(i), arena);
  }
}
