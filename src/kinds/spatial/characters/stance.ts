/** Standing and crouching. A crouch lowers the top of the capsule; its body and its feet stay. */
import type { Capsule } from "../rapier/probes.js";
import type { Core } from "../world/core.js";
import type { CharacterSpec } from "./model.js";
import { USUAL } from "./schema.js";

/** From its feet to its head. */
export function heightOf(spec: CharacterSpec, crouching: boolean): number {
  if (!crouching) return spec.height;
  return spec.crouch_height ?? Math.max(USUAL.crouch * spec.height, 2 * spec.radius);
}

export function capsuleOf(spec: CharacterSpec, crouching: boolean): Capsule {
  return { radius: spec.radius, height: heightOf(spec, crouching) - 2 * spec.radius };
}

/** How far the capsule's centre is above its body's origin. */
export const offsetOf = (spec: CharacterSpec, crouching: boolean): number =>
  (heightOf(spec, crouching) - spec.height) / 2;

/** Gives its collider the shape of a stance. */
export function fitCollider(core: Core, spec: CharacterSpec, crouching: boolean): void {
  core.colliders.amend(spec.collider, {
    shape: { kind: "capsule", ...capsuleOf(spec, crouching) },
    position: [0, offsetOf(spec, crouching), 0],
  });
  core.engine.reshapeCollider(spec.collider, core.colliders.get(spec.collider).spec);
}
