/** Makes a closed surface of a mesh as people have it, or says why it cannot. */
import { areaNormal, length, subtract, type Vec3 } from "../vector.js";
import { Edges } from "./edges.js";
import {
  type Bounds,
  boundsOf,
  measureSolid,
  mergePoints,
  meshError,
  sizeOf,
  type Welded,
} from "./mesh.js";
import { triangulate } from "./solid.js";

/** Open edges this close, as a share of the mesh's size, are one seam that rounding has pulled apart. */
const CRACK = 1e-3;
/** A shell is flat if its volume is under its area times this share of the mesh's size. */
const FLAT = 1e-7;

export interface Repaired extends Welded {
  /** The triangles that were added or turned over, which the mesh's own normals do not fit. */
  readonly mended: ReadonlySet<number>;
  /** What was done, for the user. */
  readonly repairs: string[];
}

interface Face {
  corners: Vec3;
  /** The same corners, with the source's own indices. */
  source: Vec3;
  isAdded?: boolean;
  isTurned?: boolean;
}

const counted = (amount: number, noun: string): string =>
  `${amount} ${noun}${amount === 1 ? "" : "s"}`;
const percent = (share: number): string => `${Number((100 * share).toPrecision(2))}%`;
const reversed = ([a, b, c]: Vec3): Vec3 => [a, c, b];
const encloses = (outer: Bounds, inner: Bounds): boolean =>
  outer.low.every((low, axis) => low <= inner.low[axis] && inner.high[axis] <= outer.high[axis]);

function turnOver(face: Face): void {
  face.corners = reversed(face.corners);
  face.source = reversed(face.source);
  face.isTurned = !face.isTurned;
}

class Surface {
  faces: Face[];
  readonly repairs: string[] = [];
  private readonly vertices: readonly Vec3[];

  constructor(private readonly welded: Welded) {
    this.vertices = welded.vertices;
    this.faces = welded.triangles.map((corners, at) => ({ corners, source: welded.sources[at] }));
  }

  edges(): Edges {
    return new Edges(
      this.vertices,
      this.faces.map(({ corners }) => corners),
    );
  }

  /** Compression rounds each part of a model to a grid of its own, so their seams no longer meet. */
  stitchCracks(): void {
    const rim = [...new Set(this.edges().missing().flat())];
    const points = rim.map((vertex) => this.vertices[vertex]);
    const { kept, placeOf } = mergePoints(points, CRACK * sizeOf(this.vertices));
    const twins = new Map(rim.map((vertex, at) => [vertex, rim[kept[placeOf[at]]]]));
    const twinOf = (vertex: number): number => twins.get(vertex) ?? vertex;
    for (const face of this.faces) {
      const [a, b, c] = face.corners;
      face.corners = [twinOf(a), twinOf(b), twinOf(c)];
    }
    this.faces = this.faces.filter(({ corners }) => new Set(corners).size === 3);
    const joined = rim.length - kept.length;
    if (joined > 0) this.repairs.push(`joined ${counted(joined, "point")} across cracks`);
  }

  dropDoubles(): void {
    const keyOf = ({ corners }: Face): string => {
      const first = corners.indexOf(Math.min(...corners));
      return corners.map((_, at) => corners[(first + at) % 3]).join();
    };
    const distinct = [...new Map(this.faces.map((face) => [keyOf(face), face])).values()];
    const doubles = this.faces.length - distinct.length;
    if (doubles > 0) this.repairs.push(`removed ${counted(doubles, "doubled triangle")}`);
    this.faces = distinct;
  }

  /** Neighbours must agree on which side is out. The greater area decides. */
  alignFaces(): void {
    for (const sheet of this.edges().components(2)) {
      const [along, against] = [false, true].map((side) =>
        [...sheet].filter(([, isOpposed]) => isOpposed === side).map(([at]) => this.faces[at]),
      );
      for (const face of this.areaOf(along) < this.areaOf(against) ? along : against)
        turnOver(face);
    }
  }

  fillHoles(maxHole: number): void {
    const sourceOf = new Map(this.welded.placeOf.map((vertex, source) => [vertex, source]));
    const whole = this.areaOf(this.faces);
    const holes = this.edges().holes();
    let largest = 0;
    for (const loop of holes) {
      const points = loop.map((vertex) => this.vertices[vertex]);
      const sources = loop.map((vertex) => sourceOf.get(vertex) as number);
      const patch = triangulate(points).map(
        ([a, b, c]): Face => ({
          corners: [loop[a], loop[b], loop[c]],
          source: [sources[a], sources[b], sources[c]],
          isAdded: true,
        }),
      );
      const share = this.areaOf(patch) / whole;
      if (share > maxHole) {
        const place = points[0].map((at) => Number(at.toPrecision(4))).join(", ");
        throw meshError(
          `is open: a face is missing along ${loop.length} edges, one of them at [${place}]. The hole is ${percent(share)} of its surface, and max_hole allows ${percent(maxHole)}`,
          "To close it all the same, set max_hole to 1 (--set max_hole=1). To take the convex hull, set hull to true (--hull). Or give the mesh a thickness.",
        );
      }
      largest = Math.max(largest, share);
      for (const face of patch) this.faces.push(face);
    }
    if (holes.length === 0) return;
    const extent = `up to ${percent(Math.max(largest, 1e-4))} of its surface`;
    this.repairs.push(`closed ${counted(holes.length, "hole")} of ${extent}`);
  }

  /**
   * Drops what was a flat sheet, such as a decal, and turns out a shell that faces inward and is no
   * cavity, such as a mirrored copy. A mesh that is inside out as a whole may be a room, and stays.
   */
  sortShells(edges: Edges): void {
    const { low } = boundsOf(this.vertices);
    const offsets = this.vertices.map((vertex) => subtract(vertex, low));
    const thinnest = FLAT * sizeOf(this.vertices);
    const shells = edges.components().map((shell) => {
      const faces = Array.from(shell.keys(), (at) => this.faces[at]);
      const triangles = faces.map(({ corners }) => corners);
      const { volume } = measureSolid(offsets, triangles);
      const bounds = boundsOf(triangles.flat().map((vertex) => offsets[vertex]));
      return { faces, volume, bounds, isFlat: Math.abs(volume) <= thinnest * this.areaOf(faces) };
    });
    const solids = shells.filter(({ volume, isFlat }) => volume > 0 && !isFlat);
    for (const { faces, volume, bounds, isFlat } of shells) {
      if (isFlat || volume > 0 || solids.some((solid) => encloses(solid.bounds, bounds))) continue;
      const isStray = solids.some((solid) => !encloses(bounds, solid.bounds));
      if (isStray || faces.some(({ isTurned }) => isTurned)) faces.forEach(turnOver);
    }
    const sheets = shells.filter(({ faces, isFlat }) => isFlat && faces.some((f) => f.isAdded));
    const dropped = new Set(sheets.flatMap(({ faces }) => faces));
    this.faces = this.faces.filter((face) => !dropped.has(face));
    if (sheets.length > 0) this.repairs.push(`left out ${counted(sheets.length, "flat part")}`);
  }

  private areaOf(faces: readonly Face[]): number {
    const normalOf = ({ corners }: Face) => areaNormal(corners.map((at) => this.vertices[at]));
    return faces.reduce((sum, face) => sum + length(normalOf(face)) / 2, 0);
  }
}

/**
 * A sound mesh stays just as it is. `maxHole` is the largest hole to close, as a share of the
 * mesh's area. It needs `loadManifold`.
 */
export function repair(welded: Welded, maxHole: number): Repaired {
  const surface = new Surface(welded);
  let edges = surface.edges();
  if (edges.missing().length > 0) {
    surface.stitchCracks();
    surface.dropDoubles();
    surface.alignFaces();
    surface.fillHoles(maxHole);
    edges = surface.edges();
  }
  surface.sortShells(edges);
  const { faces, repairs } = surface;
  if (faces.length === 0) throw meshError("has no volume", "Give it a thickness.");
  const turned = faces.filter(({ isTurned, isAdded }) => isTurned && !isAdded).length;
  if (turned > 0) repairs.push(`turned over ${counted(turned, "flipped triangle")}`);
  return {
    ...welded,
    triangles: faces.map(({ corners }) => corners),
    sources: faces.map(({ source }) => source),
    mended: new Set([...faces.keys()].filter((at) => faces[at].isAdded || faces[at].isTurned)),
    repairs,
  };
}
