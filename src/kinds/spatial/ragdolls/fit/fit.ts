/** Fits a skeleton and a profile to a rig. Each body has the axes and the origin of its bone. */
import { clamp } from "../../../../core/math.js";
import { sum } from "../../../../core/numbers.js";
import {
  addScaled,
  distance,
  dot,
  inverse,
  length,
  multiply,
  normalize,
  ORIGIN,
  type Pose,
  relativeTo,
  rotate,
  rotationBetween,
  scale,
  subtract,
  toLocal,
  type Vec3,
  Y,
  Z,
} from "../../vector.js";
import { spansVolume } from "../../world/shapes.js";
import { hullVolume, outermost } from "../hull.js";
import { HUMAN_MASS } from "../humanoid.js";
import type { RagdollProfile } from "../profile.js";
import { MIN_BONE_SIZE } from "../skeleton.js";
import { creatureParts } from "./creature.js";
import type { Person } from "./person.js";
import { least, lineOf, type Part, type Rig, rounded } from "./rig.js";

/** Of flesh, kg/m³. */
const DENSITY = 1000;
/** Skin further from a bone than this many times its median is hair, a cape or a sword. */
const STRAY = 2.5;
/** No part has less than this share of the mean mass. Joints between very unequal bodies are soft. */
const LIGHTEST = 0.25;

const quantile = (values: number[], share: number): number =>
  Float64Array.from(values).sort()[Math.floor(share * (values.length - 1))];

/**
 * For each bone of the rig, which of the bones `bodies` it moves with: the nearest above it or, if it
 * hangs from none, the one whose joint is nearest.
 */
export function ownersOf(rig: Rig, bodies: readonly number[]): number[] {
  const at = (bone: number) => rig.bones[bone].rest.position;
  return rig.bones.map((_, bone) => {
    const line = lineOf(rig, bone);
    const top = line.findLast((each) => rig.bones[each].skin.length > 0) ?? bone;
    const above = line.find((each) => bodies.includes(each));
    return bodies.indexOf(above ?? least(bodies, (body) => distance(at(body), at(top))));
  });
}

/** The size and shape of one part, in its bone's space. Without enough skin for a hull it is a capsule. */
function solidOf(rest: Pose, { tip, usual }: Part, skin: readonly Vec3[]) {
  const points = skin.map((point) => toLocal(rest, point));
  const end = toLocal(rest, tip);
  const axis = length(end) > MIN_BONE_SIZE ? normalize(end) : Y;
  const heights = points.map((point) => dot(point, axis));
  const long = Math.max(length(end), MIN_BONE_SIZE);
  const gaps = points.map((point, index) =>
    distance(point, scale(axis, clamp(heights[index], 0, long))),
  );
  const median = quantile(gaps, 0.5);
  const near = points.filter((_, index) => gaps[index] <= STRAY * median);
  const hull = near.length > 0 ? outermost(near).map((point) => rounded(point)) : [];
  const guess = usual?.radius ?? long / 5;
  // A few vertices on the bone's own line show no thickness.
  const radius = Math.max(median > guess / 4 ? median : guess, MIN_BONE_SIZE);
  // A tube with vertices only around its joints gives each bone a flat ring.
  const span = quantile(heights, 1) - quantile(heights, 0);
  const isHull = spansVolume(hull) && span > Math.min(long / 2, radius);
  const [roundLong, roundRadius] = rounded([long, radius]);
  return {
    size: { axis: rounded(axis), length: roundLong, radius: roundRadius },
    shape: isHull ? { type: "hull" as const, points: hull } : { type: "capsule" as const },
    volume: isHull ? hullVolume(hull) : Math.PI * radius * radius * Math.max(long, radius),
  };
}

/** How far the merged bones between a part and its parent can carry its joint in an animation, m. */
function playOf(rig: Rig, bone: number, parent: number): number {
  const above = lineOf(rig, parent);
  const at = (each: number) => rig.bones[each].rest.position;
  const line = lineOf(rig, bone);
  const merged = line.filter((each) => each !== bone && !above.includes(each));
  // A bone that hangs from its parent's ancestor is free to move by about their distance.
  const loose = line.includes(parent) ? 0 : distance(at(bone), at(parent)) / 2;
  return loose + sum(merged.map((each) => distance(at(each), at(bone))));
}

/** The space in which a person stands on the origin and faces +Z, as the humanoid does. */
function stanceOf(rig: Rig, { parts, up, forward }: Person): Pose {
  const tilt = rotationBetween(Y, up);
  const [x, , z] = rotate(inverse(tilt), forward);
  const turn = z < -0.9999 ? ([0, 1, 0, 0] as const) : rotationBetween(Z, normalize([x, 0, z]));
  const hips = rig.bones[parts[0].bone].rest.position;
  const points = rig.bones.flatMap(({ rest, skin }) => [rest.position, ...skin]);
  const lowest = least(points, (point) => dot(point, up));
  const position = addScaled(hips, up, dot(subtract(lowest, hips), up));
  return { position, rotation: multiply(tilt, turn) };
}

function jointIn({ rotation }: Pose, joint: Part["joint"]): Part["joint"] {
  const local = (direction: Vec3) => rounded(rotate(inverse(rotation), direction));
  if (joint.type === "hinge") return { ...joint, axis: local(joint.axis) };
  if (joint.type === "ball" && joint.swing_center)
    return { ...joint, swing_center: local(joint.swing_center) };
  return { ...joint };
}

/** A profile with its skeleton inside. `mass` is in kg. */
export function fitProfile(rig: Rig, person: Person | undefined, mass?: number): RagdollProfile {
  const parts = person?.parts ?? creatureParts(rig);
  const owners = ownersOf(
    rig,
    parts.map(({ bone }) => bone),
  );
  const skins = parts.map((_, part) =>
    rig.bones.flatMap(({ skin }, bone) => (owners[bone] === part ? skin : [])),
  );
  // A placeholder mesh, with all its weight on a bone or two, says nothing of the body's shape.
  const isSkinned = skins.filter((skin) => skin.length > 0).length > parts.length / 2;
  const bones = parts.map(({ bone }) => rig.bones[bone]);
  const solids = parts.map((part, index) =>
    solidOf(bones[index].rest, part, isSkinned ? skins[index] : []),
  );

  const volume = sum(solids.map((solid) => solid.volume));
  const weights = parts.map(
    ({ usual }, index) =>
      usual?.share ?? Math.max(solids[index].volume / volume, LIGHTEST / parts.length),
  );
  const usualMass = person
    ? HUMAN_MASS * person.size * person.size * person.size
    : DENSITY * volume;
  const origin = person ? stanceOf(rig, person) : ORIGIN;
  return {
    version: 1,
    total_mass: mass ?? clamp(Number(usualMass.toPrecision(3)), 0.01, 1e6),
    bones: parts.map(({ bone, parent, joint }, index) => ({
      bone: bones[index].name,
      shape: solids[index].shape,
      mass_fraction: rounded([weights[index] / sum(weights)])[0],
      joint: jointIn(bones[index].rest, joint),
      play: parent < 0 ? 0 : rounded([playOf(rig, bone, parts[parent].bone)])[0],
    })),
    skeleton: {
      version: 1,
      bones: parts.map(({ parent }, index) => {
        const local = relativeTo(bones[parent]?.rest ?? origin, bones[index].rest);
        return {
          name: bones[index].name,
          parent: bones[parent]?.name ?? null,
          local_position: rounded(local.position),
          local_rotation: rounded(local.rotation),
          ...solids[index].size,
        };
      }),
    },
  };
}
