import type { KindDefinition } from "../../core/kind.js";
import { draw } from "./picture.js";
import { type ArenaScene, createScene } from "./scene.js";
import { arenaSchema } from "./schema/index.js";

export const kind: KindDefinition<ArenaScene> = {
  schema: arenaSchema,
  embedFiles: undefined,
  createScene,
  createProgram: undefined,
  draw,
  describeResults: undefined,
  streamEvents: undefined,
};
