import { describe, expect, test } from "vitest";
import { loadScene } from "worldfork";
import { failure } from "../support/errors.js";
import { open } from "../support/worlds.js";
import { FLOOR, HOPPER, mjcf } from "./models.js";

const load = (xml, simplify) => loadScene({ kind: "robot", xml, simplify });

/** The bodies that touch after one frame, as "one other". */
async function touches(xml, simplify) {
  const batch = await open({ kind: "robot", xml, simplify });
  batch.step(new Float32Array(), 1);
  const nameOf = (body) => batch.scene.bodyNames[body] ?? "world";
  const pairs = batch.inspect(0).contacts.map(({ bodies }) => bodies.map(nameOf).sort().join(" "));
  return [...new Set(pairs)].sort();
}

const ball = (name, x, more = "") =>
  `<geom name="${name}_ball" size="0.1" pos="${x} 0 0.09" ${more}/>`;
const link = (name, x, more) =>
  `<body name="${name}"><joint type="slide"/>${ball(name, x, more)}</body>`;

/** Balls in a row, each in the floor and in the next: a table, a tree of two, and a tree of one. */
const row = (more, ofC) =>
  mjcf(
    `${FLOOR}<body name="table">${ball("table", 0)}</body>
    <body name="base">${link("a", 0.19)}${link("b", 0.38)}</body>${link("c", 0.57, ofC)}`,
    more,
  );
const PAIRS = `<contact>
  <pair geom1="floor" geom2="a_ball"/><pair geom1="a_ball" geom2="b_ball"/>
  <pair geom1="b_ball" geom2="c_ball" condim="6" friction="2 2 1 1 1"/>
</contact>`;
const GHOST = 'contype="0" conaffinity="0"';

describe("what collides", () => {
  test.each([
    [{}, ["a b", "a table", "a world", "b c", "b world", "c world"]],
    [{ collide: ["a"] }, ["a table", "a world"]],
    [{ collide: ["a_ball", "floor"] }, ["a world"]],
    [{ collide: ["subtree:base", "table"] }, ["a b", "a table"]],
    [{ collide: [] }, []],
    [{ self_collision: false }, ["a table", "a world", "b c", "b world", "c world"]],
  ])("with %j, whether or not there are <pair>s", async (simplify, expected) => {
    expect(await touches(row(), simplify)).toEqual(expected);
    expect(await touches(row(PAIRS), simplify)).toEqual(expected);
  });

  test("the model's own masks and <pair>s still hold", async () => {
    const apart = { self_collision: false };
    const ofC = async (xml) => (await touches(xml, apart)).filter((pair) => /\bc\b/.test(pair));
    expect(await ofC(row("", 'contype="2" conaffinity="2"'))).toEqual([]);
    expect(await ofC(row("", 'contype="0" conaffinity="1"'))).toEqual(["b c", "c world"]);
    expect(await ofC(row(PAIRS, GHOST))).toEqual(["b c"]);
  });

  test("a wrong name is an error, and a list that does nothing is a warning", async () => {
    await expect(load(row(), { collide: ["a", "flor"] })).rejects.toEqual(
      failure(
        "INVALID_SCENE",
        'simplify.collide[1]: no body or geom is named "flor"; the nearest valid name is "floor"',
      ),
    );
    const { warnings } = await load(row("", GHOST), { collide: ["c"] });
    expect(warnings.map(({ path }) => path)).toEqual(["simplify.collide[0]", "simplify.collide"]);
  });

  test("self-collision can be switched off in 31 trees on a floor, and not in 32", async () => {
    const tree = `<body>${link("a", 0)}${link("b", 0.19)}</body>`;
    const trees = (count) =>
      mjcf(`${FLOOR}<replicate count="${count}" offset="0 1 0">${tree}</replicate>`);
    const found = await touches(trees(31), { self_collision: false });
    expect(found.map((pair) => pair.split(" ")[1])).toEqual(Array(62).fill("world"));
    await expect(load(trees(32), { self_collision: false })).rejects.toEqual(
      failure("INVALID_SCENE", "simplify.self_collision"),
    );
  });
});

test.each([
  [
    { dry_friction: false },
    HOPPER.replace("<spatial", '<spatial frictionloss="1"'),
    /frictionloss="[^"]*"/g,
    "",
  ],
  [{ condim: 3 }, row(PAIRS, 'condim="4"'), /condim="\d"/g, 'condim="3"'],
  [
    { collide: ["b", "c"] },
    row(PAIRS),
    /<pair [^>]*a_ball[^>]*>|(name="a_ball")/g,
    (_, name) => (name ? `${name} ${GHOST}` : ""),
  ],
])("%j gives the physics of a model that was written so", async (simplify, xml, from, to) => {
  const { fingerprint } = await load(xml, simplify);
  expect(fingerprint).toBe((await load(xml.replace(from, to))).fingerprint);
  expect(fingerprint).not.toBe((await load(xml)).fingerprint);
});

describe("meshes as boxes", () => {
  /** A pyramid that points down, 0.3 m high. Its centre of mass is not the centre of its box. */
  const PYRAMID = `<asset><mesh name="m" vertex="0 0 -0.3  .1 .2 0  -.1 .2 0  .1 -.2 0  -.1 -.2 0"/></asset>`;
  const part = (x, y, z) =>
    `<body pos="${x} ${y} ${z}"><joint type="slide"/><geom type="mesh" mesh="m"/></body>`;

  test("a mesh rests on the corner of its box, and keeps its mass and looks", async () => {
    const xml = mjcf(`<geom size="0.01" pos="0.08 0.18 -0.01"/>${part(0, 0, 0.3)}`, PYRAMID);
    const batch = await open({ kind: "robot", xml, simplify: { meshes: "box" } });
    batch.step(new Float32Array(), 250);
    expect(batch.inspect(0).qpos[0]).toBeCloseTo(0, 2);
    const { simplified, ...looks } = batch.scene.looks;
    expect(looks).toEqual((await load(xml)).looks);
    expect(simplified.map(({ type }) => type)).toEqual(["sphere", "box"]);
  });

  test("links that only overlap as boxes get a warning", async () => {
    const xml = mjcf(`<body>${part(0, 0, 0)}${part(0.19, 0, -0.2)}</body>`, PYRAMID);
    expect(await touches(xml)).toEqual([]);
    expect(String((await load(xml, { meshes: "box" })).warnings)).toContain("overlap at rest");
    expect((await load(xml, { meshes: "box", self_collision: false })).warnings).toEqual([]);
  });
});
