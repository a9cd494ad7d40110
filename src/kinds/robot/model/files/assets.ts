/** A model's meshes, textures and other assets, as MuJoCo is to read them. */
import { viewOf } from "../../../../core/bundle.js";
import { messageOf } from "../../../../core/errors.js";
import { show } from "../../../../core/problems.js";
import { type Element, elementsOf, ModelFault, type Warn } from "../element.js";
import type { FileSizes } from "../limits.js";
import { Visuals } from "../visuals.js";
import { type Content, convertCollada, countVertices, joinObjects, mendStl } from "./meshes.js";
import { extensionOf, stemOf } from "./paths.js";
import { faultOfFormat, PATH_SETTINGS, type Reference, referencesOf } from "./references.js";
import { bytesOf, type StoredFile } from "./stored.js";

const LFS_POINTER = "version https://git-lfs";
const PNG_SIGNATURE = 0x89504e47;

/** Where a file goes in MuJoCo's file system. */
export const stagedPath = (name: string): string => `/tmp/${name}`;

/** `show` would cut off the end of a long path, which is the part that tells most. */
const showPath = (path: string): string => show(path.length > 80 ? `…${path.slice(-79)}` : path);

function pixelsOfPng(bytes: Uint8Array): number {
  const view = viewOf(bytes);
  const isPng = bytes.length >= 24 && view.getUint32(0) === PNG_SIGNATURE;
  return isPng ? view.getUint32(16) * view.getUint32(20) : 0;
}

export class Assets implements FileSizes {
  /** By their paths in MuJoCo's file system. Numbers for names keep any two files apart. */
  readonly contents = new Map<string, Uint8Array>();
  private readonly staged = new Map<string, string>();
  private readonly owners = new Map<Element, { visuals: Visuals; path: string }>();
  /** By the reason, the first element that was left out for it, and the files of all. */
  private readonly omitted = new Map<string, { element: Element; paths: Set<string> }>();

  constructor(private readonly files: ReadonlyMap<string, StoredFile>) {}

  /** Points the elements of `model` at their files' new paths. */
  add(model: Element, isUrdf: boolean): void {
    const visuals = new Visuals(model);
    for (const element of elementsOf(model)) {
      const { tag, attributes } = element;
      if (tag === "compiler") for (const name of PATH_SETTINGS) attributes[name] = undefined;
      for (const reference of referencesOf(element)) {
        const { attribute, path } = reference;
        if (attribute === "file" && tag !== "flexcomp") attributes.name ??= stemOf(path);
        this.owners.set(element, { visuals, path });
        try {
          attributes[attribute] = this.stage(reference, isUrdf);
        } catch (error) {
          this.giveUp(element, messageOf(error).replace(/\.$/, ""));
          break;
        }
      }
    }
  }

  pixelsIn(element: Element): number {
    const pictures = referencesOf(element).map(({ path }) => this.contents.get(path));
    return pictures.reduce((sum, bytes) => sum + (bytes ? pixelsOfPng(bytes) : 0), 0);
  }

  verticesIn({ attributes: { file = "" } }: Element): number {
    const bytes = this.contents.get(file);
    return bytes ? countVertices({ bytes, extension: extensionOf(file) }) : 0;
  }

  readsFile(element: Element): boolean {
    return this.owners.has(element);
  }

  /** Goes on without an element's file if it is only for show, and throws otherwise. */
  giveUp(element: Element, reason: string): void {
    const { visuals, path = "" } = this.owners.get(element) ?? {};
    this.owners.delete(element);
    if (!visuals?.omit(element)) {
      throw new ModelFault(element, `cannot read ${showPath(path)}: ${reason}`);
    }
    const group = this.omitted.get(reason) ?? { element, paths: new Set() };
    this.omitted.set(reason, group);
    group.paths.add(path);
  }

  /** Once for each reason, since one reason mostly holds for all of a robot's links. */
  warnOfOmissions(warn: Warn): void {
    for (const [reason, { element, paths }] of this.omitted) {
      const [first] = paths;
      const [more, subject] =
        paths.size > 1 ? [` and ${paths.size - 1} more`, "They are"] : ["", "It is"];
      warn(element, `cannot read ${showPath(first)}${more}: ${reason}. ${subject} not shown`);
    }
  }

  private stage(reference: Reference, isUrdf: boolean): string {
    const { attributes } = reference.element;
    let path = this.staged.get(reference.path);
    if (!path) {
      const { bytes, extension } = this.read(reference, isUrdf);
      path = stagedPath(`${this.contents.size}${extension}`);
      this.contents.set(path, bytes);
      this.staged.set(reference.path, path);
    }
    if (attributes.content_type === "model/stl") attributes.content_type = undefined;
    return path;
  }

  private read(reference: Reference, isUrdf: boolean): Content {
    const { element, path } = reference;
    const fault = faultOfFormat(reference);
    if (fault) throw new Error(fault);
    const bytes = bytesOf(this.files.get(path));
    if (bytes.length === 0) throw new Error("it is empty");
    if (String.fromCharCode(...bytes.subarray(0, LFS_POINTER.length)) === LFS_POINTER) {
      throw new Error('it is a Git LFS pointer; run "git lfs pull"');
    }
    const extension = element.attributes.content_type === "model/stl" ? ".stl" : extensionOf(path);
    if (extension === ".stl") return mendStl(bytes);
    if (extension === ".dae") return convertCollada(bytes);
    return { bytes: isUrdf && extension === ".obj" ? joinObjects(bytes) : bytes, extension };
  }
}
