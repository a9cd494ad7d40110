import {
  AnimationMixer,
  Box3,
  BoxGeometry,
  Group,
  Mesh,
  MeshBasicMaterial,
  PlaneGeometry,
  Quaternion,
  Raycaster,
  SphereGeometry,
  Vector3,
} from "three";
import { describe, expect, test } from "vitest";
import { Followers, fractureGeometry, meshFromGeometry, RagdollSkin } from "worldfork/three";
import { guardMesh, march } from "../../examples/game/guard.js";
import { createYard } from "../../examples/game/yard.js";
import { errorOf, failure } from "../support/errors.js";
import { times } from "../support/numbers.js";
import { distance, emptyWorld, expectNear, flooredWorld, run } from "./support.js";

const placeOf = (object) => object.getWorldPosition(new Vector3()).toArray();

function shoot(object, from, direction) {
  object.updateWorldMatrix(true, true);
  return new Raycaster(new Vector3(...from), new Vector3(...direction)).intersectObject(object)[0];
}

describe("a fractured geometry", () => {
  test("looks as the whole did, with its UVs and normals, until a hole shows the cuts", async () => {
    const world = await emptyWorld({ gravity: [0, 0, 0] });
    const whole = new Mesh(new SphereGeometry(1, 16, 12), new MeshBasicMaterial());
    const asset = await fractureGeometry(whole.geometry, {
      pattern: { kind: "uniform", count: 12 },
    });
    const ball = world.destructibles.create({ asset });
    const followers = new Followers(world);
    const mesh = followers.destructible(ball, new MeshBasicMaterial(), new MeshBasicMaterial());
    const rays = [0.1, 0.35, -0.6].map((x) => [
      [x, x / 2, 5],
      [0, 0, -1],
    ]);
    for (const ray of rays) {
      const [before, after] = [shoot(whole, ...ray), shoot(mesh, ...ray)];
      for (const key of ["point", "uv", "normal"])
        expectNear([...after[key]], [...before[key]], 2e-3);
      expect(after.face.materialIndex).toBe(0);
    }

    world.destructibles.shatter(ball);
    world.bodies.setPose(world.queries.raycast(...rays[0]).body, { position: [9, 9, 9] });
    followers.update();
    expect(shoot(mesh, ...rays[0]).face.materialIndex).toBe(1);
  });

  test("shrinks away with its debris, and is back after a restore", async () => {
    const world = await emptyWorld({ gravity: [0, 0, 0] });
    const debris = { lifetime: 1, lifetime_jitter: 0, fade_time: 1, sleep_aging: 1 };
    const asset = await fractureGeometry(new BoxGeometry(2, 2, 2), {
      pattern: { kind: "uniform", count: 1 },
      debris,
    });
    const block = world.destructibles.create({ asset, position: [5, 0, 0] });
    const followers = new Followers(world);
    const mesh = followers.destructible(block);
    const start = world.snapshot();
    const width = () => {
      followers.update();
      return new Box3().setFromObject(mesh).getSize(new Vector3()).x;
    };
    world.destructibles.shatter(block);
    run(world, 30);
    expectNear(width(), 1, 1e-4);
    world.destructibles.remove(block);
    followers.update();
    expect(mesh.visible).toBe(false);
    world.restore(start);
    expect([width(), mesh.visible]).toEqual([2, true]);
  });

  test("that is open, or no geometry, is refused", async () => {
    await expect(fractureGeometry(new PlaneGeometry())).rejects.toEqual(failure("INVALID_MESH"));
    await expect(fractureGeometry({})).rejects.toMatchObject({ code: "INVALID_ARGUMENT" });
  });
});

test("a cloth made from a geometry is drawn where it lies, whatever its parent does", async () => {
  const { world } = await flooredWorld();
  const shape = meshFromGeometry(new PlaneGeometry(2, 2, 4, 4).rotateX(-Math.PI / 2));
  const followers = new Followers(world);
  const mesh = followers.cloth(world.cloth.create({ shape, position: [3, 0.3, 0] }));
  new Group().add(mesh).position.set(0, 7, 1);
  run(world, 60);
  followers.update();
  const { point, uv } = shoot(mesh, [3.5, 5, 0.1], [0, -1, 0]);
  expectNear([point.y, ...uv], [0.01, 0.75, 0.55], 1e-3);
});

test("a vehicle's wheels touch the road, its body crumples, and lost parts lie where they fell", async () => {
  const { world } = await flooredWorld();
  const bumper = { name: "bumper", size: [1.7, 0.2, 0.2], position: [0, -0.2, 2.1] };
  const car = world.vehicles.create({ position: [0, 0.63, 0], damage: { parts: [bumper] } });
  const followers = new Followers(world);
  const model = followers.vehicle(car);
  const nose = () => {
    run(world, 60);
    followers.update();
    return shoot(model.body, [0.01, 0.7, 9], [0, 0, -1]).point.z;
  };
  expectNear(nose(), 2.15, 0.01);
  expectNear(placeOf(model.getObjectByName("front_left")), [0.78, 0.33, 1.3], 0.005);

  world.vehicles.damage(car, { point: [0, 0.6, 2.15], speed: 12 });
  expectNear(nose(), 2.15 - 12 * 0.025, 0.11);
  const [{ body }] = world.vehicles.telemetry(car).damage.loose;
  expectNear(placeOf(model.getObjectByName("bumper")), world.bodies.position(body), 1e-5);
  world.vehicles.repair(car);
  expectNear(nose(), 2.15, 0.01);
  expect(errorOf(() => world.vehicles.create({ damage: { parts: [bumper, bumper] } })).path).toBe(
    "damage.parts",
  );
});

describe("a skinned model", () => {
  async function guard() {
    const { world } = await flooredWorld();
    const ragdoll = world.ragdolls.create({ mode: "kinematic" });
    return { world, ragdoll, model: guardMesh(new MeshBasicMaterial()) };
  }

  test("drives its ragdoll, gives way to a hit, and returns to the animation with no jump", async () => {
    const { world, ragdoll, model } = await guard();
    const skin = new RagdollSkin(world, ragdoll, model);
    const twin = guardMesh();
    const mixers = [model, twin].map((each) => new AnimationMixer(each));
    for (const mixer of mixers) mixer.clipAction(march()).play();
    const gaps = times(120, (step) => {
      if (step === 20) world.ragdolls.hit(ragdoll, { point: [0, 1.4, 0.1], impulse: [0, 0, -300] });
      skin.drive(() => mixers.map((mixer) => mixer.update(world.dt)));
      world.step();
      skin.update();
      const gapAt = (name) =>
        distance(...[model, twin].map((each) => placeOf(each.getObjectByName(name))));
      return Math.max(gapAt("head"), gapAt("foot_l"));
    });
    expect(Math.max(...gaps.slice(0, 20), ...gaps.slice(70))).toBeLessThan(1e-4);
    expect(Math.max(...gaps)).toBeGreaterThan(0.25);
    for (let step = 55; step < 75; step++) expect(gaps[step] - gaps[step + 1]).toBeLessThan(0.05);
  });

  test("in centimetres, with names and axes of its own, lies where a limp ragdoll does", async () => {
    const { world, ragdoll, model } = await guard();
    const { bones } = model.skeleton;
    model.scale.setScalar(0.01);
    const turn = new Quaternion(0.5, 0.5, 0.5, 0.5);
    for (const bone of bones) {
      bone.name = `rig:${bone.name}`;
      bone.position.multiplyScalar(100);
      if (bone === bones[0]) bone.quaternion.copy(turn);
      else bone.position.applyQuaternion(turn.clone().invert());
    }
    expect(errorOf(() => new RagdollSkin(world, ragdoll, model)).path).toBe("names.pelvis");
    expect(errorOf(() => new RagdollSkin(world, ragdoll, model, { hed: "rig:head" })).path).toBe(
      "names",
    );
    const names = Object.fromEntries(bones.map(({ name }) => [name.slice(4), name]));
    const skin = new RagdollSkin(world, ragdoll, model, names);
    world.ragdolls.hit(ragdoll, { point: [0, 1.4, 0.1], impulse: [50, 0, -100] });
    world.ragdolls.setMode(ragdoll, "dynamic");
    run(world, 180);
    skin.update();
    for (const [index, { position }] of world.ragdolls.poses(ragdoll).entries())
      expectNear(placeOf(bones[index]), position, 0.005);
    expect(placeOf(model.getObjectByName("rig:head"))[1]).toBeLessThan(0.3);
  });
});

test("in the example game a ball staggers the guard, the car breaks the wall, and a rewind mends it", {
  tags: "slow",
}, async () => {
  const yard = await createYard();
  const play = (steps, input) =>
    times(steps, () => {
      yard.play(1 / 60, input);
      return yard.isGuardReeling();
    });
  yard.throwBall([-2, 1.4, 6], [0, 0, -1]);
  expect(play(120).map(Number).join("")).toMatch(/^0+1+0+$/);
  expect(yard.score()).toBe(0);
  play(170, { throttle: 1 });
  expect(yard.score()).toBeGreaterThan(10);
  play(170, { rewind: true });
  expect(yard.score()).toBe(0);
});
