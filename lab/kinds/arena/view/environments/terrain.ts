import Delaunator from "delaunator";
import { ImprovedNoise } from "three/addons/math/ImprovedNoise.js";
import { Random } from "worldfork";
import type { ArenaScene, Ring } from "worldfork/arena";
import type { Triple } from "../../../../render/framing.js";
import type { FadeArea } from "../../../../render/materials.js";
import type { Modeller } from "../../../../render/models/modeller.js";
import type { Pair } from "../../../../render/models/shapes.js";
import type { Finish } from "../../../../render/theme.js";
import { boundsOf, type Station, stations } from "./rings.js";

const perlin = new ImprovedNoise();

/** From 0 to 1, with features about `size` across. */
export const noise = (x: number, y: number, size: number): number =>
  0.5 + 0.7 * perlin.noise(x / size, y / size, 0.37);

/** Where scenery starts to fade: a little outside the walls. */
export function surroundings(boundary: Ring): FadeArea {
  const { x, y, halfWidth, halfHeight } = boundsOf(boundary);
  const border = 0.06 * Math.max(halfWidth, halfHeight);
  const atLeast = 0.55 * Math.max(halfWidth, halfHeight);
  return {
    x,
    y,
    halfWidth: Math.max(halfWidth, atLeast) + border,
    halfHeight: Math.max(halfHeight, atLeast) + border,
  };
}

export interface Site {
  readonly x: number;
  readonly y: number;
  /** Metres to the nearest wall. */
  readonly distance: number;
  readonly free: boolean;
}

/** The land in and around an arena, cut into facets that end on its walls. */
export class Terrain {
  /** About the side of a facet. It grows with the scene, which bounds their number. */
  readonly step: number;
  readonly rings: readonly Ring[];
  /** Each wall, with a station at the corner of each facet. */
  readonly walls: Station[][];
  readonly sites: Site[] = [];
  readonly random = new Random(5);
  private readonly facets: { corners: Site[]; free: boolean }[] = [];

  constructor({ spec, walls }: ArenaScene) {
    const area = surroundings(spec.boundary);
    const step = Math.max(area.halfWidth, area.halfHeight) / 15;
    this.step = step;
    this.rings = [spec.boundary, ...spec.holes];
    this.walls = this.rings.map((ring) => stations(ring, 0.7 * step));
    const { random, sites } = this;
    const [columns, rows] = [area.halfWidth, area.halfHeight].map((half) =>
      Math.ceil((1.85 * half) / step),
    );
    for (let row = -rows; row <= rows; row++) {
      for (let column = -columns; column <= columns; column++) {
        const x = area.x + step * (column + (row % 2) / 2 + 0.7 * (random.uniform() - 0.5));
        const y = area.y + step * (row + 0.7 * (random.uniform() - 0.5));
        const distance = walls.distance([x, y]);
        // With no site near a wall's short edges, a Delaunay triangulation keeps every one of them.
        if (distance > 0.4 * step) sites.push({ x, y, distance, free: walls.contains([x, y]) });
      }
    }
    // A small island may have been missed, and needs a peak.
    for (const { x, y } of spec.holes.map(boundsOf)) {
      const distance = walls.distance([x, y]);
      if (distance > 0.36 * step) sites.push({ x, y, distance, free: walls.contains([x, y]) });
    }
    const all = [
      ...sites,
      ...this.walls.flat().map(({ x, y }) => ({ x, y, distance: 0, free: false })),
    ];
    const { triangles } = Delaunator.from(all.map(({ x, y }): Pair => [x, y]));
    for (let i = 0; i < triangles.length; i += 3) {
      const corners = [all[triangles[i]], all[triangles[i + 2]], all[triangles[i + 1]]];
      const middle = (axis: "x" | "y") =>
        (corners[0][axis] + corners[1][axis] + corners[2][axis]) / 3;
      this.facets.push({ corners, free: walls.contains([middle("x"), middle("y")]) });
    }
  }

  /** Covers the free space, or else all the rest. */
  cover(
    m: Modeller,
    free: boolean,
    height: (site: Site) => number,
    finish: (site: Site) => Finish,
  ): void {
    for (const facet of this.facets) {
      if (facet.free !== free) continue;
      const farthest = facet.corners.reduce((a, b) => (b.distance > a.distance ? b : a));
      m.face(
        finish(farthest),
        facet.corners.map((site): Triple => [site.x, site.y, height(site)]),
      );
    }
  }
}
