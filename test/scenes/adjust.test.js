import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { adjustScene, agentCatalogue, loadScene, presetSource, readAdjustments } from "worldfork";
import { errorOf } from "../support/errors.js";
import { times } from "../support/numbers.js";
import { presetsOf } from "../support/worlds.js";
import { sceneWith, square, VEHICLE } from "./helpers.js";

const PRESETS = presetsOf("arena");

/** Written as people do, with inheritance, quotes, nulls and keys of their own. */
const HANDMADE = {
  task: "harvest",
  notes: { mine: true },
  environment: null,
  agent_types: {
    ore: { physics: { cargo: true, radius: "1.5", mass: 0.02, inertia: 1 } },
    old: { physics: { controlled: true, angle: 1, actuator: { kind: "holonomic" } } },
    heir: { extends: "old", physics: null },
  },
  bodies: [
    { agent_type: "old", position: [10, 10], tag: "leader" },
    { agent_type: "ore", position: [20, 1.6] },
    { agent_type: "heir", position: [14, 10], mass: 3 },
    { controlled: "true", position: [18, 10] },
    { agent_type: "ore", position: [30, 20] },
  ],
  tethers: [
    { b: "4", automatic: true, tag: "line" },
    { a: 2, b: 1 },
    { a: 3, b: 4 },
    { a: 1, b: 4 },
  ],
  formation_pairs: [
    { a: 0, b: 2, distance: 4 },
    { a: 3, b: 0, distance: 8 },
  ],
};

/** Bodies from index `first` on keep clear of the walls and of all others. */
function expectClear({ spec, walls }, first) {
  spec.bodies.forEach(({ start, radius }, index) => {
    if (index < first) return;
    expect(walls.distance([start.x, start.y])).toBeGreaterThanOrEqual(radius);
    const gaps = spec.bodies
      .slice(0, index)
      .map(
        (other) =>
          Math.hypot(other.start.x - start.x, other.start.y - start.y) - other.radius - radius,
      );
    expect(Math.min(...gaps)).toBeGreaterThan(-1e-9);
  });
}

describe("adjustScene", () => {
  test("gives a valid scene that reads back as asked, after any changes", {
    tags: "slow",
  }, async () => {
    const changes = fc.record(
      {
        vehicleType: fc.constantFrom(...Object.keys(agentCatalogue())),
        vehicleCount: fc.integer({ min: 1, max: 40 }),
        rockSize: fc.double({ min: 0.1, max: 2, noNaN: true }),
        rockWeight: fc.double({ min: 0.01, max: 10, noNaN: true }),
        rockCount: fc.integer({ min: 1, max: 8 }),
        flight: fc.constantFrom("auto", "on", "off"),
      },
      { requiredKeys: [] },
    );
    const sources = fc.constantFrom(
      HANDMADE,
      { bodies: [{ position: [5, 5] }] },
      ...PRESETS.map(presetSource),
    );
    const property = fc.asyncProperty(
      sources,
      fc.array(changes, { minLength: 1, maxLength: 3 }),
      async (first, steps) => {
        let source = first;
        for (const step of steps) {
          const before = JSON.stringify(source);
          const result = adjustScene(source, step);
          expect(JSON.stringify(source)).toBe(before);
          const { vehicleType, ...rest } = step;
          const read = readAdjustments(result);
          expect(read).toMatchObject(rest);
          if (vehicleType && read.vehicleCount > 0) expect(read.vehicleType).toBe(vehicleType);
          expect(adjustScene(result, read)).toEqual(result);
          expect(result.notes).toEqual(first.notes);
          source = result;
        }
        await loadScene(source);
      },
    );
    await fc.assert(property, { seed: 5, numRuns: 50 });
  });

  test.each(PRESETS)("finds clear space for 128 vehicles in %s", async (name) => {
    const source = presetSource(name);
    const scene = await loadScene(adjustScene(source, { vehicleCount: 128 }));
    expect(scene.agents).toHaveLength(128);
    expect(scene.source.bodies.slice(0, source.bodies.length)).toEqual(source.bodies);
    expectClear(scene, source.bodies.length);
  });

  test("gives new vehicles loose hooks, and spreads new rocks outside the bases", async () => {
    const scene = await loadScene(
      adjustScene(presetSource("mining"), { vehicleCount: 3, rockCount: 20 }),
    );
    expect(scene.source.tethers.map(({ a, b }) => [a, b])).toEqual([
      [0, 2],
      [1, 2],
      [22, -1],
    ]);
    expectClear(scene, 3);
    const [{ position, radius }] = scene.spec.bases;
    for (const { start } of scene.spec.bodies.filter((body) => body.cargo)) {
      expect(Math.hypot(start.x - position[0], start.y - position[1])).toBeGreaterThan(radius);
    }
  });

  test("renumbers tethers and pairs when bodies go", () => {
    const fewer = adjustScene(HANDMADE, { vehicleCount: 2 });
    expect(fewer.tethers).toEqual([
      { a: 0, b: 3, automatic: true, tag: "line" },
      { a: 2, b: 1 },
      { a: 1, b: 3 },
    ]);
    expect(fewer.formation_pairs).toEqual([{ a: 0, b: 2, distance: 4 }]);
    const { tethers } = adjustScene(HANDMADE, { rockCount: 1 });
    expect(tethers.map(({ a, b }) => [a, b])).toEqual([
      [0, -1],
      [2, 1],
    ]);
  });

  test("replaces a fleet's physics, and keeps its places", async () => {
    expect(readAdjustments(HANDMADE).vehicleType).toBeUndefined();
    const source = adjustScene(HANDMADE, { ...readAdjustments(HANDMADE), vehicleType: "drone" });
    expect(source.bodies[0]).toEqual({
      agent_type: "drone",
      position: [10, 10],
      angle: 1,
      tag: "leader",
    });
    const { spec } = await loadScene(source);
    expect(spec.vehicles.map(({ body }) => spec.bodies[body].mass)).toEqual([0.7, 0.7, 0.7]);
    expect(spec.flight).toBe(true);
  });

  test("scales rocks from their first size, and lifts one that outgrows its spot", async () => {
    const source = presetSource("harvest");
    const large = adjustScene(source, { rockSize: 2, rockWeight: 10 });
    const [before, after] = await Promise.all([source, large].map((json) => loadScene(json)));
    expect(after.spec.bodies[1].radius).toBeCloseTo(2 * before.spec.bodies[1].radius, 9);
    expect(after.spec.bodies[1].mass).toBeCloseTo(10 * before.spec.bodies[1].mass, 9);
    expectClear(after, 1);
    const { vertices, mass } = source.bodies[1];
    expect(adjustScene(large, { rockSize: 1, rockWeight: 1 }).bodies[1]).toMatchObject({
      vertices,
      mass,
    });
  });

  test("sets multipliers for one type alone", async () => {
    const source = adjustScene(HANDMADE, {
      actionMultipliers: { old: { force_y: 2 }, "": { thrust: 0 } },
    });
    const { channels } = await loadScene(source);
    expect(channels.map((channel) => channel.high)).toEqual([1, 2, 1, 1, 1, 1, 0, 1]);
    expect(readAdjustments(source).actionMultipliers.old).toEqual({
      force_x: 1,
      force_y: 2,
      torque: 1,
    });
  });

  test("needs no plugin for a scene that uses one", () => {
    const source = { bodies: [{ ...VEHICLE, actuator: { kind: "sail", area: 3 } }] };
    const { bodies } = adjustScene(source, { vehicleCount: 2 });
    expect(bodies.map((body) => body.actuator)).toEqual(
      times(2, () => ({ kind: "sail", area: 3 })),
    );
  });

  test.each([
    [{ vehicleCount: 129 }, "INVALID_ARGUMENT", "from 1 to 128"],
    [{ vehicles: 2 }, "INVALID_ARGUMENT", '"vehicle'],
    [{ vehicleType: "cart" }, "NOT_FOUND", '"kart"'],
    [{ actionMultipliers: { "": { trust: 2 } } }, "NOT_FOUND", '"thrust"'],
    [{ actionMultipliers: { kart: {} } }, "NOT_FOUND", '"kart"'],
    [{ vehicleCount: 50 }, "LIMIT_EXCEEDED", "no clear space"],
  ])("refuses %j", (changes, code, message) => {
    const error = errorOf(() => adjustScene(sceneWith({ boundary: square(8, 8, 4) }), changes));
    expect(error).toMatchObject({ code, message: expect.stringContaining(message) });
  });

  test("refuses a scene that is not valid", () => {
    expect(errorOf(() => adjustScene({ bodies: [] }, {})).code).toBe("INVALID_SCENE");
  });
});
