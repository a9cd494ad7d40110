/**
 * Lists each body's partners: the bodies of higher index that it could meet soon. Each body gets a fat
 * circle with room to move in, and the lists stand until some body is about to leave its circle.
 */
import { any, Floats, floatAt, hasLane, LANES, Mask, splat, zero } from "../../wide/lanes";
import { Refs } from "../../wide/list";
import { lengthBound, max, min } from "../../wide/math";
import { Arena } from "../arena";
import { Body } from "../body";
import { ROUNDING } from "../walls";
import { MARGIN } from "./manifold";

/** Up to this many bodies, testing every pair four worlds at a time beats a grid. */
const FEW_BODIES = 48;

export function partnerCount(body: Body, arena: Arena): i32 {
  return body.pairsWithAll ? arena.bodies.length - body.index - 1 : body.partners.length;
}

/** Partners come in index order, so that contacts do too. */
export function partnerAt(body: Body, k: i32, arena: Arena): Body {
  return body.pairsWithAll ? arena.bodies.at(body.index + 1 + k) : body.partners.at(k);
}

/** How far from its centre a body can touch something in this round. */
export function reach(body: Body): Floats {
  return body.radius + body.travel + splat(MARGIN + ROUNDING);
}

export function leavesFatCircle(body: Body): Mask {
  const moved = lengthBound(body.x - body.partnersX, body.y - body.partnersY);
  return body.active & (moved + reach(body) > body.partnersRange);
}

export function listPartners(arena: Arena): void {
  const bodies = arena.bodies;
  for (let i = 0; i < bodies.length; i++) {
    const body = bodies.at(i);
    // Enough for about a dozen substeps at its present speed.
    const room = splat(0.3) + min(splat(12) * body.travel, splat(2));
    body.partnersX = body.x;
    body.partnersY = body.y;
    body.partnersRange = (reach(body) + room) & body.active;
    body.partners.length = 0;
    body.pairsWithAll = false;
  }
  if (bodies.length > FEW_BODIES) {
    pairByGrid(arena);
  } else {
    for (let i = 0; i < bodies.length; i++) {
      for (let j = i + 1; j < bodies.length; j++) addPair(bodies.at(i), bodies.at(j), arena);
    }
  }
  arena.paired.length = 0;
  for (let i = 0; i < bodies.length; i++)
    arena.paired.addIf(bodies.at(i).partners.length > 0, bodies.at(i));
}

/** Adds b to the sorted partners of a, if their fat circles meet in any lane. */
function addPair(a: Body, b: Body, arena: Arena): void {
  const range = a.partnersRange + b.partnersRange;
  if (!any(a.active & b.active & (a.distanceSquaredTo(b.x, b.y) < range * range))) return;
  const partners = a.partners;
  let at = partners.length;
  while (at > 0 && partners.at(at - 1).index > b.index) at--;
  if (at > 0 && partners.at(at - 1) === b) return;
  if (partners.length === arena.partnerCapacity) {
    a.pairsWithAll = true;
    return;
  }
  for (let k = partners.length++; k > at; k--) partners.set(k, partners.at(k - 1));
  partners.set(at, b);
}

/** A body far above the mean size stays out of the grid, and is tested against every other. */
function pairByGrid(arena: Arena): void {
  const bodies = arena.bodies;
  let sum = zero();
  let largest = zero();
  for (let i = 0; i < bodies.length; i++) {
    sum += bodies.at(i).partnersRange;
    largest = max(largest, bodies.at(i).partnersRange);
  }
  const limit = min(largest, (splat(4) * sum) / splat(<f32>bodies.length));
  for (let lane = 0; lane < LANES; lane++) {
    if (hasLane(limit > zero(), lane)) pairInLane(lane, floatAt(limit, lane), arena);
  }
  for (let i = 0; i < bodies.length; i++) {
    const body = bodies.at(i);
    if (!any(body.partnersRange > limit)) continue;
    for (let j = 0; j < i; j++) addPair(bodies.at(j), body, arena);
    for (let j = i + 1; j < bodies.length; j++) addPair(body, bodies.at(j), arena);
  }
}

function bucketOf(column: i32, row: i32, buckets: Refs<Body>): i32 {
  return (column * 0x2545f491 + row * 0x632be5ab) >>> (clz(buckets.length) + 1);
}

/**
 * Cells are four of the largest fat circles' radii wide, so a body's partners lie in the 2 × 2 cells
 * around it. Going from the last body to the first, the grid holds just the later ones.
 */
function pairInLane(lane: i32, limit: f32, arena: Arena): void {
  const buckets = arena.buckets;
  const none = arena.ground;
  for (let i = 0; i < buckets.length; i++) buckets.set(i, none);
  const perMetre: f32 = 1 / (4 * limit + 4 * ROUNDING);
  for (let i = arena.bodies.length - 1; i >= 0; i--) {
    const body = arena.bodies.at(i);
    if (!hasLane(body.active & (body.partnersRange <= splat(limit)), lane)) continue;
    const x: f32 = floatAt(body.x, lane) * perMetre + 1;
    const y: f32 = floatAt(body.y, lane) * perMetre + 1;
    for (let cell = 0; cell < 4; cell++) {
      const bucket = bucketOf(<i32>(x - 0.5) + (cell & 1), <i32>(y - 0.5) + (cell >> 1), buckets);
      for (
        let other = buckets.at(bucket);
        other !== none && !body.pairsWithAll;
        other = other.nextInBucket
      ) {
        addPair(body, other, arena);
      }
    }
    const home = bucketOf(<i32>x, <i32>y, buckets);
    body.nextInBucket = buckets.at(home);
    buckets.set(home, body);
  }
}
