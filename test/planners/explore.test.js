import { describe, expect, test } from "vitest";
import { branchPath, continueRun, createPlanner, loadScene, saveState } from "worldfork";
import { failure } from "../support/errors.js";
import { makeMaze, THREE_ROOMS } from "../support/levels.js";
import { sum } from "../support/numbers.js";
import { owned, runOf } from "../support/worlds.js";
import { finish, replay, setUp } from "./support.js";

const EXIT = new URL("./exit-plugin.js", import.meta.url);
const LETHAL = { physics: { lethal_walls: true } };
const gates = (target) => ({ metric: "gates", target });
const framesOf = (path) => sum(path.map(({ frames }) => frames));

/** Runs until the goal, or for so many seconds. */
function drive(run, seconds, isDone = () => run.success) {
  while (!isDone() && !run.terminal && run.totals.frames < seconds / run.scene.dt) run.step();
  return run.summary();
}

const explorerOf = (source, options) =>
  runOf(source, { planner: "explore", goal: gates(1), ...options });

describe("with no settings", () => {
  test.each([
    ["three rooms", THREE_ROOMS, 7],
    ["the maze preset", "maze", 20],
    ["the caves preset", "caves", 15],
    [
      "a branching maze with a kart",
      makeMaze({ columns: 4, rows: 4, seed: 6, vehicle: "kart" }),
      20,
    ],
    ["a maze whose progress misleads", makeMaze({ columns: 5, rows: 4, seed: 5, rewards: {} }), 20],
  ])("it solves %s", async (_, source, seconds) => {
    expect(drive(await explorerOf(source), seconds).success).toBe(true);
  });

  test.each(["maze", "caves"])("spline does not solve %s", { tags: "slow" }, async (name) => {
    const run = await runOf(name, { planner: "spline" });
    expect(drive(run, run.goal.seconds).success).toBe(false);
  });

  test("it goes back over cells that it has seen, and touches no lethal wall", async () => {
    const run = await explorerOf({ ...THREE_ROOMS, ...LETHAL }, { goal: gates(3) });
    expect(drive(run, 25).success).toBe(true);
    expect(drive(run, 27, () => false).terminal).toBe(false);
  });

  test("it laps a circuit cleanly", async () => {
    const run = await runOf("racing", { planner: "explore" });
    expect(drive(run, 15)).toMatchObject({ success: true, metrics: { wallFrames: 0 } });
  });

  test("it takes the cheetah forward", { tags: "slow" }, async () => {
    const run = await runOf("cheetah", { planner: "explore" });
    expect(drive(run, 4).metrics.distance).toBeGreaterThan(5);
  });

  test("it does better on the crane than doing nothing", { tags: "slow" }, async () => {
    const idle = drive(await runOf("crane", { planner: "none" }), 3);
    const driven = drive(await runOf("crane", { planner: "explore" }), 3);
    expect(driven.reward).toBeGreaterThan(idle.reward + 10);
  });
});

describe("a decision", () => {
  test("returns a whole path that earns its reward, and far shorter than the flood's", async () => {
    const { world, planner, root } = await setUp("explore", {}, THREE_ROOMS);
    planner.begin(root);
    while (planner.explorer.figures().stage !== "shortening") planner.advance();
    const found = planner.explorer.figures();
    const { best } = finish(planner);
    expect(found.cells).toBeGreaterThan(200);
    expect(planner.explorer.figures().prizeFrames).toBeLessThan(0.8 * found.prizeFrames);
    expect(best.reward).toBe(100);
    expect(replay(world, root, best.path)).toBe(100);
  });

  test("keeps its route, and floods again only when the world has left it", async () => {
    const { world, planner, root } = await setUp("explore", {}, THREE_ROOMS);
    const { path } = planner.plan(root);
    const due = planner.explorer.figures().prizeFrames - framesOf(path);
    const warmStart = planner.warmStart();
    replay(world, root, path);
    planner.plan(world.snapshot(0));
    expect(planner.explorer.figures().cells).toBe(0);
    expect(planner.explorer.figures().prizeFrames).toBeLessThanOrEqual(due);

    planner.setWarmStart(warmStart);
    world.command({ type: "push", body: 0, velocity: [-30, -30] });
    const pushed = world.snapshot(0);
    const { best } = planner.plan(pushed);
    expect(planner.explorer.figures().cells).toBeGreaterThan(0);
    expect(replay(world, pushed, best.path)).toBe(100);
  });

  test("has a tree whose branches replay, during the flood and after it", async () => {
    const { world, planner, root } = await setUp("explore", {}, THREE_ROOMS);
    const check = () => {
      const tree = planner.explorer.tree();
      for (let node = tree.id.length - 1; node > 0; node -= 97) {
        expect(replay(world, tree.root, branchPath(tree, tree.id[node]))).toBe(tree.reward[node]);
        expect(world.trace()).toEqual(tree.trace.slice(4 * node, 4 * node + 4));
      }
      return tree.id.length;
    };
    planner.begin(root);
    while (planner.explorer.figures().cells < 100) planner.advance();
    expect(check()).toBeGreaterThan(100);
    finish(planner);
    expect(check()).toBeGreaterThan(100);
  });

  test("resumes from a small checkpoint in the middle of a flood", async () => {
    const { scene, planner, root } = await setUp("explore", {}, THREE_ROOMS);
    const other = owned(await createPlanner("explore", scene, { threads: 2 }));
    planner.begin(root);
    while (planner.explorer.figures().cells < 100) planner.advance();
    const checkpoint = planner.checkpoint();
    expect(checkpoint.length).toBeLessThan(4096);
    other.restore(checkpoint);
    expect(other.explorer.tree()).toEqual(planner.explorer.tree());
    expect(finish(other)).toEqual(finish(planner));
  });

  test.each([
    ["a full archive", { archive: 24 }],
    ["cells of chosen columns", { cell_columns: "bodies[0].x, bodies[0].y" }],
    ["cells that are too large at first", { cell_size: 12 }],
  ])("finds the prize with %s", async (_, settings) => {
    const { planner, root } = await setUp("explore", settings, THREE_ROOMS);
    expect(planner.plan(root).best.reward).toBe(100);
  });

  test("keeps to the flood's budget", async () => {
    const { planner, root } = await setUp(
      "explore",
      { flood_frames: 5000, walkers: 16 },
      THREE_ROOMS,
    );
    const { simulatedFrames, best } = planner.plan(root);
    const [sweep, floodStep] = [17 * 24 * 6, 4 * 36];
    expect(simulatedFrames).toBeGreaterThanOrEqual(sweep + 5000);
    expect(simulatedFrames).toBeLessThan(sweep + 5000 + floodStep);
    expect(best.reward).toBe(0);
  });
});

test("a run goes on bit for bit from a state that was saved on the way", async () => {
  const run = await explorerOf(THREE_ROOMS);
  drive(run, 2);
  const resumed = owned(await continueRun(saveState(run)));
  const [whole, rest] = [run, resumed].map((each) => drive(each, 8, () => false));
  expect({ ...rest, planningMs: 0 }).toEqual({ ...whole, planningMs: 0 });
});

test("a wrong column is refused with the nearest name, and so is a foreign warm start", async () => {
  const scene = await loadScene(THREE_ROOMS);
  await expect(createPlanner("explore", scene, { cell_columns: "bodies[0].omga" })).rejects.toThrow(
    failure("INVALID_SETTINGS", '"bodies[0].omega"'),
  );
  const { planner } = await setUp("explore");
  expect(() => planner.setWarmStart({ mean: new Float32Array(6) })).toThrow(failure("MISMATCH"));
});

describe("the level tester", () => {
  /** The last room lies behind a slit of this height. The puck is 1 m across. */
  const withSlit = (height) => ({
    ...THREE_ROOMS,
    boundary: THREE_ROOMS.boundary.map(([x, y]) => [x, y === 5 ? height : y]),
  });

  test.each([
    [1.3, true],
    [0.9, false],
  ])("tells whether a slit of %d m can be passed", async (height, isOpen) => {
    const { planner, root } = await setUp("explore", {}, withSlit(height));
    const { cells, complete } = planner.explorer.flood(root);
    expect(complete).toBe(true);
    expect(cells.some(({ place: [x] }) => x > 21)).toBe(isOpen);
  });

  test("reaches every cell of a level, each by a path that replays", async () => {
    const { world, planner, root } = await setUp("explore", {}, THREE_ROOMS);
    const { cells, cellSize, tree } = planner.explorer.flood(root, { seed: 3 });
    expect(cellSize).toEqual([1, 1, 1, 1]);
    expect(cells).toHaveLength(30 * 16 - 2 * 11);
    for (const { id, place, frames, reward } of cells) {
      const path = branchPath(tree, id);
      expect(replay(world, root, path)).toBe(reward);
      expect([framesOf(path), ...world.trace()]).toEqual([frames, ...place]);
    }
  });

  test("says when its budget ran out", async () => {
    const { planner, root } = await setUp("explore", { flood_frames: 5000 }, THREE_ROOMS);
    expect(planner.explorer.flood(root).complete).toBe(false);
  });
});

describe("rewards as strangers write them", () => {
  const wall = (position, size) => ({
    type: "fixed",
    position,
    colliders: [{ shape: { kind: "box", size } }],
  });
  const force = (direction) => ({ kind: "force", body: "ball", direction, range: [-12, 12] });
  /** A ball with a cup-shaped wall between it and its target, which is too far to stumble on. */
  const cup = (more) => ({
    kind: "spatial",
    physics: { dt: 0.05, gravity: [0, 0, 0] },
    bodies: [
      {
        name: "ball",
        linear_damping: 2,
        colliders: [{ shape: { kind: "sphere", radius: 0.5 }, mass: 1 }],
      },
      wall([2, 0, 0], [1, 4, 9]),
      wall([-1, 0, 4], [6, 4, 1]),
      wall([-1, 0, -4], [6, 4, 1]),
    ],
    agents: [{ body: "ball", actions: [force([1, 0, 0]), force([0, 0, 1])] }],
    measures: [
      { name: "miss", kind: "distance", body: "ball", to: [6, 0, 0] },
      { name: "in", kind: "all", conditions: [{ measure: "miss", below: 2 }] },
      { name: "alive", kind: "all", conditions: [{ measure: "miss", above: -1 }] },
    ],
    ...more,
  });
  const arrives = async (source) => {
    const run = await runOf(source, { planner: "explore" });
    return drive(run, 15, () => run.world.inspect(0).metrics.in === 1).metrics.in;
  };

  test("a cost of distance that holds it against a wall", { tags: "slow" }, async () => {
    const rewards = {
      near: { measure: "miss", weight: -1 },
      win: { measure: "in", per: "change", weight: 100 },
    };
    expect(await arrives(cup({ rewards }))).toBe(1);
  });

  test("a cost of time, which only the ending stops", { tags: "slow" }, async () => {
    const rewards = { time: { measure: "alive", weight: -1 } };
    expect(await arrives(cup({ rewards, endings: [{ measure: "miss", below: 2 }] }))).toBe(1);
  });

  test("a cost of time and a prize in one term", async () => {
    const source = { ...THREE_ROOMS, gates: [], extensions: [{ kind: "exit" }] };
    const run = await runOf(
      { ...source, evaluation: undefined },
      { planner: "explore", plugins: [EXIT] },
    );
    expect(drive(run, 10, () => run.totals.reward > 0).reward).toBeGreaterThan(0);
  });
});

test("executing one move at a time costs little more than executing whole plans", async () => {
  async function work(movesOf) {
    const { world, planner } = await setUp("explore", {}, THREE_ROOMS);
    let simulated = 0;
    for (let seed = 0; world.inspect(0).metrics.gates === 0 && seed < 100; seed++) {
      const plan = planner.plan(world.snapshot(0), { seed });
      simulated += plan.simulatedFrames;
      for (const { action, frames } of movesOf(plan)) world.step(action, frames);
    }
    expect(world.inspect(0).metrics.gates).toBe(1);
    return simulated;
  }
  expect(await work((plan) => [plan])).toBeLessThan(1.5 * (await work((plan) => plan.path)));
});

test("a search goes on to the same plan after a step has failed", async () => {
  const real = await loadScene(THREE_ROOMS);
  let isBroken = false;
  async function createBatch(options) {
    const batch = await real.createBatch(options);
    const step = batch.step.bind(batch);
    batch.step = (...args) => {
      if (isBroken) throw new Error("broken");
      return step(...args);
    };
    return batch;
  }
  const root = owned(await real.createBatch()).snapshot(0);
  const planner = owned(await createPlanner("explore", { ...real, createBatch }));
  const expected = planner.plan(root);
  planner.reset();
  planner.begin(root);
  for (let piece = 0; piece < 40; piece++) planner.advance();
  isBroken = true;
  for (let attempt = 0; attempt < 2; attempt++) expect(() => planner.advance()).toThrow("broken");
  isBroken = false;
  expect(finish(planner)).toEqual(expected);
});
