import { expect, test } from "vitest";
import { createClock } from "../../dist/runs/clocks.js";
import { owned, runOf } from "../support/worlds.js";

const FRAME_MS = 1000 / 60;
const SETTINGS = { walkers: 16, horizon: 8, frames: 6 };

/** A run on a wall clock that moves only by waiting, and by `pieceMs` for each piece of a search. */
async function start(name, { pieceMs = 0, planner = "fmc" } = {}) {
  const run = await runOf("racing", { planner, settings: SETTINGS });
  const wall = { now: 0, pieceMs };
  const clock = owned(await createClock(name, run, () => wall.now));
  const advance = run.planner.advance.bind(run.planner);
  run.planner.advance = () => {
    wall.now += wall.pieceMs;
    return advance();
  };
  const actions = [];
  const budgets = [];
  run.observe({
    frame: ({ action }) => actions.push([...action]),
    decision: () => budgets.push(run.planner.progress),
  });
  clock.start();
  function runTo(frames) {
    while (run.totals.frames < frames) {
      const wait = clock.tick();
      wall.now += wait;
    }
  }
  return { run, clock, wall, actions, budgets, runTo };
}

async function plainHash(frames) {
  const { run } = await start("reproducible");
  for (let frame = 0; frame < frames; frame++) run.step();
  return run.world.hash(0);
}

const isNeutral = (action) => action.every((value) => value === 0);

test.each([0, 50])(
  "the reproducible clock gives the plain run's bits at %i ms a piece",
  async (pieceMs) => {
    const { run, clock, runTo } = await start("reproducible", { pieceMs });
    runTo(60);
    expect(run.world.hash(0)).toBe(await plainHash(60));
    expect(clock.missedDeadlines).toBe(0);
  },
);

test.each([0.5, 1, 4])(
  "at speed %d, frames are spaced by the time step over the speed",
  async (speed) => {
    const { clock, wall, runTo } = await start("reproducible");
    clock.speed = speed;
    runTo(61);
    expect(wall.now).toBeCloseTo(1000 / speed);
  },
);

test("after a stall the world catches up by 0.1 s at most", async () => {
  const { wall, runTo } = await start("reproducible");
  wall.now = 5000;
  runTo(61);
  expect(wall.now).toBeCloseTo(5000 + 1000 - 100);
});

test("a held action takes the planner's place", async () => {
  const { run, clock, actions, runTo } = await start("real-time");
  clock.action = [1, 0.5, 0];
  runTo(12);
  expect(actions).toEqual(Array(12).fill([1, 0.5, 0]));
  expect(run.totals.decisions).toBe(0);
});

test("in real time, plans for predicted roots that are ready in time give the reproducible run", async () => {
  const { run, clock, wall, runTo } = await start("real-time", { pieceMs: 5 });
  runTo(61);
  expect(run.world.hash(0)).toBe(await plainHash(61));
  expect(clock.missedDeadlines).toBe(0);
  // Only the first decision, of 8 pieces, was waited for.
  expect(wall.now).toBeCloseTo(8 * 5 + 1000);
});

test("in real time, a search that is too long is cut short at its deadline", async () => {
  const { clock, wall, budgets, runTo } = await start("real-time", { pieceMs: 30 });
  runTo(61);
  expect(budgets).toEqual([1, ...Array(10).fill(3 / 8)]);
  expect(clock.missedDeadlines).toBe(0);
  expect(wall.now).toBeLessThan(8 * 30 + 1000 + 2 * FRAME_MS);
});

test("in real time, a late plan is rejected and counted, and the world coasts", async () => {
  const { clock, wall, actions, runTo } = await start("real-time", { pieceMs: 150 });
  runTo(24);
  expect(clock.missedDeadlines).toBe(3);
  expect(actions.map(isNeutral)).toEqual([...Array(6).fill(false), ...Array(18).fill(true)]);

  wall.pieceMs = 1;
  runTo(60);
  expect(isNeutral(actions.at(-1))).toBe(false);
  expect(clock.missedDeadlines).toBeLessThanOrEqual(4);
});

test.each([
  ["a restore", (run) => run.restore(run.world.snapshot(0))],
  ["a frame that was not planned", (run) => run.step([1, 1, 0])],
])("in real time, the plan under way is rejected after %s", async (_, disturb) => {
  const { run, clock, actions, runTo } = await start("real-time", { pieceMs: 1 });
  runTo(9);
  disturb(run);
  const { frames } = run.totals;
  runTo(frames + 7);
  expect(clock.missedDeadlines).toBe(1);
  expect(actions.slice(frames).map(isNeutral)).toEqual([...Array(6).fill(true), false]);
});

test.each(["wave-jump", "explore"])("the world waits for %s even in real time", async (planner) => {
  const { clock, runTo } = await start("real-time", { pieceMs: 500, planner });
  runTo(60);
  expect(clock).toMatchObject({ name: "reproducible", missedDeadlines: 0 });
});
