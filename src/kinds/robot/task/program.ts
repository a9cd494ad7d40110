/** Evaluates a part of a graph, in double precision and with the portable maths. */
import type { Fault } from "../inspection.js";
import type { Layout, RobotState } from "../state.js";
import { type Graph, type Input, type NodeId, OPERATIONS } from "./graph.js";

const NAMES = Object.keys(OPERATIONS);
const FUNCTIONS: ((a: number, b: number, c: number) => number)[] = Object.values(OPERATIONS);
const [ADD, SUBTRACT, MULTIPLY] = ["add", "subtract", "multiply"].map((name) =>
  NAMES.indexOf(name),
);
/** An instruction is the operation, the register of its result, and those of three operands. */
const WIDTH = 5;

export type EngineInput = Exclude<Input, { from: "state" | "elapsed" }>;

/** Writes some inputs, in order, for the world that its engine holds. */
export type InputReader = (values: Float64Array) => Fault | undefined;

export class Program {
  /** The outputs of the last run that had no fault. */
  readonly results: Float64Array;
  /** The engine's inputs come first. */
  private readonly registers: Float64Array;
  private readonly code: Int32Array;
  private readonly outputs: Int32Array;
  /** Pairs of a register and an index into the state. */
  private readonly fromState: Int32Array;
  private readonly elapsed: number;
  private readonly readInputs?: InputReader;

  constructor(
    graph: Graph,
    outputs: readonly NodeId[],
    layout: Layout,
    readerOf: (inputs: EngineInput[]) => InputReader,
  ) {
    const needed = graph.needed(outputs);
    const fromEngine = new Map<NodeId, EngineInput>();
    for (const id of needed) {
      const node = graph.nodes[id];
      if (!("input" in node) || node.input.from === "state" || node.input.from === "elapsed")
        continue;
      fromEngine.set(id, node.input);
    }
    const order = [...new Set([...fromEngine.keys(), ...needed])];
    const registerOf = new Map(order.map((id, register) => [id, register]));
    const at = (id: NodeId): number => registerOf.get(id) ?? 0;
    const code: number[] = [];
    const fromState: number[] = [];
    // One spare register takes `elapsed` if nothing reads it.
    this.registers = new Float64Array(order.length + 1);
    this.elapsed = order.length;
    for (const [register, id] of order.entries()) {
      const node = graph.nodes[id];
      if ("constant" in node) this.registers[register] = node.constant;
      else if ("operation" in node) {
        const [a, b, c] = node.operands;
        code.push(NAMES.indexOf(node.operation), register, at(a), at(b), at(c));
      } else if (node.input.from === "state") {
        fromState.push(register, layout[node.input.field].first + node.input.index);
      } else if (node.input.from === "elapsed") this.elapsed = register;
    }
    this.code = Int32Array.from(code);
    this.fromState = Int32Array.from(fromState);
    this.outputs = Int32Array.from(outputs, at);
    this.results = new Float64Array(outputs.length);
    if (fromEngine.size > 0) this.readInputs = readerOf([...fromEngine.values()]);
  }

  /** The engine must hold the same world. */
  run(state: RobotState, elapsed = 0): Fault | undefined {
    const { registers: r, code, fromState, outputs, results } = this;
    const fault = this.readInputs?.(r);
    if (fault) return fault;
    r[this.elapsed] = elapsed;
    for (let i = 0; i < fromState.length; i += 2) r[fromState[i]] = state[fromState[i + 1]];
    for (let i = 0; i < code.length; i += WIDTH) {
      const operation = code[i];
      const a = r[code[i + 2]];
      const b = r[code[i + 3]];
      // These three are most of any task, and a call would cost several times as much.
      if (operation === MULTIPLY) r[code[i + 1]] = a * b;
      else if (operation === ADD) r[code[i + 1]] = a + b;
      else if (operation === SUBTRACT) r[code[i + 1]] = a - b;
      else r[code[i + 1]] = FUNCTIONS[operation](a, b, r[code[i + 4]]);
    }
    for (let i = 0; i < outputs.length; i++) results[i] = r[outputs[i]];
    return undefined;
  }
}
