/** The parts of `run` that only a locomotion scene has: a user's policy, and the stages. */
import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { messageOf, WorldforkError } from "../core/errors.js";
import type { PolicyFunction } from "../core/policy.js";
import type { Counts } from "../kinds/locomotion/policies/turns.js";
import type { LocomotionResults } from "../kinds/locomotion/results.js";
import type { RunSummary } from "../runs/run.js";

export async function importPolicy(file: string): Promise<PolicyFunction> {
  if (!existsSync(file)) throw new WorldforkError("NOT_FOUND", `There is no policy file ${file}.`);
  const { default: policy } = await import(pathToFileURL(file).href).catch((cause) => {
    const message = `The policy ${file} cannot be loaded: ${messageOf(cause)}`;
    throw new WorldforkError("PLUGIN_FAILED", message, { cause });
  });
  if (typeof policy === "function") return policy;
  const message = `The default export of ${file} must be a function from an observation to an order.`;
  throw new WorldforkError("PLUGIN_FAILED", message);
}

export type GameSummary = RunSummary & LocomotionResults & Partial<Counts>;

/** Rows for the table of a run's results. */
export function describeStages({
  stages,
  score,
  par,
  repairs,
  modelTurns,
  fallbackTurns,
}: GameSummary): string[][] {
  const rows = stages.map(({ body, outcome, fall, distance, return: points }, index) => {
    const figures = `${fall && ` (${fall})`}, ${distance.toFixed(2)} m, ${points.toFixed(3)} points`;
    return [`Stage ${index + 1}`, `${body}: ${outcome}${outcome === "unreached" ? "" : figures}`];
  });
  rows.push(["Return", `${score.toFixed(3)} (par ${par})`]);
  if (repairs || modelTurns || fallbackTurns) {
    rows.push([
      "Orders",
      `by a model ${modelTurns}, fallbacks ${fallbackTurns}, repairs ${repairs}`,
    ]);
  }
  return rows;
}
