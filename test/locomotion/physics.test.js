import { describe, expect, test } from "vitest";
import { bodyCatalogue } from "worldfork";
import { times } from "../support/numbers.js";
import { batchOf } from "../support/worlds.js";
import {
  BODIES,
  edit,
  everyWorld,
  load,
  ONE,
  openBodies,
  order,
  repeat,
  shift,
} from "./support.js";

/** The widest gap of a joint and the deepest end below the ground, in metres. */
function errorsOf({ links, joints }, { bodies }) {
  const end = (index, sign) => {
    const { x, y, angle } = bodies[index];
    const reach = (sign * links[index].halfLength) / ONE;
    return { x: x - reach * Math.sin(angle), y: y + reach * Math.cos(angle) };
  };
  const gaps = joints.map((joint, index) => {
    const [a, b] = [end(joint.parent, joint.end), end(index + 1, 1)];
    return Math.hypot(a.x - b.x, a.y - b.y);
  });
  const depths = links.map(({ radius }, i) => radius / ONE - Math.min(end(i, 1).y, end(i, -1).y));
  return { gap: Math.max(...gaps), depth: Math.max(...depths) };
}

test.each([
  ["hopper", 15.49, 4, 1.21],
  ["cheetah", 14.11, 7, 0.73],
  ["walker", 23.15, 7, 1.21],
])("the %s weighs %f kg, has %i links and stands %f m tall", async (name, mass, links, height) => {
  const { torso, limbs } = bodyCatalogue()[name];
  expect([torso, ...limbs].reduce((sum, link) => sum + link.mass, 0)).toBeCloseTo(mass, 6);
  const { bodies } = (await openBodies({ stages: [name] }, { jitter: false })).inspect();
  expect(bodies).toHaveLength(links);
  expect(bodies[0].y).toBeCloseTo(height, 2);
});

test.each(BODIES)(
  "the %s starts whole, on the ground, within 0.05 rad of neutral",
  async (name) => {
    const scene = await load({ stages: [name] });
    const worlds = everyWorld(await batchOf(scene, { worlds: 50 }));
    for (const world of worlds) {
      const { gap, depth } = errorsOf(scene.spec.stages[0], world);
      expect([gap, Math.abs(depth)].every((error) => error < 1e-4)).toBe(true);
      expect(world.bodies[0].x).toBe(0);
      expect(world.grounded.some(({ near, far }) => near || far)).toBe(true);
    }
    const ankles = worlds.map(({ joints }) => joints[2].angle);
    expect(new Set(ankles).size).toBeGreaterThan(45);
    expect(Math.max(...ankles.map(Math.abs))).toBeLessThanOrEqual(3277 / ONE);
    expect(Math.max(...ankles) - Math.min(...ankles)).toBeGreaterThan(0.08);
  },
);

test("a body in the air falls at 9.81 m/s², and its joints cannot move its centre of mass", async () => {
  const scene = await load({ drive: "torques", stages: ["cheetah"] });
  const batch = await batchOf(scene);
  shift(batch, "y", 10);
  batch.step([0.03, -0.02, 0.02, -0.03, 0.02, 0.02], 12);
  const { torso, limbs } = bodyCatalogue().cheetah;
  const { bodies, joints } = batch.inspect();
  const speed = (key) =>
    [torso, ...limbs].reduce((sum, { mass }, link) => sum + mass * bodies[link][key], 0) / 14.11;
  expect(Math.abs(joints[0].angle)).toBeGreaterThan(0.3);
  expect(speed("vx")).toBeCloseTo(0, 2);
  expect(speed("vy")).toBeCloseTo(-9.81 / 2, 2);
});

test("a servo reaches its target, and a torque stops at the joint's limit", async () => {
  const targets = [0.5, -0.4, 0.3, -0.2, 0.1, 0.4];
  const servo = await openBodies({ stages: ["cheetah"] });
  shift(servo, "y", 10);
  servo.step(targets, 20);
  for (const [j, { angle }] of servo.inspect().joints.entries())
    expect(angle).toBeCloseTo(targets[j], 2);

  const direct = await openBodies({ drive: "torques", stages: ["cheetah"] });
  shift(direct, "y", 10);
  direct.step([0.1, 0, 0, 0, 0, 0], 20);
  const [hip] = direct.inspect().joints;
  expect(hip.torque).toBeCloseTo(12, 1);
  expect(hip.angle).toBeCloseTo(Math.PI / 3, 1);
});

test("a sliding body slows at 0.9 g", async () => {
  const link = { half_length: 0.5, radius: 0.05, mass: 5 };
  const tail = {
    ...link,
    name: "tail",
    joint: "hinge",
    parent: "torso",
    limits: [0, 0],
    torque: 100,
  };
  const plank = { torso: { ...link, angle: 90 }, limbs: [tail] };
  const batch = await openBodies({ stages: ["plank"], bodies: { plank } });
  edit(batch, ({ links0 }) => links0.map((state) => Object.assign(state, { vx: 6 * ONE })));
  batch.step([0], 12);
  expect(batch.inspect().bodies[0].vx).toBeCloseTo(6 - (0.9 * 9.81) / 2, 1);
});

describe.each(BODIES)("the %s", (name) => {
  const scene = () => load({ drive: "gaits", stages: [name] });

  test.each(["stand", "crouch"])("stays up and within 0.3 m under %s", async (gait) => {
    const batch = await batchOf(await scene(), { worlds: 32, seed: 0 });
    const actions = repeat(
      [0, 40, 60, 100].flatMap((power) => order({ gait, power })),
      8,
    );
    const { trace } = batch.rollout(repeatSteps(actions, 39), {
      steps: 39,
      frames: 12,
      trace: true,
    });
    const links = batch.inspect().bodies.length;
    const travel = trace.filter((_, at) => at % (4 * links) === 0).map(Math.abs);
    expect(Math.max(...travel)).toBeLessThanOrEqual(0.3);
    expect(everyWorld(batch).map(({ stages }) => stages[0].outcome)).toEqual(repeat("ran", 32));
  });

  test("runs with joint gaps under 7 mm and feet under 10 mm deep", async () => {
    const running = await scene();
    const batch = await batchOf(running, { worlds: 12, seed: 0 });
    const grid = [45, 60, 75].flatMap((cadence) =>
      [60, 80].flatMap((power) => order({ gait: "run", cadence, power })),
    );
    const errors = [];
    for (let frame = 0; frame < 468; frame++) {
      batch.step(repeat(grid, 2));
      const upright = everyWorld(batch).filter(({ stages }) => stages[0].outcome === "running");
      errors.push(...upright.map((world) => errorsOf(running.spec.stages[0], world)));
    }
    expect(errors.length).toBeGreaterThan(2000);
    expect(Math.max(...errors.map(({ gap }) => gap))).toBeLessThanOrEqual(0.007);
    expect(Math.max(...errors.map(({ depth }) => depth))).toBeLessThanOrEqual(0.01);
  });
});

/** From [world][channel] to [world][step][channel]. */
const repeatSteps = (actions, steps) =>
  times(actions.length / 6, (i) => repeat(actions.slice(6 * i, 6 * i + 6), steps)).flat();

describe("the walker's legs are symmetric", () => {
  test("in build and in gait, half a stride apart", async () => {
    const [{ links, joints, patterns }] = (await load({ drive: "gaits", stages: ["walker"] })).spec
      .stages;
    for (const part of [0, 1, 2]) {
      expect({ ...links[4 + part], name: "" }).toEqual({ ...links[1 + part], name: "" });
      const { name, parent, side, ...right } = joints[part];
      expect(joints[3 + part]).toMatchObject({ ...right, side: -side });
      expect(patterns[3 + part]).toEqual({
        ...patterns[part],
        phase: (patterns[part].phase + 5e5) % 1e6,
      });
    }
  });

  test("in motion: swapping their targets swaps where they go", async () => {
    const batch = await openBodies({ stages: ["walker"] }, { worlds: 2, jitter: false });
    const [a, b] = [
      [-0.3, -0.4, 0.3],
      [0, -0.1, 0.1],
    ];
    batch.step([...a, ...b, ...b, ...a], 12);
    const [one, other] = everyWorld(batch).map(({ bodies }) => bodies);
    expect(Math.abs(one[3].x - one[6].x)).toBeGreaterThan(0.1);
    for (const [link, mirror] of [0, 4, 5, 6, 1, 2, 3].entries()) {
      expect(Math.hypot(one[link].x - other[mirror].x, one[link].y - other[mirror].y)).toBeLessThan(
        0.01,
      );
    }
  });
});
