/**
 * Loops over like things, such as a robot's feet, which share one copy of their code. Whatever all of
 * them have in common is folded into that code, and the rest is read from a record for each.
 */
import { Cell, when } from "./control.js";
import {
  constantPlace,
  control,
  current,
  inBlock,
  type Mask,
  Node,
  type Operand,
  Place,
  type Pointer,
  Records,
  type Sort,
  slotOf,
  store,
} from "./graph.js";
import { mapLeaves, shapeOf } from "./trees.js";

/** Gets the leaf of an item from the pointer to its record. */
class Recipe {
  private last?: { cursor: Pointer; leaf: unknown };

  constructor(private readonly make: (cursor: Pointer) => unknown) {}

  /** The same node each time, so that what is worked out from it is shared too. */
  at(cursor: Pointer): unknown {
    if (this.last?.cursor !== cursor) this.last = { cursor, leaf: this.make(cursor) };
    return this.last.leaf;
  }
}

/** Items of one shape. */
interface Group {
  readonly records: Records;
  /** An item whose leaves may be recipes, after the lanes that have it. */
  readonly template: unknown;
  /** Where the pointer to the end is kept, unless the records are a table. */
  readonly end?: Place;
}

const read = <S extends Sort>(sort: S, pointer: Pointer, place?: Place): Node<S> =>
  new Node(sort, "read", [pointer], place);

const isUniform = (column: readonly unknown[]): boolean =>
  column.every((leaf) => leaf === column[0]);

const sortOf = (column: readonly unknown[]): Sort =>
  column.find((leaf) => leaf instanceof Node)?.sort ??
  (typeof column[0] === "boolean" ? "mask" : "float");

/** Makes `recipeOf` answer alike for equal columns. */
function once(recipeOf: (column: readonly unknown[]) => unknown): typeof recipeOf {
  const ids = new Map<unknown, number>();
  const known = new Map<string, unknown>();
  const idOf = (leaf: unknown) => ids.get(leaf) ?? ids.set(leaf, ids.size).size - 1;
  return (column) => {
    const key = column.map(idOf).join();
    if (!known.has(key)) known.set(key, recipeOf(column));
    return known.get(key);
  };
}

function tableOf(items: readonly unknown[]): Group {
  const records = new Records(items.length, true);
  const placeOf = (leaf: unknown): Place => {
    if (leaf instanceof Cell) return leaf.place as Place;
    return leaf instanceof Node ? slotOf(leaf) : constantPlace("float", leaf as number);
  };
  const columnOf = once((column) => {
    const isPlain = column.every((leaf) => typeof leaf === "number");
    const place = new Place(isPlain ? "scalar" : "pointer", records);
    place.column = isPlain ? column : column.map(placeOf);
    return new Recipe((cursor) => {
      if (isPlain) return read("float", cursor, place);
      const pointer = read("pointer", cursor, place);
      return column[0] instanceof Cell
        ? new Cell(undefined, pointer)
        : read(sortOf(column), pointer);
    });
  });
  const item = mapLeaves(items, (column) => (isUniform(column) ? column[0] : columnOf(column)));
  return { records, template: [true, item] };
}

/** Adds records for the results of one item of `source`, whose own record `cursor` points at. */
function append(
  source: Group,
  cursor: Pointer,
  results: readonly [Mask, unknown][],
  end: Place,
): Group {
  const records = new Records(source.records.capacity * results.length, false);
  const fields: [Place, readonly unknown[]][] = [];
  // What the source's record holds is not copied: the new record points back at that one.
  const carry: (column: readonly unknown[]) => unknown = once((column) => {
    const [leaf] = column;
    const through = (pointer: Operand, make: (pointer: Pointer) => unknown) => {
      const recipe = carry([pointer]) as Recipe;
      return new Recipe((at) => make(recipe.at(at) as Pointer));
    };
    if (isUniform(column)) {
      if (leaf instanceof Cell && leaf.pointer)
        return through(leaf.pointer, (pointer) => new Cell(undefined, pointer));
      if (!(leaf instanceof Node) || leaf.id < cursor.id) return leaf;
      if (leaf.operation === "read")
        return through(leaf.operands[0], (at) => read(leaf.sort, at, leaf.subject as Place));
    }
    const place = new Place(sortOf(column), records);
    fields.push([place, column]);
    return new Recipe((at) => read(place.sort as Sort, at, place));
  });
  const item = mapLeaves(
    results.map(([, result]) => result),
    carry,
  );
  const lanes = new Place("mask", records);
  for (const [index, [mask]] of results.entries()) {
    when(mask, () => {
      const at = new Node("pointer", "load", [], end);
      store(current().block.mask, lanes, at);
      for (const [place, column] of fields)
        store((column[index] ?? column[0]) as Operand, place, at);
      store(new Node("pointer", "next", [at], records), end);
    });
  }
  return { records, template: [new Recipe((at) => read("mask", at, lanes)), item], end };
}

function loop<T, R>({ records, template, end }: Group, body: (item: T, cursor: Pointer) => R): R {
  const last = new Node("pointer", end ? "load" : "last", [], end ?? records);
  const [block, result] = inBlock(() => {
    const cursor = new Node("pointer", "cursor", [], records);
    const open = ([leaf]: readonly unknown[]) => (leaf instanceof Recipe ? leaf.at(cursor) : leaf);
    const [lanes, item] = mapLeaves([template], open) as [Mask, T];
    let result: R | undefined;
    when(lanes, () => {
      result = body(item, cursor);
    });
    return result as R;
  });
  control("each", block, last);
  return result;
}

/**
 * An item is plain data: its numbers, traced values and cells may differ from those of the others, and
 * anything else tells its shape. A body is traced once for each shape, and is masked by the lanes that
 * have the item. Each lane sees its own items in an order that is fixed.
 */
export class List<T> {
  private constructor(private readonly groups: readonly Group[]) {}

  static of<T>(items: readonly T[]): List<T> {
    const byShape = new Map<string, T[]>();
    for (const item of items) {
      const shape = shapeOf(item);
      if (!byShape.get(shape)?.push(item)) byShape.set(shape, [item]);
    }
    return new List([...byShape.values()].map(tableOf));
  }

  static join<T>(...lists: readonly List<T>[]): List<T> {
    return new List(lists.flatMap(({ groups }) => groups));
  }

  /** Whether it is known to have no items, ever. */
  get isEmpty(): boolean {
    return this.groups.length === 0;
  }

  forEach(body: (item: T) => void): void {
    for (const group of this.groups) loop(group, (item: T) => body(item));
  }

  /** Each result counts in the lanes of its mask. One that no lane has costs nothing from here on. */
  flatMap<R>(body: (item: T) => [Mask, R][]): List<R> {
    const groups = this.groups.flatMap((source) => {
      const end = new Place("pointer");
      const first = new Node("pointer", "first", []);
      store(first, end);
      return loop(source, (item: T, cursor) => {
        const results = body(item).filter(([mask]) => mask !== false);
        if (results.length === 0) return [];
        const group = append(source, cursor, results, end);
        first.subject = group.records;
        return [group];
      });
    });
    return new List(groups);
  }

  map<R>(body: (item: T) => R): List<R> {
    return this.flatMap((item) => [[true, body(item)]]);
  }

  filter(test: (item: T) => Mask): List<T> {
    return this.flatMap((item) => [[test(item), item]]);
  }
}
