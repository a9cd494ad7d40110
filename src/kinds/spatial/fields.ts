/** The fields and checks that every description and call of the 3D world shares. */
import * as z from "zod";
import { argumentError, invalidArgument } from "../../core/arguments.js";
import { type ErrorCode, Problem, type WorldforkError } from "../../core/errors.js";
import { type About, numberField } from "../../core/fields.js";
import { formatPath, type Path, problemsError, show } from "../../core/problems.js";
import { Findings, validate } from "../../core/validate.js";
import { length, type Pose, type Quat, quatDot, unitQuat, type Vec3 } from "./vector.js";
import type { Body } from "./world/handles.js";

/** Metres from the origin. Out there, float32 already moves in steps of 6 cm. */
export const MAX_COORDINATE = 1e6;
/** Forces, impulses and velocities. Their squares stay finite in float32. */
export const MAX_MAGNITUDE = 1e12;
/** A shorter direction or quaternion is taken for zero. */
const TINY = 1e-9;

export function vectorField(about?: About, bound = MAX_COORDINATE): z.ZodType<Vec3, Vec3> {
  const part = z.number().min(-bound).max(bound);
  return z.tuple([part, part, part]).meta({ ...about, expected: "[x, y, z]" });
}

export function directionField(about: About): z.ZodType<Vec3, Vec3> {
  return vectorField()
    .refine((vector) => length(vector) > TINY, "expected a direction, which is not zero")
    .meta({ ...about, expected: "[x, y, z], not zero" });
}

export function rotationField(about: About): z.ZodType<Quat, Quat> {
  const part = z.number().min(-MAX_COORDINATE).max(MAX_COORDINATE);
  return z
    .tuple([part, part, part, part])
    .refine((q) => quatDot(q, q) > TINY, "expected a quaternion, which is not zero")
    .meta({ ...about, expected: "a quaternion [x, y, z, w]" });
}

/** For a command that may be given a position, a rotation or both. */
export function optionalPose(description: string) {
  return {
    position: vectorField({ title: "Position", description, unit: "m" }).optional(),
    rotation: rotationField({ title: "Rotation", description }).optional(),
  };
}

export type Range = readonly [low: number, high: number];

export function rangeField(bound: number, about: About): z.ZodType<Range, Range> {
  const end = z.number().min(-bound).max(bound);
  return z
    .tuple([end, end])
    .refine(([low, high]) => low <= high, "expected the low end first")
    .meta({ ...about, expected: "[low, high]" });
}

export function magnitudeField(about: About): z.ZodNumber {
  return numberField(0, MAX_MAGNITUDE, about);
}

/** A call refers to a body by its handle, where a scene gives its name. */
export const bodyHandleField = z.number() as z.ZodType as z.ZodType<Body, Body>;

/** What an error is about, and how it is worded. */
export interface Subject {
  /** Opens the message: "The body". */
  readonly name: string;
  readonly code?: ErrorCode;
  readonly hint?: string;
}

/** The subject of errors about a description whose keys `page` lists, such as "spatial.md#joints". */
export function documented(name: string, page: string, code?: ErrorCode): Subject {
  return { name, code, hint: `docs/${page} describes every key.` };
}

export const COMMAND = documented("The command", "spatial-scenes.md#commands");

export const SHAPE: Subject = {
  name: "The shape",
  code: "INVALID_SHAPE",
  hint: "Sizes are in metres, and any shape but a mesh or a heightfield needs a volume (docs/spatial-scenes.md#shapes).",
};

/** A faulty shape is an `INVALID_SHAPE` wherever it is, unless the subject has a code of its own. */
function describeError(subject: Subject, problems: readonly Problem[]): WorldforkError {
  const isShape = !subject.code && /(^|\.)shape\b/.test(problems[0].path);
  const { code = "INVALID_ARGUMENT" } = isShape ? SHAPE : subject;
  const hint = isShape ? `${SHAPE.hint} ${subject.hint}` : subject.hint;
  return problemsError(code, subject.name, problems, hint);
}

/** Checks a description and fills in its defaults. A call cannot warn, so a stray key is an error. */
export function describe<S extends z.ZodType>(
  schema: S,
  data: unknown,
  subject: Subject,
): z.output<S> {
  const { value, errors, warnings } = validate(schema, data, new Findings());
  const strays = warnings.map(
    ({ path, message }) => new Problem(path, message.replace(/, ignored$/, "")),
  );
  if (errors.length + strays.length > 0) throw describeError(subject, [...errors, ...strays]);
  return value;
}

/** The error for a fault of a description that its schema cannot see. */
export function fault(subject: Subject, path: Path, message: string): WorldforkError {
  return describeError(subject, [new Problem(formatPath(path), message)]);
}

function refuse(path: string, found: unknown, expected: string): WorldforkError {
  const hint =
    "Vectors are arrays [x, y, z] and rotations [x, y, z, w]. A NaN often comes from 0 / 0.";
  return argumentError(path, `found ${show(found)}; expected ${expected}`, hint);
}

const isWithin = (value: unknown, bound: number): boolean =>
  typeof value === "number" && Math.abs(value) <= bound;

export function checkNumber(path: string, value: number, low = 0, high = MAX_MAGNITUDE): number {
  if (typeof value === "number" && value >= low && value <= high) return value;
  throw refuse(path, value, `a number from ${low} to ${high}`);
}

/** Returns a copy. */
export function checkVector(path: string, v: Vec3, bound = MAX_MAGNITUDE): Vec3 {
  if (v?.length === 3 && isWithin(v[0], bound) && isWithin(v[1], bound) && isWithin(v[2], bound)) {
    return [v[0], v[1], v[2]];
  }
  throw refuse(path, v, `three finite numbers within ±${bound}`);
}

export function checkPoint(path: string, point: Vec3): Vec3 {
  return checkVector(path, point, MAX_COORDINATE);
}

/** Returns it at unit length. */
export function checkDirection(path: string, direction: Vec3): Vec3 {
  const size = length(checkVector(path, direction));
  if (size <= TINY) throw refuse(path, direction, "a direction, which is not zero");
  return [direction[0] / size, direction[1] / size, direction[2] / size];
}

/** Returns it at unit length. */
function checkRotation(path: string, q: Quat): Quat {
  const size = q?.length === 4 && typeof (q[0] + q[1] + q[2] + q[3]) === "number" && quatDot(q, q);
  if (size && size > TINY && size < MAX_MAGNITUDE) return unitQuat(q);
  throw refuse(path, q, "a quaternion of four finite numbers, not all zero");
}

/** Returns a copy. What `pose` leaves out comes from `fallback`. */
export function checkPose(path: string, pose: Partial<Pose>, fallback: Pose): Pose {
  if (typeof pose !== "object" || pose === null || !(pose.position || pose.rotation)) {
    throw refuse(path, pose, "an object with a position, a rotation or both");
  }
  const { position = fallback.position, rotation = fallback.rotation } = pose;
  return {
    position: checkPoint(`${path}.position`, position),
    rotation: checkRotation(`${path}.rotation`, rotation),
  };
}

export function checkChoice<T extends string>(path: string, value: T, choices: readonly T[]): T {
  if (choices.includes(value)) return value;
  throw invalidArgument(path, value, `one of ${choices.map(show).join(", ")}`);
}
