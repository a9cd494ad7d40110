/**
 * Finds a model's files and puts them into its scene. Each attribute that names a file is rewritten
 * to that file's key in `files`, so the compiler never searches, and a second pass reads nothing.
 * Faults are left for the compiler, which knows their places and whether they matter.
 */
import { messageOf, Problem, WorldforkError } from "../../../core/errors.js";
import { decodeText } from "../../../core/json.js";
import type { FileReader } from "../../../core/kind.js";
import { problemsError, show } from "../../../core/problems.js";
import { isRecord } from "../../../core/validate.js";
import { type Element, elementsOf, ModelFault } from "./element.js";
import { extensionOf, folderOf, isAbsolute, join, nameOf } from "./files/paths.js";
import {
  assetFolders,
  candidatesFor,
  type Folders,
  faultOfFormat,
  foldersOf,
  isInPackage,
  PATH_SETTINGS,
  type Reference,
  referencesOf,
  urdfReferencesOf,
} from "./files/references.js";
import { type StoredFile, storeBytes } from "./files/stored.js";
import { MAX_BYTES, MAX_FILES, MAX_XML_BYTES, MIB } from "./limits.js";
import { parseXml, type XmlDocument } from "./xml.js";

/** A file, by its key in `files` and by its path for the reader. */
interface Found {
  readonly key: string;
  readonly path: string;
}

/** The key of the scene's `xml`, while it is among the files. */
const INLINE = "";

const NO_PACKAGE =
  "there is no such file nearby; name its package's folder with --assets, or the option assets";

const sceneError = (key: string, message: string): WorldforkError =>
  problemsError("INVALID_SCENE", "The scene", [new Problem(key, message)]);

class Embedding {
  readonly files: Map<string, unknown>;
  private readonly given: ReadonlySet<string>;
  private readonly keysByPath = new Map<string, string>();
  /** The paths that were tried in vain, each with the reason if it was refused. */
  private readonly misses = new Map<string, string | undefined>();
  private readonly documents = new Map<string, XmlDocument | undefined>();
  private bytes = 0;

  constructor(
    files: Record<string, unknown>,
    private readonly read: FileReader,
    private readonly model: string | undefined,
  ) {
    this.files = new Map(Object.entries(files));
    this.given = new Set(this.files.keys());
  }

  /** Returns the key of the main file. */
  async addScene(xml: string | undefined): Promise<string> {
    if (xml !== undefined) this.files.set(INLINE, xml);
    const main = this.model === undefined ? { key: INLINE, path: "" } : await this.main(this.model);
    await this.addModel(main);
    for (const [key, document] of this.documents) {
      if (document) this.files.set(key, document.edited());
    }
    return main.key;
  }

  private async main(model: string): Promise<Found> {
    if (this.given.has(model)) return { key: model, path: model };
    const path = join(model);
    const bytes = await this.read(path, model).catch((error) => {
      throw sceneError("model", `cannot read ${show(model)}: ${messageOf(error)}`);
    });
    return this.keep(path, bytes, true);
  }

  private async addModel(main: Found): Promise<void> {
    const parts = await this.withIncludes(main, main);
    const compilers = parts.map(([element]) => element).filter(({ tag }) => tag === "compiler");
    const [root] = parts[0] ?? [];
    if (root?.tag === "robot") await this.addUrdfFiles(root, main, compilers);
    else for (const [element, file] of parts) await this.addFilesOf(element, main, file, compilers);
    // They have done their work, and may name this machine's folders.
    for (const { attributes } of compilers) {
      for (const name of PATH_SETTINGS) {
        if (isAbsolute(join(attributes[name] ?? ""))) attributes[name] = "";
      }
    }
  }

  private async addFilesOf(element: Element, main: Found, file: Found, compilers: Element[]) {
    const { tag, attributes } = element;
    const folders = foldersOf(main.path, file.path);
    if (tag === "model" && attributes.file) {
      const reference = { element, attribute: "file", path: attributes.file };
      await this.addModel(await this.find(reference, folders, true));
    }
    for (const reference of referencesOf(element)) {
      await this.find(reference, { ...folders, ...assetFolders(compilers, tag) }, false);
    }
  }

  private async addUrdfFiles(robot: Element, { path }: Found, compilers: Element[]) {
    const folders = { ...foldersOf(path, path), ...assetFolders(compilers, "mesh") };
    for (const reference of urdfReferencesOf(robot)) await this.find(reference, folders, false);
    // No other file of a URDF is read, but its path may name this machine's folders.
    for (const { attributes } of elementsOf(robot)) {
      const other = join(attributes.filename?.replace(/^file:\/\//, "") ?? "");
      if (isAbsolute(other)) attributes.filename = nameOf(other);
    }
  }

  /** Every element with its file, in MuJoCo's order. A file that was seen before gives none. */
  private async withIncludes(main: Found, file: Found): Promise<[Element, Found][]> {
    const root = this.documents.has(file.key) ? undefined : this.parse(file.key);
    const parts: [Element, Found][][] = [];
    for (const element of root ? elementsOf(root) : []) {
      parts.push([[element, file]]);
      const path = element.attributes.file;
      if (element.tag !== "include" || !path) continue;
      const reference = { element, attribute: "file", path };
      const included = await this.find(reference, foldersOf(main.path, file.path), true);
      parts.push(await this.withIncludes(main, included));
    }
    return parts.flat();
  }

  private parse(key: string): Element | undefined {
    const text = this.files.get(key);
    this.documents.set(key, undefined);
    if (typeof text !== "string" || text.length > MAX_XML_BYTES) return undefined;
    try {
      this.documents.set(key, parseXml(text, key));
    } catch (error) {
      if (!(error instanceof ModelFault)) throw error;
    }
    return this.documents.get(key)?.root;
  }

  private async find(reference: Reference, folders: Folders, isXml: boolean): Promise<Found> {
    const found = await this.search(reference, folders, isXml);
    reference.element.attributes[reference.attribute] = found.key;
    return found;
  }

  private async search(reference: Reference, folders: Folders, isXml: boolean): Promise<Found> {
    if (this.given.has(reference.path)) return { key: reference.path, path: reference.path };
    const candidates = [...new Set(candidatesFor(reference.path, folders))];
    let reason = reference.refusal ?? faultOfFormat(reference);
    for (const path of reason ? [] : candidates) {
      const key = this.given.has(path) ? path : this.keysByPath.get(path);
      if (key !== undefined) return { key, path };
      const bytes = await this.tryToRead(path);
      if (bytes) return this.keep(path, bytes, isXml);
      reason ??= this.misses.get(path);
    }
    // Under the name by which the author would look for it.
    const isPackaged = isInPackage(reference.path);
    const path = isPackaged ? reference.path : candidates[0];
    reason ??= isPackaged ? NO_PACKAGE : "there is no such file";
    return { key: this.add(path, { unread: reason }), path };
  }

  private async tryToRead(path: string): Promise<Uint8Array | undefined> {
    if (this.misses.has(path)) return undefined;
    // A model that the scene holds itself could claim to lie in any folder, and so opens none.
    const model = this.given.has(this.model ?? "") ? undefined : this.model;
    try {
      return await this.read(path, model);
    } catch (error) {
      // Other errors mean that there is no such file, and may quote this machine's folders.
      this.misses.set(path, error instanceof WorldforkError ? error.message : undefined);
      return undefined;
    }
  }

  private keep(path: string, bytes: Uint8Array, isXml: boolean): Found {
    this.bytes += bytes.length;
    if (this.bytes > MAX_BYTES) this.refuse(`${MAX_BYTES / MIB} MiB`);
    const isText = isXml || [".obj", ".dae"].includes(extensionOf(path));
    const key = this.add(path, isText ? decodeText(bytes) : storeBytes(bytes));
    this.keysByPath.set(path, key);
    return { key, path };
  }

  /** An absolute path is cut down to its part below the model's folder, or else to the file's name. */
  private add(path: string, file: StoredFile): string {
    const home = folderOf(join(this.model ?? ""));
    const below = isAbsolute(home) && path.startsWith(home);
    const wanted = !isAbsolute(path) ? path : below ? path.slice(home.length) : nameOf(path);
    const isFree = (key: string) =>
      key !== INLINE && (!this.files.has(key) || isSameFault(this.files.get(key), file));
    let key = wanted;
    for (let copy = 2; !isFree(key); copy++) key = `${copy}/${wanted}`;
    this.files.set(key, file);
    if (this.files.size > MAX_FILES) this.refuse(`${MAX_FILES} files`);
    return key;
  }

  private refuse(limit: string): never {
    const key = this.model === undefined ? "xml" : "model";
    throw sceneError(key, `the model's files come to more than the limit of ${limit}`);
  }
}

function isSameFault(one: unknown, other: StoredFile): boolean {
  return (
    isRecord(one) && typeof other === "object" && !!other.unread && one.unread === other.unread
  );
}

export async function embedModel(source: unknown, read: FileReader): Promise<unknown> {
  if (!isRecord(source)) return source;
  const [model, xml, given] = [source.model ?? undefined, source.xml ?? undefined, source.files];
  const [path, text] = [model, xml].map((one) => (typeof one === "string" ? one : undefined));
  // Validation and the compiler say what is wrong with any other scene.
  const isSound = (path && xml === undefined) || (text && model === undefined);
  if (!isSound || !isRecord(given ?? {})) return source;

  const embedding = new Embedding(isRecord(given) ? given : {}, read, path);
  const key = await embedding.addScene(text);
  const { files } = embedding;
  const main = key === INLINE ? { xml: files.get(INLINE) } : { model: key };
  files.delete(INLINE);
  return { ...source, ...main, ...(files.size > 0 && { files: Object.fromEntries(files) }) };
}
