/** What makes 3D worlds differ: start jitter, and the noise command. */
import { describe, expect, test } from "vitest";
import { errorOf } from "../support/errors.js";
import { times } from "../support/numbers.js";
import { coast, open } from "../support/worlds.js";
import { cartScene, pendulumScene, sledScene } from "./scenes.js";
import { box, expectNear } from "./support.js";

const all = (batch) => times(batch.worlds, (world) => batch.inspect(world));
const spread = (values) =>
  Math.sqrt(values.reduce((sum, value) => sum + value * value, 0) / values.length);
const widestJoint = (worlds) =>
  Math.max(...worlds.flatMap(({ joints }) => joints.map(({ error }) => error)));
const crate = (name, position, more) => ({
  name,
  position,
  colliders: [{ shape: box(1) }],
  ...more,
});

/** Every world after its own noise. */
function disturbed(batch, sigma) {
  for (let world = 0; world < batch.worlds; world++)
    batch.command({ type: "noise", sigma, seed: world }, world);
  return all(batch);
}

describe("noise", () => {
  test("has the size that was asked for in each coordinate of a free body, and none at 0", async () => {
    const batch = await open(
      { kind: "spatial", bodies: [crate("box", [0, 0, 0], { velocity: [30, 0, 0] })] },
      { worlds: 60 },
    );
    const hash = batch.hash();
    batch.command({ type: "noise", sigma: 0 });
    expect(batch.hash()).toBe(hash);
    const bodies = disturbed(batch, 0.1).map(({ bodies: [body] }) => ({
      ...body,
      vx: body.vx - 30,
    }));
    for (const key of ["x", "y", "z", "qx", "qy", "qz", "vx", "vy", "vz", "wx", "wy", "wz"])
      expectNear(spread(bodies.map((body) => body[key])), key[0] === "q" ? 0.05 : 0.1, 0.025);
  });

  test("moves a pendulum along its hinge, and shows in the measures at once", async () => {
    const worlds = disturbed(await open(pendulumScene(), { worlds: 60 }), 0.1);
    expect(widestJoint(worlds)).toBeLessThan(1e-6);
    expectNear(spread(worlds.map(({ metrics }) => metrics.angle)), 0.1, 0.025);
    expectNear(spread(worlds.map(({ bodies }) => bodies[0].wz)), 0.1, 0.025);
    for (const {
      bodies: [{ x, y, vx, vy, wz }],
    } of worlds)
      expectNear([vx, vy], [-wz * y, wz * x], 1e-5);
  });

  test("moves a slider along its axis and within its limits, with the rope that hangs from it", async () => {
    const source = cartScene();
    source.joints[0].limits = [-0.05, 1];
    const worlds = disturbed(await open(source, { worlds: 20 }), 0.1);
    expectNear(Math.min(...worlds.map(({ metrics }) => metrics.travel)), -0.05, 1e-6);
    expect(widestJoint(worlds)).toBeLessThan(1e-6);
    for (const { ropes } of worlds) expectNear(ropes[0].length, 1.6, 1e-5);
  });

  test("keeps a closed loop closed", async () => {
    const hinge = (body1, body2, x) => ({
      kind: "revolute",
      body1,
      body2,
      anchor2: [x, 0, 0],
      axis: [0, 0, 1],
    });
    const batch = await open(
      {
        kind: "spatial",
        bodies: times(4, (i) => crate(`plank${i}`, [2 * i, 0, 0])),
        joints: [
          hinge(undefined, "plank0", -1),
          hinge("plank0", "plank1", -1),
          hinge(undefined, "plank1", 1),
          hinge("plank1", "plank2", -1),
          hinge("plank3", "plank2", 1),
        ],
      },
      { worlds: 4 },
    );
    const worlds = disturbed(batch, 0.2);
    expect(widestJoint(worlds)).toBeLessThan(1e-5);
    expect(spread(worlds.map(({ bodies }) => bodies[3].y))).toBeGreaterThan(0.1);
  });

  test("pushes no body of a stack into the floor or into another", async () => {
    const source = sledScene();
    source.bodies.push(crate("top", [0, 1.5, 0]));
    const batch = await open(source, { worlds: 20 });
    coast(batch, 3);
    for (const { bodies } of disturbed(batch, 0.05)) {
      expect(bodies[1].y).toBeGreaterThan(0.495);
      expect(bodies[2].y - bodies[1].y).toBeGreaterThan(0.97);
    }
    coast(batch, 2);
    for (const { bodies } of all(batch))
      expect(Math.max(bodies[1].vy, bodies[2].vy)).toBeLessThan(0.2);
  });

  test("reaches vehicles and characters, which go on from there", async () => {
    const batch = await open(
      {
        kind: "spatial",
        bodies: [sledScene().bodies[0]],
        characters: [{ position: [9, 0.92, 0], acceleration: 0, air_acceleration: 0 }],
        vehicles: [{ position: [0, 0.66, 0] }],
      },
      { worlds: 30 },
    );
    coast(batch, 2);
    disturbed(batch, 0.1);
    coast(batch, 1);
    for (const [body, key] of [
      [1, "z"],
      [1, "vz"],
      [2, "z"],
      [2, "vz"],
    ])
      expectNear(spread(all(batch).map(({ bodies }) => bodies[body][key])), 0.1, 0.04);
  });

  test("is among the commands that an error lists", async () => {
    const batch = await open(pendulumScene());
    expect(errorOf(() => batch.command({ type: "nois" })).message).toMatch(/"push", "noise"/);
  });
});

describe("start jitter", () => {
  const starts = async (source, jitter) =>
    all(await open({ ...source, start_jitter: [jitter] }, { worlds: 20 }));

  test("turns and spins a body, by no more than it says", async () => {
    const worlds = await starts(sledScene(), {
      names: ["sled"],
      rotation: [0, 1, 0],
      angular_velocity: [0, 0, 2],
    });
    const sleds = worlds.map(({ bodies }) => bodies[1]);
    for (const sled of sleds) expect(sled).toMatchObject({ x: 0, y: 0.5, qx: 0, qz: 0, wy: 0 });
    expectNear(Math.max(...sleds.map(({ qy }) => Math.abs(2 * Math.asin(qy)))), 0.9, 0.1);
    expectNear(Math.max(...sleds.map(({ wz }) => Math.abs(wz))), 1.8, 0.2);
  });

  test.each([
    { position: [0.3, 0.3, 0.3] },
    { rotation: [1, 1, 0.3], angular_velocity: [1, 1, 1] },
  ])("swings a pendulum on its hinge: %j", async (keys) => {
    const worlds = await starts(pendulumScene(), { names: ["bob"], ...keys });
    expect(widestJoint(worlds)).toBeLessThan(1e-6);
    expectNear(Math.max(...worlds.map(({ metrics }) => Math.abs(metrics.angle))), 0.27, 0.03);
    for (const {
      bodies: [{ x, y, vx, vy, wz }],
    } of worlds)
      expectNear([vx, vy], [-wz * y, wz * x], 1e-5);
  });

  test("slides the cart that the named body hangs from", async () => {
    const worlds = await starts(cartScene(), { names: ["bob"], position: [1, 0, 0] });
    for (const { bodies, ropes } of worlds)
      expectNear([bodies[3].x, ropes[0].length], [bodies[1].x, 1.6], 1e-5);
    expect(spread(worlds.map(({ metrics }) => metrics.travel))).toBeGreaterThan(0.3);
  });

  test.each(["post", "arm"])("leaves no joint open when %s is named", async (name) => {
    for (const type of ["fixed", "dynamic"]) {
      const source = {
        kind: "spatial",
        bodies: [crate("post", [0, 0, 0], { type }), crate("arm", [2, 0, 0])],
        joints: [{ kind: "spherical", body1: "post", body2: "arm", anchor1: [1, 0, 0] }],
      };
      const worlds = await starts(source, {
        names: [name],
        position: [1, 1, 1],
        rotation: [1, 1, 1],
      });
      expect(widestJoint(worlds)).toBeLessThan(1e-5);
      expect(spread(worlds.map(({ bodies }) => bodies[1].y))).toBeGreaterThan(0.2);
    }
  });

  test.each(["flag", "obstacle-course"])(
    "varies %s, which has none, when the batch asks for it",
    async (name) => {
      const worlds = all(await open(name, { worlds: 3, jitter: true }));
      expect(new Set(worlds.map(({ bodies }) => JSON.stringify(bodies))).size).toBe(3);
    },
  );

  test("by default moves what the agents drive, a little, and never into a wall", async () => {
    const source = sledScene();
    source.bodies.push(crate("wall", [1, 0.5, 0], { type: "fixed" }), crate("other", [-5, 0.5, 0]));
    const [plain, varied] = [
      await open(source, { worlds: 2 }),
      await open(source, { worlds: 20, jitter: true }),
    ];
    expect(plain.inspect(1).bodies).toEqual(plain.inspect(0).bodies);
    const worlds = all(varied);
    expect(new Set(worlds.map(({ bodies }) => bodies[1].z)).size).toBe(20);
    for (const {
      bodies: [, sled, , other],
    } of worlds) {
      expect(other).toEqual(plain.inspect().bodies[3]);
      expectNear([sled.x, sled.y, sled.z], [0, 0.5, 0], 0.08);
      expect(sled.x + 0.5 * Math.abs(2 * sled.qy)).toBeLessThan(0.003);
    }
  });
});

test("body.set_velocity sets what it is given, and leaves the rest", async () => {
  const batch = await open({
    kind: "spatial",
    bodies: [crate("box", [0, 0, 0], { velocity: [1, 0, 0], angular_velocity: [5, 0, 0] })],
  });
  batch.command({ type: "body.set_velocity", body: "box", angular_velocity: [0, 2, 0] });
  expect(batch.inspect().bodies[0]).toMatchObject({ vx: 1, wx: 0, wy: 2 });
  expectNear(coast(batch, 30).bodies[0].qy, Math.sin(0.5), 1e-3);
});
