/** A person of 16 bones who stands on the origin, faces +Z and lets the arms hang. Left is +X. */
import { checkNumber } from "../fields.js";
import { DOWN, scale, type Vec3, X, Y, Z } from "../vector.js";
import type { BoneProfile, RagdollProfile } from "./profile.js";
import type { Skeleton } from "./skeleton.js";

const HEIGHT = 1.8;
/** In kg. */
export const HUMAN_MASS = 75;

type Joint = BoneProfile["joint"];

const ball = (twist: number, swing: [number, number]): Joint => ({
  type: "ball",
  twist_deg: [-twist, twist],
  swing_deg: swing,
});
const hinge = (low: number, high: number): Joint => ({
  type: "hinge",
  axis: X,
  limits_deg: [low, high],
});

export interface Row {
  readonly parent: string | null;
  /** Metres, for a person of `HEIGHT`, on the left side. */
  readonly at: Vec3;
  readonly axis: Vec3;
  readonly length: number;
  readonly radius: number;
  /** Of the whole mass. */
  readonly mass: number;
  readonly joint: Joint;
  readonly shape?: BoneProfile["shape"]["type"];
}

// biome-ignore format: a table reads best with one row per line
const TRUNK: Record<string, Row> = {
  pelvis: { parent: null, at: [0, 0.92, 0], axis: Y, length: 0.16, radius: 0.135, mass: 0.14, joint: { type: "fixed" } },
  spine: { parent: "pelvis", at: [0, 0.16, 0], axis: Y, length: 0.17, radius: 0.125, mass: 0.13, joint: ball(20, [30, 20]) },
  chest: { parent: "spine", at: [0, 0.17, 0], axis: Y, length: 0.28, radius: 0.15, mass: 0.2, joint: ball(20, [25, 20]) },
  head: { parent: "chest", at: [0, 0.29, 0], axis: Y, length: 0.26, radius: 0.105, mass: 0.07, joint: ball(60, [45, 35]) },
};

// biome-ignore format: as above
const LIMBS: Record<string, Row> = {
  upper_arm: { parent: "chest", at: [0.215, 0.22, 0], axis: DOWN, length: 0.31, radius: 0.05, mass: 0.03, joint: ball(60, [85, 85]) },
  forearm: { parent: "upper_arm", at: [0, -0.31, 0], axis: DOWN, length: 0.26, radius: 0.042, mass: 0.02, joint: hinge(-145, 0) },
  hand: { parent: "forearm", at: [0, -0.26, 0], axis: DOWN, length: 0.16, radius: 0.037, mass: 0.01, joint: ball(45, [30, 60]) },
  thigh: { parent: "pelvis", at: [0.09, 0, 0], axis: DOWN, length: 0.43, radius: 0.078, mass: 0.1, joint: ball(30, [80, 40]) },
  shin: { parent: "thigh", at: [0, -0.43, 0], axis: DOWN, length: 0.44, radius: 0.056, mass: 0.05, joint: hinge(0, 140) },
  foot: { parent: "shin", at: [0, -0.445, -0.045], axis: Z, length: 0.24, radius: 0.045, mass: 0.02, joint: hinge(-25, 45), shape: "box" },
};

export function humanoidRows(): [string, Row][] {
  const side = (suffix: string, sign: number) =>
    Object.entries(LIMBS).map(([name, row]): [string, Row] => {
      const parent = row.parent && row.parent in LIMBS ? row.parent + suffix : row.parent;
      return [name + suffix, { ...row, parent, at: [sign * row.at[0] || 0, row.at[1], row.at[2]] }];
    });
  return [...Object.entries(TRUNK), ...side("_l", 1), ...side("_r", -1)];
}

/** `height` is in metres. */
export function humanoidSkeleton(height = HEIGHT): Skeleton {
  const size = checkNumber("height", height, 0.1, 100) / HEIGHT;
  const bones = humanoidRows().map(([name, { parent, at, axis, length, radius }]) => ({
    name,
    parent,
    local_position: scale(at, size),
    axis: [...axis] as const,
    length: length * size,
    radius: radius * size,
  }));
  return { version: 1, name: "humanoid", bones };
}

/** 75 kg, with a person's ranges of motion. */
export function humanoidProfile(): RagdollProfile {
  const bones = humanoidRows().map(([bone, { mass, joint, shape = "capsule" }]) => ({
    bone,
    shape: { type: shape },
    mass_fraction: mass,
    joint: structuredClone(joint),
  }));
  return { version: 1, name: "humanoid", total_mass: HUMAN_MASS, bones };
}
