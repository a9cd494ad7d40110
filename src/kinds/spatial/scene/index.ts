/** Compiles a 3D scene. */

import { createStoredBatch } from "../../../batch/stored/batch.js";
import type { StoredModel } from "../../../batch/stored/model.js";
import type { Batch, Command } from "../../../core/batch.js";
import { QUANTITIES } from "../../../core/factors.js";
import type { KindScene } from "../../../core/kind.js";
import { asList } from "../../../core/numbers.js";
import type { LoadedPlugin } from "../../../core/plugin.js";
import { actionFramesOf } from "../../../core/scene.js";
import { compileCommon, compilePresentation, throwIfFaulty } from "../../../core/scene-fields.js";
import { Findings, validate } from "../../../core/validate.js";
import { createWorld } from "../world/world.js";
import { COUNTERS, Rig } from "./compile.js";
import { MAX_TOTALS, type Totals } from "./component.js";
import { componentList } from "./components/index.js";
import { applyFactors, scaledGravity } from "./factors.js";
import { fingerprintOf, withoutNames } from "./fingerprint.js";
import { MOTION_FIELDS, observerOf, type SpatialInspection } from "./inspection.js";
import { looksOf, type SpatialLooks } from "./looks.js";
import type { Model, SceneState } from "./model.js";
import { spatialSchema, type WrittenScene } from "./schema.js";
import { SpatialSimulator } from "./simulator.js";

const PHYSICS_VERSION = 2;
/** Version 1 covered only what moves. */
const HASH_VERSION = 2;
/** What the `events` command can look back on. */
const KEPT_EVENTS = 256;
const HINT =
  "docs/spatial-scenes.md describes the keys, and docs/spatial-features.md those of destructibles, characters, platforms, vehicles, roads and cloth.";

export interface SpatialBatch extends Batch<SpatialInspection> {
  command(command: Command, world?: number): unknown;
}

export interface SpatialScene extends KindScene<SpatialBatch> {
  readonly kind: "spatial";
  readonly looks: SpatialLooks;
}

function checkTotals(scene: WrittenScene, findings: Findings): void {
  for (const [what, most] of Object.entries(MAX_TOTALS) as [keyof Totals, number][]) {
    let total = 0;
    for (const [key, { weigh }] of componentList) {
      for (const entry of scene[key]) total += weigh?.(entry)[what] ?? 0;
      if (total <= most) continue;
      findings.error([key], `these bring the scene's ${what} to ${total}; the limit is ${most}`);
      break;
    }
  }
}

function storedModel(model: Model): StoredModel<SceneState, SpatialInspection> {
  const { scene, rig, moving, extensions, first } = model;
  return {
    scene,
    stateBytes: first.engine.bytes.length,
    observationNames: (set) => [
      ...(set === "state"
        ? moving.flatMap((i) => MOTION_FIELDS.map((field) => `${rig.parts[i].name}.${field}`))
        : rig.observed.map((i) => rig.measures[i].name)),
      ...extensions.flatMap(({ kind, sensors }) => sensors.map((name) => `${kind}.${name}`)),
    ],
    createSimulator: () => new SpatialSimulator(model),
  };
}

/** @internal */
export async function compileModel(
  source: unknown,
  plugins: readonly LoadedPlugin[],
): Promise<StoredModel<SceneState, SpatialInspection> & { scene: SpatialScene }> {
  const findings = new Findings();
  const written = validate(spatialSchema, source, findings).value;
  throwIfFaulty(findings, HINT);
  checkTotals(written, findings);
  throwIfFaulty(findings, HINT);
  for (const [key, component] of componentList) {
    if (written[key].length > 0) await component.prepare?.(written[key]);
  }
  const gravity = scaledGravity(written);
  const world = await createWorld({ ...written.physics, gravity, max_events: KEPT_EVENTS });
  try {
    const rig = new Rig(written, world, findings);
    const counters = [...written.measures, ...COUNTERS].map(({ name }) => name);
    const { facts, extensions } = compileCommon(written, counters, plugins, findings);
    const readout = { taskLabel: "3D world", metric: "reward", counters };
    const presentation = compilePresentation(written.presentation, readout, plugins, findings);
    throwIfFaulty(findings, HINT);

    applyFactors(world, rig, written.factors);
    const first = world.core.save();
    let former: string[] | undefined;
    const scene: SpatialScene = Object.freeze({
      ...facts,
      kind: "spatial",
      dt: world.dt,
      actionFrames: actionFramesOf(world),
      // The presets take 1 µs for about every 100 bytes of a world.
      frameCost: first.engine.bytes.length / 100,
      channels: rig.channels,
      agents: rig.agents.map(({ firstChannel, channelCount }) => ({ firstChannel, channelCount })),
      rewardTerms: [...Object.keys(written.rewards), ...extensions.map(({ kind }) => kind)],
      fingerprint: fingerprintOf(withoutNames(written, rig), extensions),
      get formerFingerprints() {
        former ??= [fingerprintOf(written, extensions)];
        return former;
      },
      physicsVersion: PHYSICS_VERSION,
      hashVersion: HASH_VERSION,
      markers: Object.fromEntries(
        COUNTERS.flatMap(({ name, marker }) => (marker ? [[name, marker]] : [])),
      ),
      plugins,
      source: JSON.parse(JSON.stringify(source, (_, value) => asList(value))),
      looks: { ...looksOf(world, rig), camera: written.camera, presentation },
      quantities: QUANTITIES,
      observerOf: (set) =>
        extensions.some(({ sensors }) => sensors.length > 0)
          ? undefined
          : observerOf(rig, moving, set),
      createBatch: (options) => createStoredBatch(model, options),
      derive: async (changes) =>
        (await compileModel({ ...(scene.source as object), ...changes }, plugins)).scene,
    } satisfies SpatialScene);
    const shifted = new Set(rig.jitters.flatMap(({ bodies }) => bodies));
    const moving = rig.parts.flatMap(({ handle }, index) =>
      world.bodies.type(handle) !== "fixed" || shifted.has(handle) ? [index] : [],
    );
    const model = storedModel({ scene, rig, moving, extensions, first });
    return { ...model, scene };
  } finally {
    world.dispose();
  }
}
