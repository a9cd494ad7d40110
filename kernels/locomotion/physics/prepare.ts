/** What a substep works out once, before the solver's passes: lever arms, masses and targets. */
import { any, Mask, zero } from "../../wide/lanes";
import {
  abs,
  both,
  clamp,
  cross,
  div,
  dot,
  Factor,
  factor,
  max,
  mul,
  ONE,
  Q16,
  within,
  wrap,
} from "./q16";
import { Joint, Link, Rig } from "./rig";
import { cosine, phaseOf, SineTable, sine } from "./sine";

/** 1/240 s. */
export const DT = 273;
/** 0.5 mm: an end this near the ground touches it, and one this deep is left alone. */
export const SLOP = 33;
/** 4 mm: how far a joint can throw an end in one substep, beyond where its own speed takes it. */
const MARGIN = 262;
/** Per second: a substep removes a fifth of a gap or a depth, and a quarter of a limit's error. */
const BAUMGARTE_RATE = 48;
const LIMIT_RATE = 60;
const SUBSTEP_RATE = 240;
/** A larger error closes no faster, which bounds the products whatever state a user has set. */
const MAX_ERROR = ONE;

function fromFactor(value: Factor): Q16 {
  return value * both(ONE);
}

export function findEnds(link: Link, table: SineTable): void {
  const phase = phaseOf(link.angle);
  link.endX = -mul(link.halfLength, sine(table, link.angle, phase));
  link.endY = mul(link.halfLength, cosine(table, phase));
}

/** ½ω²·dt. An anchor at r moves on a circle, so a substep leaves it ½ω²·dt²·r inside its tangent. */
function centripetal(link: Link): Factor {
  return factor(mul(factor(mul(factor(both(DT / 2)), link.omega)), link.omega));
}

/**
 * With arms p and c, an impulse P changes the anchors' relative velocity by K·P, where
 * K = (1/mp + 1/mc)·1 + p⊥p⊥ᵀ/Ip + c⊥c⊥ᵀ/Ic. The pin's effective mass is K⁻¹.
 */
function preparePin(joint: Joint): void {
  const parent = joint.parent;
  const child = joint.child;
  const px = joint.parentEnd * parent.endX;
  const py = joint.parentEnd * parent.endY;
  const cx = child.endX;
  const cy = child.endY;
  joint.parentArmX = factor(px);
  joint.parentArmY = factor(py);
  joint.childArmX = factor(cx);
  joint.childArmY = factor(cy);
  joint.parentSpinX = factor(mul(parent.inverseInertia, px));
  joint.parentSpinY = factor(mul(parent.inverseInertia, py));
  joint.childSpinX = factor(mul(child.inverseInertia, cx));
  joint.childSpinY = factor(mul(child.inverseInertia, cy));

  const linear = fromFactor(parent.inverseMass + child.inverseMass);
  const xx = linear + dot(joint.parentSpinY, py, joint.childSpinY, cy);
  const yy = linear + dot(joint.parentSpinX, px, joint.childSpinX, cx);
  const xy = -dot(joint.parentSpinX, py, joint.childSpinX, cy);
  const determinant = cross(factor(xx), yy, factor(xy), xy);
  joint.massXX = factor(div(yy, determinant));
  joint.massXY = factor(div(-xy, determinant));
  joint.massYY = factor(div(xx, determinant));

  const gapX = within(parent.x + px - child.x - cx, both(MAX_ERROR));
  const gapY = within(parent.y + py - child.y - cy, both(MAX_ERROR));
  const parentDrift = centripetal(parent);
  const childDrift = centripetal(child);
  joint.biasX = both(BAUMGARTE_RATE) * gapX + cross(childDrift, cx, parentDrift, px);
  joint.biasY = both(BAUMGARTE_RATE) * gapY + cross(childDrift, cy, parentDrift, py);
}

export function prepareJoint(rig: Rig, joint: Joint): void {
  const angle = wrap(joint.child.angle - joint.parent.angle - joint.mount);
  joint.targetRate = mul(joint.stiffness, wrap(joint.target - angle));
  joint.servoImpulse = zero();
  preparePin(joint);

  const under: Mask = angle < joint.low;
  const over: Mask = angle > joint.high;
  if (!any(under | over)) return;
  joint.limitRate = both(LIMIT_RATE) * (clamp(angle, joint.low, joint.high) - angle);
  joint.limitLower = -rig.maxImpulse & over;
  joint.limitUpper = rig.maxImpulse & under;
  joint.limitImpulse = zero();
  rig.limits.set(rig.limits.length++, joint);
}

/** A quick, conservative test that neither end of a link needs a contact. */
export function isClear(link: Link): bool {
  const speed = abs(link.vy) + link.halfLength * abs(link.omega);
  return !any(link.y - abs(link.endY) - link.radius - factor(both(DT)) * speed <= both(MARGIN));
}

/**
 * An end gets a contact if it is near the ground, or would be after this substep at its present
 * speed. In the air the contact is speculative: the end may come down as far as the ground, so a
 * fast foot lands on it and not in it.
 */
export function prepareContact(rig: Rig, link: Link, armX: Q16, armY: Q16): void {
  const depth = link.radius - link.y - armY;
  const drop = mul(factor(both(DT)), -link.vy - mul(factor(armX), link.omega));
  const isNear: Mask = depth + max(drop, zero()) >= both(-MARGIN);
  if (!any(isNear)) return;

  const touching: Mask = depth >= both(-SLOP);
  link.touches += both(1) & touching;
  const contact = rig.contacts.at(rig.contacts.length++);
  contact.link = link;
  contact.armX = factor(armX);
  contact.armY = factor(armY);
  contact.spinX = factor(mul(link.inverseInertia, armX));
  contact.spinY = factor(mul(link.inverseInertia, armY));
  const linear = fromFactor(link.inverseMass);
  contact.normalMass = factor(div(both(ONE), linear + mul(contact.spinX, armX)));
  contact.tangentMass = factor(div(both(ONE), linear + mul(contact.spinY, armY)));
  const recovery = both(BAUMGARTE_RATE) * clamp(depth - both(SLOP), zero(), both(MAX_ERROR));
  const approach = both(SUBSTEP_RATE) * max(depth, both(-MAX_ERROR));
  contact.targetSpeed = v128.bitselect(recovery, approach, touching);
  contact.upper = rig.maxImpulse & isNear;
  contact.normalImpulse = zero();
  contact.tangentImpulse = zero();
}
