/** Puts a three.js object at a pose in the world, whatever its parents' transforms. */
import { Matrix4, type Object3D, Quaternion, Vector3 } from "three";
import type { Pose } from "../kinds/spatial/vector.js";

const toParent = new Matrix4();
const rotation = new Quaternion();
const unused = new Vector3();

export function place(object: Object3D, pose: Pose): void {
  const { parent } = object;
  object.position.set(...pose.position);
  object.quaternion.set(...pose.rotation);
  if (!parent) return;
  parent.updateWorldMatrix(true, false);
  parent.matrixWorld.decompose(unused, rotation, unused);
  object.position.applyMatrix4(toParent.copy(parent.matrixWorld).invert());
  object.quaternion.premultiply(rotation.invert());
}
