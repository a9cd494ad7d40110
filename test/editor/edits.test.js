import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { listPresets, loadScene, presetSource, readJson } from "worldfork";
import {
  addCircuit,
  addPair,
  addTether,
  addWall,
  agentTypesOf,
  blankArena,
  place,
  placeAgent,
} from "../../lab/kinds/arena/editor/model/additions.ts";
import { draftText } from "../../lab/kinds/arena/editor/model/draft.ts";
import {
  duplicate,
  insertPoint,
  remove,
  reorderGate,
  saveAsType,
} from "../../lab/kinds/arena/editor/model/edits.ts";
import { begin, record, redo, undo } from "../../lab/kinds/arena/editor/model/history.ts";
import { withIntent } from "../../lab/kinds/arena/editor/model/intent.ts";
import { move } from "../../lab/kinds/arena/editor/model/motion.ts";
import { hitAt, idsInBox } from "../../lab/kinds/arena/editor/model/picking.ts";
import { hasPlan, planOf, shapesOf } from "../../lab/kinds/arena/editor/model/plan.ts";
import {
  groupsOf,
  sceneGroups,
  sharedGroups,
} from "../../lab/kinds/arena/editor/model/properties.ts";

const ids = (...all) => new Set(all);
const vehicle = (x, tag) => ({ controlled: true, position: [x, 10], tag });
const ARENAS = listPresets()
  .filter(({ kind }) => kind === "arena")
  .map(({ name }) => name);

/** The tags are keys that no schema knows. */
const convoy = () => ({
  size: [60, 40],
  notes: { by: ["us"] },
  bodies: [
    vehicle(10, "a"),
    vehicle(20, "b"),
    vehicle(30, "c"),
    { cargo: true, position: [30, 15], tag: "d" },
  ],
  tethers: [
    { a: 0, b: 1, tag: "ab" },
    { a: 1, b: 2, tag: "bc" },
    { a: 2, b: 3, automatic: true, tag: "cd" },
  ],
  formation_pairs: [
    { a: 0, b: 2, distance: 5, tag: "ac" },
    { a: 2, b: 1, distance: 6, tag: "cb" },
  ],
  gates: [10, 20, 30].map((x) => ({ position: [x, 30] })),
  holes: [
    [
      [40, 10],
      [50, 10],
      [50, 20],
      [40, 20],
    ],
  ],
});

const endsOf = (links) => links.map(({ a, b }) => [a, b]);
const propertiesOf = (groups) => groups.flatMap(({ properties }) => properties);
const titled = (groups, name) => propertiesOf(groups).find(({ title }) => title === name);

describe("edits", () => {
  test("a deleted body takes its links with it, and the rest are renumbered", () => {
    const { source } = remove(convoy(), ids("bodies[1]"));
    expect(source.tethers).toEqual([{ a: 1, b: 2, automatic: true, tag: "cd" }]);
    expect(source.formation_pairs).toEqual([{ a: 0, b: 1, distance: 5, tag: "ac" }]);
  });

  test("copies are linked among themselves, and a hook that leaves its rock behind is loose", () => {
    const { source, selection } = duplicate(convoy(), ids("bodies[1]", "bodies[2]"), [0, -4]);
    expect(selection).toEqual(["bodies[4]", "bodies[5]"]);
    expect(source.bodies[4]).toEqual({ controlled: true, position: [20, 6], tag: "b" });
    expect(endsOf(source.tethers.slice(3))).toEqual([
      [4, 5],
      [5, -1],
    ]);
    expect(source.formation_pairs.slice(2)).toEqual([{ a: 5, b: 4, distance: 6, tag: "cb" }]);
  });

  test("a group turns about its pivot, and each body with it", () => {
    const turn = { pivot: [15, 10], angle: Math.PI / 2 };
    const { bodies } = move(convoy(), ids("bodies[0]", "bodies[1]"), { turn });
    expect(bodies.slice(0, 2)).toMatchObject([
      { position: [15, 5], angle: 1.5708 },
      { position: [15, 15], angle: 1.5708 },
    ]);
  });

  test("a wall gains and loses points, but keeps three", () => {
    const { source } = insertPoint(convoy(), "boundary", 0, [30, 2]);
    expect(source.boundary).toEqual([
      [0, 0],
      [30, 2],
      [60, 0],
      [60, 40],
      [0, 40],
    ]);
    const triangle = remove(source, ids("holes[0][1]")).source;
    expect(triangle.holes).toEqual([
      [
        [40, 10],
        [50, 20],
        [40, 20],
      ],
    ]);
    expect(() => remove(triangle, ids("holes[0][0]"))).toThrow("three points");
  });

  test("a gate moves in the order", () => {
    const { gates } = reorderGate(convoy(), 0, 2).source;
    expect(gates.map(({ position }) => position[0])).toEqual([20, 30, 10]);
  });

  test("a body that is saved as a type keeps its physics, and passes them on", async () => {
    const drone = placeAgent(blankArena(), "drone", [10, 10]).source;
    const heavy = titled(groupsOf(drone, "bodies[0]"), "Mass").write(drone, 3);
    const { source } = saveAsType(heavy, 0, "Big drone");
    expect((await loadScene(source)).fingerprint).toBe((await loadScene(heavy)).fingerprint);
    const two = await loadScene(placeAgent(source, "big_drone", [20, 10]).source);
    expect(two.spec.bodies.map(({ mass }) => mass)).toEqual([3, 3]);
    expect(() => saveAsType(source, 0, "big drone")).toThrow("already has");
  });

  test("a centre line becomes a circuit with a kart on it, and one lap as the goal", async () => {
    const { source } = addCircuit(
      blankArena(),
      [
        [6, 6],
        [42, 6],
        [42, 26],
        [6, 26],
      ],
      6,
    );
    const { spec, goal, warnings } = await loadScene(source);
    expect([spec.holes.length, spec.vehicles.length, warnings]).toEqual([1, 1, []]);
    expect(goal).toMatchObject({ metric: "gates", target: spec.gates.length });
    expect(() =>
      addCircuit(
        blankArena(),
        [
          [6, 6],
          [9, 6],
          [9, 9],
        ],
        6,
      ),
    ).toThrow("too tight");
  });

  test("a click finds the smallest thing under it, and a box what lies wholly inside", () => {
    const plan = planOf(convoy());
    const found = [
      [10, 10],
      [30, 12.5],
      [40, 10],
      [45, 15],
      [5, 20],
    ].map((at) => hitAt(plan, at, 0.3)?.id);
    expect(found).toEqual(["bodies[0]", "tethers[2]", "holes[0][0]", "holes[0]", undefined]);
    expect(idsInBox(plan, [45, 25], [25, 5], ids())).toEqual(["bodies[2]", "bodies[3]"]);
  });
});

describe("properties", () => {
  test("have the schema's unit and range, and the value that a body inherits", () => {
    const source = placeAgent(blankArena(), "harvester", [10, 10]).source;
    const mass = titled(groupsOf(source, "bodies[0]"), "Mass");
    expect(mass).toMatchObject({ unit: "kg", min: 0.001, max: 1e5, value: 8 });
  });

  test("show and take degrees, within the range that the file allows in radians", () => {
    const source = placeAgent(blankArena(), "kart", [10, 10]).source;
    const limit = titled(groupsOf(source, "bodies[0]"), "Steering limit");
    expect(limit).toMatchObject({ unit: "°", value: 31.51, max: 80.21 });
    expect(limit.write(source, limit.max).bodies[0].actuator.steering_limit).toBe(1.3999);
    expect(limit.schema.safeParse(81).success).toBe(false);
  });

  test("of several shapes are blank where they differ, and are written to all", () => {
    const source = convoy();
    source.bodies[0].mass = 2;
    const mass = titled(sharedGroups(source, ["bodies[0]", "bodies[3]"]), "Mass");
    expect(mass.value).toBeUndefined();
    expect(mass.write(source, 5).bodies.map((body) => body.mass)).toEqual([
      5,
      undefined,
      undefined,
      5,
    ]);
  });

  test.each(ARENAS)("of %s, written back as they are shown, change no physics", async (name) => {
    const source = presetSource(name);
    const firstOfEach = shapesOf(planOf(source)).filter(({ index }) => !(index > 1));
    const groups = [
      ...sceneGroups(source),
      ...firstOfEach.flatMap(({ id }) => groupsOf(source, id)),
    ];
    // A polygon's radius is shown rounded.
    const exact = propertiesOf(groups).filter(({ key }) => !/^bodies.*radius/.test(key));
    const written = exact.reduce((scene, { write, value }) => write(scene, value), source);
    expect((await loadScene(written)).fingerprint).toBe((await loadScene(source)).fingerprint);
  });
});

test("a scene of any shape has a plan with properties, or is known to have none", () => {
  const paths = [
    "size",
    "bodies",
    "bodies.0",
    "bodies.0.position",
    "bodies.0.actuator",
    "bodies.0.agent_type",
    "bodies.0.visual",
    "bodies.3.vertices",
    "tethers",
    "tethers.0.b",
    "holes.0",
    "holes.0.1",
    "boundary",
    "gates.1",
    "agent_types",
    "environment",
    "evaluation",
    "presentation",
    "cargo",
  ];
  const junk = [null, 7, "x", [], [1], [[1, 2]], {}, { kind: "x" }, { x: null }];
  let drawn = 0;
  for (const path of paths.map((text) => text.split("."))) {
    for (const value of junk) {
      const source = convoy();
      path.slice(0, -1).reduce((parent, key) => parent[key], source)[path.at(-1)] = value;
      if (!hasPlan(source)) continue;
      const all = shapesOf(planOf(source)).map(({ id }) => id);
      expect(propertiesOf(sceneGroups(source)).length).toBeGreaterThan(5);
      expect(() => [sharedGroups(source, all), agentTypesOf(source)], String(path)).not.toThrow();
      drawn++;
    }
  }
  expect(drawn).toBeGreaterThan(100);
});

describe("any sequence of edits", () => {
  const nth = (list, n) => list[n % list.length];
  const bodyOf = (source, n) => n % source.bodies.length;
  const chosen = (source, picks) => {
    const plan = planOf(source);
    const points = plan.walls.map(({ id }) => ({ id: `${id}[0]` }));
    return new Set(picks.map((n) => nth([...shapesOf(plan), ...points], n).id));
  };
  const ring = ([x, y]) => [
    [x, y],
    [x + 3, y],
    [x, y + 3],
  ];
  /** Each takes a scene, some whole numbers and a place. */
  const EDITS = [
    (s, [n], at) =>
      place(s, nth(["bodies", "gravity", "pickups", "bases", "refineries", "gates"], n), at),
    (s, [n], at) => placeAgent(s, nth(Object.keys(agentTypesOf(s)), n), at),
    (s, [a, b]) => s.bodies.length && addTether(s, bodyOf(s, a), b % 5 ? bodyOf(s, b) : -1),
    (s, [a, b]) => s.bodies.length && addPair(s, bodyOf(s, a), bodyOf(s, b)),
    (s, [n], at) => addWall(s, nth(["hole", "boundary"], n), ring(at)),
    (s, [n], at) => insertPoint(s, nth(planOf(s).walls, n).id, 1, at),
    (s) =>
      addCircuit(
        s,
        [
          [6, 6],
          [40, 6],
          [40, 26],
          [6, 26],
        ],
        5,
      ),
    (s, [a, b]) => s.gates?.length && reorderGate(s, a % s.gates.length, b % s.gates.length),
    (s, [n]) => s.bodies.length && saveAsType(s, bodyOf(s, n), `type ${n}`),
    (s, picks) => remove(s, chosen(s, picks)),
    (s, picks) => remove(s, new Set(picks.map((n) => `bodies[${bodyOf(s, n)}]`))),
    (s, picks, at) => duplicate(s, chosen(s, picks), at),
    (s, picks, at) =>
      s.bodies.length && duplicate(s, new Set(picks.map((n) => `bodies[${bodyOf(s, n)}]`)), at),
    (s, picks, at) => ({
      source: move(s, chosen(s, picks), { shift: at, turn: { pivot: at, angle: picks[0] } }),
    }),
    (s, [n]) =>
      s.bodies.length && {
        source: titled(groupsOf(s, `bodies[${bodyOf(s, n)}]`), "Mass").write(s, n + 1),
      },
  ];

  function freeze(value) {
    if (typeof value !== "object" || value === null || Object.isFrozen(value)) return value;
    Object.values(value).forEach(freeze);
    return Object.freeze(value);
  }

  function attempt(source, [edit, picks, at]) {
    try {
      return EDITS[edit](source, picks, at) || { source };
    } catch (error) {
      if (error.code !== "INVALID_ARGUMENT") throw error;
      return { source };
    }
  }

  /** A tagged link names the bodies that it first joined, so it must still join them or their copies. */
  function expectSoundLinks({ bodies, tethers = [], formation_pairs: pairs = [], agent_types }) {
    const tagOf = ({ tag, agent_type }) => {
      const type = agent_types?.[agent_type];
      return tag ?? (type && tagOf({ tag: type.physics?.tag, agent_type: type.extends }));
    };
    for (const link of [...tethers, ...pairs]) {
      const { a, b = -1, tag } = link;
      const ends = b === -1 && tethers.includes(link) ? [a] : [a, b];
      expect(a).not.toBe(b);
      for (const [side, end] of ends.entries()) {
        expect(bodies[end]).toBeDefined();
        if (tag) expect(tagOf(bodies[end])).toBe(tag[side]);
      }
    }
    expect(new Set(pairs.map(({ a, b }) => String([a, b].sort()))).size).toBe(pairs.length);
  }

  test("leaves no index dangling and no unknown key lost, and undone, restores the scene", {
    tags: "slow",
  }, () => {
    const metres = fc.integer({ min: 1, max: 30 });
    const step = fc.tuple(
      fc.nat(EDITS.length - 1),
      fc.array(fc.nat(99), { minLength: 2, maxLength: 4 }),
      fc.tuple(metres, metres),
    );
    const starts = fc.constantFrom(
      convoy,
      convoy,
      blankArena,
      () => presetSource("mining"),
      () => presetSource("tandem"),
    );
    const property = fc.property(
      starts,
      fc.array(step, { maxLength: 20, size: "max" }),
      (start, steps) => {
        let history = begin(freeze(start()));
        const texts = [];
        for (const each of steps) {
          texts.push(JSON.stringify(history.present));
          const { source: edited, selection = [] } = attempt(history.present, each);
          const source = withIntent(history.present, edited);
          history = record(history, freeze(source));
          expectSoundLinks(source);
          const shapes = shapesOf(planOf(source)).map(({ id }) => id);
          for (const id of selection)
            expect(shapes.some((shape) => id.startsWith(shape))).toBe(true);
        }
        const last = history.present;
        expect(last.notes).toEqual(start().notes);
        expect(readJson(draftText({ source: last })).value).toEqual(last);
        for (const text of texts.toReversed()) {
          history = undo(history);
          expect(JSON.stringify(history.present)).toBe(text);
        }
        expect(history.present).toEqual(start());
        expect(steps.reduce(redo, history).present).toBe(last);
      },
    );
    fc.assert(property, { seed: 9, numRuns: 120 });
  });
});
