/** Transitions as NumPy's `.npz`: a zip of `.npy` files (format 1.0), none of which needs pickle. */
import { Zip, ZipDeflate } from "fflate";
import { bytesOf, joinBytes } from "../../core/bundle.js";
import { WorldforkError } from "../../core/errors.js";
import type { Transition, Transitions } from "./transitions.js";

/** A zip without the 64-bit extension ends here. */
const MAX_BYTES = 0xffffffff;
/** Rows that go to the compressor together. */
export const BATCH = 256;
/** A fixed date, so that one recording always gives the same bytes. */
const MODIFIED = new Date(2000, 0, 1);

const DTYPES = { "<f4": Float32Array, "<i4": Int32Array, "<u4": Uint32Array, "|b1": Uint8Array };

interface Column {
  name: string;
  dtype: keyof typeof DTYPES;
  /** Without one, the array has one dimension. */
  width?: number;
  read(row: Transition): ArrayLike<number>;
}

function columnsOf(
  { observations, actions, terms }: Transitions["names"],
  hasIntended: boolean,
): Column[] {
  const width = observations.length;
  const intended: Column = {
    ...{ name: "intended_actions", dtype: "<f4", width: actions.length },
    read: (row) => row.intended ?? row.action,
  };
  return [
    { name: "observations", dtype: "<f4", width, read: (row) => row.observation },
    { name: "actions", dtype: "<f4", width: actions.length, read: (row) => row.action },
    { name: "rewards", dtype: "<f4", read: (row) => [row.reward] },
    { name: "terms", dtype: "<f4", width: terms.length, read: (row) => row.terms },
    { name: "contacts", dtype: "<i4", read: (row) => [row.contacts] },
    { name: "terminals", dtype: "|b1", read: (row) => [Number(row.terminal)] },
    { name: "truncations", dtype: "|b1", read: (row) => [Number(row.truncated)] },
    { name: "next_observations", dtype: "<f4", width, read: (row) => row.nextObservation },
    { name: "frames", dtype: "<i4", read: (row) => [row.frame] },
    ...(hasIntended ? [intended] : []),
  ];
}

function npyHeader(dtype: string, shape: readonly number[]): Uint8Array {
  const sizes = shape.length === 1 ? `${shape[0]},` : shape.join(", ");
  const text = `{'descr': '${dtype}', 'fortran_order': False, 'shape': (${sizes}), }`;
  // With the ten bytes before it and its line feed, the text fills a multiple of 64 bytes.
  const padded = `${text.padEnd(64 * Math.ceil((text.length + 11) / 64) - 11)}\n`;
  const start = `\x93NUMPY\x01\x00${String.fromCharCode(padded.length & 255, padded.length >> 8)}`;
  return Uint8Array.from(start + padded, (letter) => letter.charCodeAt(0));
}

function npyOfTexts(texts: readonly string[]): Uint8Array {
  const letters = texts.map((text) => Array.from(text, (letter) => letter.codePointAt(0) ?? 0));
  const width = letters.reduce((most, { length }) => Math.max(most, length), 1);
  const data = new Uint32Array(texts.length * width);
  for (const [index, text] of letters.entries()) data.set(text, index * width);
  return joinBytes([npyHeader(`<U${width}`, [texts.length]), bytesOf(data)]);
}

/** A whole array, by its name. */
export type NamedArray = [name: string, npy: Uint8Array];

export function npyOf(dtype: keyof typeof DTYPES, values: readonly number[]): Uint8Array {
  return joinBytes([npyHeader(dtype, [values.length]), bytesOf(new DTYPES[dtype](values))]);
}

/** The arrays of one table of transitions. */
export class NpzTable {
  private readonly columns: Column[];

  constructor(
    private readonly names: Transitions["names"],
    private readonly dt: number,
    hasIntended: boolean,
  ) {
    this.columns = columnsOf(names, hasIntended);
  }

  /** At most. */
  get rowBytes(): number {
    return 4 * this.columns.reduce((sum, { width = 1 }) => sum + width, 0);
  }

  /** The bytes of each column. */
  pack(rows: readonly Transition[]): Uint8Array[] {
    return this.columns.map(({ dtype, width = 1, read }) => {
      const data = new DTYPES[dtype](rows.length * width);
      for (const [at, row] of rows.entries()) data.set(read(row), at * width);
      return bytesOf(data);
    });
  }

  /** The file, from `count` packed rows. The first array streams out; the others wait, compressed, for their turn. */
  async *pieces(
    count: number,
    packs: AsyncIterable<Uint8Array[]> | Iterable<Uint8Array[]>,
    more: readonly NamedArray[] = [],
  ): AsyncGenerator<Uint8Array> {
    const { columns, names } = this;
    if (count * this.rowBytes > MAX_BYTES) {
      const message = "These arrays would exceed the 4 GiB that an .npz file can hold.";
      throw new WorldforkError("LIMIT_EXCEEDED", message, { hint: "Export .csv or .jsonl." });
    }
    const output: Uint8Array[] = [];
    const zip = new Zip((error, piece) => {
      if (error) throw error;
      output.push(piece);
    });
    const add = (name: string, start: Uint8Array, isWhole = false): ZipDeflate => {
      const file = Object.assign(new ZipDeflate(`${name}.npy`, { level: 1 }), { mtime: MODIFIED });
      zip.add(file);
      file.push(start, isWhole);
      return file;
    };
    const files = columns.map(({ name, dtype, width }) =>
      add(name, npyHeader(dtype, width === undefined ? [count] : [count, width])),
    );
    for await (const pack of packs) {
      for (const [index, bytes] of pack.entries()) files[index].push(bytes);
      yield* output.splice(0);
    }
    for (const file of files) file.push(new Uint8Array(0), true);
    add("observation_names", npyOfTexts(names.observations), true);
    add("action_names", npyOfTexts(names.actions), true);
    add("term_names", npyOfTexts(names.terms), true);
    add("dt", joinBytes([npyHeader("<f8", []), bytesOf(Float64Array.of(this.dt))]), true);
    for (const [name, npy] of more) add(name, npy, true);
    zip.end();
    yield* output;
  }
}

export function npzPieces(transitions: Transitions): AsyncGenerator<Uint8Array> {
  const { recording, count, names, hasIntended, rows } = transitions;
  const table = new NpzTable(names, recording.setup.dt, hasIntended);
  async function* packs(): AsyncGenerator<Uint8Array[]> {
    const batch: Transition[] = [];
    for await (const row of rows) if (batch.push(row) === BATCH) yield table.pack(batch.splice(0));
    yield table.pack(batch);
  }
  return table.pieces(count, packs());
}
