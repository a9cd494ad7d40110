import { expect, test } from "vitest";
import { createPlanner, createRun, listPlanners, loadScene } from "worldfork";
import { failure } from "../support/errors.js";
import { example } from "../support/project.js";
import { owned } from "../support/worlds.js";
import { COURSE, finish, setUp } from "./support.js";

const EXAMPLE = example("hill-climber.js").href;

/** A plugin named "mine" with one planner. */
const plugin = (planner, id = "mine") =>
  `data:text/javascript,${encodeURIComponent(
    `export default { name: "mine", planners: { "${id}": ${planner} } };`,
  )}`;

const searching = (members) =>
  `{ create: () => ({ advance: () => true, result: () => [{ action: [0, 0, 0], frames: 1 }], ${members} }) }`;

test("the example is listed with its settings, and flies the course", async () => {
  const scene = await loadScene(COURSE, { plugins: [EXAMPLE] });
  expect(listPlanners(scene).at(-1)).toMatchObject({
    id: "hill-climber",
    settings: { walkers: { default: 64, min: 2, max: 8192, integer: true, common: true } },
  });
  await expect(createPlanner("hill-climber", scene, { noise: 2 })).rejects.toEqual(
    failure("INVALID_SETTINGS", "noise: found 2; expected a number from 0 to 1"),
  );
  const run = owned(await createRun(scene, { planner: "hill-climber" }));
  for (let frame = 0; frame < 600; frame++) run.step();
  expect(run.summary().metrics.gates).toBeGreaterThanOrEqual(3);
  expect(run.summary().simulatedFrames).toBe(100 * 64 * 36);
});

test("the example gets checkpoints and reset for nothing", async () => {
  const { planner, root } = await setUp("hill-climber", {}, COURSE, [EXAMPLE]);
  const cold = planner.plan(root, { seed: 1 });
  planner.begin(root, { seed: 2 });
  const checkpoint = planner.checkpoint();
  const warm = finish(planner);
  planner.reset();
  expect(planner.plan(root, { seed: 1 })).toEqual(cold);
  planner.plan(root, { seed: 5 });
  planner.restore(checkpoint);
  expect(finish(planner)).toEqual(warm);
});

test("a plugin's actions are clamped", async () => {
  const source = searching("result: () => [{ action: [5, -5, 0.5], frames: 2 }]");
  const { planner, root } = await setUp("mine", {}, COURSE, [plugin(source)]);
  expect([...planner.plan(root).action]).toEqual([1, -1, 0.5]);
});

test.each([
  ["needs a create function", "{}"],
  ["needs a default within the range", "{ create() {}, settings: { n: { default: 0, min: 1 } } }"],
  ["threw in create: no", '{ async create() { throw new Error("no"); } }'],
  ["must create an object", "{ create() {} }"],
  ['has [1] as its state "memory"', searching("state: { memory: [1] }")],
  ["threw in begin: no", searching('begin() { throw "no"; }')],
  ["threw in advance: no", searching('advance() { throw new Error("no"); }')],
  ["returned nothing from advance", searching("advance() {}")],
  ["returned NaN for channel 1", searching("result: () => [{ action: [0, NaN, 0], frames: 1 }]")],
  ["returned an action that does not", searching("result: () => [{ action: [0], frames: 1 }]")],
  ["returned 0 as frames", searching("result: () => [{ action: [0, 0, 0], frames: 0 }]")],
  ["returned []", searching("result: () => []")],
])("a planner that %s is named in the error", async (text, source) => {
  const planning = setUp("mine", {}, COURSE, [plugin(source)]).then(({ planner, root }) =>
    planner.plan(root),
  );
  const message = `Plugin "mine": planner "mine" ${text}`;
  await expect(planning).rejects.toEqual(failure("PLUGIN_FAILED", message));
});

test("a plugin cannot replace a built-in planner", async () => {
  const replaced = setUp("fmc", {}, COURSE, [plugin(searching(""), "fmc")]);
  await expect(replaced).rejects.toEqual(failure("PLUGIN_FAILED", "built-in"));
});
