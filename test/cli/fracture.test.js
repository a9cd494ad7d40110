import { existsSync } from "node:fs";
import { Document, NodeIO } from "@gltf-transform/core";
import {
  EXTMeshoptCompression,
  KHRDracoMeshCompression,
  KHRMeshQuantization,
} from "@gltf-transform/extensions";
import draco from "draco3dgltf";
import { MeshoptEncoder } from "meshoptimizer/encoder";
import { BoxGeometry, Matrix4, Mesh } from "three";
import { STLExporter } from "three/addons/exporters/STLExporter.js";
import { describe, expect, test } from "vitest";
import { createWorld, fracture, readAsset } from "worldfork/spatial";
import { readMesh } from "#lib/cli/meshes/index.js";
import { addMesh, cube, HORSESHOE, volumeOf } from "../spatial/solids.js";
import { useFolder } from "../support/processes.js";
import { fixture } from "../support/project.js";
import { owned } from "../support/worlds.js";

const { path, json, read, save, worldfork } = useFolder();

const objOf = ({ vertices, faces }, corner = (index) => index + 1) =>
  [
    ...vertices.map((point) => `v ${point.join(" ")}`),
    ...faces.map((face) => `f ${face.map(corner).join(" ")}`),
  ].join("\n");
const cut = async (name) =>
  fracture(await readMesh(path(name)), { pattern: { kind: "uniform", count: 4 } });
const BRICK = new BoxGeometry(1, 2, 3);

describe("a mesh file", () => {
  const plain = objOf(HORSESHOE);
  const stl = (binary) => new STLExporter().parse(new Mesh(BRICK), { binary });
  test.each([
    ["OBJ with concave faces", "a.obj", plain, 7],
    [
      "OBJ from Windows",
      "b.OBJ",
      `\uFEFF# Ü\r\nmtllib my file.mtl\r\no Arch\r\n${plain.replaceAll(" ", "\t").replaceAll("\n", " \r\n")}\r\n`,
      7,
    ],
    ["OBJ in UTF-16", "c.obj", Buffer.from(`\uFEFF${plain}`, "utf16le"), 7],
    [
      "OBJ with relative indices and long lines",
      "d.obj",
      `vt 0 1\nvn 0 0 1\n${objOf(HORSESHOE, (index) => `\\\n${index - 16}/1/1`)}`,
      7,
    ],
    ["STL as text", "a.stl", stl(false), 6],
    [
      "binary STL that starts like text",
      "b.stl",
      Buffer.from(stl(true).buffer).fill("solid ", 0, 80),
      6,
    ],
  ])("reads as %s", async (_, name, content, volume) => {
    expect(volumeOf(await cut(save(name, content)))).toBeCloseTo(volume, 9);
  });

  test.each(["two bricks.gltf", "bricks.glb"])(
    "reads as %s, with split vertices, mirrored nodes and UVs",
    async (name) => {
      const document = new Document();
      const mesh = addMesh(document, BRICK, {
        POSITION: "position",
        NORMAL: "normal",
        TEXCOORD_0: "uv",
      });
      const mirrored = document
        .createNode()
        .setMesh(mesh)
        .setScale([-2, 1, 1])
        .setTranslation([5, 0, 0]);
      document.createScene().addChild(document.createNode().setMesh(mesh).addChild(mirrored));
      await new NodeIO().write(path(name), document);
      const asset = await cut(name);
      expect(volumeOf(asset)).toBeCloseTo(18, 9);
      for (const chunk of asset.chunks)
        expect([chunk.uvs.length / 6, chunk.normals.length / 9]).toEqual([
          chunk.surface_triangles,
          chunk.surface_triangles,
        ]);
    },
  );

  test.each([
    ["e.obj", "v 0 0 0\nv 1,5 0 0", /e\.obj:2: found "1,5", which has a decimal comma/],
    ["f.obj", "v 0 0 0\nf 1 2 3", /f\.obj:2: found "2"; expected an index from 1 to 1/],
    ["g.obj", "", /has no faces/],
    ["c.stl", Buffer.from(stl(true).buffer).subarray(0, 200), /cut short/],
    ["a.gltf", "{", /Cannot read .* as glTF/],
    [
      "b.gltf",
      '{"asset":{"version":"2.0"},"extensionsRequired":["KHR_materials_unlit","ACME_voxels"]}',
      /requires the extension ACME_voxels/,
    ],
    ["a.glb", fixture("meshes/instancing.glb").subarray(0, 900), /cut short/],
    ["a.fbx", "", /ends in one of \.obj/],
  ])("%s is refused with its cause", async (name, content, message) => {
    await expect(cut(save(name, content))).rejects.toThrow(message);
  });
});

describe("a glTF file", () => {
  const ALL = { POSITION: "position", NORMAL: "normal", TEXCOORD_0: "uv" };
  function brick(geometry = BRICK) {
    const document = new Document();
    const node = document.createNode().setMesh(addMesh(document, geometry, ALL));
    document.createScene().addChild(node);
    return { document, node };
  }
  async function write(name, document, dependencies = {}) {
    await new NodeIO()
      .registerExtensions([EXTMeshoptCompression, KHRDracoMeshCompression, KHRMeshQuantization])
      .registerDependencies(dependencies)
      .write(path(name), document);
    return name;
  }
  /** A cube from −1 to 1 in 16-bit fractions, which the node or the skin must scale. */
  function quantised() {
    const { index, attributes } = new BoxGeometry(2, 2, 2);
    const array = Int16Array.from(attributes.position.array, (value) => 32767 * value);
    const made = brick({ index, attributes: { ...attributes, position: { array, itemSize: 3 } } });
    const [primitive] = made.node.getMesh().listPrimitives();
    primitive.getAttribute("POSITION").setNormalized(true);
    made.document.createExtension(KHRMeshQuantization).setRequired(true);
    return { ...made, primitive };
  }

  test("is read from Draco, by the command line too", async () => {
    const { document } = brick();
    document.createExtension(KHRDracoMeshCompression).setRequired(true);
    await write("draco.glb", document, { "draco3d.encoder": await draco.createEncoderModule() });
    const { volume } = await json("fracture draco.glb --out draco.json --chunks 2");
    expect(volume).toBeCloseTo(6, 2);
    expect(readAsset(read("draco.json")).chunks[0]).toHaveProperty("uvs");
  });

  test("is read from meshopt, under either name", async () => {
    const { document, node } = quantised();
    node.setScale([0.5, 1, 1.5]);
    document.createExtension(EXTMeshoptCompression).setRequired(true);
    await MeshoptEncoder.ready;
    for (const name of ["meshopt.glb", "meshopt.gltf"])
      await write(name, document, { "meshopt.encoder": MeshoptEncoder });
    save("khr.gltf", read("meshopt.gltf").replaceAll("EXT_meshopt", "KHR_meshopt"));
    for (const name of ["meshopt.glb", "meshopt.gltf", "khr.gltf"])
      expect(volumeOf(await cut(name))).toBeCloseTo(6, 9);
  });

  test("is placed by its skin, and not by its node", async () => {
    const { document, node, primitive } = quantised();
    const accessor = (type, array) =>
      document
        .createAccessor()
        .setType(type)
        .setArray(array)
        .setBuffer(document.getRoot().listBuffers()[0]);
    primitive.setAttribute("JOINTS_0", accessor("VEC4", new Uint8Array(96)));
    primitive.setAttribute("WEIGHTS_0", accessor("VEC4", new Float32Array(96).fill(0.25)));
    const bind = new Float32Array(new Matrix4().makeScale(0.5, 1, 1.5).elements);
    const joint = document.createNode().setScale([2, 1, 1]);
    const skin = document
      .createSkin()
      .addJoint(joint)
      .setInverseBindMatrices(accessor("MAT4", bind));
    node.setScale([9, 9, 9]).setSkin(skin);
    expect(volumeOf(await cut(await write("skin.glb", document)))).toBeCloseTo(12, 9);
  });

  test.each([
    ["external-image.glb", 1],
    ["morph-weight.glb", 8],
    ["instancing.glb", 2],
  ])("%s holds %d m³", async (name, volume) => {
    expect(volumeOf(await cut(save(name, fixture(`meshes/${name}`))))).toBeCloseTo(volume, 9);
  });
});

test("worldfork decompose writes the colliders of a body", async () => {
  save("horseshoe.obj", objOf(HORSESHOE));
  const flags = "--scale 0.5 --set resolution=16 --set max_hulls=3";
  expect(await json(`decompose horseshoe.obj --out hulls.json ${flags}`)).toMatchObject({
    hulls: 3,
  });
  const { bodies } = owned(await createWorld());
  expect(bodies.mass(bodies.create({ colliders: JSON.parse(read("hulls.json")) }))).toBeCloseTo(
    875,
    2,
  );
});

describe("worldfork fracture", () => {
  save("arch.obj", objOf(HORSESHOE));

  test("writes an asset that `check` and the library read", async () => {
    const flags =
      "--anchor --scale 0.5 --z-up --set pattern.kind=grid --set pattern.cells=3,2,1 --set debris.lifetime=3 --json";
    const { stdout } = await worldfork(`fracture arch.obj --out arch.json ${flags}`);
    expect(JSON.parse(stdout)).toMatchObject({
      chunks: 6,
      bonds: 7,
      anchors: 3,
      volume: expect.closeTo(7 / 8, 9),
    });
    const text = read("arch.json");
    expect(readAsset(text).debris.lifetime).toBe(3);
    expect((await worldfork("check arch.json")).stdout).toBe(
      "arch.json: valid destructible asset, 6 chunks, 7 bonds, 3 anchors\n",
    );
    save("broken.json", text.replace('{"a":0', '{"a":60'));
    expect(await worldfork("check broken.json")).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/broken\.json:10:\d+: error: bonds\[0\]\.a/),
    });
  });

  test("refuses an open mesh, and writes nothing", async () => {
    save("open.obj", objOf({ ...cube(), faces: cube().faces.slice(1) }));
    expect(await worldfork("fracture open.obj --out open.json")).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/^error: The mesh is open.*\nhint: /),
    });
    expect(existsSync(path("open.json"))).toBe(false);
  });

  test("warns of a hole that it closes, and has none to close in a hull", async () => {
    const faces = [...cube().faces.slice(0, -1), cube().faces.at(-1).slice(1)];
    save("holed.obj", objOf({ ...cube(), faces }));
    const line = "fracture holed.obj --out holed.json --chunks 2";
    expect(
      await Promise.all([
        worldfork(line),
        worldfork(line.replace("holed.json", "hull.json"), "--hull"),
      ]),
    ).toMatchObject([
      { status: 0, stderr: "holed.obj: warning: closed 1 hole of up to 9.1% of its surface\n" },
      { status: 0, stderr: "", stdout: expect.stringContaining("1 m³") },
    ]);
  });
});
