import { expect, test } from "vitest";
import { branchPath, presetSource } from "worldfork";
import { mean } from "../support/numbers.js";
import { runOf } from "../support/worlds.js";
import { COURSE, cliff, replay, SMALL, setUp } from "./support.js";

const DEEP = { walkers: 32, horizon: 14, frames: 4 };

test.each([1, 2])("every branch replays exactly, with recording %i", async (recording) => {
  const { world, planner, root } = await setUp("fmc-warm", { ...DEEP, recording }, cliff(9));
  planner.plan(root);
  const tree = planner.wave.tree();
  expect(tree.id.length).toBeGreaterThan(DEEP.walkers);
  tree.id.forEach((id, node) => {
    expect(replay(world, tree.root, branchPath(tree, id))).toBe(tree.reward[node]);
    expect(world.trace()).toEqual(tree.trace.slice(4 * node, 4 * node + 4));
  });
});

test("no round loses the plan of the one before, even when stepped past its budget", async () => {
  const { planner, root } = await setUp("fmc-warm", { ...DEEP, discount: 1, search_iterations: 1 });
  const rewards = [planner.plan(root).best.reward];
  for (let round = 1; round < 12; round++) {
    for (let step = 0; step < DEEP.horizon; step++) planner.wave.step();
    rewards.push(planner.result().best.reward);
  }
  expect(rewards).toEqual(rewards.toSorted((a, b) => a - b));
  expect(rewards.at(-1)).toBeGreaterThan(rewards[0]);
  expect(planner.wave.figures().iterations).toBe(12 * DEEP.horizon);
});

test.each([
  [{ scouts: 0.5, clone_rate: 1 }, 16],
  [{ scouts: 0 }, 1],
  [{ clone_rate: 0 }, 32],
])("with %j, the first %i walkers never clone while they live", async (settings, steady) => {
  const { planner, root } = await setUp("fmc-warm", { ...DEEP, ...settings }, COURSE);
  planner.plan(root);
  const { parent } = planner.wave.tree();
  const clones = [...parent.keys()].filter((node) => node > 32 && parent[node] !== node - 32);
  expect(Math.min(32, ...clones.map((node) => (node - 1) % 32))).toBe(steady);
});

test("it steers into an ending that pays, though walkers that end must clone", async () => {
  // Each frame costs until the puck has gone 1 m, which ends the world.
  const source = {
    kind: "spatial",
    physics: { gravity: [0, 0, 0] },
    bodies: [{ name: "puck", colliders: [{ shape: { kind: "sphere", radius: 0.2 }, mass: 1 }] }],
    agents: [
      {
        body: "puck",
        actions: [{ kind: "force", body: "puck", direction: [1, 0, 0], range: [-20, 20] }],
      },
    ],
    measures: [{ name: "far", kind: "distance", body: "puck", to: [-100, 0, 0] }],
    rewards: { delay: { measure: "far", weight: -1 } },
    endings: [{ measure: "far", above: 101 }],
  };
  const { world, planner, root } = await setUp("fmc-warm", { ...SMALL, horizon: 10 }, source);
  const { best } = planner.plan(root);
  expect(replay(world, root, best.path)).toBe(best.reward);
  expect(world.inspect(0).terminal).toBe(true);
  // At full force it takes √(2 · 1 m / 20 m/s²) = 19 frames.
  expect(world.inspect(0).frame).toBeLessThan(23);
});

test("far ahead among lethal walls, it outruns spline at less work", { tags: "slow" }, async () => {
  const circuit = presetSource("racing-serpent");
  const source = { ...circuit, physics: { ...circuit.physics, lethal_walls: true } };
  async function race(planner, walkers) {
    const summaries = [];
    for (const seed of [1, 2, 3]) {
      const settings = { walkers, horizon: 48, search_iterations: 2 };
      const run = await runOf(source, { planner, settings, seed });
      while (run.totals.frames < 480 && !run.terminal) run.step();
      summaries.push(run.summary());
    }
    const meanOf = (key) => mean(summaries.map((summary) => summary[key]));
    return { reward: meanOf("reward"), work: meanOf("simulatedFrames") };
  }
  const [warm, spline] = [await race("fmc-warm", 12), await race("spline", 20)];
  expect(warm.work).toBeLessThan(spline.work);
  expect(warm.reward).toBeGreaterThan(1.2 * spline.reward);
});
