/** Gathers what touches into the list of contacts: pairs first, so that walls have the last word. */
import { any, below, gather, Ints, increment, Mask, splat, zero } from "../../wide/lanes";
import { max, min } from "../../wide/math";
import { Arena } from "../arena";
import { Body } from "../body";
import { coveredRange, Edge, ROUNDING } from "../walls";
import { faceBodies } from "./body-shapes";
import { partnerAt, partnerCount } from "./broad-phase";
import { Manifold, TOUCH } from "./manifold";
import { faceWall, faceWallAsCircle, measureWall } from "./wall-shapes";

/** The circle (m) that keeps the centre of a hollow polygon off the walls. */
const CORE_RADIUS: f32 = 0.01;

/** Adds the current manifold where it touches. `payer` is the body whose cap it counts against. */
function addContact(
  a: Body,
  b: Body,
  payer: Body,
  lanes: Mask,
  tag: Ints,
  manifold: Manifold,
  arena: Arena,
): void {
  const touching = lanes & manifold.isSolid & (manifold.gap1 <= splat(TOUCH));
  if (!any(touching)) return;
  const pressed = touching & (manifold.gap1 < splat(-0.5) * min(a.give, b.give));
  a.pressed |= pressed;
  b.pressed |= pressed;

  const admitted = touching & below(payer.contactCount, arena.contactCap);
  if (!any(admitted)) return;
  payer.contactCount = increment(payer.contactCount, admitted);
  const index = arena.contacts.length++;
  const contact = arena.contacts.at(index);
  contact.first = arena.rows.at(3 * index);
  contact.second = arena.rows.at(3 * index + 1);
  contact.sliding = arena.rows.at(3 * index + 2);
  contact.a = a;
  contact.b = b;
  contact.lanes = admitted;
  contact.tag = tag;
  contact.isWall = b === arena.ground;
  contact.prepare(manifold);
}

function touchPair(one: Body, other: Body, arena: Arena): void {
  const reach = one.radius + other.radius + splat(TOUCH);
  const isNear = one.distanceSquaredTo(other.x, other.y) <= reach * reach;
  const lanes = isNear & one.on & other.on & (one.left + other.left > zero());
  if (!any(lanes)) return;
  const a = one.isPolygon ? other : one;
  const b = one.isPolygon ? one : other;
  // Few larger bodies fit around a small one, so the smaller pays.
  addContact(a, b, any(b.radius < a.radius) ? b : a, lanes, b.tag, faceBodies(a, b, arena), arena);
}

function touchWalls(body: Body, arena: Arena): void {
  const moving = body.left > zero();
  const manifold = arena.manifold;
  const reach = body.radius + splat(TOUCH);
  const edges = arena.walls.near(body, moving, reach + body.travel + splat(2 * ROUNDING));
  let clearance = coveredRange(body);
  body.contactCount = zero();
  for (let i = 0; i < edges.length; i++) {
    const edge = edges.at(i).value;
    const near = moving & measureWall(body, edge, reach, manifold);
    clearance = min(clearance, manifold.wall.distance);
    if (!any(near)) continue;
    const tag = gather(edge, offsetof<Edge>("tag"));
    addContact(
      body,
      arena.ground,
      body,
      faceWall(body, edge, near, manifold),
      tag,
      manifold,
      arena,
    );
    if (body.isHollow) {
      const lanes = faceWallAsCircle(body, splat(CORE_RADIUS), edge, near, manifold);
      addContact(body, arena.ground, body, lanes, tag, manifold, arena);
    }
  }
  body.clearance = max(body.clearance, clearance);
}

/** Only bodies with time left to move look for contacts. */
export function findContacts(arena: Arena): void {
  arena.round++;
  arena.contacts.length = 0;
  for (let i = 0; i < arena.paired.length; i++) {
    const body = arena.paired.at(i);
    for (let k = 0, count = partnerCount(body, arena); k < count; k++) {
      touchPair(body, partnerAt(body, k, arena), arena);
    }
  }
  for (let i = 0; i < arena.nearWalls.length; i++) touchWalls(arena.nearWalls.at(i), arena);
}
