/** Checks a file that holds a ragdoll's profile or a skeleton. */
import { Problem } from "../core/errors.js";
import { readJson } from "../core/json.js";
import { isRecord } from "../core/validate.js";
import { readAnatomy } from "../kinds/spatial/ragdolls/build.js";
import { count } from "./output.js";
import { findingsOf, placeIn } from "./scene-file.js";

export function checkRagdoll(bytes: Uint8Array) {
  const document = readJson(bytes);
  const file = document.value as Record<string, unknown>;
  // A profile's entries name their bones under `bone`.
  const isSkeleton =
    Array.isArray(file.bones) && file.bones.some((bone) => isRecord(bone) && "name" in bone);
  try {
    const { bones } = isSkeleton ? readAnatomy(file, undefined) : readAnatomy(undefined, file);
    const facts = [isSkeleton ? "skeleton" : "ragdoll profile", count(bones.length, "bone")];
    return { errors: [], warnings: [], facts };
  } catch (error) {
    const root = isSkeleton ? /^skeleton\.?/ : /^profile\.?/;
    const place = ({ path, message }: Problem) =>
      placeIn(document)(new Problem(path.replace(root, ""), message));
    return { ...findingsOf(error, place), facts: [] };
  }
}
