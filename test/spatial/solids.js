/** Meshes for the tests of fracture. */
import { points, sum } from "../support/numbers.js";

/** A polygon in the XY plane, anticlockwise, pulled along Z. The faces are lists of corners. */
function prism(outline, depth) {
  const count = outline.length;
  const vertices = [0, depth].flatMap((z) => outline.map(([x, y]) => [x, y, z]));
  const ring = [...outline.keys()];
  const sides = ring.map((i) => [i, (i + 1) % count, count + ((i + 1) % count), count + i]);
  return {
    vertices,
    faces: [[0, ...ring.slice(1).reverse()], ring.map((i) => count + i), ...sides],
  };
}

/** For faces whose first corner sees all the others. */
export function meshOf({ vertices, faces }) {
  const fan = ([first, ...rest]) => rest.slice(1).flatMap((corner, i) => [first, rest[i], corner]);
  return { positions: vertices.flat(), indices: faces.flatMap(fan) };
}

/** 2.1 m³. */
export const ELL = prism(points("0,0 2,0 2,1 1,1 1,2 0,2"), 0.7);
/** 7 m³. No corner sees the whole of either end. */
export const HORSESHOE = prism(points("0,0 3,0 3,3 2,3 2,1 1,1 1,3 0,3"), 1);
export const cube = (x = 0, y = 0) =>
  prism(
    points("0,0 1,0 1,1 0,1").map(([u, v]) => [x + u, y + v]),
    1,
  );

export const volumeOf = (asset) => sum(asset.chunks.map(({ volume }) => volume));

/** Adds a three.js geometry to a glTF document, with each of the attributes named, and returns the mesh. */
export function addMesh(document, { index, attributes }, names = { POSITION: "position" }) {
  const buffer = document.createBuffer();
  const accessor = ({ array, itemSize }) =>
    document
      .createAccessor()
      .setType(itemSize === 1 ? "SCALAR" : `VEC${itemSize}`)
      .setArray(array)
      .setBuffer(buffer);
  const primitive = document.createPrimitive().setIndices(accessor(index));
  for (const [semantic, name] of Object.entries(names))
    primitive.setAttribute(semantic, accessor(attributes[name]));
  return document.createMesh().addPrimitive(primitive.setMaterial(document.createMaterial()));
}
