import type { KindDefinition } from "../../core/kind.js";
import { EventStream } from "./events.js";
import { draw } from "./picture.js";
import { describeResults } from "./results.js";
import { createScene, type LocomotionScene } from "./scene.js";
import { locomotionSchema } from "./schema.js";

export const kind: KindDefinition<LocomotionScene> = {
  schema: locomotionSchema,
  embedFiles: undefined,
  createScene,
  createProgram: undefined,
  draw,
  describeResults,
  streamEvents: ({ spec }, first, write) => new EventStream(spec, first, write),
};
