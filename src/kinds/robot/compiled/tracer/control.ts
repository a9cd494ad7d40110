/**
 * Variables, branches, loops and calls. Four worlds share one path through the code, so a block runs
 * if any of them needs it, and its stores count only in the lanes of its mask. A lane's bits therefore
 * never depend on its neighbours.
 */
import { add, and, less, select } from "./arithmetic.js";
import {
  control,
  current,
  inBlock,
  type Mask,
  Node,
  node,
  Place,
  type Pointer,
  slotOf,
  store,
  type Value,
} from "./graph.js";
import { mapLeaves } from "./trees.js";

/** Turns −0 into 0. */
const unsigned = (value: Value): Value =>
  typeof value === "number" ? value + 0 : node("float", "add", value, 0);

/** A number that changes. It never holds −0, so adding 0 in the lanes outside a mask keeps their bits. */
export class Cell {
  constructor(
    readonly place?: Place,
    readonly pointer?: Pointer,
  ) {}

  get(): Value {
    return new Node("float", "load", this.pointer ? [this.pointer] : [], this.place);
  }

  /** In all lanes, whatever the mask: for a cell that only the open block uses from here on. */
  reset(value: Value): void {
    store(unsigned(value), this.place, this.pointer);
  }

  set(value: Value): void {
    store(select(current().block.mask, unsigned(value), this.get()), this.place, this.pointer);
  }

  add(value: Value): void {
    if (value === 0) return;
    store(add(this.get(), select(current().block.mask, value, 0)), this.place, this.pointer);
  }
}

/** Without a first value, it must be `reset` before anything else. */
export function variable(value?: Value): Cell {
  const cell = new Cell(new Place("float"));
  if (value !== undefined) cell.reset(value);
  return cell;
}

export const valuesOf = (cells: readonly Cell[]): Value[] => cells.map((cell) => cell.get());

export function write(
  cells: readonly Cell[],
  values: readonly Value[],
  how: "set" | "reset" = "set",
): void {
  for (const [i, cell] of cells.entries()) cell[how](values[i]);
}

/** A cell that the host has laid out, so many bytes into the workspace. */
export const cellAt = (offset: number): Cell =>
  new Cell(Object.assign(new Place("float"), { offset }));

export const maskAt = (offset: number): Mask =>
  new Node("mask", "load", [], Object.assign(new Place("mask"), { offset }));

export function when(condition: Mask, body: () => void): void {
  const outer = current().block.mask;
  const mask = and(outer, condition);
  if (mask === false) return;
  if (mask === outer) {
    body();
    return;
  }
  const [block] = inBlock((block) => {
    block.mask = mask;
    body();
  });
  control("when", block, mask);
}

/** Runs `body` at least once and at most `limit` times, in the lanes for which it last returned true. */
export function repeat(limit: number, body: () => Mask): void {
  if (limit === 1) {
    body();
    return;
  }
  const unfinished = new Place("mask");
  const rounds = variable(0);
  store(current().block.mask, unfinished);
  const [block, test] = inBlock((block) => {
    block.mask = new Node("mask", "load", [], unfinished);
    const goesOn = and(block.mask, body());
    const done = add(rounds.get(), 1);
    rounds.reset(done);
    const next = and(goesOn, less(done, limit));
    store(next, unfinished);
    return next;
  });
  control("repeat", block, test);
}

/**
 * Traces `body` once, and returns a function that calls that one copy of its code. It takes its
 * arguments from cells.
 */
export function routine<T>(body: () => T): () => T {
  const lanes = new Place("mask");
  const [block, result] = inBlock((block) => {
    block.mask = new Node("mask", "load", [], lanes);
    return body();
  });
  return () => {
    store(current().block.mask, lanes);
    control("call", block);
    // The next call overwrites the results, so these are copies.
    const copies = new Map<Node, Node>();
    return mapLeaves([result], ([leaf]) => {
      if (!(leaf instanceof Node)) return leaf;
      if (!copies.has(leaf)) copies.set(leaf, new Node(leaf.sort, "load", [], slotOf(leaf)));
      return copies.get(leaf);
    }) as T;
  };
}

/** The same for a function of plain data, whose arguments must have one shape and only numbers as leaves. */
export function shared<Arguments extends unknown[], T>(
  body: (...given: Arguments) => T,
): (...given: Arguments) => T {
  let made: { cells: unknown; call: () => T } | undefined;
  return (...given) => {
    if (!made) {
      const cells = mapLeaves([given], () => variable());
      const read = () => mapLeaves([cells], ([cell]) => (cell as Cell).get()) as Arguments;
      made = { cells, call: routine(() => body(...read())) };
    }
    mapLeaves([made.cells, given], ([cell, value]) => (cell as Cell).reset(value as Value));
    return made.call();
  };
}
