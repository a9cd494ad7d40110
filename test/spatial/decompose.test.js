import { BoxGeometry, LatheGeometry, TorusGeometry, Vector2 } from "three";
import { describe, expect, test } from "vitest";
import { decomposeMesh } from "worldfork/spatial";
import { decomposeGeometry } from "worldfork/three";
import { points, sum, times } from "../support/numbers.js";
import { cube, ELL, meshOf } from "./solids.js";
import { box, emptyWorld, expectNear, flooredWorld, put, run, sphere } from "./support.js";

/** Enough for these shapes, and far quicker than the default. */
const COARSE = { resolution: 24 };
const massOf = (colliders) => sum(colliders.map(({ mass }) => mass));
const lathe = (outline) =>
  new LatheGeometry(
    points(outline).map((point) => new Vector2(...point)),
    12,
  );

describe("a concave mesh as hulls", () => {
  test.each([
    ["with walls", "0,0 0.5,0 0.5,0.6 0.44,0.6 0.44,0.06 0,0.06", 0.06],
    ["that is a bare surface", "0,0 0.5,0 0.5,0.6", 0],
  ])("keeps a ball on the bottom of a sliding cup %s", async (_, outline, bottom) => {
    const { world } = await flooredWorld();
    const colliders = await decomposeGeometry(lathe(outline), { ...COARSE, mass: 20 });
    const cup = world.bodies.create({ colliders, position: [0, 0.01, 0], velocity: [2, 0, 0] });
    const ball = put(world, sphere(0.1), [0, 0.3, 0], {}, { mass: 0.2 });
    run(world, 60);
    const [cupAt, ballAt] = [cup, ball].map((body) => world.bodies.position(body));
    expect(cupAt[0]).toBeGreaterThan(0.3);
    expectNear(ballAt[0], cupAt[0], 0.41);
    expectNear(ballAt[1], bottom + 0.1, 0.04);
    expectNear(world.bodies.mass(cup), 20, 1e-3);
  });

  test("lets a ring fall down a pole, which then holds it", async () => {
    const { world } = await flooredWorld();
    put(world, { kind: "cylinder", radius: 0.5, height: 2 }, [0, 1, 0], { type: "fixed" });
    const geometry = new TorusGeometry(1, 0.15, 8, 16).rotateX(Math.PI / 2);
    const colliders = await decomposeGeometry(geometry, { ...COARSE, max_hulls: 8 });
    expect(colliders).toHaveLength(8);
    const ring = world.bodies.create({ colliders, position: [0, 2.5, 0] });
    run(world, 60);
    world.bodies.setVelocity(ring, [4, 0, 0]);
    run(world, 30);
    expectNear(world.bodies.position(ring), [0, 0.15, 0], 0.4);
  });

  test("has the mass of its true volume, and its centre", async () => {
    const world = await emptyWorld();
    const colliders = await decomposeMesh(meshOf(ELL), { ...COARSE, density: 500 });
    const body = world.bodies.create({ colliders });
    expectNear(world.bodies.mass(body), 500 * 2.1, 0.01);
    expectNear(world.bodies.centerOfMass(body), [5 / 6, 5 / 6, 0.35], 0.02);
  });

  test("is one hull if it is convex after all, at any scale", async () => {
    const colliders = await decomposeGeometry(new BoxGeometry(1, 1, 1, 3, 3, 3), {}, [-1, 2, 3]);
    expect(colliders.map(({ shape }) => shape.points.length)).toEqual([8]);
    expectNear(massOf(colliders), 6000, 1e-6);
  });

  test("is the same on every call, from plain lists, typed arrays or a shape", async () => {
    const vertices = ELL.vertices.map((point) => point.map(Math.fround));
    const { positions, indices } = meshOf({ ...ELL, vertices });
    const triangles = times(indices.length / 3, (at) => indices.slice(3 * at, 3 * at + 3));
    const colliders = await decomposeMesh({ positions, indices }, COARSE);
    for (const mesh of [
      { positions: Float32Array.from(positions), indices: Uint16Array.from(indices) },
      { kind: "mesh", vertices, triangles },
    ])
      expect(await decomposeMesh(mesh, COARSE)).toEqual(colliders);
  });

  test.each([
    ["INVALID_MESH", /is a box/, box(1)],
    ["INVALID_MESH", /is missing/, undefined],
    ["INVALID_MESH", /vertex 9/, { ...meshOf(cube()), indices: [0, 1, 9] }],
    ["INVALID_MESH", /m across/, { positions: new Float32Array(9) }],
    ["INVALID_SETTINGS", /max_hulls/, meshOf(cube()), { max_hulls: 0 }],
  ])("is refused with %s: %s", async (code, message, mesh, options) => {
    await expect(decomposeMesh(mesh, options)).rejects.toMatchObject({
      code,
      message: expect.stringMatching(message),
    });
  });
});
