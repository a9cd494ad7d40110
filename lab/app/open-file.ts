/** Hands files to whichever part of the Lab reads them. */
import { readJson, WorldforkError } from "worldfork";
import { sceneOfFile } from "#lab-support";
import { openablesIn } from "../features/files/contents.js";
import {
  baseNameOf,
  type Folder,
  folderOfEntries,
  folderOfFiles,
  isZip,
  readerOf,
  unzip,
} from "../features/files/folder.js";
import { askWhichFile } from "../features/files/which-file.js";
import { withOpenModel } from "../state/model-files.js";
import { openRunFile } from "../state/run-files.js";
import { asScene } from "../state/scene-link.js";
import { dialog, sheet } from "../state/shell.js";
import { openScene } from "../state/tasks.js";
import { pickFiles, readText } from "../ui/files.js";
import { report } from "../ui/notices.js";
import { catchUp } from "./modes.js";

async function open(folder: Folder, path: string): Promise<void> {
  const name = baseNameOf(path);
  try {
    const file = await (folder.get(path) as () => Promise<File>)();
    if (await openRunFile(file)) return;
    const model = sceneOfFile(name);
    const written = asScene(model ?? readJson(await readText(file)).value);
    if ("variants" in written) {
      if (!(await catchUp())) return;
      return await (await import("../features/experiments/dialog.js")).openInExperiments(file);
    }
    // A model that arrives again may have been edited, so only a lone scene borrows the open one.
    const source = !model && folder.size === 1 ? withOpenModel(written) : written;
    await openScene(source, name, readerOf(folder, path));
    dialog.value = sheet.value = undefined;
  } catch (error) {
    report(`Cannot open ${name}`, error);
  }
}

async function openFolder(name: string, gather: () => Folder | Promise<Folder>): Promise<void> {
  try {
    const folder = await gather();
    const paths = folder.size === 1 ? [...folder.keys()] : await openablesIn(folder);
    if (paths.length === 1) return await open(folder, paths[0]);
    if (paths.length > 1) return askWhichFile(paths, (path) => void open(folder, path));
    throw new WorldforkError("NOT_FOUND", "There is no scene, MJCF or URDF file in it.");
  } catch (error) {
    report(`Cannot open ${name}`, error);
  }
}

const nameOf = (names: readonly string[]): string =>
  new Set(names).size === 1 ? names[0] : "these files";

async function openFiles(files: readonly File[]): Promise<void> {
  if (files.length === 0) return;
  const name = nameOf(files.map((file) => file.webkitRelativePath.split("/")[0] || file.name));
  const isOneZip = files.length === 1 && isZip(files[0]);
  await openFolder(name, () => (isOneZip ? unzip(files[0]) : folderOfFiles(files)));
}

/** Call it during the event: the browser empties `dropped` afterwards. */
export function openDropped(dropped: DataTransfer): Promise<void> {
  const entries = [...dropped.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some(({ isDirectory }) => isDirectory)) return openFiles([...dropped.files]);
  return openFolder(nameOf(entries.map(({ name }) => name)), () => folderOfEntries(entries));
}

/** Any ending will do, since a model's meshes and textures are picked along with it. */
export const chooseFile = async (): Promise<void> => openFiles(await pickFiles({ multiple: true }));

export const chooseFolder = async (): Promise<void> =>
  openFiles(await pickFiles({ webkitdirectory: true }));
