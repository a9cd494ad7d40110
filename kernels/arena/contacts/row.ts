/** One row of a contact's constraint, and the LCP of two. contact.ts derives the symbols. */
import { Floats, where, zero } from "../../wide/lanes";
import { max } from "../../wide/math";

/** A direction d in which impulses act, at one point. */
@unmanaged
export class Row {
  /** r × d, for each body: the angular part of the Jacobian. */
  leverA: Floats;
  leverB: Floats;
  /** Kᵢᵢ, and its inverse. */
  k: Floats;
  effectiveMass: Floats;
  /** Kᵢₜ: how the tangent impulse changes this row's speed. */
  kt: Floats;
  /** λ: the total applied so far, and the total that the block solver proposes. */
  impulse: Floats;
  newImpulse: Floats;
  /** Between the shapes at this point, m; negative where they overlap. */
  gap: Floats;
  /** The least speed of separation, m/s. */
  target: Floats;
}

/** The part of Kᵢⱼ that comes from turning the bodies, whose inverse inertias are given. */
export function angularK(i: Row, j: Row, invIA: Floats, invIB: Floats): Floats {
  return i.leverA * j.leverA * invIA + i.leverB * j.leverB * invIB;
}

/**
 * Sets `newImpulse` of two normal rows to the λ ≥ 0 with w = K·λ − b ≥ 0 and wᵢ·λᵢ = 0. K is positive
 * definite, so there is one such λ, and trying each set of active points finds it (Murty 1988):
 *
 *   both        λ = K⁻¹·b, by elimination     if λ₁ ≥ 0 and λ₂ ≥ 0
 *   the second  λ₂ = b₂/K₂₂                   if λ₂ > 0 and w₁ = K₁₂·λ₂ − b₁ ≥ 0
 *   otherwise   λ₁ = max(b₁/K₁₁, 0)           which is the first point alone, or neither
 */
export function solveNormals(first: Row, second: Row, k12: Floats, b1: Floats, b2: Floats): void {
  const ratio = k12 * first.effectiveMass;
  const only1 = b1 * first.effectiveMass;
  const only2 = b2 * second.effectiveMass;
  const both2 = (b2 - ratio * b1) / (second.k - ratio * k12);
  const both1 = only1 - ratio * both2;
  const useBoth = (both1 >= zero()) & (both2 >= zero());
  const useSecond = (only2 > zero()) & (k12 * only2 >= b1);
  first.newImpulse = where(useBoth, both1, max(only1, zero()) & ~useSecond);
  second.newImpulse = where(useBoth, both2, only2 & useSecond);
}
