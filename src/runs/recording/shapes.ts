/**
 * Any plain data splits into a shape, which seldom changes from frame to frame, and the numbers that
 * fill it. That is how one format holds the motion of every kind of scene.
 */
import * as z from "zod";
import {
  ARRAY_TYPES,
  type ArrayType,
  arrayTypeSchema,
  keySchema,
  type TypedArray,
  typeOfArray,
} from "../../core/bundle.js";
import { isRecord } from "../../core/validate.js";

/** A run of consecutive values that have one shape. */
export type Repeat = [count: number, shape: Shape];

export type Shape =
  | "number"
  | "boolean"
  | "null"
  | "absent"
  | { text: string }
  | { array: ArrayType; length: number }
  | { list: Repeat[] }
  | { fields: [key: string, shape: Shape][] };

export const repeatSchema: z.ZodType<Repeat> = z.lazy(() => z.tuple([z.int().min(1), shapeSchema]));

const shapeSchema: z.ZodType<Shape> = z.union([
  z.object({ text: z.string() }),
  z.enum(["number", "boolean", "null", "absent"]),
  z.object({ array: arrayTypeSchema, length: z.int().min(0) }),
  z.object({ list: z.array(repeatSchema) }),
  z.object({ fields: z.array(z.tuple([keySchema, z.lazy(() => shapeSchema)])) }),
]);

function simpleShape(value: unknown): Shape {
  if (typeof value === "number") return "number";
  if (typeof value === "boolean") return "boolean";
  return value === null ? "null" : "absent";
}

function shapeOf(value: unknown): Shape {
  if (typeof value === "string") return { text: value };
  if (typeof value !== "object" || value === null) return simpleShape(value);
  const array = typeOfArray(value);
  if (array) return { array, length: (value as TypedArray).length };
  if (Array.isArray(value)) {
    const list: Repeat[] = [];
    for (const item of value) append(list, item, []);
    return { list };
  }
  return { fields: Object.entries(value).map(([key, field]) => [key, shapeOf(field)]) };
}

/** Adds a value's shape to `repeats`, and its numbers to `numbers`. */
export function append(repeats: Repeat[], value: unknown, numbers: number[]): void {
  const last = repeats.at(-1);
  const { length } = numbers;
  if (last && flatten(last[1], value, numbers)) {
    last[0]++;
    return;
  }
  numbers.length = length;
  const shape = shapeOf(value);
  flatten(shape, value, numbers);
  repeats.push([1, shape]);
}

/** Appends a value's numbers. Returns false, perhaps partway, if the value does not have this shape. */
function flatten(shape: Shape, value: unknown, numbers: number[]): boolean {
  if (typeof shape === "string") {
    if (shape === "number" || shape === "boolean") numbers.push(Number(value));
    const isSimple = value === null || (typeof value !== "object" && typeof value !== "string");
    return isSimple && shape === simpleShape(value);
  }
  if ("fields" in shape) {
    if (!isRecord(value) || ArrayBuffer.isView(value)) return false;
    let at = 0;
    for (const key in value) {
      const field = shape.fields[at++];
      if (field?.[0] !== key || !flatten(field[1], value[key], numbers)) return false;
    }
    return at === shape.fields.length;
  }
  if ("text" in shape) return value === shape.text;
  if ("array" in shape) {
    const array = value as TypedArray;
    if (typeOfArray(value) !== shape.array || array.length !== shape.length) return false;
    for (let i = 0; i < array.length; i++) numbers.push(array[i]);
    return true;
  }
  if (!Array.isArray(value)) return false;
  let at = 0;
  for (const [count, item] of shape.list) {
    for (let i = 0; i < count; i++) if (!flatten(item, value[at++], numbers)) return false;
  }
  return at === value.length;
}

/** How many numbers fill a shape. With `other` at 1, texts, lists and objects are counted too. */
export function sizeOf(shape: Shape, other = 0): number {
  if (typeof shape === "string") return shape === "number" || shape === "boolean" ? 1 : other;
  if ("text" in shape) return other;
  if ("array" in shape) return other + shape.length;
  if ("list" in shape) {
    return shape.list.reduce((sum, [count, item]) => sum + count * sizeOf(item, other), other);
  }
  return shape.fields.reduce((sum, [, field]) => sum + sizeOf(field, other), other);
}

/** The value that has this shape and the numbers that `next` gives. */
export function fill(shape: Shape, next: () => number): unknown {
  if (shape === "number") return next();
  if (shape === "boolean") return next() !== 0;
  if (typeof shape === "string") return shape === "null" ? null : undefined;
  if ("text" in shape) return shape.text;
  if ("array" in shape) {
    const array = new ARRAY_TYPES[shape.array](shape.length);
    for (let i = 0; i < array.length; i++) array[i] = next();
    return array;
  }
  if ("list" in shape) {
    const list: unknown[] = [];
    for (const [count, item] of shape.list) {
      for (let i = 0; i < count; i++) list.push(fill(item, next));
    }
    return list;
  }
  const record: Record<string, unknown> = {};
  for (const [key, field] of shape.fields) record[key] = fill(field, next);
  return record;
}
