import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { QUARTER_WAVE } from "../../dist/kinds/locomotion/sine-table.js";
import { times } from "../support/numbers.js";
import { actionSource, batchOf } from "../support/worlds.js";
import { clamp, tick, toBig, wave } from "./bigint-physics.js";
import { BODIES, edit, inchworm, load, ONE, order, recordsOf, repeat } from "./support.js";

const toQ16 = (value) => BigInt(Math.sign(value) * Math.round(Math.abs(value) * ONE));

/** The joints' commands for an action, worked out from the rules alone. */
function commandsOf({ drive, stages: [body] }, action, ticks) {
  return body.joints.map(toBig).map(({ low, high, maxTorque, side }, index) => {
    if (drive === "torques") return { torque: (toQ16(action[index]) * maxTorque) / 65536n };
    if (drive === "targets")
      return { target: clamp(toQ16(action[index]), low, high), cap: maxTorque };
    const [gait, cadence, power, lean, bias, shift] = action.map(BigInt);
    const pattern = toBig(body.patterns[index]);
    const { trim, amplitude } = toBig(pattern.swings[gait]);
    const cycle = BigInt(ticks) * ((1000n * (800n + 32n * cadence)) / 24n);
    const phase = (1000000n + cycle + 10000n * shift + pattern.phase) % 1000000n;
    const size = (((amplitude * power) / 100n) * (100n + bias * side)) / 100n;
    const target =
      trim + (pattern.lean * lean) / 50n + (size * wave((phase << 28n) / 1000000n)) / 65536n;
    return {
      target: clamp(target, low, high),
      cap: (maxTorque * (40n + (60n * power) / 100n)) / 100n,
    };
  });
}

function expectExactTick({ spec }, batch, action) {
  const before = recordsOf(batch, batch.getStates());
  const expected = tick(
    spec.stages[0],
    before.links0,
    commandsOf(spec, action, before.stage0[0].tick + 1),
  );
  batch.step(action);
  const { links0, joints0 } = recordsOf(batch, batch.getStates());
  expect(links0.map(({ grounded, ...link }) => link)).toEqual(expected.links);
  expect(joints0.map(({ torque }) => torque)).toEqual(expected.torques);
}

test("the sine table is the rounded quarter wave", () => {
  const expected = times(1025, (i) => Math.round(ONE * Math.sin((i * Math.PI) / 2048)));
  expect(QUARTER_WAVE).toEqual(expected);
});

describe("the kernel gives the bits of plain BigInt arithmetic", () => {
  const cases = BODIES.flatMap((body) =>
    ["gaits", "targets", "torques"].map((drive) => [body, drive]),
  );

  test.each(cases)("for the %s driven by %s", async (body, drive) => {
    const scene = await load({ drive, stages: [body], hold_ticks: 0 });
    const batch = await batchOf(scene);
    const draw = actionSource(scene, 1);
    const running = order({
      gait: "run",
      cadence: 71,
      power: 83,
      lean: -7,
      stride_bias: 13,
      phase_shift: -21,
    });
    for (let frame = 0; frame < 30; frame++) {
      if (batch.inspect().terminal) batch.reset(frame);
      expectExactTick(scene, batch, drive === "gaits" ? running : draw());
    }
  });

  /** As light as the compiler accepts beside so heavy a torso, with the strongest joints. */
  const extreme = inchworm();
  Object.assign(extreme.bodies.inchworm.torso, { mass: 50, half_length: 1.5 });
  for (const limb of extreme.bodies.inchworm.limbs) {
    Object.assign(limb, { mass: 0.28, half_length: 0.05, radius: 0.03, torque: 2000 });
  }

  test.each([
    ["the cheetah", { stages: ["cheetah"] }],
    ["a body at the edge of exactness", extreme],
  ])("for %s torn apart, at any speed that a row can hold", async (_, fields) => {
    const scene = await load(fields);
    const batch = await batchOf(scene);
    const within = (limit) =>
      fc.oneof(fc.integer({ min: -limit, max: limit }), fc.constantFrom(-limit, limit));
    const [x, y, speed] = [within(128 * ONE), within(2 * ONE), within(12 * ONE)];
    const link = fc.record({
      x,
      y,
      vx: speed,
      vy: speed,
      angle: within(205886),
      omega: within(40 * ONE),
    });
    const { length } = scene.spec.stages[0].links;
    const draw = actionSource(scene, 2);
    const property = fc.property(
      fc.array(link, { minLength: length, maxLength: length }),
      (links) => {
        batch.reset();
        edit(batch, ({ links0 }) =>
          links.map((state, index) => Object.assign(links0[index], state)),
        );
        expectExactTick(scene, batch, draw());
        // Whatever it was given, the engine writes a state that it can read back.
        batch.restore(batch.snapshot());
      },
    );
    fc.assert(property, { seed: 1, numRuns: 30 });
  });

  test("because a body whose products could pass 2⁵³ is refused", async () => {
    const flimsy = structuredClone(extreme);
    flimsy.bodies.inchworm.limbs[1].mass = 0.26;
    await expect(load(flimsy)).rejects.toMatchObject({
      code: "INVALID_SCENE",
      path: "bodies.inchworm.limbs[1]",
      message: expect.stringContaining("exact arithmetic"),
    });
  });
});

describe.each(["gaits", "targets", "torques"])("a ladder driven by %s", (drive) => {
  const ladder = () => load({ drive, stages: BODIES, stage_ticks: 50, hold_ticks: 5 });

  test("gives one result in any slot, beside any other body, on any number of threads", async () => {
    const scene = await ladder();
    const alone = await batchOf(scene);
    const crowd = await batchOf(scene, { worlds: 11, threads: 3, seed: 100 });
    const [own, others] = [actionSource(scene, 1), actionSource(scene, 2)];
    // Its neighbours are spread over the stages.
    crowd.step(
      repeat([...others()], 11),
      times(11, (world) => 9 * world),
    );
    crowd.restore(alone.snapshot(), 0);
    let slot = 0;
    while (!alone.inspect().terminal) {
      const action = own();
      const sources = times(11, (world) => (world + 10) % 11);
      slot = (slot + 1) % 11;
      const actions = sources.flatMap((_, world) => [...(world === slot ? action : others())]);
      const [expected, found] = [alone.step(action, 2), crowd.step(actions, 2, sources)];
      expect([crowd.hash(slot), found.reward[slot], found.contacts[slot]]).toEqual([
        alone.hash(),
        expected.reward[0],
        expected.contacts[0],
      ]);
    }
    expect(alone.inspect().stage).toBe(2);
  });

  test("continues exactly from a fork at any frame", async () => {
    const scene = await ladder();
    const [original, fork] = [await batchOf(scene), await batchOf(scene, { seed: 99 })];
    const draw = actionSource(scene, 3);
    const history = [];
    while (!original.inspect().terminal) {
      history.push({ snapshot: original.snapshot(), action: draw() });
      original.step(history.at(-1).action);
    }
    for (const [frame, { snapshot }] of history.entries()) {
      fork.restore(snapshot);
      const rest = history.slice(frame).flatMap(({ action }) => [...action]);
      fork.rollout(rest, { steps: history.length - frame, frames: 1 });
      expect(fork.hash(), `from frame ${frame}`).toBe(original.hash());
    }
  });
});
