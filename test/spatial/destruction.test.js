import { beforeAll, describe, expect, test } from "vitest";
import { fracture, fromAxisAngle } from "worldfork/spatial";
import * as z from "zod";
import { damageSchema, debrisSchema } from "#lib/kinds/spatial/destruction/asset.js";
import { impactSchema, placementSchema } from "#lib/kinds/spatial/destruction/schema.js";
import { errorOf } from "../support/errors.js";
import { sum, times } from "../support/numbers.js";
import { expectEverySettingToCount } from "./settings.js";
import {
  box,
  emptyWorld,
  expectForksAgree,
  expectNear,
  expectRefused,
  flooredWorld,
  put,
  run,
  sphere,
} from "./support.js";

let wall;
/** Six cubes in a row along X, with bonds of health 10,000 at x = −2 … 2. */
let beam;
beforeAll(async () => {
  wall = await fracture(box(4, 2.4, 0.3), { pattern: { kind: "uniform", count: 60 }, anchor: {} });
  beam = await fracture(box(6, 1, 1), { pattern: { kind: "grid", cells: [6, 1, 1] } });
});

async function standing(changes = {}) {
  const { world } = await flooredWorld();
  const handle = world.destructibles.create({
    asset: { ...wall, ...changes },
    position: [0, 1.2, 0],
  });
  return { world, handle, all: world.destructibles };
}

const shoot = (world, mass) =>
  put(world, sphere(0.25), [0, 1.4, -2], { velocity: [0, 0, 30] }, { mass });
const momentumZ = (world, bodies) =>
  sum(bodies.map((body) => world.bodies.mass(body) * world.bodies.velocity(body)[2]));
const eventsOf = (events, type) => events.filter((event) => event.type === type);
const BLAST = { point: [0, 1.4, 0], radius: 1.25, damage: 5000 };

describe("damage", () => {
  test("falls off with the square of the distance", async () => {
    const { destructibles: all } = await emptyWorld();
    const handle = all.create({ asset: beam, position: [0, 5, 0] });
    all.damage(handle, { point: [0, 5, 0], radius: 2, damage: 4000 });
    expectNear([...all.bondHealth(handle)], [10_000, 7000, 6000, 7000, 10_000], 1e-2);
  });

  test("spreads along the bonds, down to 2%", async () => {
    const { destructibles: all } = await emptyWorld();
    const handle = all.create({ asset: beam });
    all.damage(handle, { point: [-2.9, 0, 0], radius: 0.1, damage: 1000, graph_decay: 0.3 });
    expectNear([...all.bondHealth(handle)], [9700, 9910, 9973, 10_000, 10_000], 1e-2);
    expect(all.damage(handle, { point: [-9, 0, 0], damage: 1e9, graph_decay: 0.9 }).bonds).toBe(0);
  });

  test("of 5000 breaks about half of a wall's bonds, and frees all that lost its anchor", async () => {
    const { world, handle, all } = await standing();
    const { bonds, pieces } = all.damage(handle, BLAST);
    expectNear(bonds / wall.bonds.length, 90 / 177, 0.05);
    expectNear(pieces.length, 18, 3);
    const events = world.drainEvents();
    expect(eventsOf(events, "bondBroken")).toHaveLength(bonds);
    expect(eventsOf(events, "piecesDetached").map(({ body }) => body)).toEqual(pieces);

    const health = all.bondHealth(handle);
    const held = new Set(wall.anchors);
    for (const chunk of held) {
      for (const [i, { a, b }] of wall.bonds.entries())
        if (health[i] > 0 && (a === chunk || b === chunk)) held.add(a).add(b);
    }
    const loose = all.debris(handle).flatMap(({ chunks }) => chunks);
    expect(loose.toSorted()).toEqual(
      [...wall.chunks.keys()].filter((chunk) => !held.has(chunk)).sort(),
    );
    expectNear(
      sum([all.body(handle), ...pieces].map((body) => world.bodies.mass(body))),
      5760,
      0.01,
    );
    for (const [index, { centroid }] of wall.chunks.entries()) {
      const [x, y, z] = centroid;
      expectNear(all.chunkPose(handle, index).position, [x, y + 1.2, z], 1e-6);
      expectNear(
        [...all.chunkPoses(handle).subarray(8 * index, 8 * index + 8)],
        [x, y + 1.2, z, 0, 0, 0, 1, 1],
        1e-6,
      );
    }
  });

  test("gives the pieces the impulse of the impact", async () => {
    const { world, handle, all } = await standing();
    const { pieces } = all.damage(handle, { ...BLAST, impulse: [0, 0, 900] });
    expectNear(momentumZ(world, pieces), 900, 0.01);
  });

  test("leaves each part of a spinning body with the motion that it had", async () => {
    const world = await emptyWorld({ gravity: [0, 0, 0] });
    const handle = world.destructibles.create({
      asset: beam,
      velocity: [1, 0, 0],
      angular_velocity: [0, 0, 2],
    });
    const [piece] = world.destructibles.damage(handle, {
      point: [1, 0, 0],
      radius: 0.5,
      damage: 1e5,
    }).pieces;
    expectNear(world.bodies.velocity(piece), [1, 4, 0], 1e-4);
    expectNear(world.bodies.angularVelocity(piece), [0, 0, 2], 1e-6);
    expectNear(world.bodies.velocity(world.destructibles.body(handle)), [1, -2, 0], 1e-4);
    expect(
      world.destructibles.damage(handle, { point: [2, 0, 0], radius: 0.5, damage: 1e5 }).pieces,
    ).toHaveLength(1);
  });
});

describe("a contact", () => {
  test("with a 60 kg ball at 30 m/s cracks the wall, which stands", async () => {
    const { world, handle, all } = await standing();
    run(world, 30);
    expect(all.brokenBonds(handle)).toBe(0);
    shoot(world, 60);
    run(world, 60);
    expectNear(all.brokenBonds(handle), 9, 3);
  });

  test("with a ball of three tonnes lets it through, with no gain of momentum", async () => {
    const { world, handle, all } = await standing();
    const ball = shoot(world, 3000);
    run(world, 8);
    const moving = [ball, ...all.debris(handle).map(({ body }) => body)];
    expect(momentumZ(world, moving)).toBeLessThan(90_000);
    run(world, 40);
    // Half the wall, and the ball's radius.
    expect(world.bodies.position(ball)[2]).toBeGreaterThan(0.15 + 0.25);
  });
});

describe("a block of 54 tonnes", () => {
  const COUNT = { pattern: { kind: "uniform", count: 20 } };
  const SLAB = { shape: box(40, 1, 40), position: [0, -0.5, 0] };
  const MESH = {
    kind: "mesh",
    vertices: [-20, 20].flatMap((x) => [-20, 20].map((z) => [x, 0, z])),
    triangles: [
      [0, 1, 2],
      [1, 3, 2],
    ],
  };
  let block;
  beforeAll(async () => {
    block = await fracture(box(3), COUNT);
  });

  /** The broken bonds of a stack of blocks, each `gap` above the last, after 45 steps. */
  async function broken({ physics, ground, asset, count = 1, gap = 0, slope = 0, prepare }) {
    const world = await emptyWorld(physics);
    const rotation = fromAxisAngle([0, 0, 1], slope);
    const floor = world.bodies.create({ type: "fixed", rotation, colliders: [SLAB], ...ground });
    const handles = times(count, (level) => {
      const height = (level + 1) * (3 + gap) - 1.5;
      const position = [-height * Math.sin(slope), height * Math.cos(slope), 0];
      return world.destructibles.create({ asset: { ...block, ...asset }, position, rotation });
    });
    prepare?.(world, floor);
    run(world, 45);
    return sum(handles.map((handle) => world.destructibles.brokenBonds(handle)));
  }

  test.each(
    Object.entries({
      "on a box": {},
      "on a mesh": { ground: { colliders: [{ shape: MESH }] } },
      "on a slope": { slope: 0.4 },
      "in a stack that settles by a centimetre": { count: 3, gap: 0.01 },
      "at fifty times the density": { asset: { density: 1e5 }, gap: 0.01 },
      "at thirty times the gravity": { physics: { gravity: [0, -300, 0] }, gap: 0.01 },
      "with long steps": { physics: { dt: 0.1 }, gap: 0.01 },
      "with short steps": { physics: { dt: 0.002 }, gap: 0.01 },
      "on a lift": {
        ground: { type: "kinematic" },
        count: 2,
        prepare: (world, body) => world.platforms.create({ body, travel: [0, 4, 0] }),
      },
      "under a load of 1000 tonnes": {
        prepare: (world) => put(world, box(2), [0, 4, 0], {}, { mass: 1e6 }),
      },
    }),
  )("stays whole %s", async (_, setup) => expect(await broken(setup)).toBe(0));

  test.each(
    Object.entries({
      "a fall of a metre": { gap: 1 },
      "a fall onto a mesh": { gap: 1, ground: { colliders: [{ shape: MESH }] } },
      "a ball": { prepare: (world) => shoot(world, 600) },
      "a slow press": {
        prepare: (world) =>
          put(world, box(2), [0, 4, 0], { type: "kinematic", velocity: [0, -0.3, 0] }),
      },
    }),
  )("is damaged by %s", async (_, setup) => expect(await broken(setup)).toBeGreaterThan(0));

  test("bears its own debris, which stays where it came loose", async () => {
    const { world } = await flooredWorld();
    const all = world.destructibles;
    const asset = await fracture(box(3), { ...COUNT, anchor: {} });
    const handle = all.create({ asset, position: [0, 1.5, 0] });
    const { pieces } = all.damage(handle, { point: [0, 1.5, 0], radius: 1.5, damage: 1e9 });
    const health = all.bondHealth(handle);
    run(world, 10, () => {
      for (const piece of pieces) expectNear(world.bodies.velocity(piece), [0, 0, 0], 0.5);
    });
    expect([pieces.length > 0, all.bondHealth(handle)]).toEqual([true, health]);
  });
});

describe("debris", () => {
  test("keeps to its budget, fades, and is all gone after its lifetime", async () => {
    const { world, handle, all } = await standing({
      debris: { max_active: 10, lifetime: 2, fade_time: 0.5 },
    });
    expect(all.shatter(handle)).toMatchObject({ bonds: wall.bonds.length, pieces: { length: 10 } });
    expect(all.body(handle)).toBeUndefined();
    const fades = [];
    run(world, 121, () => {
      expect(all.debris(handle).length).toBeLessThanOrEqual(10);
      fades.push(...all.debris(handle).map(({ fade }) => fade));
    });
    expect([fades[0], fades.at(-1) < 0.07]).toEqual([1, true]);
    const events = world.drainEvents();
    expect(
      ["debrisRecycled", "debrisExpired"].map((type) => eventsOf(events, type).length),
    ).toEqual([50, 10]);
    expect([
      world.bodies.all().length,
      all.chunkPose(handle, 0),
      sum(all.chunkPoses(handle)),
    ]).toEqual([1, undefined, 0]);
  });

  test("belongs to its structure, and goes with it", async () => {
    const { world, handle, all } = await standing();
    const [piece] = all.damage(handle, BLAST).pieces;
    expect(errorOf(() => world.bodies.remove(piece)).message).toMatch(/part of destructible/);
    all.remove(handle);
    world.step();
    expect([world.bodies.all().length, errorOf(() => all.shatter(handle)).code]).toEqual([
      1,
      "STALE_HANDLE",
    ]);
  });
});

test("a fork or a file taken in the midst of a collapse goes on to the same bits", async () => {
  const { world, handle, all } = await standing();
  shoot(world, 1000);
  run(world, 6);
  all.damage(handle, { ...BLAST, point: [1, 1, 0], radial_impulse: 2000 });
  await expectForksAgree(world, 40);
});

test("a broken asset is refused by its path, and changes nothing", async () => {
  const world = await emptyWorld();
  const create = () => world.destructibles.create({ asset: { ...beam, anchors: [6] } });
  expectRefused(world, create, { code: "INVALID_ASSET", path: "asset.anchors[0]" });
});

test("every setting changes what happens", { tags: "slow" }, async () => {
  const small = await fracture(box(2, 2, 0.2), {
    pattern: { kind: "grid", cells: [4, 4, 1] },
    anchor: {},
  });
  const schema = z.object({
    damage: damageSchema,
    debris: debrisSchema,
    impact: impactSchema,
    place: placementSchema,
  });
  const description = {
    damage: {},
    debris: { lifetime: 1.9, max_active: 4 },
    impact: { point: [8, 0.6, 0], radius: 1.3, damage: 20_000, graph_decay: 0.4 },
    place: { position: [8, 0.6, 0] },
  };
  async function outcome({ damage, debris, impact, place }) {
    const { world } = await flooredWorld({ quality: "fast" });
    const all = world.destructibles;
    const handles = [
      all.create({ asset: { ...small, damage, debris }, position: [0, 1, 0] }),
      all.create({ asset: { ...beam, debris }, ...place }),
      all.create({ asset: { ...beam, debris }, position: [0, 0.5, -9] }),
    ];
    shoot(world, 400);
    all.damage(handles[1], impact);
    all.shatter(handles[2]);
    const seen = [];
    run(
      world,
      70,
      (step) =>
        step % 23 === 0 &&
        seen.push(handles.map((handle) => [all.chunkPoses(handle), all.bondHealth(handle)])),
    );
    return seen;
  }
  await expectEverySettingToCount(schema, description, outcome, {
    "place.layers": { filter: 0 },
    "place.rotation": [0, 1, 0, 9],
  });
});
