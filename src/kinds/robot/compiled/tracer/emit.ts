/** Writes one function. Local 0 is the address of the workspace. */
import {
  type Arithmetic,
  type Block,
  type Control,
  constantPlace,
  type Node,
  type Operand,
  type Place,
  type Records,
  type Sort,
} from "./graph.js";
import * as wasm from "./wasm.js";

export class FunctionWriter {
  private readonly code: number[] = [];
  private readonly types: number[] = [];
  /** The nodes that a local holds at this point of the code. */
  private locals = new Map<Node, number>();

  constructor(private readonly functions: ReadonlyMap<Block, number>) {}

  write(body: Block): number[] {
    this.block(body);
    const locals = this.types.flatMap((type) => [1, type]);
    return wasm.leb(this.types.length).concat(locals, this.code, wasm.END);
  }

  private block({ statements }: Block): void {
    for (const statement of statements) {
      if (statement.kind === "node") this.define(statement);
      else if (statement.kind !== "store") this.control(statement);
      else this.store(statement.operands[0], statement.place, statement.operands[1]);
    }
  }

  private define(node: Node): void {
    if (node.operation !== "cursor" && node.operation !== "read") {
      this.compute(node);
      this.assign(wasm.LOCAL_SET, node);
    }
    if (node.slot?.isLive) this.store(node, node.slot);
  }

  private control({ kind, body, operands: [operand] }: Control): void {
    const { code } = this;
    if (kind === "call") {
      code.push(wasm.LOCAL_GET, 0, wasm.CALL, ...wasm.leb(this.functions.get(body) as number));
      return;
    }
    const outer = this.locals;
    this.locals = new Map(outer);
    if (kind === "when") {
      this.push(operand);
      code.push(...wasm.ANY_TRUE, wasm.IF, wasm.VOID);
      this.block(body);
    } else if (kind === "repeat") {
      code.push(wasm.LOOP, wasm.VOID);
      this.block(body);
      this.push(operand);
      code.push(...wasm.ANY_TRUE, wasm.BR_IF, 0);
    } else {
      const cursor = body.statements[0] as Node;
      const { offset, stride } = cursor.subject as Records;
      code.push(wasm.LOCAL_GET, 0, ...wasm.integer(offset), wasm.I32_ADD);
      const local = this.assign(wasm.LOCAL_TEE, cursor);
      this.push(operand);
      code.push(wasm.I32_NE, wasm.IF, wasm.VOID, wasm.LOOP, wasm.VOID);
      this.block(body);
      code.push(wasm.LOCAL_GET, ...local, ...wasm.integer(stride), wasm.I32_ADD);
      code.push(wasm.LOCAL_TEE, ...local);
      this.push(operand);
      code.push(wasm.I32_NE, wasm.BR_IF, 0, wasm.END);
    }
    code.push(wasm.END);
    this.locals = outer;
  }

  private push(operand: Operand): void {
    const { code } = this;
    if (typeof operand === "boolean" || operand === 0) code.push(...wasm.filled(operand ? 255 : 0));
    else if (typeof operand === "number") this.load("scalar", constantPlace("scalar", operand));
    else if (this.locals.has(operand))
      code.push(wasm.LOCAL_GET, ...wasm.leb(this.locals.get(operand) as number));
    else {
      if (operand.operation === "read") this.compute(operand);
      else this.load(operand.sort, operand.slot);
      this.assign(wasm.LOCAL_TEE, operand);
    }
  }

  private compute({ operation, operands, sort, subject }: Node): void {
    if (operation === "load" || operation === "read") {
      this.load(sort, subject as Place, operands[0]);
    } else if (operation === "first" || operation === "last" || operation === "next") {
      const { offset, stride, capacity } = subject as Records;
      const by = { first: offset, last: offset + stride * capacity, next: stride }[operation];
      this.address(operands[0]);
      this.code.push(...wasm.integer(by), wasm.I32_ADD);
    } else {
      for (const operand of operands) this.push(operand);
      this.code.push(...wasm.INSTRUCTIONS[operation as Arithmetic]);
    }
  }

  private address(pointer?: Operand): void {
    if (pointer) this.push(pointer);
    else this.code.push(wasm.LOCAL_GET, 0);
  }

  private load(sort: Sort | "scalar", place?: Place, pointer?: Operand): void {
    this.address(pointer);
    this.code.push(...wasm.LOADS[place?.sort ?? sort], ...wasm.leb(place?.offset ?? 0));
  }

  private store(value: Operand, place?: Place, pointer?: Operand): void {
    this.address(pointer);
    this.push(value);
    const instruction = wasm.STORES[place?.sort === "pointer" ? "pointer" : "vector"];
    this.code.push(...instruction, ...wasm.leb(place?.offset ?? 0));
  }

  /** Puts what is on the stack into a new local, and returns its encoded index. */
  private assign(instruction: number, node: Node): number[] {
    const index = this.types.push(node.sort === "pointer" ? wasm.I32 : wasm.V128);
    this.locals.set(node, index);
    this.code.push(instruction, ...wasm.leb(index));
    return wasm.leb(index);
  }
}
