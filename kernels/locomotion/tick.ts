/** One tick of physics for the worlds that have one body: from their rows into lanes, and back. */
import { Mask, zero } from "../wide/lanes";
import { Agent, Body, Game, laneOf } from "./game";
import { DT, findEnds, SLOP } from "./physics/prepare";
import { both, div, factor, first, mul, ONE, pair, second, times } from "./physics/q16";
import { Joint, Link } from "./physics/rig";
import { substep } from "./physics/substep";
import { JointState, LinkState } from "./rows";

const SUBSTEPS = 10;

function loadLink(link: Link, a: LinkState, b: LinkState): void {
  link.x = pair(a.x, b.x);
  link.y = pair(a.y, b.y);
  link.vx = pair(a.vx, b.vx);
  link.vy = pair(a.vy, b.vy);
  link.angle = pair(a.angle, b.angle);
  link.omega = pair(a.omega, b.omega);
  link.touches = zero();
}

function storeLink(link: Link, a: LinkState, b: LinkState): void {
  a.x = first(link.x);
  b.x = second(link.x);
  a.y = first(link.y);
  b.y = second(link.y);
  a.vx = first(link.vx);
  b.vx = second(link.vx);
  a.vy = first(link.vy);
  b.vy = second(link.vy);
  a.angle = first(link.angle);
  b.angle = second(link.angle);
  a.omega = first(link.omega);
  b.omega = second(link.omega);
  const clearance = link.y - link.radius - both(SLOP);
  const grounded = (both(1) & (clearance <= -link.endY)) + (both(2) & (clearance <= link.endY));
  a.grounded = first(grounded);
  b.grounded = second(grounded);
}

/** A direct torque is a servo whose lower and upper bounds are the same. */
function loadJoint(joint: Joint, index: i32, a: Agent, b: Agent): void {
  const one = a.stage.joint(a.body.links, index);
  const other = b.stage.joint(b.body.links, index);
  const isDirect: Mask = pair(<i32>a.isDirect, <i32>b.isDirect) > zero();
  const target = pair(one.target, other.target);
  const given = mul(factor(both(DT)), target);
  const upper = mul(factor(both(DT)), pair(one.cap, other.cap));
  joint.lower = v128.bitselect(given, -upper, isDirect);
  joint.upper = v128.bitselect(given, upper, isDirect);
  joint.target = v128.andnot(target, isDirect);
  joint.stiffness = factor(pair(a.gains.stiffness, b.gains.stiffness));
  const softness = pair(a.gains.softness, b.gains.softness);
  const inverseMass = joint.parent.inverseInertia + joint.child.inverseInertia + factor(softness);
  joint.servoMass = factor(div(both(ONE), inverseMass * both(ONE)));
  joint.servoDecay = factor(both(ONE) - mul(joint.servoMass, softness));
}

function storeTorque(state: JointState, impulse: i32): void {
  state.torque = <i32>((<i64>impulse * ONE) / DT);
  state.effort = (100 * abs(impulse)) / times(state.cap, DT);
}

function countTouches(game: Game, slot: i32, touches: i32): void {
  if (slot >= game.onRig.length) return;
  const count = laneOf(game, offsetof<Game>("contactCount"), game.onRig.at(slot).lane);
  store<i32>(count, load<i32>(count) + touches);
}

/** With fewer than four worlds on the rig, the last one also fills the slots after its own. */
function agentInSlot(game: Game, slot: i32): Agent {
  return game.onRig.at(min(slot, game.onRig.length - 1));
}

/** Runs the worlds in `game.onRig`. Item i of the rig is link or joint i >> 1, for their pair i & 1. */
export function runPhysics(game: Game, body: Body): void {
  const rig = body.rig;
  for (let i = 0; i < rig.links.length; i++) {
    const a = agentInSlot(game, 2 * (i & 1));
    const b = agentInSlot(game, 2 * (i & 1) + 1);
    loadLink(rig.links.at(i), a.stage.link(i >> 1), b.stage.link(i >> 1));
    findEnds(rig.links.at(i), game.sines);
    if (i < rig.joints.length) loadJoint(rig.joints.at(i), i >> 1, a, b);
  }

  substep(rig, game.sines);
  for (let i = 0; i < rig.joints.length; i++) {
    const impulse = rig.joints.at(i).servoImpulse;
    storeTorque(agentInSlot(game, 2 * (i & 1)).stage.joint(body.links, i >> 1), first(impulse));
    storeTorque(
      agentInSlot(game, 2 * (i & 1) + 1).stage.joint(body.links, i >> 1),
      second(impulse),
    );
  }
  for (let done = 1; done < SUBSTEPS; done++) substep(rig, game.sines);

  for (let i = 0; i < rig.links.length; i++) {
    const link = rig.links.at(i);
    const a = agentInSlot(game, 2 * (i & 1));
    const b = agentInSlot(game, 2 * (i & 1) + 1);
    storeLink(link, a.stage.link(i >> 1), b.stage.link(i >> 1));
    countTouches(game, 2 * (i & 1), first(link.touches));
    countTouches(game, 2 * (i & 1) + 1, second(link.touches));
  }
}
