/**
 * The solver keeps blows from turning a body about a locked axis, but not its own spin: an uneven
 * body that spins about one axis starts to tumble about the others. This takes that back after a step.
 */
import {
  distance,
  fromRotationVector,
  multiply,
  type Quat,
  rotate,
  subtract,
  toLocal,
  turnBetween,
} from "../vector.js";
import { type BodySpec, unlocked } from "./body-schema.js";
import type { Core } from "./core.js";
import type { Body } from "./handles.js";
import { TURNS } from "./joint-schema.js";
import { shiftBody } from "./sweep.js";

/** Less is left alone, as a correction keeps the body awake, rad/s. */
const STRAY_SPIN = 1e-5;

export const hasTurnLock = ({ type, locks }: BodySpec): boolean =>
  type === "dynamic" && locks !== undefined && locks.some((axis) => TURNS.includes(axis));

/** `start` is its rotation before the step. */
export function guardLocks(core: Core, body: Body, start: Quat): void {
  const { bodies } = core.engine;
  const { locks } = core.bodies.get(body).spec;
  const spin = bodies.read("angularVelocity", body);
  const allowed = unlocked({ locks }, spin, true);
  if (distance(spin, allowed) < STRAY_SPIN) return;
  bodies.setVelocity("angularVelocity", body, allowed);
  const end = bodies.pose(body);
  const turn = unlocked({ locks }, turnBetween(start, end.rotation), true);
  const rotation = multiply(fromRotationVector(turn), start);
  const center = toLocal(end, bodies.read("centerOfMass", body));
  shiftBody(core, body, subtract(rotate(end.rotation, center), rotate(rotation, center)), rotation);
}
