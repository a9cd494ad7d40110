/** Where everything in a scene is: the passes of the compiler that need no plugin. */
import { type Findings, validate } from "../../../core/validate.js";
import { arenaSchema, type WrittenScene } from "../schema/index.js";
import { MAX_BODIES } from "../schema/shapes.js";
import type { ArenaSpec } from "../spec.js";
import type { Walls } from "../walls.js";
import { checkInFreeSpace, compileBody } from "./bodies.js";
import { hookedTethers } from "./hooks.js";
import { type ResolvedBody, resolveBodies } from "./inherit.js";
import { compileFormation, compileTethers } from "./links.js";
import { type CompiledWalls, compileWalls } from "./rings.js";

/** Its bodies and tethers are the written ones, without hooks and cables. */
export interface Layout
  extends CompiledWalls,
    Pick<ArenaSpec, "bodies" | "tethers" | "flight" | "formationPairs"> {
  readonly scene: WrittenScene;
  readonly resolved: readonly ResolvedBody[];
  /** The indices of the tethers that gain a hook. */
  readonly hooked: readonly number[];
}

function checkZones(scene: WrittenScene, walls: Walls, findings: Findings): void {
  for (const key of ["gates", "pickups", "bases", "refineries"] as const) {
    scene[key].forEach(({ position }, index) => {
      checkInFreeSpace(walls, position, [key, index, "position"], findings);
    });
  }
  if (scene.cargo && scene.refineries.length === 0) {
    findings.error(
      ["refineries"],
      'found none; expected at least one, since the scene has "cargo"',
    );
  }
}

export function compileLayout(source: unknown, findings: Findings): Layout {
  const scene = validate(arenaSchema, source, findings).value;
  const resolved = resolveBodies(scene, findings);
  const space = compileWalls(scene, findings);
  const bodies = resolved.map((body) => compileBody(body, space.walls, findings));
  checkZones(scene, space.walls, findings);
  const tethers = compileTethers(scene, bodies, findings);
  const formationPairs = compileFormation(scene, resolved, findings);
  const hooked = hookedTethers(scene, resolved);
  if (bodies.length + hooked.length > MAX_BODIES) {
    const found = `${bodies.length} bodies and ${hooked.length} hooks`;
    findings.error(["bodies"], `found ${found}; expected up to ${MAX_BODIES} in all`);
  }
  const flight =
    scene.environment.flight ?? resolved.some((body) => body.controlled && body.flight_capable);
  return { ...space, scene, resolved, bodies, tethers, formationPairs, hooked, flight };
}
