import { createBatch, createPlanner, loadScene } from "worldfork";
import { loadSceneFile } from "worldfork/node";
import { createWorld } from "worldfork/spatial";

const scene = await loadScene("racing", { kind: "arena" });
const batch = await createBatch(scene, { worlds: 2 });
const planner = await createPlanner("fmc", scene, { walkers: 8 });
const world = await createWorld();

const robot = await loadSceneFile("pendulum.urdf", { kind: "robot" });

export const qpos: number[] = (await createBatch(robot)).inspect(0).qpos;
export const x: number = batch.inspect(0).bodies[0].x;
export const action: Float32Array = planner.plan(batch.snapshot(0)).action;
export const hash: string = world.hash();
// @ts-expect-error: were the types `any`, this would pass.
batch.step("full throttle");
