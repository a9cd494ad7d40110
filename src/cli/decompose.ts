import { decomposeMesh } from "../kinds/spatial/decomposition/decompose.js";
import {
  linesOf,
  type MeshFlags,
  readScaledMesh,
  withSettings,
  writeResult,
} from "./mesh-command.js";
import { count, figure, oneLine, print, printJson } from "./output.js";

export async function decomposeFile(file: string, flags: MeshFlags): Promise<void> {
  const { out } = flags;
  const colliders = await decomposeMesh(await readScaledMesh(file, flags), withSettings({}, flags));
  if (!writeResult(out, new TextEncoder().encode(`[${linesOf(colliders)}]\n`))) return;
  const mass = colliders.reduce((sum, collider) => sum + collider.mass, 0);
  if (flags.json) printJson({ out, hulls: colliders.length, mass });
  else print(oneLine(`${out}: ${count(colliders.length, "hull")}, ${figure(mass)} kg`));
}
