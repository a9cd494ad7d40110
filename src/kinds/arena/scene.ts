import { createPackedBatch } from "../../batch/rows/batch.js";
import { MAX_ROW_WORDS } from "../../batch/rows/model.js";
import { wordCount } from "../../batch/rows/row-format.js";
import type { PackedBatch } from "../../core/batch.js";
import { Problem } from "../../core/errors.js";
import { QUANTITIES, type Quantity } from "../../core/factors.js";
import { hashJson } from "../../core/hash.js";
import type { KindScene, WithCommands } from "../../core/kind.js";
import type { LoadedPlugin } from "../../core/plugin.js";
import { identifyPart } from "../../core/plugin-parts.js";
import { problemsError } from "../../core/problems.js";
import { type Agent, actionFramesOf } from "../../core/scene.js";
import { compileArena } from "./compile/index.js";
import type { ArenaLooks } from "./compile/looks.js";
import type { ArenaInspection } from "./engine/inspection.js";
import { ArenaModel, PHYSICS_VERSION } from "./engine/model.js";
import { rowBlocks } from "./engine/rows.js";
import { type ArenaSpec, REWARD_TERMS } from "./spec.js";
import { standingsOf } from "./standings.js";
import type { Walls } from "./walls.js";

export type ArenaBatch = WithCommands<PackedBatch<ArenaInspection>>;

export interface ArenaScene extends KindScene<ArenaBatch> {
  readonly kind: "arena";
  /** The scene with its defaults filled in, its types resolved and its hooks derived. */
  readonly spec: ArenaSpec;
  readonly looks: ArenaLooks;
  /** Static queries: ray casts, distances and free space. */
  readonly walls: Pick<Walls, "contains" | "distance" | "raycast">;
  readonly quantities: readonly Quantity[];
  derive(changes: Readonly<Record<string, unknown>>): Promise<ArenaScene>;
}

const MARKERS = { gates: "Gate", pickups: "Pickup", deliveries: "Delivery" };

/** Stored worlds carry this, so a field that is added later must be left out at its default. */
function fingerprintOf(spec: ArenaSpec): string {
  const { rewards, formationDistance, formationPairs, sensors, jitter, ...physics } = spec;
  return hashJson({
    ...physics,
    vehicles: spec.vehicles.map(({ actuator, ...vehicle }) => ({
      ...vehicle,
      actuator: actuator.kind === "plugin" ? identifyPart(actuator.part) : actuator,
    })),
    extensions: spec.extensions.map(identifyPart),
  });
}

function agentsOf({ vehicles }: ArenaSpec): Agent[] {
  let next = 0;
  return vehicles.map(({ channels }) => {
    next += channels.length;
    return { firstChannel: next - channels.length, channelCount: channels.length };
  });
}

export function createScene(source: unknown, plugins: readonly LoadedPlugin[]): ArenaScene {
  const { standings, ...compiled } = compileArena(source, plugins);
  const { spec, walls } = compiled;
  const blocks = rowBlocks(spec);
  if (wordCount(blocks) > MAX_ROW_WORDS) {
    const message = `found ${wordCount(blocks)} words of state per world; expected up to ${MAX_ROW_WORDS}`;
    const hint = "Use fewer bodies, tethers or pickups.";
    throw problemsError("INVALID_SCENE", "The scene", [new Problem("", message)], hint);
  }
  let model: ArenaModel | undefined;
  const scene: ArenaScene = {
    ...compiled,
    kind: "arena",
    dt: spec.dt,
    actionFrames: actionFramesOf(spec),
    // A tether counts twice, as it may bring a hook and its contacts.
    frameCost: 0.03 * spec.substeps * (spec.bodies.length + 2 * spec.tethers.length),
    channels: spec.vehicles.flatMap(({ channels }) => channels),
    agents: agentsOf(spec),
    rewardTerms: [...REWARD_TERMS, ...spec.extensions.map(({ kind }) => kind)],
    fingerprint: fingerprintOf(spec),
    physicsVersion: PHYSICS_VERSION,
    markers: { ...MARKERS, ...(standings.includes("lap") && { lap: "Lap" }) },
    derivedMetrics(world) {
      const all = standingsOf(spec, (world as ArenaInspection).vehicles);
      return Object.fromEntries(standings.map((name) => [name, all[name]]));
    },
    plugins,
    source: JSON.parse(JSON.stringify(source)),
    quantities: QUANTITIES,
    derive: async (changes) => createScene({ ...scene.source, ...changes }, plugins),
    async createBatch(options) {
      model ??= new ArenaModel(scene, spec, walls, blocks);
      return createPackedBatch(model, options);
    },
  };
  return Object.freeze(scene);
}
