/** What tells two 3D worlds apart (the hash), and two scenes (the fingerprint). */
import { mkdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import * as worldfork from "worldfork";
import { createWorld } from "worldfork/spatial";
import { failure } from "../support/errors.js";
import { useFolder } from "../support/processes.js";
import { fixture } from "../support/project.js";
import { batchOf, open, owned, runOf } from "../support/worlds.js";
import { cartScene } from "./scenes.js";

const { continueRun, listPresets, loadScene, openRecording, presetSource } = worldfork;

describe("the hash", () => {
  test("tells a tuned vehicle from one that is not, so a run drops its plan", async () => {
    const run = await runOf("rally", { settings: { walkers: 2, horizon: 2 } });
    await run.decide();
    const before = run.world.hash(0);
    run.command({ type: "raycast", origin: [0, 5, 0], direction: [0, -1, 0] });
    expect([run.world.hash(0), run.needsPlan]).toEqual([before, false]);
    run.command({ type: "vehicle.tune", vehicle: "car", changes: { tyres: { grip: 0.5 } } });
    expect(run.world.hash(0)).not.toBe(before);
    expect(run.needsPlan).toBe(true);
  });

  test("covers what a slot holds, also after a trip through a file", async () => {
    const batch = await open("rally", { worlds: 2 });
    const start = batch.snapshot(0);
    const hashes = [0.5, 0.6].map((grip) => {
      batch.restore(start);
      const tune = (grip) => ({
        type: "vehicle.tune",
        vehicle: "car",
        changes: { tyres: { grip } },
      });
      for (const command of [tune(grip), { type: "snapshot.take" }, tune(1)])
        batch.command(command);
      batch.restore(batch.snapshot(0), 1);
      expect(batch.hash(1)).toBe(batch.hash(0));
      return batch.hash(1);
    });
    expect(hashes[0]).not.toBe(hashes[1]);
  });

  test("covers masses, friction, settings, forces and motors before anything has moved", async () => {
    const hashOf = async ({ options, collider, body, edit }) => {
      const world = owned(await createWorld(options));
      const colliders = [{ shape: { kind: "sphere", radius: 1 }, mass: 1, ...collider }];
      const ball = world.bodies.create({ ...body, colliders });
      const joint = world.joints.create(null, ball, { kind: "revolute" });
      edit?.(world, ball, joint);
      return world.hash();
    };
    const variants = [
      {},
      { collider: { mass: 2 } },
      { collider: { friction: 0.1 } },
      { body: { linear_damping: 1 } },
      { options: { gravity: [0, -1, 0] } },
      { options: { dt: 0.01 } },
      { edit: ({ bodies }, ball) => bodies.addForce(ball, [1, 0, 0]) },
      { edit: ({ joints }, _, joint) => joints.setMotor(joint, { kind: "velocity", target: 1 }) },
    ];
    const found = await Promise.all(variants.map(hashOf));
    expect(new Set(found).size).toBe(variants.length);
    expect(await hashOf({})).toBe(found[0]);
  });
});

describe("the fingerprint", () => {
  /** Renames every entry of a scene's lists, and so every mention of one. */
  function renamed(source) {
    const entries = Object.values(source).filter(Array.isArray).flat();
    const names = new Set(entries.flatMap((entry) => entry.name ?? []));
    const isKeyword = (key) => ["kind", "type", "mode", "look"].includes(key);
    return JSON.parse(JSON.stringify(source), (key, value) =>
      typeof value === "string" && !isKeyword(key) && names.has(value.split(".")[0])
        ? `my ${value}`
        : value,
    );
  }
  const presets = listPresets().filter(({ kind }) => kind === "spatial");

  test.each(presets.map(({ name }) => name))(
    "of %s is the same under other names",
    async (name) => {
      const source = presetSource(name);
      const [batch, other] = [await open(source), await open(renamed(source))];
      expect(other.scene.source).not.toEqual(source);
      expect(other.scene.fingerprint).toBe(batch.scene.fingerprint);
      batch.step(new Float32Array(batch.scene.channels.length), 3);
      other.restore(batch.snapshot());
      expect(other.hash()).toBe(batch.hash());
    },
  );

  test("changes when a name comes to mean another body", async () => {
    const source = cartScene();
    const { fingerprint } = await loadScene(source);
    source.ropes[0].attach_end.body = "crate";
    expect((await loadScene(source)).fingerprint).not.toBe(fingerprint);
  });
});

test("files with the first release's fingerprint and physics open, play and continue", async () => {
  const recording = await openRecording(fixture("spatial/cart.v1.wfr"));
  const scene = await loadScene(recording.setup.scene);
  expect(scene.fingerprint).not.toBe(recording.setup.fingerprint);
  const verdict = {
    verified: false,
    changes: [expect.stringContaining("another physics version")],
  };
  expect(await worldfork.verifyRecording(recording)).toMatchObject(verdict);

  const batch = await batchOf(scene);
  batch.restore(fixture("spatial/cart.v1.wfs"));
  // What joints carry is the solver's own, and is known again after a step.
  const { joints, ropes, ...plain } = (await recording.frame(24)).world;
  expect(batch.inspect()).toMatchObject(plain);
  expect(owned(await continueRun(fixture("spatial/cart.v1.wfc"))).world.hash(0)).toBe(batch.hash());
  // A recording's last frame is reached anew from its keyframe, under the new physics.
  const near = ({ x, y, z }) => ({
    x: expect.closeTo(x, 3),
    y: expect.closeTo(y, 3),
    z: expect.closeTo(z, 3),
  });
  expect(owned(await continueRun(recording)).world.inspect(0).bodies).toMatchObject(
    plain.bodies.map(near),
  );
  const other = await open(cartScene({ endings: [] }));
  expect(() => other.restore(fixture("spatial/cart.v1.wfs"))).toThrow(failure("MISMATCH"));
});

describe("an asset that a scene names by its path", () => {
  const { path, save, json } = useFolder();
  const sceneWith = (asset) => ({ kind: "spatial", destructibles: [{ name: "wall", asset }] });
  mkdirSync(path("level"));
  for (const name of ["level/wall.json", "outside.json"])
    save(name, fixture("spatial/asset-v1.json"));

  test("is read from the scene's folder, and travels in the recording", async () => {
    save("level/scene.json", sceneWith("wall.json"));
    const { hash } = await json("run level/scene.json --seconds 0.1 --record a.wfr");
    save("level/wall.json", "{");
    expect(await json("verify a.wfr")).toMatchObject({ verified: true, hash });
  });

  test.each([
    ["gone.json", "no such file"],
    ["../outside.json", "outside the scene's folder"],
  ])("%s is refused at its place", async (asset, reason) => {
    const { errors } = await json("check", save("level/bad.json", sceneWith(asset)));
    const message = expect.stringContaining(reason);
    expect(errors).toMatchObject([{ path: "destructibles[0].asset", line: 6, message }]);
  });

  test("needs a reader in the library", async () => {
    const source = sceneWith("spatial/asset-v1.json");
    await expect(loadScene(source)).rejects.toThrow(failure("INVALID_SCENE", "readFile"));
    const scene = await loadScene(source, { readFile: async (name) => fixture(name) });
    expect(scene.source.destructibles[0].asset.kind).toBe("destructible");
  });
});
