/** Carrying a world into another 3D scene, and the factors that make such scenes. */
import { describe, expect, test } from "vitest";
import { loadScene, openRecording, Random } from "worldfork";
import { mutateContainer } from "../../fuzz/containers.js";
import { errorOf, failure } from "../support/errors.js";
import { fixture } from "../support/project.js";
import { batchOf, coast, open, presetsOf } from "../support/worlds.js";
import { cartScene, pendulumScene, sledScene } from "./scenes.js";
import { box, distance, expectNear, G } from "./support.js";

const placeOf = ({ x, y, z }) => [x, y, z];
const hold = (batch, value, frames) => {
  batch.step(new Float32Array(batch.scene.channels.length).fill(value), frames);
  return batch.inspect();
};
const widestGap = (a, b) =>
  Math.max(...a.bodies.map((body, at) => distance(placeOf(body), placeOf(b.bodies[at]))));

/** A batch of `source` that has adopted the world of `from`. */
async function adopting(from, source) {
  const batch = await open(source);
  batch.adopt(from.snapshot());
  return batch;
}

function changed(source, change) {
  const copy = structuredClone(source);
  change(copy);
  return copy;
}

/** By then there is debris, a pile, or a swing. */
const BUSY_FRAME = { "wrecking-ball": 105, "ragdoll-pile": 30, crane: 60 };

describe("adopt", () => {
  test.each(presetsOf("spatial"))(
    "%s goes on as it would have, in a scene that is all but the same",
    async (name) => {
      const world = await open(name);
      const before = hold(world, 0.4, BUSY_FRAME[name] ?? 8);
      const twin = await batchOf(await world.scene.derive({ factors: { mass: 1 + 1e-12 } }));
      twin.adopt(world.snapshot());
      expect(twin.inspect().bodies).toEqual(before.bodies);
      expect(twin.inspect().metrics).toEqual(before.metrics);
      twin.step(new Float32Array(world.scene.channels.length).fill(0.4), 3);
      expect(widestGap(twin.inspect(), hold(world, 0.4, 3))).toBeLessThan(0.005);
      const heavy = await batchOf(await world.scene.derive({ factors: { mass: 1.3 } }));
      heavy.adopt(world.snapshot());
      world.adopt(heavy.snapshot());
      expect(widestGap(twin.inspect(), world.inspect())).toBeLessThan(0.005);
    },
  );

  test("is restore within one scene", async () => {
    const batch = await open(cartScene(), { worlds: 2 });
    batch.step([1, 20, 0, 0], 10);
    batch.adopt(batch.snapshot(0), 1);
    expect(batch.hash(1)).toBe(batch.hash(0));
  });

  test("keeps the motion, and goes on under this scene's mass, gravity and time step", async () => {
    const world = await open(sledScene());
    const { vx } = hold(world, 10, 30).bodies[1];
    expectNear(vx, 2.5, 1e-3);
    for (const [mass, physics, frames] of [
      [5, {}, 30],
      [0.1, {}, 30],
      [5, { dt: 1 / 120 }, 60],
    ]) {
      const model = await adopting(world, sledScene({ mass }, { physics }));
      expect(model.inspect().frame).toBe(30);
      expectNear(hold(model, 10, frames).bodies[1].vx, vx + (10 / mass) * 0.5, 0.01);
    }
    const rough = await adopting(
      world,
      sledScene({ friction: 0.4 }, { physics: { gravity: [0, -5, 0] } }),
    );
    expectNear(hold(rough, 0, 30).bodies[1].vx, vx - 0.2 * 5 * 0.5, 0.02);
  });

  test("takes new measures and rewards, keeps the old ones' history, and changes no bit of the motion", async () => {
    const world = await open(cartScene());
    const { away } = hold(world, 1, 50).metrics;
    expect(away).toBeGreaterThan(0);
    const model = await adopting(
      world,
      changed(cartScene(), (scene) => {
        scene.measures.unshift({
          name: "gone",
          kind: "position",
          body: "crate",
          direction: [0, 0, 1],
        });
        scene.rewards = { far: { measure: "gone", per: "change" } };
      }),
    );
    const { metrics, bodies } = model.inspect();
    expect(metrics).toMatchObject({ ...world.inspect().metrics, gone: bodies[2].z });
    const [reward] = model.step([1, 1], 10).reward;
    expect(model.inspect().bodies).toEqual(hold(world, 1, 10).bodies);
    expectNear(reward, model.inspect().bodies[2].z - bodies[2].z, 1e-5);
  });

  test("keeps what has broken, its events and the slots, in a scene whose things start elsewhere", async () => {
    const world = await open(cartScene());
    world.command({ type: "snapshot.take" });
    hold(world, 1, 5);
    world.command({ type: "body.push", body: "cart", impulse: [0, 0, 1000] });
    hold(world, 1, 1);
    world.command({ type: "rope.cut", rope: "line", node: 3 });
    const model = await adopting(
      world,
      changed(cartScene(), (scene) => {
        for (const body of scene.bodies) body.position[0] += 0.01;
      }),
    );
    expect(hold(model, 0, 1)).toMatchObject({
      metrics: { brokenJoints: 1 },
      joints: [{ intact: false }],
      ropes: [{ breaks: 1 }],
    });
    expect(model.command({ type: "events" })[0]).toMatchObject({
      joint: "rail",
      bodies: [null, "cart"],
    });
    model.command({ type: "snapshot.restore" });
    expect(hold(model, 0, 1)).toMatchObject({ frame: 1, joints: [{ intact: true }] });
  });

  test("moves a fixed body by as much as the scenes differ, and gives bodies their sizes here", async () => {
    const source = sledScene({}, { start_jitter: [{ names: ["floor"], position: [1, 0, 0] }] });
    const world = await open(source);
    const { x } = hold(world, 0, 5).bodies[0];
    const model = await adopting(
      world,
      changed(source, ({ bodies }) => {
        bodies[0].position = [2, -1, 0];
        bodies[1].colliders[0].shape = box(0.5);
      }),
    );
    const { bodies } = hold(model, 0, 60);
    expectNear(placeOf(bodies[0]), [x + 2, -1, 0], 1e-6);
    expectNear(bodies[1].y, -0.25, 0.005);
  });

  test("gives a longer pendulum the same angle and spin, with its hinge closed", async () => {
    const world = await open(pendulumScene());
    world.command({
      type: "body.set_velocity",
      body: "bob",
      velocity: [2, 0, 0],
      angular_velocity: [0, 0, 2],
    });
    const before = coast(world, 15);
    const model = await adopting(world, pendulumScene({}, 2));
    const { joints, metrics, bodies } = model.inspect();
    expect(joints[0].error).toBeLessThan(1e-5);
    expectNear(metrics.angle, before.metrics.angle, 1e-5);
    expectNear(Math.hypot(bodies[0].vx, bodies[0].vy), 2 * before.bodies[0].wz, 0.01);
  });

  test("keeps what a command has tuned, and takes the other settings from this scene", async () => {
    const car = (vehicle) => ({
      kind: "spatial",
      bodies: [sledScene().bodies[0]],
      vehicles: [{ name: "car", position: [0, 0.7, 0], ...vehicle }],
      agents: [{ body: "car.chassis", actions: [{ kind: "drive", vehicle: "car" }] }],
    });
    const world = await open(car());
    world.command({
      type: "vehicle.tune",
      vehicle: "car",
      changes: { controls: { max_steer: 0.1 } },
    });
    const model = await adopting(
      world,
      car({ engine: { idle_rpm: 2000 }, controls: { max_steer: 0.5 } }),
    );
    model.step([0, 1, 1], 30);
    const { rpm, wheels } = model.inspect().vehicles[0];
    expectNear(rpm, 2000, 50);
    expectNear(Math.abs(wheels[0].steer), 0.1, 0.02);
  });

  test.each([
    [(scene) => scene.bodies.push({}), "the number of bodies is 4 there, and 5 here"],
    [
      (scene) => (scene.bodies[2].type = "fixed"),
      'the type of "crate" is "dynamic" there, and "fixed" here',
    ],
    [
      (scene) => (scene.ropes[0].segments = 4),
      'the number of segments of "line" is 3 there, and 4 here',
    ],
    [(scene) => (scene.joints[0].body2 = "bob"), 'the second body of "rail" is "bodies[1]" there'],
    [(scene) => scene.agents.pop(), "the number of channels is 2 there, and 1 here"],
  ])("names the first difference in structure, and changes nothing: %#", async (change, text) => {
    const [world, other] = [await open(cartScene()), await open(changed(cartScene(), change))];
    const hash = other.hash();
    expect(() => other.adopt(world.snapshot())).toThrow(failure("MISMATCH", text));
    expect(other.hash()).toBe(hash);
  });

  test("takes a snapshot of the first release, and refuses it for other parts", async () => {
    const { scene: source } = (await openRecording(fixture("spatial/cart.v1.wfr"))).setup;
    const stored = fixture("spatial/cart.v1.wfs");
    const [world, model] = [
      await open(source),
      await open({ ...source, factors: { mass: 1.001 } }),
    ];
    world.restore(stored);
    model.adopt(stored);
    expect(model.inspect().frame).toBe(24);
    expect(widestGap(hold(model, 1, 20), hold(world, 1, 20))).toBeLessThan(0.01);
    for (const [change, text] of [
      [(scene) => scene.bodies.push({}), "the number of bodies and roads"],
      [(scene) => (scene.joints[0].body2 = "bob"), '"rail" is made in another way'],
    ]) {
      const other = await open(changed(source, change));
      expect(() => other.adopt(stored)).toThrow(failure("MISMATCH", text));
    }
  });

  test("refuses a damaged snapshot with an error of ours, or makes a world that runs", async () => {
    const [world, model] = [
      await open(cartScene()),
      await open(cartScene({ factors: { mass: 2 } })),
    ];
    hold(world, 1, 5);
    for (let seed = 0; seed < 20; seed++) {
      const [bytes, hash] = [mutateContainer(new Random(seed), world.snapshot()), model.hash()];
      try {
        model.adopt(bytes);
      } catch {
        expect(errorOf(() => model.adopt(bytes)).code).toMatch(/INVALID_FILE|MISMATCH/);
        expect(model.hash()).toBe(hash);
      }
      hold(model, 1, 1);
    }
  });
});

describe("factors", () => {
  test("of 1 change nothing, and others change the fingerprint", async () => {
    const plain = await open(cartScene());
    const same = await plain.scene.derive({ factors: { mass: 1, gravity: 1 } });
    expect([same.fingerprint, (await batchOf(same)).hash()]).toEqual([
      plain.scene.fingerprint,
      plain.hash(),
    ]);
    expect(same.quantities).toEqual(["mass", "friction", "thrust", "damping", "gravity"]);
    for (const quantity of same.quantities)
      expect((await same.derive({ factors: { [quantity]: 2 } })).fingerprint).not.toBe(
        same.fingerprint,
      );
    await expect(same.derive({ factors: { mass: 0 } })).rejects.toThrow("factors.mass");
  });

  test("scale the terms of Newton's law", async () => {
    const speed = async (factors, sled) =>
      hold(await open(sledScene(sled, { factors })), 10, 60).bodies[1].vx;
    expectNear(await speed({ mass: 2, thrust: 3 }), 7.5, 0.01);
    expectNear(await speed({ friction: 2, gravity: 0.25 }, { friction: 0.4 }), 5 - 0.1 * G, 0.03);
    expectNear(await speed({ damping: 4 }, { damping: 0.25 }), 5 * (1 - Math.exp(-1)), 0.05);
  });

  test("mass reaches the bodies of every component", async () => {
    const scene = await loadScene("playground");
    const heavy = await scene.derive({ factors: { mass: 3 } });
    for (const [at, { mass }] of scene.looks.bodies.entries())
      expectNear(heavy.looks.bodies[at].mass, 3 * mass, 1e-5 * mass);
  });

  test("thrust reaches a motor, an engine and a jump", async () => {
    const source = {
      kind: "spatial",
      bodies: [
        sledScene().bodies[0],
        { name: "cart", position: [9, 3, 0], colliders: [{ shape: box(1), mass: 10 }] },
      ],
      joints: [
        {
          name: "rail",
          kind: "prismatic",
          body2: "cart",
          motor: { kind: "velocity", max_force: 20 },
        },
      ],
      characters: [{ name: "man", position: [-9, 0.92, 0] }],
      vehicles: [{ name: "car", position: [0, 0.66, 0] }],
      agents: [
        {
          body: "cart",
          actions: [
            { kind: "motor", joint: "rail", range: [0, 9] },
            { kind: "walk", character: "man" },
            { kind: "drive", vehicle: "car" },
          ],
        },
      ],
    };
    const after = async (thrust) => {
      const batch = await open({ ...source, factors: { thrust } });
      coast(batch, 10);
      batch.step([9, 0, 0, 1, 1, 0, 0], 1);
      const rise = batch.inspect().bodies[2].vy;
      batch.step([9, 0, 0, 0, 1, 0, 0], 59);
      return { rise, cart: batch.inspect().bodies[1].vx, car: batch.inspect().bodies[3].vz };
    };
    const [full, half] = [await after(1), await after(0.5)];
    expectNear([full.cart, half.cart], [2, 1], 0.01);
    expectNear(full.rise - half.rise, 2.5, 0.01);
    expectNear(half.car / full.car, 0.5, 0.15);
  });
});
