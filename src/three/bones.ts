/** Between poses and the bones of a model, which may be scaled or mirrored. */
import { Matrix4, type Object3D, Quaternion, Vector3 } from "three";
import { rounded } from "../kinds/spatial/ragdolls/fit/rig.js";
import { type Pose, type Quat, unitQuat, type Vec3 } from "../kinds/spatial/vector.js";

const UNSCALED = new Vector3(1, 1, 1);
const position = new Vector3();
const rotation = new Quaternion();
const size = new Vector3();
const result = new Matrix4();
const factor = new Matrix4();

/**
 * Rounded, because an animation's last bits differ between JavaScript engines and a world's must not.
 * A mirrored matrix is taken to have its X axis reversed.
 */
export function poseOfMatrix(matrix: Matrix4): Pose {
  matrix.decompose(position, rotation, size);
  // Of q and −q, which are one rotation, `decompose` may pick either by the last bit.
  const parts = rotation.toArray();
  const sign = Math.sign(rounded(parts).findLast((part) => part !== 0) ?? 1);
  const [x, y, z, w] = parts.map((part) => sign * part);
  return {
    position: rounded<Vec3>(position.toArray()),
    rotation: unitQuat(rounded<Quat>([x, y, z, w])),
  };
}

export function poseOfBone(bone: Object3D): Pose {
  bone.updateWorldMatrix(true, false);
  return poseOfMatrix(bone.matrixWorld);
}

/** The reverse of `poseOfBone`. It moves the bone as a rigid thing, so the scale stays. */
export function placeBone(bone: Object3D, pose: Pose): void {
  bone.updateWorldMatrix(true, false);
  // A bone that is scaled to nothing, to hide what it carries, has no rotation to set.
  if (bone.matrixWorld.determinant() === 0) return;
  bone.matrixWorld.decompose(position, rotation, size);
  // local = parent⁻¹ · wanted pose · present pose⁻¹ · present matrix · own scale⁻¹
  result.compose(position, rotation.normalize(), UNSCALED).invert().multiply(bone.matrixWorld);
  result.premultiply(
    factor.compose(position.set(...pose.position), rotation.set(...pose.rotation), UNSCALED),
  );
  if (bone.parent) result.premultiply(factor.copy(bone.parent.matrixWorld).invert());
  result
    .scale(size.copy(UNSCALED).divide(bone.scale))
    .decompose(bone.position, bone.quaternion, size);
  bone.quaternion.normalize();
}

/** A bone's pose within its parent. */
export const localOf = (bone: Object3D) => ({
  position: bone.position.clone(),
  quaternion: bone.quaternion.clone(),
});

export type Local = ReturnType<typeof localOf>;

/**
 * Poses that are laid over an animation's for drawing. A mixer only writes what has changed, so they
 * must be taken back before it runs again.
 */
export class Overrides {
  private readonly made: { bone: Object3D; before: Local; after: Local }[] = [];

  apply(bone: Object3D, change: (bone: Object3D, before: Local) => void): void {
    const before = localOf(bone);
    change(bone, before);
    this.made.push({ bone, before, after: localOf(bone) });
  }

  /** What someone else has written since stays. */
  undo(): void {
    for (const { bone, before, after } of this.made.splice(0).reverse()) {
      if (bone.position.equals(after.position)) bone.position.copy(before.position);
      if (bone.quaternion.equals(after.quaternion)) bone.quaternion.copy(before.quaternion);
    }
  }
}
