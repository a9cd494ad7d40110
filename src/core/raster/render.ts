/**
 * Solids as RGB pixels, with no browser and no graphics library. One pass finds what the sun meets
 * first, one what the eye does, and a third shades each face once in each pixel that it touches.
 */
import { COLOURS } from "../canvas.js";
import { ASPECT, axesOf, type Camera, HALF_VIEW } from "./camera.js";
import { DepthBuffer, NO_FACE } from "./depth-buffer.js";
import type { Solid } from "./solids.js";
import {
  add,
  apply,
  cross,
  dot,
  squareTo,
  type Transform,
  times,
  unit,
  type Vector,
  vectorAt,
} from "./transform.js";

/** Shares of a surface's own colour: from all around, from above, from the eye, and from the sun. */
const LIGHT = { ambient: 0.43, sky: 0.1, eye: 0.2, sun: 0.42 };
/** How much darker a dark square of the ground is. */
const CHEQUER = 0.09;
/** The ground is chequered where it slopes by less than 45°. */
const LEVEL = Math.SQRT1_2;
/** In camera distances: the near plane, and how far from the target shadows reach. */
const [NEAR, SHADOW_REACH] = [0.01, 1.1];
/** A surface is tested this many samples of the shadow map off itself, or it would shade itself. */
const SHADOW_BIAS = 1.8;

/** The columns of the table of faces. */
const [RED, GREEN, BLUE, SHADE, SUN, SQUARES, NORMAL, FACE_WIDTH] = [0, 1, 2, 3, 4, 5, 6, 9];

/** Kept for the next picture, which is most often of the same size. */
let buffers: WeakRef<{ eye: DepthBuffer; sun: DepthBuffer }> | undefined;

/** Each pixel has 2 × 2 samples, which smooths the edges. */
function buffersFor(width: number, height: number) {
  let pair = buffers?.deref();
  if (pair?.eye.columns !== 2 * width || pair.eye.rows !== 2 * height) {
    const side = Math.min(2048, 2 * Math.max(width, height));
    const sun = new DepthBuffer(side, side, false);
    pair = { eye: new DepthBuffer(2 * width, 2 * height, true), sun };
    buffers = new WeakRef(pair);
  }
  return pair;
}

/** Measures from `origin` along each of three vectors. */
const viewFrom = (origin: Vector, rows: Vector[]): Transform =>
  rows.flatMap((row) => [...row, -dot(row, origin)]);

/** The side of the ground's squares: a power of two that puts 8 to 16 in the camera's distance, m. */
function squareFor(distance: number): number {
  let side = 1;
  while (side > distance / 8) side /= 2;
  while (side <= distance / 16 && side < Infinity) side *= 2;
  return side;
}

/** Returns the view from the sun, and the metres between its samples. */
function castShadows(sun: DepthBuffer, solids: readonly Solid[], camera: Camera, toSun: Vector) {
  const spacing = (2 * SHADOW_REACH * camera.distance) / sun.columns;
  const [x, y] = squareTo(times(toSun, -1));
  const axes = [times(x, 1 / spacing), times(y, 1 / spacing), times(toSun, -1)];
  // It moves by whole samples, or the edges of shadows would crawl under a moving camera.
  const view = viewFrom(camera.target, axes).map((value, at) =>
    at === 3 || at === 7 ? Math.round(value) : value,
  );
  sun.clear(view);
  for (const solid of solids) {
    const isPlane = solid.isGround && solid.mesh.bounds.reach.includes(0);
    if ((solid.opacity ?? 1) > 0.9 && !isPlane) sun.draw(solid);
  }
  return { view, spacing };
}

/** The colour, light and normal of each face. The normal is on the side of the eye. */
function lightFaces({ solids, triangles }: DepthBuffer, camera: Camera, toSun: Vector) {
  const { back, up, target, distance } = camera;
  const eye = add(target, back, distance);
  const table = new Float32Array(FACE_WIDTH * solids.length);
  for (const [face, { mesh, transform, colour, isGround }] of solids.entries()) {
    const corner = (index: number): Vector =>
      apply(transform, vectorAt(mesh.positions, mesh.indices[3 * triangles[face] + index]));
    const a = corner(0);
    const either = unit(cross(add(corner(1), a, -1), add(corner(2), a, -1)));
    const normal = dot(either, add(eye, a, -1)) < 0 ? times(either, -1) : either;
    const [at, upward] = [FACE_WIDTH * face, dot(normal, up)];
    table[at + RED] = colour >> 16;
    table[at + GREEN] = (colour >> 8) & 255;
    table[at + BLUE] = colour & 255;
    table[at + SHADE] =
      LIGHT.ambient + LIGHT.sky * upward + LIGHT.eye * Math.abs(dot(normal, back));
    table[at + SUN] = LIGHT.sun * Math.max(0, dot(normal, toSun));
    table[at + SQUARES] = isGround && upward > LEVEL ? CHEQUER : 0;
    table.set(normal, at + NORMAL);
  }
  return table;
}

/** The share of the sun that reaches a point of its view, blended from the four nearest samples. */
function sunlight({ columns, nearness }: DepthBuffer, x: number, y: number, z: number): number {
  const across = x + (columns - 1) / 2;
  const down = y + (columns - 1) / 2;
  if (!(across >= 0 && down >= 0 && across < columns - 1 && down < columns - 1)) return 1;
  const at = (down | 0) * columns + (across | 0);
  const right = across - (across | 0);
  const below = down - (down | 0);
  const upper = (nearness[at] <= -z ? 1 - right : 0) + (nearness[at + 1] <= -z ? right : 0);
  const lower =
    (nearness[at + columns] <= -z ? 1 - right : 0) + (nearness[at + columns + 1] <= -z ? right : 0);
  return upper + below * (lower - upper);
}

/** ±1 by turns for each whole `at`. It softens as a pixel's `width` grows, and is 0 once that is 1. */
function stripe(at: number, width: number): number {
  if (width >= 1) return 0;
  const toEdge = Math.abs(at + 0.5 - 2 * Math.floor((at + 0.5) / 2) - 1) - 0.5;
  return Math.max(-1, Math.min(1, (2 * toEdge) / width)) * (1 - width);
}

/** [row][column][red, green, blue], from the top left. */
export function render(
  solids: readonly Solid[],
  camera: Camera,
  width: number,
  height: number,
): Uint8Array {
  const { eye, sun } = buffersFor(width, height);
  const [right, upward, back] = axesOf(camera);
  const origin = add(camera.target, back, camera.distance);
  // High on the left, a little behind the eye: what is in view is lit, and its shadow falls beside it.
  const toSun = unit(add(add(times(camera.up, 1.5), right, -0.75), cross(right, camera.up), 0.35));
  const { view, spacing } = castShadows(sun, solids, camera, toSun);

  /** Samples across one metre, one metre ahead. */
  const focus = Math.min(width / ASPECT, height) / HALF_VIEW;
  const axes = [times(right, focus), times(upward, -focus), times(back, -1)];
  eye.clear(viewFrom(origin, axes), NEAR * camera.distance);
  for (const solid of solids) if (!solid.showsThrough) eye.draw(solid);
  for (const solid of solids) if (solid.showsThrough) eye.draw(solid);

  const table = lightFaces(eye, camera, toSun);
  const { faces, nearness, columns, rows } = eye;
  const square = squareFor(camera.distance);
  const bias = SHADOW_BIAS * spacing;
  // A typed array is much the quickest to read in the loop below.
  const s = Float64Array.from(view);
  const [r, u, b, o] = [right, upward, back, origin].map((vector) => Float64Array.from(vector));
  const isYUp = camera.up[1] !== 0;

  /** The light on the face at a sample. */
  function lightAt(sample: number, column: number, row: number, at: number): number {
    const across = (column - (columns - 1) / 2) / focus;
    const above = ((rows - 1) / 2 - row) / focus;
    const rayX = across * r[0] + above * u[0] - b[0];
    const rayY = across * r[1] + above * u[1] - b[1];
    const rayZ = across * r[2] + above * u[2] - b[2];
    const depth = 1 / nearness[sample];
    let x = o[0] + depth * rayX;
    let y = o[1] + depth * rayY;
    let z = o[2] + depth * rayZ;
    const nx = table[at + NORMAL];
    const ny = table[at + NORMAL + 1];
    const nz = table[at + NORMAL + 2];
    let tint = 1;
    if (table[at + SQUARES] > 0) {
      const pixel = (2 * depth) / (focus * square * Math.abs(nx * rayX + ny * rayY + nz * rayZ));
      const pattern = stripe(x / square, pixel) * stripe((isYUp ? z : y) / square, pixel);
      tint -= (table[at + SQUARES] * (1 + pattern)) / 2;
    }
    if (table[at + SUN] === 0) return tint * table[at + SHADE];
    x += bias * nx;
    y += bias * ny;
    z += bias * nz;
    const share = sunlight(
      sun,
      s[0] * x + s[1] * y + s[2] * z + s[3],
      s[4] * x + s[5] * y + s[6] * z + s[7],
      s[8] * x + s[9] * y + s[10] * z + s[11],
    );
    return tint * (table[at + SHADE] + share * table[at + SUN]);
  }

  const pixels = new Uint8ClampedArray(3 * width * height);
  for (let row = 0, out = 0; row < rows; row += 2) {
    for (let column = 0; column < columns; column += 2, out += 3) {
      const first = row * columns + column;
      const face = faces[first];
      const isUniform =
        faces[first + 1] === face &&
        faces[first + columns] === face &&
        faces[first + columns + 1] === face;
      const count = isUniform ? 1 : 4;
      let red = 0;
      let green = 0;
      let blue = 0;
      for (let k = 0; k < count; k++) {
        const sample = first + (k & 1) + (k >> 1) * columns;
        if (faces[sample] === NO_FACE) {
          red += COLOURS.sky >> 16;
          green += (COLOURS.sky >> 8) & 255;
          blue += COLOURS.sky & 255;
          continue;
        }
        const at = FACE_WIDTH * faces[sample];
        const light = lightAt(sample, column + (k & 1), row + (k >> 1), at);
        red += light * table[at + RED];
        green += light * table[at + GREEN];
        blue += light * table[at + BLUE];
      }
      pixels[out] = red / count;
      pixels[out + 1] = green / count;
      pixels[out + 2] = blue / count;
    }
  }
  return new Uint8Array(pixels.buffer);
}
