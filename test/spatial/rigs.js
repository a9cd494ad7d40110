/** Skinned models as exporters write them, built in code. Each faces +Z and stands on the origin. */
import {
  Bone,
  CylinderGeometry,
  Float32BufferAttribute,
  Group,
  Quaternion,
  Skeleton,
  SkinnedMesh,
  Uint16BufferAttribute,
  Vector3,
} from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { times } from "../support/numbers.js";

const UP = new Vector3(0, 1, 0);

function tube(from, to, radius, bone) {
  const along = to.clone().sub(from);
  const geometry = new CylinderGeometry(radius, radius, along.length(), 8, 2)
    .applyQuaternion(new Quaternion().setFromUnitVectors(UP, along.normalize()))
    .translate(...from.clone().lerp(to, 0.5));
  const each = (values) => times(geometry.attributes.position.count, () => values).flat();
  return geometry
    .setAttribute("skinIndex", new Uint16BufferAttribute(each([bone, 0, 0, 0]), 4))
    .setAttribute("skinWeight", new Float32BufferAttribute(each([1, 0, 0, 0]), 4));
}

/**
 * A row is [name, parent, joint, radius of its skin, tip], in metres; the tip defaults to the first
 * child's joint. Bones are in centimetres with Y along them, in an armature that is scaled and turned.
 */
export function modelOf(rows, rename = (name) => name) {
  const armature = new Group();
  armature.scale.setScalar(0.01);
  armature.rotation.x = Math.PI / 2;
  const [bones, tubes] = [new Map(), []];
  for (const [name, parent, at, radius, tip] of rows) {
    const bone = Object.assign(new Bone(), { name: rename(name) });
    const end = tip ?? rows.find((row) => row[1] === name)?.[2];
    const [from, to] = [at, end ?? at].map((point) => new Vector3(...point));
    bone.position.copy(from);
    bone.scale.setScalar(0.01);
    if (end) bone.quaternion.setFromUnitVectors(UP, to.clone().sub(from).normalize());
    (bones.get(parent) ?? armature).attach(bone);
    if (radius) tubes.push(tube(from, to, radius, bones.size));
    bones.set(name, bone);
  }
  const mesh = new SkinnedMesh(mergeGeometries(tubes));
  const model = new Group().add(armature, mesh);
  model.updateMatrixWorld();
  mesh.bind(new Skeleton([...bones.values()]));
  return { model, mesh, armature, bone: (name) => bones.get(name) };
}

/** Mixamo's 65 bones, 1.8 m tall. `droop` lowers the arms from a T, in radians. */
export function personRows(droop = 0) {
  const side = (name, x) => {
    const arm = (out, z = 0) => [
      x * (0.18 + out * Math.cos(droop)),
      1.44 - out * Math.sin(droop),
      z,
    ];
    const fingers = ["Thumb", "Index", "Middle", "Ring", "Pinky"].flatMap((finger, f) =>
      times(4, (i) => [
        `${name}Hand${finger}${i + 1}`,
        i ? `${name}Hand${finger}${i}` : `${name}Hand`,
        arm(0.64 + 0.03 * i, 0.04 - 0.02 * f),
        i === 1 ? 0.009 : 0,
      ]),
    );
    return [
      [`${name}Shoulder`, "Spine2", [x * 0.06, 1.44, 0], 0.06],
      [`${name}Arm`, `${name}Shoulder`, arm(0), 0.05],
      [`${name}ForeArm`, `${name}Arm`, arm(0.28), 0.04],
      [`${name}Hand`, `${name}ForeArm`, arm(0.55), 0.03, arm(0.64)],
      ...fingers,
      [`${name}UpLeg`, "Hips", [x * 0.09, 0.93, 0], 0.08],
      [`${name}Leg`, `${name}UpLeg`, [x * 0.09, 0.52, 0.005], 0.055],
      [`${name}Foot`, `${name}Leg`, [x * 0.09, 0.1, -0.02], 0.04],
      [`${name}ToeBase`, `${name}Foot`, [x * 0.09, 0.04, 0.1], 0.04],
      [`${name}Toe_End`, `${name}ToeBase`, [x * 0.09, 0.04, 0.18]],
    ];
  };
  return [
    ["Hips", null, [0, 1, 0], 0.14],
    ["Spine", "Hips", [0, 1.1, 0], 0.13],
    ["Spine1", "Spine", [0, 1.22, 0], 0.13],
    ["Spine2", "Spine1", [0, 1.35, 0], 0.14],
    ["Neck", "Spine2", [0, 1.5, 0], 0.05],
    ["Head", "Neck", [0, 1.6, 0.02], 0.09],
    ["HeadTop_End", "Head", [0, 1.8, 0.02]],
    ...side("Left", 1),
    ...side("Right", -1),
  ];
}

export const mixamo = (prefix = "mixamorig") => modelOf(personRows(), (name) => prefix + name);

/** In an A-pose, with a root, twist and IK bones, and feet that hang from the root. */
export function gameRig(spell, [upperArm, forearm, hand, thigh, shin, foot]) {
  const own = { Arm: upperArm, ForeArm: forearm, Hand: hand, UpLeg: thigh, Leg: shin, Foot: foot };
  const rows = [
    ["root", null, [0, 0, 0]],
    ["LeftIK_Foot", "root", [0.09, 0.1, 0]],
    ...personRows(0.8).map(([name, parent, at, radius, tip]) => {
      const ankle = /[t]Leg$/.test(name) ? [at[0], 0.1, -0.02] : tip;
      return [name, /Foot$/.test(name) ? "root" : (parent ?? "root"), at, radius, ankle];
    }),
    ["LeftThigh_Twist", "LeftUpLeg", [0.09, 0.8, 0], 0.08, [0.09, 0.6, 0]],
  ];
  return modelOf(rows, (name) => {
    const [, side, part] = /^(Left|Right)?(.*)/.exec(name);
    return side ? spell(side, own[part] ?? part) : name;
  });
}

/** On four legs that have a person's names. */
export function fox() {
  const leg = (side, x, [a, b, c], parent, z) => [
    [side + a, parent, [x, 0.45, z], 0.04],
    [side + b, side + a, [x, 0.25, z - 0.03], 0.025],
    [side + c, side + b, [x, 0.07, z], 0.02, [x, 0.02, z + 0.05]],
  ];
  const legs = (side, x) => [
    ...leg(side, x, ["UpperArm", "ForeArm", "Hand"], "Chest", 0.25),
    ...leg(side, x, ["Leg01", "Leg02", "Foot"], "Hip", -0.25),
  ];
  return modelOf([
    ["Root", null, [0, 0, 0]],
    ["Hip", "Root", [0, 0.5, -0.25], 0.1],
    ["Chest", "Hip", [0, 0.5, 0], 0.11],
    ["Neck", "Chest", [0, 0.52, 0.28], 0.06],
    ["Head", "Neck", [0, 0.62, 0.38], 0.07, [0, 0.58, 0.6]],
    ["Tail1", "Hip", [0, 0.5, -0.3], 0.04],
    ["Tail2", "Tail1", [0, 0.45, -0.5], 0.05, [0, 0.35, -0.75]],
    ...legs("Left", 0.08),
    ...legs("Right", -0.08),
  ]);
}

/** 3 m long, with 100 bones that have no names. */
export function snake() {
  const at = (i) => [0, 0.3, 0.03 * i];
  return modelOf(
    times(100, (i) => [i, i - 1, at(i), 0.05, at(i + 1)]),
    () => "",
  );
}
