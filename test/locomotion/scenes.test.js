import fc from "fast-check";
import { expect, test } from "vitest";
import { bodyCatalogue, loadScene, WorldforkError } from "worldfork";
import { actionSource, batchOf, presetsOf } from "../support/worlds.js";
import { edit, inchworm, load, play } from "./support.js";

test("the presets load without a warning, each with its own drive", async () => {
  const drives = {};
  for (const name of presetsOf("locomotion")) {
    const { warnings, spec, planner } = await loadScene(name);
    expect(warnings).toEqual([]);
    drives[name] = `${spec.drive}, ${planner.id}`;
  }
  const [searched, ordered] = ["targets, spline", "gaits, trotter"];
  expect(drives).toEqual({
    hopper: searched,
    cheetah: searched,
    walker: searched,
    ladder: ordered,
    bipeds: ordered,
  });
});

test("a planner gets a body of the user's own moving", async () => {
  const scene = await loadScene(inchworm());
  expect(scene.channels.map(({ name }) => name)).toEqual(["hip", "shoulder"]);
  expect((await play(scene, { frames: 72 })).stages[0].distance).toBeGreaterThan(1.5);
});

test("a built-in body from the catalogue is the same body under any name", async () => {
  const { fingerprint } = await load({ stages: ["walker"] });
  const { walker } = bodyCatalogue();
  const renamed = {
    stages: ["mine"],
    bodies: { mine: walker },
    name: "Mine",
    par: 3,
    shaping: { fall: 1 },
  };
  expect((await load(renamed)).fingerprint).toBe(fingerprint);
  walker.limbs[0].mass += 1;
  expect((await load(renamed)).fingerprint).not.toBe(fingerprint);
});

test.each([
  ["stages[0]", '"inchworm"', (scene) => (scene.stages = ["inchwurm"])],
  ["stages", "1 to 8", (scene) => (scene.stages = [])],
  ["drive", '"gaits"', (scene) => (scene.drive = "muscles")],
  ["bodies.inchworm.gait", "gait table", (scene) => (scene.drive = "gaits")],
  [
    "bodies.inchworm.gait.run",
    "expected 2",
    (scene, body) => {
      scene.drive = "gaits";
      body.gait = { run: [1] };
    },
  ],
  ["bodies.inchworm.limbs[0].parent", "earlier limb", (_, body) => (body.limbs[0].parent = "fore")],
  ["bodies.inchworm.limbs[1].name", "another link", (_, body) => (body.limbs[1].name = "hind")],
  ["bodies.inchworm.limbs[1].joint", "another joint", (_, body) => (body.limbs[1].joint = "hip")],
  [
    "bodies.inchworm.limbs[0].limits",
    "lower one first",
    (_, body) => (body.limbs[0].limits = [9, 0]),
  ],
  ["bodies.inchworm.torso.mass", "0.1 to 50", (_, body) => (body.torso.mass = 0)],
])("an error names %s", async (path, words, spoil) => {
  const scene = inchworm();
  spoil(scene, scene.bodies.inchworm);
  const message = expect.stringContaining(words);
  await expect(loadScene(scene)).rejects.toMatchObject({ code: "INVALID_SCENE", path, message });
});

test("a scene runs or is cleanly refused, whatever replaces one of its values", async () => {
  const pathsIn = (value) =>
    typeof value === "object"
      ? Object.keys(value).flatMap((key) => [
          [key],
          ...pathsIn(value[key]).map((path) => [key, ...path]),
        ])
      : [];
  const source = { ...inchworm(), drive: "gaits" };
  source.bodies.inchworm.gait = { run: [1, 1], phase: [0, 0.5] };
  const values = fc.oneof(
    fc.jsonValue({ maxDepth: 1 }),
    fc.constantFrom(0, 1, -1, 0.02, 50, 170, -180, "torso", "__proto__"),
  );
  const property = fc.asyncProperty(
    fc.constantFrom(...pathsIn(source)),
    values,
    async (path, value) => {
      const changed = structuredClone(source);
      path.slice(0, -1).reduce((parent, key) => parent[key], changed)[path.at(-1)] = value;
      const scene = await loadScene(changed).catch(
        (error) => void expect(error).toBeInstanceOf(WorldforkError),
      );
      if (scene?.kind !== "locomotion") return;
      const batch = await batchOf(scene);
      batch.step(actionSource(scene, 1)(), 20);
      batch.restore(batch.snapshot());
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test("a state that the rules could not have made is refused", async () => {
  const batch = await batchOf(await loadScene("ladder"));
  const hash = batch.hash();
  const spoilt = (block, field, value) => () =>
    edit(batch, (records) => (records[block][0][field] = value));
  expect(spoilt("world", "stage", 3)).toThrow("world[0].stage is 3");
  expect(spoilt("stage1", "gait", 6)).toThrow("stage1[0].gait is 6");
  expect(spoilt("links0", "angle", 300000)).toThrow("links0[0].angle");
  expect(spoilt("stage0", "tick", 468)).toThrow("no outcome");
  expect(batch.hash()).toBe(hash);
});
