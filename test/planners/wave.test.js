import { expect, test } from "vitest";
import { branchPath } from "worldfork";
import { failure } from "../support/errors.js";
import { COURSE, cliff, puck, replay, SMALL, setUp } from "./support.js";

const DEEP = { walkers: 32, horizon: 14, frames: 4, elites: 3 };

async function searched(id, settings, source, seed = 1) {
  const parts = await setUp(id, settings, source);
  const plan = parts.planner.plan(parts.root, { seed });
  const { wave } = parts.planner;
  return { ...parts, plan, wave, tree: wave.tree() };
}

function rescale(values) {
  const mean = values.reduce((sum, value) => sum + value) / values.length;
  const deviation =
    Math.hypot(...values.map((value) => value - mean)) / Math.sqrt(values.length - 1);
  return values
    .map((value) => (value - mean) / deviation)
    .map((z) => (z > 0 ? 1 + Math.log(1 + z) : Math.exp(z)));
}

/** The newest nodes are the walkers' own, in order. */
const walkerPaths = (tree, walkers) =>
  Array.from(tree.id.slice(-walkers), (id) => branchPath(tree, id));

test.each([1, 2])("every branch replays exactly, with recording %i", async (recording) => {
  const { world, wave, tree } = await searched("fmc", { ...DEEP, recording }, cliff(9));
  expect(tree.terminal).toContain(1);
  tree.id.forEach((id, node) => {
    expect(replay(world, tree.root, branchPath(tree, id))).toBe(tree.reward[node]);
    expect(world.trace()).toEqual(tree.trace.slice(4 * node, 4 * node + 4));
    expect(world.inspect(0).terminal).toBe(tree.terminal[node] === 1);
  });
  walkerPaths(tree, DEEP.walkers).forEach((path, walker) => {
    replay(world, tree.root, path);
    expect(world.snapshot(0)).toEqual(wave.snapshot(walker));
  });
  expect(() => branchPath(tree, 1e6)).toThrow(failure("NOT_FOUND"));
});

test("recording does not change the search; pruning keeps just the walkers' ancestors", async () => {
  const settings = { ...DEEP, elites: 0 };
  const off = await searched("fmc", { ...settings, recording: 0 });
  const pruned = await searched("fmc", { ...settings, recording: 1 });
  const full = await searched("fmc", { ...settings, recording: 2 });
  expect(off.tree).toBeUndefined();
  expect(off.planner.futures().reward.slice(1)).toEqual(full.tree.reward.slice(-32));
  expect(off.plan.action).toEqual(full.plan.action);
  expect(pruned.plan).toEqual(full.plan);
  expect(full.tree.id).toHaveLength(1 + 32 * 14);
  const ancestors = new Set();
  for (const tip of full.tree.id.slice(-32)) {
    for (let node = tip; node >= 0; node = full.tree.parent[node]) ancestors.add(node);
  }
  expect([...pruned.tree.id]).toEqual([...ancestors].sort((a, b) => a - b));
  pruned.wave.step();
  const { evaporated } = pruned.wave.figures();
  expect(evaporated).toBeGreaterThan(0);
  expect(pruned.wave.tree().id).toHaveLength(ancestors.size + 32 - evaporated);
});

test("the best living nodes so far go back into the first slots", async () => {
  // The puck drifts away from its gate, so rewards are negative and old elites persist.
  const source = { ...COURSE, bodies: [puck([15, 14], { velocity: [-6, 0] })] };
  const { planner, root } = await setUp("fmc", DEEP, source);
  planner.begin(root);
  planner.wave.step();
  for (let iteration = 1; iteration < 30; iteration++) {
    const { id, reward } = planner.wave.tree();
    const best = [...id.slice(1)].sort((a, b) => reward[b] - reward[a]).slice(0, 3);
    planner.wave.step();
    expect([...planner.wave.tree().parent.slice(-32, -29)]).toEqual(best);
  }
  expect(planner.wave.figures().iterations).toBe(30);
});

test("nobody clones at first; later the dead always do, and only from the living", async () => {
  const { planner, root } = await setUp("fmc", { ...DEEP, elites: 0 }, cliff(9));
  planner.begin(root, { seed: 1 });
  planner.advance();
  expect(planner.wave.figures()).toEqual({ iterations: 1, deadRatio: 0, cloned: 0, evaporated: 0 });
  const deadRatios = [0];
  for (let done = false; !done; ) {
    done = planner.advance();
    const { cloned, deadRatio } = planner.wave.figures();
    expect(cloned).toBeGreaterThanOrEqual(deadRatios.at(-1));
    deadRatios.push(deadRatio);
  }
  expect(deadRatios.some((ratio) => ratio > 0 && ratio < 1)).toBe(true);
  const { parent, terminal } = planner.wave.tree();
  expect(parent.some((node) => terminal[node] === 1)).toBe(false);
});

test("fitness is the rescaled reward when distance has no say", async () => {
  const { tree } = await searched("fmc", { walkers: 16, horizon: 2, distance_coef: 0 });
  const expected = rescale(Array.from(tree.reward.slice(1, 17)));
  for (let node = 17; node < 33; node++) {
    expect(tree.fitness[node]).toBeCloseTo(expected[tree.parent[node] - 1], 10);
  }
});

const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
const DISTANCES = {
  l2: (a, b) => Math.hypot(...a.map((value, i) => value - b[i])),
  cosine: (a, b) => 1 - dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b)),
};

const permutations = (items) =>
  items.length === 0
    ? [[]]
    : items.flatMap((item) =>
        permutations(items.filter((other) => other !== item)).map((rest) => [item, ...rest]),
      );

test.each(Object.keys(DISTANCES))(
  "fitness is the rescaled %s distance to a companion when reward has no say",
  async (metric) => {
    const settings = {
      walkers: 5,
      horizon: 1,
      frames: 30,
      reward_coef: 0,
      distance_metric: metric,
    };
    const { world, wave } = await searched("fmc", settings);
    const seen = [0, 1, 2, 3, 4].map((walker) => {
      world.restore(wave.snapshot(walker));
      return Array.from(world.observe());
    });
    wave.step();
    const { parent, fitness } = wave.tree();
    const explains = (distance) =>
      permutations(seen).some((companions) => {
        const expected = rescale(seen.map((own, i) => distance(own, companions[i])));
        return seen.every((_, i) => Math.abs(fitness[6 + i] - expected[parent[6 + i] - 1]) < 1e-6);
      });
    expect(Object.keys(DISTANCES).filter((name) => explains(DISTANCES[name]))).toEqual([metric]);
  },
);

test.each([{ inertial: false }, { cumulative: false }])("%j changes the search", async (change) => {
  const [plain, changed] = [
    await searched("fmc", DEEP),
    await searched("fmc", { ...DEEP, ...change }),
  ];
  expect(changed.plan.best).not.toEqual(plain.plan.best);
});

test("without noise, inertial walkers hold their first action", async () => {
  const { plan } = await searched("fmc", { ...SMALL, noise: 0 });
  expect(plan.best.path).toEqual(Array(6).fill(plan.best.path[0]));
});

test("FMC executes the mean first action, or the neutral one if all die", async () => {
  const { plan, tree } = await searched("fmc", DEEP);
  const firsts = walkerPaths(tree, 32).map(([first]) => first.action);
  plan.action.forEach((value, c) => {
    expect(value).toBeCloseTo(firsts.reduce((sum, action) => sum + action[c], 0) / 32, 6);
  });
  const doomed = await searched("fmc", DEEP, cliff(100));
  expect([...doomed.plan.action]).toEqual([0, 0, 0]);
  expect(doomed.wave.figures()).toMatchObject({ iterations: 1, deadRatio: 1 });
});

test("Wave Jump executes all that the walkers share, searching on until there is some", async () => {
  const settings = { walkers: 16, horizon: 2, max_horizon: 200 };
  const { plan, tree, wave } = await searched("wave-jump", settings);
  expect(plan.executionMode).toBe("shared prefix");
  expect(wave.figures().iterations).toBeGreaterThan(2);
  const paths = walkerPaths(tree, 16);
  for (const path of paths) expect(path.slice(0, plan.path.length)).toEqual(plan.path);
  expect(new Set(paths.map((path) => String(path[plan.path.length].action))).size).toBeGreaterThan(
    1,
  );
});

test.each([
  ["full path", { consensus_prefix: false }, COURSE, 3, 3],
  ["shared prefix", { walkers: 1 }, COURSE, 3, 3],
  ["horizon fallback", {}, COURSE, 1, 6],
  ["all-dead fallback", {}, cliff(100), 1, 1],
])("Wave Jump: %s", async (mode, settings, source, moves, iterations) => {
  const { plan, wave } = await searched(
    "wave-jump",
    { walkers: 128, horizon: 3, recording: 0, ...settings },
    source,
  );
  expect(plan.executionMode).toBe(mode);
  expect(plan.path).toHaveLength(moves);
  expect(plan.path).toEqual(plan.best.path.slice(0, moves));
  expect(wave.figures().iterations).toBe(iterations);
});
