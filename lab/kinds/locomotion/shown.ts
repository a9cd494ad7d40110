import { computed } from "@preact/signals";
import type { LocomotionInspection, LocomotionScene } from "worldfork";
import { shownReadout } from "../../stage/state.js";
import { active } from "../../state/run.js";
import "./locomotion.css";

/** The game on show, live or replayed. Undefined for the moment in which another kind takes over. */
export const game = computed(() => {
  const scene = active.value?.scene;
  const world = shownReadout.value?.world;
  if (scene?.kind !== "locomotion" || !world || !("stages" in world)) return undefined;
  return { spec: (scene as LocomotionScene).spec, world: world as LocomotionInspection };
});
