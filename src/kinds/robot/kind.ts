import { storedProgram } from "../../batch/stored/program.js";
import type { KindDefinition } from "../../core/kind.js";
import { compileRobot, storedModel } from "./compile.js";
import { embedModel } from "./model/embed.js";
import type { RobotScene } from "./scene.js";
import { robotSchema } from "./schema.js";

export const kind: KindDefinition<RobotScene> = {
  schema: robotSchema,
  embedFiles: embedModel,
  createScene: async (source, plugins) => (await compileRobot(source, plugins)).scene,
  createProgram: async (memory, source, plugins) =>
    storedProgram(memory, storedModel(await compileRobot(source, plugins))),
  // Loaded on demand, as most programs and all worker threads never draw.
  draw: async (...given) => (await import("./picture/index.js")).draw(...given),
  describeResults: ({ engine, reason }) => [
    ["Engine", String(engine)],
    ...(reason ? [["Ended", String(reason)]] : []),
  ],
  streamEvents: undefined,
};
