/** Builds a kernel's workspace from the structs that the kernel itself declares. */
import { wholeLines } from "../../threads/memory.js";

type FieldType = "Floats" | "Ints" | "Mask" | "Q16" | "Factor" | "f32" | "i32" | "bool" | "pointer";

export interface Struct {
  readonly size: number;
  readonly fields: Readonly<Record<string, { readonly offset: number; readonly type: FieldType }>>;
}

/** A wide field takes one value for all lanes; a float one may instead take one for each. */
type ValueOf<Type> = Type extends "Mask" | "bool"
  ? boolean
  : Type extends "Floats"
    ? number | readonly number[]
    : number;

export type Values<S extends Struct> = {
  readonly [Name in keyof S["fields"]]?: ValueOf<S["fields"][Name]["type"]>;
};

const LIST_HEADER = 16;

const itemOf = ({ size }: Struct, list: number, i: number): number => list + LIST_HEADER + i * size;

/** A kernel's `List`: its address, and that of each item. */
export interface Items {
  readonly struct: Struct;
  readonly list: number;
  readonly at: readonly number[];
}

/** Addresses count from the image's start. Each thread gets a copy, with its pointers moved. */
export class Image {
  private words = new Int32Array(1024);
  private floats = new Float32Array(this.words.buffer);
  /** The words that hold pointers. */
  private readonly pointers = new Set<number>();
  private filled = 0;
  private scratch = 0;

  get bytes(): number {
    return wholeLines(this.filled + this.scratch);
  }

  /** Fields that are left out are zero. */
  add<S extends Struct>(struct: S, values: Values<S> = {}): number {
    const address = this.take(struct.size);
    this.set(struct, address, values);
    return address;
  }

  set<S extends Struct>(struct: S, address: number, values: Values<S>): void {
    for (const [name, given] of Object.entries(values)) {
      const value = Number(given);
      const { offset, type } = struct.fields[name];
      const word = (address + offset) >> 2;
      if (Array.isArray(given)) this.floats.set(given, word);
      else if (type === "Floats") this.floats.fill(value, word, word + 4);
      else if (type === "Ints") this.words.fill(value, word, word + 4);
      else if (type === "Mask") this.words.fill(-value, word, word + 4);
      else if (type === "Q16") this.doubles(word).fill(value);
      else if (type === "Factor") this.doubles(word).fill(value / 65536);
      else if (type === "bool") new Uint8Array(this.words.buffer)[address + offset] = value;
      else if (type === "f32") this.floats[word] = value;
      else this.words[word] = value;
      if (type === "pointer") this.pointers.add(word);
    }
  }

  /** A kernel's `List`: these items, or so many that are zero. */
  list<S extends Struct>(struct: S, items: readonly Values<S>[] | number): number {
    const [length, given] = typeof items === "number" ? [items, []] : [items.length, items];
    const list = this.take(LIST_HEADER + length * struct.size);
    this.words[list >> 2] = length;
    for (const [i, item] of given.entries()) this.set(struct, itemOf(struct, list, i), item);
    return list;
  }

  /** Like `list`, with the address of each item. */
  items<S extends Struct>(struct: S, items: readonly Values<S>[] | number): Items {
    const list = this.list(struct, items);
    const length = this.words[list >> 2];
    return { struct, list, at: Array.from({ length }, (_, i) => itemOf(struct, list, i)) };
  }

  /** A kernel's `Refs`: these addresses, or room for so many. */
  refs(addresses: readonly number[] | number): number {
    const length = typeof addresses === "number" ? addresses : addresses.length;
    const refs = this.take(4 + 4 * length);
    this.words[refs >> 2] = length;
    for (let i = 0; typeof addresses !== "number" && i < length; i++) {
      this.words[(refs >> 2) + 1 + i] = addresses[i];
      this.pointers.add((refs >> 2) + 1 + i);
    }
    return refs;
  }

  /** These integers, after their count. */
  integers(values: ArrayLike<number>): number {
    const address = this.refs(values.length);
    this.words.set(values, (address >> 2) + 1);
    return address;
  }

  /** Room for a list that only the kernel writes. It is never copied, so it must come last. */
  reserve(struct: Struct, capacity: number): number {
    const list = this.filled + this.scratch;
    this.scratch += LIST_HEADER + capacity * struct.size;
    return list;
  }

  /** Puts words that were laid out elsewhere at `bytes`, and then scratch, so it must come last. */
  append(words: Int32Array, pointers: readonly number[], scratch: number): void {
    this.filled = this.bytes;
    const first = this.take(words.byteLength) >> 2;
    this.words.set(words, first);
    for (const word of pointers) this.pointers.add(first + word);
    this.scratch = scratch;
  }

  install(memory: WebAssembly.Memory, address: number): void {
    const target = new Int32Array(memory.buffer, address, this.filled / 4);
    target.set(this.words.subarray(0, target.length));
    for (const word of this.pointers) target[word] += address;
  }

  private doubles(word: number): Float64Array {
    return new Float64Array(this.words.buffer, 4 * word, 2);
  }

  private take(bytes: number): number {
    if (this.scratch > 0) throw new Error("Nothing can be added to an image after its scratch.");
    const address = this.filled;
    this.filled += 16 * Math.ceil(bytes / 16);
    if (this.filled > this.words.byteLength) {
      const words = new Int32Array(this.filled / 2);
      words.set(this.words);
      this.words = words;
      this.floats = new Float32Array(words.buffer);
    }
    return address;
  }
}
