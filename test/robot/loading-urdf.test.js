import { describe, expect, onTestFinished, test } from "vitest";
import { createBatch, loadScene } from "worldfork";
import { failure } from "../support/errors.js";
import { inertial, joint, shape, urdf } from "./model-files.js";

const load = (xml, settings, keys) => loadScene({ kind: "robot", xml, urdf: settings, ...keys });
const robot = (...parts) => `<robot name="test">\n${parts.join("\n")}\n</robot>`;
const link = (name, ...parts) => `<link name="${name}">${parts.join("")}</link>`;
const limit = (lower, upper, effort) =>
  `<limit lower="${lower}" upper="${upper}" effort="${effort}" velocity="1"/>`;
const cube = (side, at) => shape("collision", `<box size="${side} ${side} ${side}"/>`, at);
const near = (values, digits) => values.map((value) => expect.closeTo(value, digits));

/** Returns a function that holds an action for some seconds, and gives the world after. */
async function drive(scene) {
  const batch = await createBatch(scene, { threads: 1 });
  onTestFinished(() => batch.dispose());
  return (action, seconds) => {
    if (seconds > 0) batch.step(Float32Array.from(action), Math.round(seconds / scene.dt));
    return batch.inspect(0);
  };
}

/** Three links held out level. Each overlaps the one before, and the first its base. */
function arm(mass, length, effort) {
  const middle = `${length / 2} 0 0`;
  const rod = shape(
    "collision",
    `<box size="${1.2 * length} ${length / 9} ${length / 9}"/>`,
    middle,
  );
  const parts = ["0 0 1", "0 1 0", "0 1 0"].flatMap((axis, at) => [
    link(`link${at + 1}`, inertial(mass / 3, (mass * length * length) / 36, middle), rod),
    joint(
      `joint${at + 1}`,
      "revolute",
      `link${at}`,
      `link${at + 1}`,
      `<origin xyz="${at && length} 0 0"/><axis xyz="${axis}"/>${limit(-2, 2, effort)}`,
    ),
  ]);
  const tool = [
    link("tool0"),
    joint("flange", "fixed", "link3", "tool0", `<origin xyz="${length} 0 0"/>`),
  ];
  return robot(link("link0", cube(length / 3)), ...parts, ...tool);
}

describe("servos", () => {
  test.each([
    [0.6, 0.1, 35],
    [0.6, 0.1, 0],
    [30, 0.4, 300],
    [1000, 1, 30_000],
  ])("hold and move an arm of %s kg, with links of %s m and an effort of %s", async (...sizes) => {
    const scene = await load(arm(...sizes));
    expect(scene.channels).toEqual(
      [1, 2, 3].map((at) => ({ name: `joint${at}`, low: -2, high: 2 })),
    );
    expect(scene.warnings).toEqual([]);
    const hold = await drive(scene);
    for (const pose of [
      [0, 0, 0],
      [1.5, -0.7, 1],
    ]) {
      const { qpos, qvel } = hold(pose, 4);
      expect(Math.max(...qpos.map((angle, at) => Math.abs(angle - pose[at])))).toBeLessThan(0.011);
      expect(qvel).toEqual(near([0, 0, 0], 3));
    }
  });

  test.each([{ timestep: 0.02 }, { integrator: "Euler" }, { integrator: "RK4" }])(
    "stay steady with the options %o",
    async (options) => {
      const hold = await drive(await load(arm(0.6, 0.1, 35), {}, { options }));
      expect(hold([1.5, -0.7, 1], 4)).toMatchObject({
        qpos: near([1.5, -0.7, 1], 1),
        qvel: near([0, 0, 0], 3),
      });
    },
  );

  test("give no more than their effort", async () => {
    // 1 kg at 0.2 m sinks until its torque, 1.962 cos θ, is the effort.
    const xml = urdf().replace('effort="50"/>', 'effort="0.981"/><dynamics damping="0.5"/>');
    expect((await drive(await load(xml)))([0], 6).qpos).toEqual(near([Math.PI / 3], 3));
  });

  test("take their gains from the scene", async () => {
    const hold = await drive(await load(urdf(), { kp: { hinge: 196.2 }, kv: 5 }));
    expect(hold([0], 2).qpos).toEqual(near([0.01], 5));
    await expect(load(urdf(), { kp: { hing: 1 } })).rejects.toEqual(
      failure(
        "INVALID_SCENE",
        'urdf.kp.hing: no joint of this name has a servo; the nearest valid name is "hinge"',
      ),
    );
  });

  test("give way to torque motors on request", async () => {
    const scene = await load(urdf(), { actuators: "torque" });
    expect(scene.channels).toEqual([{ name: "hinge", low: -50, high: 50 }]);
    const inertia = 0.01 / 6 + 0.04;
    expect((await drive(scene))([3], 0.002).qvel).toEqual(
      near([(0.002 * (3 + 1.962)) / inertia], 6),
    );
  });
});

describe("a URDF", () => {
  test("moves as MuJoCo's own reader has it", async () => {
    const skewed = `<inertial><origin xyz="0.1 0.2 -0.1" rpy="0.3 -0.8 1.9"/><mass value="2"/>
      <inertia ixx="0.3" iyy="0.4" izz="0.5" ixy="0.02" ixz="-0.03" iyz="0.04"/></inertial>`;
    const placed =
      '<origin xyz="0.1 0 0.3" rpy="0.5 1 -2"/><axis xyz="1 2 2"/><dynamics damping="0.1"/>';
    const xml = robot(
      '<mujoco><option integrator="Euler"/></mujoco>',
      ...["base", "a", "b", "c", "d"].map((name) => link(name, skewed)),
      joint("late", "prismatic", "a", "b", placed + limit(-9, 9, 1)),
      joint("flat", "planar", "base", "c", '<origin rpy="1 0 0"/><axis xyz="0 0 1"/>'),
      joint("early", "continuous", "base", "a", placed),
      joint("ball", "spherical", "a", "d", placed),
    );
    const mujoco = await (await import("@mujoco/mujoco")).default();
    const model = mujoco.MjModel.from_xml_string(xml);
    const data = new mujoco.MjData(model);
    for (let step = 0; step < 250; step++) mujoco.mj_step(model, data);
    const hold = await drive(await load(xml, { actuators: "torque" }, { engine: "mujoco" }));
    expect(hold([0, 0], 0.5).qpos).toEqual(near([...data.qpos], 6));
  });

  test("keeps the names of links on fixed joints", async () => {
    const measures = [{ name: "reach", value: "position('tool0').x" }];
    const hold = await drive(await load(arm(30, 0.4, 300), {}, { measures }));
    expect(hold([0, 0, 0], 0.002).metrics.reach).toBeCloseTo(1.2, 4);
  });

  test("starts within its limits, where its angles say", async () => {
    const tip = link("tip") + joint("end", "fixed", "link", "tip", '<origin xyz="1 0 0"/>');
    const hold = await drive(await load(urdf({ more: tip }).replace('lower="-1"', 'lower="0.5"')));
    const { qpos, bodies } = hold([], 0);
    expect([...qpos, bodies[2].x, bodies[2].z]).toEqual(
      near([0.5, Math.cos(0.5), -Math.sin(0.5)], 9),
    );
  });

  test.each([
    [0.5, 0.5, [0.5, 0.5], 0],
    [-0.5, "inf", [-0.5, Math.PI], 0],
    [0, 0, [-Math.PI, Math.PI], 0],
    [1, -1, [-Math.PI, Math.PI], 1],
  ])("gives a servo a range from the limits %s and %s", async (lower, upper, range, warned) => {
    const { channels, warnings } = await load(urdf().replace(/<limit.*?>/, limit(lower, upper, 9)));
    expect([channels[0].low, channels[0].high, warnings.length]).toEqual(
      near([...range, warned], 5),
    );
  });

  test("couples a mimic joint to its leader, and gives it no actuator", async () => {
    const mimic = '<mimic joint="hinge" multiplier="-0.5" offset="0.1"/>';
    const finger =
      link("finger", inertial(0.01, 1e-6, "0 0.02 0")) +
      joint("twin", "revolute", "base", "finger", mimic + limit(-2, 2, 0));
    const scene = await load(urdf({ more: finger }));
    expect(scene.channels.map(({ name }) => name)).toEqual(["hinge"]);
    const [leader, follower] = (await drive(scene))([1], 2).qpos;
    expect([leader, follower]).toEqual([
      expect.closeTo(1, 1),
      expect.closeTo(0.1 - 0.5 * leader, 3),
    ]);
  });

  test("drives a mimic joint whose leader is missing, with a warning", async () => {
    const scene = await load(urdf().replace("<axis", '<mimic joint="gone"/><axis'));
    expect(scene.channels.map(({ name }) => name)).toEqual(["hinge"]);
    expect(scene.warnings.map(String)).toEqual([expect.stringContaining('no joint "gone"')]);
  });

  test("may have commas between numbers", async () => {
    const after = async (xml) => (await drive(await load(xml)))([1], 0.1).qpos;
    expect(await after(urdf().replace("0.2 0 0", "0.2, 0, 0"))).toEqual(await after(urdf()));
  });

  test.each([
    ["no inertial", ""],
    ["zeros", inertial(0, 0)],
    ["a point mass", inertial(1, 0)],
    ["an impossible inertia", inertial(1, 1).replace('izz="1"', 'izz="5"')],
  ])("turns a wheel with %s, past the limits of a continuous joint", async (_, mass) => {
    const ros =
      '<transmission name="t"><joint name="axle"/></transmission><ros2_control><joint name="axle"/></ros2_control>';
    const xml = robot(
      link("wheel", mass),
      joint("axle", "continuous", "world", "wheel", limit(-1, 1, 0)),
      ros,
    );
    expect((await drive(await load(xml)))([3], 3).qpos).toEqual(near([3], 2));
  });

  test("stands on a floor with a free base", async () => {
    const table = robot(
      link("top", inertial(5, 0.1)),
      ...["1 1", "1 -1", "-1 1", "-1 -1"].flatMap((at, leg) => [
        link(
          `leg${leg}`,
          inertial(0.1, 0.001),
          shape("collision", '<sphere radius="0.1"/>', "0 0 -0.4"),
        ),
        joint(
          `hip${leg}`,
          "revolute",
          "top",
          `leg${leg}`,
          `<origin xyz="${at} 0"/>${limit(-1, 1, 30)}`,
        ),
      ]),
    );
    const hold = await drive(await load(table, { free_base: true }));
    expect(hold([], 0).qpos.slice(0, 7)).toEqual(near([0, 0, Math.fround(0.502), 1, 0, 0, 0], 9));
    expect(hold([0, 0, 0, 0], 2).qpos[2]).toBeCloseTo(0.5, 2);
    const fall = await drive(await load(table, { free_base: true, floor: false }));
    expect(fall([0, 0, 0, 0], 1).qpos[2]).toBeCloseTo(-4.9, 1);
  });

  test("with a free base and nothing to stand on is warned of", async () => {
    const { warnings } = await load(robot(link("top", inertial(5, 0.1))), { free_base: true });
    expect(warnings.map(String)).toEqual([expect.stringContaining("falls through the floor")]);
  });

  test("with a fixed base gets a floor below all that hangs down", async () => {
    const { qpos, contacts } = (await drive(await load(urdf(), { floor: true, kp: 10 })))([1], 2);
    expect(qpos[0]).toBeLessThan(0.02);
    expect(contacts[0].position[2]).toBeCloseTo(-0.052, 2);
  });

  test.each([
    [
      "<robot>",
      '<xacro:include filename="a.xacro"/>',
      'line 2, column 1 of the text: <xacro:include>: this is xacro; run "xacro',
    ],
    [
      "a parent",
      joint("j", "fixed", "bas", "a"),
      'line 2, column 1 of the text: <joint name="j">: there is no link "bas"; the nearest valid name is "base"',
    ],
    ["a macro", joint("j", "fixed", "base", "a", '<origin xyz="$(arg at)"/>'), "this is xacro"],
    ["a type", joint("j", "hinge", "base", "a"), 'found the type "hinge"; expected revolute'],
    [
      "a number",
      joint("j", "fixed", "base", "a", '\n<origin xyz="0,1 0 0"/>'),
      'line 3, column 1 of the text: <origin>: found "0,1 0 0" in "xyz"',
    ],
    [
      "a loop",
      joint("j", "fixed", "base", "a") + joint("k", "fixed", "a", "base"),
      "it closes a loop",
    ],
    [
      "a mimic",
      joint("j", "continuous", "base", "a", '<mimic joint="j"/>'),
      "these joints follow each other",
    ],
    [
      "an option",
      '<mujoco>\n<option timestp="1"/></mujoco>',
      "line 3, column 1 of the text: <option>: unrecognized attribute",
    ],
  ])("with a fault in %s is refused at its place", async (_, part, told) => {
    await expect(load(robot(part, link("base"), link("a")))).rejects.toEqual(
      failure("INVALID_SCENE", told),
    );
  });
});
