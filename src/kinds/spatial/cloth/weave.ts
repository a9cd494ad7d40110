/** What follows from a cloth's mesh: its masses, and its constraints in groups that can be solved at once. */
import { areaNormal, distance, length, type Vec3, vectorAt } from "../vector.js";
import { type ClothSettings, EDGES } from "./schema.js";

export interface ClothShape {
  /** At rest, in the cloth's own axes. */
  readonly vertices: readonly Vec3[];
  readonly triangles: readonly Vec3[];
}

/** A distance constraint between two vertices: along an edge or, if it `bends`, across one. */
export interface Link {
  readonly a: number;
  readonly b: number;
  readonly rest: number;
  readonly bends: boolean;
}

export interface Weave extends ClothShape {
  /** By triangle and by vertex, kg. */
  readonly triangleMasses: readonly number[];
  readonly masses: readonly number[];
  /** No two links of one colour share a vertex. */
  readonly colours: readonly Link[][];
}

function meshOf(shape: ClothSettings["shape"]): ClothShape {
  if (shape.kind === "mesh") return shape;
  const [nx, ny] = shape.segments;
  const vertices = Array.from({ length: (nx + 1) * (ny + 1) }, (_, index): Vec3 => {
    const x = ((index % (nx + 1)) / nx - 0.5) * shape.size[0];
    const down = (Math.floor(index / (nx + 1)) / ny - 0.5) * shape.size[1];
    return shape.upright ? [x, 0 - down, 0] : [x, 0, down];
  });
  const triangles = Array.from({ length: nx * ny }, (_, cell): Vec3[] => {
    const [column, row] = [cell % nx, Math.floor(cell / nx)];
    const [a, b, c, d] = [0, 1, nx + 1, nx + 2].map((step) => cell + row + step);
    // The diagonals alternate, or it would fold more easily one way.
    const corners = (column + row) % 2 === 0 ? [a, c, d, a, d, b] : [a, c, b, b, c, d];
    return [vectorAt(corners, 0), vectorAt(corners, 1)];
  });
  return { vertices, triangles: triangles.flat() };
}

/** The vertices along one side. Undefined if the mesh is flat that way, so that all would count. */
export function edgeOf(
  { vertices }: ClothShape,
  edge: (typeof EDGES)[number],
): number[] | undefined {
  const side = EDGES.indexOf(edge);
  const heights = vertices.map((vertex) => vertex[side >> 1] * (side & 1 ? 1 : -1));
  const [least, most] = [Math.min, Math.max].map((pick) => heights.reduce((a, b) => pick(a, b)));
  if (least === most) return undefined;
  return [...heights.keys()].filter((index) => heights[index] >= most - 1e-4 * (most - least));
}

/** Two lists: a link across each edge that two triangles share, and a link along each edge. */
function linksOf({ vertices, triangles }: ClothShape): Link[][] {
  const link = (a: number, b: number, bends: boolean): Link => ({
    a,
    b,
    bends,
    rest: distance(vertices[a], vertices[b]),
  });
  const farCorners = new Map<number, number>();
  const stretch: Link[] = [];
  const bend: Link[] = [];
  for (const corners of triangles) {
    for (const [at, a] of corners.entries()) {
      const [b, far] = [corners[(at + 1) % 3], corners[(at + 2) % 3]];
      const edge = Math.min(a, b) * vertices.length + Math.max(a, b);
      const other = farCorners.get(edge);
      if (other === undefined) stretch.push(link(a, b, false));
      else bend.push(link(other, far, true));
      farCorners.set(edge, far);
    }
  }
  // The constraints that a pass solves last are met best, so stretching comes after bending.
  return [bend, stretch].map((links) => links.filter(({ rest }) => rest > 0));
}

/** Greedy graph colouring: each link takes the first colour that neither of its ends has. */
function colour(links: readonly Link[], vertexCount: number): Link[][] {
  const taken = Array.from({ length: vertexCount }, () => new Set<number>());
  const colours: Link[][] = [];
  for (const link of links) {
    let free = 0;
    while (taken[link.a].has(free) || taken[link.b].has(free)) free++;
    taken[link.a].add(free);
    taken[link.b].add(free);
    colours[free] ??= [];
    colours[free].push(link);
  }
  return colours;
}

export function weave({ shape, density }: Pick<ClothSettings, "shape" | "density">): Weave {
  const { vertices, triangles } = meshOf(shape);
  const masses = vertices.map(() => 0);
  const triangleMasses = triangles.map((corners) => {
    const mass = (density * length(areaNormal(corners.map((index) => vertices[index])))) / 2;
    for (const index of corners) masses[index] += mass / 3;
    return mass;
  });
  const colours = linksOf({ vertices, triangles }).flatMap((links) =>
    colour(links, vertices.length),
  );
  return { vertices, triangles, triangleMasses, masses, colours };
}

/** Of each vertex: the sum over its triangles, weighted by their areas, at unit length. */
export function normalsOf(
  positions: Float32Array,
  triangles: readonly Vec3[],
  out: Float32Array,
): Float32Array {
  const sums = new Float64Array(positions.length);
  for (const corners of triangles) {
    const normal = areaNormal(corners.map((index) => vectorAt(positions, index)));
    for (const index of corners)
      for (let axis = 0; axis < 3; axis++) sums[3 * index + axis] += normal[axis];
  }
  for (let at = 0; at < sums.length; at += 3) {
    const size = length(vectorAt(sums, at / 3)) || 1;
    for (let axis = 0; axis < 3; axis++) out[at + axis] = sums[at + axis] / size;
  }
  return out;
}
