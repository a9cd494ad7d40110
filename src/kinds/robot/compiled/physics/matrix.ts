/** Square matrices, in which the zeros that are known while tracing cost nothing. */
import { add, div, mul, sub, sum, type Value } from "../tracer/arithmetic.js";
import { dot, type Vector } from "./algebra.js";

/** By rows. */
export type Matrix = readonly Vector[];

/** `entry` is asked for j ≤ i only. */
export function symmetric(size: number, entry: (i: number, j: number) => Value): Value[][] {
  const rows = Array.from({ length: size }, (): Value[] => Array(size));
  for (let i = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) rows[i][j] = rows[j][i] = entry(i, j);
  }
  return rows;
}

/** xᵀ A x, for a symmetric A. */
export function quadraticForm(matrix: Matrix, x: Vector): Value {
  const terms = matrix.map((row, i) => {
    const below = dot(row.slice(0, i), x);
    return mul(x[i], add(mul(row[i], x[i]), add(below, below)));
  });
  return sum(terms);
}

/**
 * Solves A x = b by Gaussian elimination from the last unknown to the first. A joint comes after those
 * above it, so in this order a tree's matrix gains no new entries (Featherstone, §6.5), and a contact
 * between two branches only fills in those branches. Where A is symmetric, half of the work is shared.
 * A must be near enough to positive definite to need no pivoting.
 */
export function solve(matrix: Matrix, right: Vector): Vector {
  /** Equation k, without the unknowns after its own; and the multiples of it that the earlier ones lose. */
  const done: {
    row: Vector;
    rest: Value;
    inverse: Value;
    multiples: Vector;
    isSymmetric: boolean;
  }[] = [];
  for (let k = right.length - 1; k >= 0; k--) {
    // Each entry is finished in one go, which spares the registers.
    const later = done.filter(({ row, multiples }) => row[k] !== 0 || multiples[k] !== 0);
    const reduced = (i: number, j: number) =>
      later.reduce(
        (entry, { row, multiples }) => sub(entry, mul(multiples[i], row[j])),
        matrix[i][j],
      );
    const row = matrix[k].slice(0, k + 1).map((_, j) => reduced(k, j));
    const isSymmetric =
      later.every((each) => each.isSymmetric) && row.every((_, j) => matrix[k][j] === matrix[j][k]);
    const inverse = div(1, row[k]);
    const multiples = row
      .slice(0, k)
      .map((entry, i) => mul(isSymmetric ? entry : reduced(i, k), inverse));
    const rest = later.reduce((b, each) => sub(b, mul(each.multiples[k], each.rest)), right[k]);
    done.push({ row, rest, inverse, multiples, isSymmetric });
  }
  const x: Value[] = [];
  for (const { row, rest, inverse } of done.reverse()) x.push(mul(sub(rest, dot(x, row)), inverse));
  return x;
}
