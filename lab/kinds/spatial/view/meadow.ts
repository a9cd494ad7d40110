/** Tufts and flowers on a floor of grass. They are too low to be taken for obstacles. */
import {
  type Box3,
  BufferGeometry,
  Color,
  Float32BufferAttribute,
  Line3,
  MathUtils,
  Mesh,
  Vector3,
} from "three";
import { Random } from "worldfork";
import type { Materials } from "../../../render/materials.js";
import type { Rung } from "./roads.js";

const TUFTS = 2200;
/** Of a tuft against a piece of road. Beside very long roads there are fewer tufts. */
const MAX_TESTS = 500_000;
/** Around the scene's things, m. */
const MARGIN = 15;
const FLOWERS = [0xf5e27a, 0xf2f4f8, 0xd9a0f0];

/** Says whether a point is on a road, seen from above. */
function pavedBy(roads: readonly (readonly Rung[])[]): (point: Vector3) => boolean {
  const flat = (left: Vector3, right: Vector3) => left.clone().lerp(right, 0.5).setY(0);
  const pieces = roads.flatMap((rungs) =>
    rungs.slice(1).map((rung, at) => ({
      line: new Line3(flat(...rungs[at]), flat(...rung)),
      reach: rung[0].distanceTo(rung[1]) / 2,
    })),
  );
  const nearest = new Vector3();
  return (point) =>
    pieces.some(
      ({ line, reach }) => line.closestPointToPoint(point, true, nearest).distanceTo(point) < reach,
    );
}

/** `floor` is the box of the floor's top, and `things` that of all that stands on it. */
export function meadow(
  floor: Box3,
  things: Box3,
  grass: Color,
  roads: readonly (readonly Rung[])[],
  materials: Materials,
): Mesh {
  const random = new Random(2);
  const { min, max } = things.clone().expandByScalar(MARGIN);
  const isPaved = pavedBy(roads);
  const [positions, colors]: number[][] = [[], []];
  const [spot, level] = [new Vector3(), floor.max.y];
  const between = (low: number, high: number) => MathUtils.lerp(low, high, random.uniform());
  const count = Math.min(TUFTS, MAX_TESTS / (1 + roads.flat().length));
  for (let tuft = 0; tuft < count; tuft++) {
    spot.set(between(min.x, max.x), level, between(min.z, max.z));
    if (!floor.containsPoint(spot) || isPaved(spot.setY(0))) continue;
    const foot = grass.clone().multiplyScalar(0.4);
    const tip =
      tuft % 6 ? grass.clone().multiplyScalar(between(1, 1.8)) : new Color(FLOWERS[(tuft / 6) % 3]);
    for (let blade = 0; blade < 4; blade++) {
      const angle = between(0, 2 * Math.PI);
      const [dx, dz] = [0.08 * Math.cos(angle), 0.08 * Math.sin(angle)];
      const [x, z] = [spot.x + between(-0.15, 0.15), spot.z + between(-0.15, 0.15)];
      const corners = [
        [x - dx, level, z - dz],
        [x + dx, level, z + dz],
        [x + 2 * dz, level + between(0.18, 0.36), z - 2 * dx],
      ];
      // Both faces, lit as the ground is.
      for (const corner of [0, 1, 2, 1, 0, 2]) {
        positions.push(...corners[corner]);
        colors.push(...(corner === 2 ? tip : foot));
      }
    }
  }
  const geometry = new BufferGeometry()
    .setAttribute("position", new Float32BufferAttribute(positions, 3))
    .setAttribute("color", new Float32BufferAttribute(colors, 3))
    .setAttribute(
      "normal",
      new Float32BufferAttribute(
        positions.map((_, at) => Number(at % 3 === 1)),
        3,
      ),
    );
  const material = Object.assign(materials.plain({ color: 0xffffff }), { vertexColors: true });
  return Object.assign(new Mesh(geometry, material), { receiveShadow: true });
}
