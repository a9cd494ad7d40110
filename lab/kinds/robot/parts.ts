/** Which parts of a model are on show, and under which switch. */
import type { RobotLooks } from "worldfork";
import type { Layer } from "../../render/view.js";

export type Geom = RobotLooks["geoms"][number];
export type Shape = RobotLooks["sites"][number];
export type Surface = Shape["surface"];

export const COLLIDERS: Layer = {
  id: "colliders",
  label: "Collision geoms",
  help: "The shapes that collide, where the model hides them behind its looks.",
  isHiddenWhenClean: true,
};
export const TARGETS: Layer = {
  id: "targets",
  label: "Target handles",
  help: "Drag the dot to move a target, the arrow to lift it, and the ring to turn it.",
  isOnAtFirst: true,
  isHiddenWhenClean: true,
};

/** MuJoCo's own viewer starts with the groups up to this one. */
const LAST_SHOWN_GROUP = 2;

export function isShown({ group, surface }: Pick<Shape, "group" | "surface">): boolean {
  return group <= LAST_SHOWN_GROUP && surface.rgba?.[3] !== 0;
}

/** A body with nothing else to show wears its collision geoms. */
export function sortGeoms({ geoms, simplified = geoms }: RobotLooks): {
  worn: Geom[];
  colliders: Geom[];
} {
  const bodiesOf = (some: Geom[]) => new Set(some.map(({ body }) => body));
  const dressed = bodiesOf(geoms.filter(isShown));
  const isWorn = (geom: Geom): boolean =>
    isShown(geom) || (geom.collides && !dressed.has(geom.body));
  return {
    worn: geoms.filter(isWorn),
    colliders: simplified.filter(
      ({ collides, type }, id) => collides && !(isWorn(geoms[id]) && type === geoms[id].type),
    ),
  };
}
