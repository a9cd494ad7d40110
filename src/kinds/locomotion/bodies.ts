/** The built-in bodies, in the form that a scene's own take. Their tuned numbers are in tuning.ts. */
import type { BodySource } from "./body-schema.js";
import { TUNING } from "./tuning.js";

type Limb = BodySource["limbs"][number];

const UPRIGHT_TORSO = { half_length: 0.2, radius: 0.05, mass: 3.53 };

/** A leg that hangs from an upright torso, with its ankle at the heel. */
function leg(
  prefix: string,
  side: number,
  torque: number,
  foot: Pick<Limb, "half_length" | "mass">,
): Limb[] {
  const [thigh, shin] = [`${prefix}thigh`, `${prefix}shin`];
  // biome-ignore format: a table
  const limbs = [
    { name: thigh, half_length: 0.225, radius: 0.05, mass: 3.93, joint: "hip", parent: "torso", limits: [-150, 0] },
    { name: shin, half_length: 0.25, radius: 0.04, mass: 2.71, joint: "knee", parent: thigh, limits: [-150, 0] },
    { name: `${prefix}foot`, ...foot, radius: 0.06, foot: true, joint: "ankle", parent: shin, mount: 90, limits: [-45, 45] },
  ] satisfies Omit<Limb, "torque">[];
  return limbs.map((limb) => ({ ...limb, joint: prefix + limb.joint, torque, side }));
}

const back = { radius: 0.046, side: -1 };
const front = { radius: 0.046, side: 1 };

// biome-ignore format: a table
const CHEETAH_LIMBS: Limb[] = [
  { name: "bthigh", ...back, half_length: 0.145, mass: 1.54, joint: "back_hip", parent: "torso", end: "near", mount: -90, limits: [-30, 60], torque: 120 },
  { name: "bshin", ...back, half_length: 0.15, mass: 1.59, joint: "back_knee", parent: "bthigh", limits: [-45, 45], torque: 90 },
  { name: "bfoot", ...back, half_length: 0.094, mass: 1.1, foot: true, joint: "back_ankle", parent: "bshin", mount: 60, limits: [-23, 45], torque: 60 },
  { name: "fthigh", ...front, half_length: 0.133, mass: 1.44, joint: "front_hip", parent: "torso", mount: -90, limits: [-57, 40], torque: 120 },
  { name: "fshin", ...front, half_length: 0.106, mass: 1.2, joint: "front_knee", parent: "fthigh", limits: [-69, 50], torque: 60 },
  { name: "ffoot", ...front, half_length: 0.07, mass: 0.88, foot: true, joint: "front_ankle", parent: "fshin", mount: 60, limits: [-29, 29], torque: 30 },
];

const WALKER_FOOT = { half_length: 0.1, mass: 3.17 };

const BODIES = {
  hopper: {
    torso: UPRIGHT_TORSO,
    limbs: leg("", 0, 200, { half_length: 0.195, mass: 5.32 }),
    fall: { low: 0.7, high: 20, pitch: 20 },
    points_per_metre: 2,
    upright_points: 0.096,
    ...TUNING.hopper,
  },
  cheetah: {
    torso: { half_length: 0.5, radius: 0.046, mass: 6.36, angle: 90 },
    limbs: CHEETAH_LIMBS,
    points_per_metre: 0.5,
    ...TUNING.cheetah,
  },
  walker: {
    torso: UPRIGHT_TORSO,
    limbs: [...leg("r_", -1, 100, WALKER_FOOT), ...leg("l_", 1, 100, WALKER_FOOT)],
    fall: { low: 0.8, high: 2, pitch: 57 },
    points_per_metre: 1.5,
    upright_points: 0.096,
    ...TUNING.walker,
  },
} satisfies Record<string, BodySource>;

/** A fresh copy of the hopper, the cheetah and the walker, to change and put in a scene's `bodies`. */
export function bodyCatalogue(): Record<keyof typeof BODIES, BodySource> {
  return JSON.parse(JSON.stringify(BODIES));
}
