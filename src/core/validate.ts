/**
 * Checks users' data against a Zod schema. Zod judges each single value; the walk over objects and
 * lists is ours, because it forgives what people really type, warns of unknown keys, and goes on
 * after an error so that later checks can use the parts that are sound.
 */
import * as z from "zod";
import { allowedBy, describeAllowed } from "./allowed.js";
import { Problem } from "./errors.js";
import { formatPath, MAX_PROBLEMS, nearestName, type Path, show } from "./problems.js";

export const MAX_NESTING = 64;

type Schema = z.core.$ZodType;

/** Collects the errors and warnings about one input. */
export class Findings {
  readonly errors: Problem[] = [];
  readonly warnings: Problem[] = [];
  private readonly seen = new Set<string>();

  /** True once further errors would be dropped. */
  get full(): boolean {
    return this.errors.length >= MAX_PROBLEMS;
  }

  get fullOfWarnings(): boolean {
    return this.warnings.length >= MAX_PROBLEMS;
  }

  error(path: Path, message: string): void {
    this.add(this.errors, path, message);
  }

  warn(path: Path, message: string): void {
    this.add(this.warnings, path, message);
  }

  private add(list: Problem[], path: Path, message: string): void {
    if (list.length >= MAX_PROBLEMS) return;
    const problem = new Problem(formatPath(path), message);
    if (!this.seen.has(String(problem))) list.push(problem);
    this.seen.add(String(problem));
  }
}

export interface Validated<T> {
  /**
   * With defaults filled in. It has the schema's shape even after errors: a faulty number is then
   * NaN, and a faulty list or text is empty.
   */
  readonly value: T;
  readonly errors: readonly Problem[];
  readonly warnings: readonly Problem[];
}

/**
 * `null` counts as omitted, unless a field's metadata has `rejectsNull`. A list whose metadata has
 * `flatWidth` may be given as a flat list or typed array, with that many numbers to an item. Unknown keys warn and are
 * dropped, except in a `z.looseObject`. A union of objects is told apart by their `kind`.
 */
export function validate<S extends z.ZodType>(
  schema: S,
  data: unknown,
  findings = new Findings(),
): Validated<z.output<S>> {
  const deep = pathTooDeep(data, MAX_NESTING);
  if (deep) findings.error(deep.slice(0, 3), `nests deeper than ${MAX_NESTING} levels`);
  const value = deep ? standIn(schema) : read(schema, data, [], findings);
  return { value: value as z.output<S>, errors: findings.errors, warnings: findings.warnings };
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return Object.prototype.toString.call(value) === "[object Object]";
}

function pathTooDeep(data: unknown, levels: number): Path | undefined {
  if (typeof data !== "object" || data === null || ArrayBuffer.isView(data)) return undefined;
  if (levels === 0) return [];
  for (const key of Array.isArray(data) ? data.keys() : Object.keys(data)) {
    const rest = pathTooDeep(Reflect.get(data, key), levels - 1);
    if (rest) return [key, ...rest];
  }
  return undefined;
}

function isWrapper(schema: Schema): schema is z.ZodOptional | z.ZodDefault | z.ZodPrefault {
  const { type } = schema._zod.def;
  return type === "optional" || type === "default" || type === "prefault";
}

function read(schema: Schema, data: unknown, path: Path, findings: Findings): unknown {
  // The commonest cases go by this name, as `instanceof` is slow with Zod's classes.
  const { type } = schema._zod.def;
  if (isWrapper(schema)) {
    return data === undefined
      ? z.parse(schema, undefined)
      : read(schema.unwrap(), data, path, findings);
  }
  if (findings.full) return standIn(schema);
  if (typeof data !== "object") return readSingle(schema, data, path, findings);
  if (type === "array" || type === "tuple") {
    const list = schema as z.ZodArray | z.ZodTuple;
    const width = type === "array" && isFlat(data) && z.globalRegistry.get(list)?.flatWidth;
    if (width) return readFlat(list as z.ZodArray, data, Number(width), path, findings);
    if (Array.isArray(data)) return readList(list, data, path, findings);
  }
  if (type === "object" && isRecord(data))
    return readObject(schema as z.ZodObject, data, path, findings);
  if (schema instanceof z.ZodRecord && isRecord(data)) {
    const entries = Object.entries(data).filter(([, item]) => item != null);
    if (entries.length > Number(z.globalRegistry.get(schema)?.maxProperties ?? Infinity)) {
      return refuse(schema, `${entries.length} entries`, path, findings);
    }
    const readEntry = (key: string, item: unknown) =>
      read(schema.valueType, item, [...path, key], findings);
    return Object.fromEntries(entries.map(([key, item]) => [key, readEntry(key, item)]));
  }
  if (schema instanceof z.ZodDiscriminatedUnion && isRecord(data)) {
    return readTagged(schema, data, path, findings);
  }
  if (schema instanceof z.ZodUnion && Array.isArray(data)) {
    const lists = schema.options.filter(
      (each) => each instanceof z.ZodTuple || each instanceof z.ZodArray,
    );
    // Item by item, which mends numbers in quotes. A fault is told for the union as a whole.
    const trial = new Findings();
    const value = lists.length === 1 && read(lists[0], data, path, trial);
    if (value && trial.errors.length + trial.warnings.length === 0) return value;
  }
  if (schema instanceof z.ZodUnion && isRecord(data)) {
    const fits = (option: Schema) =>
      option instanceof z.ZodObject &&
      option.shape.kind &&
      z.safeParse(option.shape.kind, data.kind ?? undefined).success;
    return read(schema.options.find(fits) ?? schema.options[0], data, path, findings);
  }
  return readSingle(schema, data, path, findings);
}

/** One of several objects, told apart by a key that each must have. */
function readTagged(
  schema: z.ZodDiscriminatedUnion,
  data: Record<string, unknown>,
  path: Path,
  findings: Findings,
): unknown {
  const key = schema.def.discriminator;
  const options = schema.options as z.ZodObject[];
  const tags = options.map((option) => (option.shape[key] as z.ZodLiteral<string>).def.values[0]);
  const option = options[tags.indexOf(data[key] as string)];
  if (option) return readObject(option, data, path, findings);
  const expected = describeAllowed({ enum: tags });
  findings.error([...path, key], `found ${show(data[key])}; expected ${expected}`);
  return standIn(schema);
}

function readObject(
  schema: z.ZodObject,
  data: Record<string, unknown>,
  path: Path,
  findings: Findings,
): unknown {
  const { shape, catchall } = schema.def;
  const names = Object.keys(shape);
  const errorsBefore = findings.errors.length;
  const entries: [string, unknown][] = [];
  let byLowerCase: Map<string, string> | undefined;
  for (const key of Object.keys(data)) {
    const item = data[key];
    if (item == null || Object.hasOwn(shape, key)) continue;
    byLowerCase ??= new Map(names.map((name) => [name.toLowerCase(), name]));
    const twin = byLowerCase.get(key.toLowerCase());
    if (twin) {
      findings.error([...path, key], `the letter case is wrong; write "${twin}"`);
    } else if (catchall instanceof z.ZodUnknown) {
      entries.push([key, item]);
    } else if (!findings.fullOfWarnings) {
      const nearest = suggestKey(key, shape);
      const advice = nearest ? `; the nearest valid name is "${nearest}"` : ", ignored";
      findings.warn([...path, key], `unknown key${advice}`);
    }
  }
  for (const name of names) {
    let item = Object.hasOwn(data, name) ? data[name] : undefined;
    if (item === null && !z.globalRegistry.get(shape[name])?.rejectsNull) item = undefined;
    const value = read(shape[name], item, [...path, name], findings);
    if (value !== undefined) entries.push([name, value]);
  }
  const value = Object.fromEntries(entries);
  if (schema.def.checks?.length && findings.errors.length === errorsBefore) {
    for (const issue of schema.safeParse(value).error?.issues ?? []) {
      findings.error([...path, ...(issue.path as Path)], issue.message);
    }
  }
  return value;
}

const wordsOf = (name: string): string[] =>
  name.split(/[_.]/).map((word) => word.toLowerCase().replace(/s$/, ""));

/** The key one level down that `key` names: `rewards.gate` for `gate` or `gate_reward`. */
function nestedKey(key: string, shape: Record<string, Schema>): string | undefined {
  const words = wordsOf(key);
  let found: string | undefined;
  let most = 0;
  for (const [parent, field] of Object.entries(shape)) {
    const inner = isWrapper(field) ? field.unwrap() : field;
    for (const name of inner instanceof z.ZodObject ? Object.keys(inner.shape) : []) {
      if (!wordsOf(name).every((word) => words.includes(word))) continue;
      const shared = wordsOf(`${parent}.${name}`).filter((word) => words.includes(word)).length;
      if (shared > most) [found, most] = [`${parent}.${name}`, shared];
    }
  }
  return found;
}

/** What an unknown key may have meant: a slip of the finger, a wrong level, or a loose likeness. */
function suggestKey(key: string, shape: Record<string, Schema>): string | undefined {
  const names = Object.keys(shape);
  return nearestName(key, names, 0.3) ?? nestedKey(key, shape) ?? nearestName(key, names, 0.55);
}

/** Read from Zod's own checks, since making a JSON Schema would double the time to load a scene. */
function allowsLength({ def }: z.ZodArray | z.ZodTuple, length: number): boolean {
  if (def.type === "tuple") return length === def.items.length;
  return (def.checks ?? []).every((check) => {
    const rule = (check as z.core.$ZodChecks)._zod.def;
    if (rule.check === "min_length") return length >= rule.minimum;
    if (rule.check === "max_length") return length <= rule.maximum;
    return rule.check !== "length_equals" || length === rule.length;
  });
}

function readList(
  schema: z.ZodArray | z.ZodTuple,
  data: unknown[],
  path: Path,
  findings: Findings,
): unknown {
  if (!allowsLength(schema, data.length)) return refuse(schema, show(data), path, findings);
  const { def } = schema;
  const schemaOf = (index: number) => (def.type === "array" ? def.element : def.items[index]);
  // Spread first, since `map` alone would skip the gaps of a sparse list.
  const errorsBefore = findings.errors.length;
  const list = [...data].map((item, index) =>
    read(schemaOf(index), item, [...path, index], findings),
  );
  const isRefined = def.checks?.some((check) => check._zod.def.check === "custom");
  return isRefined && findings.errors.length === errorsBefore
    ? readSingle(schema, list, path, findings)
    : list;
}

const isFlat = (data: unknown): data is ArrayLike<number> =>
  (Array.isArray(data) || ArrayBuffer.isView(data)) && typeof Reflect.get(data, 0) === "number";

/** A list or typed array in which each `width` numbers make one item. */
function readFlat(
  schema: z.ZodArray,
  data: ArrayLike<number>,
  width: number,
  path: Path,
  findings: Findings,
): unknown {
  const length = data.length / width;
  if (!Number.isInteger(length)) {
    findings.error(path, `found ${data.length} numbers; expected ${width} for each item`);
    return standIn(schema);
  }
  if (!allowsLength(schema, length)) return refuse(schema, `${length} items`, path, findings);
  const itemAt = (index: number) =>
    width === 1 ? data[index] : Array.from({ length: width }, (_, i) => data[width * index + i]);
  return readList(
    schema,
    Array.from({ length }, (_, index) => itemAt(index)),
    path,
    findings,
  );
}

const NUMBER = /^\s*[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?\s*$/i;
const NUMBER_WITH_COMMA = /^\s*[+-]?[\d.]*,\d+\s*$/;

function readSingle(schema: Schema, data: unknown, path: Path, findings: Findings): unknown {
  let result = z.safeParse(schema, data);
  if (!result.success && typeof data === "string") {
    if (NUMBER.test(data)) result = z.safeParse(schema, Number(data));
    else if (data === "true" || data === "false") result = z.safeParse(schema, data === "true");
  }
  // JSON cannot tell −0 from 0 once saved, so neither may a result.
  if (result.success) return result.data === 0 ? 0 : result.data;
  const custom = result.error.issues.find((issue) => issue.code === "custom");
  if (custom) {
    findings.error(path, `found ${show(data)}; ${custom.message}`);
    return standIn(schema);
  }
  const comma =
    schema instanceof z.ZodNumber && typeof data === "string" && NUMBER_WITH_COMMA.test(data);
  const cause = comma ? ", which has a decimal comma (write a point)" : "";
  return refuse(schema, show(data) + cause, path, findings);
}

function refuse(schema: Schema, found: string, path: Path, findings: Findings): unknown {
  findings.error(path, `found ${found}; expected ${allowedBy(schema)}`);
  return standIn(schema);
}

/** What takes the place of a faulty value. */
function standIn(schema: Schema): unknown {
  if (isWrapper(schema)) return standIn(schema.unwrap());
  if (schema instanceof z.ZodNumber) return Number.NaN;
  if (schema instanceof z.ZodBoolean) return false;
  if (schema instanceof z.ZodArray) return [];
  if (schema instanceof z.ZodTuple) return schema.def.items.map(standIn);
  if (schema instanceof z.ZodRecord) return {};
  if (schema instanceof z.ZodUnion) return standIn(schema.options[0]);
  if (!(schema instanceof z.ZodObject)) return "";
  const fields = Object.entries<Schema>(schema.shape).filter(
    ([, field]) => !(field instanceof z.ZodOptional),
  );
  return Object.fromEntries(fields.map(([name, field]) => [name, standIn(field)]));
}
