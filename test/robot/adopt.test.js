/** Robot worlds under other numbers: `adopt`, `factors`, the `noise` command and varied starts. */
import { describe, expect, test } from "vitest";
import { loadScene } from "worldfork";
import { errorOf, failure } from "../support/errors.js";
import { times } from "../support/numbers.js";
import { fixture } from "../support/project.js";
import { batchOf, coast, hashes, open, presetsOf } from "../support/worlds.js";
import { urdf } from "./model-files.js";
import { BALL, compiledHopping, ENGINES, FLOOR, hopping, mjcf, PENDULUM } from "./models.js";

const robot = (xml, more) => ({ kind: "robot", xml, ...more });
const near = (values, digits) => values.map((value) => expect.closeTo(value, digits));

describe("adopt", () => {
  test.each(presetsOf("robot"))(
    "carries a world of %s to a heavier twin and back",
    async (name) => {
      const scene = await (await loadScene(name)).derive({ engine: "mujoco" });
      const world = await batchOf(scene);
      const model = await batchOf(await scene.derive({ factors: { mass: 1.3 } }));
      world.step(Float32Array.from(scene.neutralAction), 10);
      const hash = world.hash(0);
      model.adopt(world.snapshot(0));
      world.reset(0);
      world.adopt(model.snapshot(0));
      expect(world.hash(0)).toBe(hash);
    },
  );

  test("keeps the motion and the time on the other engine, with another step", async () => {
    const world = await open(robot(PENDULUM, { engine: "mujoco", keyframe: "level" }));
    const model = await open(robot(PENDULUM, { engine: "compiled", options: { timestep: 0.05 } }));
    const { qpos, qvel } = coast(world, 20);
    model.adopt(world.snapshot(0));
    const time = expect.closeTo(0.2, 9);
    expect(model.inspect(0)).toMatchObject({
      qpos: near(qpos, 6),
      qvel: near(qvel, 6),
      time,
      frame: 4,
    });
    world.adopt(model.snapshot(0));
    expect(world.inspect(0)).toMatchObject({ time, frame: 20 });
  });

  test.each(ENGINES)("carries what both tasks have, and starts the rest, on %s", async (engine) => {
    const spent = { name: "spent", value: "total(gain * goal.z)" };
    const world = await open(
      robot(PENDULUM, { parameters: { gain: 2 }, targets: { goal: [0, 0, 3] }, measures: [spent] }),
    );
    const model = await open(
      robot(PENDULUM, {
        engine,
        parameters: { extra: 5, gain: { value: 0, max: 1.5 } },
        targets: { other: [1, 1, 1], goal: [0, 0, 0] },
        measures: [{ name: "still", value: "held(gain > 0)" }, spent],
      }),
    );
    coast(world, 50);
    model.adopt(world.snapshot(0));
    expect(model.inspect(0)).toMatchObject({
      parameters: { extra: 5, gain: 1.5 },
      targets: { other: { position: [1, 1, 1] }, goal: { position: [0, 0, 3] } },
      metrics: { still: 0, spent: expect.closeTo(3, 4) },
    });
  });

  test("takes a snapshot that has no outline", async () => {
    const scene = await loadScene(hopping);
    const world = await batchOf(scene);
    const model = await batchOf(await scene.derive({ factors: { gravity: 2 } }));
    world.restore(fixture("robot/hopper.v1.wfs"));
    model.adopt(fixture("robot/hopper.v1.wfs"));
    expect(model.hash(0)).toBe(world.hash(0));
  });

  test.each([
    ["the number of bodies is 2 there, and 1 here", "</body>", "<body/></body>"],
    ['joint 0 is "slide hinge of body 0" there', "<joint ", '<joint type="slide" '],
    ['joint 0 is "hinge elbow of body 0" there', /"hinge"/g, '"elbow"'],
    ["the number of actuators is 0 there", /<actuator>.*<.actuator>/, ""],
    ["the length of act is 1 there, and 0 here", "<motor", '<general dyntype="filter"'],
  ])("refuses, and changes nothing, where %s", async (message, from, to) => {
    const other = { engine: "mujoco", factors: { mass: 2 } };
    const world = await open(robot(PENDULUM.replace(from, to), other));
    const model = await open(robot(PENDULUM, { keyframe: "level" }));
    const hash = model.hash(0);
    expect(errorOf(() => model.adopt(world.snapshot(0)))).toEqual(failure("MISMATCH", message));
    expect(model.hash(0)).toBe(hash);
  });
});

describe.each(ENGINES)("factors on %s", (engine) => {
  const speedAfter = async (source, factors, action, frames = 1) => {
    const batch = await open({ ...source, engine, factors });
    batch.step(Float32Array.from(action), frames);
    return batch.inspect(0).qvel[0];
  };

  test("scale mass, thrust and gravity", async () => {
    // 5 N·m on 2 kg·m², for 0.01 s.
    expect(await speedAfter(robot(PENDULUM), { mass: 2, thrust: 3 }, [1])).toBeCloseTo(0.0375, 6);
    const level = robot(PENDULUM, { keyframe: "level" });
    expect(await speedAfter(level, { mass: 2, gravity: 0.5 }, [0])).toBeCloseTo(-0.04905, 6);
  });

  test("scale friction: a box slows by μg", async () => {
    const box = '<body pos="0 0 0.02"><freejoint/><geom type="box" size="0.3 0.3 0.02"/></body>';
    const xml = mjcf(FLOOR + box, '<keyframe><key qvel="2 0 0 0 0 0"/></keyframe>');
    const speed = await speedAfter(robot(xml, { keyframe: 0 }), { friction: 0.2 }, [], 250);
    expect(speed).toBeCloseTo(2 - 0.2 * 9.81 * 0.5, 1);
  });

  test("leave a URDF's servo as it was, if they grow together", async () => {
    const arm = robot(urdf());
    const plain = await speedAfter(arm, {}, [1], 20);
    expect(await speedAfter(arm, { mass: 3, thrust: 3, damping: 3 }, [1], 20)).toBeCloseTo(
      plain,
      3,
    );
    expect(await speedAfter(arm, { mass: 3 }, [1], 20)).not.toBeCloseTo(plain, 1);
  });
});

test("a factor on the mass gives the model that was written so heavy", async () => {
  const engine = "mujoco";
  const measures = [{ name: "com", value: "com('ball').z" }];
  const scaled = await open(robot(BALL, { engine, measures, factors: { mass: 2 } }));
  const written = await open(robot(BALL.replace('mass="3"', 'mass="6"'), { engine, measures }));
  const [ours, theirs] = [coast(scaled, 20), coast(written, 20)];
  expect([ours.qpos, ours.metrics]).toEqual([theirs.qpos, theirs.metrics]);
  const plain = await loadScene(robot(BALL));
  expect((await plain.derive({ factors: { mass: 1 } })).fingerprint).toBe(plain.fingerprint);
  expect((await plain.derive({ factors: { thrust: 2 } })).fingerprint).not.toBe(plain.fingerprint);
});

test("a muscle grows with the thrust, and not with the mass", async () => {
  const xml = PENDULUM.replace(
    /<motor.*?>/,
    '<muscle joint="hinge" lengthrange="-1 1" ctrlrange="0 1"/>',
  );
  const pull = async (factors) => {
    const batch = await open(
      robot(xml, { factors, measures: [{ name: "pull", value: "force()" }] }),
    );
    batch.command({ type: "setState", act: [1] });
    return batch.inspect(0).metrics.pull;
  };
  expect((await pull({ mass: 5, thrust: 2 })) / (await pull({}))).toBeCloseTo(2, 9);
});

test.each(ENGINES)("noise keeps limits and unit quaternions, on %s", async (engine) => {
  const xml = compiledHopping.xml.replace('type="ball"', 'type="ball" range="0 40"');
  const batch = await open(engine === "mujoco" ? robot(xml, { engine }) : compiledHopping);
  const [before, hash] = [batch.inspect(0), batch.hash(0)];
  batch.command({ type: "noise", sigma: 0 });
  expect(batch.hash(0)).toBe(hash);
  batch.command({ type: "noise", sigma: 0.01 });
  for (const key of ["qpos", "qvel"]) {
    expect(batch.inspect(0)[key]).toEqual(near(before[key], 1));
    expect(batch.inspect(0)[key].filter((value, i) => value === before[key][i])).toEqual([]);
  }
  for (let seed = 0; seed < 20; seed++) {
    batch.command({ type: "noise", sigma: 0.5, seed });
    batch.restore(batch.snapshot(0));
    const { qpos } = batch.inspect(0);
    expect([3, 7].map((at) => Math.hypot(...qpos.slice(at, at + 4)))).toEqual(near([1, 1], 6));
    expect(Math.abs(qpos[11])).toBeLessThan((80.001 * Math.PI) / 180);
    if (engine === "mujoco") expect(Math.abs(qpos[7])).toBeGreaterThan(Math.cos(Math.PI / 9));
  }
  expect(() => batch.command({ type: "shake" })).toThrow(failure("INVALID_ARGUMENT", '"noise"'));
});

test.each([BALL, PENDULUM])("a bare model's starts vary only if a batch asks", async (xml) => {
  const starts = async (jitter) => open(robot(xml, { engine: "mujoco" }), { worlds: 4, jitter });
  const [plain, varied] = [await starts(undefined), await starts(true)];
  expect(new Set(hashes(plain)).size).toBe(1);
  expect(new Set(times(4, (world) => varied.inspect(world).qpos[0])).size).toBe(4);
  expect(varied.inspect(3).qpos).toEqual(near(plain.inspect(0).qpos, 1));
});
