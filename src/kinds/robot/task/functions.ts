/** The functions of expressions that need no model. The norms are MuJoCo MPC's (Howell et al., 2022). */
import type { Operation } from "./graph.js";
import { ExpressionFault, sized, type Value, type VectorGraph } from "./vectors.js";

/**
 * `usage` declares the arguments: one in quotes is a name, one with `?` may be left out, and `…`
 * takes any number more. The manual's tables are made from it and `about`.
 */
export interface Definition<Apply> {
  readonly usage: string;
  readonly about: string;
  readonly apply: Apply;
}

type MathFunction = Definition<(g: VectorGraph, ...values: Value[]) => Value>;

const define = (usage: string, about: string, apply: MathFunction["apply"]): MathFunction => ({
  usage,
  about,
  apply,
});

const plain = (name: Operation, about: string, parameters = "x"): MathFunction =>
  define(`${name}(${parameters})`, about, (g, ...values) => g.each(name, ...values));

const extreme = (name: "min" | "max", word: string): MathFunction =>
  define(
    `${name}(a, …)`,
    `The ${word} of several values, or of one vector's components.`,
    (g, ...values) =>
      values.length === 1 ? g.reduce(name, values[0]) : values.reduce((a, b) => g.each(name, a, b)),
  );

/** Rounding can take a cosine just past 1. */
const otherSide = (g: VectorGraph, x: Value): Value =>
  g.each("sqrt", g.each("max", 0, g.subtract(1, g.multiply(x, x))));

function whole(g: VectorGraph, value: Value, most: number): number {
  const index = g.valueOf(sized(value, 1, "a bound")[0]);
  if (index !== undefined && Number.isInteger(index) && index >= 0 && index <= most) return index;
  throw new ExpressionFault(`the bounds must be whole numbers from 0 to ${most}`);
}

/** (magnitude^q + p^q)^(1/q) − p: about magnitude^q near 0, and a straight line beyond p. */
function smooth(g: VectorGraph, magnitude: Value, p: Value, q: Value = g.of(2)): Value {
  const sum = g.add(g.power(magnitude, q), g.power(p, q));
  return g.subtract(g.power(sum, g.divide(1, q)), p);
}

export const COMPONENT_FUNCTIONS: readonly MathFunction[] = [
  plain("abs", "The absolute value."),
  plain("sign", "−1, 0 or 1."),
  plain("floor", "Rounded down."),
  plain("sqrt", "The square root."),
  plain("exp", "e to the power of x."),
  plain("log", "The natural logarithm."),
  define("pow(x, p)", "The same as `x ** p`.", (g, x, p) => g.power(x, p)),
  plain("sin", "Of an angle in radians."),
  plain("cos", "Of an angle in radians."),
  define("tan(x)", "Of an angle in radians.", (g, x) =>
    g.divide(g.each("sin", x), g.each("cos", x)),
  ),
  define("asin(x)", "From −π/2 to π/2.", (g, x) => g.each("atan2", x, otherSide(g, x))),
  define("acos(x)", "From 0 to π.", (g, x) => g.each("atan2", otherSide(g, x), x)),
  plain("atan2", "The angle of the vector (x, y).", "y, x"),
  define("tanh(x)", "From −1 to 1.", (g, x) =>
    g.subtract(1, g.divide(2, g.add(g.each("exp", g.multiply(2, x)), 1))),
  ),
  define("wrap(angle)", "The same angle, from −π up to π.", (g, angle) =>
    g.subtract(g.modulo(g.add(angle, Math.PI), 2 * Math.PI), Math.PI),
  ),
  define("clamp(x, low, high)", "The nearest value within the bounds.", (g, x, low, high) =>
    g.each("min", g.each("max", x, low), high),
  ),
  extreme("min", "least"),
  extreme("max", "greatest"),
];

export const VECTOR_FUNCTIONS: readonly MathFunction[] = [
  define("sum(v)", "Of the components.", (g, v) => g.sum(v)),
  define("mean(v)", "Of the components.", (g, v) => g.divide(g.sum(v), v.length || 1)),
  define("slice(v, from, to?)", "The components from `from` up to `to`.", (g, v, from, to) => {
    const [start, end] = [whole(g, from, v.length), to ? whole(g, to, v.length) : v.length];
    if (start < end) return v.slice(start, end);
    throw new ExpressionFault(`from ${start} up to ${end} leaves no components`);
  }),
  define("dot(a, b)", "The scalar product.", (g, a, b) => g.dot(a, sized(b, a.length, "b"))),
  define("cross(a, b)", "The vector product.", (g, a, b) =>
    g.cross(sized(a, 3, "a"), sized(b, 3, "b")),
  ),
  define("unit(v)", "Its direction; zero for the zero vector.", (g, v) => g.unit(v)),
  define("rotate(q, v)", "v turned by the quaternion q.", (g, q, v) =>
    g.rotate(sized(q, 4, "q"), sized(v, 3, "v")),
  ),
  define(
    "quaternion_difference(a, b)",
    "The shortest turn from b to a, as axis × angle. Its `norm` is the angle between them.",
    (g, a, b) => g.turnBetween(sized(a, 4, "a"), sized(b, 4, "b")),
  ),
];

export const NORMS: readonly MathFunction[] = [
  define("norm(v)", "√Σv²: the length.", (g, v) => g.norm(v)),
  define("quadratic(v)", "½ Σv².", (g, v) => g.multiply(0.5, g.dot(v, v))),
  define(
    "smooth_norm(v, p, q?)",
    "(‖v‖^q + p^q)^(1/q) − p, with q = 2 by default: the length, rounded off within p of 0.",
    (g, v, p, q) => smooth(g, g.norm(v), sized(p, 1, "p"), q && sized(q, 1, "q")),
  ),
  define("smooth_abs(v, p, q?)", "The same for each component alone, summed.", (g, v, p, q) =>
    g.sum(smooth(g, g.each("abs", v), p, q)),
  ),
  define("power_norm(v, p)", "Σ abs(v)^p.", (g, v, p) => g.sum(g.power(g.each("abs", v), p))),
  define("cosh_norm(v, p)", "Σ p² (cosh(v/p) − 1): quadratic within p, then steep.", (g, v, p) => {
    const rise = g.each("exp", g.each("abs", g.divide(v, p)));
    const cosh = g.multiply(0.5, g.add(rise, g.divide(1, rise)));
    return g.sum(g.multiply(g.multiply(p, p), g.subtract(cosh, 1)));
  }),
  define("softplus(v, p)", "Σ p log(1 + exp(v/p)): max(v, 0), rounded off within p.", (g, v, p) => {
    // This form of it cannot overflow.
    const tail = g.each("exp", g.subtract(0, g.each("abs", g.divide(v, p))));
    return g.sum(g.add(g.each("max", v, 0), g.multiply(p, g.each("log", g.add(1, tail)))));
  }),
];
