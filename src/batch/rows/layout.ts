/** What the kinds share in laying out their rows and workspaces. */
import { type Image, itemOf, type Struct, type Values } from "./image.js";

/** The values that a word of a row may hold. */
export type Range = readonly [low: number, high: number];

export const WORD: Range = [-0x80000000, 0x7fffffff];
export const COUNT: Range = [0, 0x7fffffff];
export const within = (limit: number): Range => [-limit, limit];

/** A kernel's `List`: its address, and that of each item. */
export interface Items {
  readonly struct: Struct;
  readonly list: number;
  readonly at: readonly number[];
}

/** Like `Image.list`: these items, or so many that are zero. */
export function addItems<S extends Struct>(
  image: Image,
  struct: S,
  items: readonly Values<S>[] | number,
): Items {
  const list = image.list(struct, items);
  const length = typeof items === "number" ? items : items.length;
  return { struct, list, at: Array.from({ length }, (_, index) => itemOf(struct, list, index)) };
}
