import { describe, expect, test } from "vitest";
import { loadScene } from "worldfork";
import { points, times } from "../support/numbers.js";
import { errorsOf, near, sceneWith, specOf, square, star, VEHICLE } from "./helpers.js";

const bodyOf = async (keys) => (await specOf({ bodies: [{ ...VEHICLE, ...keys }] })).bodies[0];
const ROCK = { position: [13, 14], radius: 1, cargo: true };

describe("bodies", () => {
  test("take radius and inertia from a polygon of either winding", async () => {
    const vertices = points("-2,-1 -2,1 0,1 2,1 2,-1 -2,-1");
    const body = await bodyOf({ vertices, mass: 3, radius: 9 });
    expect(body.vertices).toEqual([
      [2, -1],
      [2, 1],
      [-2, 1],
      [-2, -1],
    ]);
    expect([body.radius, body.inertia]).toEqual(near([Math.sqrt(5), (3 * (16 + 4)) / 12]));
  });

  test.each([
    ["bends inwards at [0, 0.5]", points("-1,-1 1,-1 1,1 0,0.5 -1,1")],
    ["crosses itself", [0, 2, 4, 1, 3].map((index) => star([0, 0], [1, 1, 1, 1, 1])[index])],
    ["encloses no area", points("0,0 1,0 0.5,0.00001")],
    ["two points meet", points("0,0 1,0 1,0.00001 0,1")],
    ["found a radius of", square(-0.003, -0.003, 0.006)],
    [
      "found 33 points",
      star(
        [0, 0],
        times(33, () => 1),
      ),
    ],
  ])("refuse a polygon: %s", async (message, vertices) => {
    const errors = await errorsOf({ bodies: [{ ...VEHICLE, vertices }] });
    expect(errors).toEqual([expect.stringContaining(`bodies[0].vertices: ${message}`)]);
  });

  test("start within the speed limit, with the angle wrapped", async () => {
    const scene = await loadScene({ bodies: [{ ...VEHICLE, velocity: [3e6, -4e6], angle: 7 }] });
    const { vx, vy, angle } = scene.spec.bodies[0].start;
    expect([vx, vy, angle]).toEqual(near([600, -800, 7 - 2 * Math.PI]));
    expect(scene.warnings.map((warning) => warning.path)).toEqual(["bodies[0].velocity"]);
  });

  test("turn flight mode on if a vehicle can fly and the scene does not say", async () => {
    const flier = { ...VEHICLE, flight_capable: true };
    expect((await specOf({ bodies: [flier] })).downwardGravity).toBe(9.81);
    expect((await specOf({ bodies: [flier], environment: { flight: false } })).flight).toBe(false);
    expect((await specOf({ bodies: [VEHICLE, { ...ROCK, flight_capable: true }] })).flight).toBe(
      false,
    );
  });

  test("have channels with float32 bounds, scaled by their multipliers", async () => {
    const thrusters = [{ direction: [3e-200, 4e-200] }, { reversible: true }];
    const { vehicles } = await specOf({
      bodies: [
        {
          ...VEHICLE,
          actuator: { kind: "kart", action_multipliers: { throttle: 0.1, steering: 0 } },
        },
        ROCK,
        { ...VEHICLE, actuator: { kind: "thrusters", thrusters } },
      ],
    });
    expect(vehicles.flatMap((vehicle) => vehicle.channels.map(Object.values))).toEqual([
      ["throttle", -Math.fround(0.1), Math.fround(0.1)],
      ["steering", 0, 0],
      ["brake", 0, 1],
      ["thruster_0", 0, 1],
      ["thruster_1", -1, 1],
    ]);
    expect(vehicles[1].body).toBe(2);
    expect(vehicles[1].actuator.thrusters[0].direction).toEqual(near([0.6, 0.8]));
  });
});

describe("agent types", () => {
  test("give way key by key, with the actuator replaced whole and the looks merged", async () => {
    const { spec, looks } = await loadScene({
      agent_types: {
        child: {
          extends: "parent",
          physics: { drag: 2, actuator: { kind: "kart" } },
          visual: { scale: 2 },
        },
        parent: {
          label: "Parent",
          physics: {
            controlled: true,
            mass: 5,
            drag: 1,
            friction: 1,
            actuator: { kind: "kart", wheelbase: 3 },
          },
          visual: { model: "drone", color: "#123" },
        },
      },
      bodies: [
        {
          agent_type: "child",
          position: [5, 5],
          friction: 0,
          mass: null,
          visual: { color: "#abc" },
        },
      ],
    });
    expect(spec.bodies[0]).toMatchObject({ mass: 5, drag: 2, friction: 0 });
    expect(spec.vehicles[0].actuator.wheelbase).toBe(1);
    expect(looks.bodies[0]).toMatchObject({
      agentType: "child",
      label: "child",
      visual: { model: "drone", color: "#abc", scale: 2 },
    });
  });

  test("are checked for cycles and unknown parents, even if unused", async () => {
    const agent_types = {
      a: { extends: "b" },
      b: { extends: "a" },
      kart: {},
      c: { extends: "cart" },
    };
    expect(await errorsOf({ agent_types })).toEqual([
      expect.stringContaining('agent_types.b.extends: found the cycle "a" → "b" → "a"'),
      expect.stringMatching(/^agent_types.c.extends: found "cart".*"kart"/),
    ]);
  });

  test("have an inherited error reported once, where it is written", async () => {
    const errors = await errorsOf({
      agent_types: { "my base": { physics: { position: [99, 1] } }, heir: { extends: "my base" } },
      bodies: times(3, () => ({ agent_type: "heir" })),
    });
    expect(errors).toEqual([expect.stringContaining('agent_types["my base"].physics.position: ')]);
  });
});

describe("tethers and formation pairs", () => {
  test("rest at their starting length unless they say otherwise", async () => {
    const { tethers } = await specOf({
      bodies: [VEHICLE, ROCK],
      tethers: [{ b: 1 }, {}, { b: 1, rest_length: 7 }],
    });
    expect(tethers.map((tether) => tether.restLength)).toEqual([5, 2, 7]);
    expect(tethers[1]).toMatchObject({
      a: 0,
      b: -1,
      stiffness: 25,
      damping: 6,
      breakForce: 500,
      hookRange: 2,
    });
  });

  test("must join distinct bodies that exist, and pairs only vehicles, once", async () => {
    const errors = await errorsOf({
      bodies: [VEHICLE, VEHICLE, ROCK],
      tethers: [{ a: 3 }, { a: 1, b: 1 }],
      formation_pairs: [
        [0, 1],
        [1, 0],
        [0, 2],
        [1, 1],
      ].map(([a, b]) => ({ a, b, distance: 2 })),
    });
    expect(errors.map((error) => error.split(":")[0])).toEqual([
      "tethers[0].a",
      "tethers[1].b",
      "formation_pairs[1]",
      "formation_pairs[2].b",
      "formation_pairs[3].b",
    ]);
  });
});

describe("hooks", () => {
  const harvest = (keys) => specOf({ task: "harvest", tethers: [{}], ...keys });
  const placeOf = ({ start }) => [start.x, start.y];

  test("trail behind on the plane, and move with their vehicle", async () => {
    const { bodies } = await harvest({
      bodies: [{ ...VEHICLE, velocity: [1, 0], omega: 2 }],
      hook_mass: 2,
    });
    expect(bodies[1]).toMatchObject({ radius: 0.2, mass: 2, inertia: near(0.04), cargo: false });
    expect(bodies[1].start).toMatchObject({ x: 7, y: 10, vx: 1, vy: -6 });
  });

  test("hang below the tail in flight", async () => {
    const { bodies } = await harvest({
      environment: { flight: true },
      tethers: [{ rest_length: 4 }],
    });
    expect(placeOf(bodies[1])).toEqual([9.5, 6]);
  });

  test("start on the rim of a rock that they hold, after all written bodies and tethers", async () => {
    const { bodies, tethers } = await harvest({
      bodies: [VEHICLE, ROCK],
      tethers: [
        { a: 1, b: 0 },
        { b: 1, stiffness: 9, automatic: true },
      ],
    });
    expect(placeOf(bodies[2])).toEqual(near([13 - 0.6 * 1.2, 14 - 0.8 * 1.2]));
    expect(tethers).toMatchObject([
      { a: 1, b: 0, restLength: 5, cable: false, hangsFrom: -1 },
      { a: 2, b: 1, restLength: 1.2, stiffness: 9, automatic: true, cable: false, hangsFrom: 2 },
      { a: 0, b: 2, restLength: 2.5, stiffness: 9, automatic: false, cable: true, hangsFrom: -1 },
    ]);
  });

  test.each([2, 3.0005])(
    "start at a vehicle at x = %d, where they would meet a wall",
    async (x) => {
      const { bodies } = await harvest({ bodies: [{ ...VEHICLE, position: [x, 10] }] });
      expect(placeOf(bodies[1])).toEqual([x, 10]);
    },
  );

  test("exist only in harvest, and have looks of their own", async () => {
    expect((await harvest({ task: "forage" })).bodies).toHaveLength(1);
    expect((await harvest({ legacy_hook_layout: true })).bodies).toHaveLength(1);
    const { looks } = await loadScene(sceneWith({ task: "harvest", tethers: [{}] }));
    expect(looks.bodies.map((body) => body.role)).toEqual(["vehicle", "hook"]);
  });
});
