/** Arithmetic on vectors, as nodes of a graph. */
import { Graph, type NodeId, type Operation } from "./graph.js";

/** A number is a vector of one. A quaternion is w, x, y, z. */
export type Value = readonly NodeId[];
export type Operand = Value | number;

/** A fault of an expression. `at` is an offset into its text: whoever knows it, adds it. */
export class ExpressionFault extends Error {
  constructor(
    message: string,
    public at?: number,
  ) {
    super(message);
  }
}

export const shapeOf = ({ length }: Value): string =>
  length === 1 ? "a number" : `a vector of ${length}`;

export function sized(value: Value, length: number, what: string): Value {
  if (value.length === length) return value;
  throw new ExpressionFault(`${what} is ${shapeOf(value)}; expected ${shapeOf(Array(length))}`);
}

export class VectorGraph extends Graph {
  of(operand: Operand): Value {
    return typeof operand === "number" ? [this.constant(operand)] : operand;
  }

  /** Component by component. A number goes with every component of a vector. */
  each(operation: Operation, ...operands: Operand[]): Value {
    const values = operands.map((operand) => this.of(operand));
    const [shape = values[0], ...vectors] = values.filter(({ length }) => length !== 1);
    const odd = vectors.find(({ length }) => length !== shape.length);
    if (odd) throw new ExpressionFault(`cannot combine ${shapeOf(shape)} with ${shapeOf(odd)}`);
    return shape.map((_, i) =>
      this.apply(operation, ...values.map((value) => value[value.length === 1 ? 0 : i])),
    );
  }

  reduce(operation: Operation, value: Value): Value {
    if (value.length === 0) return this.of(0);
    return [value.reduce((a, b) => this.apply(operation, a, b))];
  }

  add = (a: Operand, b: Operand): Value => this.each("add", a, b);
  subtract = (a: Operand, b: Operand): Value => this.each("subtract", a, b);
  multiply = (a: Operand, b: Operand): Value => this.each("multiply", a, b);
  divide = (a: Operand, b: Operand): Value => this.each("divide", a, b);
  not = (a: Value): Value => this.each("equal", a, 0);
  sum = (a: Value): Value => this.reduce("add", a);
  dot = (a: Value, b: Value): Value => this.sum(this.multiply(a, b));
  norm = (a: Value): Value => this.each("sqrt", this.dot(a, a));

  power(base: Value, exponent: Operand): Value {
    const [first, ...rest] = this.of(exponent);
    const constant = rest.length === 0 && this.valueOf(first);
    if (constant === 2) return this.multiply(base, base);
    return constant === 0.5 ? this.each("sqrt", base) : this.each("pow", base, exponent);
  }

  /** With the sign of the divisor, so that a phase stays positive. */
  modulo(a: Operand, b: Operand): Value {
    return this.subtract(a, this.multiply(b, this.each("floor", this.divide(a, b))));
  }

  /** The zero vector stays zero. */
  unit(a: Value): Value {
    const length = this.norm(a);
    return this.each("select", length, this.divide(a, length), 0);
  }

  cross(a: Value, b: Value): Value {
    const turn = ([x, y, z]: Value): Value => [y, z, x];
    return turn(this.subtract(this.multiply(a, turn(b)), this.multiply(turn(a), b)));
  }

  /** v + w t + u × t, with t = 2 u × v, for the unit quaternion (w, u). */
  rotate([w, ...u]: Value, v: Value): Value {
    const t = this.multiply(2, this.cross(u, v));
    return this.add(this.add(v, this.multiply([w], t)), this.cross(u, t));
  }

  /** The shortest turn from orientation b to a, as its axis times its angle, in the world's axes. */
  turnBetween([aw, ...a]: Value, [bw, ...b]: Value): Value {
    // The product of a and the conjugate of b.
    const w = this.add(this.multiply([aw], [bw]), this.dot(a, b));
    const scaled = this.subtract(this.multiply([bw], a), this.multiply([aw], b));
    const axis = this.subtract(scaled, this.cross(a, b));
    const half = this.each("atan2", this.norm(axis), this.each("abs", w));
    const twice = this.each("select", this.each("less", w, 0), -2, 2);
    return this.multiply(this.multiply(twice, half), this.unit(axis));
  }
}
