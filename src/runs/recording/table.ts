/**
 * Rows of named plain values, stored column by column so that they compress well. While a column's
 * shape stays the same, each 32-bit word of its numbers is stored as the difference from the row
 * before, and the words are split into four planes of bytes: in smooth motion the upper planes are
 * nearly all zeros.
 */
import * as z from "zod";
import { joinBytes, keySchema } from "../../core/bundle.js";
import { arrayOf } from "../state.js";
import { append, fill, type Repeat, repeatSchema, sizeOf } from "./shapes.js";

/** The most numbers, texts, lists and objects in one value. It bounds what a damaged file can allocate. */
const MAX_PARTS = 1 << 22;

export type Row = Record<string, unknown>;

export const tableSchema = z.object({
  columns: z.array(
    z.object({ name: keySchema, type: z.enum(["f32", "f64"]), shapes: z.array(repeatSchema) }),
  ),
  planes: arrayOf<Uint8Array>(Uint8Array),
});
type StoredTable = z.output<typeof tableSchema>;
type StoredColumn = StoredTable["columns"][number];

/** Visits each run of rows that have one shape. `width` is words per row. Returns the words in all. */
function eachRun(
  { type, shapes }: StoredColumn,
  visit: (start: number, rows: number, width: number) => void,
): number {
  let start = 0;
  for (const [rows, shape] of shapes) {
    const width = sizeOf(shape) * (type === "f64" ? 2 : 1);
    visit(start, rows, width);
    start += rows * width;
  }
  return start;
}

function toPlanes(column: StoredColumn, words: Int32Array): Uint8Array {
  const planes = new Uint8Array(4 * words.length);
  eachRun(column, (start, rows, width) => {
    for (let place = 0, to = start; place < width; place++) {
      for (let row = 0, before = 0; row < rows; row++, to++) {
        const word = words[start + row * width + place];
        const change = (word - before) | 0;
        // Zigzag: 0, −1, 1, −2… become 0, 1, 2, 3…
        const code = (change << 1) ^ (change >> 31);
        for (let byte = 0; byte < 4; byte++) planes[byte * words.length + to] = code >> (8 * byte);
        before = word;
      }
    }
  });
  return planes;
}

function fromPlanes(column: StoredColumn, planes: Uint8Array): Float32Array | Float64Array {
  const words = new Int32Array(planes.length / 4);
  eachRun(column, (start, rows, width) => {
    for (let place = 0, from = start; place < width; place++) {
      for (let row = 0, word = 0; row < rows; row++, from++) {
        let code = 0;
        for (let byte = 0; byte < 4; byte++)
          code |= planes[byte * words.length + from] << (8 * byte);
        word = (word + ((code >>> 1) ^ -(code & 1))) | 0;
        words[start + row * width + place] = word;
      }
    }
  });
  return column.type === "f32" ? new Float32Array(words.buffer) : new Float64Array(words.buffer);
}

export class TableWriter {
  rows = 0;
  /** Numbers held so far. */
  size = 0;
  private readonly columns = new Map<string, { shapes: Repeat[]; numbers: number[] }>();

  add(row: Row): void {
    for (const name in row) {
      if (this.columns.has(name) || row[name] === undefined) continue;
      this.columns.set(name, { shapes: this.rows > 0 ? [[this.rows, "absent"]] : [], numbers: [] });
    }
    this.rows++;
    this.size = 0;
    for (const [name, { shapes, numbers }] of this.columns) {
      append(shapes, row[name], numbers);
      this.size += numbers.length;
    }
  }

  finish(): StoredTable {
    const planes: Uint8Array[] = [];
    const columns = Array.from(this.columns, ([name, { shapes, numbers }]) => {
      const isSingle = numbers.every((value) => Object.is(Math.fround(value), value));
      const column: StoredColumn = { name, type: isSingle ? "f32" : "f64", shapes };
      const { buffer } = isSingle ? new Float32Array(numbers) : new Float64Array(numbers);
      planes.push(toPlanes(column, new Int32Array(buffer)));
      return column;
    });
    return { columns, planes: joinBytes(planes) };
  }
}

interface Column {
  name: string;
  numbers: Float32Array | Float64Array;
  /** For each row, its shape and where its numbers start. */
  cells: { shape: Repeat[1]; start: number }[];
}

export class Table {
  private readonly columns: Column[];

  /** Throws if the table contradicts itself, before it allocates by any size that it states. */
  constructor({ columns, planes }: StoredTable, rows: number) {
    let at = 0;
    this.columns = columns.map((column) => {
      const end = at + 4 * eachRun(column, () => {});
      const isSound =
        end <= planes.length &&
        column.shapes.reduce((sum, [count]) => sum + count, 0) === rows &&
        column.shapes.every(([, shape]) => sizeOf(shape, 1) <= MAX_PARTS);
      if (!isSound) throw new RangeError(`The column ${column.name} does not fit its table.`);
      const cells: Column["cells"] = [];
      let start = 0;
      for (const [count, shape] of column.shapes) {
        const size = sizeOf(shape);
        for (let i = 0; i < count; i++, start += size) cells.push({ shape, start });
      }
      const numbers = fromPlanes(column, planes.subarray(at, end));
      at = end;
      return { name: column.name, numbers, cells };
    });
  }

  /** With `only`, it has no other column than that. */
  row(index: number, only?: string): Row {
    const row: Row = {};
    for (const { name, numbers, cells } of this.columns) {
      if (only !== undefined && name !== only) continue;
      let { shape, start } = cells[index];
      if (shape !== "absent") row[name] = fill(shape, () => numbers[start++]);
    }
    return row;
  }
}
