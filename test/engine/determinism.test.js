import { describe, expect, test } from "vitest";
import { times } from "../support/numbers.js";
import { quarry, yard } from "../support/scenes.js";
import { actionSource, hashes, open } from "../support/worlds.js";

/** Steps a batch whose world `slot` always gets the same actions, and the rest other ones. */
function drive(batch, slot, { steps = 30, split = 1 } = {}) {
  const own = actionSource(batch.scene, 1);
  const others = actionSource(batch.scene, batch.worlds);
  batch.reset(7, slot);
  for (let step = 0; step < steps; step++) {
    const actions = others(batch.worlds);
    actions.set(own(1), slot * batch.scene.channels.length);
    for (let part = 0; part < split; part++) batch.step(actions, 6 / split);
  }
  return batch.hash(slot);
}

describe.each([
  ["quarry", quarry],
  ["yard", yard],
])("%s", (_, source) => {
  test("ends on the same hash at any thread count, batch size and slot", async () => {
    const alone = drive(await open(source), 0, { steps: 12 });
    for (const [worlds, threads, slot] of [
      [3, 1, 2],
      [24, 2, 13],
      [24, 5, 7],
      [1024, 5, 1023],
    ]) {
      const batch = await open(source, { worlds, threads });
      expect(batch.threads).toBe(threads);
      expect(drive(batch, slot, { steps: 12 })).toBe(alone);
    }
  });

  test("no world depends on its neighbours, their frames, or how frames are split", async () => {
    const batch = await open(source, { worlds: 32 });
    const single = await open(source);
    const width = batch.scene.channels.length;
    const draw = actionSource(batch.scene, 3);
    const moves = times(60, (step) => ({
      actions: draw(32),
      frames: times(32, (world) => (step * 5 + world * 3) % 8),
    }));
    for (const { actions, frames } of moves) batch.step(actions, frames);
    for (let world = 0; world < 32; world++) {
      single.reset(7 + world);
      for (const { actions, frames } of moves) {
        for (let frame = 0; frame < frames[world]; frame++)
          single.step(actions.subarray(world * width, (world + 1) * width), 1);
      }
      expect(single.hash(0)).toBe(batch.hash(world));
    }
  });

  test("one step of 6 frames equals six steps of 1", async () => {
    const batch = await open(source, { worlds: 3 });
    expect(drive(batch, 1, { split: 6 })).toBe(drive(batch, 1));
  });

  test("a fork in mid-contact has the same future, frame by frame", async () => {
    const original = await open(source);
    const copy = await open(source, { worlds: 5, seed: 99 });
    const draw = actionSource(original.scene, 4);
    let forks = 0;
    for (let frame = 0; frame < 300; frame++) {
      const action = draw(1);
      const { contacts, reward } = original.step(action, 1);
      if (forks > 0) {
        expect(
          copy.step(
            [0, 1, 2, 3, 4].flatMap(() => [...action]),
            1,
          ).reward[3],
        ).toBe(reward[0]);
        expect(copy.hash(3)).toBe(original.hash(0));
      }
      if (contacts[0] > 0 && frame % 3 === 0) {
        copy.restore(original.snapshot(0), 1);
        copy.gather([0, 0, 0, 1, 0]);
        forks++;
      }
    }
    expect(forks).toBeGreaterThan(3);
  });

  test("a rollout equals its steps", async () => {
    const [stepped, rolled] = [
      await open(source, { worlds: 6 }),
      await open(source, { worlds: 6, threads: 2 }),
    ];
    const width = stepped.scene.channels.length;
    const actions = actionSource(stepped.scene, 5)(6 * 10);
    const frames = [6, 0, 3, 6, 1, 6];
    const sources = [5, 4, 4, 2, 1, 0];
    const result = rolled.rollout(actions, { steps: 10, frames, sources, trace: true });
    stepped.gather(sources);
    const ofStep = (values, size, step) =>
      frames.flatMap((_, world) => [
        ...values.subarray((world * 10 + step) * size, (world * 10 + step + 1) * size),
      ]);
    for (let step = 0; step < 10; step++) {
      expect([...stepped.step(ofStep(actions, width, step), frames).reward]).toEqual(
        ofStep(result.stepRewards, 1, step),
      );
      expect([...stepped.trace()]).toEqual(
        ofStep(result.trace, 4 * stepped.scene.agents.length, step),
      );
    }
    expect(hashes(rolled)).toEqual(hashes(stepped));
    expect([...result.frames]).toEqual(frames.map((count) => 10 * count));
  });
});

test("different seeds, and so different worlds, draw different and unrelated places", async () => {
  const source = {
    respawn_seconds: 0,
    pickups: [{ position: [9, 9] }],
    bodies: [{ position: [9, 9], controlled: true }],
  };
  const batch = await open(source, { worlds: 1024 });
  batch.step(new Float32Array(2048), 2);
  expect(new Set(hashes(batch)).size).toBe(1024);
  const xs = times(1024, (world) => (batch.inspect(world).pickups[0].x - 1) / 62 - 0.5);
  // For independent uniform draws this has mean 0 and deviation 1/√1023.
  const correlation = (12 * xs.slice(1).reduce((sum, x, i) => sum + x * xs[i], 0)) / 1023;
  expect(Math.abs(correlation)).toBeLessThan(0.1);

  // The first output of SplitMix64 from the state 0 is 0xe220a8397b1dcdaf.
  batch.reset(0);
  batch.step(new Float32Array(2048), 2);
  expect(batch.inspect(0).pickups[0].x).toBeCloseTo(1 + (62 * 0xe220a8) / 2 ** 24, 4);
});
