/** The constraints within joints and tendons: limits and dry friction. */
import type { Coordinate, Limit, Mechanism } from "../model/mechanism.js";
import { less, type Mask, sub, type Value } from "../tracer/arithmetic.js";
import { List } from "../tracer/lists.js";
import { dot, negated, norm, normalised, turnOf, unit, type Vector } from "./algebra.js";
import { soften } from "./softness.js";
import type { Constraint, Solver } from "./solver.js";
import { lengthOf, pick, type State, speedOf } from "./state.js";

/** How far a limit has been passed, and the direction in which it pushes back. */
interface Stop {
  readonly depth: Value;
  readonly row: Vector;
}

function limitsOf({ dofs, tendons, joints }: Mechanism, state: State, solver: Solver) {
  const parts = ({ softness }: Limit, involved: readonly number[]) => ({
    ...{ softness, speeds: pick(state.qvel, involved), support: solver.support(involved) },
  });
  const ofCoordinate = (coordinate: Coordinate) => {
    const { limit, weights } = coordinate;
    if (!limit) return [];
    const [low, high] = [limit.range[0] + limit.margin, limit.range[1] - limit.margin];
    const length = lengthOf(coordinate, state);
    return [{ ...parts(limit, coordinate.dofs), length, low, high, row: weights }];
  };
  // A ball joint's limit is on its angle of turn, about whichever axis.
  const balls = joints.flatMap(({ type, limit, qpos, dof }) => {
    if (type !== "ball" || !limit) return [];
    const turn = turnOf(normalised(state.qpos.slice(qpos, qpos + 4)));
    const high = Math.max(...limit.range) - limit.margin;
    const own = parts(limit, [dof, dof + 1, dof + 2]);
    return [{ ...own, length: norm(turn), low: -1, high, row: unit(turn) }];
  });
  return List.of([...[...dofs, ...tendons].flatMap(ofCoordinate), ...balls]);
}

export function limitConstraints(
  mechanism: Mechanism,
  state: State,
  solver: Solver,
): List<Constraint> {
  const passed = limitsOf(mechanism, state, solver).flatMap(
    ({ length, low, high, row, ...rest }) => {
      const stop = (depth: Value, row: Vector): [Mask, Stop & typeof rest] => [
        less(0, depth),
        { ...rest, depth, row },
      ];
      return [stop(sub(low, length), row), stop(sub(length, high), negated(row))];
    },
  );
  return passed.map(({ softness, speeds, support, depth, row }) => {
    const { reference, stiffness } = soften(softness, depth, [dot(row, speeds)]);
    return { support, jacobian: [row], reference, law: { type: "push", stiffness } };
  });
}

export function frictionConstraints(
  { dofs, tendons }: Mechanism,
  state: State,
  solver: Solver,
): List<Constraint> {
  const constraints = [...dofs, ...tendons].flatMap((coordinate): Constraint[] => {
    const { friction, weights } = coordinate;
    if (!friction) return [];
    const { reference, stiffness } = soften(friction.softness, 0, [speedOf(coordinate, state)]);
    const law = { type: "friction", stiffness, loss: friction.loss } as const;
    return [{ support: solver.support(coordinate.dofs), jacobian: [weights], reference, law }];
  });
  return List.of(constraints);
}
