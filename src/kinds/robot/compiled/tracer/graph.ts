/**
 * What a trace records. Plain TypeScript is run once on stand-ins for numbers, and each operation that
 * cannot be done at once becomes a statement of the open block. A stand-in holds four worlds' numbers.
 */

export type Sort = "float" | "mask" | "pointer";

/** A plain number or truth is the same in all lanes, and is known while tracing. */
export type Value = number | Node<"float">;
export type Mask = boolean | Node<"mask">;
export type Pointer = Node<"pointer">;
export type Operand = number | boolean | Node;

export type Arithmetic =
  | ("add" | "sub" | "mul" | "div" | "neg" | "abs" | "sqrt" | "floor" | "round")
  | ("min" | "max" | "strictMin" | "strictMax" | "powerOfTwo" | "exponent")
  | ("less" | "atMost" | "equal" | "and" | "andNot" | "or" | "not" | "select");

/**
 * A `load` sees memory as it is at that point. A `read` is of memory that does not change while its
 * pointer is in use, so it can be done at any time. The rest point at records.
 */
export type Operation = Arithmetic | "load" | "read" | "first" | "last" | "cursor" | "next";

/** Room for one value, in the workspace or in each record of a list. */
export class Place {
  /** Bytes from the start of the workspace or the record. Only a live place gets one. */
  offset = -1;
  isLive = false;
  readonly stores: Store[] = [];
  /** The node that is stored here as soon as it is known. */
  source?: Node;
  /** For a column of a table: what each record holds, or points at. */
  column?: readonly (number | Place)[];
  /** What it holds from the start, in every lane. */
  constant?: number;

  constructor(
    readonly sort: Sort | "scalar",
    readonly records?: Records,
  ) {
    (records ?? current()).places.push(this);
  }
}

/** Records of one layout, side by side. */
export class Records {
  readonly places: Place[] = [];
  offset = -1;
  stride = 0;

  constructor(
    readonly capacity: number,
    /** Whether they are filled in while tracing, and not by the code. */
    readonly isTable: boolean,
  ) {
    current().records.push(this);
  }
}

export class Node<S extends Sort = Sort> {
  readonly kind = "node";
  readonly id = current().count();
  readonly block = current().block;
  isLive = false;
  /** Where it is kept for the code that cannot have it in a register. */
  slot?: Place;

  constructor(
    readonly sort: S,
    readonly operation: Operation,
    readonly operands: readonly Operand[],
    /** What a `load` or `read` names, unless its pointer says all; or what a pointer runs through. */
    public subject?: Place | Records,
  ) {
    this.block.statements.push(this);
  }
}

export interface Store {
  readonly kind: "store";
  readonly block: Block;
  readonly place?: Place;
  /** The value, then any pointer. */
  readonly operands: readonly Operand[];
  isLive: boolean;
}

/**
 * `when` runs its body if any lane of its operand is set, and `repeat` until none is. `each` runs it for
 * every record up to its operand; the body starts with its `cursor`.
 */
export interface Control {
  readonly kind: "when" | "repeat" | "each" | "call";
  readonly block: Block;
  readonly body: Block;
  readonly operands: readonly Operand[];
  isLive: boolean;
}

export type Statement = Node | Store | Control;

export class Block {
  statements: Statement[] = [];
  /** The statements that run it. */
  readonly callers: Control[] = [];
  /** The lanes in which its stores count. */
  mask: Mask = true;
  isOpen = true;
}

export class TraceTooLarge extends Error {}

export class Trace {
  readonly places: Place[] = [];
  readonly records: Records[] = [];
  /** The stores that count even if no traced code reads them back. */
  readonly effects: Store[] = [];
  readonly shared = new Map<string, Node>();
  readonly constants = new Map<string, Place>();
  block = new Block();
  nodes = 0;

  constructor(private readonly maxNodes: number) {}

  count(): number {
    if (this.nodes === this.maxNodes) throw new TraceTooLarge();
    return this.nodes++;
  }
}

let running: Trace | undefined;

export function current(): Trace {
  if (!running) throw new Error("Traced values can only be used while a trace is running.");
  return running;
}

export function record<T>(trace: Trace, work: () => T): T {
  const outer = running;
  running = trace;
  try {
    return work();
  } finally {
    running = outer;
  }
}

function checkScope(operands: readonly Operand[]): void {
  for (const operand of operands) {
    if (typeof operand === "object" && !operand.block.isOpen)
      throw new Error("A traced value was used outside the block that made it.");
  }
}

/** A node that equals one which is still in scope is that one. */
export function node<S extends Sort>(sort: S, operation: Arithmetic, ...operands: Operand[]) {
  let key: string = operation;
  for (const operand of operands)
    key += typeof operand === "object" ? `#${operand.id}` : ` ${operand}`;
  const { shared } = current();
  const known = shared.get(key);
  if (known?.block.isOpen) return known as Node<S>;
  checkScope(operands);
  const made = new Node(sort, operation, operands);
  shared.set(key, made);
  return made;
}

export function slotOf(source: Node): Place {
  source.slot ??= Object.assign(new Place(source.sort), { source });
  return source.slot;
}

export function constantPlace(sort: "scalar" | "float", value: number): Place {
  const constant = Math.fround(value);
  const { constants } = current();
  const key = `${sort} ${constant}`;
  const place = constants.get(key) ?? Object.assign(new Place(sort), { constant });
  constants.set(key, place);
  return place;
}

export function store(value: Operand, place?: Place, pointer?: Pointer): void {
  const { block, effects } = current();
  const operands = pointer ? [value, pointer] : [value];
  checkScope(operands);
  const statement: Store = { kind: "store", block, place, operands, isLive: false };
  block.statements.push(statement);
  // A place that has its offset already is the host's, and one behind a pointer could be any.
  (place && place.offset < 0 ? place.stores : effects).push(statement);
}

/** Traces `body` into a block of its own, which starts with the open block's mask. */
export function inBlock<T>(body: (block: Block) => T): [Block, T] {
  const trace = current();
  const outer = trace.block;
  const block = new Block();
  block.mask = outer.mask;
  trace.block = block;
  const result = body(block);
  block.isOpen = false;
  trace.block = outer;
  return [block, result];
}

export function control(kind: Control["kind"], body: Block, ...operands: Operand[]): void {
  const { block } = current();
  const statement: Control = { kind, block, body, operands, isLive: false };
  block.statements.push(statement);
  body.callers.push(statement);
}
