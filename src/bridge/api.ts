/** What the client calls by name. The methods of batches, planners and recordings it calls directly. */

import type { Batch, PackedBatch } from "../core/batch.js";
import type { Planner } from "../core/planner.js";
import type { Scene } from "../core/scene.js";
import { createBatch } from "../load.js";
import { createPlanner, listPlanners } from "../planners/catalogue.js";
import { listPresets } from "../presets.js";
import { renderWorld } from "../render.js";
import { chooseForModels } from "../runs/choose.js";
import type { PictureOptions } from "../runs/export/pictures.js";
import { drawFactors } from "../runs/models.js";
import type { Recording } from "../runs/recording/recording.js";
import { type ObjectiveArguments, objectiveOf } from "./cost.js";
import { restart, stepEpisodes } from "./episodes.js";
import { Experiment } from "./experiment.js";
import { recordings } from "./recordings.js";
import { Rendering } from "./rendering.js";
import { runs, SLICE_MS } from "./runs.js";
import { scenes } from "./scenes.js";

type AnyBatch = Batch & Partial<PackedBatch>;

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
  startRendering: (recording: Recording, path: string, options: PictureOptions) =>
    new Rendering(recording, path, options),

  /** For a request that only carries releases. */
  idle() {},

  describeBatch({ worlds, threads, observationNames, rowBytes, rowLayout }: AnyBatch): object {
    return { worlds, threads, observationNames, rowBytes, rowLayout };
  },

  async render(batch: Batch, scene: Scene, world: number, [width, height]: number[]) {
    return (await renderWorld(scene, batch.inspect(world), { width, height })).pixels;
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

  async createPlanner(
    scene: Scene,
    name: string | undefined,
    overrides: Record<string, unknown>,
    ...objective: ObjectiveArguments
  ) {
    const { id, settings } = await chooseForModels(scene, name, {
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
