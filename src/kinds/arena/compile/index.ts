import type { LoadedPlugin } from "../../../core/plugin.js";
import {
  type CommonFacts,
  compileCommon,
  compilePresentation,
  throwIfFaulty,
} from "../../../core/scene-fields.js";
import { Findings } from "../../../core/validate.js";
import { startJitter } from "../schema/index.js";
import type { ArenaSpec } from "../spec.js";
import { STANDINGS, type Standing } from "../standings.js";
import type { Walls } from "../walls.js";
import { applyFactors } from "./factors.js";
import { addHooks } from "./hooks.js";
import { compileScoring, standingsInUse } from "./laps.js";
import { compileLayout } from "./layout.js";
import { type ArenaLooks, compileLooks, defaultReadout } from "./looks.js";
import { compileRewards } from "./rewards.js";
import { checkTask } from "./task.js";
import { compileVehicles } from "./vehicles.js";

export interface CompiledArena extends CommonFacts {
  readonly spec: ArenaSpec;
  readonly walls: Walls;
  readonly looks: ArenaLooks;
  readonly standings: readonly Standing[];
}

const COUNTERS = ["gates", "pickups", "deliveries", "wallFrames"];

/** Throws INVALID_SCENE with every error, or PLUGIN_FAILED. */
export function compileArena(source: unknown, plugins: readonly LoadedPlugin[]): CompiledArena {
  const findings = new Findings();
  const layout = compileLayout(source, findings);
  const { scene, resolved, hooked, boundary, holes, walls, flight, formationPairs } = layout;
  const vehicles = compileVehicles(resolved, plugins, findings);
  const readout = { ...defaultReadout(layout), counters: [...COUNTERS, ...STANDINGS] };
  const scoring = compileScoring(layout, readout.metric, findings);
  const scored = { ...scene, ...scoring };
  const { facts, extensions } = compileCommon(scored, readout.counters, plugins, findings);
  const looks = {
    ...compileLooks(scene, resolved, hooked.length, plugins, findings),
    presentation: compilePresentation(scoring.presentation, readout, plugins, findings),
  };
  if (scene.factors.thrust !== 1 && vehicles.some(({ actuator }) => actuator.kind === "plugin")) {
    findings.warn(["factors", "thrust"], "it does not scale the actuators of plugins");
  }
  throwIfFaulty(findings);
  checkTask(layout, findings);

  const { physics, environment, cargo } = scene;
  const task = scene.task === "harvest" || scene.task === "tandem" ? scene.task : "plain";
  const { bodies, tethers } = addHooks(layout, hooked, scene, walls);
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
  // A plugin's metric keeps its name.
  const standings = standingsInUse(layout, scoring).filter(
    (name) => !plugins.some(({ metrics = {} }) => Object.hasOwn(metrics, name)),
  );
  return { ...facts, spec: applyFactors(spec, scene.factors), walls, looks, standings };
}
