/**
 * The form of a surface on which bodies slide without a hop. The solver lets a contact's normal lean
 * from that of a triangle only as far as the triangle's creases bend, and takes an edge with no
 * neighbour to be flat. Where that allows too much or too little, this adds triangles.
 */
import {
  add,
  cross,
  distance,
  dot,
  length,
  lerp,
  normalize,
  scale,
  subtract,
  type Vec3,
  ZERO,
} from "../vector.js";
import { type Face, Patch } from "./patch.js";
import { openLips, rimsOf } from "./rims.js";
import type { SurfaceShape } from "./shapes.js";
import { joinSheets, type Sheet, type Triangles } from "./surfaces.js";

/** Two triangles lie in one plane if the sine of the angle between them is less than this. */
const FLAT = 1e-6;
/** One crease is sharper than another if its sine is greater by this: 15° against none. */
const SHARP = 0.26;
/** A corner is blunt if its cosine is less than this: a right angle, with room for rounding. */
const BLUNT = 0.02;
/** A vertex is a peak if all its edges fall away from it by more than this, rad. */
const PEAKED = 1e-4;
/** The longest edges of the cap in a peak, m. */
const CAP_SIZE = 0.01;

/** The sine of the sharpest crease at one side of a triangle. */
function bendAt(patch: Patch, face: Face, side: number): number {
  const bends = patch
    .beyond(face, side)
    .map((other) => length(cross(patch.normalOf(face), patch.normalOf(other))));
  return Math.max(0, ...bends);
}

/**
 * The solver tells by a contact's normal alone which side of a triangle it is on. The two sides of
 * a blunt corner face much the same way, so it would take a flat one for the sharper crease beside
 * it. Such a triangle is cut in two from that corner. A sliver keeps the crease of the side that is cut.
 */
function sharpen(patch: Patch, face: Face): Face[] {
  const { vertices } = patch;
  const corners = patch.cornersOf(face);
  const toward = (from: number, step: number): Vec3 =>
    subtract(corners[(from + step) % 3], corners[from]);
  const at = corners.findIndex(
    (_, i) => dot(normalize(toward(i, 1)), normalize(toward(i, 2))) < BLUNT,
  );
  if (at < 0) return [face];
  const [before, opposite, after] = [0, 1, 2].map((step) => bendAt(patch, face, (at + step) % 3));
  if (Math.abs(before - after) < SHARP) return [face];
  const [tip, from, to] = [0, 1, 2].map((step) => face[(at + step) % 3]);
  const base = subtract(toward(at, 2), toward(at, 1));
  const foot = lerp(vertices[from], vertices[to], -dot(toward(at, 1), base) / dot(base, base));
  const middle = vertices.push(foot) - 1;
  const halves = [
    [tip, from, middle],
    [tip, middle, to],
  ];
  if (opposite <= FLAT) return halves;
  return [...halves, [vertices.push(lerp(foot, corners[at], 0.25)) - 1, from, to]];
}

/**
 * Where many triangles meet in a peak, as at the tip of a cone, their creases bend too little to
 * allow the normal that points straight out of it, and a ball would sink in. So the peak gets a small
 * pyramid of three sides just inside it.
 */
function capOf(patch: Patch, vertex: number): Sheet[] {
  const peak = patch.vertices[vertex];
  const fan = patch.around(vertex).map((face) => {
    const side = face.indexOf(vertex);
    const [next, last] = [1, 2].map((step) => patch.vertices[face[(side + step) % 3]]);
    const edge = normalize(subtract(next, peak));
    return { face, side, next, edge, area: cross(edge, normalize(subtract(last, peak))) };
  });
  if (fan.length < 5) return [];
  const axis = normalize(fan.reduce((sum, { area }) => add(sum, area), ZERO));
  const sign = Math.sign(dot(axis, fan[0].edge));
  if (!fan.every(({ edge }) => sign * dot(axis, edge) > PEAKED)) return [];
  const isAllowed = fan.some(({ face, side }) => {
    const normal = patch.normalOf(face);
    const bends = patch.beyond(face, side).map((other) => distance(normal, patch.normalOf(other)));
    return Math.max(...bends) > 1.01 * distance(normal, axis);
  });
  if (isAllowed) return [];
  // The edges that lie closest to three directions, a third of a turn apart.
  const across = normalize(cross(axis, fan[0].edge));
  const along = cross(across, axis);
  const ways = [along, ...[1, -1].map((side) => add(scale(across, side), scale(along, -0.577)))];
  const feet = ways.map((way) => {
    const { next } = fan.reduce((a, b) => (dot(b.edge, way) > dot(a.edge, way) ? b : a));
    return lerp(peak, next, Math.min(0.25, CAP_SIZE / distance(peak, next)));
  });
  return [{ vertices: [peak, ...feet], faces: [1, 2, 3].map((foot) => [0, foot, (foot % 3) + 1]) }];
}

/** One tile with the triangles beyond the creases of its border, or else the whole with its rims. */
export function contactMesh(shape: SurfaceShape, tile?: number): Triangles {
  const patch = new Patch(shape, tile);
  const own = new Set(patch.own);
  const makesCrease = (face: Face): boolean =>
    face.some(
      (_, side) =>
        patch.beyond(face, side).some((other) => own.has(other)) &&
        bendAt(patch, face, side) > FLAT,
    );
  const caps = [...new Set(patch.own.flat())].flatMap((vertex) => capOf(patch, vertex));
  const lips = tile === undefined ? rimsOf(patch).flatMap(openLips) : [];
  const faces = [...own, ...patch.border.filter(makesCrease)].flatMap((face) =>
    sharpen(patch, face),
  );
  return joinSheets([{ vertices: patch.vertices, faces }, ...caps, ...lips]);
}
