/** Makes a destructible's asset from a geometry, and draws its chunks. */
import {
  Box3,
  BufferAttribute,
  BufferGeometry,
  type Material,
  Mesh,
  Quaternion,
  Sphere,
  Triangle,
  Vector3,
} from "three";
import { checkLength } from "../core/arguments.js";
import type { Chunk, DestructibleAsset } from "../kinds/spatial/destruction/asset.js";
import { CHUNK_WIDTH } from "../kinds/spatial/destruction/destructibles.js";
import { fracture } from "../kinds/spatial/destruction/fracture.js";
import type { FractureOptions } from "../kinds/spatial/destruction/schema.js";
import { dynamicAttribute, positionsOf, valuesOf } from "./geometry.js";

const point = new Vector3();
const centre = new Vector3();
const rotation = new Quaternion();
const reach = new Sphere();

/** Cuts a closed geometry into an asset that keeps its UVs and normals. */
export async function fractureGeometry(
  geometry: BufferGeometry,
  options?: FractureOptions,
): Promise<DestructibleAsset> {
  positionsOf(geometry);
  const [positions = [], uvs, normals] = ["position", "uv", "normal"].map((name) =>
    valuesOf(geometry, name),
  );
  return fracture({ positions, indices: geometry.index?.array, uvs, normals }, options);
}

/** Triangles with corners of their own, since a cut meets the surface at a sharp edge. */
class Corners {
  readonly positions: number[] = [];
  readonly normals: number[] = [];
  readonly uvs: number[] = [];

  get count(): number {
    return this.positions.length / 3;
  }

  /** Adds a chunk's outer triangles or its cut faces, and returns the range of their corners. */
  add(chunk: Chunk, isOuter: boolean): [from: number, to: number] {
    const first = this.count;
    const split = 3 * chunk.surface_triangles;
    const [from, to] = isOuter ? [0, split] : [split, chunk.triangles.length];
    const { uvs, normals } = isOuter ? chunk : ({} as Partial<Chunk>);
    for (let at = from; at < to; at += 3) {
      const points = [at, at + 1, at + 2].map((corner) =>
        new Vector3().fromArray(chunk.vertices, 3 * chunk.triangles[corner]),
      );
      const flat = new Triangle(...points).getNormal(new Vector3());
      for (const [k, corner] of points.entries()) {
        const index = at + k;
        this.positions.push(...corner);
        this.normals.push(...(normals?.slice(3 * index, 3 * index + 3) ?? flat));
        this.uvs.push(...(uvs?.slice(2 * index, 2 * index + 2) ?? project(corner, chunk, flat)));
      }
    }
    return [first, this.count];
  }
}

/** Box-projected UVs, in metres within the whole solid. */
function project(corner: Vector3, { centroid }: Chunk, normal: Vector3): number[] {
  const { x, y, z } = new Vector3(...centroid).add(corner);
  const [nx, ny, nz] = normal.toArray().map(Math.abs);
  return nx >= ny && nx >= nz ? [z, y] : ny >= nz ? [x, z] : [x, y];
}

/** All chunks of a destructible in two draw calls: its surface, and the faces of its cuts. */
export class ChunkMesh extends Mesh<BufferGeometry, Material[]> {
  private readonly rest = new Corners();
  /** By chunk: the ranges of its corners, its reach from its centroid, and its pose as last drawn. */
  private readonly ranges: [number, number][][];
  private readonly radii: number[];
  private readonly drawn: Float32Array;

  constructor(asset: DestructibleAsset, outer: Material, inner: Material = outer) {
    super(new BufferGeometry(), [outer, inner]);
    const { chunks } = asset;
    const { rest, geometry } = this;
    const outside = chunks.map((chunk) => rest.add(chunk, true));
    const split = rest.count;
    this.ranges = chunks.map((chunk, index) => [outside[index], rest.add(chunk, false)]);
    this.radii = chunks.map(({ vertices }) => {
      const { min, max } = new Box3().setFromArray(vertices);
      return max.max(min.negate()).length();
    });
    for (const name of ["position", "normal"])
      geometry.setAttribute(name, dynamicAttribute(3 * rest.count));
    geometry.setAttribute("uv", new BufferAttribute(new Float32Array(rest.uvs), 2));
    geometry.addGroup(0, split, 0);
    geometry.addGroup(split, rest.count - split, 1);
    geometry.boundingSphere = new Sphere();
    this.castShadow = this.receiveShadow = true;
    this.drawn = new Float32Array(CHUNK_WIDTH * chunks.length);
    this.setPoses(chunks.flatMap(({ centroid }) => [...centroid, 0, 0, 0, 1, 1]));
  }

  /** As `world.destructibles.chunkPoses` gives them. A fading chunk shrinks about its centroid. */
  setPoses(poses: ArrayLike<number>): void {
    checkLength("poses", poses, this.drawn.length, `${CHUNK_WIDTH} per chunk`);
    const bounds = (this.geometry.boundingSphere as Sphere).makeEmpty();
    for (let chunk = 0; chunk < this.ranges.length; chunk++) {
      const at = CHUNK_WIDTH * chunk;
      let hasMoved = false;
      for (let i = at; i < at + CHUNK_WIDTH; i++) {
        hasMoved ||= this.drawn[i] !== poses[i];
        this.drawn[i] = poses[i];
      }
      centre.fromArray(poses, at);
      if (poses[at + 7] > 0) bounds.union(reach.set(centre, this.radii[chunk]));
      rotation.set(poses[at + 3], poses[at + 4], poses[at + 5], poses[at + 6]);
      if (hasMoved) this.moveChunk(chunk, poses[at + 7]);
    }
    this.geometry.boundingBox = null;
  }

  private moveChunk(chunk: number, fade: number): void {
    const { position, normal } = this.geometry.attributes;
    for (const [from, to] of this.ranges[chunk]) {
      for (let corner = from; corner < to; corner++) {
        point.fromArray(this.rest.positions, 3 * corner).multiplyScalar(fade);
        point.applyQuaternion(rotation).add(centre);
        point.toArray(position.array, 3 * corner);
        point.fromArray(this.rest.normals, 3 * corner).applyQuaternion(rotation);
        point.toArray(normal.array, 3 * corner);
      }
    }
    position.needsUpdate = normal.needsUpdate = true;
  }
}
