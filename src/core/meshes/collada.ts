/** Reads the shapes of a COLLADA (.dae) file, as ROS does: in metres, and whatever its `<up_axis>` says. */
import type { Element } from "@xmldom/xmldom";
import { decodeText } from "../json.js";
import { cos, sin } from "../math.js";
import { DOMParser } from "../xml-parser.js";

/**
 * Nodes may repeat each other, so a small file can stand for a mesh of any size. This bounds the
 * numbers read and the points moved, and is enough for some 500,000 triangles.
 */
const MAX_WORK = 20_000_000;

type Point = readonly number[];
type Transform = (point: Point) => Point;

const childrenOf = (parent: Element | undefined, ...tags: string[]): Element[] =>
  Array.from(parent?.children ?? []).filter(({ tagName }) => tags.includes(tagName));

const numbersIn = (element: Element | undefined): number[] =>
  element?.textContent?.match(/\S+/g)?.map(Number) ?? [];

const dot = (a: Point, b: Point): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** Rodrigues' formula: p cos θ + (k × p) sin θ + k (k · p)(1 − cos θ), for the unit axis k. */
function rotation(values: Point): Transform {
  const length = Math.sqrt(dot(values, values)) || 1;
  const k = values.slice(0, 3).map((part) => part / length);
  const angle = (values[3] * Math.PI) / 180;
  const [c, s] = [cos(angle), sin(angle)];
  return (p) =>
    p.map((_, x) => {
      const [y, z] = [(x + 1) % 3, (x + 2) % 3];
      return p[x] * c + (k[y] * p[z] - k[z] * p[y]) * s + k[x] * dot(k, p) * (1 - c);
    });
}

const TRANSFORMS: Record<string, (values: Point) => Transform> = {
  matrix: (m) => (p) => [0, 4, 8].map((row) => dot(m.slice(row, row + 3), p) + m[row + 3]),
  translate: (offset) => (p) => p.map((part, axis) => part + offset[axis]),
  scale: (factors) => (p) => p.map((part, axis) => part * factors[axis]),
  rotate: rotation,
};

/** For each polygon, the index of each corner's position. */
function polygonsOf(list: Element, vertexInput: Element): number[][] {
  const offsetOf = (input: Element) => Number(input.getAttribute("offset"));
  // A corner has an index for each input: its position, its normal and so on.
  const stride = 1 + Math.max(...childrenOf(list, "input").map(offsetOf));
  const own = offsetOf(vertexInput);
  const runs = childrenOf(list, "p").map((p) =>
    numbersIn(p).filter((_, at) => at % stride === own),
  );
  if (list.tagName === "polygons") return runs;
  const [indices, counts] = [runs.flat(), numbersIn(childrenOf(list, "vcount")[0])];
  const polygons: number[][] = [];
  for (let at = 0; at < indices.length; ) {
    const count = Math.max(counts[polygons.length] || 3, 1);
    polygons.push(indices.slice(at, at + count));
    at += count;
  }
  return polygons;
}

class Reader {
  /** [triangle][corner][x, y, z] */
  readonly corners: number[] = [];
  private readonly byUrl: Map<string | null, Element>;
  private work = 0;

  constructor(root: Element) {
    const all = Array.from(root.getElementsByTagName("*"));
    this.byUrl = new Map(all.map((one) => [`${one.tagName}#${one.getAttribute("id")}`, one]));
  }

  /** Exporters give one id to elements of different tags. */
  target(tag: string, link: Element | undefined, attribute = "url"): Element | undefined {
    return this.byUrl.get(`${tag}${link?.getAttribute(attribute)}`);
  }

  /** `outer` leads from the parent's frame to metres, with the step to take first at its start. */
  addNode(node: Element | undefined, outer: readonly Transform[]): void {
    this.spend(100 * (1 + (node?.childNodes.length ?? 0)) + outer.length);
    const steps = childrenOf(node, ...Object.keys(TRANSFORMS));
    const own = steps.map((step) => TRANSFORMS[step.tagName](numbersIn(step)));
    const transforms = [...own.reverse(), ...outer];
    for (const instance of childrenOf(node, "instance_geometry")) {
      const [mesh] = childrenOf(this.target("geometry", instance), "mesh");
      for (const list of childrenOf(mesh, "triangles", "polylist", "polygons")) {
        this.addPolygons(list, transforms);
      }
    }
    for (const child of childrenOf(node, "node", "instance_node")) {
      this.addNode(child.tagName === "node" ? child : this.target("node", child), transforms);
    }
  }

  private addPolygons(list: Element, transforms: readonly Transform[]): void {
    const inputOf = (parent: Element | undefined, semantic: string) =>
      childrenOf(parent, "input").find((input) => input.getAttribute("semantic") === semantic);
    const vertexInput = inputOf(list, "VERTEX");
    if (!vertexInput) return;
    const positionInput = inputOf(this.target("vertices", vertexInput, "source"), "POSITION");
    const source = this.target("source", positionInput, "source");
    const positions = numbersIn(childrenOf(source, "float_array")[0]);
    const pointAt = (index: number): Point =>
      transforms.reduce<Point>(
        (point, transform) => transform(point),
        [0, 1, 2].map((axis) => positions[3 * index + axis]),
      );
    this.spend(positions.length + (list.textContent?.length ?? 0) / 4);
    for (const polygon of polygonsOf(list, vertexInput)) {
      this.spend(polygon.length * (transforms.length + 3));
      const points = polygon.map(pointAt);
      for (let last = 2; last < points.length; last++) {
        this.corners.push(...points[0], ...points[last - 1], ...points[last]);
      }
    }
  }

  private spend(work: number): void {
    this.work += work;
    if (this.work > MAX_WORK) throw new Error("it is too large; save a simpler one as STL or OBJ");
  }
}

/** Returns [triangle][corner][x, y, z], or throws the reason why it cannot. */
export function readCollada(bytes: Uint8Array): number[] {
  // Faults that end the parsing are thrown all the same.
  const parser = new DOMParser({ onError: () => {} });
  const root = parser.parseFromString(decodeText(bytes), "text/xml").documentElement as Element;
  const reader = new Reader(root);
  const [unit] = childrenOf(childrenOf(root, "asset")[0], "unit");
  const metres = Number(unit?.getAttribute("meter") ?? 1);
  const [scene] = childrenOf(childrenOf(root, "scene")[0], "instance_visual_scene");
  reader.addNode(reader.target("visual_scene", scene), [
    TRANSFORMS.scale([metres, metres, metres]),
  ]);
  if (reader.corners.length === 0) throw new Error("its scene has no triangles");
  if (!reader.corners.every(Number.isFinite)) throw new Error("a number is malformed or missing");
  return reader.corners;
}
