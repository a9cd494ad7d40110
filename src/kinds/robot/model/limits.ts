/** What a model may ask for. A few bytes of XML can ask for gigabytes, so this is checked first. */
import { childrenOf, type Element, elementsOf, ModelFault, type Warn } from "./element.js";

export const MIB = 1024 * 1024;
export const MAX_FILES = 2048;
export const MAX_BYTES = 128 * MIB;
export const MAX_XML_BYTES = 16 * MIB;
export const MAX_ELEMENTS = 100_000;
/** MuJoCo recurses on a stack of 64 kB, at up to 416 bytes a level, and nothing guards its end. */
const MAX_DEPTH = 100;
/** A `<model>` within a model takes as much of that stack as this many levels. */
export const MODEL_DEPTH = 10;
const MAX_ARENA = 256 * MIB;

const MAX_COUNTS = {
  elements: MAX_ELEMENTS,
  bodies: 2048,
  "degrees of freedom": 4096,
  geoms: 16384,
  /** Of all textures and height fields together. */
  pixels: 128 * MIB,
  /** MuJoCo finds the range of a muscle by simulating it. */
  "steps to find a length range": 100_000,
};
type Counted = keyof typeof MAX_COUNTS;

export function checkCount(subject: Element, what: Counted, count: number): void {
  if (count <= MAX_COUNTS[what]) return;
  throw new ModelFault(subject, `the model has more than the limit of ${MAX_COUNTS[what]} ${what}`);
}

export function checkDepth(subject: Element, depth: number): void {
  if (depth > MAX_DEPTH) throw new ModelFault(subject, `nests deeper than ${MAX_DEPTH} levels`);
}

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

/** What only an element's files can tell. Both are 0 for an element that has none. */
export interface FileSizes {
  pixelsIn(element: Element): number;
  verticesIn(element: Element): number;
}

function pixelsOf(element: Element, files: FileSizes): number {
  const { width, height, nrow, ncol, type } = element.attributes;
  if (element.tag === "hfield") return files.pixelsIn(element) || productOf(nrow) * productOf(ncol);
  // A cube's height is ignored: it has six square sides.
  const rows = type === "2d" ? productOf(height) : 6 * productOf(width);
  return files.pixelsIn(element) || productOf(width) * rows;
}

function pointsOf(flex: Element, files: FileSizes): number {
  const { point, count = "10 10 10" } = flex.attributes;
  return files.verticesIn(flex) || numbersOf(point).length / 3 || productOf(count);
}

/** What one element adds to each count. */
function sizeOf(element: Element, isPart: boolean, files: FileSizes): [Counted, number][] {
  const { tag, attributes } = element;
  if (tag === "texture" || tag === "hfield") return [["pixels", pixelsOf(element, files)]];
  if (tag === "lengthrange") {
    const steps = Number(attributes.inttotal ?? 10) / Number(attributes.timestep ?? 0.01);
    return [["steps to find a length range", steps || 0]];
  }
  if (!isPart) return [];
  if (tag === "body") return [["bodies", 1]];
  if (tag === "geom") return [["geoms", 1]];
  if (tag !== "flexcomp") return [["degrees of freedom", dofsOf(element)]];
  const points = pointsOf(element, files);
  const sharesBodies = attributes.rigid === "true" || /linear|quadratic/.test(attributes.dof ?? "");
  return [[sharesBodies ? "elements" : "bodies", points]];
}

/** Counts what `replicate`, `attach` and `flexcomp` will make, without making it. */
class Census {
  private readonly counts = new Map<Counted, number>();
  private readonly attached = new Map<Element, [model: Element, part: Element] | undefined>();

  constructor(
    private readonly submodels: ReadonlyMap<Element, Element>,
    private readonly files: FileSizes,
  ) {}

  /** `copies` of `element` of `model` are made, `depth` levels down, inside a `worldbody` or not. */
  visit(model: Element, element: Element, copies = 1, depth = 0, isPart = false): void {
    const { tag, attributes } = element;
    checkDepth(element, depth);
    this.add(element, "elements", copies);
    for (const [what, count] of sizeOf(element, isPart, this.files)) {
      this.add(element, what, copies * count);
    }
    if (tag === "attach") {
      if (!this.attached.has(element)) this.attached.set(element, this.find(model, element));
      const [owner, part] = this.attached.get(element) ?? [];
      if (owner && part) this.visit(owner, part, copies, depth + 1, true);
    }
    const each = tag === "replicate" ? productOf(attributes.count) : 1;
    for (const child of element.children) {
      this.visit(model, child, copies * each, depth + 1, isPart || tag === "worldbody");
    }
  }

  private add(subject: Element, what: Counted, count: number): void {
    const total = (this.counts.get(what) ?? 0) + count;
    checkCount(subject, what, total);
    this.counts.set(what, total);
  }

  /** What an `<attach>` copies: a body, a frame or all bodies, of a named model or else of its own. */
  private find(model: Element, { attributes }: Element): [Element, Element] | undefined {
    const assets = childrenOf(model, "asset").flatMap((list) => childrenOf(list, "model"));
    const nameOf = (asset: Element) =>
      asset.attributes.name ?? this.submodels.get(asset)?.attributes.model;
    const asset = assets.find((one) => nameOf(one) === attributes.model) ?? assets[0];
    const owner = attributes.model === undefined ? model : this.submodels.get(asset);
    if (!owner) return undefined;
    const worlds = { ...owner, children: childrenOf(owner, "worldbody") };
    const name = attributes.body ?? attributes.frame;
    const named = elementsOf(worlds).find(
      (one) => ["body", "frame"].includes(one.tag) && name && one.attributes.name === name,
    );
    return named || owner !== model ? [owner, named ?? worlds] : undefined;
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

export function checkLimits(
  root: Element,
  submodels: ReadonlyMap<Element, Element>,
  files: FileSizes,
): void {
  new Census(submodels, files).visit(root, root);
  // These are built whether or not they are attached.
  const others = new Census(submodels, files);
  for (const model of submodels.values()) others.visit(model, model);
  for (const element of [root, ...submodels.values()].flatMap((model) => elementsOf(model))) {
    const { tag, children } = element;
    checkValues(element, tag);
    if (tag === "sensor" || tag === "actuator") for (const one of children) checkValues(one, tag);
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
