/** A skinned model as plain data, from which a ragdoll is fitted with the same bits everywhere. */
import type { Pose, Vec3 } from "../../vector.js";
import type { RagdollProfile } from "../profile.js";

export interface RigBone {
  /** No two are the same. */
  readonly name: string;
  /** An earlier bone, or −1. There may be several roots. */
  readonly parent: number;
  /** Where it was when the skin was bound, in metres. */
  readonly rest: Pose;
  /** The vertices that move mainly with it, in the same space. */
  readonly skin: readonly Vec3[];
}

export interface Rig {
  readonly bones: readonly RigBone[];
  /** Its bones that are named left are on its right. */
  readonly isMirrored: boolean;
}

/** A bone of the rig that gets a body. */
export interface Part {
  /** Among the rig's bones. */
  readonly bone: number;
  /** Among the parts; −1 for the first. */
  readonly parent: number;
  /** Where it ends. */
  readonly tip: Vec3;
  /** Its directions are in the rig's space. */
  readonly joint: NonNullable<NonNullable<RagdollProfile["bones"]>[number]["joint"]>;
  /** What a person's bone has: its share of the mass, and its radius in metres. */
  readonly usual?: { readonly share: number; readonly radius: number };
}

/** The bone itself, then its parent, and so on. */
export function lineOf({ bones }: Rig, bone: number): number[] {
  const line: number[] = [];
  for (let at = bone; at >= 0; at = bones[at].parent) line.push(at);
  return line;
}

/** The first of the items with the least cost. */
export function least<T>(items: readonly T[], cost: (item: T) => number): T {
  return items.reduce((best, item) => (cost(item) < cost(best) ? item : best));
}

/**
 * To a whole number of `1 / steps`, which hides the last bits in which JavaScript engines differ.
 * Round numbers, as people type them, would often lie just between two steps, so the bound is off centre.
 */
export function rounded<T extends readonly number[]>(values: T, steps = 1e5): T {
  return values.map((value) => Math.floor(value * steps + 0.4971) / steps + 0) as unknown as T;
}
