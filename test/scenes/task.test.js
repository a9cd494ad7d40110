import { describe, expect, test } from "vitest";
import { adjustScene, continueRun, createRun, loadScene, presetSource, saveState } from "worldfork";
import { batchOf, coast, owned } from "../support/worlds.js";
import { sceneWith, VEHICLE } from "./helpers.js";

/** Each vehicle coasts along a lane of its own through four gates, 10 m apart, at its speed. */
function race(speeds, keys) {
  return {
    size: [60, 20],
    bodies: speeds.map((speed, lane) => ({
      ...{ controlled: true, drag: 0, radius: 0.1 },
      ...{ position: [5, 9.5 + 0.3 * lane], velocity: [speed, 0] },
    })),
    gates: [15, 25, 35, 45].map((x) => ({ position: [x, 10], radius: 2 })),
    ...keys,
  };
}

const laps = (divisor) => ({
  evaluation: { metric: "gates", target: divisor },
  presentation: {
    score: { metric: "gates", label: "Laps", divisor },
    progress: { metric: "gates", label: "Gate", cycle: divisor },
  },
});

/** What the scoreboard shows after so many seconds, and the sum of gates. */
async function standingAfter(source, seconds) {
  const scene = await loadScene(source);
  const run = owned(await createRun(scene, { planner: "none" }));
  while (run.totals.frames < 60 * seconds) run.step();
  const { metrics, success } = run.summary();
  const { score, progress } = scene.looks.presentation;
  return {
    score: Math.floor(metrics[score.metric] / score.divisor),
    next: progress && `${(metrics[progress.metric] % progress.cycle) + 1}/${progress.cycle}`,
    success,
    sum: metrics.gates,
  };
}

describe("laps", () => {
  test.each([
    ["for one vehicle", 4],
    ["for the whole fleet", 16],
    ["before gates were deleted", 7],
  ])("are the leader's, in a scene that was written %s", async (_, divisor) => {
    const source = race([10, 9.5, 9, 5], laps(divisor));
    const halfWay = { score: 0, next: "3/4", success: false, sum: 7 };
    expect(await standingAfter(source, 2.5)).toEqual(halfWay);
    expect(await standingAfter(source, 3.9)).toMatchObject({
      score: 1,
      next: "1/4",
      success: true,
    });
    const warned = (await loadScene(source)).warnings.map(({ path }) => path);
    expect(warned).toEqual(divisor === 7 ? ["presentation.score.divisor"] : []);
  });

  test("a state that was saved with the summed goal goes on with the leader's", async () => {
    const scene = await loadScene(race([10, 9.5, 9, 5], laps(4)));
    const saved = owned(await createRun(scene, { planner: "none", goal: laps(4).evaluation }));
    while (!saved.success) saved.step();
    const run = owned(await continueRun(saveState(saved)));
    expect([run.goal.metric, run.success]).toEqual(["leaderGates", false]);
  });

  test("a goal of gates with no readouts is the leader's too, and so is the score", async () => {
    const source = race([10, 9.5], { evaluation: { metric: "gates", target: 4 } });
    expect(await standingAfter(source, 2.5)).toMatchObject({ score: 2, success: false, sum: 4 });
  });

  test.each([[[10]], [[10, 9.5]], [[10, 9.9, 9.8, 9.5]]])(
    "of a formation written for two end with its last vehicle, at speeds of %j",
    async (speeds) => {
      const source = race(speeds, { task: "tandem", ...laps(8) });
      const end = 38.1 / speeds.at(-1);
      expect(await standingAfter(source, end - 0.07)).toMatchObject({ score: 0, success: false });
      expect(await standingAfter(source, end + 0.05)).toMatchObject({ score: 1, success: true });
    },
  );

  test("can be the goal by name, and are known for a frame that lacks them", async () => {
    const source = race([10, 5], { evaluation: { metric: "lap", target: 1 } });
    expect(await standingAfter(source, 3.9)).toMatchObject({ score: 1, success: true });
    const scene = await loadScene(source);
    const world = coast(await batchOf(scene), 240);
    expect(scene.derivedMetrics({ ...world, metrics: {} })).toEqual({ lap: 1 });
  });

  test("leave markers on circuits, and not where gates are no round", async () => {
    const fleet = adjustScene(presetSource("racing"), { vehicleCount: 4 });
    for (const source of [fleet, "tandem"])
      expect((await loadScene(source)).markers.lap).toBe("Lap");
    expect((await loadScene("maze")).markers).not.toHaveProperty("lap");
  });
});

const ROCK = { cargo: true, position: [20, 10] };
const ZONES = [{ position: [30, 10] }];
const HAUL = { bodies: [VEHICLE, ROCK], bases: ZONES, tethers: [{ a: 0, automatic: true }] };
const goal = (metric, target = 1) => ({ evaluation: { metric, target } });

test.each([
  ["tethers: no vehicle can tow", { ...HAUL, tethers: [] }],
  ["tethers: no vehicle can tow", { ...HAUL, task: "harvest", tethers: [{ a: 0 }] }],
  ["bases: there is no base", { ...HAUL, task: "harvest", bases: [] }],
  ["bodies: there is no rock", { ...HAUL, bodies: [VEHICLE], ...goal("deliveries") }],
  ["task: vehicles head for gates", { ...HAUL, gates: ZONES, ...goal("deliveries") }],
  ["evaluation.target: only 1 can", { ...HAUL, ...goal("deliveries", 2) }],
  ["gates: there is no gate", goal("gates")],
  ["pickups: there is no pickup", goal("pickups")],
  ["pickups: there is no pickup", { cargo: {}, refineries: ZONES, ...goal("deliveries") }],
  ["cargo: vehicles have no tanks", { pickups: ZONES, refineries: ZONES, ...goal("deliveries") }],
])("a task that cannot be done warns: %s", async (warning, keys) => {
  const { warnings } = await loadScene(sceneWith(keys));
  expect(warnings.map(String)).toEqual([expect.stringContaining(warning)]);
});

test.each([
  ["deliveries", HAUL],
  ["pickups", { pickups: ZONES }],
  ["deliveries", { pickups: ZONES, refineries: ZONES, cargo: {} }],
  ["pickups", { gates: ZONES, pickups: ZONES, ...goal("pickups") }],
  ["gates", { gates: ZONES }],
  ["reward", {}],
])("a scene that names no score shows its %s", async (metric, keys) => {
  const { looks, warnings } = await loadScene(sceneWith(keys));
  expect([looks.presentation.score.metric, warnings]).toEqual([metric, []]);
});

test("a lone gate's score says that it counts frames", async () => {
  const scene = await loadScene(sceneWith({ gates: [{ position: VEHICLE.position }] }));
  expect(coast(await batchOf(scene), 5).metrics.gates).toBe(5);
  expect(scene.looks.presentation.score.label).toBe("Frames in the gate");
});

test.each([
  ["The vehicle hit a wall.", []],
  ["The vehicle hit another body.", [{ position: [5, 10] }]],
])("a world says why it has ended: %s", async (reason, others) => {
  const physics = { lethal_walls: true, lethal_bodies: true };
  const bodies = [{ ...VEHICLE, velocity: [-20, 0] }, ...others];
  const batch = await batchOf(await loadScene({ physics, bodies }));
  expect(batch.inspect(0).reason).toBe("");
  expect(coast(batch, 60)).toMatchObject({ terminal: true, reason });
});
