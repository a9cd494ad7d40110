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
  const a = matrix.map((row) => [...row]);
  const b = [...right];
  const inverses: Value[] = [];
  for (let k = b.length - 1; k >= 0; k--) {
    inverses[k] = div(1, a[k][k]);
    const coupled = [...b.keys()].filter((i) => i < k && (a[i][k] !== 0 || a[k][i] !== 0));
    const reduced = (i: number, j: number) => sub(a[i][j], mul(mul(a[i][k], inverses[k]), a[k][j]));
    for (const i of coupled) {
      b[i] = sub(b[i], mul(mul(a[i][k], inverses[k]), b[k]));
      for (const j of coupled.filter((j) => j <= i)) {
        const isShared = a[i][j] === a[j][i] && a[i][k] === a[k][i] && a[j][k] === a[k][j];
        const lower = reduced(i, j);
        a[j][i] = isShared || i === j ? lower : reduced(j, i);
        a[i][j] = lower;
      }
    }
  }
  const x: Value[] = [];
  for (const [k, row] of a.entries()) x[k] = mul(sub(b[k], dot(x, row)), inverses[k]);
  return x;
}
