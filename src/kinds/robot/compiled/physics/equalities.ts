/**
 * Equality constraints hold a residual r(q) at 0, by pushing or pulling. Its Jacobian is J = ∂r/∂q, and
 * the length of all of r sets the impedance of each row.
 */
import type { Coupling, Mechanism, Row, Softness, Tie } from "../model/mechanism.js";
import { abs, mul, neg, sub, type Value } from "../tracer/arithmetic.js";
import { polynomial } from "../tracer/elementary.js";
import { List } from "../tracer/lists.js";
import {
  along,
  conjugate,
  IDENTITY,
  minus,
  norm,
  plus,
  product,
  scaled,
  type Vector,
  ZERO,
} from "./algebra.js";
import { accelerationAt } from "./forces.js";
import { attached, type Kinematics, type Movement, type Spatial } from "./kinematics.js";
import { rowAt } from "./rows.js";
import { soften } from "./softness.js";
import type { Constraint, Solver } from "./solver.js";
import { lengthOf, type State, speedOf } from "./state.js";

interface Equation {
  readonly row: Row;
  readonly residual: Value;
  /** Of the residual, with all joint accelerations 0: J̇ v. */
  readonly acceleration: Value;
  /** |r|. */
  readonly size: Value;
  readonly softness: Softness;
}

/** a − b × factor. */
function difference(a: Row, b: Row, factor: Value = 1): Row {
  const dofs = [...new Set([...a.dofs, ...b.dofs])].sort((i, j) => i - j);
  const weightOf = (row: Row, dof: number) => row.weights[row.dofs.indexOf(dof)] ?? 0;
  return { dofs, weights: dofs.map((dof) => sub(weightOf(a, dof), mul(weightOf(b, dof), factor))) };
}

/** r = y − P(x). As in MuJoCo, J̇ v is left out. */
function coupled(
  { follower, leader, polynomial: terms, softness }: Coupling,
  state: State,
): Equation {
  const [y, x] = [follower, leader].map((each) => sub(lengthOf(each, state), each.reference));
  const residual = sub(y, polynomial(terms, x));
  const slope = polynomial(terms.map((term, n) => n * term).slice(1), x);
  const row = difference(follower, leader, slope);
  return { row, residual, acceleration: 0, size: abs(residual), softness };
}

/**
 * r = x₁ − x₂, and for a weld also the vector part of s q̄₂ q₁, with its torque scale s. A quaternion
 * changes as q̇ = ½ ω q, so with Δ = ω₁ − ω₂ that part has the rates
 *
 *     ṙ = ½ s q̄₂ Δ q₁,    r̈ = ½ s q̄₂ (Δ̇ + ½ (Δ ω₁ − ω₂ Δ)) q₁.
 */
function tied(
  { ends, softness, weld }: Tie,
  mechanism: Mechanism,
  kinematics: Kinematics,
  movements: readonly Movement[],
): Equation[] {
  const [a, b] = ends.map((end) => {
    const frame = attached(kinematics.frames[end.body], end);
    const movement = movements[end.body];
    return {
      ...frame,
      row: (wrench: Spatial) => rowAt(mechanism, kinematics, end.body, frame.position, wrench),
      acceleration: accelerationAt(movement, frame.position),
      spin: [0, ...movement.velocity.angular],
      spinRate: [0, ...movement.acceleration.angular],
    };
  });
  const rowOf = (linear: Vector, angular: Vector) =>
    difference(a.row({ linear, angular }), b.row({ linear, angular }));
  const gap = plus(minus(a.origin, b.origin), minus(a.position, b.position));
  const equations = IDENTITY.map((axis, i) => ({
    ...{ row: rowOf(axis, ZERO), residual: gap[i], softness },
    acceleration: sub(a.acceleration[i], b.acceleration[i]),
  }));
  if (weld) {
    const between = (middle: Vector, share: number) =>
      scaled(
        product(product(conjugate(b.quaternion), middle), a.quaternion).slice(1),
        share * weld.scale,
      );
    const slip = minus(a.spin, b.spin);
    const carried = minus(product(slip, a.spin), product(b.spin, slip));
    const accelerations = between(along(minus(a.spinRate, b.spinRate), carried, 0.5), 0.5);
    const columns = IDENTITY.map((axis) => between([0, ...axis], 0.5));
    for (const [i, residual] of between([1, ...ZERO], 1).entries()) {
      const row = rowOf(
        ZERO,
        columns.map((column) => column[i]),
      );
      equations.push({ row, residual, acceleration: accelerations[i], softness: weld.softness });
    }
  }
  const size = norm(equations.map(({ residual }) => residual));
  return equations.map((equation) => ({ ...equation, size }));
}

export function equalityConstraints(
  mechanism: Mechanism,
  kinematics: Kinematics,
  movements: readonly Movement[],
  state: State,
  solver: Solver,
): List<Constraint> {
  const equations = [
    ...mechanism.couplings.map((coupling) => coupled(coupling, state)),
    ...mechanism.ties.flatMap((tie) => tied(tie, mechanism, kinematics, movements)),
  ];
  return List.of(
    equations.map(({ row, residual, acceleration, size, softness }): Constraint => {
      const { reference, stiffness } = soften(softness, neg(residual), [speedOf(row, state)], size);
      return {
        support: solver.support(row.dofs),
        jacobian: [row.weights],
        reference: [sub(reference[0], acceleration)],
        law: { type: "hold", stiffness },
      };
    }),
  );
}
