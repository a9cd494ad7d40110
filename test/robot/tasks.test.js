import { describe, expect, test } from "vitest";
import { listPlanners, loadScene } from "worldfork";
import { errorOf, failure } from "../support/errors.js";
import { times } from "../support/numbers.js";
import { coast, hashes, observed, open, presetsOf, runOf } from "../support/worlds.js";
import { BALL, compiledHopping, ENGINES, HOPPER, hopping, mjcf, PENDULUM } from "./models.js";

const pendulum = (more, options) => open({ kind: "robot", xml: PENDULUM, ...more }, options);

test("a scene with a model and no kind is told what it lacks", async () => {
  await expect(loadScene({ xml: PENDULUM })).rejects.toThrow('needs "robot" here');
});

test("a model with no name goes by its file's", async () => {
  const source = { kind: "robot", model: "rigs/swing.xml", files: { "rigs/swing.xml": PENDULUM } };
  expect((await loadScene(source)).name).toBe("swing.xml");
});

describe("channels", () => {
  test("are the actuators, in order, with their ranges", async () => {
    const scene = await loadScene({
      kind: "robot",
      xml: HOPPER,
      control_ranges: { pull: [0, 0.5] },
    });
    expect(scene.channels).toEqual([
      { name: "swing", low: -1, high: 1 },
      { name: "knee", low: -1.2, high: 1.2 },
      { name: "pull", low: 0, high: 0.5 },
    ]);
  });

  test("take a range from a joint's limits or a force's, and warn where there is none", async () => {
    const xml = mjcf(
      '<body><joint name="j" type="slide" range="-0.2 0.4"/><geom size="0.1"/></body>',
      `<actuator>
        <position name="servo" joint="j" gear="2"/><motor name="capped" joint="j" forcerange="-3 3"/>
        <motor name="loose" joint="j"/>
      </actuator>`,
    );
    const { channels, warnings } = await loadScene({ kind: "robot", xml });
    expect(channels.map(({ low, high }) => [low, high])).toEqual([
      [-0.4, 0.8],
      [-3, 3],
      [-1, 1],
    ]);
    expect(warnings).toEqual([
      { path: "control_ranges", message: expect.stringContaining('"loose"') },
    ]);
  });

  test("cannot be widened past the model's ctrlrange", async () => {
    const source = { kind: "robot", xml: PENDULUM, control_ranges: { torque: [-5, 1] } };
    expect(await loadScene(source)).toMatchObject({
      channels: [{ low: -2, high: 1 }],
      warnings: [{ path: "control_ranges.torque" }],
    });
  });

  test.each([
    '<position joint="j" kp="100" timeconst="0.3"/>',
    '<intvelocity joint="j" kp="100" actrange="-2 2" ctrlrange="-1 1"/>',
  ])("hold a pose through the activation of %s", async (actuator) => {
    const body = '<body><joint name="j"/><geom size="0.2"/></body>';
    const xml = mjcf(body, `<actuator>${actuator}</actuator>`);
    const batch = await open({ kind: "robot", xml, pose: { j: 1 } });
    batch.step(batch.scene.neutralAction, 75);
    expect(batch.inspect(0).qpos[0]).toBeCloseTo(1, 6);
  });

  test("rest where a servo holds the start pose", async () => {
    const run = await runOf("arm", { planner: "none", jitter: false });
    for (let frame = 0; frame < 100; frame++) run.step();
    expect(run.world.inspect(0).qpos).toEqual(
      [-0.75, 0.8, 1, 0.2].map((q) => expect.closeTo(q, 3)),
    );
  });
});

describe.each(ENGINES)("on %s, rewards", (engine) => {
  test("are paid each second, for each change, or once at the end", async () => {
    const batch = await pendulum({
      engine,
      substeps: 5,
      measures: [{ name: "angle", value: "qpos('hinge')" }],
      rewards: {
        alive: { value: "2", weight: 3 },
        turned: { measure: "angle", per: "change", weight: -10 },
        prize: { value: "time", per: "end", weight: 100 },
      },
      terminal: "time > 0.49",
    });
    const { terms, frames, terminal } = batch.step([1], 99);
    const { metrics, ending } = batch.inspect(0);
    expect([batch.scene.dt, frames[0], terminal[0], ending]).toEqual([0.05, 10, 1, "terminal"]);
    expect(batch.scene.rewardTerms).toEqual(["alive", "turned", "prize"]);
    expect([...terms]).toEqual([3, -10 * metrics.angle, 50].map((x) => expect.closeTo(x, 4)));
    expect(metrics.angle).toBeGreaterThan(0.1);
  });

  test("end the world by name if one is not a number", async () => {
    const batch = await pendulum({
      engine,
      rewards: { fine: { value: "1" }, root: { value: "sqrt(0.055 - time)" } },
    });
    const { reward, frames } = batch.step([0], 99);
    expect([Number.isFinite(reward[0]), frames[0]]).toEqual([true, 6]);
    expect(batch.inspect(0)).toMatchObject({
      ending: "reward",
      reason: expect.stringContaining('"root"'),
    });
  });
});

describe.each(ENGINES)("on %s, commands", (engine) => {
  const task = {
    engine,
    targets: { goal: [0, 0, 1] },
    parameters: { gain: { value: 1, min: 0, max: 5 } },
    measures: [{ name: "far", value: "gain * norm(goal - position('tip'))" }],
    rewards: { nearer: { measure: "far", per: "change", weight: -1 } },
  };

  test("move a target and set a parameter in one world, which its forks inherit", async () => {
    const batch = await pendulum(task, { worlds: 3 });
    batch.command({ type: "setTarget", name: "goal", position: [3, 4, 1] }, 1);
    batch.command({ type: "setParameter", name: "gain", value: 2 }, 1);
    // The change that a command makes is no one's doing, and earns nothing.
    expect([...batch.step([0, 0, 0], 1, [0, 1, 1]).reward]).toEqual(
      [0, 0, 0].map((x) => expect.closeTo(x, 9)),
    );
    expect(times(3, (world) => batch.inspect(world).metrics.far)).toEqual([0, 10, 10]);
  });

  test("move a mocap body, which is a target that things touch", async () => {
    const xml = BALL.replace(
      "</worldbody>",
      '<body name="bat" mocap="true" pos="-1 0 0.1"><geom size="0.1"/></body></worldbody>',
    );
    const batch = await open({ kind: "robot", xml, engine });
    batch.command({ type: "setTarget", name: "bat", position: [-0.15, 0, 0.1] });
    expect(coast(batch, 50).bodies[0].vx).toBeGreaterThan(0.1);
  });

  test("set a state, after which the past has no effect", async () => {
    const source = {
      kind: "robot",
      xml: (engine === "mujoco" ? hopping : compiledHopping).xml,
      engine,
    };
    const [used, fresh] = [await open(source), await open(source)];
    used.step([1, 1, 1], 80);
    const { qpos, qvel, act, contacts } = used.inspect(0);
    expect(contacts).not.toEqual([]);
    const ends = [used, fresh].map((batch) => {
      batch.command({ type: "setState", qpos: Float64Array.from(qpos), qvel, act });
      return coast(batch, 20).qpos;
    });
    expect(ends[0]).toEqual(ends[1]);
  });

  test("push a jointed body as far as its joints allow", async () => {
    const batch = await pendulum({ engine });
    batch.command({ type: "push", body: 0, velocity: [2, 5, 5] });
    expect(batch.inspect(0).qvel).toEqual([expect.closeTo(-2, 6)]);
  });

  test.each([
    [{ type: "setState", qpos: [1], qvel: [1, 2] }, "found 2 numbers; this model has 1"],
    [{ type: "setState", qpos: [NaN] }, "qpos"],
    [{ type: "setState", pos: [1] }, "qpos"],
    [{ type: "setTarget", name: "gaol", position: [0, 0, 0] }, 'the nearest valid name is "goal"'],
    [{ type: "setTarget", name: "goal", quaternion: [0, 0, 0, 0] }, "cannot be zero"],
    [{ type: "setParameter", name: "gain", value: 6 }, "from 0 to 5"],
  ])("refuse %j, and change nothing", async (command, text) => {
    const batch = await pendulum(task);
    const before = hashes(batch);
    expect(errorOf(() => batch.command(command))).toEqual(failure("INVALID_ARGUMENT", text));
    expect(hashes(batch)).toEqual(before);
  });
});

describe("the start", () => {
  test("is the model's own, a keyframe or a pose", async () => {
    const starts = [{}, { keyframe: "level" }, { keyframe: 0, pose: { hinge: 0.3 } }];
    const angles = [];
    for (const start of starts) angles.push((await pendulum(start)).inspect(0).qpos[0]);
    expect(angles).toEqual([0, Math.PI / 2, 0.3].map(Math.fround));
    await expect(pendulum({ keyframe: "levle" })).rejects.toThrow('nearest valid name is "level"');
  });

  test("varies with the seed, within the joints' limits, and keeps quaternions whole", async () => {
    const source = { kind: "robot", xml: HOPPER, start_jitter: [{ position: 3, velocity: 0.5 }] };
    const batch = await open(source, { worlds: 50, seed: 1 });
    const worlds = times(50, (world) => batch.inspect(world));
    expect(new Set(hashes(batch)).size).toBe(50);
    for (const { qpos, qvel } of worlds) {
      expect(qpos.slice(0, 7)).toEqual([0, 0, 0.5, 1, 0, 0, 0]);
      expect(Math.hypot(...qpos.slice(7, 11))).toBeCloseTo(1, 12);
      expect(Math.max(...qvel.map(Math.abs))).toBeLessThanOrEqual(0.5);
    }
    const knees = worlds.map(({ qpos }) => (qpos[11] * 180) / Math.PI);
    expect([Math.min(...knees), Math.max(...knees)]).toEqual([
      expect.closeTo(-80),
      expect.closeTo(80),
    ]);
    expect((await open(source, { seed: 4 })).hash(0)).toBe(batch.hash(3));
  });
});

test.each(ENGINES)("on %s, observations are the state, or what the scene lists", async (engine) => {
  const source = { engine, keyframe: "level", targets: { goal: [1, 2, 3] } };
  expect(observed(await pendulum(source))).toMatchObject({
    "hinge.qpos": expect.closeTo(Math.PI / 2),
    "hinge.qvel": 0,
    "goal.position[2]": 3,
  });
  const sensors = { observation: "sensors" };
  expect(
    observed(await pendulum({ engine, measures: [{ name: "two", value: "2" }] }, sensors)),
  ).toEqual({
    two: 2,
    speed: 0,
  });
  expect(observed(await pendulum({ ...source, observations: ["goal.xy"] }, sensors))).toEqual({
    "goal.xy[0]": 1,
    "goal.xy[1]": 2,
  });
});

test.each(ENGINES)("on %s, a plugin pays, senses, forks and ends a world", async (engine) => {
  const plugins = [new URL("../../examples/plugins/speed-limit.js", import.meta.url).href];
  const source = {
    kind: "robot",
    engine,
    xml: BALL,
    pose: { ball: [0, 0, 50] },
    extensions: [{ kind: "speed-limit", limit: 1, licence: 10 }],
  };
  const batch = await open(source, { plugins, worlds: 2, threads: 2 });
  batch.command({ type: "push", body: 0, velocity: [0, 3, 0] }, 1);
  expect([...batch.step([], 4).reward]).toEqual([0, expect.closeTo(-8, 4)]);
  batch.gather([1, 1]);
  expect(observed(batch)["speed-limit.points"]).toBeCloseTo(0.6);
  expect([...batch.step([], 99).frames]).toEqual([6, 6]);
  expect(batch.inspect(0).ending).toBe("plugin");
});

describe("planners", () => {
  /** Gravity holds the bob at 0.3 rad against a control of 1.16. */
  const hold = {
    kind: "robot",
    xml: PENDULUM,
    substeps: 2,
    rewards: { near: { value: "abs(qpos - 0.3)", weight: -1 } },
  };

  async function summaryOf(source, options, frames) {
    const run = await runOf(source, options);
    while (run.totals.frames < frames && !run.terminal) run.step();
    return run.summary();
  }

  test("get more futures on the compiled engine, and keep the scene's own settings", async () => {
    const adviceOf = async (more) => (await loadScene({ ...hold, ...more })).planner.settings;
    const futures = ({ walkers, search_iterations }) => walkers * search_iterations;
    const [fast, slow] = [await adviceOf(), await adviceOf({ engine: "mujoco" })];
    expect(futures(fast)).toBeGreaterThan(10 * futures(slow));
    const own = { controller_defaults: { walkers: 5, search_iterations: 1 } };
    expect(futures(await adviceOf(own))).toBe(5);
  });

  const SMALL = { walkers: 16, horizon: 8 };
  const searching = listPlanners().flatMap(({ id }) => (id === "random" ? [] : id));

  test.each(searching)("%s does far better than no control", async (planner) => {
    const idle = await summaryOf(hold, { planner: "none" }, 75);
    const { reward } = await summaryOf(hold, { planner, settings: SMALL }, 75);
    expect(reward).toBeGreaterThan(0.7 * idle.reward);
  });

  test.each(searching)("%s does not end a world to be rid of its costs", async (planner) => {
    const source = { ...hold, rewards: { toll: { value: "-5" } }, terminal: "abs(qpos) > 0.4" };
    expect(await summaryOf(source, { planner, settings: SMALL }, 60)).toMatchObject({
      frames: 60,
      terminal: false,
    });
  });

  describe.each(["spline", "fmc-warm", "explore"])("%s", (planner) => {
    const far = { ...hold.rewards, toll: { value: "-5" } };

    test.each([
      ["pays", { rewards: { ...far, prize: { value: "ok", per: "end" } } }],
      ["is the goal", { rewards: far, evaluation: { metric: "ok", target: 1 } }],
    ])("takes the ending that %s, and not a nearer one", async (_, task) => {
      const measures = [{ name: "ok", value: "qpos >= 0.2" }];
      const source = { ...hold, measures, terminal: "qpos > 0.2 || qpos < -0.01", ...task };
      const summary = await summaryOf(source, { planner, settings: SMALL }, 60);
      expect(summary).toMatchObject({ terminal: true, metrics: { ok: 1 } });
      expect(summary.success).toBe("evaluation" in task);
    });
  });

  test.each(ENGINES)("are told by %s of a fault, and of a fall after the goal", async (engine) => {
    const task = {
      engine,
      measures: [{ name: "t", value: "time" }],
      evaluation: { metric: "t", target: 0.095 },
    };
    const prize = { value: "1", per: "end" };
    const failed = [];
    for (const more of [
      { terminal: "t > 0.095" },
      { terminal: "t > 0.2" },
      { terminal: "0", rewards: { prize, root: { value: "sqrt(0.095 - t)" } } },
    ]) {
      failed.push((await pendulum({ ...task, ...more })).step([0], 99).failed[0]);
    }
    expect(failed).toEqual([0, 1, 1]);
  });

  test("are not called for where there is nothing to earn", async () => {
    const evaluation = { metric: "survival", target: 9 };
    const { planner, warnings } = await loadScene({ kind: "robot", xml: PENDULUM, evaluation });
    expect([planner.id, warnings]).toMatchObject(["none", [{ path: "rewards" }]]);
  });

  test("swing the cart-pole up and hold it", { tags: "slow" }, async () => {
    expect(await summaryOf("cartpole", {}, 400)).toMatchObject({
      success: true,
    });
  });
});

test.each(presetsOf("robot"))(
  "%s loads with no warning, and is not solved by standing still",
  async (name) => {
    const batch = await open(name);
    const { goal, neutralAction } = batch.scene;
    batch.step(neutralAction, 200);
    const { terminal, metrics } = batch.inspect(0);
    expect([terminal, metrics[goal.metric]]).toEqual([false, 0]);
  },
);
