/** What a 3D picture is made of: triangle meshes, each with a place and a colour. */
import type { Colour } from "../canvas.js";
import { cos, sin } from "../math.js";
import {
  add,
  Bounds,
  fromAxes,
  squareTo,
  type Transform,
  times,
  unit,
  type Vector,
} from "./transform.js";

export interface Mesh {
  /** [vertex][x, y, z]. */
  readonly positions: ArrayLike<number>;
  /** [triangle][corner]. */
  readonly indices: ArrayLike<number>;
  readonly bounds: Bounds;
  /** Whether a triangle shows only from the side on which its corners run anticlockwise. */
  readonly isOneSided: boolean;
}

export interface Solid {
  readonly mesh: Mesh;
  readonly transform: Transform;
  readonly colour: Colour;
  /** From 0 to 1, in quarters. Default 1. Only what is opaque casts a shadow. */
  readonly opacity?: number;
  /** Whether what faces up is chequered, so that motion over it can be seen. */
  readonly isGround?: boolean;
  /** Whether it shows faintly through whatever stands between it and the camera. */
  readonly showsThrough?: boolean;
}

/** Faces around a round shape. */
const SIDES = 24;

/** Two-sided by default, since the meshes that people bring are often open or wound either way. */
export function triangles(
  positions: ArrayLike<number>,
  indices: ArrayLike<number>,
  isOneSided = false,
): Mesh {
  return { positions, indices, isOneSided, bounds: new Bounds().include(positions) };
}

/** A sheet through a grid of points. From its front, columns run right and rows up. */
export function sheet(
  rows: number,
  columns: number,
  pointAt: (row: number, column: number) => Vector,
): Mesh {
  const [positions, indices]: number[][] = [[], []];
  for (let row = 0, at = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++, at++) {
      positions.push(...pointAt(row, column));
      const below = at - columns;
      if (row > 0 && column > 0) indices.push(below - 1, below, at, below - 1, at, at - 1);
    }
  }
  return triangles(positions, indices, true);
}

// biome-ignore format: a face on each line
const BOX_FACES = [
  0, 2, 3, 0, 3, 1,
  4, 5, 7, 4, 7, 6,
  0, 1, 5, 0, 5, 4,
  2, 6, 7, 2, 7, 3,
  0, 4, 6, 0, 6, 2,
  1, 3, 7, 1, 7, 5,
];

/** `reach` is half of each side. */
export function box(reach: Vector): Mesh {
  const { corners } = new Bounds().include([...reach, ...times(reach, -1)]);
  return triangles(corners, BOX_FACES, true);
}

/** Turns an outline about the z axis. It runs from the bottom up. */
function lathe(outline: readonly (readonly [radius: number, z: number])[], sides: number): Mesh {
  return sheet(outline.length, sides + 1, (row, column) => {
    const [[radius, z], angle] = [outline[row], (2 * Math.PI * (column % sides)) / sides];
    return [radius * cos(angle), radius * sin(angle), z];
  });
}

/** Along z, `half` to each side of the centre. With a `top` radius of 0 it is a cone. */
export function cylinder(radius: number, half: number, sides = SIDES, top = radius): Mesh {
  // biome-ignore format: one outline
  return lathe([[0, -half], [radius, -half], [top, half], [0, half]], sides);
}

/** Along z, with a straight part of `half` to each side. With a `half` of 0 it is a sphere. */
export function capsule(radius: number, half: number, sides = SIDES): Mesh {
  const steps = Math.ceil(sides / 4);
  const cap = Array.from({ length: steps + 1 }, (_, step) => {
    const angle = (Math.PI / 2) * (step / steps);
    return [radius * cos(angle), half + radius * sin(angle)] as const;
  });
  return lathe([...cap.map(([out, z]) => [out, -z] as const).reverse(), ...cap], sides);
}

const ROD = cylinder(1, 0.5, 8);

/** A piece of a cord. */
export function rod(from: Vector, to: Vector, radius: number, colour: Colour): Solid {
  const along = add(to, from, -1);
  const [x, y] = squareTo(unit(along));
  const transform = fromAxes(times(x, radius), times(y, radius), along, add(from, along, 0.5));
  return { mesh: ROD, transform, colour };
}

export function boundsOf(solids: readonly Solid[]): Bounds {
  const bounds = new Bounds();
  for (const { mesh, transform } of solids) bounds.include(mesh.positions, transform);
  return bounds;
}
