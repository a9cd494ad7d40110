/**
 * Arithmetic on traced values. What is known is worked out at once, in double precision, so a product
 * with 0 or 1 costs nothing: that is all there is to a model's sparsity. Signs move outwards and
 * operands are ordered, so that equal expressions are found to be equal.
 */
import { type Mask, type Node, node, type Value } from "./graph.js";

export type { Mask, Value };

export const isKnown = (a: Value): a is number => typeof a === "number";

/** x, if a is −x. */
const opposite = (a: Value): Node<"float"> | undefined =>
  !isKnown(a) && a.operation === "neg" ? (a.operands[0] as Node<"float">) : undefined;

const isInOrder = (a: Value, b: Value): boolean => isKnown(b) || (!isKnown(a) && a.id <= b.id);

export function neg(a: Value): Value {
  return isKnown(a) ? 0 - a : (opposite(a) ?? node("float", "neg", a));
}

export function add(a: Value, b: Value): Value {
  if (isKnown(a) && isKnown(b)) return a + b;
  if (a === 0) return b;
  if (b === 0) return a;
  const [minusA, minusB] = [opposite(a), opposite(b)];
  if (minusA && minusB) return neg(add(minusA, minusB));
  if (minusB) return sub(a, minusB);
  if (minusA) return sub(b, minusA);
  return isInOrder(a, b) ? node("float", "add", a, b) : node("float", "add", b, a);
}

export function sub(a: Value, b: Value): Value {
  if (a === b && !isKnown(a)) return 0;
  if (a === 0 || isKnown(b) || opposite(b)) return add(a, neg(b));
  const minusA = opposite(a);
  return minusA ? neg(add(minusA, b)) : node("float", "sub", a, b);
}

export function mul(a: Value, b: Value): Value {
  if (isKnown(a) && isKnown(b)) return a * b + 0;
  if (isKnown(a)) return mul(b, a);
  if (b === 0) return 0;
  if (b === 1) return a;
  if (b === -1) return neg(a);
  const [minusA, minusB] = [opposite(a), opposite(b)];
  if (minusA) return isKnown(b) ? mul(minusA, -b) : neg(mul(minusA, b));
  if (minusB) return neg(mul(a, minusB));
  return isInOrder(a, b) ? node("float", "mul", a, b) : node("float", "mul", b, a);
}

export function div(a: Value, b: Value): Value {
  if (isKnown(b)) return isKnown(a) ? a / b : mul(a, 1 / b);
  return a === 0 ? 0 : node("float", "div", a, b);
}

export const abs = (a: Value): Value =>
  isKnown(a) ? Math.abs(a) : node("float", "abs", opposite(a) ?? a);

export const sqrt = (a: Value): Value => (isKnown(a) ? Math.sqrt(a) : node("float", "sqrt", a));

export const floor = (a: Value): Value => (isKnown(a) ? Math.floor(a) : node("float", "floor", a));

/** To the nearest whole number; a tie may go either way. */
export const round = (a: Value): Value => (isKnown(a) ? Math.round(a) : node("float", "round", a));

/** These two give a if either is NaN, and so take one instruction. */
export const min = (a: Value, b: Value): Value =>
  isKnown(a) && isKnown(b) ? (b < a ? b : a) : node("float", "min", a, b);

export const max = (a: Value, b: Value): Value =>
  isKnown(a) && isKnown(b) ? (a < b ? b : a) : node("float", "max", a, b);

export const clamp = (x: Value, low: Value, high: Value): Value => min(max(x, low), high);

export const within = (x: Value, limit: Value): Value => clamp(x, neg(limit), limit);

/** −1 below 0, and otherwise 1. */
export const signOf = (x: Value): Value => select(less(x, 0), -1, 1);

export const square = (a: Value): Value => mul(a, a);

export const sum = (values: readonly Value[]): Value => values.reduce(add, 0);

export const less = (a: Value, b: Value): Mask =>
  isKnown(a) && isKnown(b) ? a < b : node("mask", "less", a, b);

export const atMost = (a: Value, b: Value): Mask =>
  isKnown(a) && isKnown(b) ? a <= b : node("mask", "atMost", a, b);

export const equal = (a: Value, b: Value): Mask =>
  isKnown(a) && isKnown(b) ? a === b : node("mask", "equal", a, b);

export function not(a: Mask): Mask {
  if (typeof a === "boolean") return !a;
  return a.operation === "not" ? (a.operands[0] as Mask) : node("mask", "not", a);
}

export function and(a: Mask, b: Mask): Mask {
  if (typeof a === "boolean") return a && b;
  if (typeof b === "boolean") return b && a;
  if (a === b) return a;
  return b.operation === "not" ? node("mask", "andNot", a, not(b)) : node("mask", "and", a, b);
}

export function or(a: Mask, b: Mask): Mask {
  if (typeof a === "boolean") return a || b;
  if (typeof b === "boolean") return b || a;
  return a === b ? a : node("mask", "or", a, b);
}

/** a in the lanes of the mask, and b in the others. Nothing of the one left out remains, even if it is NaN. */
export function select(mask: Mask, a: Value, b: Value): Value {
  if (typeof mask === "boolean") return mask ? a : b;
  if (a === b) return a;
  if (mask.operation === "not") return select(not(mask), b, a);
  if (b === 0) return node("float", "and", a, mask);
  return a === 0 ? node("float", "andNot", b, mask) : node("float", "select", a, b, mask);
}
