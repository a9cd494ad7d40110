import { expect, test } from "vitest";
import { loadScene, presetSource } from "worldfork";
import { FIRST_ORDER, orderAction } from "worldfork/locomotion";
import { batchOf } from "../support/worlds.js";

test.each([
  [36, 36],
  [50, 0],
  [20, 30],
  [71, 1],
])("the wait for a turn ends where an order is read: %i ticks, %i held", async (ticks, held) => {
  const source = { ...presetSource("ladder"), stage_ticks: ticks, hold_ticks: held };
  const scene = await loadScene(source);
  const batch = await batchOf(scene);
  const worlds = [];
  const reads = [];
  for (let world = batch.inspect(0); !world.terminal; ) {
    worlds.push(world);
    const { frame, stage } = world;
    batch.step(orderAction({ ...FIRST_ORDER, gait: "stand" }), 1);
    world = batch.inspect(0);
    if (world.stages[stage].turns > worlds.at(-1).stages[stage].turns) reads.push(frame);
  }
  expect(reads.length).toBeGreaterThan(1);
  for (const world of worlds) {
    const next = reads.find((frame) => frame >= world.frame);
    const wait = scene.turns.wait(world);
    // A stage that ends sooner can only put it off.
    if (next === world.frame) expect(wait).toBe(0);
    else expect(wait).not.toBe(0);
    if (wait === undefined) expect(next).toBeUndefined();
    else if (next !== undefined) expect(world.frame + wait).toBeLessThanOrEqual(next);
  }
});
