import { Quaternion, Vector3 } from "three";
import { describe, expect, test } from "vitest";
import { Random } from "worldfork";
import { fromAxisAngle, weld } from "worldfork/spatial";
import { shapeGeometry } from "worldfork/three";
import { times } from "../support/numbers.js";
import { coast, open } from "../support/worlds.js";
import {
  box,
  emptyWorld,
  expectForksAgree,
  expectNear,
  expectRefused,
  gridMesh,
  heightfield,
  put,
  run,
  sphere,
} from "./support.js";

const FIXED = { type: "fixed" };

/** Sends a body along X at 10 m/s for 2.5 s. */
async function slide(floor, [shape, height, friction], z = 0.3) {
  const world = await emptyWorld();
  for (const colliders of floor) world.bodies.create({ type: "fixed", colliders });
  const body = put(world, shape, [-25.3, height, z], {}, { friction });
  run(world, 20);
  world.bodies.setVelocity(body, [10, 0, 0]);
  let hop = 0;
  run(world, 150, () => {
    hop = Math.max(hop, world.bodies.position(body)[1] - height);
  });
  return { hop, way: world.bodies.position(body)[0] + 25.3 };
}

const cylinder = (radius, height) => ({ kind: "cylinder", radius, height });
const prism = (sides, radius, height) => ({
  kind: "hull",
  points: times(2 * sides, (i) => {
    const angle = (2 * Math.PI * (i >> 1)) / sides;
    return [radius * Math.cos(angle), height * ((i % 2) - 0.5), radius * Math.sin(angle)];
  }),
});

const SLIDERS = {
  "a golf ball": [sphere(0.05), 0.05, 0.5],
  "a football": [sphere(0.3), 0.3, 0.5],
  "a crate": [box(0.5), 0.25, 0],
  "a puck": [cylinder(0.3, 0.1), 0.05, 0],
  "a barrel": [cylinder(0.3, 0.9), 0.45, 0],
  "an eight-sided slab": [prism(8, 0.3, 0.2), 0.1, 0],
};

const tiles = (tile) => times(60, (i) => ({ position: [i - 29.5, -0.5, 0], ...tile(i) }));

/** Every triangle with vertices of its own, a third of them turned over and a fifth twice. */
function soup() {
  const { vertices, triangles } = gridMesh(30, 2);
  const faces = triangles.flatMap((face, i) =>
    times(i % 5 ? 1 : 2, () => (i % 3 ? face : face.toReversed())),
  );
  const corners = Float32Array.from(faces.flat().flatMap((index) => vertices[index]));
  return { kind: "mesh", vertices: corners, triangles: Uint16Array.from(faces.flat().keys()) };
}

describe("seams", () => {
  test.each([
    ["a mesh", () => [[{ shape: gridMesh(60, 1) }]]],
    ["a heightfield", () => [[{ shape: heightfield(120, 0.5) }]]],
    ["a mesh of loose, flipped and doubled triangles", () => [[{ shape: soup() }]]],
    [
      "separate meshes",
      () => times(30, (i) => [{ shape: gridMesh(2, 1), position: [2 * i - 29, 0, 0] }]),
    ],
    ["welded boxes", async () => [await weld(tiles(() => ({ shape: box(1, 1, 4) })))]],
    [
      "welded boxes that overlap at all angles",
      async () => [
        await weld(tiles((i) => ({ shape: box(2, 1, 3), rotation: fromAxisAngle([0, 1, 0], i) }))),
      ],
    ],
  ])("on %s, bodies slide and roll as they do on one box", async (_, makeFloor) => {
    const floor = await makeFloor();
    for (const [name, slider] of Object.entries(SLIDERS)) {
      const plain = await slide([[{ shape: box(60, 1, 4), position: [0, -0.5, 0] }]], slider);
      const { hop, way } = await slide(floor, slider);
      expect(hop, name).toBeLessThan(0.002);
      expect(way / plain.way, name).toBeCloseTo(1, 1);
    }
  });

  test("welded tiles of two materials trip nothing, along their sides either", async () => {
    const squares = times(4, (row) =>
      tiles((i) => ({
        shape: box(1),
        position: [i - 29.5, -0.5, row - 1.5],
        friction: ((i + row) % 2) / 100,
      })),
    );
    const floor = await weld(squares.flat());
    for (const [name, slider] of Object.entries(SLIDERS)) {
      for (const z of [-1.33, 0.9, 1.19])
        expect((await slide([floor], slider, z)).hop, name).toBeLessThan(0.002);
    }
  });

  test("a hull slides as far on a box when there is a mesh elsewhere", async () => {
    const plain = [{ shape: box(60, 1, 4), position: [0, -0.5, 0] }];
    const slab = [prism(8, 0.3, 0.2), 0.1, 0];
    const { way } = await slide([plain, [{ shape: gridMesh(1, 1), position: [0, 9, 0] }]], slab);
    expectNear(way, (await slide([plain], slab)).way, 0.1);
  });

  test("a ball stays on top of a ridge that lies between two tiles", async () => {
    const world = await emptyWorld();
    put(
      world,
      heightfield(32, 0.5, (x) => -Math.abs(x)),
      [0, 0, 0],
      FIXED,
    );
    const ball = put(world, sphere(0.3), [0, 0.5, 0], { locks: ["x", "z"] });
    run(world, 60);
    expectNear(world.bodies.position(ball)[1], 0.3, 0.002);
  });

  test("a body that slides into a wall of the same mesh stops at it", async () => {
    const floor = await weld([
      { shape: box(60, 1, 4), position: [0, -0.5, 0] },
      { shape: box(0.05, 4, 4), position: [-20, 0, 0] },
    ]);
    for (const slider of Object.values(SLIDERS))
      expect((await slide([floor], slider)).way).toBeLessThan(5.3);
  });
});

describe("welding", () => {
  test("keeps each tile's settings, and passes sensors on", async () => {
    const ice = { friction: 0, surface: { name: "ice" } };
    const gate = { shape: box(1), sensor: true };
    const colliders = await weld([
      ...tiles((i) => ({ shape: box(1, 1, 4), ...(i >= 30 && ice) })),
      gate,
    ]);
    const world = await emptyWorld();
    world.bodies.create({ type: "fixed", colliders });
    const under = (x) =>
      world.colliders.describe(world.queries.raycast([x, 1, 0], [0, -1, 0]).collider);
    expect([under(-9).friction, under(9).friction, under(9).surface.name]).toEqual([0.5, 0, "ice"]);
    expect(colliders.map(({ shape }) => shape.kind)).toEqual(["mesh", "mesh", "box"]);
    expectNear(world.queries.raycast([-29.9, -0.5, 0], [1, 0, 0]).distance, 59.9, 0.001);
  });

  test("names a faulty tile", async () => {
    await expect(weld([{ shape: box(1) }, { shape: box(-1) }])).rejects.toMatchObject({
      code: "INVALID_SHAPE",
      path: "[1].shape.size[0]",
    });
  });

  test("is a key of a scene's body", async () => {
    const floor = {
      type: "fixed",
      weld: true,
      colliders: tiles(() => ({ shape: box(1, 1, 4), friction: 0 })),
    };
    const crate = {
      position: [-25, 0.25, 0],
      velocity: [10, 0, 0],
      colliders: [{ shape: box(0.5), friction: 0 }],
    };
    const { x, y } = coast(await open({ kind: "spatial", bodies: [floor, crate] }), 120).bodies[1];
    expectNear([x, y], [-5, 0.25], 0.05);
  });
});

test.each([false, true])(
  "a joint to a mesh with contacts %s decides whether they touch",
  async (contacts) => {
    const world = await emptyWorld();
    const floor = put(world, gridMesh(16, 1), [0, 0, 0], FIXED);
    const [piston, other] = [0, 2].map((x) => put(world, box(0.5), [x, 0.25, 0]));
    run(world, 90);
    const joint = world.joints.create(floor, piston, {
      kind: "prismatic",
      axis: [0, 1, 0],
      limits: [-1, 1],
      contacts,
    });
    run(world, 60);
    expectNear(
      [piston, other].map((body) => world.bodies.position(body)[1]),
      [contacts ? 0.25 : -0.75, 0.25],
      0.01,
    );
    world.joints.remove(joint);
    world.bodies.setPose(piston, { position: [0, 0.3, 0] });
    run(world, 30);
    expectNear(world.bodies.position(piston)[1], 0.25, 0.01);
  },
);

describe.each([
  ["a fine mesh", gridMesh(80, 0.5), "fixed"],
  ["two large triangles", gridMesh(1, 60), "fixed"],
  ["a kinematic mesh", gridMesh(20, 2), "kinematic"],
])("on %s", (_, floor, type) => {
  const random = new Random(3);
  const signed = (size) => size * (2 * random.uniform() - 1);
  const rocks = times(8, (i) => ({
    kind: "hull",
    points: times(20 + 10 * i, () => [signed(0.4), Math.max(-0.1, signed(0.3)), signed(0.3)]),
  }));
  const placeOf = (i, height) => [4 * (i % 4) - 6.3, height, 4 * (i >> 2) - 6.1];

  test("prisms stand still, on any number of sides", async () => {
    const world = await emptyWorld();
    put(world, floor, [0, 0, 0], { type });
    const prisms = [5, 6, 8, 16, 64].map((sides, i) =>
      put(world, prism(sides, 0.3, 0.9), placeOf(i, 0.46), {
        rotation: fromAxisAngle([0, 1, 0], i),
      }),
    );
    run(world, 120);
    for (const [i, body] of prisms.entries())
      expectNear(world.bodies.position(body), placeOf(i, 0.45), 0.005);
  });

  test("rocks that tumble do not sink in, in forks either", async () => {
    const world = await emptyWorld();
    put(world, floor, [0, 0, 0], { type });
    const bodies = rocks.map((rock, i) =>
      put(world, rock, placeOf(i, 0.7), { angular_velocity: [3, i, -2] }),
    );
    await expectForksAgree(world, 30);
    const lowest = (body, i) => {
      const { position, rotation } = world.bodies.pose(body);
      const heightOf = (point) =>
        new Vector3(...point).applyQuaternion(new Quaternion(...rotation)).y;
      return position[1] + Math.min(...rocks[i].points.map(heightOf));
    };
    run(world, 30);
    run(world, 90, () => expect(Math.min(...bodies.map(lowest))).toBeGreaterThan(-0.02));
    world.bodies.remove(bodies[0]);
    await expectForksAgree(world, 3);
  });

  test("a hull's touch is told once, and its layers and a later `ignore` let it through", async () => {
    const world = await emptyWorld();
    const ground = put(world, floor, [0, 0, 0], { type });
    const slab = prism(8, 0.3, 0.2);
    const told = put(world, slab, placeOf(0, 0.2), {}, { collision_events: true });
    const ghost = put(world, slab, placeOf(1, 0.2), {}, { layers: { filter: 2 } });
    run(world, 30);
    expect(world.drainEvents().map((event) => event.type)).toEqual(["collisionStarted"]);
    expect(world.bodies.contacts(told).map(({ otherBody }) => otherBody)).toEqual([ground]);
    world.bodies.ignore(told, ground);
    run(world, 40);
    for (const body of [told, ghost]) expect(world.bodies.position(body)[1]).toBeLessThan(-1);
  });
});

test("a cylinder has the mass and the inertia of its full size", async () => {
  const world = await emptyWorld({ gravity: [0, 0, 0] });
  const body = put(world, cylinder(0.05, 0.2), [0, 0, 0]);
  const mass = 1000 * Math.PI * 0.05 ** 2 * 0.2;
  expectNear(world.bodies.mass(body), mass, 1e-6);
  world.bodies.applyTorqueImpulse(body, [
    (mass * (3 * 0.05 ** 2 + 0.2 ** 2)) / 12,
    (mass * 0.05 ** 2) / 2,
    0,
  ]);
  expectNear(world.bodies.angularVelocity(body), [1, 1, 0], 1e-5);
});

describe("thin bodies", () => {
  test.each([
    [0.004, "fixed"],
    [0.02, "fixed"],
    [0.1, "fixed"],
    [0.02, "kinematic"],
    [0.02, "kinematic", 1],
  ])(
    "%d m thick stay above a %s mesh, dropped or under a falling crate",
    async (thickness, type, rise = 0) => {
      const world = await emptyWorld();
      const floor = put(world, gridMesh(4, 20), [0, 0, 0], { type, velocity: [0, rise, 0] });
      const random = new Random(1);
      const slabs = times(24, (i) => {
        const [x, z, height] = [
          9 * (i % 6) - 22,
          9 * Math.floor(i / 6) - 13,
          1 + 10 * random.uniform(),
        ];
        const shape = box(1 + random.uniform(), thickness, 1);
        if (i % 2)
          return put(world, shape, [x, height, z], {
            rotation: fromAxisAngle([1, 0, 2], i),
            angular_velocity: [3, 0, 1],
          });
        put(world, box(0.6), [x + 0.3, height, z]);
        return put(world, shape, [x, thickness, z]);
      });
      run(world, 200);
      expect(Math.min(...slabs.map((slab) => world.bodies.position(slab)[1]))).toBeGreaterThan(
        world.bodies.position(floor)[1] - 0.002,
      );
    },
  );
});

describe("a heightfield", () => {
  const shape = { kind: "heightfield", size: [4, 10], columns: 3, heights: [0, 1, 2, 10, 11, 12] };

  test("has its rows along X, from the least Z on, for rays and for three.js", async () => {
    const world = await emptyWorld();
    put(world, shape, [100, 0, 0], FIXED);
    const heightAt = (x, z) => world.queries.raycast([100 + x, 50, z], [0, -1, 0])?.point[1];
    expectNear([heightAt(-2, -5), heightAt(1, -5), heightAt(0, 0)], [0, 1.5, 6], 1e-4);
    expect(heightAt(2.1, 0)).toBeUndefined();
    const drawn = shapeGeometry(shape);
    expect([...drawn.attributes.position.array.subarray(-3)]).toEqual([2, 12, 5]);
    expect(drawn.attributes.normal.getY(0)).toBeGreaterThan(0);
  });

  test.each([
    ["found 6 heights; expected two or more rows of 4", { columns: 4 }],
    ['expected a square number, or "columns"', { columns: undefined }],
    ["heights[2]", { heights: Float32Array.of(0, 0, Number.NaN, 0, 0, 0) }],
    ["found 4198401 items", { heights: new Float32Array(2049 * 2049) }],
  ])("is refused with: %s", async (text, change) => {
    const world = await emptyWorld();
    const message = expect.stringContaining(text);
    expectRefused(world, () => put(world, { ...shape, ...change }, [0, 0, 0], FIXED), {
      code: "INVALID_SHAPE",
      message,
    });
  });

  test("cannot be dynamic", async () => {
    const world = await emptyWorld();
    expectRefused(world, () => put(world, shape, [0, 0, 0]), { code: "INVALID_SHAPE" });
  });
});

describe("flat lists and typed arrays", () => {
  const mesh = gridMesh(2, 1);
  const flat = {
    kind: "mesh",
    vertices: Float32Array.from(mesh.vertices.flat()),
    triangles: Uint16Array.from(mesh.triangles.flat()),
  };

  test("give the same world as lists of triples, which later changes to them do not reach", async () => {
    const points = [
      [0, 0, 0],
      [1, 0, 0],
      [0, 1, 0],
      [0, 0, 1],
    ];
    const worlds = [await emptyWorld(), await emptyWorld()];
    const own = { ...flat, vertices: flat.vertices.slice() };
    for (const [index, world] of worlds.entries()) {
      put(world, index ? own : mesh, [0, 0, 0], FIXED);
      put(world, { kind: "hull", points: index ? points.flat() : points }, [0, 1, 0]);
      world.cloth.create({ shape: index ? own : mesh, position: [0, 3, 0] });
    }
    own.vertices.fill(9);
    for (const world of worlds) run(world, 5);
    expect(worlds[1].hash()).toBe(worlds[0].hash());
  });

  test("work in a scene, on threads too", async () => {
    const bodies = [
      {
        type: "fixed",
        colliders: [{ shape: flat }, { shape: heightfield(20, 1), position: [0, -1, 0] }],
      },
      { position: [5, 0, 0], colliders: [{ shape: sphere(0.5) }] },
    ];
    const batch = await open({ kind: "spatial", bodies }, { worlds: 4, threads: 2 });
    expectNear(coast(batch, 60).bodies[1].y, -0.5, 0.002);
    expect(batch.hash(3)).toBe(await stepAlone(batch.scene.source));

    async function stepAlone(source) {
      const alone = await open(source, { seed: 10 });
      coast(alone, 60);
      return alone.hash(0);
    }
  });

  test("are refused if they do not come in threes", async () => {
    const world = await emptyWorld();
    expectRefused(world, () => put(world, { ...flat, triangles: [0, 1, 2, 3] }, [0, 0, 0], FIXED), {
      message: expect.stringContaining("triangles: found 4 numbers; expected 3 for each item"),
    });
  });
});
