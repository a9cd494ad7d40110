/** Finds a person's limbs and head by the names that Mixamo, Unreal, Rigify, VRM, Biped and others give them. */
import type { Rig } from "./rig.js";

/** The patterns of each, best first. A bone is taken only once, so "leg" may be a thigh or a shin. */
const PATTERNS = {
  thigh: [/thigh|up(per)?leg|legup|femur/, /hip/, /leg/],
  shin: [/shin|calf|low(er)?leg|leglow|tibia/, /knee/, /leg/],
  foot: [/foot|ankle/, /leg/],
  forearm: [/forearm|low(er)?arm|armlow|radius/, /elbow/],
  upper_arm: [/up(per)?arm|armup|humerus|shldr/, /arm/, /shoulder/],
  hand: [/hand|wrist/],
};
/** For rigs that only number the bones of an arm. */
const LEFTOVERS = { forearm: [/arm/], hand: [/arm/] };

/** Words of bones that help an animator or the skin, or are too small to be a limb. */
const HELPER =
  /^(ik|pole|target|twist|roll|helper|share|corrective|end|top|nub|armou?r|thumb|index|middle|ring|pinky|little|finger)$/;

/** "mixamorig:LeftUpLeg", "DEF-thigh.L" and "Bip01 LThigh" all come apart. */
const wordsOf = (name: string): string[] =>
  (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? []).map((word) => word.toLowerCase());

function sideOf(words: readonly string[]): string {
  const is = (side: string) => words.some((word) => word === side[0] || word.includes(side));
  return is("left") ? "_l" : is("right") ? "_r" : "";
}

/** By the humanoid's names, such as `shin_l`: the index of the rig's bone. `given` ones are kept. */
export function findLimbs(rig: Rig, given: ReadonlyMap<string, number>): Map<string, number> {
  const found = new Map(given);
  const candidates = rig.bones
    .map(({ name, skin }, bone) => ({ bone, words: wordsOf(name), isSkinned: skin.length > 0 }))
    .filter(({ words }) => !words.some((word) => HELPER.test(word)));
  const search = (role: string, side: string, patterns: readonly RegExp[]): void => {
    const taken = [...found.values()];
    const free = candidates.filter(
      ({ bone, words }) => !taken.includes(bone) && sideOf(words) === side,
    );
    for (const pattern of patterns) {
      const matches = free.filter(({ words }) => pattern.test(words.join("")));
      // Rigify has several copies of each limb, of which one moves the skin.
      const match = matches.find(({ isSkinned }) => isSkinned) ?? matches[0];
      if (match && !found.has(role + side)) found.set(role + side, match.bone);
    }
  };
  for (const [role, patterns] of [PATTERNS, LEFTOVERS].flatMap(Object.entries))
    for (const side of ["_l", "_r"]) search(role, side, patterns);
  search("head", "", [/(?<!fore)head/]);
  return found;
}
