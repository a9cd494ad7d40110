/** The short form of `npm run acceptance`: one seed, and some of the presets. */
import { expect, test } from "vitest";
import { adjustScene, presetSource } from "worldfork";
import { runOf } from "../support/worlds.js";

async function runToGoal(source, options) {
  const run = await runOf(source, options);
  const frames = run.goal.seconds / run.scene.dt;
  while (!run.success && !run.terminal && run.totals.frames < frames) run.step();
  return run.summary();
}

test.each(["racing-quarry", "ants", "harvest", "mining", "rocket", "tandem"])(
  "%s reaches its goal with the planner that it names",
  { tags: "slow" },
  async (name) => {
    expect((await runToGoal(name)).success).toBe(true);
  },
);

test("the general settings lap a circuit cleanly, with a drone for the kart", async () => {
  const { controller_defaults, ...unadvised } = presetSource("racing");
  const source = adjustScene(unadvised, { vehicleType: "drone", flight: "off" });
  expect(await runToGoal(source)).toMatchObject({ success: true, metrics: { wallFrames: 0 } });
});

test.each(["fmc", "wave-jump"])("%s passes six gates in 20 s", async (planner) => {
  const goal = { metric: "gates", target: 6, seconds: 20 };
  expect((await runToGoal("racing", { planner, goal })).success).toBe(true);
});
