/** The scene's `urdf`: what a URDF does not say of its robot. */
import * as z from "zod";
import { type About, flagField, section } from "../../../../core/fields.js";
import { nearestName } from "../../../../core/problems.js";
import type { Findings } from "../../../../core/validate.js";

const gain = z.number().min(0).max(1e9);
const gainField = (about: About) => z.union([z.record(z.string(), gain), gain]).meta(about);

export const urdfField = section("URDF", "What to add to a model that is a URDF.", {
  actuators: z
    .enum(["position", "torque"])
    .meta({
      title: "Actuators",
      description: "A position servo or a torque motor on each joint.",
      default: "position",
    })
    .optional(),
  free_base: flagField({
    title: "Free base",
    description: "The base moves freely, and starts just above the floor. By default it is fixed.",
  }).optional(),
  floor: flagField({
    title: "Floor",
    description: "Adds a plane named `floor`. By default there is one only under a free base.",
  }).optional(),
  kp: gainField({
    title: "Stiffness",
    description: "Of all servos, or by joint. By default it follows from each joint's load.",
    unit: "N·m/rad or N/m",
  }).optional(),
  kv: gainField({
    title: "Damping",
    description: "Of all servos, or by joint. By default at least the critical damping.",
    unit: "N·m·s/rad or N·s/m",
  }).optional(),
});

export type UrdfSettings = z.output<typeof urdfField>;

export function gainOf(setting: UrdfSettings["kp"], joint: string): number | undefined {
  if (typeof setting !== "object") return setting;
  return Object.hasOwn(setting, joint) ? setting[joint] : undefined;
}

export function checkJointNames(
  settings: UrdfSettings,
  joints: readonly { name: string }[],
  findings: Findings,
): boolean {
  const names = joints.map(({ name }) => name);
  const before = findings.errors.length;
  for (const key of ["kp", "kv"] as const) {
    const setting = settings[key];
    if (setting !== undefined && settings.actuators === "torque") {
      findings.warn(["urdf", key], "ignored, since torque motors have no gains");
    }
    for (const name of typeof setting === "object" ? Object.keys(setting) : []) {
      if (names.includes(name)) continue;
      const nearest = nearestName(name, names);
      const advice = nearest ? `; the nearest valid name is "${nearest}"` : "";
      findings.error(["urdf", key, name], `no joint of this name has a servo${advice}`);
    }
  }
  return findings.errors.length === before;
}
