import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { loadScene, WorldforkError } from "worldfork";
import { coast, open } from "../support/worlds.js";
import { BALL, mjcf, PENDULUM } from "./models.js";

const { PI, SQRT1_2, sqrt, sin, cos } = Math;

/** Checks each expression against its known value, a number or a vector, in the world that `prepare` leaves. */
async function expectValues(source, known, prepare = () => {}, digits = 9) {
  const parts = Object.entries(known).flatMap(([text, value]) =>
    Array.isArray(value) ? value.map((each, i) => [`(${text})[${i}]`, each]) : [[text, value]],
  );
  const measures = parts.map(([text]) => ({ name: text.slice(-64), value: text }));
  const batch = await open({ kind: "robot", engine: "mujoco", ...source, measures });
  prepare(batch);
  const expected = parts.map(([text, value]) => [text.slice(-64), expect.closeTo(value, digits)]);
  expect(batch.inspect(0).metrics).toEqual(Object.fromEntries(expected));
}

/** Parameters are not constants, so these are worked out in the world and not by the compiler. */
const expectMaths = (known) => expectValues({ xml: PENDULUM, parameters: { a: 3, b: -4 } }, known);

test("operators have their usual meaning and order", () =>
  expectMaths({
    "1 + a * b / 2 - 1": -6,
    "2 * a ** 2": 18,
    "(-a) ** 2 + b ** -1": 8.75,
    "b % a": 2,
    "[a < b, a > b, a <= 3, a >= 4, a == 3, a != 3]": [0, 1, 1, 0, 1, 0],
    "[a && b, a && 0, 0 || b, !a, !0, true]": [1, 0, 1, 0, 1, 1],
    "b > 0 ? sqrt(b) : 7": 7,
    "[a, b] * 2 + [1, 10]": [7, 2],
    "[[a, b], 5].zx": [5, 3],
    "[a, 0, 0, b].w": 3,
    "2 * pi": 2 * PI,
    "010 + 0.5": 10.5,
  }));

test("functions give known answers", () =>
  expectMaths({
    "[abs(b), sign(b), floor(b / a), sqrt(a), pow(a, 0.5)]": [4, -1, -2, sqrt(3), sqrt(3)],
    "[exp(a), log(a), tanh(a), tanh(300 * a)]": [Math.exp(3), Math.log(3), Math.tanh(3), 1],
    "[sin(a), cos(a), tan(a), atan2(a, b)]": [sin(3), cos(3), Math.tan(3), Math.atan2(3, -4)],
    "[asin(a / b), acos(a / b)]": [Math.asin(-0.75), Math.acos(-0.75)],
    "wrap([b, a])": [2 * PI - 4, 3],
    "clamp([a, b, 0.5], 0, 1)": [1, 0, 0.5],
    "[min(a, b, 0), max([a, b]), sum([a, b]), mean([a, b])]": [-4, 3, -1, -0.5],
    "slice([1, a, b, 2], 1, 3)": [3, -4],
    "dot([a, b], [2, 1])": 2,
    "cross([a, 0, 0], [0, b, 0])": [0, 0, -12],
    "[unit([a, b]), unit([a - 3, 0])]": [0.6, -0.8, 0, 0],
    "rotate(unit([a, 0, 0, a]), [1, 0, 0])": [0, 1, 0],
    "quaternion_difference(-unit([a, 0, 0, a]), [1, 0, 0, 0])": [0, 0, PI / 2],
    "quaternion_difference([a / 3, 0, 0, 0], [1, 0, 0, 0])": [0, 0, 0],
  }));

test("norms give known answers", () =>
  expectMaths({
    "norm([a, b])": 5,
    "quadratic([a, b])": 12.5,
    "smooth_norm([a, b], 12)": 1,
    "smooth_norm([a, b], 1, 3)": Math.cbrt(126) - 1,
    "smooth_abs([a, b], 4)": 1 + sqrt(32) - 4,
    "power_norm([a, b], 3)": 91,
    "cosh_norm([a, b], 2)": 4 * (Math.cosh(1.5) + Math.cosh(2) - 2),
    "softplus(a, 2)": 2 * Math.log(1 + Math.exp(1.5)),
    "softplus([a, b], 0.0001)": 3,
  }));

test("a swinging pendulum reads as its geometry says", () => {
  const [angle, rate] = [PI / 4, 3];
  const tip = [-SQRT1_2, 0, 2 - SQRT1_2];
  const velocity = [-rate * SQRT1_2, 0, rate * SQRT1_2];
  return expectValues(
    { xml: PENDULUM, targets: { goal: [1, 2, 3] } },
    {
      "[qpos('hinge'), qvel(0), qpos, sensor('speed')]": [angle, rate, angle, rate],
      "keyframe('level', 'hinge')": PI / 2,
      "[position('tip'), com('arm'), position('arm')]": [...tip, ...tip, 0, 0, 2],
      "[velocity('tip'), com_velocity('arm')]": [...velocity, ...velocity],
      "angular_velocity('site:tip')": [0, rate, 0],
      "quaternion('tip')": [cos(angle / 2), 0, sin(angle / 2), 0],
      "[xaxis('arm'), yaxis('arm').y, zaxis('arm').x]": [SQRT1_2, 0, -SQRT1_2, 1, SQRT1_2],
      "[potential_energy(), kinetic_energy()]": [2 * 9.81 * tip[2], rate * rate],
      "[goal, position('goal').y, yaw('goal')]": [1, 2, 3, 2, 0],
    },
    (batch) => batch.command({ type: "setState", qpos: [angle], qvel: [rate] }),
    6,
  );
});

test("positions and sensors are those of the frame's end, not a step stale", async () => {
  const lag = "abs(position('tip').x + sin(qpos)) + abs(sensor('speed') - qvel)";
  for (const integrator of ["Euler", "RK4"]) {
    const rewards = { lag: { value: lag } };
    const batch = await open({ kind: "robot", xml: PENDULUM, options: { integrator }, rewards });
    expect(batch.step([2], 30).reward[0]).toBeCloseTo(0, 12);
    expect(batch.inspect(0).qvel[0]).toBeGreaterThan(1);
  }
});

test("controls, forces and timers read as the frames that ran", () =>
  expectValues(
    { xml: PENDULUM },
    {
      "[time, ctrl('torque'), force('torque')]": [0.35, 2, 2],
      "[held(ctrl > 1), held(ctrl < 1), total(ctrl)]": [0.05, 0, 0.1 * 2 - 0.2 + 0.05 * 2],
      "wave(1, [0, 0.5, 0.1], [0.7, 0.5, 1])": [1, 0, SQRT1_2],
    },
    (batch) => {
      batch.step([2], 10);
      batch.step([-1], 20);
      batch.step([99], 5);
    },
  ));

test("contacts read as a ball at rest makes them", () =>
  expectValues(
    { xml: BALL },
    {
      "[touching('ball'), touching('floor', 'ball'), touching('ball', 'wall')]": [1, 1, 0],
      "[contact_force('ball', 'floor'), sensor('load')]": [3 * 9.81, 3 * 9.81],
      "clearance('ball', 'wall')": 0.8,
    },
    (batch) => coast(batch, 500),
    3,
  ));

test.each([
  [0.25, 0.095],
  [0.1, -0.055],
])("a box %f m up clears a sloping height field by %f m", (z, gap) => {
  const xml = mjcf(
    `<geom name="hill" type="hfield" hfield="h"/>
    <body name="box" pos="0 0.1 ${z}"><freejoint/><geom type="box" size="0.1 0.1 0.1"/></body>`,
    '<asset><hfield name="h" nrow="3" ncol="3" size="1 1 0.1 0.1" elevation="0 1 2 0 1 2 0 1 2"/></asset>',
  );
  return expectValues({ xml }, { "clearance('box', 'hill')": gap }, undefined, 3);
});

test("a name is found however its accents are stored", () =>
  expectValues(
    { xml: PENDULUM.replace('"tip"', '"t\u00eate"') },
    { "position('te\u0302te').z": 1 },
  ));

describe("a fault is reported when the scene loads", () => {
  const load = (value) =>
    loadScene({
      kind: "robot",
      xml: PENDULUM,
      measures: [{ name: "up", value: "1" }],
      rewards: { r: { value } },
    });

  test.each([
    ["1 + qpos('hnge')", 10, 'no joint is named "hnge"; the nearest valid name is "hinge"'],
    ["position('tp').z", 10, 'the nearest valid name is "tip"'],
    ["2 * nrom(qvel)", 5, 'the nearest valid name is "norm"'],
    ["1 - upp", 5, 'the nearest valid name is "up"'],
    ["qpos(hinge)", 6, "expected a name in quotes: 'hinge'"],
    ["position('tip')", 1, "expected a number"],
    ["position('tip').q", 17, 'no component "q"'],
    ["position('tip')[3]", 17, "the indices 0 to 2"],
    ["norm([1, 2] + [1, 2, 3])", 13, "3"],
    ["sum(slice([1, 2], 2))", 5, "leaves no components"],
    ["clamp(1, 2)", 1, "found 2 arguments; expected clamp(x, low, high)"],
    ["up ^ 2", 4, "write ** for a power"],
    ["-up ** 2", 5, "in brackets"],
    ["up > 0 and up < 1", 8, "write && for and"],
    ["0 < up < 1", 8, "cannot be chained"],
    ["up = 1", 4, "write == to compare"],
    ["qpos(‘hinge’)", 6, "write straight quotes"],
    ["0,5 * up", 2, "write 0.5 for a half"],
    ["(up + 1", 8, "ends too soon"],
    ["constructor('return 1')()", 1, "no function is named"],
    ["up.constructor", 4, "no components"],
    ["() => 1", 1, "unexpected"],
  ])("%s, at column %i", async (value, column, text) => {
    const { code, path, message } = await load(value).catch((error) => error);
    expect([code, path]).toEqual(["INVALID_SCENE", "rewards.r.value"]);
    expect(message).toContain(`at column ${column}, `);
    expect(message).toContain(text);
  });

  test("with all the others, and not again where its measure is used", async () => {
    const measures = [
      { name: "a", value: "b" },
      { name: "b", value: "a + 1" },
    ];
    const source = {
      kind: "robot",
      xml: PENDULUM,
      measures,
      rewards: { r: { measure: "c" } },
      terminal: "1 +",
    };
    const { problems } = await loadScene(source).catch((error) => error);
    expect(problems.map(({ path }) => path)).toEqual([
      "measures[0].value",
      "rewards.r.measure",
      "terminal",
    ]);
  });

  test("if measures double each other without end", async () => {
    const measures = Array.from({ length: 60 }, (_, i) => ({
      name: `m${i}`,
      value: i ? `[m${i - 1}, m${i - 1}]` : "qpos",
    }));
    await expect(loadScene({ kind: "robot", xml: PENDULUM, measures })).rejects.toThrow(
      "too large",
    );
  });

  test("as an error of ours, whatever the text", async () => {
    const words =
      "qpos( position( norm( slice( wave( held( clearance( 'tip' 'hinge' ( ) ) [ ] , . x 0 1e999 - ** ? : up ` / {".split(
        " ",
      );
    const texts = fc.array(fc.constantFrom(...words), { minLength: 1, maxLength: 8 });
    const loads = (parts) =>
      load(parts.join("")).then(
        () => true,
        (error) => error instanceof WorldforkError,
      );
    await fc.assert(fc.asyncProperty(texts, loads), { seed: 1, numRuns: 400 });
    expect(await loads(["(".repeat(1999)])).toBe(true);
    await expect(load(`${"!".repeat(600)}up`)).rejects.toThrow("nests deeper than 500");
  });
});
