/** Fills triangles into a grid of samples, and keeps the nearest at each. */
import { clamp } from "../math.js";
import type { Solid } from "./solids.js";
import { apply, compose, length, type Transform } from "./transform.js";

/** Where no triangle is. */
export const NO_FACE = -1;

/** The samples of each square of four that are covered, by quarters of opacity, as bits. */
const COVERAGE = [0b0001, 0b0001, 0b1001, 0b1011, 0b1111];
const OPAQUE = 0b1111;

/** [vertex][x, y, z] in the view, and [vertex][column, row, nearness]. They grow as needed. */
let inView = new Float64Array(0);
let onGrid = new Float64Array(0);

/**
 * The view has x to the right, y down and z ahead, with its origin at the middle of the grid. In
 * perspective, a point falls on (x, y) / z and its nearness is 1 / z; else on (x, y), with −z.
 * Either nearness is linear across a triangle on the grid.
 */
export class DepthBuffer {
  readonly nearness: Float32Array;
  /** For each sample, an index into `solids` and `triangles`. Empty without perspective. */
  readonly faces: Int32Array;
  /** Of each face: a triangle that has been drawn on some sample. */
  readonly solids: Solid[] = [];
  readonly triangles: number[] = [];
  private view: Transform = [];
  /** Nothing closer than this z is drawn. */
  private near = 0;
  private coverage = OPAQUE;
  /** The solid in hand shows through anything nearer than this. */
  private through = Infinity;

  constructor(
    readonly columns: number,
    readonly rows: number,
    private readonly hasPerspective: boolean,
  ) {
    this.nearness = new Float32Array(columns * rows);
    this.faces = new Int32Array(hasPerspective ? columns * rows : 0);
  }

  /** `view` takes the world to the view. `near` is for perspective. */
  clear(view: Transform, near = -Infinity): void {
    [this.view, this.near] = [view, near];
    this.nearness.fill(-Infinity);
    this.faces.fill(NO_FACE);
    this.solids.length = this.triangles.length = 0;
  }

  draw(solid: Solid): void {
    const { mesh, opacity = 1, showsThrough } = solid;
    const transform = compose(this.view, solid.transform);
    if (this.misses(solid, transform)) return;
    this.coverage = COVERAGE[Math.round(4 * clamp(opacity, 0, 1))];
    // What it merely touches, such as the ground under a wheel, still hides it.
    const front = transform[11] - 2 * length(mesh.bounds.reach);
    this.through = showsThrough && this.hasPerspective && front > 0 ? 1 / front : Infinity;

    const { positions, indices, isOneSided } = mesh;
    const spare = positions.length;
    if (inView.length < spare + 6) {
      [inView, onGrid] = [new Float64Array(spare + 6), new Float64Array(spare + 6)];
    }
    for (let at = 0; at < spare; at += 3) {
      for (let row = 0; row < 3; row++) {
        inView[at + row] =
          transform[4 * row] * positions[at] +
          transform[4 * row + 1] * positions[at + 1] +
          transform[4 * row + 2] * positions[at + 2] +
          transform[4 * row + 3];
      }
      this.project(at);
    }
    const { near } = this;
    for (let at = 0; at < indices.length; at += 3) {
      const a = 3 * indices[at];
      const b = 3 * indices[at + 1];
      const c = 3 * indices[at + 2];
      const isWhole = inView[a + 2] >= near && inView[b + 2] >= near && inView[c + 2] >= near;
      const isDrawn = isWhole
        ? this.fill(a, b, c, isOneSided)
        : this.clip([a, b, c], spare, isOneSided);
      if (!isDrawn || !this.hasPerspective) continue;
      this.solids.push(solid);
      this.triangles.push(at / 3);
    }
  }

  /** Whether its box is all beyond one side of the view. */
  private misses({ mesh }: Solid, transform: Transform): boolean {
    const { low, high } = mesh.bounds;
    let sides = 0b11111;
    for (let corner = 0; corner < 8 && sides; corner++) {
      const pick = (axis: number): number => ((corner >> axis) & 1 ? high : low)[axis];
      const [x, y, z] = apply(transform, [pick(0), pick(1), pick(2)]);
      const half = (this.hasPerspective ? z : 1) / 2;
      const [wide, tall] = [half * this.columns, half * this.rows];
      sides &=
        +(z < this.near) |
        (+(x < -wide) << 1) |
        (+(x > wide) << 2) |
        (+(y < -tall) << 3) |
        (+(y > tall) << 4);
    }
    return sides !== 0;
  }

  private project(at: number): void {
    const shrink = this.hasPerspective ? 1 / inView[at + 2] : 1;
    // The centres of samples are at whole numbers.
    onGrid[at] = (this.columns - 1) / 2 + inView[at] * shrink;
    onGrid[at + 1] = (this.rows - 1) / 2 + inView[at + 1] * shrink;
    onGrid[at + 2] = this.hasPerspective ? shrink : -inView[at + 2];
  }

  /** Fills what is left of a triangle beyond the near plane. New corners go in from `spare` on. */
  private clip(corners: number[], spare: number, isOneSided: boolean): boolean {
    const kept: number[] = [];
    let next = spare;
    for (const [index, from] of corners.entries()) {
      const to = corners[(index + 1) % 3];
      const [before, after] = [inView[from + 2] - this.near, inView[to + 2] - this.near];
      if (before >= 0) kept.push(from);
      if (before >= 0 === after >= 0) continue;
      for (let axis = 0; axis < 3; axis++) {
        const step = inView[to + axis] - inView[from + axis];
        inView[next + axis] = inView[from + axis] + (step * before) / (before - after);
      }
      this.project(next);
      kept.push(next);
      next += 3;
    }
    let isDrawn = false;
    for (let at = 2; at < kept.length; at++) {
      if (this.fill(kept[0], kept[at - 1], kept[at], isOneSided)) isDrawn = true;
    }
    return isDrawn;
  }

  /** Whether the solid in hand shows through what is at a sample. Its own other parts still hide it. */
  private isScreen(at: number): boolean {
    return this.nearness[at] >= this.through && !this.solids[this.faces[at]]?.showsThrough;
  }

  /** Returns whether any sample took it. A triangle with a NaN in it covers none. */
  private fill(a: number, b: number, c: number, isOneSided: boolean): boolean {
    const { columns, nearness, faces, coverage, through, hasPerspective } = this;
    const grid = onGrid;
    const ax = grid[a];
    const ay = grid[a + 1];
    const bx = grid[b];
    const by = grid[b + 1];
    const cx = grid[c];
    const cy = grid[c + 1];
    const top = Math.max(0, Math.ceil(Math.min(ay, by, cy)));
    const bottom = Math.min(this.rows, Math.ceil(Math.max(ay, by, cy)));
    // Rows run down, so a front face has a negative area.
    const area = (bx - ax) * (cy - ay) - (cx - ax) * (by - ay);
    if (!(top < bottom) || !(area < 0 || (area > 0 && !isOneSided))) return false;
    const toB = grid[b + 2] - grid[a + 2];
    const toC = grid[c + 2] - grid[a + 2];
    const perColumn = (toB * (cy - ay) - toC * (by - ay)) / area;
    const perRow = (toC * (bx - ax) - toB * (cx - ax)) / area;
    const face = this.solids.length;
    const isPlain = coverage === OPAQUE && through === Infinity;
    let isDrawn = false;
    for (let row = top; row < bottom; row++) {
      // A row crosses two edges: both that meet at the corner which is alone on its side.
      const crossesAB = ay <= row !== by <= row;
      const crossesAC = ay <= row !== cy <= row;
      const one = crossesAB ? edgeAt(ax, ay, bx, by, row) : edgeAt(ax, ay, cx, cy, row);
      const other =
        crossesAB && crossesAC ? edgeAt(ax, ay, cx, cy, row) : edgeAt(bx, by, cx, cy, row);
      const left = Math.max(0, Math.ceil(Math.min(one, other)));
      const right = Math.min(columns, Math.ceil(Math.max(one, other)));
      if (!(left < right)) continue;
      let value = grid[a + 2] + perColumn * (left - ax) + perRow * (row - ay);
      const end = (row * columns + right) | 0;
      for (let at = (row * columns + left) | 0; at < end; at++, value += perColumn) {
        if (isPlain) {
          if (value < nearness[at]) continue;
        } else {
          // With perspective the number of columns is even, so `at` is odd where its column is.
          const sample = 1 << (2 * (row & 1) + (at & 1));
          const mask = value >= nearness[at] ? coverage : this.isScreen(at) ? COVERAGE[2] : 0;
          if (!(sample & mask)) continue;
        }
        nearness[at] = value;
        if (hasPerspective) faces[at] = face;
        isDrawn = true;
      }
    }
    return isDrawn;
  }
}

/** Where an edge crosses a row. It is the same from either end, so neighbours leave no gap. */
function edgeAt(ax: number, ay: number, bx: number, by: number, row: number): number {
  return (ax * (by - row) + bx * (row - ay)) / (by - ay);
}
