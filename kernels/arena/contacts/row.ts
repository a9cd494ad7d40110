import { Floats, where, zero } from "../../wide/lanes";
import { max } from "../../wide/math";

/** A direction in which impulses act, at one point. */
@unmanaged
export class Row {
  /** r × direction, for each body. */
  leverA: Floats;
  leverB: Floats;
  /** The speed that a unit impulse adds along this row, and its inverse. */
  response: Floats;
  mass: Floats;
  /** The speed that a unit of friction adds along this row. */
  drag: Floats;
  /** Applied so far, and being worked out. */
  impulse: Floats;
  trial: Floats;
  gap: Floats;
  /** The least speed of separation. */
  target: Floats;
}

/** The speed that a unit impulse along one row adds along another, by turning the bodies. */
export function turning(one: Row, other: Row, turnA: Floats, turnB: Floats): Floats {
  return one.leverA * other.leverA * turnA + one.leverB * other.leverB * turnB;
}

/**
 * Sets the `trial` of two points to impulses x ≥ 0 that leave speeds K·x − need ≥ 0, with no impulse
 * where there is speed to spare: try both points, then the second alone, then the first alone.
 */
export function share(
  first: Row,
  second: Row,
  coupling: Floats,
  need1: Floats,
  need2: Floats,
): void {
  const ratio = coupling * first.mass;
  const only1 = need1 * first.mass;
  const only2 = need2 * second.mass;
  const both2 = (need2 - ratio * need1) / (second.response - ratio * coupling);
  const both1 = only1 - ratio * both2;
  const useBoth = (both1 >= zero()) & (both2 >= zero());
  const useSecond = (only2 > zero()) & (coupling * only2 >= need1);
  first.trial = where(useBoth, both1, max(only1, zero()) & ~useSecond);
  second.trial = where(useBoth, both2, only2 & useSecond);
}
