/** Copies and stores plain data: JSON values, any number, and typed arrays. */
import { ARRAY_TYPES, bytesOf, type TypedArray } from "../../../core/bundle.js";

/** A stored world names an array's type by its class. */
const TYPES_BY_CLASS = Object.fromEntries(
  Object.values(ARRAY_TYPES).map((type) => [type.name, type]),
);

const isTypedArray = (value: unknown): value is TypedArray => ArrayBuffer.isView(value);

/** Several times as fast as `structuredClone` on small values. */
export function clone<T>(value: T): T {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(clone) as T;
  if (isTypedArray(value)) return value.slice() as T;
  const copy = { ...value };
  for (const key in copy) copy[key] = clone(copy[key]);
  return copy;
}

/** What stands in the JSON for a value that JSON cannot hold. `array` counts the binary chunks. */
type Stand =
  { $: "number"; text: string } | { $: TypedArray[typeof Symbol.toStringTag]; array: number };

export function pack(data: unknown): { json: Uint8Array; arrays: Uint8Array[] } {
  const arrays: Uint8Array[] = [];
  const text = JSON.stringify(data, (_, value: unknown): unknown => {
    if (typeof value === "number" && (Object.is(value, -0) || !Number.isFinite(value))) {
      return { $: "number", text: value === 0 ? "-0" : String(value) };
    }
    if (!isTypedArray(value)) return value;
    arrays.push(bytesOf(value));
    return { $: value[Symbol.toStringTag], array: arrays.length - 1 };
  });
  return { json: new TextEncoder().encode(text), arrays };
}

/** Puts the true values back into parsed JSON, in place. The result shares no memory with `arrays`. */
export function unpack(data: unknown, arrays: readonly Uint8Array[]): unknown {
  if (typeof data !== "object" || data === null) return data;
  if ("$" in data) {
    const stand = data as Stand;
    if (stand.$ === "number") return Number(stand.text);
    return new TYPES_BY_CLASS[stand.$](new Uint8Array(arrays[stand.array]).buffer);
  }
  const record = data as Record<string, unknown>;
  for (const key of Object.keys(record)) {
    if (typeof record[key] === "object") record[key] = unpack(record[key], arrays);
  }
  return data;
}
