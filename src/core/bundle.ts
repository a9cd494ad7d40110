/**
 * A bundle is JSON with typed arrays among its objects' fields, as bytes:
 *
 *   bundle = length of the text, the text `{ data, arrays: [[path, type, length]…] }`, the arrays
 */
import * as z from "zod";
import { isTypedAs } from "./arguments.js";
import { isRecord } from "./validate.js";

export const ARRAY_TYPES = {
  f64: Float64Array,
  f32: Float32Array,
  i32: Int32Array,
  u32: Uint32Array,
  i16: Int16Array,
  u16: Uint16Array,
  i8: Int8Array,
  u8: Uint8Array,
};
export type ArrayType = keyof typeof ARRAY_TYPES;
export type TypedArray = InstanceType<(typeof ARRAY_TYPES)[ArrayType]>;

const TYPE_NAMES = Object.keys(ARRAY_TYPES) as ArrayType[];
export const arrayTypeSchema = z.enum(TYPE_NAMES);
export const keySchema = z.string().refine((key) => key !== "__proto__");

export function typeOfArray(value: unknown): ArrayType | undefined {
  if (!ArrayBuffer.isView(value)) return undefined;
  return TYPE_NAMES.find((name) => isTypedAs(value, ARRAY_TYPES[name]));
}

export function joinBytes(parts: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

export const bytesOf = (array: ArrayBufferView): Uint8Array =>
  new Uint8Array(array.buffer, array.byteOffset, array.byteLength);

export const viewOf = (bytes: Uint8Array): DataView =>
  new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

export function writeBundle(content: object): Uint8Array {
  const arrays: [string[], ArrayType, number][] = [];
  const parts: Uint8Array[] = [];
  const strip = (value: unknown, path: string[]): unknown => {
    const type = typeOfArray(value);
    if (type) {
      arrays.push([path, type, (value as TypedArray).length]);
      parts.push(bytesOf(value as TypedArray));
      return undefined;
    }
    if (!isRecord(value)) return value;
    const fields = Object.entries(value).map(([key, field]) => [key, strip(field, [...path, key])]);
    return Object.fromEntries(fields);
  };
  const text = new TextEncoder().encode(JSON.stringify({ data: strip(content, []), arrays }));
  return joinBytes([bytesOf(Uint32Array.of(text.length)), text, ...parts]);
}

const textSchema = z.object({
  data: z.custom<Record<string, unknown>>(isRecord),
  arrays: z.array(z.tuple([z.array(keySchema).min(1), arrayTypeSchema, z.int().min(0)])),
});

/** Throws whatever it meets in bytes that are not a bundle. */
export function readBundle(bytes: Uint8Array): unknown {
  let at = 4 + viewOf(bytes).getUint32(0, true);
  const text = new TextDecoder().decode(new Uint8Array(bytes.subarray(4, at)));
  const { data, arrays } = textSchema.parse(JSON.parse(text));
  for (const [path, type, length] of arrays) {
    const end = at + length * ARRAY_TYPES[type].BYTES_PER_ELEMENT;
    if (end > bytes.length) throw new RangeError("An array runs past the end.");
    let owner: unknown = data;
    for (const key of path.slice(0, -1)) {
      owner = isRecord(owner) && Object.hasOwn(owner, key) ? owner[key] : undefined;
    }
    if (!isRecord(owner)) throw new TypeError("An array has no place in the data.");
    const { buffer } = new Uint8Array(bytes.subarray(at, end));
    owner[path[path.length - 1]] = new ARRAY_TYPES[type](buffer);
    at = end;
  }
  return data;
}
