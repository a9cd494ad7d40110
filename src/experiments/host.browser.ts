import { usageError } from "../core/arguments.js";
import { runHere } from "./conduct.js";
import type { Host } from "./host.js";

export const host: Host = async (design, scenes, { out, queue }) => {
  if (out !== undefined || queue !== undefined) {
    throw usageError("The options out and queue need Node.");
  }
  return { runner: runHere((job) => scenes[design.scenes.indexOf(job.scene)]) };
};
