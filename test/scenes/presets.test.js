import { createRequire } from "node:module";
import Ajv from "ajv";
import { describe, expect, test } from "vitest";
import { layCircuit, loadScene, presetSource } from "worldfork";
import { errorOf } from "../support/errors.js";
import { points } from "../support/numbers.js";
import { runNode } from "../support/processes.js";
import { textOf } from "../support/project.js";
import { presetsOf } from "../support/worlds.js";
import { sceneWith, square, VEHICLE } from "./helpers.js";

const PRESETS = presetsOf("arena");
const CIRCUITS = PRESETS.filter((name) => name.startsWith("racing"));

describe("presets", () => {
  test.each(PRESETS)(
    "%s loads with no warning, a goal, a planner and room to start",
    async (name) => {
      const { warnings, goal, planner, spec, walls } = await loadScene(name);
      expect(warnings).toEqual([]);
      expect(goal.seconds).toBeGreaterThan(0);
      expect(planner.id).toBeTypeOf("string");
      for (const { start, radius } of spec.bodies) {
        expect(walls.distance([start.x, start.y])).toBeGreaterThan(radius);
      }
    },
  );

  test.each(["harvest", "mining", "rocket"])(
    "one rocket of %s can lift any of its rocks",
    async (name) => {
      const { bodies, vehicles, downwardGravity } = (await loadScene(name)).spec;
      const rock = Math.max(...bodies.filter((body) => body.cargo).map((body) => body.mass));
      const weight = (bodies[0].mass + bodies.at(-1).mass + rock) * downwardGravity;
      expect(vehicles[0].actuator.thrust).toBeGreaterThan(1.3 * weight);
    },
  );

  test("hold six circuits from easy to hard, two with obstacles", () => {
    const sources = CIRCUITS.map(presetSource);
    expect(sources.map(({ circuit }) => circuit.difficulty)).toEqual([
      "Easy",
      "Easy",
      "Medium",
      "Medium",
      "Hard",
      "Hard",
    ]);
    expect(sources.filter(({ holes }) => holes.length > 1)).toHaveLength(2);
  });

  test("come as fresh copies, and a wrong name gets the nearest", () => {
    presetSource("racing").bodies.pop();
    expect(presetSource("racing").bodies).toHaveLength(1);
    const error = errorOf(() => presetSource("harvets"));
    expect(error).toMatchObject({
      code: "NOT_FOUND",
      message: expect.stringContaining('"harvest"'),
    });
  });
});

describe("layCircuit", () => {
  const PLAN = {
    size: [60, 60],
    corners: square(10, 10, 40),
    width: 8,
    maxRadius: 10,
    gateSpacing: 12,
  };

  test.each([
    ["counter-clockwise", PLAN.corners],
    ["clockwise", PLAN.corners.toReversed()],
  ])("lays an even road %s, with the last gate on the start line", async (_, corners) => {
    const circuit = layCircuit({ ...PLAN, corners });
    const { start, centerline } = circuit.environment;
    const { walls } = await loadScene({ ...circuit, bodies: [{ ...VEHICLE, ...start }] });
    for (const point of centerline) expect(walls.distance(point)).toBeCloseTo(4, 1);
    // Four straights of 20 m and a circle of radius 10 m make 143 m.
    expect(circuit.gates).toHaveLength(12);
    expect(circuit.gates[11].position).toEqual([30, corners[0][1]]);
    expect(circuit.gates[0].position[0]).toBeCloseTo(41.9, 1);
    expect(start).toEqual({ position: circuit.gates[11].position, angle: 0 });
  });

  test("starts on the first side, even where the arcs leave no straight", () => {
    const { start } = layCircuit({ ...PLAN, maxRadius: undefined }).environment;
    expect(start.position).toEqual([30, 10]);
    expect(start.angle).toBeCloseTo(0, 2);
  });

  test.each([
    [
      {
        corners: points("10,10 50,10 50,15 10,50"),
        width: 12,
      },
      "corners[1]: is too tight",
    ],
    [
      {
        corners: points("10,10 10,10 50,10 30,50"),
      },
      "corners[0]",
    ],
    [
      {
        corners: points("10,10 20,10 50,10"),
      },
      "too tight",
    ],
    [
      {
        corners: points("5,5 55,55 55,5 5,50"),
        width: 2,
      },
      "crosses",
    ],
    [{ size: [60, 52] }, "has an error: corners: the road reaches [20, 54]"],
    [{ width: 0 }, "width: found 0"],
  ])("refuses %j", (changes, message) => {
    const error = errorOf(() => layCircuit({ ...PLAN, ...changes }));
    expect(error).toMatchObject({
      code: "INVALID_ARGUMENT",
      message: expect.stringContaining(message),
    });
  });
});

describe("the JSON Schema", () => {
  const accepts = new Ajv({ strict: true }).compile(
    createRequire(import.meta.url)("worldfork/schemas/arena.json"),
  );
  const driving = (actuator) => ({ bodies: [{ ...VEHICLE, actuator }] });

  test("accepts every preset, and a plugin's actuator", () => {
    for (const source of [
      ...PRESETS.map(presetSource),
      driving({ kind: "sail", wheelbase: "none" }),
    ]) {
      expect(accepts(source), JSON.stringify(accepts.errors)).toBe(true);
    }
  });

  test.each([
    {},
    sceneWith({ size: [64] }),
    sceneWith({ physics: { substeps: 1.5 } }),
    driving({ kind: "kart", wheelbase: -1 }),
    driving({ kind: "thrusters" }),
  ])("refuses %j", (source) => {
    expect(accepts(source)).toBe(false);
  });
});

describe("what is generated or documented", () => {
  test.each(["make-circuits.js", "scene-docs.js", "declarations.js"])(
    "is up to date with %s",
    (script) => runNode([`scripts/${script}`, "--check"]),
  );

  test("has a sample scene that loads", async () => {
    const [, sample] = /```json\n(.*?)```/s.exec(textOf("docs/scenes.md"));
    const scene = await loadScene(JSON.parse(sample));
    expect(scene.warnings).toEqual([]);
  });
});
