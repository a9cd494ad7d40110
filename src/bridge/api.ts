/** What the client calls by name. The methods of batches, planners and recordings it calls directly. */

import { checkInteger, usageError } from "../core/arguments.js";
import type { Batch, PackedBatch } from "../core/batch.js";
import type { KindScene } from "../core/kind.js";
import type { Planner } from "../core/planner.js";
import type { Scene } from "../core/scene.js";
import { importKind } from "../kinds/index.js";
import { createBatch } from "../load.js";
import { createPlanner, listPlanners } from "../planners/catalogue.js";
import { listPresets } from "../presets.js";
import { choosePlanner } from "../runs/choose.js";
import { drawFactors } from "../runs/models.js";
import { type ObjectiveArguments, objectiveOf } from "./cost.js";
import { restart, stepEpisodes } from "./episodes.js";
import { Experiment } from "./experiment.js";
import { recordings } from "./recordings.js";
import { runs, SLICE_MS } from "./runs.js";
import { scenes } from "./scenes.js";

type AnyBatch = Batch & Partial<PackedBatch>;

/** Of a picture, in pixels. */
const MAX_SIDE = 2048;

export const api: object = {
  ...scenes,
  ...runs,
  ...recordings,
  createBatch,
  drawFactors,
  listPlanners,
  listPresets,
  restart,
  stepEpisodes,
  startExperiment: Experiment.start,

  /** For a request that only carries releases. */
  idle() {},

  describeBatch({ worlds, threads, observationNames, rowBytes, rowLayout }: AnyBatch): object {
    return { worlds, threads, observationNames, rowBytes, rowLayout };
  },

  hasPicture: async (kind: string) => (await importKind(kind)).draw !== undefined,

  async render(batch: Batch, scene: KindScene, world: number, [width, height]: number[]) {
    checkInteger("width", width, 1, MAX_SIDE);
    checkInteger("height", height, 1, MAX_SIDE);
    const { draw } = await importKind(scene.kind);
    if (draw) return draw(scene, batch.inspect(world), width, height);
    throw usageError(
      `Only the Lab draws ${scene.kind} scenes.`,
      "Record the run, and open the file there.",
    );
  },

  /** The worlds of any kind of batch, for a copy. */
  saveWorlds(batch: AnyBatch): Uint8Array[] {
    if (batch.serialize) return [batch.serialize()];
    return Array.from({ length: batch.worlds }, (_, world) => batch.snapshot(world));
  },

  loadWorlds(batch: AnyBatch, saved: Uint8Array[]): void {
    if (batch.deserialize) batch.deserialize(saved[0]);
    else for (const [world, bytes] of saved.entries()) batch.restore(bytes, world);
  },

  createPlanner(
    scene: Scene,
    name: string | undefined,
    overrides: Record<string, unknown>,
    ...objective: ObjectiveArguments
  ) {
    const { id, settings } = choosePlanner(scene, name, {
      ...overrides,
      ...objectiveOf(objective),
    });
    return createPlanner(id, scene, settings);
  },

  hasWave: (planner: Planner) => planner.wave !== undefined,

  /** Searches for a slice of time. True once the search is complete. */
  search(planner: Planner): boolean {
    for (const end = performance.now() + SLICE_MS; performance.now() < end; ) {
      if (planner.advance()) return true;
    }
    return false;
  },
};
