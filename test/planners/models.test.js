/** Planning on other models than the world, and scoring a plan on several. */
import { describe, expect, test } from "vitest";
import { createPlanner, drawModels, loadScene } from "worldfork";
import { errorOf, failure } from "../support/errors.js";
import { batchOf, owned, runOf } from "../support/worlds.js";
import { COURSE, finish, puck, SEARCHERS, SMALL, setUp } from "./support.js";

const withFactors = (factors, source = COURSE) => loadScene({ ...source, factors });
const MASSES = [0.5, 0.8, 1.4, 3];
const models = await Promise.all(MASSES.map((mass) => withFactors({ mass })));

/** What each model pays for a path, step by step. */
async function rewardsOf(path, root, scenes = models) {
  const paid = [];
  for (const scene of scenes) {
    const batch = await batchOf(scene);
    batch.adopt(root);
    paid.push(path.map(({ action, frames }) => batch.step(action, frames).reward[0]));
  }
  return paid;
}

const total = (rewards, discount = 1) =>
  rewards.reduce((sum, reward, step) => sum + reward * discount ** step, 0);

describe.each(SEARCHERS)("%s", (id) => {
  const SMALL = { walkers: 24, horizon: 6, ...(id === "explore" && { flood_frames: 2000 }) };

  test("plans on one model just as it would in that model's own world", async () => {
    const own = await setUp(id, SMALL, models[2].source);
    const { planner, root } = await setUp(id, { ...SMALL, models: [models[2]] });
    expect(planner.plan(root)).toEqual(own.planner.plan(own.root));
  });

  test("resumes a search on several models from a checkpoint, and on no others", async () => {
    const settings = { ...SMALL, models, risk: "worst" };
    const { planner, root } = await setUp(id, settings);
    planner.begin(root);
    for (let piece = 0; piece < 2; piece++) planner.advance();
    const checkpoint = planner.checkpoint();
    const twin = (await setUp(id, settings)).planner;
    twin.restore(checkpoint);
    expect(finish(twin)).toEqual(finish(planner));
    const other = (await setUp(id, { ...settings, risk: "mean" })).planner;
    expect(errorOf(() => other.restore(checkpoint))).toEqual(failure("MISMATCH", "the worst of"));
  });
});

describe.each([
  [{ risk: "mean" }, (sums) => total(sums) / 4],
  [{ risk: "worst" }, ([a]) => a],
  [{ risk: "cvar", cvar_share: 0.5 }, ([a, b]) => (a + b) / 2],
  [{ risk: "cvar", cvar_share: 0.625 }, ([a, b, c]) => (a + b + c / 2) / 2.5],
])("with %o", (risk, measure) => {
  test.each(["spline", "fmc-warm", "fmc"])("%s scores whole futures", async (id) => {
    const settings = { walkers: 24, horizon: 24, models, ...risk };
    const { planner, root } = await setUp(
      id,
      id === "fmc" ? settings : { ...settings, discount: 1 },
    );
    const { best } = planner.plan(root);
    const sums = (await rewardsOf(best.path, root)).map((rewards) => total(rewards));
    expect(best.reward).toBeCloseTo(measure(sums.sort((a, b) => a - b)), 2);
  });
});

test("under a discount, the worst case is that of the discounted sums", async () => {
  const rows = [];
  const cost = ({ rewards, actions }) => rows.push({ rewards, actions }) && rewards.map((r) => -r);
  const [walkers, horizon, discount] = [16, 20, 0.8];
  const settings = {
    walkers,
    horizon,
    discount,
    search_iterations: 1,
    models,
    cost,
    risk: "worst",
  };
  const { planner, root } = await setUp("spline", settings);
  const { best } = planner.plan(root);
  expect(rows).toHaveLength(1);
  const [{ rewards, actions }] = rows;
  const future = (row) => rewards.subarray(row * horizon, (row + 1) * horizon);
  const worst = Array.from({ length: walkers }, (_, walker) =>
    Math.min(...MASSES.map((_, model) => total(future(model * walkers + walker), discount))),
  );
  const winner = worst.indexOf(Math.max(...worst));
  const taken = best.path.flatMap(({ action }) => [...action]);
  expect(taken).toEqual([...actions.subarray(winner * taken.length).subarray(0, taken.length)]);
});

test("the frames of every model count as work", async () => {
  const one = await setUp("mppi");
  const several = await setUp("mppi", { ...SMALL, models });
  const work = ({ planner, root }) => planner.plan(root).simulatedFrames;
  expect(work(several)).toBe(MASSES.length * work(one));
});

test("a model's own rewards are what is planned for, and the world's what is earned", async () => {
  const model = await loadScene({
    ...COURSE,
    rewards: { progress: 0, gate: 0, distance_squared: 0 },
  });
  const idle = await runOf(COURSE, { models: [model] });
  const keen = await runOf(COURSE, { models: [models[2]] });
  for (const run of [idle, keen]) for (let frame = 0; frame < 150; frame++) run.step();
  expect(idle.totals.reward).toBe(0);
  expect(keen.summary().metrics.gates).toBeGreaterThan(0);
  expect(keen.scene.fingerprint).toBe(idle.scene.fingerprint);
});

test.each([
  [{ ...COURSE, bodies: [...COURSE.bodies, puck([30, 30])] }, "bodies"],
  [{ ...COURSE, physics: { dt: 0.02 } }, "a frame lasts"],
  [{ ...COURSE, bodies: [puck([12, 14], { actuator: { kind: "vector" } })] }, "vehicle 0"],
  ["hopper", "the kind"],
])("a model that cannot stand in is named, with the reason: %#", async (source, reason) => {
  const given = [models[0], await loadScene(source)];
  const error = await createPlanner("mppi", await loadScene(COURSE), { models: given }).then(
    owned,
    (e) => e,
  );
  expect(error).toEqual(failure("MISMATCH", reason));
  expect(error.path).toBe("models[1]");
});

test("a robot's bare model takes the scene's task", async () => {
  const cart = (mass) => `<mujoco><worldbody><body><joint name="x" type="slide" axis="1 0 0"/>
    <geom size="0.1" mass="${mass}"/></body></worldbody>
    <actuator><motor joint="x" ctrlrange="-1 1"/></actuator></mujoco>`;
  const task = { kind: "robot", engine: "mujoco", rewards: { on: { value: "qpos('x')" } } };
  const readFile = async () => new TextEncoder().encode(cart(2));
  const bare = await loadScene("heavy.xml", { readFile });
  const whole = await loadScene({ ...task, xml: cart(2) });
  const plans = [];
  for (const model of [bare, whole]) {
    const run = await runOf({ ...task, xml: cart(1) }, { models: [model], settings: SMALL });
    run.step();
    plans.push(run.plan);
  }
  expect(plans[0].best.reward).toBeGreaterThan(0);
  expect(plans[0]).toEqual(plans[1]);
});

describe("drawModels", () => {
  const factorsOf = (scenes) => scenes.map(({ source }) => source.factors);

  test("draws one factor from each part of a range, by the seed, on top of the scene's own", async () => {
    const scene = await withFactors({ thrust: 2 });
    const draw = async (seed) =>
      factorsOf(await drawModels(scene, { mass: [1, 2], thrust: 1.5 }, { count: 5, seed }));
    const drawn = await draw(1);
    expect(drawn.map(({ mass }) => Math.floor(5 * (mass - 1))).sort()).toEqual([0, 1, 2, 3, 4]);
    expect(drawn.map(({ thrust }) => thrust)).toEqual([3, 3, 3, 3, 3]);
    expect(await draw(1)).toEqual(drawn);
    expect(await draw(2)).not.toEqual(drawn);
  });

  test.each([
    [{ weight: 2 }, 'not "weight"'],
    [{ mass: [2, 1] }, "rising range"],
    [{ mass: 0 }, "0.01 to 100"],
    [{}, "such as { mass"],
  ])("refuses %o", async (ranges, message) => {
    await expect(drawModels(models[0], ranges)).rejects.toEqual(
      failure("INVALID_ARGUMENT", message),
    );
  });
});
