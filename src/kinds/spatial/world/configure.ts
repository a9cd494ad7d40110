import { Structure } from "../destruction/structure.js";
import { tableOf } from "./features.js";
import { needsPairFilter } from "./pair-filter.js";
import type { World } from "./world.js";

/**
 * Makes the solver follow specs whose numbers have been replaced. Everything wakes, and contacts
 * and joints keep the impulses from which the next step starts. `reshapes` says that colliders may
 * have other shapes or places too.
 */
export function configureSolver(world: World, reshapes = false): void {
  const { core } = world;
  const { engine } = core;
  for (const entry of tableOf(core, "destructible").values())
    new Structure(world, entry).describeChunks();
  for (const { handle, spec } of core.bodies.values()) {
    for (const collider of spec.colliders) {
      const part = core.colliders.get(collider).spec;
      if (reshapes) engine.reshapeCollider(collider, part);
      engine.configureCollider(collider, part, needsPairFilter(spec));
    }
    engine.bodies.configure(handle, spec);
  }
  for (const joint of core.joints.handles()) engine.joints.refit(joint);
}
