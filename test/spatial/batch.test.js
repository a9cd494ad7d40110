import { describe, expect, test } from "vitest";
import { loadScene } from "worldfork";
import { errorOf } from "../support/errors.js";
import { hashes, open, runOf } from "../support/worlds.js";
import { cartScene } from "./scenes.js";
import { expectNear, G } from "./support.js";

const PLUGINS = [new URL("./tally-plugin.js", import.meta.url)];
const DOWN = [0, -1, 0];

const openCart = (changes, options) => open(cartScene(changes), { plugins: PLUGINS, ...options });

describe("a scene", () => {
  test("declares its channels, agents and terms", async () => {
    expect(await loadScene(cartScene())).toMatchObject({
      kind: "spatial",
      dt: 1 / 60,
      channels: [
        { name: "rail", low: -2, high: 2 },
        { name: "shove", low: 0, high: 100 },
      ],
      agents: [
        { firstChannel: 0, channelCount: 1 },
        { firstChannel: 1, channelCount: 1 },
      ],
      rewardTerms: ["progress", "cost"],
      warnings: [],
    });
  });

  test("gives a body the look that it names, or else that of its surface", async () => {
    const on = (name) => [{ shape: { kind: "sphere", radius: 1 }, surface: { name } }];
    const bodies = [
      { look: "brick", colliders: on("grass") },
      { colliders: on("grass") },
      { colliders: on("ice") },
    ];
    const { looks } = await loadScene({ kind: "spatial", bodies });
    expect(looks.bodies.map(({ look }) => look)).toEqual(["brick", "grass", undefined]);
    await expect(loadScene({ kind: "spatial", bodies: [{ look: "bricks" }] })).rejects.toThrow(
      /look.*"brick"/s,
    );
  });

  test("has a fingerprint that ignores rewards and looks", async () => {
    const fingerprint = async (changes) => (await loadScene(cartScene(changes))).fingerprint;
    const painted = cartScene().bodies.map((body) => ({
      ...body,
      color: "#102030",
      look: "crate",
    }));
    expect(await fingerprint({ name: "Other", rewards: {}, bodies: painted })).toBe(
      await fingerprint(),
    );
    expect(await fingerprint({ physics: { dt: 0.01, layers: ["default", "cargo"] } })).not.toBe(
      await fingerprint(),
    );
  });

  test("reports each wrong name once, with its path and the nearest right one", async () => {
    const source = cartScene({ observations: ["efort"] });
    source.bodies[2].colliders[0].layers.membership = ["freight"];
    source.ropes[0].attach_end.body = "bop";
    delete source.joints[0].motor;
    const error = await loadScene(source).catch((thrown) => thrown);
    expect(error.code).toBe("INVALID_SCENE");
    expect(error.problems.map(({ path }) => path)).toEqual([
      "bodies[2].colliders[0].layers.membership[0]",
      "ropes[0].attach_end.body",
      "agents[0].actions[0].joint",
      "observations[0]",
    ]);
    expect(error.message).toContain('no body is named "bop"; the nearest is "bob"');
  });

  test("warns of a misspelt key", async () => {
    const source = cartScene();
    source.bodies[1].veloctiy = [1, 0, 0];
    expect((await loadScene(source)).warnings.join()).toMatch(/bodies\[1\]\.veloctiy.*"velocity"/);
  });

  test("is solved by a planner that knows nothing of it", { tags: "slow" }, async () => {
    const run = await runOf(cartScene(), {
      settings: { walkers: 8, horizon: 3, frames: 10 },
    });
    for (let frame = 0; frame < 90 && !run.success; frame++) run.step();
    expect(run.success).toBe(true);
  });
});

describe("a batch", () => {
  test("clamps actions, pays each term, measures and ends", async () => {
    const batch = await openCart({}, { worlds: 2, observation: "sensors" });
    const result = batch.step([5, 100, -2, 50], 60);
    expect([...result.terminal]).toEqual([0, 1]);
    expect(result.frames[0]).toBe(60);
    expectNear(result.frames[1], 31, 1);
    expectNear([...result.terms.subarray(0, 2)], [6, -1], 0.05);
    expectNear(result.reward[0], 5, 0.05);
    expect(result.contacts[0]).toBe(60);
    expect(batch.observationNames).toEqual(["travel", "effort", "away"]);
    expectNear([...batch.observe().subarray(0, 3)], [2, 1, 0.75], 0.03);
    const { bodies, frame } = batch.inspect(0);
    expect(frame).toBe(60);
    expectNear(bodies[2].vz, 10 - 0.25 * G, 0.1);
    expect([...batch.trace().subarray(0, 4)]).toEqual([bodies[1].x, bodies[1].y, bodies[1].z, 0]);
    expect([...batch.step([0, 0, 0, 0], 5).frames]).toEqual([5, 0]);
  });

  test("gives the same bits by rollout, by steps, by forks and through a snapshot", async () => {
    const [many, one] = [await openCart({}, { worlds: 3 }), await openCart()];
    many.step([1, 0, -1, 20, 2, 70], [3, 9, 5]);
    one.restore(many.snapshot(2));
    const plan = [1, 10, -2, 90, 0.5, 0];
    const whole = many.rollout([...plan, ...plan, ...plan], {
      steps: 3,
      frames: 4,
      sources: [2, 1, 2],
      trace: true,
    });
    for (let step = 0; step < 3; step++) {
      expect(one.step(plan.slice(2 * step, 2 * step + 2), 4).reward[0]).toBe(
        whole.stepRewards[step],
      );
      expect(one.trace()).toEqual(whole.trace.slice(8 * step, 8 * step + 8));
    }
    expect(hashes(many).map((hash) => hash === one.hash())).toEqual([true, false, true]);
    many.gather([1, 0, 0]);
    expect(hashes(many).map((hash) => hash === one.hash())).toEqual([false, true, true]);
  });

  test("gives the same on two threads, and a worker's failure changes nothing", async () => {
    const changes = { extensions: [{ kind: "tally", fail_at: 200 }] };
    const batches = [
      await openCart(changes, { worlds: 6 }),
      await openCart(changes, { worlds: 6, threads: 2 }),
    ];
    expect(batches.map(({ threads }) => threads)).toEqual([1, 2]);
    expect((await openCart({}, { threads: 2 })).threads).toBe(1);
    const actions = Array.from({ length: 6 * 3 * 2 }, (_, i) => (i % 7) - 1);
    for (const sources of [undefined, [5, 0, 0, 1, 3, 2]]) {
      const [one, two] = batches.map((batch) =>
        batch.rollout(actions, { steps: 3, frames: 20, sources, trace: true }),
      );
      expect(two).toEqual(one);
      expect(hashes(batches[1])).toEqual(hashes(batches[0]));
    }
    expect(errorOf(() => batches[1].step(new Float32Array(12), 100)).code).toBe("PLUGIN_FAILED");
    expect(hashes(batches[1])).toEqual(hashes(batches[0]));
  });

  test("varies the start with the seed, unless told not to", async () => {
    const changes = { start_jitter: [{ names: ["crate"], position: [1, 0, 0] }] };
    const batch = await openCart(changes, { worlds: 3, seed: 4 });
    const starts = [0, 1, 2].map((world) => batch.inspect(world).bodies[2].x);
    expect(new Set(starts).size).toBe(3);
    expect(Math.max(...starts.map(Math.abs))).toBeLessThanOrEqual(1);
    batch.reset(6, 0);
    expect(batch.hash(0)).toBe(batch.hash(2));
    expect((await openCart(changes, { jitter: false })).inspect().bodies[2].x).toBe(0);
  });

  test("runs the extensions and metrics of plugins", async () => {
    const batch = await openCart(
      { extensions: [{ kind: "tally", end_at: 10 }] },
      { worlds: 2, observation: "sensors" },
    );
    batch.step([1, 0, 1, 0], [4, 0]);
    const result = batch.step([2, 0, 2, 0], 20, [0, 0]);
    expect([result.frames[1], result.terminal[1], result.terms[5]]).toEqual([6, 1, 12]);
    expect(batch.observationNames.at(-1)).toBe("tally.sum");
    expectNear(batch.observe().at(-1), 30, 1e-3);
    expect(batch.inspect(1).metrics.cartX).toBe(batch.inspect(1).bodies[1].x);
  });

  test("hashes alike after a restore when an extension has written −0", async () => {
    const batch = await openCart({ extensions: [{ kind: "negate" }] });
    batch.step([0, 0]);
    const hash = batch.hash();
    batch.restore(batch.snapshot());
    expect(batch.hash()).toBe(hash);
  });

  test("is unchanged by a call that fails", async () => {
    const batch = await openCart({ extensions: [{ kind: "tally", fail_at: 5 }] }, { worlds: 2 });
    const other = await openCart({ endings: [] });
    const before = hashes(batch);
    const damaged = batch.snapshot();
    damaged[damaged.length >> 1] ^= 1;
    for (const [call, code] of [
      [() => batch.step([1, 1, 1, 1], [2, 9]), "PLUGIN_FAILED"],
      [() => batch.step([1, Number.NaN, 1, 1]), "INVALID_ARGUMENT"],
      [() => batch.gather([0, 2]), "INVALID_ARGUMENT"],
      [() => batch.restore(damaged), "INVALID_FILE"],
      [() => batch.restore(other.snapshot()), "MISMATCH"],
      [() => batch.command({ type: "explode" }), "INVALID_ARGUMENT"],
      [() => batch.command({ type: "body.push", body: "nobody" }), "INVALID_ARGUMENT"],
      [() => batch.command({ type: "rope.cut", rope: "line", node: 4 }), "INVALID_ARGUMENT"],
      [() => batch.command({ type: "snapshot.restore" }), "NOT_FOUND"],
    ]) {
      expect(errorOf(call).code).toBe(code);
      expect(hashes(batch)).toEqual(before);
    }
    batch.dispose();
    expect(errorOf(() => batch.hash()).code).toBe("DISPOSED");
  });
});

describe("commands", () => {
  test("queries name what they find, and change nothing", async () => {
    const batch = await openCart();
    const before = batch.hash();
    const ball = { kind: "sphere", radius: 0.5 };
    const ray = { origin: [0, 9, 0], direction: DOWN };
    expect(batch.command({ type: "raycast", ...ray })).toMatchObject({
      body: "cart",
      distance: expect.closeTo(5.8),
    });
    expect(batch.command({ type: "raycast", ...ray, max_distance: 1 })).toBeNull();
    expect(batch.command({ type: "raycast", ...ray, filter: { exclude: ["cart"] } })).toMatchObject(
      { object: "line", body: "line.0" },
    );
    const all = batch.command({ type: "raycast_all", ...ray, filter: { exclude: ["line"] } });
    expect(all.map(({ body }) => body)).toEqual(["cart", "bob", "floor"]);
    expect(
      batch.command({ type: "shape_cast", shape: ball, position: [0, 5, 3], direction: DOWN }),
    ).toMatchObject({ body: "crate", distance: expect.closeTo(3.5) });
    const crate = { object: "crate", body: "crate", collider: 0 };
    expect(
      batch.command({
        type: "overlap",
        shape: ball,
        position: [0, 0, 3],
        filter: { layers: ["cargo"] },
      }),
    ).toEqual([crate]);
    expect(batch.command({ type: "point_overlap", point: [0, 0.5, 3] })).toEqual([crate]);
    expect(batch.command({ type: "closest", point: [9, 2, 9] })).toMatchObject({
      body: "floor",
      distance: 2,
    });
    expect(batch.hash()).toBe(before);
  });

  test("a cut and a blow show in the events, the metrics and the inspection", async () => {
    const batch = await openCart();
    expect(batch.command({ type: "rope.cut", rope: "line", node: 3 })).toEqual({ cut: true });
    batch.step([0, 0], 30);
    expectNear(batch.inspect().joints[0].force, 52 * G, 2);
    expect(batch.command({ type: "events", after: 10 })).toMatchObject([
      { type: "collisionStarted", bodies: expect.arrayContaining(["bob", "floor"]) },
    ]);
    batch.command({ type: "body.push", body: "cart", impulse: [0, 0, 1000] });
    batch.step([1, 0], 3);
    expect(batch.command({ type: "events", after: 30 })).toMatchObject([
      { type: "jointBroken", joint: "rail", frame: 31 },
    ]);
    expect(batch.inspect()).toMatchObject({
      metrics: { brokenJoints: 1 },
      joints: [{ intact: false }],
      ropes: [{ breaks: 1 }],
    });
  });

  test("a slot forks with its world, and goes into its snapshot", async () => {
    const [batch, twin] = [await openCart(), await openCart()];
    batch.step([1, 0], 5);
    const kept = batch.inspect();
    batch.command({ type: "snapshot.take", slot: "early" });
    batch.step([2, 50], 20);
    twin.restore(batch.snapshot());
    expect(twin.command({ type: "snapshot.restore", slot: "early" })).toEqual({ frame: 5 });
    expect(twin.inspect()).toEqual(kept);
  });
});
