import { describe, expect, test } from "vitest";
import { points } from "../support/numbers.js";
import { quarry, yard } from "../support/scenes.js";
import { actionSource, coast, open } from "../support/worlds.js";

const pilot = { controlled: true, drag: 0 };
const rock = { cargo: true, drag: 0 };

/** Coasts, and returns the reward term by term. */
function earn(batch, frames) {
  const { terms } = batch.step(new Float32Array(batch.scene.channels.length), frames);
  return Object.fromEntries(batch.scene.rewardTerms.map((name, i) => [name, terms[i]]));
}

describe("rocks", () => {
  // The rock drifts along y = 20 at 6 m/s, through a base that spans x = 28 to 32.
  const scene = (rockFields, fields) => ({
    bases: [{ position: [30, 20], radius: 2 }],
    bodies: [
      { ...pilot, position: [5, 5] },
      { ...rock, position: [27.05, 20], velocity: [6, 0], ...rockFields },
    ],
    ...fields,
  });

  test("one that reaches a base is delivered once, and leaves play", async () => {
    const batch = await open(scene());
    expect(earn(batch, 9).delivery).toBe(0);
    expect(earn(batch, 1).delivery).toBe(100);
    const { metrics, status, bodies } = coast(batch, 100);
    expect([metrics.deliveries, status[1]]).toEqual([1, "gone"]);
    expect(bodies[1].x).toBeCloseTo(28.05, 3);
  });

  test("a kept one counts in the inner half, and is locked until it is out again", async () => {
    const batch = await open(scene({}, { keep_delivered_rocks: true }));
    expect(coast(batch, 19).metrics.deliveries).toBe(0);
    expect(coast(batch, 1)).toMatchObject({
      metrics: { deliveries: 1 },
      status: ["free", "locked"],
    });
    expect(coast(batch, 29).status[1]).toBe("locked");
    expect(coast(batch, 1)).toMatchObject({ metrics: { deliveries: 1 }, status: ["free", "free"] });
  });

  test("one that respawns comes back at rest, clear of walls, bases and bodies", async () => {
    const holes = [points("40,5 60,5 60,40 40,40")];
    const batch = await open(scene({ respawn: true, radius: 3, angle: 1, omega: 2 }, { holes }), {
      worlds: 200,
    });
    coast(batch, 10);
    for (let world = 0; world < 200; world++) {
      const { x, y, ...motion } = batch.inspect(world).bodies[1];
      expect(motion).toEqual({ vx: 0, vy: 0, angle: 1, omega: 0 });
      expect(batch.scene.walls.contains([x, y])).toBe(true);
      expect(batch.scene.walls.distance([x, y])).toBeGreaterThan(2.999);
      expect(Math.hypot(x - 30, y - 20)).toBeGreaterThan(4.999);
      expect(Math.hypot(x - 5, y - 5)).toBeGreaterThan(3.499);
    }
  });

  test("delivery lets go of the rock, and towing it pays by the metre", async () => {
    const tethers = [{ a: 0, b: 1, stiffness: 0, damping: 0 }];
    const batch = await open(scene({}, { tethers }));
    expect(earn(batch, 30).hooked_rock_distance).toBeCloseTo(1, 3);
    expect(batch.inspect(0).tethers[0].b).toBe(-1);
  });

  test("a hook catches the nearest rock in range, and harvest pays for the catch", async () => {
    const batch = await open({
      task: "harvest",
      bodies: [
        { ...pilot, position: [20, 20] },
        { ...rock, position: [17, 21.8] },
        { ...rock, position: [17, 18.5] },
      ],
      bases: [{ position: [60, 40] }],
      tethers: [{ a: 0, automatic: true }],
    });
    expect(earn(batch, 5).catch).toBe(10);
    expect(batch.inspect(0).tethers[0]).toEqual({ a: 3, b: 2, restLength: 1.5 });
  });
});

describe("penalties and death", () => {
  const atWall = (physics) => ({
    physics,
    bodies: [{ ...pilot, position: [62.95, 20], velocity: [6, 0] }],
  });
  const atBody = (physics, controlled = true) => ({
    physics,
    bodies: [
      { controlled, drag: 0, position: [20, 20], velocity: [6, 0] },
      { position: [21.56, 20] },
      { ...pilot, position: [5, 5] },
    ],
  });

  test("a bounce off a wall costs one wall frame, and one off a body one collision", async () => {
    expect(earn(await open(atWall()), 30)).toMatchObject({ wall_collision: -100, collision: 0 });
    expect(earn(await open(atBody()), 30)).toMatchObject({ wall_collision: 0, collision: -2 });
  });

  test.each([
    ["wall", atWall({ lethal_walls: true })],
    ["body", atBody({ lethal_bodies: true })],
  ])("a lethal %s ends the world after that frame, for good", async (_, source) => {
    const batch = await open(source);
    const idle = new Float32Array(batch.scene.channels.length);
    const { frames, terminal, contacts } = batch.step(idle, 30);
    expect([frames[0], terminal[0], contacts[0]]).toEqual([6, 1, 1]);
    const hash = batch.hash(0);
    expect(batch.step(idle, 30)).toMatchObject({
      frames: { 0: 0 },
      reward: { 0: 0 },
      terminal: { 0: 1 },
    });
    expect(batch.hash(0)).toBe(hash);
  });

  test("contacts between passive bodies count for nothing and kill nobody", async () => {
    const batch = await open(atBody({ lethal_bodies: true }, false));
    expect(batch.step([0, 0], 30)).toMatchObject({ terminal: { 0: 0 }, contacts: { 0: 0 } });
    expect(batch.inspect(0).bodies[1].vx).toBeGreaterThan(1);
  });
});

test("progress is the distance gained on the target, with no jump when the target changes", async () => {
  const batch = await open({
    bodies: [{ ...pilot, position: [10, 20], velocity: [6, 0] }],
    gates: [{ position: [14, 20] }, { position: [50, 20] }],
  });
  const { progress, gate, distance_squared } = earn(batch, 60);
  expect(progress).toBeCloseTo(6, 3);
  expect(gate).toBe(30);
  expect(distance_squared).toBeCloseTo(60 * 0.1 ** 2, 3);
});

test("a pickup returns after its time, somewhere else in free space", async () => {
  const batch = await open({
    respawn_seconds: 0.5,
    bodies: [{ ...pilot, position: [9, 9] }],
    pickups: [{ position: [9, 9] }],
  });
  expect(earn(batch, 1).pickup).toBe(10);
  expect(coast(batch, 28).pickups[0]).toMatchObject({ x: 9, y: 9 });
  const [{ x, y, timer }] = coast(batch, 3).pickups;
  expect([timer, x === 9, batch.scene.walls.contains([x, y])]).toEqual([0, false, true]);
});

test.each([quarry, yard])("the terms of $name add up to its reward", async (source) => {
  const batch = await open(source, { worlds: 8 });
  const { reward, terms } = batch.step(actionSource(batch.scene, 1)(8), 120);
  const count = batch.scene.rewardTerms.length;
  reward.forEach((total, world) => {
    const sum = terms.subarray(world * count, (world + 1) * count).reduce((a, b) => a + b);
    expect(sum / total).toBeCloseTo(1, 4);
  });
});
