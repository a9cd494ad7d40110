/** A skinned figure with a marching animation, as a glTF file would bring them. */
import {
  AnimationClip,
  Bone,
  CapsuleGeometry,
  Float32BufferAttribute,
  MathUtils,
  NumberKeyframeTrack,
  Quaternion,
  Skeleton,
  SkinnedMesh,
  Uint16BufferAttribute,
  Vector3,
} from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { humanoidSkeleton } from "worldfork/spatial";

/** A capsule along a bone. Near its joint it moves partly with the parent. */
function limb({ axis, length, radius }, joint, own, parent) {
  const geometry = new CapsuleGeometry(radius, length - radius, 4, 12, 4).translate(
    0,
    length / 2,
    0,
  );
  const heights = geometry.getAttribute("position");
  const [indices, weights] = [[], []];
  for (let vertex = 0; vertex < heights.count; vertex++) {
    const share = MathUtils.smoothstep(heights.getY(vertex), -radius, radius);
    indices.push(own, parent, 0, 0);
    weights.push(share, 1 - share, 0, 0);
  }
  return geometry
    .applyQuaternion(
      new Quaternion().setFromUnitVectors(new Vector3(0, 1, 0), new Vector3(...axis)),
    )
    .translate(...joint)
    .setAttribute("skinIndex", new Uint16BufferAttribute(indices, 4))
    .setAttribute("skinWeight", new Float32BufferAttribute(weights, 4));
}

export function guardMesh(material) {
  const bones = [];
  const limbs = humanoidSkeleton().bones.map((entry, index) => {
    const bone = Object.assign(new Bone(), { name: entry.name });
    bone.position.set(...entry.local_position);
    const parent = bones.findIndex(({ name }) => name === entry.parent);
    bones[parent]?.add(bone);
    bones.push(bone);
    return limb(entry, bone.getWorldPosition(new Vector3()), index, Math.max(0, parent));
  });
  const mesh = new SkinnedMesh(mergeGeometries(limbs), material).add(bones[0]);
  mesh.bind(new Skeleton(bones));
  return Object.assign(mesh, { castShadow: true, frustumCulled: false });
}

/** One second of marching on the spot. */
export function march() {
  const times = Array.from({ length: 21 }, (_, key) => key / 20);
  const tracks = Object.entries({ l: 1, r: -1 }).flatMap(([side, sign]) => {
    const swing = times.map((time) => sign * Math.sin(2 * Math.PI * time));
    const track = (bone, angle) =>
      new NumberKeyframeTrack(`${bone}_${side}.rotation[x]`, times, swing.map(angle));
    return [
      track("thigh", (x) => -0.9 * Math.max(0, x)),
      track("shin", (x) => 1.2 * Math.max(0, x)),
      track("upper_arm", (x) => 0.5 * x),
      track("forearm", (x) => 0.3 * x - 0.6),
    ];
  });
  return new AnimationClip("march", 1, tracks);
}
