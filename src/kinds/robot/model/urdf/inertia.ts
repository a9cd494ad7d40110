/** A link's `<inertial>` in MJCF. ROS never checks one, so many are absent, zero or impossible. */
import { cos, sin } from "../../../../core/math.js";
import { childOf, createElement, type Element, ModelFault, type Warn } from "../element.js";
import { numberOr, poseOf } from "./values.js";

type Matrix = number[][];

/** Of the solid ball that stands in for a point mass, m. */
const BALL_RADIUS = 0.01;
/** What authors give a mere frame, to please some other program, kg. */
const TOKEN_MASS = 0.001;
const AXES = [0, 1, 2];

/** R I Rᵀ, where R turns by `angle` about one axis. */
function turned(tensor: Matrix, angle: number, axis: number): Matrix {
  const [a, b] = [(axis + 1) % 3, (axis + 2) % 3];
  const turn = (vector: number[]): number[] =>
    vector
      .with(a, cos(angle) * vector[a] - sin(angle) * vector[b])
      .with(b, sin(angle) * vector[a] + cos(angle) * vector[b]);
  const rows = tensor.map(turn);
  return AXES.map((column) => turn(rows.map((row) => row[column])));
}

/** Sylvester's criterion. */
function isPositiveDefinite([[xx, xy, xz], [, yy, yz], [, , zz]]: Matrix): boolean {
  const minor = xx * yy - xy * xy;
  return xx > 0 && minor > 0 && zz * minor + 2 * xy * yz * xz - xx * yz * yz - yy * xz * xz > 0;
}

/** Undefined for a link that has none: MuJoCo then weighs its collision shapes as water. */
export function inertialOf(link: Element, warn: Warn): Element | undefined {
  const inertial = childOf(link, "inertial");
  if (!inertial) return undefined;
  const mass = numberOr(childOf(inertial, "mass"), "value", 0);
  if (mass < 0) throw new ModelFault(inertial, "the mass is negative");
  const inertia = childOf(inertial, "inertia");
  const entry = (row: number, column: number): number =>
    numberOr(inertia, `i${"xyz"[Math.min(row, column)]}${"xyz"[Math.max(row, column)]}`, 0);
  const tensor = AXES.map((row) => AXES.map((column) => entry(row, column)));
  const { pos, euler } = poseOf(inertial);

  if (isPositiveDefinite(tensor)) {
    const [[xx, xy, xz], [, yy, yz], [, , zz]] = euler.reduce(turned, tensor);
    // MuJoCo refuses a full tensor that is as small as a massless frame's.
    if (Math.min(xx, yy, zz) > 1e-13) {
      return createElement("inertial", link, { pos, mass, fullinertia: [xx, yy, zz, xy, xz, yz] });
    }
  } else if (mass > TOKEN_MASS && tensor.flat().some((value) => value !== 0)) {
    warn(link, "its inertia is not positive definite, so it gets that of a ball");
  }
  const mean = (tensor[0][0] + tensor[1][1] + tensor[2][2]) / 3;
  const moment = Math.max(mean, 0.4 * mass * BALL_RADIUS * BALL_RADIUS);
  return createElement("inertial", link, { pos, mass, diaginertia: [moment, moment, moment] });
}
