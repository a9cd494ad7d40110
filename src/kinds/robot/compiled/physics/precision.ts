/** Where single precision would lose too many digits, so that a stage must take a slower and surer way. */
import { sum } from "../../../../core/numbers.js";
import type { Mechanism, Pair, Softness } from "../model/mechanism.js";
import { norm } from "./algebra.js";
import { frictionOf } from "./contacts.js";
import { soften } from "./softness.js";

/** Rounding errors that are magnified by less than this stay within about 1e-4. */
const HARMLESS = 1000;

/** m. A constraint that only hardens further in than this seldom gets there. */
const USUAL_DEPTH = 0.002;

/** d / (1 − d). */
const hardness = (softness: Softness): number =>
  (soften(softness, USUAL_DEPTH, [0]).stiffness as number) * softness.mobility;

/** How many times a contact's stiffest row outweighs the inertia behind it, which is lost in their sum. */
export function hardnessOf(options: Pick<Mechanism, "cone" | "impratio">, pair: Pair): number {
  const { type, softness } = frictionOf(options, pair);
  const gain = type === "cone" ? options.impratio : pair.softness.mobility / softness.mobility;
  return hardness(softness) * Math.max(1, gain);
}

export interface SolverCare {
  /** Whether each pass may start afresh, and not refine the last. */
  readonly isAboutZero: boolean;
  /** Of rounding errors in a pass. Unless it is 0, a pass that went a long way is followed by another. */
  readonly magnification: number;
}

export function solverCareOf(mechanism: Mechanism): SolverCare {
  const { pairs, couplings, ties, tendons } = mechanism;
  const others = [...couplings, ...ties, ...tendons.flatMap(({ limit }) => limit ?? [])];
  const most = Math.max(
    ...pairs.map((pair) => hardnessOf(mechanism, pair)),
    ...others.map(({ softness }) => hardness(softness)),
  );
  return {
    isAboutZero: mechanism.cone === "pyramidal" && most < HARMLESS / 10,
    magnification: most > HARMLESS / 2 ? most : 0,
  };
}

/** Whether what a joint turns has far less inertia about its axis than about the tree's origin. */
export function isSlight({ bodies, dofs }: Mechanism, dof: number): boolean {
  const reachOf = (body: number): number => {
    const { parent, position } = bodies[body];
    return bodies[parent].dofs.length > 0 ? (norm(position) as number) + reachOf(parent) : 0;
  };
  const { body, mobility } = dofs[dof];
  const mass = sum(bodies.map((each) => (each.dofs.includes(dof) ? each.mass : 0)));
  return mass * reachOf(body) * reachOf(body) * mobility > HARMLESS;
}

/** Whether damping takes back nearly all of some joint's acceleration within a time step. */
export function isHeavilyDamped({ dofs, tendons, actuators, timestep }: Mechanism): boolean {
  const servos = actuators.map((each) => ({
    ...each,
    damping: Math.abs(each.gain[2]) + Math.abs(each.bias[2]),
  }));
  return [...dofs, ...tendons, ...servos].some((row) =>
    row.dofs.some((dof, i) => {
      const weight = row.weights[i] as number;
      return timestep * row.damping * weight * weight * dofs[dof].mobility > HARMLESS / 10;
    }),
  );
}
