/** Which attributes of a model name files, and where those files may be. */
import { childrenOf, type Element, elementsOf } from "../element.js";
import { extensionOf, folderOf, isAbsolute, join, nameOf } from "./paths.js";

const CUBE_SIDES = ["right", "left", "up", "down", "front", "back"].map((side) => `file${side}`);
const ASSETS = ["mesh", "texture", "hfield", "skin", "flexcomp"];
const MESH_FORMATS = [".stl", ".obj", ".msh", ".dae"];
const TEXTURE_FORMATS = [".png", ".ktx"];

/** The attributes of `<compiler>` that say where files are. */
export const PATH_SETTINGS = ["assetdir", "meshdir", "texturedir", "strippath"];

export interface Reference {
  readonly element: Element;
  readonly attribute: string;
  readonly path: string;
  /** Why the file is to be left unread. */
  readonly refusal?: string;
}

export function referencesOf(element: Element): Reference[] {
  const names = ASSETS.includes(element.tag) ? ["file", "filename", ...CUBE_SIDES] : [];
  return names.flatMap((attribute) => {
    const path = element.attributes[attribute];
    return path ? [{ element, attribute, path }] : [];
  });
}

/** Meshes within `<gazebo>` and the like are other programs' business. */
function urdfMeshesOf(robot: Element, use: "visual" | "collision"): Reference[] {
  const parts = childrenOf(robot, "link").flatMap((link) => childrenOf(link, use));
  const elements = parts.flatMap((part) => elementsOf(part));
  return elements.filter(({ tag }) => tag === "mesh").flatMap(referencesOf);
}

/**
 * A robot's COLLADA visuals often come to tens of megabytes, which every thread would have to parse
 * and every recording to carry. So such a file is read only if something collides with it.
 */
export function urdfReferencesOf(robot: Element): Reference[] {
  const collisions = urdfMeshesOf(robot, "collision");
  const solids = new Set(collisions.map(({ path }) => path));
  const refusal = "COLLADA is read only for collisions; save a visual as STL or OBJ";
  const visuals = urdfMeshesOf(robot, "visual").map((visual) =>
    extensionOf(visual.path) === ".dae" && !solids.has(visual.path)
      ? { ...visual, refusal }
      : visual,
  );
  return [...collisions, ...visuals];
}

/** Why MuJoCo could not read the file, as far as its name tells. */
export function faultOfFormat({ element, path }: Reference): string | undefined {
  if (element.attributes.content_type) return undefined;
  const extension = extensionOf(path);
  if (element.tag === "mesh" && !MESH_FORMATS.includes(extension)) {
    return "its format is not read; save it as STL or OBJ";
  }
  if (element.tag === "texture" && !TEXTURE_FORMATS.includes(extension)) {
    return "its format is not read; save it as PNG";
  }
  return undefined;
}

export interface Folders {
  /** Of the model's main file. */
  readonly model: string;
  /** Of the file that holds the reference. */
  readonly including: string;
  /** What `<compiler>` sets for this kind of file. */
  readonly assets?: string;
  readonly stripsPath?: boolean;
}

export function assetFolders(compilers: readonly Element[], tag: string): Partial<Folders> {
  const own = tag === "texture" ? "texturedir" : "meshdir";
  const last = (pick: (values: Element["attributes"]) => string | undefined) =>
    compilers.map(({ attributes }) => pick(attributes)).findLast((value) => value !== undefined);
  return {
    assets: last((values) => values[own] ?? values.assetdir),
    stripsPath: last((values) => values.strippath) === "true",
  };
}

/** `package://NAME/PATH`, Gazebo's `model://NAME/PATH`, and what xacro leaves of `$(find NAME)`. */
const IN_PACKAGE = /^(?:(?:package|model):\/+|(?:file:\/\/)?\$\(find\s+)([^/)]+)\)?\/(.*)/;
const LEVELS_UP = 5;

export const isInPackage = (path: string): boolean => IN_PACKAGE.test(path);

const withAncestors = (folder: string): string[] =>
  Array.from({ length: LEVELS_UP + 1 }, (_, levels) => join(folder, "../".repeat(levels)));

/** "a/b/c.stl", "b/c.stl" and "c.stl". */
function tailsOf(path: string): string[] {
  const steps = path.split("/").filter((step) => step !== "" && step !== "..");
  return steps.map((_, first) => steps.slice(first).join("/")).slice(-LEVELS_UP);
}

/** The paths from the scene's folder at which to look for a file, the likeliest first. */
export function candidatesFor(written: string, folders: Folders): string[] {
  const { model, including, assets = "", stripsPath } = folders;
  const slashed = written.trim().replaceAll("\\", "/");
  const isUrl = /^\w{2,}:\//.test(slashed);
  const path = isUrl ? slashed.replaceAll("%20", " ") : slashed;
  const stripped = join(model, assets, nameOf(path));
  const within = (bases: string[], tails: string[]) =>
    tails.flatMap((tail) => bases.map((base) => join(base, tail)));
  // The scene's folder comes last, since a reader tries the user's folders in its place.
  const bases = [...withAncestors(model), ""];

  const [, name, rest] = IN_PACKAGE.exec(path) ?? [];
  // The package is beside an ancestor, or is an ancestor under another name, or was flattened.
  if (name) {
    const flattened = [stripped, ...within([model], tailsOf(rest))];
    return [...within(bases, [`${name}/${rest}`, rest]), ...flattened];
  }

  const file = path.replace(/^file:\/\/(\/(?=[A-Za-z]:))?/, "");
  // MuJoCo's rule: from the main file, and failing that from the included one.
  const exact = [join(model, assets, file), join(including, file), join(including, assets, file)];
  // A path from another machine, or one from the root of a package.
  const moved = isAbsolute(exact[0]) ? within(bases, tailsOf(exact[0])) : within(bases, [file]);
  return [...(stripsPath ? [stripped] : []), ...exact, ...moved];
}

export const foldersOf = (modelPath: string, includingPath: string): Folders => ({
  model: folderOf(modelPath),
  including: folderOf(includingPath),
});
