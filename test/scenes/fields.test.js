import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { loadScene, presetSource } from "worldfork";
import { points, times } from "../support/numbers.js";
import { presetsOf } from "../support/worlds.js";
import { errorsOf, refusalOf, sceneWith, specOf, square, VEHICLE } from "./helpers.js";

const withBody = (keys) => ({ bodies: [{ ...VEHICLE, ...keys }] });

describe("a scene's fields", () => {
  test("have their defaults", async () => {
    const scene = await loadScene(sceneWith({ gravity: [{}], gates: [{ position: [5, 5] }] }));
    expect(scene.name).toBe("Untitled experiment");
    expect(scene.warnings).toEqual([]);
    expect(scene.goal).toBeUndefined();
    expect(scene.spec).toMatchObject({
      task: "plain",
      size: [64, 44],
      boundary: points("0,0 64,0 64,44 0,44"),
      dt: 1 / 60,
      substeps: 4,
      solverIterations: 8,
      lethalWalls: false,
      flight: false,
      downwardGravity: 0,
      respawnSeconds: 4,
      formationDistance: 3,
      wells: [{ position: [0, 0], strength: 10, softening: 2 }],
      gates: [{ radius: 1 }],
      bodies: [
        {
          radius: 0.5,
          mass: 1,
          inertia: 0.125,
          drag: 0.15,
          angularDrag: 2,
          restitution: 0.25,
          friction: 0.3,
        },
      ],
      vehicles: [{ body: 0, actuator: { kind: "vector", thrust: 12, torque: 8 } }],
      sensors: { rays: 8, range: 20, gates: 2, pickups: 3 },
      jitter: { enabled: false },
    });
    expect((await specOf({ start_jitter: {} })).jitter).toEqual({
      enabled: true,
      position: 0.5,
      angle: 0.2,
    });
  });

  test("read null as omitted, and quoted numbers and flags as values", async () => {
    const typed = await specOf({
      size: ["30", " 2e1 "],
      cargo: null,
      ...withBody({ mass: "2.5", drag: null, controlled: "true" }),
    });
    expect(typed).toEqual(await specOf({ size: [30, 20], ...withBody({ mass: 2.5 }) }));
  });

  test.each([
    [withBody({ mass: 0 }), "bodies[0].mass: found 0; expected a number from 0.001 to 100000"],
    [withBody({ mass: "" }), 'bodies[0].mass: found ""; expected a number'],
    [withBody({ mass: "1,5" }), 'bodies[0].mass: found "1,5", which has a decimal comma'],
    [withBody({ Mass: 2 }), 'bodies[0].Mass: the letter case is wrong; write "mass"'],
    [withBody({ angle: Number.NaN }), "bodies[0].angle: found NaN"],
    [withBody({ velocity: [0, Infinity] }), "bodies[0].velocity[1]: found Infinity"],
    [withBody({ position: [1, 5, 2] }), "position: found [1, 5, 2]; expected two numbers [x, y]"],
    [withBody({ cargo: 1 }), "bodies[0].cargo: found 1; expected true or false"],
    [withBody({ visual: { color: "red" } }), 'color: found "red"; expected a colour such as'],
    [withBody({ visual: { model: "kit" } }), "bodies[0].visual.parts: found nothing"],
    [withBody({ actuator: { kind: "kart", wheelbase: 0 } }), "actuator.wheelbase: found 0"],
    [withBody({ actuator: { kind: "jet" } }), /kind: found "jet".*"kart".*--plugin/],
    [
      withBody({ actuator: { kind: "thrusters", thrusters: [{ direction: [0, 0] }] } }),
      "thrusters[0].direction: found [0, 0]",
    ],
    [{ physics: { substeps: 2.5 } }, "found 2.5; expected a whole number from 1 to 32"],
    [{ version: 2 }, "version: found 2; expected 1"],
    [{ bodies: [] }, "bodies: found []; expected a list of 1 to 4096"],
    [{ cargo: {} }, "refineries: found none"],
    [{ formation_pairs: null }, "formation_pairs: found null"],
    [{ extensions: [{ kind: "wind", speed: 3 }] }, /extensions\[0\].kind: found "wind".*--plugin/],
    [{ evaluation: { metric: "laps", target: 1 } }, 'evaluation.metric: found "laps"'],
    [{ evaluation: { metric: "gates", target: 0 } }, "evaluation.target: found 0"],
    [{ boundary: square(0, 0, 20), environment: { kind: "circuit", width: 8 } }, "centerline"],
  ])("refuse %j", async (keys, message) => {
    expect(await errorsOf(keys)).toEqual([
      typeof message === "string"
        ? expect.stringContaining(message)
        : expect.stringMatching(message),
    ]);
  });

  test("give all errors at once, of types and of geometry alike", async () => {
    const error = await refusalOf({
      physics: { dt: "fast" },
      holes: [
        [
          [1, 1],
          [2, "x"],
          [3, 1],
        ],
        square(20, 20, 5),
        square(22, 22, 5),
        square(40, 5, 5),
      ],
      bodies: [{ position: [42, 7], mass: -1 }, { position: "here" }],
      tethers: [{ b: 2, stiffness: [] }],
    });
    const paths = error.problems.map((problem) => problem.path);
    expect(paths.toSorted()).toEqual([
      "bodies[0].mass",
      "bodies[0].position",
      "bodies[1].position",
      "holes[0][1][1]",
      "holes[2]",
      "physics.dt",
      "tethers[0].b",
      "tethers[0].stiffness",
    ]);
    expect(error.path).toBe(paths[0]);
    for (const problem of error.problems) expect(error.message).toContain(String(problem));
  });

  test.each([
    ["gate_reward", '; the nearest valid name is "rewards.gate"'],
    ["progress_reward", '; the nearest valid name is "rewards.progress"'],
    ["collision_penalty", '; the nearest valid name is "rewards.collision"'],
    ["wall_collision", '; the nearest valid name is "rewards.wall_collision"'],
    ["substeps", '; the nearest valid name is "physics.substeps"'],
    ["gate", '; the nearest valid name is "gates"'],
    ["author", ", ignored"],
  ])("the root key %s is unknown%s", async (key, advice) => {
    const { warnings } = await loadScene({ bodies: [{ position: [5, 5] }], [key]: 1 });
    expect(warnings.map(String)).toEqual([`${key}: unknown key${advice}`]);
  });

  test("warn of unknown keys, with the nearest valid name", async () => {
    const { warnings, planner } = await loadScene({
      ...withBody({ angulr_drag: 1, actuator: { action_multipliers: { trust: 2 } } }),
      controller_defaults: { algorithm: "cem", walkers: 4, elites: 9, discount: 0.9 },
    });
    expect(warnings.map(String)).toEqual([
      'bodies[0].angulr_drag: unknown key; the nearest valid name is "angular_drag"',
      'bodies[0].actuator.action_multipliers.trust: unknown channel; the nearest valid name is "thrust"',
    ]);
    expect(planner).toEqual({ id: "cem", settings: { walkers: 4, elites: 4, discount: 0.9 } });
    expect((await refusalOf({ bodys: [VEHICLE] })).hint).toContain("bodys");
  });

  test("treat the names of built-in properties as any other", async () => {
    const source = JSON.parse(`{"__proto__": {"task": "harvest"}, "constructor": 1,
      "agent_types": {"__proto__": {"physics": {"mass": 3}}},
      "bodies": [{"position": [5, 5], "agent_type": "__proto__"}]}`);
    const { spec, warnings } = await loadScene(source);
    expect([spec.task, spec.bodies[0].mass]).toEqual(["plain", 3]);
    expect(warnings.map((warning) => warning.path)).toEqual(["__proto__", "constructor"]);
    expect(await errorsOf(withBody({ agent_type: "toString" }))).toHaveLength(1);
  });

  test("show control characters as text", async () => {
    const { warnings } = await loadScene(sceneWith({ "\u001b[2J\u009b": 1 }));
    expect(warnings[0].path).toBe('["\\u001b[2J\\u009b"]');
  });

  test("refuse what is past a limit", async () => {
    const loop = {};
    loop.again = loop;
    expect(await errorsOf({ notes: loop })).toEqual([expect.stringContaining("64 levels")]);
    const karts = (count) => times(count, () => ({ ...VEHICLE, actuator: { kind: "kart" } }));
    expect(await errorsOf({ bodies: karts(4097) })).toEqual([expect.stringContaining("1 to 4096")]);
    expect(await errorsOf({ bodies: karts(2731) })).toEqual([
      expect.stringContaining("8193 action"),
    ]);
    const hooked = { task: "harvest", bodies: times(4096, () => VEHICLE), tethers: [{}] };
    expect(await errorsOf(hooked)).toEqual([expect.stringContaining("4096 bodies and 1 hooks")]);
    const types = Object.fromEntries(times(257, (index) => [`t${index}`, {}]));
    expect(await errorsOf({ agent_types: types })).toEqual([expect.stringContaining("up to 256")]);
    const flood = await refusalOf(sceneWith({ gates: times(4096, () => 0) }));
    expect(flood.message).toContain("at least 1000 errors");
  });

  test("load or are cleanly refused, whatever replaces one value of a preset", {
    tags: "slow",
  }, async () => {
    const names = presetsOf("arena");
    const junk = fc.oneof(
      fc.jsonValue({ maxDepth: 2 }),
      fc.double(),
      fc.integer({ min: -2, max: 9 }),
    );
    const steps = fc.array(fc.nat(), { minLength: 1, maxLength: 6 });
    const property = fc.asyncProperty(
      fc.constantFrom(...names),
      steps,
      junk,
      async (name, path, value) => {
        const source = presetSource(name);
        let [parent, key] = [{ source }, "source"];
        for (const step of path) {
          const keys = typeof parent[key] === "object" ? Object.keys(parent[key]) : [];
          if (keys.length > 0) [parent, key] = [parent[key], keys[step % keys.length]];
        }
        parent[key] = value;
        const scene = await loadScene(source).catch((error) => {
          expect(error.code, error.stack).toBe("INVALID_SCENE");
        });
        JSON.stringify(scene?.spec, (_, item) => {
          if (typeof item === "number" && !Number.isFinite(Math.fround(item)))
            throw new Error("Not finite");
          return item;
        });
      },
    );
    await fc.assert(property, { seed: 3, numRuns: 1000 });
  });
});

describe("reward weights", () => {
  const NONE = {
    progress: 0,
    distance_squared: 0,
    catch: 0,
    hooked_rock_distance: 0,
    wall_collision: 0,
    collision: 0,
    pickup: 0,
    delivery: 0,
    gate: 0,
    formation: 0,
    full_reward: 0,
  };
  const ALWAYS = { progress: 1, distance_squared: 1, wall_collision: 100 };

  test.each([
    [
      "forage",
      {
        hooked_rock_distance: 1,
        collision: 2,
        pickup: 10,
        delivery: 100,
        gate: 30,
        full_reward: 10,
      },
    ],
    ["tandem", { collision: 2, gate: 30, formation: 50 }],
    ["harvest", { catch: 10 }],
  ])("have the defaults of %s", async (task, weights) => {
    expect((await specOf({ task })).rewards).toEqual({ ...NONE, ...ALWAYS, ...weights });
  });

  test("follow the scene, except for terms that the task switches off", async () => {
    const rewards = { pickup: 7, catch: 3 };
    const weightsOf = async (task) => (await specOf({ task, rewards })).rewards;
    expect(await weightsOf("forage")).toMatchObject({ pickup: 7, catch: 0, full_reward: 7 });
    expect(await weightsOf("tandem")).toMatchObject({ pickup: 7, catch: 0, full_reward: 0 });
    expect(await weightsOf("harvest")).toMatchObject({ pickup: 0, catch: 3, full_reward: 0 });
  });
});

describe("looks", () => {
  test("have defaults that follow the task", async () => {
    const { looks } = await loadScene(sceneWith({ task: "forage" }));
    expect(looks.bodies).toMatchObject([{ role: "vehicle", visual: { model: "kart", scale: 1 } }]);
    expect(looks.presentation.score).toEqual({ metric: "pickups", label: "Pickups", divisor: 1 });
  });

  test.each([
    ["wallFrames", "Wall frames"],
    ["time_in_air", "Time in air"],
    ["peakRPM", "Peak RPM"],
  ])("the metric %s is labelled %s by default", async (metric, label) => {
    const { looks } = await loadScene({ kind: "spatial", presentation: { score: { metric } } });
    expect(looks.presentation.score.label).toBe(label);
  });

  test.each([
    ["https://example.org/a", "https://example.org/a"],
    ["javascript:alert(1)", undefined],
  ])("link a circuit's source %s only if it is HTTPS", async (url, link) => {
    const circuit = { difficulty: "Fiendish", sources: [{ url }] };
    const { looks } = await loadScene(sceneWith({ name: "Loop", circuit }));
    expect(looks.circuit).toEqual({ name: "Loop", description: "", difficulty: "Unrated", link });
  });
});
