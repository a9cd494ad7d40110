/** What stands in the way of a feature that finds its contacts by itself, as a walker or a wheel does. */
import type { Accept } from "../rapier/queries.js";
import type { Core } from "./core.js";
import type { Collider } from "./handles.js";
import { pairFilter } from "./pair-filter.js";

/** Accepts the solid colliders of other bodies that `own` would touch. */
export function obstacleTest(core: Core, own: Collider): Accept {
  const { body } = core.colliders.get(own).spec;
  const mayTouch = pairFilter(core);
  return (collider) => {
    const other = core.colliders.find(collider)?.spec;
    return other !== undefined && other.body !== body && !other.sensor && mayTouch(own, collider);
  };
}
