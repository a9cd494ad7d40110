/**
 * A task as a graph of operations on single numbers. Vectors and names are gone by then, and nothing
 * in it is particular to an engine: one only has to supply the inputs.
 */
import { atan2, cos, exp, log, pow, sin } from "../../../core/math.js";
import type { Field } from "../state.js";

/** What an engine works out from a state, under the names that MuJoCo's `mjData` has for it. */
export type Derived =
  | "xpos"
  | "xquat"
  | "site_xpos"
  | "site_xquat"
  | "geom_xpos"
  | "geom_xquat"
  | "subtree_com"
  | "subtree_linvel"
  | "cvel"
  | "actuator_force"
  | "energy"
  | "sensordata";

/** m. */
export const MAX_CLEARANCE = 10;

/** Lists of geoms. Without `others`, any geom counts. */
export interface GeomQuery {
  readonly from: "touching" | "contact_force" | "clearance";
  readonly geoms: readonly number[];
  readonly others?: readonly number[];
}

export type Input =
  | { readonly from: "state"; readonly field: Field; readonly index: number }
  /** The seconds since the task was last evaluated: a frame after a step, and else 0. */
  | { readonly from: "elapsed" }
  | {
      readonly from: "engine";
      readonly array: Derived;
      readonly index: number;
      readonly needsForces?: boolean;
    }
  | GeomQuery;

/** A truth is 1 or 0, and any number but 0 is true. */
export const OPERATIONS = {
  add: (a: number, b: number) => a + b,
  subtract: (a: number, b: number) => a - b,
  multiply: (a: number, b: number) => a * b,
  divide: (a: number, b: number) => a / b,
  select: (test: number, a: number, b: number) => (test !== 0 ? a : b),
  less: (a: number, b: number) => Number(a < b),
  atMost: (a: number, b: number) => Number(a <= b),
  equal: (a: number, b: number) => Number(a === b),
  min: (a: number, b: number) => Math.min(a, b),
  max: (a: number, b: number) => Math.max(a, b),
  abs: Math.abs,
  sign: Math.sign,
  floor: Math.floor,
  sqrt: Math.sqrt,
  sin,
  cos,
  exp,
  log,
  atan2,
  pow,
} satisfies Record<string, (a: number, b: number, c: number) => number>;
export type Operation = keyof typeof OPERATIONS;

/** An index into `Graph.nodes`. A node comes after its operands. */
export type NodeId = number;

export const nodesOf = (outputs: readonly { node: NodeId }[]): NodeId[] =>
  outputs.map(({ node }) => node);

export type Node =
  | { readonly constant: number }
  | { readonly input: Input }
  | { readonly operation: Operation; readonly operands: readonly NodeId[] };

/** Equal nodes are made once, and operations on constants are done at once. */
export class Graph {
  readonly nodes: Node[] = [];
  private readonly known = new Map<string, NodeId>();

  constant(constant: number): NodeId {
    return this.intern(String(constant), { constant: constant + 0 });
  }

  input(input: Input): NodeId {
    return this.intern(JSON.stringify(input), { input });
  }

  apply(operation: Operation, ...operands: NodeId[]): NodeId {
    const values = operands.map((id) => this.valueOf(id));
    if (values.includes(undefined))
      return this.intern(`${operation} ${operands}`, { operation, operands });
    const [a, b, c] = values as number[];
    return this.constant(OPERATIONS[operation](a, b, c));
  }

  /** Undefined unless the node is a constant. */
  valueOf(id: NodeId): number | undefined {
    const node = this.nodes[id];
    return "constant" in node ? node.constant : undefined;
  }

  /** The nodes that `outputs` depend on, in order. */
  needed(outputs: readonly NodeId[]): NodeId[] {
    const needed = new Set(outputs);
    for (let id = this.nodes.length - 1; id >= 0; id--) {
      const node = this.nodes[id];
      if (needed.has(id) && "operands" in node) for (const each of node.operands) needed.add(each);
    }
    return [...needed].sort((a, b) => a - b);
  }

  inputsOf(outputs: readonly NodeId[]): Input[] {
    const nodes = this.needed(outputs).map((id) => this.nodes[id]);
    return nodes.flatMap((node) => ("input" in node ? [node.input] : []));
  }

  private intern(key: string, node: Node): NodeId {
    const id = this.known.get(key) ?? this.nodes.push(node) - 1;
    this.known.set(key, id);
    return id;
  }
}
