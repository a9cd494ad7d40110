/** Planning under a cost function of one's own. */
import { describe, expect, test } from "vitest";
import { createPlanner, loadScene, presetSource } from "worldfork";
import { errorOf, failure } from "../support/errors.js";
import { inProject } from "../support/project.js";
import { drone } from "../support/scenes.js";
import { owned, runOf } from "../support/worlds.js";
import { COURSE, cliff, finish, SEARCHERS, SHOOTERS, SMALL, setUp } from "./support.js";

/** The cost of each step, from its row of observations by name. */
const perStep =
  (price) =>
  ({ observations, worlds, steps, columns }) =>
    Array.from({ length: worlds * steps }, (_, row) =>
      price((name) => observations[row * columns.length + columns.indexOf(name)]),
    );

/** Away from the gates of the course, whose positions are observed as shares of its 40 m. */
const POINT = [6, 30];
const gap = (x, y) => Math.hypot(x - POINT[0], y - POINT[1]);
const toPoint = perStep((of) => gap(40 * of("bodies[0].x"), 40 * of("bodies[0].y")));
const minusRewards = ({ rewards }) => rewards.map((reward) => -reward);

function drive(run, frames) {
  while (run.totals.frames < frames && !run.terminal) run.step();
  return run.world.inspect(0);
}

describe.each(SEARCHERS)("%s", (id) => {
  const SMALL = { walkers: 24, horizon: 6, ...(id === "explore" && { flood_frames: 2000 }) };

  test("takes a puck to the point that the cost names, and not to the scene's gates", async () => {
    const settings = { ...SMALL, horizon: 10 };
    const run = await runOf(COURSE, { planner: id, settings, cost: toPoint });
    const { bodies, metrics } = drive(run, 420);
    expect(gap(bodies[0].x, bodies[0].y)).toBeLessThan(1.5);
    expect(metrics.gates).toBe(0);
  });

  test("passes on what the cost throws, and then plans as if it had not", async () => {
    const steady = await setUp(id, { ...SMALL, cost: toPoint });
    const thrown = new RangeError("Mine.");
    let fuse = Infinity;
    const cost = (input) => {
      if (fuse-- === 0) throw thrown;
      return toPoint(input);
    };
    const { planner, root } = await setUp(id, { ...SMALL, cost });
    const fails = () => {
      fuse = 2;
      let caught;
      try {
        planner.plan(root);
      } catch (error) {
        caught = error;
      }
      expect(caught).toBe(thrown);
    };
    fails();
    expect(planner.plan(root)).toEqual(steady.planner.plan(root));
    fails();
    expect(finish(planner)).toEqual(steady.planner.plan(root));
  });

  test("resumes from a checkpoint, but not under the scene's reward", async () => {
    const { planner, root } = await setUp(id, { ...SMALL, cost: toPoint });
    planner.begin(root);
    planner.advance();
    const checkpoint = planner.checkpoint();
    const twin = (await setUp(id, { ...SMALL, cost: toPoint })).planner;
    twin.restore(checkpoint);
    expect(finish(twin)).toEqual(finish(planner));
    const plain = (await setUp(id)).planner;
    expect(errorOf(() => plain.restore(checkpoint))).toEqual(
      failure("MISMATCH", '"a cost on state"'),
    );
  });
});

test.each([
  ...SHOOTERS.map((id) => [id, { search_iterations: 3 }, 3, 40]),
  ["fmc", {}, 40, 1],
  ["fmc-warm", { search_iterations: 2 }, 80, 1],
])("%s calls the cost once for each round or iteration", async (id, more, calls, steps) => {
  const inputs = [];
  const cost = (input) => inputs.push(input) && minusRewards(input);
  const { planner, root, world } = await setUp(id, { walkers: 300, horizon: 40, cost, ...more });
  planner.plan(root);
  expect(inputs).toHaveLength(calls);
  const [{ observations, actions, rewards, ...shape }] = inputs;
  expect(shape).toEqual({ worlds: 300, steps, columns: world.observationNames });
  // The last world's future is what its actions give.
  const rollout = world.rollout(actions.slice(-3 * steps), { steps, frames: 6, observe: true });
  expect(observations.slice(-rollout.observations.length)).toEqual(rollout.observations);
  expect(rewards.slice(-steps)).toEqual(rollout.stepRewards);
});

test.each([
  ["a lethal arena", cliff(9)],
  ["hopper", "hopper"],
  ["cartpole", "cartpole"],
  ["a 3D scene", drone],
])("in %s, minus the reward as the cost changes no plan", async (_, source) => {
  for (const id of ["mppi", "fmc-warm"]) {
    const settings = { walkers: 8, horizon: 6, search_iterations: 2 };
    const plain = await setUp(id, settings, source);
    const priced = await setUp(id, { ...settings, cost: minusRewards }, source);
    expect(priced.planner.plan(priced.root).path).toEqual(plain.planner.plan(plain.root).path);
  }
});

test.each(["spline", "fmc-warm"])("%s does not end its world to stop paying", async (planner) => {
  const options = { planner, cost: perStep(() => 1), settings: { walkers: 64, horizon: 12 } };
  expect(drive(await runOf(cliff(6), options), 120).terminal).toBe(false);
  options.settings.avoid_endings = false;
  expect(drive(await runOf(cliff(6), options), 120).terminal).toBe(true);
});

test("a robot with no task of its own follows a cost on its sensors", async () => {
  const { rewards, terminal, evaluation, controller_defaults, ...bare } = presetSource("cartpole");
  const source = { ...bare, observations: ["qpos('slider')"] };
  const cost = perStep((of) => (of("qpos('slider')") - 0.8) ** 2);
  const run = await runOf(source, { cost, observation: "sensors", settings: { walkers: 16 } });
  drive(run, 3 / run.scene.dt);
  expect(run.world.observe()[0]).toBeCloseTo(0.8, 0);
});

test("a cost may answer in rows, and forbid with Infinity", async () => {
  const cost = ({ actions, worlds, steps }) =>
    Array.from({ length: worlds }, (_, world) =>
      Array.from({ length: steps }, (_, step) => {
        const thrust = actions[3 * (world * steps + step)];
        return thrust > 0.5 ? Infinity : -thrust;
      }),
    );
  for (const id of ["spline", "mppi", "fmc-warm"]) {
    const { planner, root } = await setUp(id, { walkers: 64, horizon: 2, cost });
    const [thrust] = planner.plan(root).action;
    expect(thrust).toBeGreaterThan(0.1);
    expect(thrust).toBeLessThanOrEqual(0.5);
  }
});

test.each([
  [() => undefined, "expected a number for each step of each world, 24 × 6"],
  [({ worlds }) => new Float32Array(worlds), "a list of length 24"],
  [({ rewards }) => rewards.fill(NaN, 7), "NaN for world 1, step 1"],
  [async ({ rewards }) => rewards, "promise"],
])("a cost that answers wrongly is told how: %#", async (cost, message) => {
  const { planner, root } = await setUp("mppi", { ...SMALL, cost });
  expect(errorOf(() => planner.plan(root))).toEqual(failure("INVALID_ARGUMENT", message));
});

test("a cost is a function, and is for a planner", async () => {
  const scene = await loadScene(COURSE);
  await expect(createPlanner("mppi", scene, { cost: 3 })).rejects.toEqual(
    failure("INVALID_ARGUMENT", "cost: found 3; expected a function"),
  );
  await expect(runOf(COURSE, { planner: "none", cost: toPoint })).rejects.toEqual(
    failure("INVALID_ARGUMENT", "for a planner"),
  );
});

test("a plugin's planner follows the cost too, and does not take the blame for it", async () => {
  const scene = await loadScene(COURSE, {
    plugins: [inProject("examples/plugins/hill-climber.js")],
  });
  const root = owned(await scene.createBatch()).snapshot(0);
  const thrown = new Error("Mine.");
  const cost = () => {
    throw thrown;
  };
  const planner = owned(await createPlanner("hill-climber", scene, { cost }));
  expect(() => planner.plan(root)).toThrow(thrown);
});
