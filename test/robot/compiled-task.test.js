import { describe, expect, test } from "vitest";
import { Random } from "worldfork";
import { SENSORS } from "#lib/kinds/robot/compiled/task/sensors.js";
import { COMPONENT_FUNCTIONS, NORMS, VECTOR_FUNCTIONS } from "#lib/kinds/robot/task/functions.js";
import { SOURCES, TIMERS } from "#lib/kinds/robot/task/sources.js";
import { owned } from "../support/worlds.js";
import { FLOOR, mjcf } from "./models.js";
import { openOn, randomAction } from "./parity.js";

const SUBJECTS = [
  'body" objname="shin',
  'xbody" objname="shin',
  'geom" objname="foot',
  'site" objname="imu',
];
const REFERENCE = 'reftype="site" refname="toe"';
const ZONES = ["sphere", "box", "capsule", "ellipsoid"];

const words = (text) => text.split(/\s+/);
const sensorsOf = (tags, ...targets) =>
  words(tags).flatMap((tag) => targets.map((target) => `${tag} ${target}`));

const SENSOR_ELEMENTS = [
  ...sensorsOf("clock e_potential e_kinetic", ""),
  ...sensorsOf("jointpos jointvel jointactuatorfrc", 'joint="knee"', 'joint="knee" cutoff="0.1"'),
  ...sensorsOf("ballquat ballangvel", 'joint="hip"'),
  ...sensorsOf("tendonpos tendonvel", 'tendon="cord"'),
  ...sensorsOf(
    "actuatorpos actuatorvel actuatorfrc",
    ...words("swing knee pull jet").map((name) => `actuator="${name}"`),
  ),
  ...sensorsOf(
    "framepos framequat framexaxis frameyaxis framezaxis framelinvel frameangvel",
    ...SUBJECTS.map((subject) => `objtype="${subject}"`),
    `objtype="geom" objname="ball" ${REFERENCE}`,
  ),
  ...sensorsOf(
    "framelinacc frameangacc",
    'objtype="body" objname="shin"',
    'objtype="xbody" objname="paddle"',
  ),
  ...sensorsOf(
    "subtreecom subtreelinvel subtreeangmom",
    'body="world"',
    'body="thigh"',
    'body="paddle"',
  ),
  ...sensorsOf(
    "velocimeter gyro accelerometer force torque",
    'site="imu"',
    'site="toe"',
    'site="post"',
    'site="skin"',
  ),
  ...sensorsOf(
    "touch",
    'site="toe"',
    'site="post"',
    'site="skin"',
    ...ZONES.map((zone) => `site="${zone}"`),
  ),
];

/** A leg that falls on a ball, which is on rails. */
const MODEL = mjcf(
  `${FLOOR}
  <body name="paddle" mocap="true" pos="0.2 0 0.1" euler="0 0 20">
    <geom type="box" size="0.05 0.5 0.1"/><site name="post" size="0.3"/>
  </body>
  <body name="cart" pos="0.07 0 0.048">
    <joint name="rail" type="slide" axis="1 0 0" stiffness="3" springref="1"/><joint type="slide"/><geom size="0.01" contype="0" conaffinity="0"/>
    <body name="roller"><joint type="ball"/><geom name="ball" size="0.05" condim="6"/><site name="skin" size="0.06"/></body>
  </body>
  <body name="trunk" pos="0 0 0.3" euler="10 30 0" gravcomp="0.3">
    <joint name="root" type="free" stiffness="2"/><geom name="chest" type="box" size="0.15 0.1 0.05"/>
    <site name="imu" pos="0.1 0 0.02" euler="10 20 30"/>
    ${ZONES.map((zone) => `<site name="${zone}" type="${zone}" pos="0.14 0.06 -0.05" euler="70 20 0" size="0.1 0.06 0.05"/>`).join("")}
    <body name="thigh">
      <joint name="hip" type="ball" damping="1" armature="0.01" stiffness="1"/>
      <geom type="capsule" fromto="0 0 0 0 0 -0.12" size="0.03"/>
      <body name="shin" pos="0 0 -0.12">
        <joint name="knee" axis="0 1 0" range="-30 30" damping="0.5" frictionloss="0.05" actuatorfrcrange="-1 1"/>
        <geom name="foot" type="capsule" fromto="0 0 0 0.02 0 -0.15" size="0.03"/>
        <site name="toe" pos="0.02 0 -0.15" size="0.04" euler="0 40 0"/>
      </body>
    </body>
  </body>`,
  `<option timestep="0.005" tolerance="0"/>
  <tendon><fixed name="cord" stiffness="2" springlength="0 0.1" armature="0.01"><joint joint="knee" coef="2"/><joint joint="rail" coef="1"/></fixed></tendon>
  <actuator>
    <motor name="swing" joint="hip" gear="1 2 0"/>
    <position name="knee" joint="knee" kp="5" kv="0.1" timeconst="0.03" forcerange="-2 2"/>
    <motor name="pull" tendon="cord" gear="0.5"/>
    <motor name="jet" site="imu" gear="1 0 2 0 1 0"/>
  </actuator>
  <sensor>${SENSOR_ELEMENTS.map((element, i) => `<${element} name="s${i}"/>`).join("")}</sensor>
  <keyframe><key name="start"/></keyframe>`,
);

/** Both engines' batches, and a function that lists the observations in which they differ. */
async function pairOf(source, tolerance) {
  const batches = [];
  for (const engine of ["compiled", "mujoco"])
    batches.push(owned(await openOn(engine, source, { observation: "sensors" })));
  const names = batches[0].observationNames;
  const differences = () => {
    const [ours, theirs] = batches.map((batch) => batch.observe());
    const isNear = (a, b) =>
      a === b || Object.is(a, b) || Math.abs(a - b) <= tolerance * Math.min(1e30, 1 + Math.abs(b));
    return names.flatMap((name, i) =>
      isNear(ours[i], theirs[i]) ? [] : [`${name}: ${ours[i]} for ${theirs[i]}`],
    );
  };
  return { batches, names, differences };
}

/** Along MuJoCo's trajectory. Returns the names of the observations that were never anything but 0. */
async function expectAlike(observations, cone) {
  const source = {
    kind: "robot",
    xml: MODEL,
    targets: { goal: [1, 2, 3] },
    observations,
    options: { cone },
  };
  const { batches, names, differences } = await pairOf(source, 1e-3);
  const [ours, theirs] = batches;
  const { scene } = theirs;
  const random = new Random(1);
  const silent = new Set(names);
  for (let frame = 0; frame < 60; frame++) {
    theirs.step(randomAction(scene, random), 3);
    ours.restore(theirs.snapshot(0));
    theirs.restore(ours.snapshot(0));
    expect(differences()).toEqual([]);
    for (const [i, value] of theirs.observe().entries()) if (value !== 0) silent.delete(names[i]);
  }
  return [...silent];
}

const namesOf = (definitions) => definitions.map(({ usage }) => usage.split("(")[0]);
const unused = (definitions, expressions) =>
  namesOf(definitions).filter((name) => !expressions.some((each) => each.includes(`${name}(`)));

describe("the compiled engine reads what MuJoCo does", () => {
  test("from every sensor that it covers", async () => {
    const tags = SENSOR_ELEMENTS.map((element) =>
      words(element)[0].replace("jointactuator", "jointact"),
    );
    expect(new Set(tags)).toEqual(new Set(Object.keys(SENSORS)));
    const silent = await expectAlike();
    const isTouch = (name) => tags[name.slice(1)] === "touch";
    expect(silent.filter(isTouch)).toEqual([]);
  });

  test("from every source", async () => {
    const frames = words("position quaternion xaxis yaxis zaxis yaw velocity angular_velocity");
    const queries = ["'foot'", "'foot', 'floor'", "'paddle', 'trunk'", "'roller', 'paddle'"];
    const observations = [
      ...words(
        "qpos() qvel('hip') ctrl() force() keyframe('start') sensor('s0') potential_energy() kinetic_energy()",
      ),
      ...frames.flatMap((source) =>
        words("goal paddle roller shin toe foot").map((name) => `${source}('${name}')`),
      ),
      ...words("com com_velocity").flatMap((source) =>
        words("world cart thigh").map((body) => `${source}('${body}')`),
      ),
      ...words("touching contact_force").flatMap((source) =>
        queries.map((query) => `${source}(${query})`),
      ),
      ...queries.slice(1).map((query) => `clearance(${query})`),
      "clearance('shin', 'roller')",
      "wave(3, 0.1, 0.4)",
    ];
    expect(unused(SOURCES, observations)).toEqual([]);
    expect(
      (await expectAlike(observations, "elliptic")).filter((name) => /touching|contact/.test(name)),
    ).toEqual([]);
  });

  test("from the timers", async () => {
    const observations = ["held(qvel('knee') > 0)", "total(qvel('knee'))", "wave(7)"];
    expect(unused(TIMERS, observations)).toEqual([]);
    const { batches, differences } = await pairOf(
      { kind: "robot", xml: MODEL, observations },
      1e-3,
    );
    for (let frame = 0; frame < 20; frame++) {
      for (const batch of batches) batch.step(Float32Array.of(0, frame % 8 < 4 ? 1 : -1, 0, 0));
      expect(differences()).toEqual([]);
    }
  });

  test("from every function and operator, also of numbers that are none or infinite", async () => {
    const [vector, turn] = ["[x, y, 0.5]", "[0.5, 0.1, x, y]"];
    const ARGUMENTS = {
      x: "x",
      y: "y",
      a: vector,
      b: "[y, 1, x]",
      v: vector,
      q: turn,
      p: "0.7",
      angle: "x",
      low: "y",
      high: "1",
    };
    const called = [...COMPONENT_FUNCTIONS, ...VECTOR_FUNCTIONS, ...NORMS].map(({ usage }) =>
      usage.replace(/, (…|\w+\?)/, "").replace(/\w+(?=[,)])/g, (name) => ARGUMENTS[name] ?? "1"),
    );
    const observations = [
      ...called.filter((each) => !each.startsWith("quaternion_difference")),
      `quaternion_difference(${turn}, [y, 0.3, 0.2, 1])`,
      ...words("+ - * / ** % < <= > >= == != && ||").map((operator) => `x ${operator} y`),
      ...["-x", "!x", "x ? y : 2", "x ** 2", "x ** -3", "x ** 0.5", "min(x, y)", "max(x, y)"],
      ...["x - x", "0 * x", "0 / x", "x / 0", "x * (1 / 0)"],
    ];
    const source = {
      ...{ kind: "robot", xml: mjcf(""), observations, parameters: { a: 0, b: 1, c: 0, d: 1 } },
      measures: [
        { name: "x", value: "a / b" },
        { name: "y", value: "c / d" },
      ],
    };
    const { batches, differences } = await pairOf(source, 1e-5);
    const fractions = [
      [0, 1],
      [1, 1],
      [-1, 1],
      [3, 8],
      [-21, 8],
      [2, 1],
      [7, 1],
      [0, 0],
      [1, 0],
      [-1, 0],
    ];
    const found = [];
    for (const values of fractions.flatMap((x) => fractions.map((y) => [...x, ...y]))) {
      for (const [i, value] of values.entries()) {
        for (const batch of batches)
          batch.command({ type: "setParameter", name: "abcd"[i], value });
      }
      found.push(...differences().map((each) => `${values}: ${each}`));
    }
    expect(found).toEqual([]);
  });
});
