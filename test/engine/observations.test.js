import { expect, test } from "vitest";
import { listPresets } from "worldfork";
import { quarry } from "../support/scenes.js";
import { actionSource, hashes, observed, open } from "../support/worlds.js";

const near = (values) => values.map((value) => expect.closeTo(value, 5));

const scene = {
  size: [40, 20],
  sensors: { rays: 4, range: 25, gates: 2, pickups: 2 },
  cargo: {},
  bodies: [
    { position: [10, 5], velocity: [2, 4], angle: Math.PI / 2, omega: 1, controlled: true },
    { position: [20, 10], cargo: true },
  ],
  tethers: [{ a: 0, b: 1, rest_length: 8 }],
  gates: [{ position: [10, 15] }, { position: [35, 5] }],
  pickups: [{ position: [30, 5] }, { position: [5, 5] }, { position: [10, 17.5] }],
  bases: [{ position: [15, 10] }],
  refineries: [{ position: [30, 15] }],
};

test("the state lists bodies, gate counters, tethers and tanks", async () => {
  expect([...(await open(scene)).observe()]).toEqual(
    near([0.25, 0.125, 0.1, 0.2, 0, 1, 0.1, 0.5, 0.25, 0, 0, 1, 0, 0, 0, 2, 0.2, 0, 0, 0.5, 0.25]),
  );
});

test("sensors are in the vehicle's own frame", async () => {
  const seen = observed(await open(scene, { observation: "sensors" }));
  const of = (name) =>
    Object.keys(seen)
      .filter((key) => key.startsWith(`vehicles[0].${name}`))
      .map((key) => seen[key]);
  expect(of("velocity")).toEqual(near([0.2, -0.1]));
  expect(of("rays")).toEqual(near([0.6, 0.4, 0.2, 1]));
  expect(of("gates")).toEqual(near([0.4, 0, 0, -1]));
  expect(of("pickups")).toEqual(near([0, 0.2, 1, 0.5, 0, 1]));
  expect(of("rock")).toEqual(near([0.2, -0.4, 1, 1]));
  expect(of("base")).toEqual(near([0.2, -0.2]));
  expect(of("refinery")).toEqual(near([0.4, -0.8]));
});

test("wall rays agree with the scene's own ray casts", async () => {
  const source = { ...quarry, sensors: { rays: 7, range: 12 } };
  const batch = await open(source, { worlds: 30, observation: "sensors" });
  batch.step(actionSource(batch.scene, 1)(30), 70);
  for (let world = 0; world < 30; world++) {
    const { x, y, angle } = batch.inspect(world).bodies[0];
    const seen = observed(batch, world);
    for (let ray = 0; ray < 7; ray++) {
      const turn = angle + (2 * Math.PI * ray) / 7;
      const hit = batch.scene.walls.raycast([x, y], [Math.cos(turn), Math.sin(turn)], 12);
      expect(12 * seen[`vehicles[0].rays[${ray}]`]).toBeCloseTo(hit?.distance ?? 12, 2);
    }
  }
});

test("observing changes nothing, fills `out`, and names each column once", async () => {
  for (const { name } of listPresets().filter(({ kind }) => kind === "arena")) {
    for (const observation of ["state", "sensors"]) {
      const batch = await open(name, { worlds: 5, observation });
      const before = hashes(batch);
      const out = new Float32Array(5 * new Set(batch.observationNames).size).fill(Number.NaN);
      expect(batch.observe(out)).toBe(out);
      expect(out.every(Number.isFinite)).toBe(true);
      expect(out.subarray((4 * out.length) / 5)).toEqual(out.subarray(0, out.length / 5));
      expect(hashes(batch)).toEqual(before);
    }
  }
});

test("jitter varies the start by seed, within its bounds and off the walls", async () => {
  const source = {
    start_jitter: { position: 2, angle: 0.3 },
    bodies: [{ position: [1, 10], controlled: true }],
  };
  const plain = await open(source, { worlds: 2, jitter: false });
  expect(plain.inspect(1).bodies[0]).toMatchObject({ x: 1, y: 10, angle: 0 });

  const batch = await open(source, { worlds: 100, jitter: true });
  const poses = hashes(batch).map((_, world) => batch.inspect(world).bodies[0]);
  expect(new Set(poses.map(({ y }) => y)).size).toBe(100);
  for (const { x, y, angle } of poses) {
    expect(Math.max(Math.abs(x - 1), Math.abs(y - 10))).toBeLessThanOrEqual(2);
    expect(Math.abs(angle)).toBeLessThanOrEqual(0.3);
    expect(x).toBeGreaterThanOrEqual(0.5);
  }
  batch.reset(7 + 42, 0);
  expect(batch.hash(0)).toBe(batch.hash(42));
});
