/** Finds and reports the bones that a pose puts where their joints cannot follow. */
import { show } from "../../../core/problems.js";
import { length, type Pose } from "../vector.js";
import type { World } from "../world/world.js";
import type { RagdollEntry, RagdollSpec } from "./drive.js";
import { jointsOf, strainOf } from "./joint-fit.js";
import { DEGREE } from "./profile.js";

/** Sound animations stay within this share of a bone's size, and within this angle of its limits. */
const GAP_SHARE = 0.05;
const ANGLE = 25 * DEGREE;
const MAX_NAMED = 5;

export interface PoseMismatch {
  readonly bone: string;
  /** From where its parent holds it, m. */
  readonly gap: number;
  /** Beyond its joint's limits, or off its hinge's axis, rad. */
  readonly angle: number;
}

export function findMismatches(
  world: World,
  ragdoll: RagdollEntry,
  poses: readonly Pose[],
): PoseMismatch[] {
  return jointsOf(world, ragdoll).flatMap((joint) => {
    const { name, rest, center, play = 0 } = ragdoll.spec.bones[joint.bone];
    const size = Math.max(length(rest.position), 2 * length(center));
    const { gap, angle } = strainOf(poses, joint);
    return gap > play + GAP_SHARE * size || angle > ANGLE ? { bone: name, gap, angle } : [];
  });
}

/** The worst first: `"hand_l" by 0.93 m and 40°, "head" by 0.12 m`. */
export function listMismatches(found: readonly PoseMismatch[]): string {
  const worst = found.toSorted((a, b) => b.gap + b.angle - (a.gap + a.angle));
  const named = worst.slice(0, MAX_NAMED).map(({ bone, gap, angle }) => {
    const amounts = [
      gap >= 0.0005 ? `${Number(gap.toFixed(3))} m` : [],
      angle >= DEGREE ? `${Math.round(angle / DEGREE)}°` : [],
    ];
    return `${show(bone)} by ${amounts.flat().join(" and ")}`;
  });
  const more = worst.length - named.length;
  return named.join(", ") + (more > 0 ? `, and ${more} more` : "");
}

/** A call has no list of warnings to return, as a scene has, so they go where three.js puts its own. */
export function warn(message: string): void {
  console.warn(`worldfork: ${message} See docs/ragdolls.md#poses-that-disagree.`);
}

/** Not a part of any world's state. Snapshots and forks share a spec, so a rollback warns no second time. */
const warned = new WeakSet<RagdollSpec>();

/** Once for each ragdoll. */
export function warnOfMismatches(world: World, ragdoll: RagdollEntry, poses: readonly Pose[]) {
  if (warned.has(ragdoll.spec)) return;
  const found = findMismatches(world, ragdoll, poses);
  if (found.length === 0) return;
  warned.add(ragdoll.spec);
  const bones = listMismatches(found);
  warn(`a pose disagrees with the skeleton of ragdoll ${ragdoll.handle}, at ${bones}.`);
}
