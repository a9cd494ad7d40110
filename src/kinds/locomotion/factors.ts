/** Applies the scene key `factors` to a body as it is written. */
import { show } from "../../core/problems.js";
import type { Findings } from "../../core/validate.js";
import { RANGES, type WrittenBody } from "./body-schema.js";
import type { WrittenScene } from "./schema.js";

export function scaleBody(
  name: string,
  body: WrittenBody,
  factors: WrittenScene["factors"],
  findings: Findings,
): WrittenBody {
  const scale = (key: keyof typeof RANGES, part: string, value: number): number => {
    const quantity = key === "mass" ? "mass" : "thrust";
    const [scaled, [low, high]] = [value * factors[quantity], RANGES[key]];
    if (scaled < low || scaled > high) {
      const result = `makes the ${key} of ${show(name)}'s ${part} ${Number(scaled.toPrecision(4))}`;
      findings.error(["factors", quantity], `${result}; expected ${low} to ${high}`);
    }
    return scaled;
  };
  const { torso, limbs, servo } = body;
  return {
    ...body,
    torso: { ...torso, mass: scale("mass", "torso", torso.mass) },
    limbs: limbs.map((limb) => ({
      ...limb,
      mass: scale("mass", limb.name, limb.mass),
      torque: scale("torque", limb.joint, limb.torque),
    })),
    servo: { kp: scale("kp", "servo", servo.kp), kd: scale("kd", "servo", servo.kd) },
  };
}
