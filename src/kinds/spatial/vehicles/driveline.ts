/**
 * The velocities of a chassis, its wheels and its engine at the end of a step, found together. Tyres
 * are far too stiff for explicit steps, so they enter as implicit dampers,
 *
 *   (M + dt·Σ c·J·Jᵀ)·u = M·u₀ + dt·f + dt·Σ c·J·g + Σ λ·P,
 *
 * where u is the velocities, M the masses and f the forces. A tyre slides at J·u − g over ground that
 * moves at g, and c is its damping rate. One Cholesky factorisation solves that exactly. The clutch,
 * brakes and differentials are bounded impulses λ along P, found by projected Gauss-Seidel on top.
 */
import { clamp } from "../../../core/math.js";

/** Places in a vector of velocities: the chassis (linear, angular), four wheels, the engine. */
export const ANGULAR = 3;
export const WHEEL = 6;
export const ENGINE = 10;
export const SIZE = 11;

const MAX_ROWS = 8;
const MAX_SWEEPS = 12;
/** A sweep that changes no impulse by more than this is the last, N·m·s. */
const SETTLED = 1e-3;

export function inner(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < SIZE; i++) sum += a[i] * b[i];
  return sum;
}

/** A constraint: it drives `jacobian`·u to `target` with a bounded impulse along `direction` (P). */
export class Row {
  readonly jacobian = new Float64Array(SIZE);
  readonly direction = new Float64Array(SIZE);
  /** The change of u for a unit impulse. */
  readonly response = new Float64Array(SIZE);
  target = 0;
  low = 0;
  high = 0;
  impulse = 0;
  mass = 0;
}

/** Scratch space, which every vehicle uses in turn. */
export class Driveline {
  readonly masses = new Float64Array(SIZE);
  /** M·u₀ + dt·f. */
  readonly momenta = new Float64Array(SIZE);
  readonly velocities = new Float64Array(SIZE);
  private readonly matrix = new Float64Array(SIZE * SIZE);
  private readonly rows = Array.from({ length: MAX_ROWS }, () => new Row());
  private rowCount = 0;

  clearRows(): void {
    this.rowCount = 0;
  }

  addRow(low: number, high: number): Row {
    const row = this.rows[this.rowCount++];
    row.jacobian.fill(0);
    row.direction.fill(0);
    row.low = low;
    row.high = high;
    row.target = row.impulse = 0;
    return row;
  }

  clearDampers(): void {
    this.matrix.fill(0);
    for (let i = 0; i < SIZE; i++) this.matrix[i * SIZE + i] = this.masses[i];
    this.velocities.set(this.momenta);
  }

  /** An impulse of `preload` − `strength`·(J·u − `ground`) along J. */
  addDamper(jacobian: Float64Array, strength: number, ground: number, preload: number): void {
    for (let i = 0; i < ENGINE; i++) {
      const weight = strength * jacobian[i];
      if (weight === 0) continue;
      this.velocities[i] += weight * ground + preload * jacobian[i];
      for (let j = 0; j <= i; j++) this.matrix[i * SIZE + j] += weight * jacobian[j];
    }
  }

  /** Rows are warm-started with the impulses of the last call. */
  solve(): void {
    const { velocities, rows, rowCount } = this;
    this.factor();
    this.substitute(velocities);
    for (let at = 0; at < rowCount; at++) {
      const row = rows[at];
      row.response.set(row.direction);
      this.substitute(row.response);
      row.mass = 1 / inner(row.jacobian, row.response);
      this.apply(row, row.impulse);
    }
    for (let sweep = 0, most = Infinity; sweep < MAX_SWEEPS && most > SETTLED; sweep++) {
      most = 0;
      for (let at = 0; at < rowCount; at++) {
        const row = rows[at];
        const wanted = row.impulse + (row.target - inner(row.jacobian, velocities)) * row.mass;
        const change = clamp(wanted, row.low, row.high) - row.impulse;
        row.impulse += change;
        this.apply(row, change);
        most = Math.max(most, Math.abs(change));
      }
    }
  }

  private apply({ response }: Row, impulse: number): void {
    if (impulse !== 0) for (let i = 0; i < SIZE; i++) this.velocities[i] += impulse * response[i];
  }

  /** In place, in the lower triangle. The diagonal holds reciprocals. */
  private factor(): void {
    const a = this.matrix;
    for (let i = 0; i < SIZE; i++) {
      for (let j = 0; j <= i; j++) {
        let sum = a[i * SIZE + j];
        for (let k = 0; k < j; k++) sum -= a[i * SIZE + k] * a[j * SIZE + k];
        a[i * SIZE + j] = i === j ? 1 / Math.sqrt(sum) : sum * a[j * SIZE + j];
      }
    }
  }

  private substitute(x: Float64Array): void {
    const a = this.matrix;
    for (let i = 0; i < SIZE; i++) {
      let sum = x[i];
      for (let k = 0; k < i; k++) sum -= a[i * SIZE + k] * x[k];
      x[i] = sum * a[i * SIZE + i];
    }
    for (let i = SIZE - 1; i >= 0; i--) {
      let sum = x[i];
      for (let k = i + 1; k < SIZE; k++) sum -= a[k * SIZE + i] * x[k];
      x[i] = sum * a[i * SIZE + i];
    }
  }
}
