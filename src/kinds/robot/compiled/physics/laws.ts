/**
 * The force of each sort of constraint (Todorov, "Convex and analytically-invertible dynamics with
 * contacts and constraints", 2014). It is minus the gradient of a convex cost of the constraint's
 * surplus x = J a − a_ref: by how much its rows accelerate more than they aim to.
 */
import {
  abs,
  add,
  atMost,
  div,
  less,
  max,
  mul,
  neg,
  select,
  square,
  sub,
  sum,
  type Value,
  within,
} from "../tracer/arithmetic.js";
import { minus, norm, project, scaled, TINY, type Vector } from "./algebra.js";
import { type Matrix, symmetric } from "./matrix.js";

export type Law = { readonly stiffness: Value } & (
  | { readonly type: "push" | "hold" | "pyramid" }
  | { readonly type: "friction"; readonly loss: Value }
  | { readonly type: "cone"; readonly slope: Value }
);

/** Near some surplus, the force is offset − curvature × x. */
export interface Response {
  readonly offset: Vector;
  readonly curvature: Matrix;
}

export const forceOf = ({ offset, curvature }: Response, surplus: Vector): Vector =>
  minus(offset, project(curvature, surplus));

/** ½ D min(x, 0)²: it pushes, and never pulls. */
const pushing = (stiffness: Value, x: Value): Value => select(less(x, 0), stiffness, 0);

/** One such cost for each edge n ± t of a pyramid. The rows t have the coefficients of friction in them. */
function pyramid(stiffness: Value, [normal, ...tangents]: Vector): Matrix {
  const edges = tangents.map((t) => [
    pushing(stiffness, add(normal, t)),
    pushing(stiffness, sub(normal, t)),
  ]);
  const both = edges.map(([a, b]) => add(a, b));
  return symmetric(1 + edges.length, (i, j) => {
    if (i === 0) return sum(both);
    const [a, b] = edges[i - 1];
    return j === 0 ? sub(a, b) : i === j ? both[i - 1] : 0;
  });
}

/**
 * The rows of friction are scaled so that the cone is round, with the slope μ. With t their length, the
 * cost is ½ D |x|² while it sticks (μ n + t ≤ 0), ½ D (n − μ t)² / (1 + μ²) while it slides, and 0 once
 * it parts (n ≥ μ t). It is homogeneous of degree two, so the force is exactly −curvature × x.
 */
function cone(stiffness: Value, slope: Value, [normal, ...tangents]: Vector): Matrix {
  const length = norm(tangents);
  const inverse = div(1, max(length, TINY));
  const direction = scaled(tangents, inverse);
  const gap = sub(normal, mul(slope, length));
  const sticks = atMost(add(mul(slope, normal), length), 0);
  const sliding = select(sticks, 0, pushing(div(stiffness, add(1, square(slope))), gap));
  const sticking = select(sticks, stiffness, 0);
  // How fast the force turns with the direction of sliding.
  const turning = neg(mul(mul(sliding, slope), mul(gap, inverse)));
  const ahead = scaled(direction, sub(mul(sliding, square(slope)), turning));
  return symmetric(1 + tangents.length, (i, j) => {
    if (i === 0) return add(sliding, sticking);
    if (j === 0) return neg(mul(mul(sliding, slope), direction[i - 1]));
    return add(mul(ahead[i - 1], direction[j - 1]), i === j ? add(turning, sticking) : 0);
  });
}

export function respond(law: Law, surplus: Vector): Response {
  const { stiffness } = law;
  const offset = surplus.map(() => 0);
  if (law.type === "cone") return { offset, curvature: cone(stiffness, law.slope, surplus) };
  if (law.type === "pyramid") return { offset, curvature: pyramid(stiffness, surplus) };
  if (law.type === "hold") return { offset, curvature: [[stiffness]] };
  if (law.type !== "friction") return { offset, curvature: [[pushing(stiffness, surplus[0])]] };
  // Dry friction holds like a spring, up to its loss.
  const needed = neg(mul(stiffness, surplus[0]));
  const holds = less(abs(needed), law.loss);
  return {
    offset: [select(holds, 0, within(needed, law.loss))],
    curvature: [[select(holds, stiffness, 0)]],
  };
}
