/** A rollout's observations are those of as many steps, in every kind and on every engine. */
import { expect, test } from "vitest";
import { presetSource } from "worldfork";
import { errorOf } from "../support/errors.js";
import { times } from "../support/numbers.js";
import { drone, quarry } from "../support/scenes.js";
import { actionSource, hashes, open } from "../support/worlds.js";

const [WORLDS, STEPS, FRAMES] = [5, 6, 8];
const SCENES = {
  racing: "racing",
  "a quarry with hooks": quarry,
  "a ladder": "ladder",
  walker: "walker",
  "a compiled robot": "push-t",
  "a robot on MuJoCo": { ...presetSource("cartpole"), engine: "mujoco" },
  "a 3D scene": drone,
};

test.each(
  Object.keys(SCENES).flatMap((name) => [
    [name, "state", 1],
    [name, "sensors", 2],
  ]),
)("%s: a rollout sees the %s that steps see, on %i threads", async (name, observation, threads) => {
  const stepped = await open(SCENES[name], { worlds: WORLDS, observation });
  const rolled = await open(SCENES[name], { worlds: WORLDS, threads });
  const draw = actionSource(stepped.scene, 3);
  const steps = times(STEPS, () => draw(WORLDS));
  const seen = steps.map((actions) => {
    stepped.step(actions, FRAMES);
    return { observations: stepped.observe(), trace: stepped.trace() };
  });
  /** From [step][world][…] to [world][step][…]. */
  const byWorld = (arrays) => {
    const width = arrays[0].length / WORLDS;
    const part = (world) => arrays.flatMap((all) => [...all.slice(world * width).slice(0, width)]);
    return Float32Array.from(times(WORLDS, part).flat());
  };
  const observe = observation === "state" || observation;
  const options = { steps: STEPS, frames: FRAMES, observe, trace: threads === 2 };
  const { observations, trace } = rolled.rollout(byWorld(steps), options);
  expect(observations).toEqual(byWorld(seen.map((one) => one.observations)));
  expect(trace).toEqual(options.trace ? byWorld(seen.map((one) => one.trace)) : new Float32Array());
  expect(hashes(rolled)).toEqual(hashes(stepped));
});

test("a rollout observes only when asked, and refuses a set that there is not", async () => {
  const batch = await open("racing");
  const roll = (observe) => batch.rollout([1, 0, 0], { steps: 1, frames: 1, observe });
  expect(roll().observations).toHaveLength(0);
  expect(errorOf(() => roll("bodies")).path).toBe("observe");
});
