/**
 * Turns the text of an expression into nodes of a graph. Acorn parses it, as the syntax is a small
 * part of JavaScript's, but nothing is ever run: the tree is read, and all else in it is refused.
 */
import { type AnyNode, type CallExpression, type MemberExpression, parseExpressionAt } from "acorn";
import { show } from "../../../core/problems.js";
import { COMPONENT_FUNCTIONS, type Definition, NORMS, VECTOR_FUNCTIONS } from "./functions.js";
import { type Reference, unknown } from "./names.js";
import { SOURCES, TIMERS, type WorldGraph } from "./sources.js";
import { ExpressionFault, shapeOf, type Value } from "./vectors.js";

/** These two keep a small text from making a huge graph, as measures can double each other. */
const MAX_NODES = 200_000;
const MAX_COMPONENTS = 16_384;
/** Each level takes several calls, and at four times this the stack can run out. */
const MAX_DEPTH = 500;

const byName = <D extends Definition<unknown>>(list: readonly D[]): Map<string, D> =>
  new Map(list.map((each) => [each.usage.slice(0, each.usage.indexOf("(")), each]));

const OF_NAMES = byName(SOURCES);
const OF_VALUES = byName([...COMPONENT_FUNCTIONS, ...VECTOR_FUNCTIONS, ...NORMS, ...TIMERS]);
const FUNCTION_NAMES = [...OF_NAMES.keys(), ...OF_VALUES.keys()];
/** These may stand without brackets. */
const WHOLE_VECTORS = ["qpos", "qvel", "ctrl", "force"];

const OPERATORS: Record<string, (g: WorldGraph, a: Value, b: Value) => Value> = {
  "+": (g, a, b) => g.add(a, b),
  "-": (g, a, b) => g.subtract(a, b),
  "*": (g, a, b) => g.multiply(a, b),
  "/": (g, a, b) => g.divide(a, b),
  "%": (g, a, b) => g.modulo(a, b),
  "**": (g, a, b) => g.power(a, b),
  "<": (g, a, b) => g.each("less", a, b),
  ">": (g, a, b) => g.each("less", b, a),
  "<=": (g, a, b) => g.each("atMost", a, b),
  ">=": (g, a, b) => g.each("atMost", b, a),
  "==": (g, a, b) => g.each("equal", a, b),
  "!=": (g, a, b) => g.not(g.each("equal", a, b)),
  "&&": (g, a, b) => g.each("select", a, g.not(g.not(b)), 0),
  "||": (g, a, b) => g.each("select", a, 1, g.not(g.not(b))),
};
const COMPARISONS = ["<", ">", "<=", ">="];

/** What people write who come from Python, MATLAB or a page of maths. */
const HABITS: readonly [RegExp, string][] = [
  [/^(and\b|&(?!&))/, "write && for and"],
  [/^(or\b|\|(?!\|))/, "write || for or"],
  [/^if\b/, "write condition ? a : b"],
  [/^\^/, "write ** for a power"],
  [/^\*\*/, "put a power with a sign in brackets: -(x ** 2) or (-x) ** 2"],
  [/^=/, "write == to compare"],
  [/^[‘’“”]/, "write straight quotes"],
  [/^[−–]/, "write - for minus"],
];

/** The named values in reach. One that is undefined has a fault, which has been reported. */
export type Scope = ReadonlyMap<string, Value | undefined>;

/** Thrown for an expression that only depends on a faulty one. */
export class AlreadyReported extends Error {}

const faultAt = (at: number, message: string) => new ExpressionFault(message, at);

function unexpected(text: string, at: number): ExpressionFault {
  const rest = text.slice(at).trimStart();
  if (rest === "") return faultAt(text.length, "the expression ends too soon");
  const afterNot = /\bnot\s*$/.test(text.slice(0, at)) ? "write ! for not" : undefined;
  const advice = afterNot ?? HABITS.find(([habit]) => habit.test(rest))?.[1];
  const found = `unexpected ${show(/^\w+|^\*\*|^./su.exec(rest)?.[0])}`;
  return faultAt(text.length - rest.length, advice ? `${found}; ${advice}` : found);
}

function parse(text: string): AnyNode {
  let tree: AnyNode;
  try {
    tree = parseExpressionAt(text, 0, { ecmaVersion: 2016, preserveParens: true });
  } catch (error) {
    const { pos = 0, message } = error as SyntaxError & { pos?: number };
    throw message.startsWith("Unterminated string")
      ? faultAt(pos, "this quote is never closed")
      : unexpected(text, pos);
  }
  if (text.slice(tree.end).trim() !== "") throw unexpected(text, tree.end);
  return tree;
}

/** Throws an `ExpressionFault` that has its place. */
export function compileExpression(text: string, graph: WorldGraph, scope: Scope): Value {
  return new Compiler(text, graph, scope).value(parse(text));
}

class Compiler {
  private depth = 0;

  constructor(
    private readonly text: string,
    private readonly graph: WorldGraph,
    private readonly scope: Scope,
  ) {}

  value(node: AnyNode): Value {
    return placed(node.start, () => {
      if (++this.depth > MAX_DEPTH) {
        throw new ExpressionFault(`it nests deeper than ${MAX_DEPTH} operations`);
      }
      const value = this.read(node);
      this.depth--;
      if (this.graph.nodes.length <= MAX_NODES && value.length <= MAX_COMPONENTS) return value;
      const limits = `${MAX_NODES} operations, and ${MAX_COMPONENTS} components in a vector`;
      throw new ExpressionFault(`the task is too large; the limits are ${limits}`);
    });
  }

  private read(node: AnyNode): Value {
    const { graph: g, text } = this;
    switch (node.type) {
      case "ParenthesizedExpression":
        return this.value(node.expression);
      case "Literal":
        // JavaScript reads 010 as octal.
        if (/^0\d+$/.test(node.raw ?? "")) return g.of(Number(node.raw));
        if (["number", "boolean"].includes(typeof node.value)) return g.of(Number(node.value));
        throw new ExpressionFault(`found ${node.raw}; expected a number, or a function of a name`);
      case "Identifier":
        return this.named(node.name);
      case "ArrayExpression":
        return node.elements.flatMap((item) => this.value(item ?? this.refuse(node.start + 1)));
      case "MemberExpression":
        return this.components(node);
      case "CallExpression":
        return this.call(node);
      case "ConditionalExpression":
        return g.each(
          "select",
          ...[node.test, node.consequent, node.alternate].map(this.value, this),
        );
      case "UnaryExpression":
        if (node.operator === "!") return g.not(this.value(node.argument));
        if (node.operator === "-") return g.subtract(0, this.value(node.argument));
        return node.operator === "+" ? this.value(node.argument) : this.refuse(node.start);
      case "BinaryExpression":
      case "LogicalExpression": {
        const { left, right, operator } = node;
        const at = text.indexOf(operator, left.end);
        const apply = OPERATORS[operator.replace(/^([=!]=)=$/, "$1")] ?? this.refuse(at);
        const isChain = left.type === "BinaryExpression" && COMPARISONS.includes(left.operator);
        if (isChain && COMPARISONS.includes(operator)) {
          throw faultAt(at, "comparisons cannot be chained; write a < b && b < c");
        }
        const [a, b] = [this.value(left), this.value(right)];
        return placed(at, () => apply(g, a, b));
      }
      case "AssignmentExpression":
        return this.refuse(node.left.end);
      case "SequenceExpression":
        throw faultAt(
          node.expressions[0].end,
          "unexpected comma; write 0.5 for a half, and [a, b] for a vector",
        );
      default:
        return this.refuse(node.start);
    }
  }

  private refuse(at: number): never {
    throw unexpected(this.text, at);
  }

  private named(name: string): Value {
    const { scope } = this;
    if (scope.has(name)) {
      const value = scope.get(name);
      if (value) return value;
      throw new AlreadyReported();
    }
    const source = OF_NAMES.get(name);
    if (source && WHOLE_VECTORS.includes(name)) return source.apply(this.graph);
    const usage = (source ?? OF_VALUES.get(name))?.usage;
    if (usage) throw new ExpressionFault(`${name} is a function; write ${usage}`);
    const what = "earlier measure, parameter or target";
    throw new ExpressionFault(unknown(what, name, [...scope.keys(), ...WHOLE_VECTORS]));
  }

  /** `v[2]`, `v.z` or `v.xy`. */
  private components({ object, property, computed }: MemberExpression): Value {
    const vector = this.value(object);
    const fault = (text: string) => faultAt(property.start, `${shapeOf(vector)} has ${text}`);
    if (computed) {
      const [first, ...more] = this.value(property);
      const index = this.graph.valueOf(first ?? this.refuse(property.start));
      if (index !== undefined && more.length === 0 && index in vector) return [vector[index]];
      throw fault(`the indices 0 to ${vector.length - 1}, which must be constants`);
    }
    if (vector.length < 2) throw fault("no components");
    const letters = vector.length === 4 ? "wxyz" : "xyz".slice(0, vector.length);
    const name = this.text.slice(property.start, property.end);
    const indices = Array.from(name, (letter) => letters.indexOf(letter));
    if (!indices.includes(-1)) return indices.map((index) => vector[index]);
    throw fault(`no component ${show(name)}; it has ${[...letters].join(", ")}`);
  }

  private call({ callee, arguments: given }: CallExpression): Value {
    const name = this.text.slice(callee.start, callee.end);
    const source = OF_NAMES.get(name);
    if (source) {
      checkCount(source, given.length);
      return source.apply(this.graph, ...given.map((node) => this.reference(node)));
    }
    const definition = OF_VALUES.get(name);
    if (!definition) throw new ExpressionFault(unknown("function", name, FUNCTION_NAMES));
    checkCount(definition, given.length);
    const values = given.map((node) => this.value(node));
    try {
      return definition.apply(this.graph, ...values);
    } catch (error) {
      if (error instanceof ExpressionFault)
        error.message = `in ${definition.usage}, ${error.message}`;
      throw error;
    }
  }

  private reference(node: AnyNode): Reference {
    const value = node.type === "Literal" && node.value;
    if (typeof value === "string" || typeof value === "number")
      return { name: value, at: node.start };
    const example = node.type === "Identifier" ? `: '${node.name}'` : "";
    throw faultAt(node.start, `expected a name in quotes${example}`);
  }
}

function checkCount({ usage }: Definition<unknown>, count: number): void {
  const parameters = usage
    .slice(usage.indexOf("(") + 1, -1)
    .split(", ")
    .filter(Boolean);
  const least = parameters.filter((each) => !/[?…]/.test(each)).length;
  if (count >= least && (count <= parameters.length || usage.includes("…"))) return;
  throw new ExpressionFault(`found ${count} argument${count === 1 ? "" : "s"}; expected ${usage}`);
}

/** Gives a fault that has no place yet this one. */
function placed<T>(at: number, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (error instanceof ExpressionFault) error.at ??= at;
    throw error;
  }
}
