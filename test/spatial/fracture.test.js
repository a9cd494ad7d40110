import Ajv from "ajv";
import fc from "fast-check";
import { BoxGeometry, CylinderGeometry, PlaneGeometry, TorusGeometry } from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { describe, expect, test } from "vitest";
import { fracture, readAsset } from "worldfork/spatial";
import { fractureGeometry } from "worldfork/three";
import { fractureSchema } from "#lib/kinds/spatial/destruction/schema.js";
import { errorOf } from "../support/errors.js";
import { sum, times } from "../support/numbers.js";
import { fixture, jsonOf } from "../support/project.js";
import { expectEverySettingToCount } from "./settings.js";
import { cube, ELL, meshOf, volumeOf } from "./solids.js";
import { box, distance, expectNear, sphere } from "./support.js";

const WALL = box(4, 2.4, 0.3);
const uniform = (count) => ({ pattern: { kind: "uniform", count } });
const cornersOf = ({ triangles }) =>
  times(triangles.length / 3, (i) => triangles.slice(3 * i, 3 * i + 3));
const pointOf = ({ vertices }, index) => vertices.slice(3 * index, 3 * index + 3);
const cross = (a, b) =>
  a.map((_, i) => a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3]);

function areaOf(chunk, corners) {
  const [a, b, c] = corners.map((index) => pointOf(chunk, index));
  return (
    Math.hypot(
      ...cross(
        b.map((x, i) => x - a[i]),
        c.map((x, i) => x - a[i]),
      ),
    ) / 2
  );
}

/** Each chunk is closed, and the stored meshes and volumes both add up to the whole. */
function expectToTile(asset, volume, tolerance = 6e-10) {
  let enclosed = 0;
  for (const chunk of asset.chunks) {
    const edges = cornersOf(chunk).flatMap(([a, b, c]) => [
      [a, b],
      [b, c],
      [c, a],
    ]);
    expect(edges.map(String).sort()).toEqual(edges.map(([a, b]) => `${b},${a}`).sort());
    for (const [a, b, c] of cornersOf(chunk).map((corners) =>
      corners.map((i) => pointOf(chunk, i)),
    ))
      enclosed += sum(cross(b, c).map((x, i) => x * a[i])) / 6;
  }
  expectNear(volumeOf(asset) / volume, 1, tolerance);
  expectNear(enclosed / volume, 1, 1e-6);
}

describe("chunks", () => {
  test("tile a wall, with its faces outside and a bond on every cut", async () => {
    const asset = await fracture(WALL, uniform(40));
    expect(asset.chunks).toHaveLength(40);
    expectToTile(asset, 2.88);
    const area = (pick) =>
      sum(
        asset.chunks.flatMap((chunk) =>
          pick(cornersOf(chunk), chunk.surface_triangles).map((t) => areaOf(chunk, t)),
        ),
      );
    expectNear(
      area((all, outer) => all.slice(0, outer)),
      23.04,
      1e-5,
    );
    expectNear(
      area((all, outer) => all.slice(outer)) / 2,
      sum(asset.bonds.map((bond) => bond.area)),
      1e-5,
    );
    for (const { area, health } of asset.bonds) expectNear(health, 10_000 * area, 1e-9);
  });

  test("tile a solid that is not convex, far from the origin too", async () => {
    expectToTile(await fracture(meshOf(ELL), uniform(13)), 2.1);
    const far = { ...ELL, vertices: ELL.vertices.map(([x, y, z]) => [x + 5000, y, z]) };
    expectToTile(await fracture(meshOf(far), uniform(13)), 2.1);
  });

  test("tile every shape, in every pattern", async () => {
    const shapes = [
      sphere(1),
      { kind: "cylinder", radius: 0.5, height: 2 },
      { kind: "cone", radius: 1, height: 2 },
      { kind: "capsule", radius: 0.5, height: 1 },
      { kind: "hull", points: ELL.vertices },
    ];
    const exact = [(4 * Math.PI) / 3, Math.PI / 2, (2 * Math.PI) / 3, (5 * Math.PI) / 12, 2.45];
    for (const [index, shape] of shapes.entries()) {
      const whole = volumeOf(await fracture(shape, uniform(1)));
      expectNear(whole / exact[index], 1, 0.025);
      for (const pattern of [
        { kind: "uniform", count: 12 },
        { kind: "radial", count: 12 },
        { kind: "grid", cells: [2, 3, 2] },
      ])
        expectToTile(await fracture(shape, { pattern }), whole);
    }
  });

  test("tile any box for any seed", async () => {
    const side = fc.double({ min: 0.05, max: 20, noNaN: true });
    const property = fc.asyncProperty(
      side,
      side,
      side,
      fc.nat(),
      fc.nat(1),
      async (x, y, z, seed, relax_iterations) =>
        expectToTile(
          await fracture(box(x, y, z), { ...uniform(10), seed, relax_iterations }),
          x * y * z,
        ),
    );
    await fc.assert(property, { seed: 1, numRuns: 15 });
  });

  test("are one per island, and bond only to the islands that they touch", async () => {
    const ring = new TorusGeometry(1, 0.3, 8, 16);
    const mesh = { positions: ring.attributes.position.array, indices: ring.index.array };
    const asset = await fracture(mesh, { pattern: { kind: "grid", cells: [3, 1, 1] } });
    expectToTile(asset, volumeOf(await fracture(mesh, uniform(1))));
    // The middle slice cuts the ring twice.
    expect([asset.chunks.length, asset.bonds.length]).toEqual([4, 4]);
    for (const { a, b } of asset.bonds)
      expect(distance(asset.chunks[a].centroid, asset.chunks[b].centroid)).toBeLessThan(1.4);
  });

  test("count the overlap of two solids once, and keep a cavity", async () => {
    const join = (a, b) =>
      meshOf({
        vertices: [...a.vertices, ...b.vertices],
        faces: [...a.faces, ...b.faces.map((face) => face.map((i) => i + 8))],
      });
    expectToTile(await fracture(join(cube(), cube(0.5, 0.5)), uniform(5)), 1.75);
    const hollow = {
      vertices: cube().vertices.map((point) => point.map((x) => 0.75 - x / 2)),
      faces: cube().faces,
    };
    for (const count of [1, 6])
      expectToTile(await fracture(join(cube(), hollow), uniform(count)), 0.875);
  });

  test("of a grid are bricks, with the lowest anchored", async () => {
    const asset = await fracture(WALL, { pattern: { kind: "grid", cells: [4, 3, 1] }, anchor: {} });
    for (const { volume } of asset.chunks) expectNear(volume, 0.24, 1e-12);
    expect([asset.bonds.length, asset.anchors]).toEqual([17, [0, 1, 2, 3]]);
  });

  test("are smaller near a radial centre, and more even when relaxed", async () => {
    const center = [1, 0.5, 0];
    const { chunks } = await fracture(WALL, { pattern: { kind: "radial", center, radius: 0.6 } });
    const meanWhere = (isNear) => {
      const some = chunks.filter(({ centroid }) => distance(centroid, center) < 0.6 === isNear);
      return volumeOf({ chunks: some }) / some.length;
    };
    expect(meanWhere(true)).toBeLessThan(meanWhere(false) / 4);
    const spread = async (relax_iterations) =>
      Math.hypot(
        ...(await fracture(WALL, { relax_iterations })).chunks.map(({ volume }) => volume - 0.072),
      );
    expect(await spread(8)).toBeLessThan((await spread(0)) / 2);
  });

  test("keep the UVs of the surface", async () => {
    const mesh = meshOf(ELL);
    const asset = await fracture(
      { ...mesh, uvs: ELL.vertices.flatMap(([x, y, z]) => [x + z, y]) },
      uniform(9),
    );
    for (const chunk of asset.chunks) {
      for (const [at, index] of chunk.triangles.slice(0, 3 * chunk.surface_triangles).entries()) {
        const [x, y, z] = pointOf(chunk, index).map((value, axis) => value + chunk.centroid[axis]);
        expectNear(chunk.uvs.slice(2 * at, 2 * at + 2), [x + z, y], 1e-5);
      }
    }
  });

  test.each([
    { kind: "uniform", count: 6 },
    { kind: "radial", count: 6 },
    { kind: "grid", cells: [3, 2, 1] },
  ])("depend on every setting of a $kind fracture, and on nothing else", async (pattern) => {
    const description = {
      pattern: { ...pattern, ...(pattern.cells && { jitter: 0.5 }) },
      anchor: { offset: -1.2 },
    };
    const given = {
      "pattern.cells": [2, 2, 1],
      "anchor.normal": [1, 0, 0],
      "anchor.offset": 1,
      max_hole: null,
      hull: null,
      damage: null,
      debris: null,
    };
    await expectEverySettingToCount(
      fractureSchema,
      description,
      (options) => fracture(WALL, options),
      given,
    );
  });
});

describe("a mesh as people have it", () => {
  /** A unit cube of 108 triangles, each replaced by the corners that `change` returns. */
  function edited(change = (corners) => corners) {
    const geometry = new BoxGeometry(1, 1, 1, 3, 3, 3);
    const triangles = cornersOf({ triangles: [...geometry.index.array] });
    return geometry.setIndex(triangles.flatMap(change));
  }
  const withoutSide = () => edited((corners, at) => (at < 18 ? [] : corners));
  const side = (segments, x) =>
    new PlaneGeometry(1, 1, segments, segments).rotateY(Math.PI / 2).translate(x, 0, 0);
  const decal = new PlaneGeometry(0.3, 0.3).translate(0, 0, 0.6);
  const aside = () => edited().translate(2, 0, 0);

  test.each([
    ["holes", edited((corners, at) => (at % 9 ? corners : [])), 1, /closed \d+ holes/],
    ["open ends", new CylinderGeometry(0.5, 0.5, 2, 4, 1, true), 1, /closed 2 holes of up to 8.8%/],
    ["a crack", mergeGeometries([withoutSide(), side(3, 0.5004)]), 1, /joined 12 points/],
    ["T-junctions", mergeGeometries([withoutSide(), side(2, 0.5)]), 1, /closed 4 holes/],
    [
      "flipped faces",
      edited((corners, at) => (at % 4 ? corners : corners.reverse())),
      1,
      /over 27/,
    ],
    [
      "mostly flipped faces",
      edited((corners, at) => (at % 4 ? corners.reverse() : corners)),
      1,
      /over 81/,
    ],
    [
      "a doubled face",
      edited((corners, at) => (at ? corners : [...corners, ...corners])),
      1,
      /1 doubled/,
    ],
    ["a mirrored copy", mergeGeometries([aside(), aside().scale(-1, 1, 1)]), 2, /over 108/],
    [
      "overlapping shells, a hole and a decal",
      mergeGeometries([
        edited((corners, at) => (at ? corners : [])),
        edited().translate(0.5, 0.5, 0),
        decal,
      ]),
      1.75,
      /left out 1 flat part/,
    ],
  ])("is closed in spite of %s, and the asset says so", async (_, geometry, volume, note) => {
    const asset = await fractureGeometry(geometry, uniform(3));
    expectToTile(asset, volumeOf(asset));
    expectNear(volumeOf(asset), volume, 5e-4);
    expect(readAsset(JSON.stringify(asset)).repairs.join()).toMatch(note);
  });

  test("has a large hole closed on request, with normals that face out", async () => {
    await expect(fractureGeometry(withoutSide())).rejects.toMatchObject({
      message: expect.stringMatching(/20% of its surface, and max_hole allows 15%/),
      hint: expect.stringMatching(/max_hole.*--hull/),
    });
    const [chunk] = (await fractureGeometry(withoutSide(), { ...uniform(1), max_hole: 1 })).chunks;
    expectNear(chunk.volume, 1, 1e-9);
    for (const [at, index] of chunk.triangles.entries()) {
      const normal = chunk.normals.slice(3 * at, 3 * at + 3);
      expectNear(sum(pointOf(chunk, index).map((x, axis) => x * normal[axis])), 0.5, 1e-5);
    }
  });

  test("gives its convex hull on request", async () => {
    const open = meshOf({ ...ELL, faces: ELL.faces.slice(2) });
    expectToTile(await fracture(open, { ...uniform(4), hull: true }), 2.45);
  });

  test("needs no repair if it is sound, and may be typed arrays", async () => {
    const { positions, indices } = meshOf(cube());
    const asset = await fracture({ positions, indices }, uniform(3));
    expect(asset).not.toHaveProperty("repairs");
    for (const Indices of [Uint16Array, Uint32Array]) {
      const typed = { positions: Float32Array.from(positions), indices: Indices.from(indices) };
      expect(await fracture(typed, uniform(3))).toEqual(asset);
    }
  });
});

describe("a mesh that is refused", () => {
  const { vertices, faces } = cube();
  const flipped = (face) => [...face].reverse();
  test.each([
    [
      "INVALID_MESH",
      /open: a face is missing along 4 edges/,
      meshOf({ vertices, faces: faces.slice(1) }),
    ],
    ["INVALID_MESH", /inside out/, meshOf({ vertices, faces: faces.map(flipped) })],
    ["INVALID_MESH", /no volume/, meshOf({ vertices, faces: [faces[0], flipped(faces[0])] })],
    ["INVALID_MESH", /vertex 9/, { positions: vertices.flat(), indices: [0, 1, 9] }],
    ["INVALID_MESH", /NaN/, { positions: [0, 0, 0, 1, 0, 0, 0, Number.NaN, 0] }],
    [
      "INVALID_MESH",
      /m across/,
      meshOf({ vertices: vertices.map((point) => point.map((x) => 5e5 * x)), faces }),
    ],
    ["INVALID_MESH", /missing/, undefined],
    ["LIMIT_EXCEEDED", /100000 triangles/, { positions: new Float32Array(9 * 100_001) }],
    ["INVALID_SHAPE", /size/, box(-1)],
  ])("gets %s: %s", async (code, message, mesh) => {
    await expect(fracture(mesh)).rejects.toMatchObject({
      code,
      message: expect.stringMatching(message),
    });
  });

  test("for its settings names the key", async () => {
    await expect(fracture(WALL, uniform(0))).rejects.toMatchObject({
      code: "INVALID_SETTINGS",
      path: "pattern.count",
    });
  });
});

describe("an asset file", () => {
  const text = String(fixture("spatial/asset-v1.json"));

  test("of version 1 opens, and fits the JSON Schema", () => {
    expectToTile(readAsset(text), 2.1);
    const schema = jsonOf("dist/schemas/destructible.json");
    expect(new Ajv({ strict: false }).validate(schema, JSON.parse(text))).toBe(true);
  });

  test("holds just what was made", async () => {
    const asset = await fracture(WALL, { ...uniform(8), anchor: {} });
    expect(readAsset(JSON.stringify(asset))).toEqual(asset);
  });

  test.each([
    ["version", (asset) => Object.assign(asset, { version: 2 })],
    ["anchors[0]", (asset) => asset.anchors.unshift(99)],
    ["bonds[0].b", (asset) => Object.assign(asset.bonds[0], { b: 99 })],
    ["bonds[1].b", (asset) => Object.assign(asset.bonds[1], { b: asset.bonds[1].a })],
    ["bonds[0].health", (asset) => Object.assign(asset.bonds[0], { health: -1 })],
    ["chunks[1].triangles", (asset) => asset.chunks[1].triangles.push(0, 1, 999)],
    ["chunks[0].vertices", (asset) => asset.chunks[0].vertices.push(1)],
    [
      "chunks[0].surface_triangles",
      (asset) => Object.assign(asset.chunks[0], { surface_triangles: 999 }),
    ],
  ])("with a fault at %s is refused", (path, spoil) => {
    const asset = JSON.parse(text);
    spoil(asset);
    expect(errorOf(() => readAsset(JSON.stringify(asset)))).toMatchObject({
      code: "INVALID_ASSET",
      path,
    });
  });
});
