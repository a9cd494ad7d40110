import { expect } from "vitest";
import { createPlanner, loadScene } from "worldfork";
import { batchOf, owned } from "../support/worlds.js";

export const WAVES = ["fmc", "wave-jump"];
export const SHOOTERS = ["spline", "cem", "icem", "mppi"];
export const SEARCHERS = [...WAVES, "fmc-warm", ...SHOOTERS, "explore"];
export const SMALL = { walkers: 24, horizon: 6, frames: 4 };

export const puck = (position, more = {}) => ({
  position,
  controlled: true,
  drag: 1,
  actuator: { kind: "holonomic" },
  ...more,
});

/** A puck that has to fly round three gates. */
export const COURSE = {
  name: "Course",
  size: [40, 40],
  bodies: [puck([12, 14])],
  gates: [
    { position: [22, 14], radius: 2 },
    { position: [22, 24], radius: 2 },
    { position: [12, 24], radius: 2 },
  ],
  rewards: { distance_squared: 0 },
};

/** The puck flies at a lethal wall: at 9 m/s it can still stop, at 100 m/s it cannot. */
export const cliff = (speed) => ({
  ...COURSE,
  physics: { lethal_walls: true },
  bodies: [puck([4, 14], { velocity: [-speed, 0] })],
});

export async function setUp(id, settings = SMALL, source = COURSE, plugins = []) {
  const scene = await loadScene(source, { plugins });
  const world = await batchOf(scene);
  const planner = owned(await createPlanner(id, scene, settings));
  return { scene, world, planner, root: world.snapshot(0) };
}

/** Executes a path from a snapshot, and returns the summed reward. */
export function replay(world, snapshot, path) {
  world.restore(snapshot);
  return path.reduce((sum, { action, frames }) => sum + world.step(action, frames).reward[0], 0);
}

export function finish(planner) {
  while (!planner.advance());
  return planner.result();
}

export function expectUsable(plan, scene) {
  expect(plan.path[0]).toEqual({ action: plan.action, frames: plan.frames });
  for (const { action, frames } of plan.path) {
    expect(frames).toBeGreaterThan(0);
    expect(action).toHaveLength(scene.channels.length);
    scene.channels.forEach(({ low, high }, c) => {
      expect(action[c]).toBeGreaterThanOrEqual(low);
      expect(action[c]).toBeLessThanOrEqual(high);
    });
  }
}
