/** The command that every kind takes. It adds a velocity to a body and to all that moves as one with it. */
import { argumentError } from "../core/arguments.js";
import type { Command } from "../core/batch.js";
import { show } from "../core/problems.js";
import type { Velocity } from "./backend.js";

/** m/s along each axis. A kind may have a lower limit on speed, and then clamps the result. */
const MAX_PUSH = 1e6;

/** `body` is an index into `inspect().bodies`. A flat world has no use for z, so it may be left out. */
export function readPush(command: Command, bodies: number): { body: number; velocity: Velocity } {
  const { type, body, velocity, ...rest } = command;
  const refuse = (path: string, fault: string): never => {
    throw argumentError(path, fault, "docs/library.md#batches describes `push`.");
  };
  for (const key of Object.keys(rest)) refuse(key, "a push has only a body and a velocity");
  if (typeof body !== "number" || !Number.isInteger(body) || body < 0 || body >= bodies) {
    return refuse("body", `found ${show(body)}; expected an index from 0 to ${bodies - 1}`);
  }
  const isSpeed = (value: unknown) => typeof value === "number" && Math.abs(value) <= MAX_PUSH;
  if (!Array.isArray(velocity) || ![2, 3].includes(velocity.length) || !velocity.every(isSpeed)) {
    const expected = `[x, y] or [x, y, z], each within ±${MAX_PUSH} m/s`;
    return refuse("velocity", `found ${show(velocity)}; expected ${expected}`);
  }
  return { body, velocity: [velocity[0], velocity[1], velocity[2] ?? 0] };
}
