/**
 * A body as the solver sees it. Each link and joint is there twice, side by side: for the first two
 * worlds of a group and for the other two. The two never meet, so the processor overlaps them.
 */
import { List, Refs } from "../../wide/list";
import { Factor, Q16 } from "./q16";

/** A capsule. Its near end is at the centre plus `end`, and its far end opposite. */
@unmanaged
export class Link {
  vx: Q16;
  vy: Q16;
  omega: Q16;
  inverseMass: Factor;
  inverseInertia: Factor;

  x: Q16;
  y: Q16;
  angle: Q16;
  endX: Q16;
  endY: Q16;
  /** Ends that have touched the ground, summed over this tick's substeps. */
  touches: Q16;
  halfLength: Factor;
  radius: Q16;
}

/** A point of a link, from its centre, and the spin that an impulse there gives. */
@unmanaged
export class Contact {
  armX: Factor;
  armY: Factor;
  /** The arm over the inertia. */
  spinX: Factor;
  spinY: Factor;
  normalMass: Factor;
  frictionMass: Factor;
  /** The upward speed to reach, and the most impulse to spend: none where the end is in the air. */
  targetSpeed: Q16;
  most: Q16;
  normalImpulse: Q16;
  frictionImpulse: Q16;
  link: Link;
}

@unmanaged
export class Joint {
  parent: Link;
  child: Link;

  /** The servo's row: `servoImpulse` stays between `least` and `most`. */
  targetRate: Q16;
  /** 1 − m·γ. */
  servoKeep: Factor;
  servoMass: Factor;
  least: Q16;
  most: Q16;
  servoImpulse: Q16;

  /** The pin's rows. Arms and spins are as in a `Contact`. */
  parentArmX: Factor;
  parentArmY: Factor;
  childArmX: Factor;
  childArmY: Factor;
  closingX: Q16;
  closingY: Q16;
  massXX: Factor;
  massXY: Factor;
  massYY: Factor;
  parentSpinX: Factor;
  parentSpinY: Factor;
  childSpinX: Factor;
  childSpinY: Factor;

  /** The limit's row. */
  limitRate: Q16;
  limitMass: Factor;
  limitLeast: Q16;
  limitMost: Q16;
  limitImpulse: Q16;

  target: Q16;
  stiffness: Factor;
  /** 1 if the pin is at the parent's near end, −1 at its far end; a plain number. */
  parentEnd: Factor;
  mount: Q16;
  low: Q16;
  high: Q16;
}

@unmanaged
export class Rig {
  /** Read from here, as a constant would be rebuilt at each use. */
  maxImpulse: Q16;
  friction: Factor;

  links: List<Link>;
  joints: List<Joint>;
  /** The first twin of each joint, in sets whose joints share no link. */
  sets: Refs<Refs<Joint>>;
  /** What is live in this substep. */
  limits: Refs<Joint>;
  contacts: List<Contact>;
}

/** The second of a pair of links or joints, given the first. */
export function twin<T>(item: T): T {
  return changetype<T>(changetype<usize>(item) + ((offsetof<T>() + 15) & ~15));
}
