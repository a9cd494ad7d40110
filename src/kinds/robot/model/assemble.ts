/** From a scene's stored files to trees of MJCF: includes are put in place, and a URDF is translated. */
import { messageOf } from "../../../core/errors.js";
import { show } from "../../../core/problems.js";
import { childrenOf, type Element, ModelFault, type Warn } from "./element.js";
import { type StoredFile, textOf } from "./files/stored.js";
import { checkCount, checkDepth, MAX_XML_BYTES, MIB, MODEL_DEPTH } from "./limits.js";
import type { UrdfSettings } from "./urdf/settings.js";
import { translateUrdf, type Urdf } from "./urdf/translate.js";
import { refuseXacro } from "./xacro.js";
import { parseXml } from "./xml.js";

export interface Assembly {
  readonly root: Element;
  /** The root of the model that each `<model>` element names. */
  readonly submodels: ReadonlyMap<Element, Element>;
  /** By their roots, the models that were translated. */
  readonly urdfs: ReadonlyMap<Element, Urdf>;
}

export class Assembler {
  private readonly submodels = new Map<Element, Element>();
  private readonly urdfs = new Map<Element, Urdf>();
  /** The files that are being read, each within the one before. */
  private readonly open: string[] = [];
  private elements = 0;
  private characters = 0;

  constructor(
    private readonly files: ReadonlyMap<string, StoredFile>,
    private readonly warn: Warn,
  ) {}

  assemble(text: string, file: string, settings: UrdfSettings): Assembly {
    const root = this.within(text, file, (written) => this.model(written, 0, settings));
    return { root, submodels: this.submodels, urdfs: this.urdfs };
  }

  private model(root: Element, depth: number, settings: UrdfSettings): Element {
    refuseXacro(root);
    if (root.tag === "robot") {
      const urdf = translateUrdf(root, settings, this.warn);
      this.urdfs.set(urdf.root, urdf);
      return urdf.root;
    }
    if (root.tag !== "mujoco") {
      const part = root.tag === "mujocoinclude" ? "; load the model that includes this file" : "";
      throw new ModelFault(root, `expected <mujoco> for MJCF, or <robot> for URDF${part}`);
    }
    this.expand(root, depth);
    for (const asset of childrenOf(root, "asset").flatMap((list) => childrenOf(list, "model"))) {
      const read = (inner: Element) => this.model(inner, depth + MODEL_DEPTH, {});
      this.submodels.set(asset, this.follow(asset, read));
    }
    return root;
  }

  /** Replaces each `<include>` below `element` by the children of its file's root. */
  private expand(element: Element, depth: number): Element[] {
    checkDepth(element, depth);
    checkCount(element, "elements", ++this.elements);
    element.children = element.children.flatMap((child) => {
      if (child.tag === "include")
        return this.follow(child, (root) => this.expand(root, depth + 1));
      this.expand(child, depth + 1);
      return child;
    });
    return element.children;
  }

  private follow<T>(reference: Element, read: (root: Element) => T): T {
    const { file } = reference.attributes;
    if (!file) throw new ModelFault(reference, 'the attribute "file" is missing');
    if (this.open.includes(file)) throw new ModelFault(reference, `${show(file)} includes itself`);
    let text: string;
    try {
      text = textOf(this.files.get(file));
    } catch (error) {
      throw new ModelFault(reference, `cannot read ${show(file)}: ${messageOf(error)}`);
    }
    return this.within(text, file, read);
  }

  private within<T>(text: string, file: string, read: (root: Element) => T): T {
    this.characters += text.length;
    if (this.characters > MAX_XML_BYTES) {
      const reason = `the model has more than the limit of ${MAX_XML_BYTES / MIB} MiB of XML`;
      throw new ModelFault({ place: { file, line: 1, column: 1, label: "" } }, reason);
    }
    this.open.push(file);
    const result = read(parseXml(text, file).root);
    this.open.pop();
    return result;
  }
}
