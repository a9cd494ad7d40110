/** A model's textures, and where they lie on its shapes. */
import {
  BufferAttribute,
  type BufferGeometry,
  DataTexture,
  LinearFilter,
  LinearMipmapLinearFilter,
  RepeatWrapping,
  SRGBColorSpace,
  Vector3,
} from "three";
import type { Shape, Surface } from "../parts.js";

export type SurfaceMap = NonNullable<Surface["map"]>;

export function createTexture({ width, height, data }: SurfaceMap["texture"]): DataTexture {
  const channels = data.length / (width * height);
  const pixels = new Uint8Array(4 * width * height).fill(255);
  for (let pixel = 0; pixel < width * height; pixel++) {
    for (let channel = 0; channel < Math.max(3, channels); channel++)
      pixels[4 * pixel + channel] = data[channels * pixel + (channels < 3 ? 0 : channel)];
  }
  return Object.assign(new DataTexture(pixels, width, height), {
    colorSpace: SRGBColorSpace,
    wrapS: RepeatWrapping,
    wrapT: RepeatWrapping,
    magFilter: LinearFilter,
    minFilter: LinearMipmapLinearFilter,
    generateMipmaps: true,
    anisotropy: 4,
    needsUpdate: true,
  });
}

/** The metres along x and y after which a flat texture repeats on a shape. */
export function periodOf({ repeat, isUniform }: SurfaceMap, { size }: Shape): [number, number] {
  const along = (axis: 0 | 1) => (2 * ((!isUniform && size[axis]) || 1)) / (repeat[axis] || 1);
  return [along(0), along(1)];
}

/** Projects a texture along z. */
export function layFlat(geometry: BufferGeometry, [width, depth]: readonly number[]): void {
  const corners = geometry.getAttribute("position");
  const uv = new BufferAttribute(new Float32Array(2 * corners.count), 2);
  for (let at = 0; at < corners.count; at++)
    uv.setXY(at, corners.getX(at) / width - 0.5, -corners.getY(at) / depth - 0.5);
  geometry.setAttribute("uv", uv);
}

/** OpenGL's cube map: for each face, where a direction meets it, from −1 to 1. */
const CUBE_FACES: ((direction: Vector3) => [number, number])[] = [
  ({ x, y, z }) => [-z / x, -y / x],
  ({ x, y, z }) => [-z / x, y / x],
  ({ x, y, z }) => [x / y, z / y],
  ({ x, y, z }) => [-x / y, z / y],
  ({ x, y, z }) => [x / z, -y / z],
  ({ x, y, z }) => [x / z, y / z],
];

/** Gives each triangle the face of the cube that it lies towards. */
function wrapInCube(indexed: BufferGeometry, { texture, isUniform }: SurfaceMap): BufferGeometry {
  const geometry = indexed.index ? indexed.toNonIndexed() : indexed;
  const corners = geometry.getAttribute("position");
  const uv = new BufferAttribute(new Float32Array(2 * corners.count), 2);
  const stretch = new Vector3(1, 1, 1);
  geometry.computeBoundingBox();
  if (!isUniform) geometry.boundingBox?.getSize(stretch);
  const directionOf = (at: number) =>
    new Vector3().fromBufferAttribute(corners, at).divide(stretch);
  const faces = texture.height > texture.width ? 6 : 1;
  // Short of the edge, where a neighbour in the strip of faces would bleed in.
  const inside = (value: number) => 0.5 + 0.495 * Math.min(Math.max(value || 0, -1), 1);
  for (let first = 0; first < corners.count; first += 3) {
    const directions = [first, first + 1, first + 2].map(directionOf);
    const { x, y, z } = directions.reduce((sum, each) => sum.add(each), new Vector3());
    const towards = [x, -x, y, -y, z, -z];
    const face = Math.max(0, towards.indexOf(Math.max(...towards)));
    for (const [corner, direction] of directions.entries()) {
      const [s, t] = CUBE_FACES[face](direction);
      uv.setXY(first + corner, inside(s), ((face % faces) + inside(t)) / faces);
    }
  }
  return geometry.setAttribute("uv", uv);
}

/** The geometry with texture coordinates for `map`. It may be changed, or replaced. */
export function mapped(geometry: BufferGeometry, map: SurfaceMap, shape: Shape): BufferGeometry {
  const own = geometry.getAttribute("uv");
  if (own && shape.mesh) return geometry;
  if (map.texture.isCube && shape.type !== "plane") return wrapInCube(geometry, map);
  if (!own) layFlat(geometry, periodOf(map, shape));
  for (let at = 0; own && at < own.count; at++)
    own.setXY(at, map.repeat[0] * own.getX(at), map.repeat[1] * (1 - own.getY(at)));
  return geometry;
}
