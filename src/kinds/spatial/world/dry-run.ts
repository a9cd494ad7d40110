/** A checksum passes a file that was written wrong, so its world is stepped in a copy before it is used. */
import { WorldforkError } from "../../../core/errors.js";
import { abandonShared } from "../rapier/raw.js";
import type { Axis } from "./joint-schema.js";
import type { World } from "./world.js";

function checkNumbers(value: unknown): void {
  if (typeof value === "number" && !Number.isFinite(value)) throw new Error(`It holds ${value}.`);
  if (typeof value === "object" && value) Object.values(value).forEach(checkNumbers);
}

function readAll({ bodies, joints }: World): unknown {
  return [
    bodies.all().map((body) => [bodies.pose(body), bodies.velocity(body), bodies.contacts(body)]),
    joints.all().map((joint) => [joints.load(joint), joints.anchorError(joint)]),
  ];
}

/** A motor's stored settings reach the solver only when its target next changes. */
function resetMotors({ joints }: World): void {
  for (const joint of joints.all()) {
    for (const [axis, motor] of Object.entries(joints.describe(joint).motors))
      if (motor) joints.setMotor(joint, motor, axis as Axis);
  }
}

/** Runs `use` on a world that comes from a file, and disposes of it. Any failure is an `INVALID_FILE`. */
export function withCopy<T>(makeCopy: () => World, use: (world: World) => T): T {
  try {
    const copy = makeCopy();
    try {
      if (!copy.core.engine.isSound)
        throw new Error("It names bodies, colliders or joints that the solver lacks.");
      return use(copy);
    } finally {
      copy.dispose();
    }
  } catch (cause) {
    abandonShared();
    throw new WorldforkError("INVALID_FILE", "This file is damaged: its world cannot be run.", {
      cause,
    });
  }
}

/** Throws `INVALID_FILE` if the copy cannot be read and stepped. `read` adds the caller's own queries. */
export function dryRun(makeCopy: () => World, read?: (world: World) => unknown): void {
  withCopy(makeCopy, (copy) => {
    checkNumbers([readAll(copy), read?.(copy)]);
    resetMotors(copy);
    copy.step();
    checkNumbers([readAll(copy), copy.hash(), copy.save().length]);
  });
}
