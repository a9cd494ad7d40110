import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { messageOf, WorldforkError } from "../core/errors.js";
import type { PolicyFunction } from "../core/policy.js";

export async function importPolicy(file: string): Promise<PolicyFunction> {
  if (!existsSync(file)) throw new WorldforkError("NOT_FOUND", `There is no policy file ${file}.`);
  const { default: policy } = await import(pathToFileURL(file).href).catch((cause) => {
    const message = `The policy ${file} cannot be loaded: ${messageOf(cause)}`;
    throw new WorldforkError("PLUGIN_FAILED", message, { cause });
  });
  if (typeof policy === "function") return policy;
  const message = `The default export of ${file} must be a function from an observation to an action.`;
  throw new WorldforkError("PLUGIN_FAILED", message);
}
