/** The names of the columns that kernels/locomotion/observe.ts writes, in its order. */
import type { BodySpec, LocomotionSpec } from "../spec.js";

/** The parts' own names if every stage has the same body, else `what[i]` up to the largest. */
export function partNames({ stages }: LocomotionSpec, what: "links" | "joints" | "feet"): string[] {
  const namesOf = (body: BodySpec): string[] =>
    (what === "feet" ? body.links.filter(({ isFoot }) => isFoot) : body[what]).map(
      ({ name }) => name,
    );
  if (new Set(stages).size === 1) return namesOf(stages[0]);
  const length = Math.max(...stages.map((body) => namesOf(body).length));
  return Array.from({ length }, (_, index) => `${what}[${index}]`);
}

const each = (parts: readonly string[], ...fields: string[]): string[] =>
  parts.flatMap((part) => fields.map((field) => `${part}.${field}`));

function gameNames({ stages, drive, extensions }: LocomotionSpec): string[] {
  return [
    ...(stages.length > 1 ? ["stage"] : []),
    ...(drive === "gaits" ? ["cycle.cos", "cycle.sin"] : []),
    ...extensions.flatMap(({ kind, sensors }) => each([kind], ...sensors)),
  ];
}

export function stateNames(spec: LocomotionSpec): string[] {
  const links = partNames(spec, "links");
  return [...each(links, "x", "y", "vx", "vy", "cos", "sin", "omega"), ...gameNames(spec)];
}

export function sensorNames(spec: LocomotionSpec): string[] {
  return [
    ...each(["torso"], "y", "pitch", "vx", "vy", "omega"),
    ...each(partNames(spec, "joints"), "angle", "rate"),
    ...each(partNames(spec, "feet"), "grounded"),
    ...gameNames(spec),
  ];
}
