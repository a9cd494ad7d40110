/** Reads and writes JSON by path. A write copies only what lies on the path, and shares the rest. */
import { isRecord, type Path } from "#lab-support";

export function valueAt(json: unknown, path: Path): unknown {
  return path.reduce<unknown>(
    (parent, step) =>
      typeof parent === "object" && parent && Object.hasOwn(parent, step)
        ? Reflect.get(parent, step)
        : undefined,
    json,
  );
}

function written(json: unknown, [step, ...rest]: Path, value: unknown): unknown {
  if (step === undefined) return value;
  const child = written(valueAt(json, [step]), rest, value);
  if (Array.isArray(json) && typeof step === "number") return json.with(step, child);
  const copy = { ...(isRecord(json) && json), [step]: child };
  if (child === undefined) delete copy[step];
  return copy;
}

/** `undefined` removes the key. */
export function withValue<T>(json: T, path: Path, value: unknown): T {
  return value === undefined && valueAt(json, path) === undefined
    ? json
    : (written(json, path, value) as T);
}

export function listAt<Item = Record<string, unknown>>(json: unknown, key: string): Item[] {
  const list = valueAt(json, [key]);
  return Array.isArray(list) ? list : [];
}

export const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);
