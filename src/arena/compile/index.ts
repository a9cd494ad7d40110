/** Compiles the JSON of an arena scene. Each pass goes on after errors, so that all come at once. */
import type { Problem } from "../../core/errors.js";
import type { LoadedPlugin } from "../../core/plugin.js";
import { problemsError } from "../../core/problems.js";
import type { Goal, PlannerAdvice } from "../../core/scene.js";
import {
  compileAdvice,
  compileGoal,
  compilePart,
  compilePresentation,
} from "../../core/scene-fields.js";
import { Findings, validate } from "../../core/validate.js";
import { arenaSchema, startJitter, type WrittenScene } from "../schema/index.js";
import { MAX_BODIES } from "../schema/shapes.js";
import type { ArenaSpec } from "../spec.js";
import type { Walls } from "../walls.js";
import { checkInFreeSpace, compileBody } from "./bodies.js";
import { addHooks, hookedTethers } from "./hooks.js";
import { resolveBodies } from "./inherit.js";
import { compileFormation, compileTethers } from "./links.js";
import { type ArenaLooks, compileLooks, defaultReadout } from "./looks.js";
import { compileRewards } from "./rewards.js";
import { compileWalls } from "./rings.js";
import { compileVehicles } from "./vehicles.js";

export interface CompiledArena {
  readonly spec: ArenaSpec;
  readonly walls: Walls;
  readonly name: string;
  readonly description: string;
  readonly goal?: Goal;
  readonly planner: PlannerAdvice;
  readonly warnings: readonly Problem[];
  readonly looks: ArenaLooks;
}

const COUNTERS = ["gates", "pickups", "deliveries", "wallFrames"];

export function throwIfFaulty({ errors, warnings }: Findings): void {
  if (errors.length === 0) return;
  // A misspelt key is often why another is missing.
  const hint = warnings.length > 0 ? `It may be related that ${warnings[0]}.` : undefined;
  throw problemsError("INVALID_SCENE", "The scene", errors, hint);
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

/** Throws INVALID_SCENE with every error, or PLUGIN_FAILED. */
export function compileArena(source: unknown, plugins: readonly LoadedPlugin[]): CompiledArena {
  const findings = new Findings();
  const scene = validate(arenaSchema, source, findings).value;
  const resolved = resolveBodies(scene, findings);
  const { boundary, holes, walls } = compileWalls(scene, findings);
  const written = resolved.map((body) => compileBody(body, walls, findings));
  checkZones(scene, walls, findings);
  const vehicles = compileVehicles(resolved, plugins, findings);
  const plainTethers = compileTethers(scene, written, findings);
  const formationPairs = compileFormation(scene, resolved, findings);
  const hooked = hookedTethers(scene, resolved);
  if (written.length + hooked.length > MAX_BODIES) {
    const found = `${written.length} bodies and ${hooked.length} hooks`;
    findings.error(["bodies"], `found ${found}; expected up to ${MAX_BODIES} in all`);
  }
  const extensions = scene.extensions.flatMap(
    (entry, index) =>
      compilePart("extensions", entry, ["extensions", index], plugins, findings) ?? [],
  );
  const goal = compileGoal(scene.evaluation, COUNTERS, plugins, findings);
  const readout = { ...defaultReadout(scene.task), counters: COUNTERS };
  const looks = {
    ...compileLooks(scene, resolved, hooked.length, findings),
    presentation: compilePresentation(scene.presentation, readout, plugins, findings),
  };
  throwIfFaulty(findings);

  const { physics, environment, cargo } = scene;
  const task = scene.task === "harvest" || scene.task === "tandem" ? scene.task : "plain";
  const flight =
    environment.flight ?? resolved.some((body) => body.controlled && body.flight_capable);
  const { bodies, tethers } = addHooks(
    { bodies: written, tethers: plainTethers, flight },
    hooked,
    scene,
    walls,
  );
  const spec: ArenaSpec = {
    task,
    size: scene.size,
    boundary,
    holes,
    dt: physics.dt,
    substeps: physics.substeps,
    solverIterations: physics.solver_iterations,
    lethalWalls: physics.lethal_walls,
    lethalBodies: physics.lethal_bodies,
    flight,
    downwardGravity: flight ? environment.downward_gravity : 0,
    wells: scene.gravity,
    bodies,
    vehicles,
    tethers,
    bases: scene.bases,
    gates: scene.gates,
    pickups: scene.pickups,
    refineries: scene.refineries,
    tanks: cargo && { capacity: cargo.capacity, unloadSeconds: cargo.unload_seconds },
    respawnSeconds: scene.respawn_seconds,
    keepDeliveredRocks: scene.keep_delivered_rocks,
    extensions,
    rewards: compileRewards(scene, task),
    formationDistance: scene.formation_distance,
    formationPairs,
    sensors: scene.sensors,
    jitter: {
      enabled: scene.start_jitter !== undefined,
      ...(scene.start_jitter ?? startJitter.parse({})),
    },
  };
  const { name, description } = scene;
  const planner = compileAdvice(scene.controller_defaults);
  return { spec, walls, name, description, goal, planner, warnings: findings.warnings, looks };
}
