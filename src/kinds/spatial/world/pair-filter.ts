/** Decides on the pairs of colliders for which the solver's own masks are not enough. */
import type { StepHost } from "../rapier/engine.js";
import type { Accept } from "../rapier/queries.js";
import type { BodySpec } from "./body-schema.js";
import type { Core } from "./core.js";
import type { Body, Collider } from "./handles.js";
import type { JointSpec } from "./joint-schema.js";
import { isSurface } from "./shapes.js";

export function needsPairFilter({ group, ignores, contact_lookahead }: BodySpec): boolean {
  return group !== undefined || ignores.length > 0 || contact_lookahead > 0;
}

function partnersOf(joints: readonly JointSpec[]): ReadonlyMap<Body, readonly Body[]> {
  const partners = new Map<Body, Body[]>();
  const note = (body: Body, other: Body) =>
    partners.set(body, [...(partners.get(body) ?? []), other]);
  for (const { body1, body2, contacts } of joints) {
    if (contacts || body1 === null) continue;
    note(body1, body2);
    note(body2, body1);
  }
  return partners;
}

/** For each body, those that its joints keep it from touching. */
export const jointsWithoutContacts = (core: Core): ReturnType<typeof partnersOf> =>
  core.joints.derive(partnersOf);

const reliesOnLookahead = (body: BodySpec, other: BodySpec): boolean =>
  body.contact_lookahead > 0 && !body.ccd && other.type === "fixed";

/** For one step. It runs inside the solver, so it neither throws nor calls back. */
export function pairFilter(core: Core): StepHost["mayTouch"] {
  const asked = new Map<number, number[]>();

  // The solver asks about a pair twice: when it looks for contacts, and in continuous collision
  // detection, which stops a fast body short of a fixed one and so pulls its joints centimetres apart.
  // A body with `contact_lookahead` already has its contact by then, so it refuses the second time.
  const isFirstTime = (part: number, other: number): boolean => {
    const others = asked.get(part) ?? [];
    asked.set(part, [...others, other]);
    return !others.includes(other);
  };

  return (first, second, partA, partB) => {
    const a = core.colliders.find(first)?.spec;
    const b = core.colliders.find(second)?.spec;
    if (!a || !b || !(a.layers.membership & b.layers.filter)) return false;
    if (!(b.layers.membership & a.layers.filter)) return false;
    const one = core.bodies.get(a.body).spec;
    const other = core.bodies.get(b.body).spec;
    if (one.group !== undefined && one.group === other.group) return false;
    if (one.ignores.includes(b.body) || other.ignores.includes(a.body)) return false;
    if (a.sensor || b.sensor) return true;
    const hasSurface = isSurface(a.shape) || isSurface(b.shape);
    if (hasSurface && jointsWithoutContacts(core).get(a.body)?.includes(b.body)) return false;
    if (reliesOnLookahead(one, other)) return isFirstTime(partA, partB);
    return !reliesOnLookahead(other, one) || isFirstTime(partB, partA);
  };
}

/** For a character's or a wheel's own queries: the solid colliders that `own` would touch. */
export function obstacleTest(core: Core, own: Collider): Accept {
  const { body } = core.colliders.get(own).spec;
  const mayTouch = pairFilter(core);
  return (collider) => {
    const other = core.colliders.find(collider)?.spec;
    return (
      other !== undefined &&
      other.body !== body &&
      !other.sensor &&
      mayTouch(own, collider, own, collider)
    );
  };
}

/** Those of them that are on fixed bodies. */
export function fixedObstacleTest(core: Core, own: Collider): Accept {
  const isObstacle = obstacleTest(core, own);
  return (collider) =>
    isObstacle(collider) &&
    core.bodies.get(core.colliders.get(collider).spec.body).spec.type === "fixed";
}
