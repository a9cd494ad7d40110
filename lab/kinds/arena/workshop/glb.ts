import { BufferAttribute, BufferGeometry, Color, Group, Mesh, MeshStandardMaterial } from "three";
import { GLTFExporter } from "three/addons/exporters/GLTFExporter.js";
import { mergeVertices } from "three/addons/utils/BufferGeometryUtils.js";
import type { Model, Part } from "../../../render/models/model.js";
import { placeMatrix } from "../../../render/models/modeller.js";

/** glTF has no finish per vertex, so a part becomes one mesh for each finish in it. */
function splitByFinish({ geometry }: Part, paint: Color): Mesh[] {
  const { position, normal, color, finish } = geometry.attributes;
  const colors = (color as BufferAttribute).clone();
  const pieces = new Map<string, { material: MeshStandardMaterial; vertices: number[] }>();
  const tint = new Color();
  for (let i = 0; i < position.count; i++) {
    const [roughness, metalness, glow] = [finish.getX(i), finish.getY(i), finish.getZ(i)];
    tint.fromBufferAttribute(color, i);
    if (finish.getW(i)) tint.multiply(paint);
    colors.setXYZ(i, tint.r, tint.g, tint.b);
    const emissive = tint.clone().multiplyScalar(Math.min(1, glow));
    const key = [roughness, metalness, emissive.getHex()].join();
    const piece = pieces.get(key) ?? {
      material: new MeshStandardMaterial({ roughness, metalness, emissive, vertexColors: true }),
      vertices: [],
    };
    pieces.set(key, piece);
    piece.vertices.push(i);
  }
  return Array.from(pieces.values(), ({ material, vertices }) => {
    const piece = new BufferGeometry().setAttribute("position", position);
    piece.setAttribute("normal", normal).setAttribute("color", colors);
    piece.setIndex(new BufferAttribute(Uint32Array.from(vertices), 1));
    return new Mesh(mergeVertices(piece.toNonIndexed()), material);
  });
}

/** A binary glTF file with y up, and a named node for each moving part. Flames are left out. */
export async function toGlb(model: Model, name: string, paint: Color): Promise<ArrayBuffer> {
  const root = new Group().rotateX(-Math.PI / 2);
  root.name = name;
  for (const part of model.parts.filter(({ surface }) => surface !== "flame")) {
    const meshes = splitByFinish(part, paint);
    for (const joint of part.joints) {
      const node = new Group().add(...meshes.map((mesh) => mesh.clone()));
      node.name = part.name;
      node.applyMatrix4(placeMatrix(joint));
      if (joint.motion) node.userData = { motion: joint.motion };
      root.add(node);
    }
  }
  return (await new GLTFExporter().parseAsync(root, { binary: true, trs: true })) as ArrayBuffer;
}
