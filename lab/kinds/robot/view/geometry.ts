/** MuJoCo's shapes as three.js geometry, each in its own frame. */
import {
  BoxGeometry,
  BufferAttribute,
  BufferGeometry,
  CapsuleGeometry,
  CylinderGeometry,
  type Object3D,
  PlaneGeometry,
  SphereGeometry,
  Triangle,
  Vector3,
} from "three";
import type { RobotInspection } from "worldfork";
import type { Shape } from "../parts.js";

const SEGMENTS = 36;
/** The cosine of the widest angle between a face and a normal that still shades it as a curve. */
const SMOOTH = 0.8;

/** One value for each corner of each triangle. */
function expanded(values: Float32Array, indices: Int32Array, width: number): BufferAttribute {
  const corners = new Float32Array(indices.length * width);
  for (let at = 0; at < corners.length; at++)
    corners[at] = values[indices[Math.floor(at / width)] * width + (at % width)];
  return new BufferAttribute(corners, width);
}

/** An STL gets one normal for each vertex, which on a sharp edge suits only one of its faces. */
function sharpenEdges(positions: BufferAttribute, normals: BufferAttribute): void {
  const [triangle, face, normal] = [new Triangle(), new Vector3(), new Vector3()];
  for (let first = 0; first < positions.count; first += 3) {
    triangle.setFromAttributeAndIndices(positions, first, first + 1, first + 2).getNormal(face);
    for (let corner = first; corner < first + 3; corner++) {
      if (normal.fromBufferAttribute(normals, corner).dot(face) < SMOOTH)
        normals.setXYZ(corner, face.x, face.y, face.z);
    }
  }
}

function meshGeometry(mesh: NonNullable<Shape["mesh"]>): BufferGeometry {
  const positions = expanded(mesh.positions, mesh.positionIndices, 3);
  const normals = expanded(mesh.normals, mesh.normalIndices, 3);
  sharpenEdges(positions, normals);
  const geometry = new BufferGeometry()
    .setAttribute("position", positions)
    .setAttribute("normal", normals);
  if (mesh.uvs.length > 0) geometry.setAttribute("uv", expanded(mesh.uvs, mesh.uvIndices, 2));
  return geometry;
}

/** The surface, with a rim of vertices around it that drops to the bottom of the base. */
function terrainGeometry(field: NonNullable<Shape["heightField"]>): BufferGeometry {
  const { rows, columns, heights, size } = field;
  const [halfWidth, halfDepth, top, base] = size;
  // The edge is there twice, so that the sides do not bend the normals of the top.
  const RIM = 2;
  const across = columns + 2 * RIM;
  const geometry = new PlaneGeometry(1, 1, across - 1, rows + 2 * RIM - 1).deleteAttribute("uv");
  const corners = geometry.getAttribute("position");
  for (let at = 0; at < corners.count; at++) {
    const [i, j] = [(at % across) - RIM, rows - 1 + RIM - Math.floor(at / across)];
    const column = Math.min(Math.max(i, 0), columns - 1);
    const row = Math.min(Math.max(j, 0), rows - 1);
    const isBottom = Math.abs(i - column) === RIM || Math.abs(j - row) === RIM;
    corners.setXYZ(
      at,
      halfWidth * ((2 * column) / (columns - 1) - 1),
      halfDepth * ((2 * row) / (rows - 1) - 1),
      isBottom ? -base : top * heights[row * columns + column],
    );
  }
  geometry.computeVertexNormals();
  return geometry;
}

/** A plane with no end is drawn `endless` metres to each side. */
export function shapeGeometry(shape: Shape, endless = 1): BufferGeometry {
  const [a, b, c] = shape.size;
  // Round shapes stand along y in three.js, and along z in MuJoCo.
  const upright = (geometry: BufferGeometry) => geometry.rotateX(Math.PI / 2);
  switch (shape.type) {
    case "plane":
      // Small triangles keep the shadows on it exact.
      return new PlaneGeometry(2 * (a || endless), 2 * (b || endless), 8, 8).deleteAttribute("uv");
    case "sphere":
      return upright(new SphereGeometry(a, SEGMENTS, SEGMENTS / 2));
    case "ellipsoid":
      return upright(new SphereGeometry(1, SEGMENTS, SEGMENTS / 2)).scale(a, b, c);
    case "capsule":
      return upright(new CapsuleGeometry(a, 2 * b, SEGMENTS / 4, SEGMENTS));
    case "cylinder":
      return upright(new CylinderGeometry(a, a, 2 * b, SEGMENTS));
    case "box":
      return new BoxGeometry(2 * a, 2 * b, 2 * c);
    case "hfield":
      return shape.heightField ? terrainGeometry(shape.heightField) : new BoxGeometry(0, 0, 0);
    case "mesh":
      return shape.mesh ? meshGeometry(shape.mesh) : new BoxGeometry(0, 0, 0);
  }
}

/** Puts an object where a shape is in its body's frame. */
export function placeAt<T extends Object3D>(object: T, { position, quaternion }: Shape): T {
  const [w, x, y, z] = quaternion;
  object.position.fromArray(position);
  object.quaternion.set(x, y, z, w);
  object.updateMatrix();
  return object;
}

export function placeBody(object: Object3D, body: RobotInspection["bodies"][number]): void {
  object.position.set(body.x, body.y, body.z);
  object.quaternion.set(body.qx, body.qy, body.qz, body.qw);
}
