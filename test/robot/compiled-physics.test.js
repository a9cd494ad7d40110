import { describe, expect, test } from "vitest";
import { times } from "../support/numbers.js";
import { coast, owned } from "../support/worlds.js";
import { FEATURES, variantOf } from "./features.js";
import { FLOOR, mjcf } from "./models.js";
import { openOn, percentile, stepErrors, TOLERANCE } from "./parity.js";
import { randomTrees } from "./random-trees.js";

const robot = (xml, more) => ({ kind: "robot", xml, ...more });
const worst = (records, field) => percentile(records, 1, field);
/** What gravity does in a millisecond. At rest, rounding a depth to single precision is 1e-3 of any less. */
const leastChange = 0.01;

describe("a step matches MuJoCo's, and would not without", () => {
  test.each(Object.entries(FEATURES))("%s", async (_, text) => {
    const joints = text.includes('"free"') ? ["free"] : undefined;
    const [source, instead] = [true, false].map((hasFeature) =>
      robot(variantOf(text, hasFeature), { start_jitter: [{ joints, velocity: 2 }] }),
    );
    const records = await stepErrors(source, { episodes: 1, steps: 30 });
    expect(records).toHaveLength(30);
    expect(worst(records, "qvel")).toBeLessThan(2e-4);
    expect(worst(records, "qpos")).toBeLessThan(5e-7);
    expect(worst(records, "act")).toBeLessThan(5e-7);
    const misses = await stepErrors(source, { episodes: 1, steps: 10, instead });
    expect(Math.max(worst(misses, "qvel"), worst(misses, "act"))).toBeGreaterThan(TOLERANCE);
  });
});

describe("99% of steps are within 1e-3", () => {
  test.each(times(6, (seed) => seed))("on the random trees %i", async (seed) => {
    const options = { episodes: 1, steps: 200, isCold: seed % 2 === 1, leastChange };
    const records = await stepErrors(robot(randomTrees(seed)), options);
    expect(records.filter(({ contacts }) => contacts > 0).length).toBeGreaterThan(50);
    expect(percentile(records)).toBeLessThan(TOLERANCE);
  });

  test("a kilometre from the origin, from the same rounded states", async () => {
    const options = { episodes: 1, steps: 200, isRounded: true, leastChange };
    const records = await stepErrors(robot(randomTrees(1, 1024)), options);
    expect(percentile(records)).toBeLessThan(TOLERANCE);
  });

  const crawler = (geom, option = "", more = "") =>
    mjcf(
      `${FLOOR}<body pos="0 0 0.13" euler="10 20 0">
        <freejoint/><geom type="box" size="0.1 0.08 0.1"/>
        <body pos="0.1 0 0">
          <joint name="a" axis="0 1 0" range="-40 40"/>
          <geom type="capsule" fromto="0 0 0 0.3 0 0" size="0.03"/>
        </body>
      </body>${more}`,
      `<option ${option}/><default><geom ${geom}/></default><actuator><motor joint="a" gear="3"/></actuator>`,
    );
  const tipped = (radius, actuator, option = "") =>
    mjcf(
      `<body><joint name="a" axis="0 1 0"/><geom type="capsule" fromto="0 0 0 1 0 0" size="0.04"/>
        <body pos="1 0 0"><joint name="b" axis="0 1 1"/><geom pos="${radius} 0 0" size="${radius}"/></body>
      </body>`,
      `<option ${option}/><actuator>${actuator}</actuator>`,
    );
  const STICKY = mjcf(
    times(
      6,
      (i) =>
        `<body pos="0.1 0 0"><joint name="j${i}" axis="0 ${i % 2} 0.5" armature="0.005" frictionloss="0.3"/><geom size="0.04"/>`,
    ).join("") + "</body>".repeat(6),
    `<actuator>${times(6, (i) => `<position joint="j${i}" kp="5"/>`).join("")}</actuator>`,
  );
  const JAMMED = `<geom size="0.1" pos="2 0 1" solimp="0.9999 0.9999"/>
    <body pos="2 0 1.15"><joint/><geom size="0.1" mass="1e6" condim="1" priority="1"/></body>`;

  test.each([
    ["with dry friction in six joints", robot(STICKY)],
    ["with little friction", robot(crawler('friction="0.03"'))],
    ["with hard contacts", robot(crawler('solimp="0.999 0.999"', 'impratio="100"'))],
    ["beside a huge force that moves nothing", robot(crawler("", 'tolerance="0"', JAMMED))],
    ["with a tiny link far from the root", robot(tipped(0.005, '<motor joint="a"/>'))],
    [
      "with huge gains",
      robot(tipped(0.02, '<position joint="b" kp="1e4" kv="1e3"/>', 'integrator="implicitfast"')),
    ],
  ])("%s", async (_, source) => {
    const records = await stepErrors(source, { episodes: 1, steps: 250, leastChange });
    expect(records).toHaveLength(250);
    expect(percentile(records)).toBeLessThan(TOLERANCE);
  });
});

describe("left to itself for half a minute", () => {
  const box = (z, size) =>
    `<body pos="0 0 ${z}" euler="0 0 ${100 * z}"><freejoint/><geom type="box" size="${size} ${size} 0.05"/></body>`;

  test.each(["pyramidal", "elliptic"])(
    "a stack creeps as on MuJoCo, with %s cones",
    async (cone) => {
      const options = { cone, timestep: 0.01, gravity: [1, 0, -9.81] };
      const source = robot(mjcf(FLOOR + box(0.051, 0.2) + box(0.152, 0.1)), { options });
      const ours = coast(owned(await openOn("compiled", source)), 3000);
      const theirs = coast(owned(await openOn("mujoco", source)), 3000);
      for (const field of ["qpos", "qvel"]) {
        for (const [i, value] of theirs[field].entries())
          expect(ours[field][i]).toBeCloseTo(value, 3);
      }
    },
  );
});
