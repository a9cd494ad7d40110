import { describe, expect, test } from "vitest";
import { bodyCatalogue, createPlanner, createRun, listPolicies, loadScene } from "worldfork";
import { failure } from "../support/errors.js";
import { mean } from "../support/numbers.js";
import { runNode } from "../support/processes.js";
import { batchOf, runOf } from "../support/worlds.js";
import { everyWorld, load, play } from "./support.js";

const ladder = await loadScene("ladder");
const ordersOf = ({ events }) => events.filter(({ type }) => type === "order");

/** The results of the ladder on seeds 0 to 99, played side by side. */
async function hundredGames(id) {
  const batch = await batchOf(ladder, { worlds: 100, seed: 0 });
  const policy = await ladder.policies[id].create({});
  const { signal } = new AbortController();
  for (let turn = 0; turn < 42; turn++) {
    batch.step(
      everyWorld(batch).flatMap((world) => [...policy.decide(world, signal).action]),
      36,
    );
  }
  return everyWorld(batch).map((world) => ({ ...ladder.results(world), metrics: world.metrics }));
}

test("the baselines stay within their bands over 100 seeds", { tags: "slow" }, async () => {
  const [trotter, plodder] = [await hundredGames("trotter"), await hundredGames("plodder")];
  const expectBetween = (value, low, high) => {
    expect(value).toBeGreaterThan(low);
    expect(value).toBeLessThan(high);
  };
  const distance = (stage) => mean(trotter.map(({ stages }) => stages[stage].distance));
  const [fast, slow] = [trotter, plodder].map((games) => games.map(({ score }) => score));
  expectBetween(distance(0), 0.3, 14);
  expectBetween(distance(1), 20, 58);
  expectBetween(distance(2), 8, 30);
  expectBetween(mean(fast), 25, 90);
  for (const score of fast) expectBetween(score, -10, 130);
  expectBetween(mean(slow), 5, mean(fast));
  expect(slow.filter((score, seed) => score < fast[seed]).length).toBeGreaterThanOrEqual(80);
  expect(trotter.filter(({ metrics }) => metrics.falls <= 2).length).toBeGreaterThanOrEqual(80);
});

test("a run succeeds if its final return is at par", async () => {
  const game = async (par) =>
    play(await load({ drive: "gaits", stages: ["cheetah"], stage_ticks: 100, par }));
  const { metrics } = await game(0);
  expect((await game(metrics.return)).success).toBe(true);
  expect((await game(metrics.return + 1e-6)).success).toBe(false);
});

test("the committed tables are those that the sweep measured", async () => {
  await runNode(["scripts/tune-gaits.js", "--check"]);
});

test("the trotter crouches, then shifts its phase as it starts to run", async () => {
  const cheetah = { ...bodyCatalogue().cheetah, trotter: { speed: 1 } };
  const orders = ordersOf(
    await play(await load({ drive: "gaits", stages: ["cheetah"], bodies: { cheetah } }), {
      frames: 100,
    }),
  );
  expect(orders.map(({ order }) => [order.gait, order.lean, order.phase_shift])).toEqual([
    ["crouch", 0, 0],
    ["run", 14, 25],
    ["run", 8, 0],
  ]);
});

describe("a user's policy", () => {
  const cheetah = () => load({ drive: "gaits", stages: ["cheetah", "walker"], par: 9 });

  test("sees its last turn in full, and nothing that is withheld", async () => {
    const seen = [];
    const policy = (observation) => {
      seen.push(observation);
      return { gait: "RUN", cadence: 60, power: 80, notes: "secret plan", say: "Go" };
    };
    const result = await play(await cheetah(), { policy, frames: 73, seed: 123456 });
    const [first, second, third] = seen;
    expect(first).toMatchObject({ you: "Alpha", turn: 1, of: 28, tick: 0, last_turn: null });
    expect(first.stage).toEqual({
      ...{ index: 0, of: 2, morph: "cheetah", tick: 0, of_ticks: 468, turns_left: 13 },
      ...{ terminates_on_fall: false, points_per_metre: 0.5, upright_points_per_second: 0 },
    });
    expect(first.body.joints_detail[0]).toMatchObject({ name: "back_hip", limit_deg: [-30, 60] });
    expect(first.body.feet.map(({ name }) => name)).toEqual(["bfoot", "ffoot"]);
    expect(third.gait_now).toMatchObject({ gait: "run", stride_hz: 2.72, source: "scripted" });
    expect(third.ladder).toEqual([
      { morph: "cheetah", outcome: "running" },
      { morph: "walker", outcome: "pending" },
    ]);
    expect(third.last_turn).toMatchObject({
      // Whole strides count too, and so does a turn in which no stage ended.
      strides: 4.08,
      return_delta: expect.closeTo(third.totals.return - second.totals.return, 2),
      distance_m: expect.closeTo(third.track.x_m - second.track.x_m, 1),
      mean_vx_m_s: expect.closeTo(third.last_turn.distance_m / 1.5, 1),
      ...{ fell: false, repaired: 1, notes: "secret plan" },
    });
    expect(third.last_turn.return_delta).toBeGreaterThan(0.5);
    expect(JSON.stringify(seen)).not.toMatch(/123456|seed|kp|amplitude/);
    expect(result).toMatchObject({ planner: "custom", repairs: 3, fallbackTurns: 0 });
    expect(ordersOf(result)[2]).toMatchObject({ say: "Go", observation: { tick: 72 } });
    expect(JSON.stringify(result.events)).not.toContain("secret plan");
  });

  test("may answer later, with the same result", async () => {
    const reply = '{"gait": "bound"}';
    const now = await play(ladder, { policy: () => reply, frames: 80 });
    const later = await play(ladder, { policy: async () => reply, frames: 80 });
    expect(later.hash).toBe(now.hash);
    const run = await runOf("ladder", { policy: async () => reply });
    expect(() => run.step()).toThrow(failure("WRONG_ORDER"));
  });

  test("gives way to the trotter when it cannot be read, and fails the run when it throws", async () => {
    const mute = await play(ladder, { policy: () => "Let me think.", frames: 80 });
    expect(mute).toMatchObject({
      hash: (await play(ladder, { frames: 80 })).hash,
      fallbackTurns: 3,
    });
    expect(mute.events[0]).toMatchObject({ type: "fallback", cause: "parse_error" });
    const policy = () => Promise.reject(new Error("no idea"));
    await expect(play(ladder, { policy })).rejects.toThrow("The policy threw: no idea");
  });

  test("is not heard about a world that has since been replaced", async () => {
    const answers = [];
    const run = await runOf("ladder", {
      policy: () => new Promise((answer) => answers.push(answer)),
    });
    run.think();
    run.restore(run.world.snapshot());
    const decided = run.decide();
    answers[0]({ gait: "brake", power: 999 });
    answers[1]({ gait: "crouch" });
    await decided;
    run.step();
    expect([run.world.inspect().order.gait, run.summary().repairs]).toEqual(["crouch", 0]);
  });
});

test("a policy that takes over in mid-turn plays on as if it had never left", async () => {
  const whole = await play(ladder, { frames: 150 });
  const [first, second] = [await runOf("ladder"), await runOf("ladder")];
  while (first.totals.frames < 50) first.step();
  second.restore(first.world.snapshot());
  while (second.totals.frames < 100) second.step();
  expect(second.world.hash()).toBe(whole.hash);
});

test("policies belong to scenes that are driven by gaits, and are no planners", async () => {
  const cheetah = await loadScene("cheetah");
  expect(listPolicies(ladder).map(({ id }) => id)).toEqual(["trotter", "plodder", "llm"]);
  expect(listPolicies(cheetah)).toEqual([]);
  await expect(createRun(cheetah, { planner: "trotter" })).rejects.toEqual(failure("NOT_FOUND"));
  await expect(createRun(cheetah, { policy: () => ({}) })).rejects.toThrow("driven by gaits");
  await expect(createPlanner("trotter", ladder)).rejects.toThrow("a policy, not a planner");
  await expect(createRun(ladder, { settings: { pace: 1 } })).rejects.toEqual(
    failure("INVALID_SETTINGS"),
  );
});
