/** Locomotion worlds under other numbers: `adopt`, `factors` and the `noise` command. */
import { expect, it } from "vitest";
import { bodyCatalogue, loadScene } from "worldfork";
import { errorOf, failure } from "../support/errors.js";
import { actionSource, batchOf, coast, open, presetsOf } from "../support/worlds.js";

const track = (stages, more) => ({ kind: "locomotion", stages, ...more });

/** The widest gap and the fastest slip in any joint, and the height of the lowest point. */
function measure(batch) {
  const { bodies, stage } = batch.inspect(0);
  const { links, joints } = batch.scene.spec.stages[stage];
  const endOf = (link, end) => {
    const { x, y, vx, vy, angle, omega } = bodies[link];
    const reach = (end * links[link].halfLength) / 65536;
    const [dx, dy] = [-reach * Math.sin(angle), reach * Math.cos(angle)];
    return [x + dx, y + dy, vx - omega * dy, vy + omega * dx];
  };
  const errors = joints.map(({ parent, end }, joint) =>
    endOf(parent, end).map((value, i) => value - endOf(joint + 1, 1)[i]),
  );
  const bottoms = links.flatMap(({ radius }, link) =>
    [1, -1].map((end) => endOf(link, end)[1] - radius / 65536),
  );
  return {
    gap: Math.max(...errors.map(([x, y]) => Math.hypot(x, y))),
    slip: Math.max(...errors.map(([, , vx, vy]) => Math.hypot(vx, vy))),
    clearance: Math.min(...bottoms),
  };
}

it.each(presetsOf("locomotion"))("a world of %s goes to a heavier twin and back", async (name) => {
  const scene = await loadScene(name);
  const world = await batchOf(scene);
  const model = await batchOf(await scene.derive({ factors: { mass: 1.3 } }));
  world.step(actionSource(scene, 1)(), 100);
  const hash = world.hash(0);
  model.adopt(world.snapshot(0));
  world.reset(0);
  world.adopt(model.snapshot(0));
  expect(world.hash(0)).toBe(hash);
});

it("longer legs adopt the joints' angles, and stand as high above the ground", async () => {
  const { walker } = bodyCatalogue();
  const limbs = walker.limbs.map((limb) => ({ ...limb, half_length: 1.2 * limb.half_length }));
  const world = await open(track(["walker"]));
  const model = await open(track(["tall"], { bodies: { tall: { ...walker, limbs } } }));
  world.step(actionSource(world.scene, 1)(), 4);
  model.adopt(world.snapshot(0));
  const joints = (batch) => batch.inspect(0).joints.map(({ angle, rate }) => [angle, rate]);
  expect(joints(model)).toEqual(joints(world));
  expect(measure(model).gap).toBeLessThan(1e-4);
  expect(measure(model).clearance).toBeCloseTo(measure(world).clearance, 3);
});

it("a stage that is past a shorter scene's time is over there", async () => {
  const world = await open(track(["cheetah"]));
  const model = await open(track(["cheetah"], { stage_ticks: 10, hold_ticks: 2 }));
  coast(world, 20);
  model.adopt(world.snapshot(0));
  expect(model.inspect(0).stages[0]).toMatchObject({ outcome: "ran", ticks: 10 });
  expect(coast(model, 2).terminal).toBe(true);
});

it.each([
  ["the number of stages is 2 there, and 1 here", ["walker", "walker"]],
  ["the number of links in stage 0 is 4 there, and 7 here", ["hopper"]],
  ["stage 0's joint", ["cheetah"]],
  ['stage 0 is "driven by torques" there', ["walker"], { drive: "torques" }],
])("adopt refuses where %s", async (message, stages, more) => {
  const [world, model] = [await open(track(stages, more)), await open(track(["walker"]))];
  expect(errorOf(() => model.adopt(world.snapshot(0)))).toEqual(failure("MISMATCH", message));
});

it("factors scale mass and torque, and refuse what the engine cannot hold", async () => {
  const rateOf = async (factors) => {
    const batch = await open(track(["cheetah"], { drive: "torques", factors }), { jitter: false });
    batch.command({ type: "push", body: 0, velocity: [0, 8] });
    batch.step(Float32Array.of(0.05, 0, 0, 0, 0, 0), 1);
    return batch.inspect(0).joints[0].rate;
  };
  expect((await rateOf({ mass: 2, thrust: 3 })) / (await rateOf({}))).toBeCloseTo(1.5, 1);
  await expect(loadScene(track(["hopper"], { factors: { mass: 50 } }))).rejects.toEqual(
    failure("INVALID_SCENE", `factors.mass: makes the mass of "hopper"'s torso`),
  );
});

it("a factor on friction lets a body slide, slowing by μg", async () => {
  const batch = await open(track(["cheetah"], { factors: { friction: 0.1 } }));
  coast(batch, 24);
  batch.command({ type: "push", body: 0, velocity: [3, 0] });
  const speeds = [coast(batch, 12), coast(batch, 48)].map(({ bodies }) => bodies[0].vx);
  expect((speeds[0] - speeds[1]) / 2).toBeCloseTo(0.09 * 9.81, 1);
});

it.each(["walker", "cheetah"])("noise keeps the %s whole and above the ground", async (name) => {
  const batch = await open(track([name]));
  const before = coast(batch, 3);
  const [snapshot, hash, { clearance }] = [batch.snapshot(0), batch.hash(0), measure(batch)];
  batch.command({ type: "noise", sigma: 0 });
  expect(batch.hash(0)).toBe(hash);
  for (let seed = 0; seed < 20; seed++) {
    const sigma = seed % 2 ? 10 : 0.1;
    batch.restore(snapshot);
    batch.command({ type: "noise", sigma, seed });
    batch.restore(batch.snapshot(0));
    expect(batch.inspect(0).joints[0].rate).not.toBe(before.joints[0].rate);
    expect(measure(batch).gap).toBeLessThan(1e-4);
    expect(measure(batch).clearance).toBeGreaterThan(Math.min(0, clearance) - 1e-4);
    if (sigma < 1) expect(measure(batch).slip).toBeLessThan(1e-3);
  }
});
