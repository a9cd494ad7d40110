import { createBatch, createPlanner, loadScene } from "worldfork";
import { createWorld } from "worldfork/spatial";

const scene = await loadScene("racing", { kind: "arena" });
const batch = await createBatch(scene, { worlds: 2 });
const planner = await createPlanner("fmc", scene, { walkers: 8 });
const world = await createWorld();

export const x: number = batch.inspect(0).bodies[0].x;
export const action: Float32Array = planner.plan(batch.snapshot(0)).action;
export const hash: string = world.hash();
// @ts-expect-error: were the types `any`, this would pass.
batch.step("full throttle");
