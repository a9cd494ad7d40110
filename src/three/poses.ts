/** Between poses in the world and three.js objects, whatever their parents' transforms. */
import { Matrix4, type Object3D, Quaternion, Vector3 } from "three";
import type { Pose } from "../kinds/spatial/vector.js";

const toParent = new Matrix4();
const rotation = new Quaternion();
const position = new Vector3();
const unused = new Vector3();

export function worldPoseOf(object: Object3D): Pose {
  object.updateWorldMatrix(true, false);
  object.matrixWorld.decompose(position, rotation, unused);
  return { position: position.toArray(), rotation: rotation.toArray() };
}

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
