/** A target's pose, as its handles and its fields change it. */
import type { RobotInspection } from "worldfork";

export type Pose = RobotInspection["targets"][string];

/** Of its x axis about z, in radians. */
export function headingOf({ quaternion: [w, x, y, z] }: Pose): number {
  return Math.atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z));
}

/** Turned about the world's z by `angle` radians, so that any tilt stays. */
export function turned({ position, quaternion: [w, x, y, z] }: Pose, angle: number): Pose {
  const [cos, sin] = [Math.cos(angle / 2), Math.sin(angle / 2)];
  return {
    position,
    quaternion: [cos * w - sin * z, cos * x - sin * y, cos * y + sin * x, cos * z + sin * w],
  };
}

/** The subject and the command that put a target there. */
export const setTarget = (name: string, pose: Pose) =>
  [`target ${name}`, { type: "setTarget", name, ...pose }] as const;
