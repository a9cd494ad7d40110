import { describe, expect, test } from "vitest";
import { loadScene } from "worldfork";
import { example } from "../support/project.js";
import { batchOf, observed, runOf } from "../support/worlds.js";
import { edit, load, ONE, openBodies, order, play, shift } from "./support.js";

const RUN = order({ gait: "run", cadence: 60, power: 80 });
const PLUGIN = example("speed-limit.js");

describe("the clocks", () => {
  test("a ladder that never falls takes 1512 ticks and 42 turns", async () => {
    const result = await play(await loadScene("ladder"), { policy: () => ({ gait: "crouch" }) });
    expect(result).toMatchObject({ frames: 1512, decisions: 42, terminal: true, success: false });
    expect(result).toMatchObject({ reason: "complete", endRule: "ladderComplete", par: 40 });
    for (const stage of result.stages) {
      expect(stage).toMatchObject({ outcome: "ran", ticks: 468, turns: 13, uprightTicks: 468 });
    }
  });

  test("an order counts only on a turn's boundary, and a stage begins with walk, 50, 60", async () => {
    const batch = await openBodies({
      drive: "gaits",
      stages: ["cheetah", "cheetah"],
      stage_ticks: 10,
    });
    batch.step(order({ gait: "crouch" }));
    batch.step(RUN, 9);
    expect(batch.inspect().order.gait).toBe("crouch");
    // The hold: braked, at 40% of the torque, and unscored.
    const { reward } = batch.step(RUN, 35);
    expect([reward[0], batch.inspect().stage, batch.inspect().joints[0].cap]).toEqual([0, 0, 48]);
    batch.step(RUN, 5);
    expect(batch.inspect()).toMatchObject({
      stage: 1,
      order: { gait: "walk", cadence: 50, power: 60 },
    });
  });

  test("cadence sets the strides a second", async () => {
    const batch = await openBodies({ drive: "gaits", stages: ["cheetah"] });
    batch.step(order({ cadence: 75 }), 252);
    const { stages, turn } = batch.inspect();
    expect(stages[0].strides).toBe(Math.floor(3.2 * 10.5));
    expect(turn.strides).toBeCloseTo(3.2 * 1.5, 3);
  });

  test("a game that is stopped scores its live stage as run", async () => {
    const result = await play(await loadScene("ladder"), {
      policy: () => ({ gait: "crouch" }),
      frames: 50,
    });
    expect(result.stages.map(({ outcome }) => outcome)).toEqual(["ran", "unreached", "unreached"]);
    expect(result).toMatchObject({ reason: "deadline", endRule: "turnCap" });
  });
});

describe("the score", () => {
  test("is distance, plus upright ticks, less the squares of the efforts", async () => {
    const scene = await load({ drive: "gaits", stages: ["walker"], shaping: { pitch: 5 } });
    const batch = await batchOf(scene);
    const totals = scene.rewardTerms.map(() => 0);
    let squares = 0;
    for (let tick = 0; tick < 20; tick++) {
      for (const [term, amount] of batch.step(RUN).terms.entries()) totals[term] += amount;
      for (const { effort, torque, cap } of batch.inspect().joints) {
        expect(Math.abs(effort + 0.5 - (100 * Math.abs(torque)) / cap)).toBeLessThan(0.51);
        squares += effort * effort;
      }
    }
    const { bodies, metrics } = batch.inspect();
    const parts = [
      Math.trunc(1.5 * Math.trunc(1e6 * bodies[0].x)),
      20 * 4000,
      -Math.floor(squares / 64),
    ];
    expect(metrics.return).toBe((parts[0] + parts[1] + parts[2]) / 1e6);
    for (const [term, part] of parts.entries()) expect(totals[term]).toBeCloseTo(part / 1e6, 5);
    // Shaping is in the reward alone.
    expect(totals[scene.rewardTerms.indexOf("pitch")]).toBeLessThan(0);
  });

  test("credits a body at the line with 60 m and every upright tick", async () => {
    const batch = await openBodies({ drive: "gaits", stages: ["hopper"], par: 120 });
    shift(batch, "x", 61);
    batch.step(order());
    const { stages, metrics } = batch.inspect();
    expect(stages[0]).toMatchObject({
      outcome: "lined",
      distance: 60,
      ticks: 1,
      uprightTicks: 468,
    });
    expect(stages[0].return + stages[0].controlCost).toBeCloseTo(121.872, 6);
    expect(metrics).toMatchObject({ lines: 1, won: 1, falls: 0 });
  });

  test.each([
    ["ladder", 40, 243.744],
    ["bipeds", 30, 305.616],
  ])("of %s has a par of %i and a maximum of %f", async (name, par, maxScore) => {
    expect(await play(await loadScene(name), { frames: 1 })).toMatchObject({ par, maxScore });
  });
});

describe("the end of a stage", () => {
  const tilt =
    (degrees, lift = 0.5) =>
    (batch) =>
      edit(batch, ({ links0 }) => {
        const turn = (degrees * Math.PI) / 180;
        for (const link of links0) {
          const { x, y } = link;
          link.x = Math.round(x * Math.cos(turn) - y * Math.sin(turn));
          link.y = Math.round(x * Math.sin(turn) + y * Math.cos(turn)) + lift * ONE;
          link.angle += Math.round(turn * ONE);
        }
      });

  test.each([
    ["hopper", "pitched", tilt(22)],
    ["hopper", "", tilt(18)],
    ["walker", "pitched", tilt(-59)],
    ["walker", "", tilt(-55)],
    ["walker", "high", (batch) => shift(batch, "y", 0.85)],
    ["walker", "low", tilt(-55, 0)],
    ["cheetah", "", tilt(80)],
  ])("a %s that is displaced falls: '%s'", async (body, fall, displace) => {
    const batch = await batchOf(await load({ stages: [body], hold_ticks: 0 }), { jitter: false });
    displace(batch);
    const { terminal } = batch.step(batch.inspect().joints.map(() => 0));
    expect(batch.inspect().stages[0]).toMatchObject({
      fall,
      outcome: fall ? "fell" : "running",
      uprightTicks: fall ? 0 : 1,
    });
    expect(terminal[0]).toBe(fall ? 1 : 0);
  });

  test.each(["hopper", "walker"])("the brake does not hold a crouching %s up", async (body) => {
    const batch = await openBodies({ drive: "gaits", stages: [body] });
    batch.step(order({ gait: "crouch" }), 36);
    batch.step(order({ gait: "brake" }), 200);
    expect(batch.inspect().stages[0].outcome).toBe("fell");
  });

  test("a link out of range faults the game; the track's end at −6 m is no wall", async () => {
    const scene = await load({ drive: "gaits", stages: ["cheetah", "walker"] });
    const batch = await batchOf(scene);
    shift(batch, "x", -10);
    expect(batch.step(order()).terminal[0]).toBe(0);
    shift(batch, "x", -10);
    expect(batch.step(order(), 5).frames[0]).toBe(1);
    const results = scene.results(batch.inspect());
    expect(results).toMatchObject({
      reason: "fault",
      stages: [{ outcome: "ran" }, { outcome: "unreached" }],
    });
    expect(results.score).toBeCloseTo(-10, 1);
  });
});

describe("observations", () => {
  test("name what they hold", async () => {
    const scene = await load({ drive: "gaits", stages: ["walker"] });
    const [state, sensors] = [
      await batchOf(scene),
      await batchOf(scene, { observation: "sensors" }),
    ];
    for (const batch of [state, sensors]) batch.step(RUN, 9);
    const { bodies, joints, grounded, pitch, cycle } = state.inspect();
    const near = (value) => expect.closeTo(value, 3);
    expect(observed(state)).toMatchObject({
      "torso.y": bodies[0].y,
      "l_shin.cos": near(Math.cos(bodies[5].angle)),
      "l_shin.sin": near(Math.sin(bodies[5].angle)),
      "l_foot.omega": bodies[6].omega,
      "cycle.cos": near(Math.cos(2 * Math.PI * cycle)),
      "cycle.sin": near(Math.sin(2 * Math.PI * cycle)),
    });
    expect(observed(sensors)).toMatchObject({
      "torso.pitch": pitch,
      "r_knee.angle": joints[1].angle,
      "l_ankle.rate": joints[5].rate,
      "l_foot.grounded": Number(grounded[6].near || grounded[6].far),
      "cycle.sin": observed(state)["cycle.sin"],
    });
  });

  test("of a ladder keep one width, padded with 0", async () => {
    const scene = await load({ stages: ["hopper", "cheetah"], stage_ticks: 2, hold_ticks: 0 });
    const batch = await batchOf(scene, { observation: "sensors" });
    expect(observed(batch)).toMatchObject({
      stage: 0,
      "joints[5].angle": 0,
      "feet[0].grounded": 1,
    });
    batch.step([0, 0, 0, 0, 0, 0], 3);
    expect(observed(batch)).toMatchObject({
      stage: 1,
      "joints[5].angle": batch.inspect().joints[5].angle,
    });
  });
});

test("a plugin's extension pays, senses, keeps its state and ends a world", async () => {
  const extensions = [{ kind: "speed-limit", limit: 1, licence: 10 }];
  const fields = { drive: "gaits", stages: ["cheetah"], extensions };
  const batch = await openBodies(fields, { plugins: [PLUGIN], worlds: 2 });
  const { terms, terminal } = batch.step([...RUN, ...order()], 100);
  const count = batch.scene.rewardTerms.length;
  expect([terms[count - 1] < 0, terms[2 * count - 1], ...terminal]).toEqual([true, 0, 1, 0]);
  expect([0, 1].map((world) => batch.inspect(world).parts[0].state.points)).toEqual([0, 10]);
  expect(batch.observe().at(-1)).toBe(1);
});

test.each(["spline", "cem", "mppi", "wave-jump"])(
  "%s moves the cheetah forward",
  async (planner) => {
    const settings = { walkers: 24, horizon: 6, frames: 2 };
    const run = await runOf("cheetah", { planner, settings });
    while (run.totals.frames < 48) run.step();
    // Further than it can get by settling into a pose.
    expect(run.summary().stages[0].distance).toBeGreaterThan(0.3);
  },
);
