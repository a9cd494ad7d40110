/** A coupé that fits any chassis: a grid of panels, so that a dent has vertices to move. */
import {
  BoxGeometry,
  type BufferGeometry,
  Color,
  CylinderGeometry,
  Float32BufferAttribute,
  Group,
  MathUtils,
  Mesh,
  Triangle,
  Vector3,
} from "three";
import type { SpatialLooks } from "worldfork";
import { VehicleModel } from "worldfork/three";
import type { Materials } from "../../../render/materials.js";

type Design = SpatialLooks["things"]["vehicles"][number]["looks"];

/** From tail to nose, at even steps, as shares of the chassis's height. */
const BELT = [
  0.6, 0.72, 0.74, 0.74, 0.73, 0.72, 0.72, 0.72, 0.72, 0.72, 0.72, 0.72, 0.7, 0.67, 0.63, 0.57,
  0.44,
];
const CABIN = [0, 0, 0, 0.2, 0.38, 0.5, 0.53, 0.54, 0.53, 0.5, 0.26, 0, 0, 0, 0, 0, 0];
const [COLUMNS, ROWS] = [8, 4];
/** The row of vertices between the doors and the windows. */
const BELT_ROW = ROWS - 1;
const [GLASS, SKIRT, HEADLAMP, TAIL_LAMP, STRIPE] = [
  0x101826, 0x1c2029, 0xfff6d8, 0xe02424, 0xf2f4f8,
];

/** Moves a vertex of a unit box on to the body. */
function shaped({ x, y, z }: Vector3): Vector3 {
  const [station, row] = [Math.round((z + 0.5) * (BELT.length - 1)), Math.round((y + 0.5) * ROWS)];
  const [belt, cabin] = [BELT[station], CABIN[station]];
  const height = row > BELT_ROW ? belt + cabin + 0.05 * (1 - 4 * x * x) : (belt * row) / BELT_ROW;
  const tumblehome = row > BELT_ROW ? 0.92 - 0.36 * cabin : row === 0 ? 0.94 : 1;
  const corner = 1 - 0.16 * MathUtils.smoothstep(Math.abs(z), 0.36, 0.52);
  return new Vector3(0.94 * x * tumblehome * corner, height - 0.5, z);
}

/** The colour of a triangle of the unit box, from its midpoint. */
function colorAt({ x, y, z }: Vector3, paint: Color): Color | number {
  const [along, row] = [(z + 0.5) * (BELT.length - 1), (y + 0.5) * ROWS];
  const [behind, ahead] = [CABIN[Math.floor(along)], CABIN[Math.ceil(along)]];
  const [across, isTop] = [Math.abs(x) * COLUMNS, y > 0.499];
  if (isTop && Math.abs(ahead - behind) > 0.15) return across < 3 ? GLASS : paint;
  if (isTop) return across < 1 ? STRIPE : paint;
  if (row > BELT_ROW) return Math.min(behind, ahead) > 0.25 ? GLASS : paint;
  if (Math.abs(z) > 0.499 && row > 2) return across < 2 ? SKIRT : z > 0 ? HEADLAMP : TAIL_LAMP;
  return row < 1 ? SKIRT : paint;
}

function bodyGeometry({ size }: Design, paint: Color): BufferGeometry {
  const geometry = new BoxGeometry(1, 1, 1, COLUMNS, ROWS, BELT.length - 1).toNonIndexed();
  const positions = geometry.getAttribute("position");
  const colors: number[] = [];
  for (let at = 0; at < positions.count; at += 3) {
    const triangle = new Triangle().setFromAttributeAndIndices(positions, at, at + 1, at + 2);
    const color = new Color(colorAt(triangle.getMidpoint(new Vector3()), paint));
    for (const [k, corner] of [triangle.a, triangle.b, triangle.c].entries()) {
      positions.setXYZ(at + k, ...shaped(corner).toArray());
      colors.push(...color);
    }
  }
  geometry.scale(...size).setAttribute("color", new Float32BufferAttribute(colors, 3));
  geometry.computeVertexNormals();
  return geometry;
}

export function carModel(design: Design, paint: Color, materials: Materials): VehicleModel {
  const panels = materials.plain({ color: 0xffffff, roughness: 0.35, metalness: 0.2 });
  const rubber = materials.plain({ color: 0x1a1d24, roughness: 0.9 });
  const alloy = materials.plain({ color: 0xc9d1dc, roughness: 0.3, metalness: 0.6 });
  const solid = (geometry: BufferGeometry, material = rubber) =>
    Object.assign(new Mesh(geometry, material), { castShadow: true });
  const disc = (radius: number, width: number, sides: number) =>
    new CylinderGeometry(radius, radius, width, sides).rotateZ(Math.PI / 2);
  return new VehicleModel(design, {
    body: bodyGeometry(design, paint),
    material: Object.assign(panels, { vertexColors: true }),
    // The rim has five corners, so that it can be seen to turn.
    wheel: ({ radius, width }) =>
      new Group().add(
        solid(disc(radius, width, 20)),
        solid(disc(0.62 * radius, 1.06 * width, 5), alloy),
      ),
    part: ({ size }) => solid(new BoxGeometry(...size), alloy),
  });
}
