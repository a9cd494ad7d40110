import { Box3, BufferAttribute, BufferGeometry, type Material, Mesh, Vector3 } from "three";
import { checkLength } from "../core/arguments.js";
import type { ClothShape } from "../kinds/spatial/cloth/weave.js";
import { dynamicAttribute } from "./geometry.js";

/** UVs from 0 to 1 along the two axes in which it is widest at rest, so that a texture fits a flag. */
function spreadUvs({ vertices }: ClothShape): number[] {
  const bounds = new Box3().setFromArray(vertices.flat());
  const size = bounds.getSize(new Vector3()).toArray();
  const thinnest = size.lastIndexOf(Math.min(...size));
  const axes = [0, 1, 2].filter((axis) => axis !== thinnest);
  return vertices.flatMap((vertex) =>
    axes.map((axis) => (vertex[axis] - bounds.min.getComponent(axis)) / size[axis]),
  );
}

/** A cloth, given what `world.cloth.mesh` returns. Its material should have `side: DoubleSide`. */
export class ClothMesh extends Mesh<BufferGeometry, Material> {
  constructor(shape: ClothShape, material: Material) {
    super(new BufferGeometry().setIndex(shape.triangles.flat()), material);
    this.geometry.setAttribute("position", dynamicAttribute(3 * shape.vertices.length));
    this.geometry.setAttribute("uv", new BufferAttribute(new Float32Array(spreadUvs(shape)), 2));
    this.castShadow = this.receiveShadow = true;
    this.setPositions(shape.vertices.flat());
  }

  /** As `world.cloth.positions` gives them. */
  setPositions(positions: ArrayLike<number>): void {
    const attribute = this.geometry.getAttribute("position") as BufferAttribute;
    checkLength("positions", positions, attribute.array.length, "three per vertex");
    attribute.set(positions).needsUpdate = true;
    this.geometry.computeVertexNormals();
    this.geometry.computeBoundingSphere();
    this.geometry.boundingBox = null;
  }
}
