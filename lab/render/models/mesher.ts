import {
  BufferGeometry,
  Color,
  Float32BufferAttribute,
  Matrix3,
  type Matrix4,
  Vector3,
} from "three";
import type { Finish } from "../theme.js";

const corners = [new Vector3(), new Vector3(), new Vector3()];
const [flat, side, normal] = [new Vector3(), new Vector3(), new Vector3()];
const color = new Color();
const turn = new Matrix3();

/** Gathers triangles into the one geometry that the stage's `solid` material draws. */
export class Mesher {
  private readonly positions: number[] = [];
  private readonly normals: number[] = [];
  private readonly colors: number[] = [];
  private readonly finishes: number[] = [];

  get empty(): boolean {
    return this.positions.length === 0;
  }

  /**
   * Adds the triangles of `points` (x, y, z, …), faceted unless they have `normals`. `shade` gives the
   * brightness at a point's z.
   */
  add(
    { color: rgb, roughness = 0.8, metalness = 0, glow = 0, painted = false }: Finish,
    matrix: Matrix4,
    points: ArrayLike<number>,
    normals?: ArrayLike<number>,
    shade?: (z: number) => number,
  ): void {
    const mirrored = matrix.determinant() < 0;
    color.set(rgb);
    turn.getNormalMatrix(matrix);
    for (let first = 0; first < points.length; first += 9) {
      const source = (corner: number) => first + 3 * (mirrored ? 2 - corner : corner);
      for (let i = 0; i < 3; i++) corners[i].fromArray(points, source(i)).applyMatrix4(matrix);
      flat.subVectors(corners[1], corners[0]).cross(side.subVectors(corners[2], corners[0]));
      if (!(flat.lengthSq() > 1e-18)) continue;
      for (let i = 0; i < 3; i++) {
        if (normals) normal.fromArray(normals, source(i)).applyMatrix3(turn);
        if (!normals || !(normal.lengthSq() > 0)) normal.copy(flat);
        normal.normalize();
        const light = shade?.(points[source(i) + 2]) ?? 1;
        this.positions.push(corners[i].x, corners[i].y, corners[i].z);
        this.normals.push(normal.x, normal.y, normal.z);
        this.colors.push(light * color.r, light * color.g, light * color.b);
        this.finishes.push(roughness, metalness, glow, Number(painted));
      }
    }
  }

  toGeometry(): BufferGeometry {
    return new BufferGeometry()
      .setAttribute("position", new Float32BufferAttribute(this.positions, 3))
      .setAttribute("normal", new Float32BufferAttribute(this.normals, 3))
      .setAttribute("color", new Float32BufferAttribute(this.colors, 3))
      .setAttribute("finish", new Float32BufferAttribute(this.finishes, 4));
  }
}
