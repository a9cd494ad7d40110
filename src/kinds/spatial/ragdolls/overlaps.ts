/**
 * An animation may put a hand inside a thigh, and the solver would shoot it out. So two bones that
 * overlap when the physics takes over pass through each other until they have come apart.
 */
import type { Body } from "../world/handles.js";
import type { World } from "../world/world.js";
import type { RagdollEntry } from "./drive.js";

/** The solver lets bodies that touch sink in by about this much, m. */
const SLOP = 0.001;

/** In m; 0 if they are apart. */
function depthBetween({ core }: World, a: Body, b: Body): number {
  const [first, second] = [a, b].map((body) => core.bodies.get(body).spec.colliders[0]);
  const found = first && second && core.engine.probes.separation([first, second], 0);
  return found ? -found.gap : 0;
}

export function excuseOverlaps(world: World, { spec, state }: RagdollEntry): void {
  const { core, bodies } = world;
  const ignores = (a: Body, b: Body) => core.bodies.get(a).spec.ignores.includes(b);
  core.engine.queries.placeColliders();
  for (const [later, { body, parent, joint }] of spec.bones.entries()) {
    const touchesParent = joint !== null && core.joints.find(joint)?.spec.contacts;
    for (const [earlier, { body: other }] of spec.bones.slice(0, later).entries()) {
      if (ignores(body, other) || (earlier === parent && !touchesParent)) continue;
      if (depthBetween(world, body, other) <= SLOP) continue;
      bodies.ignore(body, other);
      state.overlaps = [...(state.overlaps ?? []), [later, earlier]];
    }
  }
}

/** After a step: the pairs that have come apart collide again. */
export function endOverlaps(world: World, { spec, state }: RagdollEntry): void {
  if (!state.overlaps || state.mode === "kinematic") return;
  state.overlaps = state.overlaps.filter((pair) => {
    const [body, other] = pair.map((bone) => spec.bones[bone].body);
    if (world.bodies.isSleeping(body) || depthBetween(world, body, other) > 0) return true;
    const { ignores } = world.core.bodies.get(body).spec;
    world.core.bodies.amend(body, { ignores: ignores.filter((each) => each !== other) });
    return false;
  });
}
