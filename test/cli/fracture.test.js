import { existsSync } from "node:fs";
import { Document, NodeIO } from "@gltf-transform/core";
import { BoxGeometry, Mesh } from "three";
import { STLExporter } from "three/addons/exporters/STLExporter.js";
import { describe, expect, test } from "vitest";
import { fracture, readAsset } from "worldfork/spatial";
import { readMesh } from "#lib/cli/meshes/index.js";
import { addMesh, cube, HORSESHOE, volumeOf } from "../spatial/solids.js";
import { useFolder } from "../support/processes.js";

const { path, read, save, worldfork } = useFolder();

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
      '{"asset":{"version":"2.0"},"extensionsRequired":["KHR_draco_mesh_compression"]}',
      /without compression/,
    ],
    ["a.fbx", "", /ends in one of \.obj/],
  ])("%s is refused with its cause", async (name, content, message) => {
    await expect(cut(save(name, content))).rejects.toThrow(message);
  });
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
});
