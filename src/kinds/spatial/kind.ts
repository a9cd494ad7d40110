import { storedProgram } from "../../batch/stored/program.js";
import type { KindDefinition } from "../../core/kind.js";
import { embedAssets } from "./scene/files.js";
import { compileModel, type SpatialScene } from "./scene/index.js";
import { spatialSchema } from "./scene/schema.js";

export const kind: KindDefinition<SpatialScene> = {
  schema: spatialSchema,
  embedFiles: embedAssets,
  createScene: async (source, plugins) => (await compileModel(source, plugins)).scene,
  createProgram: async (memory, source, plugins) =>
    storedProgram(memory, await compileModel(source, plugins)),
  // Loaded on demand, as most programs and all worker threads never draw.
  draw: async (...given) => (await import("./picture/index.js")).draw(...given),
  describeResults: undefined,
  streamEvents: undefined,
};
