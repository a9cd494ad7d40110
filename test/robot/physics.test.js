import loadMujoco from "@mujoco/mujoco";
import { describe, expect, test } from "vitest";
import { loadScene, presetSource } from "worldfork";
import { times } from "../support/numbers.js";
import { runScript } from "../support/processes.js";
import { actionSource, batchOf, coast, hashes, open } from "../support/worlds.js";
import {
  BALL,
  compiledHopping,
  ENGINES,
  FLOOR,
  HOPPER,
  hopping,
  mjcf,
  PENDULUM,
} from "./models.js";

const mujoco = await loadMujoco();

/** `qpos`, `qvel`, `act` and the time, after a plain loop of `mj_step` in an instance of its own. */
function bareLoop(xml, actions, stepsEach) {
  const model = mujoco.MjModel.from_xml_string(xml);
  const data = new mujoco.MjData(model);
  for (const action of actions) {
    data.ctrl.set(action);
    for (let step = 0; step < stepsEach; step++) mujoco.mj_step(model, data);
  }
  const [qpos, qvel, act] = [data.qpos, data.qvel, data.act].map((view) => Array.from(view));
  const state = { qpos, qvel, act, time: data.time };
  data.delete();
  model.delete();
  return state;
}

const CLOTH = mjcf(
  `${FLOOR}<body name="ball" pos="0 0 0.1"><joint name="lift" type="slide"/><geom size="0.1"/></body>
  <flexcomp name="cloth" type="grid" count="4 4 1" spacing="0.1 0.1 0.1" pos="0 0 0.22" dim="2" radius="0.01" mass="0.2">
    <edge equality="true"/>
  </flexcomp>`,
  '<actuator><motor joint="lift" gear="80" ctrlrange="-1 1"/></actuator>',
);
const DELAYED = PENDULUM.replace("<motor", '<motor delay="0.03" nsample="4"');
const SLEEPY = HOPPER.replace("/>\n  <tendon>", '><flag sleep="enable"/></option><tendon>');

describe("states equal those of a bare mj_step loop", () => {
  async function expectBare(source, xml = source.xml) {
    const batch = await open({ kind: "robot", engine: "mujoco", ...source });
    const actions = times(40, () => 1).map(actionSource(batch.scene, 1));
    for (const action of actions) {
      batch.step(action, 3);
      // Looking at a world must not change it.
      batch.inspect(0);
    }
    expect(batch.inspect(0)).toMatchObject(bareLoop(xml, actions, 3 * (source.substeps ?? 1)));
  }

  const READS = [
    "time",
    "position('toe').z",
    "velocity('toe').x",
    "touching('foot')",
    "force[1]",
    "sensor('imu').z",
  ];

  test.each(["Euler", "implicit", "implicitfast", "RK4"])(
    "under %s, whatever the task reads",
    async (integrator) => {
      const xml = HOPPER.replace("<option", `<option integrator="${integrator}"`);
      for (const value of READS) {
        const rewards = { read: { value } };
        await expectBare({ xml: HOPPER, options: { integrator }, substeps: 2, rewards }, xml);
      }
    },
  );

  test("with a flex", () => expectBare({ xml: CLOTH }));
  test("with a delay in an actuator", () => expectBare({ xml: DELAYED }));
});

describe.each([
  ["a hopper", hopping],
  ["a compiled hopper", compiledHopping],
  ["a flex", { kind: "robot", xml: CLOTH }],
  ["a model that asks for sleep", { kind: "robot", xml: SLEEPY }],
  ["push-t", presetSource("push-t")],
])("%s", (_, source) => {
  test("goes on alike after a fork, and after a snapshot, in mid-contact", async () => {
    const scene = await loadScene(source);
    const [batch, lone] = [await batchOf(scene, { worlds: 3 }), await batchOf(scene)];
    const draw = actionSource(scene, 2);
    let forksInContact = 0;
    for (let round = 0; round < 12; round++) {
      batch.step(draw(3), 7);
      forksInContact += Number(batch.inspect(1).contacts.length > 0);
      lone.restore(batch.snapshot(1));
      const action = draw();
      const { reward } = batch.step([...action, ...action, ...draw()], 5, [1, 1, 0]);
      const alone = times(5, () => lone.step(action, 1).reward[0]);
      expect(hashes(batch).slice(0, 2)).toEqual([lone.hash(0), lone.hash(0)]);
      expect(reward[0]).toBe(reward[1]);
      expect(alone.reduce((a, b) => a + b)).toBeCloseTo(reward[0], 4);
    }
    expect(forksInContact).toBeGreaterThan(5);
  });
});

test.each([hopping, compiledHopping])("three threads give the bits of one (%#)", async (source) => {
  const outcomes = [];
  for (const threads of [1, 3]) {
    const batch = await open(source, { worlds: 12, threads });
    const actions = actionSource(batch.scene, 3)(12 * 10);
    const { stepRewards, trace } = batch.rollout(actions, { steps: 10, frames: 5, trace: true });
    outcomes.push([hashes(batch), stepRewards.slice(), trace.slice(), batch.observe()]);
    expect(batch.threads).toBe(threads);
  }
  expect(outcomes[1]).toEqual(outcomes[0]);
});

test("a ball at rest presses on the floor with its weight", async () => {
  const { contacts } = coast(await open({ kind: "robot", xml: BALL }), 500);
  const weight = expect.closeTo(3 * 9.81, 3);
  const zero = expect.closeTo(0, 3);
  expect(contacts).toEqual([
    {
      bodies: [-1, 0],
      position: [zero, zero, zero],
      force: [zero, zero, weight],
      normalForce: weight,
    },
  ]);
});

describe("a world that MuJoCo would pass over in silence ends, and says why", () => {
  const stiff = (stiffness, engine) => ({
    kind: "robot",
    engine,
    xml: PENDULUM.replace("<joint", `<joint stiffness="${stiffness}"`),
    pose: { hinge: 1 },
    rewards: { alive: { value: "1" } },
  });

  test.each(
    ENGINES.flatMap((engine) => [
      [engine, 1],
      [engine, 7],
    ]),
  )("when it goes unstable on %s, at %i substeps", async (engine, substeps) => {
    const batch = await open({ ...stiff(1e6, engine), substeps });
    const { frames, terminal, reward } = batch.step([0], 100);
    const world = batch.inspect(0);
    expect([terminal[0], world.ending]).toEqual([1, "unstable"]);
    expect(world.reason).toContain("smaller timestep");
    // It stays at the last sound frame, which is not the start, and the faulty one earns nothing.
    expect(world.time).toBeCloseTo((frames[0] - 1) * batch.scene.dt);
    expect(reward[0]).toBeCloseTo(world.time);
    expect(world.qpos[0]).not.toBe(0);
    const hash = batch.hash(0);
    batch.restore(batch.snapshot(0));
    expect([batch.step([0], 1).frames[0], batch.hash(0)]).toEqual([0, hash]);
  });

  test.each(ENGINES)("and on %s its neighbours go on as they would alone", async (engine) => {
    const source = { ...stiff(1e6, engine), pose: {} };
    const [batch, lone] = [await open(source, { worlds: 2 }), await open(source)];
    batch.command({ type: "setState", qpos: [1] }, 0);
    expect([...batch.step([0, 0], 50).terminal]).toEqual([1, 0]);
    lone.step([0], 50);
    expect(batch.hash(1)).toBe(lone.hash(0));
  });

  test("when there is no room for its contacts, however narrowly", async () => {
    const boxes = times(
      12,
      (i) => `<body pos="${i} 0 0.3"><freejoint/><geom type="box" size="0.1 0.1 0.1"/></body>`,
    );
    const pile = (size) => ({ kind: "robot", xml: mjcf(FLOOR + boxes.join(""), size) });
    const { qpos } = coast(await open(pile("")), 150);
    const endings = new Set();
    for (let kilobytes = 40; kilobytes < 400; kilobytes += 20) {
      const world = coast(await open(pile(`<size memory="${kilobytes}K"/>`)), 150);
      endings.add(world.ending);
      if (world.ending) expect(world.reason).toContain("<size memory=");
      else expect(world.qpos).toEqual(qpos);
    }
    expect([...endings]).toEqual(["memory", ""]);
  });
});

test("nothing of MuJoCo loads until a robot is used", async () => {
  const counts = await runScript(`
    import { Session } from "node:inspector";
    import { createRun, listPresets, loadScene } from "worldfork";
    const [session, urls] = [new Session(), []];
    session.connect();
    session.on("Debugger.scriptParsed", ({ params }) => urls.push(params.url));
    session.post("Debugger.enable");
    const counts = [];
    for (const name of ["racing", "cartpole"]) {
      listPresets();
      (await createRun(await loadScene(name), { planner: "none" })).step();
      counts.push(urls.filter((url) => /mujoco|kinds.robot/.test(url)).length);
    }
    console.log(JSON.stringify(counts));`);
  expect(counts[0]).toBe(0);
  expect(counts[1]).toBeGreaterThan(0);
});
