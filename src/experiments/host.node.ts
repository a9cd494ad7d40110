import { availableParallelism } from "node:os";
import { checkInteger, invalidArgument } from "../core/arguments.js";
import { WorldforkError } from "../core/errors.js";
import { openFolder } from "./folder.node.js";
import { type Host, MAX_JOBS } from "./host.js";
import { runOnThreads } from "./threads.node.js";

export const host: Host = async (design, scenes, { out, jobs }) => {
  if (out !== undefined && (typeof out !== "string" || out === "")) {
    throw invalidArgument("out", out, "the path of a folder");
  }
  if (design.spec.record && out === undefined) {
    throw new WorldforkError("INVALID_ARGUMENT", "Recordings need a folder: name one as out.");
  }
  if (jobs !== undefined) checkInteger("jobs", jobs, 1, MAX_JOBS);
  const plugins = scenes[0].plugins.map(({ url }) => url);
  const runner = runOnThreads(jobs ?? availableParallelism(), plugins);
  return { runner, store: out === undefined ? undefined : openFolder(out, design) };
};
