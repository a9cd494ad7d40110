/** What a model may ask for. A few bytes of XML can ask for gigabytes, so this is checked first. */
import { childrenOf, type Element, elementsOf, ModelFault, type Warn } from "./element.js";

export const MIB = 1024 * 1024;
export const MAX_FILES = 2048;
export const MAX_BYTES = 128 * MIB;
export const MAX_XML_BYTES = 16 * MIB;
export const MAX_ELEMENTS = 100_000;
/** MuJoCo recurses on a stack of 64 kB, at up to 416 bytes a level, and nothing guards its end. */
export const MAX_DEPTH = 100;
/** A `<model>` within a model takes as much of that stack as this many levels. */
export const MODEL_DEPTH = 10;
/** Of all textures and height fields together. */
const MAX_PIXELS = 128 * MIB;
const MAX_ARENA = 256 * MIB;

const MAX_COUNTS = {
  elements: MAX_ELEMENTS,
  bodies: 2048,
  "degrees of freedom": 4096,
  geoms: 16384,
};
type Counts = Record<keyof typeof MAX_COUNTS, number>;

/** The largest number in each of these attributes. Each sizes an array or a loop. */
const MAX_VALUES: Record<string, [attributes: RegExp, limit: number]> = {
  size: [/^(nkey|nuser_\w+|nuserdata)$/, 4096],
  numeric: [/^size$/, 100_000],
  mesh: [/^params$/, 512],
  sensor: [/^(nsample|num|dim)$/, 4096],
  actuator: [/^(nsample|actdim)$/, 4096],
  flexcomp: [/^cellcount$/, 16],
  option: [/iterations$|^sdf_initpoints$/, 100_000],
};

const numbersOf = (text = ""): number[] => text.split(/\s+/).filter(Boolean).map(Number);
const productOf = (text?: string): number =>
  numbersOf(text).reduce((product, factor) => product * Math.max(factor || 1, 1), 1);

function dofsOf({ tag, attributes: { type } }: Element): number {
  if (tag === "freejoint" || (tag === "joint" && type === "free")) return 6;
  return tag === "joint" ? (type === "ball" ? 3 : 1) : 0;
}

/** Counts what `replicate`, `attach` and `flexcomp` will make, without making it. */
class Census {
  private readonly counts: Counts = { elements: 0, bodies: 0, "degrees of freedom": 0, geoms: 0 };

  constructor(private readonly submodels: ReadonlyMap<Element, Element>) {}

  private add(subject: Element, what: keyof Counts, count: number): void {
    this.counts[what] += count;
    if (this.counts[what] <= MAX_COUNTS[what]) return;
    throw new ModelFault(
      subject,
      `the model has more than the limit of ${MAX_COUNTS[what]} ${what}`,
    );
  }

  /** `copies` of `element` of `model` are made, `depth` levels down, inside a `worldbody` or not. */
  visit(model: Element, element: Element, copies: number, depth: number, isPart: boolean): void {
    const { tag, attributes } = element;
    if (depth > MAX_DEPTH) throw new ModelFault(element, `nests deeper than ${MAX_DEPTH} levels`);
    this.add(element, "elements", copies);
    if (isPart) {
      const points = tag === "flexcomp" && !attributes.dof && attributes.rigid !== "true";
      const bodies = points ? productOf(attributes.count) : Number(tag === "body");
      this.add(element, "bodies", copies * bodies);
      this.add(element, "degrees of freedom", copies * (points ? 3 * bodies : dofsOf(element)));
      this.add(element, "geoms", copies * Number(tag === "geom"));
      if (tag === "flexcomp") this.add(element, "elements", copies * productOf(attributes.count));
    }
    if (tag === "attach") {
      const attached = this.attachedBy(model, element);
      if (attached) this.visit(attached, attached, copies, depth + 1, false);
    }
    const each = tag === "replicate" ? productOf(attributes.count) : 1;
    for (const child of element.children) {
      this.visit(model, child, copies * each, depth + 1, isPart || tag === "worldbody");
    }
  }

  private attachedBy(model: Element, { attributes }: Element): Element | undefined {
    for (const asset of childrenOf(model, "asset").flatMap((list) => childrenOf(list, "model"))) {
      const submodel = this.submodels.get(asset);
      const name = asset.attributes.name ?? submodel?.attributes.model;
      if (name === attributes.model) return submodel;
    }
    return undefined;
  }
}

function checkValues(element: Element, kind: string): void {
  if (!Object.hasOwn(MAX_VALUES, kind)) return;
  const [names, limit] = MAX_VALUES[kind];
  for (const [name, text] of Object.entries(element.attributes)) {
    if (!names.test(name) || !numbersOf(text).some((value) => value > limit)) continue;
    throw new ModelFault(element, `"${name}" is above the limit of ${limit}`);
  }
}

/** `pixelsIn` gives the size of the pictures that an element reads from files. */
export function checkLimits(
  root: Element,
  submodels: ReadonlyMap<Element, Element>,
  pixelsIn: (element: Element) => number,
): void {
  new Census(submodels).visit(root, root, 1, 0, false);
  const unattached = new Census(submodels);
  for (const model of submodels.values()) unattached.visit(model, model, 1, 0, false);
  let pixels = 0;
  for (const element of [root, ...submodels.values()].flatMap((model) => elementsOf(model))) {
    const { tag, attributes, children } = element;
    checkValues(element, tag);
    if (tag === "sensor" || tag === "actuator") for (const one of children) checkValues(one, tag);
    if (tag !== "texture" && tag !== "hfield") continue;
    const { width, height, nrow, ncol, type } = attributes;
    // A cube's height is ignored: it has six square sides.
    const rows = type === "2d" ? productOf(height) : 6 * productOf(width);
    const made = tag === "hfield" ? productOf(nrow) * productOf(ncol) : productOf(width) * rows;
    pixels += pixelsIn(element) || made;
    if (pixels <= MAX_PIXELS) continue;
    throw new ModelFault(element, `the model has more than the limit of ${MAX_PIXELS} pixels`);
  }
}

/** For what only the compiler can count, such as the points of a flex that is read from a file. */
export function checkCompiledSize(root: Element, bodies: number, dofs: number): void {
  const found = { bodies: bodies - 1, "degrees of freedom": dofs };
  for (const [what, count] of Object.entries(found) as [keyof Counts, number][]) {
    if (count <= MAX_COUNTS[what]) continue;
    throw new ModelFault(root, `the model has more than the limit of ${MAX_COUNTS[what]} ${what}`);
  }
}

function bytesOf(memory: string): number {
  const [, digits, suffix] = /^\s*(\d+)([KMGTPE]?)\s*$/i.exec(memory) ?? [];
  const steps = suffix ? "KMGTPE".indexOf(suffix.toUpperCase()) + 1 : 0;
  return Array.from({ length: steps }).reduce<number>((bytes) => 1024 * bytes, Number(digits));
}

/** Every thread reserves the arena, in a memory of 2 GB. Its size changes no result. */
export function limitArena(root: Element, warn: Warn): void {
  for (const size of childrenOf(root, "size")) {
    const { attributes } = size;
    const { njmax, nconmax, nstack, memory = "" } = attributes;
    // Older models say njmax="5000" to be safe, for which MuJoCo would reserve 1.3 GB.
    if (Number(njmax) > 1000 || Number(nconmax) > 1000 || Number(nstack) > MIB) {
      attributes.njmax = attributes.nconmax = attributes.nstack = undefined;
      attributes.memory ??= "64M";
    }
    if (!(bytesOf(memory) > MAX_ARENA)) continue;
    attributes.memory = String(MAX_ARENA);
    warn(size, `"memory" is lowered to the limit of ${MAX_ARENA / MIB} MiB`);
  }
}
