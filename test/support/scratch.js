import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** A folder that lasts until this process ends, for scripts. Tests have `useFolder`. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "worldfork-"));
  process.on("exit", () => rmSync(folder, { recursive: true }));
  return folder;
}
