import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { fixture, inProject } from "../support/project.js";
import { open } from "../support/worlds.js";

const files = readdirSync(inProject("test/fixtures/trajectories")).filter((name) =>
  name.endsWith(".json"),
);

function expectNear(found, expected, tolerance) {
  expect(found.length).toBe(expected.length);
  for (const [i, value] of expected.entries())
    expect(Math.abs(found[i] - value)).toBeLessThanOrEqual(tolerance);
}

test.each(files)("follows the reference engine in %s", async (file) => {
  const trajectory = JSON.parse(fixture(`trajectories/${file}`));
  const batch = await open(trajectory.scene);
  let wallFrames = 0;
  for (const [i, { action, frames }] of trajectory.actions.entries()) {
    const { reward } = batch.step(action, frames);
    const { bodies, metrics, vehicles, tethers } = batch.inspect(0);
    const expected = trajectory.expect[i];
    expectNear(bodies.flatMap(Object.values), expected.bodies.flat(), 1e-3);
    expectNear(reward, [expected.reward], 1e-3 * Math.max(1, Math.abs(expected.reward)));
    wallFrames += expected.wall_frames ?? 0;
    const { gates = 0, pickups = 0, deliveries = 0 } = expected;
    expect(metrics).toEqual({ gates, pickups, deliveries, wallFrames });
    expect(tethers.map(({ b }) => b)).toEqual(expected.tethers ?? []);
    if (expected.agent_gates)
      expect(vehicles.map(({ gates }) => gates)).toEqual(expected.agent_gates);
    if (expected.cargo) {
      const tanks = vehicles.flatMap(({ load, returning, delivered, fills }) => [
        load,
        returning,
        delivered,
        fills,
      ]);
      expectNear(tanks, expected.cargo.flat(), 1e-3);
    }
  }
});
