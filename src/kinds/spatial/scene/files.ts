import { messageOf } from "../../../core/errors.js";
import { readJson } from "../../../core/json.js";
import type { FileReader } from "../../../core/kind.js";
import { show } from "../../../core/problems.js";
import { throwIfFaulty } from "../../../core/scene-fields.js";
import { Findings, isRecord } from "../../../core/validate.js";
import { destructibles } from "../destruction/component.js";

/** Replaces each destructible's `asset` that is a file's path by that file's JSON. */
export async function embedAssets(source: unknown, read: FileReader): Promise<unknown> {
  if (!isRecord(source) || !Array.isArray(source.destructibles)) return source;
  const findings = new Findings();
  const entries = [...source.destructibles];
  // Validation refuses a list that is too long, so the rest of it need not be read.
  for (const [index, entry] of entries.slice(0, destructibles.limit).entries()) {
    if (!isRecord(entry) || typeof entry.asset !== "string") continue;
    try {
      entries[index] = { ...entry, asset: readJson(await read(entry.asset)).value };
    } catch (error) {
      const message = `cannot read ${show(entry.asset)}: ${messageOf(error)}`;
      findings.error(["destructibles", index, "asset"], message);
    }
  }
  throwIfFaulty(findings);
  return { ...source, destructibles: entries };
}
