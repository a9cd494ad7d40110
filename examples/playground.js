// Runs the playground without a screen, and writes trace.json and side.svg.
// node examples/playground.js [--frames 300] [--seed 7] [--out playground]
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { DoubleSide, Mesh, MeshBasicMaterial, Triangle, Vector3 } from "three";
import { createRun, loadScene } from "worldfork";
import { ChunkMesh, ClothMesh, collidersGeometry, VehicleModel } from "worldfork/three";

/** The part of the XY plane that the picture shows, m. */
const VIEW = { left: -17, top: 7, width: 32, height: 8 };

const { values: options } = parseArgs({
  options: {
    frames: { type: "string", default: "300" },
    seed: { type: "string", default: "7" },
    out: { type: "string", default: "playground" },
  },
});
if (!/^\d+$/.test(options.frames))
  throw new Error(`--frames is ${options.frames}; expected a whole number.`);

/** A three.js object for each thing in one frame. */
function objectsOf({ bodies, things }, world) {
  const paint = (color = "#8793a8") => new MeshBasicMaterial({ color });
  const poseOf = ({ x, y, z, qx, qy, qz, qw }) => ({
    position: [x, y, z],
    rotation: [qx, qy, qz, qw],
  });
  const solids = bodies.map(({ owner, colliders, color }, index) => {
    const pose = poseOf(world.bodies[index]);
    const vehicle = things.vehicles.findIndex(({ name }) => name === owner);
    const object =
      vehicle < 0
        ? new Mesh(collidersGeometry(colliders), paint(color))
        : new VehicleModel(things.vehicles[vehicle].looks, { material: paint(color) });
    if (vehicle >= 0) object.setShape(world.vehicles[vehicle], pose);
    object.position.set(...pose.position);
    object.quaternion.set(...pose.rotation);
    return object;
  });
  const walls = things.destructibles.map(({ looks, color }, index) => {
    const mesh = new ChunkMesh(looks, paint(color));
    mesh.setPoses(world.destructibles[index].chunks);
    return mesh;
  });
  const sheets = things.cloth.map(({ looks, color }, index) => {
    const mesh = new ClothMesh(looks, Object.assign(paint(color), { side: DoubleSide }));
    mesh.setPositions(world.cloth[index].positions);
    return mesh;
  });
  return [...solids, ...walls, ...sheets];
}

/** The triangles that face +Z, from far to near, darker the more they turn away. */
function sideView(objects) {
  const faces = [];
  const addFaces = ({ geometry, material, matrixWorld }) => {
    if (!geometry) return;
    const flat = (geometry.index ? geometry.toNonIndexed() : geometry.clone()).applyMatrix4(
      matrixWorld,
    );
    const [{ color, side }] = [material].flat();
    const positions = flat.getAttribute("position");
    for (let at = 0; at < positions.count; at += 3) {
      const face = new Triangle().setFromAttributeAndIndices(positions, at, at + 1, at + 2);
      const { z } = face.getNormal(new Vector3());
      const facing = side === DoubleSide ? Math.abs(z) : z;
      if (facing < 0.01) continue;
      const fill = color
        .clone()
        .multiplyScalar(0.35 + 0.65 * facing)
        .getHexString();
      const points = [face.a, face.b, face.c].map(
        ({ x, y }) => `${x.toFixed(3)},${(-y).toFixed(3)}`,
      );
      const svg = `<polygon points="${points.join(" ")}" fill="#${fill}" stroke="#${fill}"/>`;
      faces.push({ depth: face.getMidpoint(new Vector3()).z, svg });
    }
  };
  for (const object of objects) {
    object.updateMatrixWorld();
    object.traverse(addFaces);
  }
  const { left, top, width, height } = VIEW;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="${left} ${-top} ${width} ${height}" style="background:#f4f7fb" stroke-width="0.01" stroke-linejoin="round">`,
    ...faces.sort((a, b) => a.depth - b.depth).map(({ svg }) => svg),
    "</svg>\n",
  ].join("\n");
}

const scene = await loadScene("playground");
const run = await createRun(scene, { seed: Number(options.seed) });
const frames = Array.from({ length: Number(options.frames) }, () => {
  run.step();
  const { frame, metrics } = run.world.inspect();
  return { frame, hash: run.world.hash(), ...metrics };
});
const { seed, hash } = run.summary();
mkdirSync(options.out, { recursive: true });
writeFileSync(
  join(options.out, "trace.json"),
  `${JSON.stringify({ seed, hash, frames }, null, 1)}\n`,
);
writeFileSync(join(options.out, "side.svg"), sideView(objectsOf(scene.looks, run.world.inspect())));
console.log(
  `${frames.length} frames, hash ${hash}. Wrote trace.json and side.svg in ${options.out}.`,
);
run.dispose();
