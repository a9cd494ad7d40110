/** The parts of any rig: short bones are merged into their parents until each body has a useful length. */
import { centroid, distance, length, lerp, type Vec3 } from "../../vector.js";
import { extentOf } from "../hull.js";
import { least, lineOf, type Part, type Rig } from "./rig.js";

/** The shortest body, as a share of the model's diagonal. It keeps hands and feet, but no fingers. */
const SHORTEST = 1 / 14;
const MAX_PARTS = 48;
/** Nothing is known of how it moves. */
const JOINT = { type: "ball", twist_deg: 30, swing_deg: 60 } as const;

/** The bones that are at least `shortest` long together with what is merged into them, and the roots. */
function longBones(rig: Rig, shortest: number): { bone: number; tip: Vec3 }[] {
  const { bones } = rig;
  const hasSkin = bones.some(({ skin }) => skin.length > 0);
  // Each bone with what has been merged into it. A bone's skin ends about twice as far out as its middle.
  const pieces = bones.map(({ rest: { position }, skin }) => ({
    tip: skin.length > 0 ? lerp(position, centroid(skin), 2) : position,
    isSolid: !hasSkin || skin.length > 0,
    carriesBodies: false,
  }));
  const chosen: { bone: number; tip: Vec3 }[] = [];
  // Children come first, so that each bone has taken in its short ones by its turn.
  for (const [bone, { parent, rest }] of [...bones.entries()].reverse()) {
    const { tip, isSolid, carriesBodies } = pieces[bone];
    // A bone that moves no skin of its own is only a place from which others hang.
    const isOwn = !hasSkin || bones[bone].skin.length > 0;
    const isTop = !lineOf(rig, parent).some((at) => !hasSkin || bones[at].skin.length > 0);
    const isLong = distance(tip, rest.position) >= shortest;
    // A short bone with nothing to be merged into, such as the hips, needs a body all the same.
    const isTrunk = isTop && (carriesBodies || chosen.length === 0);
    const isBody = isOwn && (isLong || isTrunk);
    if (isBody) chosen.unshift({ bone, tip });
    if (parent < 0) continue;
    const above = pieces[parent];
    const from = bones[parent].rest.position;
    const end = isBody ? rest.position : tip;
    if (isSolid && distance(end, from) > distance(above.tip, from)) above.tip = end;
    above.isSolid ||= isSolid;
    above.carriesBodies ||= isBody || carriesBodies;
  }
  return chosen;
}

export function creatureParts(rig: Rig): Part[] {
  const { bones } = rig;
  const skin = bones.flatMap((bone) => bone.skin);
  const points = skin.length > 0 ? skin : bones.map(({ rest }) => rest.position);
  let shortest = SHORTEST * length(extentOf(points)) || 1;
  let chosen = longBones(rig, shortest);
  for (let round = 0; chosen.length > MAX_PARTS && round < 20; round++) {
    shortest *= 1.25;
    chosen = longBones(rig, shortest);
  }
  // Feet that an animator placed by IK hang from no leg. The largest tree comes first, and holds the others.
  const bodies = new Set(chosen.map(({ bone }) => bone));
  const tops = new Map(
    [...bodies].map((bone) => [bone, lineOf(rig, bone).findLast((at) => bodies.has(at))]),
  );
  const treeSize = (bone: number) =>
    [...tops.values()].filter((top) => top === tops.get(bone)).length;
  chosen.sort((a, b) => treeSize(b.bone) - treeSize(a.bone));
  const order = chosen.map(({ bone }) => bone);
  return chosen.map(({ bone, tip }, index) => {
    const above = lineOf(rig, bones[bone].parent).find((at) => bodies.has(at));
    const gapTo = (part: number) =>
      Math.min(
        ...[chosen[part].tip, bones[order[part]].rest.position].map((end) =>
          distance(end, bones[bone].rest.position),
        ),
      );
    const nearest = () => (index > 0 ? least([...order.keys()].slice(0, index), gapTo) : -1);
    return {
      bone,
      tip,
      parent: above === undefined ? nearest() : order.indexOf(above),
      joint: JOINT,
    };
  });
}
