/** The parts of a rig that is a person: those of the humanoid, with its ranges of motion. */
import { atan2 } from "../../../../core/math.js";
import {
  addScaled,
  centroid,
  cross,
  distance,
  dot,
  length,
  normalize,
  scale,
  subtract,
  type Vec3,
} from "../../vector.js";
import { humanoidRows, type Row } from "../humanoid.js";
import { DEGREE } from "../profile.js";
import { least, lineOf, type Part, type Rig } from "./rig.js";

const SIDES = ["_l", "_r"];
const NEEDED = ["thigh", "shin", "upper_arm", "forearm"].flatMap((limb) =>
  SIDES.map((side) => limb + side),
);
/** The cosine of the greatest angle between a person's spine and legs at rest. */
const UPRIGHT = 0.6;
/** Toes are at least this far ahead of the ankle, m. */
const SHORTEST_FOOT = 0.05;
/** Between the joints of a person who is as tall as the humanoid, m. */
const KNEE_TO_SHOULDER = 0.92;
/** A limb that is bent by more than this at rest shows the axis of its hinge. */
const CLEAR_BEND = 15 * DEGREE;

/** Unit vectors. `out` points away from the body on one side. */
interface Axes {
  readonly out: Vec3;
  readonly up: Vec3;
  readonly forward: Vec3;
}

export interface Person {
  readonly parts: Part[];
  readonly up: Vec3;
  readonly forward: Vec3;
  /** Its size over the humanoid's, judged by its joints. */
  readonly size: number;
}

/** The head by its name if that moves any skin, or else the bone above the shoulders that moves most. */
function findHead(
  rig: Rig,
  named: number | undefined,
  trunk: number[],
  heightOf: (bone: number) => number,
): number | undefined {
  const weightOf = (bone: number) => rig.bones[bone].skin.length;
  const high = trunk.filter((bone) => heightOf(bone) > 1);
  const skinned = high.filter(weightOf);
  // Rigify's bone "head" is only a control; the last bone of its spine moves the skin.
  const isControl =
    skinned.length > 0 && !skinned.some((bone) => lineOf(rig, bone).includes(named ?? -1));
  if (isControl) return least(skinned, (bone) => -weightOf(bone));
  return named ?? high[0];
}

/** Adds the pelvis, spine, chest and head by their heights, since rigs count and name them freely. */
function findTrunk(rig: Rig, roles: Map<string, number>, hips: Vec3, shoulders: Vec3): void {
  const at = (bone: number) => rig.bones[bone].rest.position;
  const back = subtract(shoulders, hips);
  /** 0 at the hips and 1 at the shoulders. */
  const heightOf = (bone: number) => dot(subtract(at(bone), hips), back) / dot(back, back);
  const limbs = new Set(NEEDED.map((role) => roles.get(role)));
  const trunk = [...rig.bones.keys()].filter(
    (bone) => !lineOf(rig, bone).some((each) => limbs.has(each)),
  );
  const head = findHead(rig, roles.get("head"), trunk, heightOf);
  if (head !== undefined) roles.set("head", head);
  const top = rig.bones[head ?? (roles.get("upper_arm_l") as number)].parent;
  let free = lineOf(rig, top)
    .filter((bone) => trunk.includes(bone))
    .reverse();
  for (const [role, height] of Object.entries({ pelvis: 0, spine: 0.3, chest: 0.65 })) {
    if (free.length === 0) return;
    // Of several bones about the hips, the first carries the others.
    const first =
      height === 0
        ? free.find((bone) => distance(at(bone), hips) < 0.35 * length(back))
        : undefined;
    const bone =
      roles.get(role) ?? first ?? least(free, (each) => Math.abs(heightOf(each) - height));
    roles.set(role, bone);
    free = free.filter((each) => heightOf(each) > heightOf(bone) + 0.1);
  }
}

/** A hinge that bends `lower` from straight up to `most` degrees, to the side that `way` points to. */
function hinge(upper: Vec3, lower: Vec3, way: Vec3, most: number): Part["joint"] {
  const usual = normalize(cross(upper, way));
  const shown = cross(upper, lower);
  const isClear = atan2(dot(shown, usual), dot(upper, lower)) > CLEAR_BEND;
  // An arm that is bound pointing forward bends upward or inward; any axis across it will do.
  const fallback = length(usual) > 0 ? usual : normalize(cross(upper, [way[1], way[2], way[0]]));
  const axis = isClear ? normalize(shown) : fallback;
  const bend = Math.round(atan2(dot(shown, axis), dot(upper, lower)) / DEGREE);
  return { type: "hinge", axis, limits_deg: [Math.min(0, -bend) + 0, Math.max(0, most - bend)] };
}

const ball = (twist_deg: number, swing_deg: number, center?: Vec3): Part["joint"] => ({
  type: "ball",
  twist_deg,
  swing_deg,
  ...(center && { swing_center: normalize(center) }),
});

/** Toes tell where the front is even if the sides are named the wrong way round. */
function facesBackward(rig: Rig, foot: number | undefined, ahead: Vec3, size: number): boolean {
  const toes = rig.bones.filter(({ parent }) => parent === foot).map(({ rest }) => rest.position);
  if (foot === undefined || toes.length === 0) return rig.isMirrored;
  const lead = dot(subtract(centroid(toes), rig.bones[foot].rest.position), ahead);
  return Math.abs(lead) > SHORTEST_FOOT * size ? lead < 0 : rig.isMirrored;
}

/** `upper` and `lower` are the directions of the parent and of the part itself. */
function jointOf(
  limb: string,
  { out, up, forward }: Axes,
  upper: Vec3,
  lower: Vec3,
): Part["joint"] {
  const toward = (side: number, front: number, above: number) =>
    addScaled(addScaled(scale(out, side), forward, front), up, above);
  const joints: Record<string, Part["joint"]> = {
    pelvis: { type: "fixed" },
    spine: ball(25, 30),
    chest: ball(25, 30),
    head: ball(60, 45),
    // Arms and legs reach further forward than back, whichever way the rig holds them at rest.
    upper_arm: ball(60, 85, toward(1, 0.5, -0.35)),
    thigh: ball(40, 65, toward(0.25, 0.7, -1)),
    forearm: hinge(upper, lower, forward, 145),
    shin: hinge(upper, lower, scale(forward, -1), 140),
    hand: ball(70, 60),
    foot: ball(25, 40),
  };
  return joints[limb];
}

/** One for each of the humanoid's bones that the rig has. `axes` are those of the left side. */
function partsOf(rig: Rig, roles: ReadonlyMap<string, number>, axes: Axes, size: number): Part[] {
  const at = (role: string) => rig.bones[roles.get(role) as number].rest.position;
  const rows = new Map(humanoidRows());
  const present = [...rows.keys()].filter((role) => roles.has(role));
  const parentOf = (role: string): number => {
    const { parent } = rows.get(role) as Row;
    return !parent ? -1 : roles.has(parent) ? present.indexOf(parent) : parentOf(parent);
  };
  return present.map((role, index) => {
    const [limb, side = ""] = role.split(/(?=_[lr]$)/);
    const row = rows.get(role) as Row;
    const parent = parentOf(role);
    const next = present.find(
      (other) => parentOf(other) === index && /_[lr]$/.test(other) === !!side,
    );
    const tip = next === undefined ? undefined : at(next);
    const upper = normalize(subtract(at(role), at(present[parent] ?? role)));
    // Where no further joint shows it: a foot points forward and a little down, a hand as its arm does.
    const usual = limb === "foot" ? addScaled(axes.forward, axes.up, -0.3) : side ? upper : axes.up;
    const lower = normalize(tip ? subtract(tip, at(role)) : usual);
    const out = scale(axes.out, side === "_r" ? -1 : 1);
    return {
      bone: roles.get(role) as number,
      parent,
      tip: tip ?? addScaled(at(role), lower, row.length * size),
      joint: jointOf(limb, { ...axes, out }, upper, lower),
      usual: { share: row.mass, radius: row.radius * size },
    };
  });
}

/** `limbs` is from `findLimbs`. Undefined unless the rig has arms and legs, and stands upright on them. */
export function findPerson(rig: Rig, limbs: ReadonlyMap<string, number>): Person | undefined {
  if (!NEEDED.every((role) => limbs.has(role))) return undefined;
  const roles = new Map(limbs);
  const at = (role: string) => rig.bones[roles.get(role) as number].rest.position;
  const [hips, knees, shoulders] = ["thigh", "shin", "upper_arm"].map((limb) =>
    centroid(SIDES.map((side) => at(limb + side))),
  );
  // An animal's bones often have a person's names, but its legs are across its spine.
  if (dot(normalize(subtract(shoulders, hips)), normalize(subtract(hips, knees))) < UPRIGHT)
    return undefined;
  findTrunk(rig, roles, hips, shoulders);
  const up = normalize(subtract(shoulders, knees));
  const ahead = normalize(cross(subtract(at("upper_arm_l"), at("upper_arm_r")), up));
  if (!roles.has("pelvis") || length(ahead) === 0) return undefined;
  const size = distance(shoulders, knees) / KNEE_TO_SHOULDER;
  const forward = scale(ahead, facesBackward(rig, roles.get("foot_l"), ahead, size) ? -1 : 1);
  const parts = partsOf(rig, roles, { out: cross(up, ahead), up, forward }, size);
  return { parts, up, forward, size };
}
