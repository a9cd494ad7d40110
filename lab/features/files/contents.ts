/** Finds what there is to open in a folder. */
import { kindOf, MAX_JSON_BYTES, sceneOfFile } from "#lab-support";
import { loadKind } from "../../state/kind.js";
import { readText } from "../../ui/files.js";
import type { Folder } from "./folder.js";

/** Told by its text, so that a scene with faulty syntax is found, and its fault shown. */
const SCENE_KEY = /"(kind|bodies)"\s*:/;

async function startsOf(folder: Folder, paths: string[]): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  for (const path of paths) {
    const start = (await folder.get(path)?.())?.slice(0, MAX_JSON_BYTES);
    if (start) texts.set(path, await readText(start));
  }
  return texts;
}

/** Scenes if there are any; or else whole models; or else saved runs. The likeliest comes first. */
export async function openablesIn(folder: Folder): Promise<string[]> {
  const depthOf = (path: string): number => path.split("/").length;
  const paths = [...folder.keys()].sort((a, b) => depthOf(a) - depthOf(b) || (a < b ? -1 : 1));
  const named = (ending: RegExp) => paths.filter((path) => ending.test(path));

  const texts = await startsOf(folder, named(/\.jsonc?$/i));
  const scenes = [...texts].flatMap(([path, text]) => (SCENE_KEY.test(text) ? path : []));
  if (scenes.length > 0) return scenes;

  const files = paths.filter((path) => sceneOfFile(path));
  const kind = files.length > 0 ? await loadKind(kindOf(sceneOfFile(files[0]))) : undefined;
  const models = kind?.models?.find(await startsOf(folder, files)) ?? [];
  return models.length > 0 ? models : named(/\.wf[rsc]$/i);
}
