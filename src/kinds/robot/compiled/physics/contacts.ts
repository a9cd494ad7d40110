/** Turns each touch into a constraint. Its rows are the relative motion along the normal, and then those of friction. */
import type { Mechanism, Pair } from "../model/mechanism.js";
import { mul } from "../tracer/arithmetic.js";
import type { List } from "../tracer/lists.js";
import { dot, minus, plus, project, scaled, type Vector } from "./algebra.js";
import { contactFrame } from "./collision/frame.js";
import { touchesOf } from "./collision/touches.js";
import { atPoint, type Kinematics } from "./kinematics.js";
import type { Law } from "./laws.js";
import { soften } from "./softness.js";
import type { Constraint, Solver } from "./solver.js";
import { pick, type State } from "./state.js";

export interface Contact<T> extends Constraint {
  /** From the origin of the second geom's body. */
  readonly position: Vector;
  /**
   * For each row, the direction in which its force acts on the second body, times the row's scale. The
   * first three are forces; any more are torques.
   */
  readonly directions: readonly Vector[];
  readonly about: T;
}

/**
 * The scales of the rows of friction, and the softness, as MuJoCo has them. With μ the coefficient of
 * sliding friction, a cone has the slope μ′ = μ/√impratio, and a pyramid's edges are 2 μ′² (1 + μ²) times
 * as mobile as the contact.
 */
export function frictionOf(
  { cone, impratio }: Pick<Mechanism, "cone" | "impratio">,
  { friction, softness }: Pair,
) {
  const [mu] = friction;
  if (mu === undefined) return { type: "push", scales: [1], slope: 0, softness } as const;
  const slope = mu / Math.sqrt(impratio);
  if (cone === "elliptic") {
    const scales = [1, ...friction.map((each) => each / slope)];
    return { type: "cone", scales, slope, softness } as const;
  }
  const mobility = softness.mobility * 2 * slope * slope * (1 + mu * mu);
  const scales = [1, ...friction];
  return { type: "pyramid", scales, slope: 0, softness: { ...softness, mobility } } as const;
}

/** `about` gives what the caller wants to know of each contact's pair. */
export function contactsOf<T>(
  mechanism: Mechanism,
  kinematics: Kinematics,
  state: State,
  solver: Solver,
  about: (pair: Pair) => T,
): List<Contact<T>> {
  const { bodies, geoms, pairs } = mechanism;
  const found = touchesOf(mechanism, kinematics, pairs, (pair) => {
    const [first, second] = pair.geoms.map((geom) => geoms[geom].body);
    const moves = (body: number, dof: number) => bodies[body].dofs.includes(dof);
    // A joint above both bodies moves them alike.
    const dofs = [...bodies[first].dofs, ...bodies[second].dofs]
      .filter((dof) => moves(first, dof) !== moves(second, dof))
      .sort((a, b) => a - b);
    const columns = dofs.map((dof) => ({
      axis: kinematics.axes[dof],
      sign: moves(second, dof) ? 1 : -1,
      origin: kinematics.frames[moves(second, dof) ? second : first].origin,
    }));
    return {
      ...{ columns, origin: kinematics.frames[second].origin, speeds: pick(state.qvel, dofs) },
      ...{ ...frictionOf(mechanism, pair), support: solver.support(dofs), note: about(pair) },
    };
  });
  return found.map(({ touch, depth, about: pair }): Contact<T> => {
    const { position } = touch;
    const frame = contactFrame(touch);
    const directions = pair.scales.map((scale, row) => scaled(frame[row % 3], scale));
    const columns = pair.columns.map(({ axis, sign, origin }) => {
      const linear = atPoint(axis, plus(position, minus(pair.origin, origin)));
      return directions.map((each, row) => mul(dot(each, row < 3 ? linear : axis.angular), sign));
    });
    const jacobian = directions.map((_, row) => columns.map((column) => column[row]));
    const { reference, stiffness } = soften(pair.softness, depth, project(jacobian, pair.speeds));
    const law: Law = { type: pair.type, stiffness, slope: pair.slope };
    return {
      support: pair.support,
      jacobian,
      reference,
      law,
      position,
      directions,
      about: pair.note,
    };
  });
}
