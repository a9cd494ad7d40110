/** Arena worlds under other numbers: `adopt`, `factors` and the `noise` command. */
import { describe, expect, it } from "vitest";
import { loadScene } from "worldfork";
import { errorOf, failure } from "../support/errors.js";
import { mean, times } from "../support/numbers.js";
import { fixture, inProject } from "../support/project.js";
import { quarry, yard } from "../support/scenes.js";
import { actionSource, batchOf, coast, open, presetsOf } from "../support/worlds.js";

const puck = { position: [10, 10], controlled: true, drag: 0, actuator: { kind: "holonomic" } };
const room = { size: [20, 20], bodies: [puck] };

/** A batch of `theirs`, and one of `ours` that has adopted its world after some frames. */
async function adopted(theirs, ours, frames = 0) {
  const [from, to] = [await open(theirs), await open(ours)];
  coast(from, frames);
  to.adopt(from.snapshot(0));
  return [from, to];
}

describe("adopt", () => {
  it.each(presetsOf("arena"))("carries a world of %s to a heavier twin and back", async (name) => {
    const scene = await loadScene(name);
    const heavy = await scene.derive({ factors: { mass: 1.3 } });
    const [world, model] = [await batchOf(scene), await batchOf(heavy, { worlds: 3 })];
    world.step(actionSource(scene, 1)(), 90);
    const hash = world.hash(0);
    expect(() => model.restore(world.snapshot(0))).toThrow(failure("MISMATCH"));
    model.adopt(world.snapshot(0));
    world.reset(0);
    world.adopt(model.snapshot(2));
    expect(world.hash(0)).toBe(hash);
  });

  it("keeps a plugin's fields beside an added reward, and refuses a scene without them", async () => {
    const plugins = ["test/scenes/sail-plugin.js", "test/engine/clock-plugin.js"].map((path) =>
      inProject(path),
    );
    const using = (...extensions) => open({ ...room, extensions }, { plugins });
    const [clock, bonus] = [{ kind: "clock" }, { kind: "bonus", amount: 1 }];
    const [from, to, bare] = [await using(clock), await using(bonus, clock), await using(bonus)];
    coast(from, 3);
    to.adopt(from.snapshot(0));
    expect(to.inspect(0).parts[1].state).toEqual({ ticks: 3 });
    expect(() => bare.adopt(from.snapshot(0))).toThrow(failure("MISMATCH", '"ticks" there'));
  });

  it("gives a tether this scene's rest length, unless a catch has set it", async () => {
    const rig = (length) => ({
      bodies: [puck, { position: [13, 10] }, { position: [10, 11.5], cargo: true }],
      tethers: [
        { a: 0, b: 1, rest_length: length },
        { a: 0, automatic: true, rest_length: length },
      ],
    });
    const lengths = (batch) => batch.inspect(0).tethers.map(({ restLength }) => restLength);
    expect(lengths((await adopted(rig(3), rig(4)))[1])).toEqual([4, 4]);
    expect(lengths((await adopted(rig(3), rig(4), 1))[1])).toEqual([4, 1.5]);
  });

  it("moves a pickup that was never taken, and leaves one that has come back", async () => {
    const field = (x) => ({
      ...room,
      respawn_seconds: 0,
      pickups: [{ position: [x, 3] }, { position: [10, 10] }],
    });
    const [from, to] = await adopted(field(3), field(5), 3);
    expect(from.inspect(0).pickups[1].x).not.toBe(10);
    expect(to.inspect(0).pickups).toEqual([{ x: 5, y: 3, timer: 0 }, from.inspect(0).pickups[1]]);
    expect(to.inspect(0).metrics.pickups).toBe(1);
  });

  it.each([
    [
      [19.5, 10],
      [18.5, 10],
    ],
    [
      [19.5, 19.5],
      [18.5, 18.5],
    ],
  ])("brings a body at %j inside a smaller arena", async (position, [x, y]) => {
    const theirs = { ...room, bodies: [{ ...puck, position, velocity: [1, 2] }] };
    const [, to] = await adopted(theirs, { ...room, size: [19, 19] });
    const near = (value) => expect.closeTo(value, 2);
    expect(to.inspect(0).bodies[0]).toMatchObject({ x: near(x), y: near(y), vx: 1, vy: 2 });
  });

  it.each([
    ["the number of bodies is 2 there, and 1 here", { bodies: [puck, { position: [3, 3] }] }],
    ["the number of vehicles is 0 there, and 1 here", { bodies: [{ position: [3, 3] }] }],
    ["the number of pickups is 1 there", { pickups: [{ position: [3, 3] }] }],
    ["the number of tanks is 1 there", { cargo: {}, refineries: [{ position: [3, 3] }] }],
    ['vehicle 0 is "kart on body 0" there', { bodies: [{ ...puck, actuator: { kind: "kart" } }] }],
    ['the kind is "locomotion" there', { kind: "locomotion", stages: ["hopper"] }],
  ])("refuses, and changes nothing, where %s", async (message, changes) => {
    const from = await batchOf(
      await loadScene({ ...room, ...changes, ...(changes.kind && { bodies: {} }) }),
    );
    const to = await open(room);
    const hash = to.hash(0);
    expect(errorOf(() => to.adopt(from.snapshot(0)))).toEqual(failure("MISMATCH", message));
    expect(to.hash(0)).toBe(hash);
  });
});

it("adopts a snapshot of the first release", async () => {
  const { scene, world } = JSON.parse(fixture("files/snapshot.v1.wfs.json"));
  const batch = await open({ ...scene, factors: { mass: 2 } });
  batch.adopt(fixture("files/snapshot.v1.wfs"));
  expect(batch.inspect(0)).toMatchObject(world);
});

describe("factors", () => {
  it("leave the fingerprint alone at 1, and change it otherwise", async () => {
    const scene = await loadScene(quarry);
    for (const name of scene.quantities) {
      expect((await scene.derive({ factors: { [name]: 1 } })).fingerprint).toBe(scene.fingerprint);
      expect((await scene.derive({ factors: { [name]: 2 } })).fingerprint).not.toBe(
        scene.fingerprint,
      );
    }
  });

  it("scale mass, inertia, thrust, drag and gravity", async () => {
    const after = async (factors, changes, action) => {
      const batch = await open({ ...room, factors, ...changes });
      batch.step(Float32Array.from(action), 30);
      return batch.inspect(0).bodies[0];
    };
    const plain = await after({}, {}, [1, 0, 0]);
    expect((await after({ mass: 2 }, {}, [1, 0, 0])).vx).toBeCloseTo(plain.vx / 2, 4);
    const spin = async (factors) => (await after(factors, {}, [0, 0, 1])).omega;
    expect(await spin({ mass: 2, thrust: 3 })).toBeCloseTo(1.5 * (await spin({})), 3);
    const gliding = { bodies: [{ ...puck, drag: 1, velocity: [1, 0] }] };
    expect((await after({ damping: 2 }, gliding, [0, 0, 0])).vx).toBeCloseTo(Math.exp(-1), 4);
    const falling = { environment: { flight: true, downward_gravity: 4 } };
    expect((await after({ gravity: 2 }, falling, [0, 0, 0])).vy).toBeCloseTo(-4, 4);
  });

  it("scale friction: a crate slides v² / 2μg", async () => {
    const vertices = [
      [-1, -0.2],
      [1, -0.2],
      [1, 0.2],
      [-1, 0.2],
    ];
    const batch = await open({
      environment: { flight: true, downward_gravity: 10 },
      factors: { friction: 2 },
      bodies: [{ position: [5, 0.2], velocity: [4, 0], vertices, drag: 0, friction: 0.2 }],
    });
    expect(coast(batch, 120).bodies[0].x - 5).toBeCloseTo(2, 1);
  });

  it.each([0.01, 100])("keep a world sound at %d", async (factor) => {
    const [friction, thrust, gravity] = [factor, factor, factor];
    const factors = { friction, thrust, gravity, mass: 1 / factor, damping: 1 / factor };
    const batch = await open({ ...quarry, factors });
    batch.step(actionSource(batch.scene, 1)(), 120);
    batch.restore(batch.snapshot(0));
  });
});

it("varies the start of a scene with no vehicle, if a batch asks", async () => {
  const batch = await open({ bodies: [{ position: [5, 5] }] }, { worlds: 2, jitter: true });
  expect(batch.inspect(0).bodies).not.toEqual(batch.inspect(1).bodies);
});

describe("noise", () => {
  it("has the size asked for, in every coordinate and speed", async () => {
    const batch = await open(room, { worlds: 400 });
    const start = batch.inspect(0).bodies[0];
    const bodies = times(400, (seed) => {
      batch.command({ type: "noise", sigma: 0.1, seed }, seed);
      return batch.inspect(seed).bodies[0];
    });
    for (const key of Object.keys(start)) {
      const spread = Math.sqrt(mean(bodies.map((body) => (body[key] - start[key]) ** 2)));
      expect(Math.abs(spread - 0.1), key).toBeLessThan(0.015);
    }
  });

  it.each([quarry, yard])("leaves $name valid, and as it was at a sigma of 0", async (source) => {
    const batch = await open(source);
    coast(batch, 60);
    const hash = batch.hash(0);
    batch.command({ type: "noise", sigma: 0 });
    expect(batch.hash(0)).toBe(hash);
    const { tethers, bodies: specs } = batch.scene.spec;
    const stretches = ({ bodies }) =>
      tethers
        .filter(({ cable }) => cable)
        .map(({ a, b, restLength }) => {
          const [{ x, y, angle }, hook, { radius }] = [bodies[a], bodies[b], specs[a]];
          const tail = [x - radius * Math.cos(angle), y - radius * Math.sin(angle)];
          return Math.max(0, Math.hypot(hook.x - tail[0], hook.y - tail[1]) - restLength);
        });
    for (let seed = 0; seed < 30; seed++) {
      const before = stretches(batch.inspect(0));
      batch.command({ type: "noise", sigma: [0.1, 1, 10][seed % 3], seed });
      batch.restore(batch.snapshot(0));
      for (const [cable, stretch] of stretches(batch.inspect(0)).entries()) {
        expect(stretch).toBeLessThan(before[cable] + 1e-3);
      }
    }
  });
});
