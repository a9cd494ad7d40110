import { DT, findEnds, isClear, prepareContact, prepareJoint } from "./prepare";
import { both, factor, mul, ONE, truncate, within, wrap } from "./q16";
import { Link, Rig } from "./rig";
import { SineTable } from "./sine";
import { solve } from "./solver";

const PASSES = 12;
/** 9.81 m/s² (642908) times DT. */
const GRAVITY_STEP = 2678;
const MAX_SPEED = 12 * ONE;
const MAX_SPIN = 40 * ONE;
/** Keeps a position within its 32-bit word. A world ends long before, by `isOutOfRange`. */
const MAX_POSITION = 128 * ONE;

function advance(link: Link, table: SineTable): void {
  const dt = factor(both(DT));
  const vx = truncate(link.vx);
  const vy = truncate(link.vy);
  link.x = within(link.x + mul(dt, vx), both(MAX_POSITION));
  link.y = within(link.y + mul(dt, vy), both(MAX_POSITION));
  link.angle = wrap(link.angle + mul(dt, link.omega));
  link.vx = within(vx, both(MAX_SPEED));
  link.vy = within(vy, both(MAX_SPEED));
  link.omega = within(link.omega, both(MAX_SPIN));
  findEnds(link, table);
}

/** Every impulse starts from 0, so nothing but the links' state passes to the next substep. */
export function substep(rig: Rig, table: SineTable): void {
  const links = rig.links;
  rig.limits.length = 0;
  rig.contacts.length = 0;
  for (let i = 0; i < links.length; i++) {
    const link = links.at(i);
    link.vy -= both(GRAVITY_STEP);
    if (isClear(link)) continue;
    prepareContact(rig, link, link.endX, link.endY);
    prepareContact(rig, link, -link.endX, -link.endY);
  }
  for (let i = 0; i < rig.joints.length; i++) prepareJoint(rig, rig.joints.at(i));
  solve(rig, PASSES);
  for (let i = 0; i < links.length; i++) advance(links.at(i), table);
}
