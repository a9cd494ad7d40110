/**
 * The kernel holds Q16 integers in doubles, which are exact below 2⁵³. This bounds every product of
 * the solver from a body's constants alone, for any state that a row can hold and any action.
 */
import { ONE } from "./q16.js";
import { type BodySpec, MAX_IMPULSE, MAX_SPEED, MAX_SPIN } from "./spec.js";

const PASSES = 12;
/** 2⁵³, as a product of two Q16 numbers in SI units, with half kept back for rounding. */
export const EXACT_PRODUCT = 1 << 20;
/** The fastest that an error of position is corrected, m/s or rad/s. */
const MAX_CORRECTION = 480 * Math.PI;

/** How fast a link can spin, and its ends move, in the middle of a substep. */
function topSpeeds({ links, joints }: BodySpec, index: number): { spin: number; speed: number } {
  const { halfLength, inverseMass, inverseInertia } = links[index];
  const jointCount = joints.filter(
    ({ parent }, joint) => parent === index || joint + 1 === index,
  ).length;
  // A pin is capped in each pass. The two contacts, and each limit and servo, are capped in total.
  const impulse = MAX_IMPULSE * (jointCount * PASSES + 2);
  const angularImpulse = Math.SQRT2 * impulse * (halfLength / ONE) + 2 * MAX_IMPULSE * jointCount;
  const spin = MAX_SPIN + angularImpulse * (inverseInertia / ONE);
  return { spin, speed: MAX_SPEED + 1 + impulse * (inverseMass / ONE) + spin * (halfLength / ONE) };
}

/** For each joint, the largest product that its rows or its links' contacts can meet, in SI units. */
export function largestProducts(body: BodySpec): number[] {
  return body.joints.map(({ parent }, joint) => {
    const links = [parent, joint + 1].map((at) => ({ ...body.links[at], ...topSpeeds(body, at) }));
    const [a, b] = links;
    const pinMass = ONE / (a.inverseMass + b.inverseMass);
    const angularMass = ONE / (a.inverseInertia + b.inverseInertia);
    return Math.max(
      2 * pinMass * (a.speed + b.speed + MAX_CORRECTION),
      angularMass * (a.spin + b.spin + MAX_CORRECTION + (MAX_IMPULSE * body.servo.softness) / ONE),
      a.speed + b.speed,
      ...links.map(({ spin }) => spin),
      ...links.map(({ speed, inverseMass }) => ((speed + MAX_CORRECTION) * ONE) / inverseMass),
    );
  });
}
