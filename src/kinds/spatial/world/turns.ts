/**
 * The angles of joints. Two rotations tell an angle only up to whole turns, and the solver knows no
 * more than that: it ignores limits that lie a full turn apart, and a motor takes the shorter way to
 * its target. So a joint with a wide range keeps a rough note of its true angle, and the solver gets
 * only the part of the range that lies around it.
 */
import { atan2, clamp } from "../../../core/math.js";
import type { Pose } from "../vector.js";
import { AXES, type Axis, type JointSpec, TURNS } from "./joint-schema.js";

const TURN = 2 * Math.PI;
/** The note is renewed once it is this far off. The solver turns a body no further in one step. */
const DRIFT = TURN / 8;
/** To either side of the note: room for that drift, and for a step of both bodies. */
const WINDOW = 3 * DRIFT;
/** To either side too. With the drift, it stays under half a turn. */
const MOTOR_REACH = TURN / 3;

/** The swing of a ball joint is no count of turns, and its limits never pass half a turn. */
function isWide({ free, limits }: JointSpec, axis: Axis): boolean {
  const [low, high] = limits[axis] ?? [0, 0];
  if (high - low <= Math.PI) return false;
  return (
    Math.max(-low, high) > Math.PI || TURNS.every((each) => each === axis || !free.includes(each))
  );
}

/** An angle that is less than half a turn from the true one. */
function roughAngle(spec: JointSpec, axis: Axis): number {
  const [low, high] = spec.limits[axis] ?? [0, 0];
  if (isWide(spec, axis)) return spec.angles?.[axis] ?? clamp(0, low, high);
  return (low + high) / 2;
}

/** From the pose of a joint's second frame within its first. */
export function coordinateOf({ position, rotation }: Pose, spec: JointSpec, axis: Axis): number {
  const index = AXES.indexOf(axis);
  if (index < 3) return position[index];
  const sine = rotation[index - 3];
  const angle = 2 * atan2(rotation[3] < 0 ? -sine : sine, Math.abs(rotation[3]));
  return angle + TURN * Math.round((roughAngle(spec, axis) - angle) / TURN);
}

/** A joint's new `angles`, if it needs any. `offset` is the pose that `coordinateOf` takes. */
export function driftedAngles(spec: JointSpec, offset: () => Pose): JointSpec["angles"] {
  let angles: JointSpec["angles"];
  for (const axis of TURNS) {
    if (!isWide(spec, axis)) continue;
    const angle = coordinateOf(offset(), spec, axis);
    if (Math.abs(angle - roughAngle(spec, axis)) > DRIFT)
      angles = { ...spec.angles, ...angles, [axis]: angle };
  }
  return angles;
}

/** With the limits and the motors that the solver is to have. */
export function forSolver(spec: JointSpec): JointSpec {
  const [limits, motors] = [{ ...spec.limits }, { ...spec.motors }];
  for (const axis of TURNS) {
    const [range, motor] = [limits[axis], motors[axis]];
    if (!range || !isWide(spec, axis)) continue;
    const rough = roughAngle(spec, axis);
    limits[axis] = [clamp(rough - WINDOW, ...range), clamp(rough + WINDOW, ...range)];
    if (motor?.kind !== "position") continue;
    const middle = clamp(rough, ...range);
    motors[axis] = {
      ...motor,
      target: clamp(motor.target, middle - MOTOR_REACH, middle + MOTOR_REACH),
    };
  }
  return { ...spec, limits, motors };
}
