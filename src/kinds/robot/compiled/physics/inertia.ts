/** The bodies' inertias, and the mass matrix by the composite rigid body algorithm (Featherstone, ch. 6). */
import type { Body, Mechanism, Row } from "../model/mechanism.js";
import { add, mul, neg, sum, type Value } from "../tracer/arithmetic.js";
import { cross, dot, minus, plus, project, scaled, type Vector } from "./algebra.js";
import { atPoint, attached, type Frame, type Kinematics, type Spatial } from "./kinematics.js";
import { type Matrix, symmetric } from "./matrix.js";
import { isSlight } from "./precision.js";

/** Of one body, in the world's axes. */
export interface Inertia {
  readonly mass: number;
  /** From the body's origin. */
  readonly centre: Vector;
  /** About the centre. */
  readonly tensor: Matrix;
}

/** Of a body and all below it, about their origin. */
export interface Composite {
  readonly mass: number;
  /** Mass × centre. */
  readonly moment: Vector;
  readonly tensor: Matrix;
}

/** I = I₀ 1 + Σ (Iₖ − I₀) eₖ eₖᵀ over the principal axes. With the median as I₀, a round body needs few of them. */
export function inertiaOf({ mass, inertial, moments }: Body, frame: Frame): Inertia {
  const { position: centre, rotation } = attached(frame, inertial);
  const median = [...moments].sort((a, b) => a - b)[1];
  const excess = moments.map((each) =>
    Math.abs(each - median) > 1e-9 * median ? each - median : 0,
  );
  const tensor = symmetric(3, (i, j) =>
    rotation.reduce<Value>(
      (total, axis, k) => add(total, mul(mul(axis[i], excess[k]), axis[j])),
      i === j ? median : 0,
    ),
  );
  return { mass, centre, tensor };
}

/** Each is moved to the origin by the parallel axis theorem, I + m (c·c 1 − c cᵀ), and added to its parent's. */
export function compositesOf({ bodies }: Mechanism, inertias: readonly Inertia[]): Composite[] {
  const composites = inertias.map(({ mass, centre, tensor }): Composite => {
    const moment = scaled(centre, mass);
    const part = (i: number, j: number) => mul(moment[i % 3], centre[j % 3]);
    const shift = (i: number, j: number) =>
      i === j ? add(part(i + 1, i + 1), part(i + 2, i + 2)) : neg(part(i, j));
    return { mass, moment, tensor: symmetric(3, (i, j) => add(tensor[i][j], shift(i, j))) };
  });
  for (let body = bodies.length - 1; body > 0; body--) {
    const [own, parent] = [composites[body], composites[bodies[body].parent]];
    composites[bodies[body].parent] = {
      mass: parent.mass + own.mass,
      moment: plus(parent.moment, own.moment),
      tensor: symmetric(3, (i, j) => add(parent.tensor[i][j], own.tensor[i][j])),
    };
  }
  return composites;
}

const momentumOf = (
  { mass, moment, tensor }: Composite,
  { angular, linear }: Spatial,
): Spatial => ({
  angular: plus(project(tensor, angular), cross(moment, linear)),
  linear: minus(scaled(linear, mass), cross(moment, angular)),
});

export const power = (motion: Spatial, force: Spatial): Value =>
  add(dot(motion.angular, force.angular), dot(motion.linear, force.linear));

/**
 * Σ amount × rowᵀ row. As in MuJoCo, only the entries that the mass matrix has too: those of a degree
 * of freedom with the ones above it.
 */
export function spread({ dofs }: Mechanism, terms: readonly (readonly [Row, Value])[]): Matrix {
  const lower: Value[][] = dofs.map(() => []);
  for (const [row, amount] of terms) {
    for (const [a, i] of row.dofs.entries()) {
      for (const [b, j] of row.dofs.entries()) {
        if (!dofs[i].chain.includes(j)) continue;
        lower[i][j] = add(lower[i][j] ?? 0, mul(amount, mul(row.weights[a], row.weights[b])));
      }
    }
  }
  return symmetric(dofs.length, (i, j) => lower[i][j] ?? 0);
}

/** Σ m vᵢ·vⱼ + ωᵢ·I ωⱼ, with each body's velocities at its own centre. No large terms cancel in it. */
function sharedInertia(inertias: readonly Inertia[], a: Spatial, b: Spatial): Value {
  return sum(
    inertias.map(({ mass, centre, tensor }) =>
      add(
        dot(scaled(atPoint(a, centre), mass), atPoint(b, centre)),
        dot(project(tensor, a.angular), b.angular),
      ),
    ),
  );
}

/** Mᵢⱼ = Sⱼ · (Iᵢ Sᵢ), with the composite inertia Iᵢ, where j is i or above it; and 0 elsewhere. */
export function massMatrixOf(
  mechanism: Mechanism,
  { axes }: Kinematics,
  inertias: readonly Inertia[],
  composites: readonly Composite[],
): Matrix {
  const { bodies, dofs, tendons } = mechanism;
  const armature = spread(
    mechanism,
    [...dofs, ...tendons].map((each) => [each, each.armature]),
  );
  const slight = dofs.map(
    (_, dof) =>
      isSlight(mechanism, dof) && inertias.filter((_, body) => bodies[body].dofs.includes(dof)),
  );
  return symmetric(dofs.length, (i, j) => {
    if (!dofs[i].chain.includes(j)) return 0;
    if (slight[i]) return add(sharedInertia(slight[i], axes[i], axes[j]), armature[i][j]);
    return add(power(axes[j], momentumOf(composites[dofs[i].body], axes[i])), armature[i][j]);
  });
}
