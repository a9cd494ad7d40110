import { describe, expect, test } from "vitest";
import { fromAxisAngle, humanoidProfile, humanoidSkeleton } from "worldfork/spatial";
import { errorOf } from "../support/errors.js";
import { mean, times } from "../support/numbers.js";
import { fixture } from "../support/project.js";
import {
  box,
  DEGREE,
  distance,
  dropPile,
  emptyWorld,
  expectNear,
  expectRefused,
  flooredWorld,
  put,
  run,
} from "./support.js";

const X = [1, 0, 0];
const boneNamed = (world, ragdoll, name) =>
  world.ragdolls.bones(ragdoll).find((bone) => bone.name === name);

/** Walks along +Z at 1 m/s, and waves. */
function walking(world, ragdoll, time) {
  const swing = 0.5 * Math.sin(2 * Math.PI * time);
  const turns = {
    thigh_l: [X, swing],
    thigh_r: [X, -swing],
    shin_l: [X, 0.5 + swing],
    shin_r: [X, 0.5 - swing],
    upper_arm_l: [[0, 0, 1], 0.8 + swing],
    forearm_l: [X, -0.8 - swing],
  };
  const locals = world.ragdolls
    .bones(ragdoll)
    .map(({ name }) => turns[name] && { rotation: fromAxisAngle(...turns[name]) });
  return world.ragdolls.toWorldPoses(ragdoll, { position: [0, 0.1, time] }, locals);
}

/** Each bone's distance from its animation, after each step. */
function follow(world, ragdoll, steps) {
  return times(steps, () => {
    const target = walking(world, ragdoll, world.time + world.dt);
    world.ragdolls.drive(ragdoll, target);
    world.step();
    return world.ragdolls
      .poses(ragdoll)
      .map(({ position }, bone) => distance(position, target[bone].position));
  });
}

describe("limp", () => {
  test("the humanoid has 16 bones, its mass and its height, and no bone starts inside another", async () => {
    const world = await emptyWorld({ gravity: [0, 0, 0] });
    const ragdoll = world.ragdolls.create({
      skeleton: humanoidSkeleton(1.5),
      profile: { ...humanoidProfile(), total_mass: 50 },
    });
    expect(world.ragdolls.bones(ragdoll)).toHaveLength(16);
    expectNear(world.ragdolls.mass(ragdoll), 50, 1e-4);
    expectNear(world.queries.raycast([0, 2, 0], [0, -1, 0]).point[1], 1.5, 1e-3);
    run(world, 5);
    expect(world.ragdolls.kineticEnergy(ragdoll)).toBeLessThan(1e-6);
  });

  test.each([0, 0.3, 1.5])(
    "falls 3 m at a tilt of %f, holds together, gains no energy and lies still",
    async (tilt) => {
      const { world } = await flooredWorld();
      const { ragdolls } = world;
      const ragdoll = ragdolls.create({
        position: [0, 3, 0],
        rotation: fromAxisAngle([1, 0, 0.4], tilt),
      });
      const energy = () => ragdolls.kineticEnergy(ragdoll) + ragdolls.potentialEnergy(ragdoll);
      const start = energy();
      run(world, 600, (step) => {
        expect(ragdolls.maxJointError(ragdoll)).toBeLessThan(step < 360 ? 0.0099 : 0.00026);
        expect(energy()).toBeLessThan(start);
      });
      expect(ragdolls.kineticEnergy(ragdoll)).toBeLessThan(0.001);
      expectNear(ragdolls.centerOfMass(ragdoll)[1], 0.2, 0.15);
    },
  );

  test.each([
    ["fast", 0.17],
    ["default", 0.064],
    ["precise", 0.007],
  ])("hits a thin wall at 25 m/s in %s quality", async (quality, gap) => {
    const { world } = await flooredWorld({ quality });
    const { ragdolls } = world;
    put(world, box(20, 10, 0.1), [0, 5, 5], { type: "fixed" });
    const ragdoll = ragdolls.create({ position: [0, 0.5, 0], velocity: [0, 0, 25] });
    const start = ragdolls.kineticEnergy(ragdoll);
    run(world, 120, () => {
      expect(ragdolls.maxJointError(ragdoll)).toBeLessThan(gap);
      expect(ragdolls.kineticEnergy(ragdoll)).toBeLessThan(start);
    });
    expect(ragdolls.maxJointError(ragdoll)).toBeLessThan(0.002);
    for (const { position } of ragdolls.poses(ragdoll)) expect(position[2]).toBeLessThan(5);
  });

  test("five come to rest in a pile", { tags: "slow" }, async () => {
    const { world } = await flooredWorld();
    const pile = dropPile(world, 5);
    run(world, 420, () => {
      expect(
        Math.max(...pile.map((ragdoll) => world.ragdolls.maxJointError(ragdoll))),
      ).toBeLessThan(0.051);
    });
    expect(
      pile.reduce((sum, ragdoll) => sum + world.ragdolls.kineticEnergy(ragdoll), 0),
    ).toBeLessThan(0.07);
    expect(
      Math.max(...pile.map((ragdoll) => world.ragdolls.centerOfMass(ragdoll)[1])),
    ).toBeGreaterThan(0.25);
  });

  test("a knee reaches 0° and 140° under 60 N·m, and passes neither by a degree", async () => {
    const world = await emptyWorld({ gravity: [0, 0, 0] });
    const ragdoll = world.ragdolls.create();
    const [thigh, shin] = ["thigh_l", "shin_l"].map((name) => boneNamed(world, ragdoll, name));
    const angles = [];
    run(world, 160, (step) => {
      const impulse = (step < 80 ? 60 : -60) * world.dt;
      world.bodies.applyTorqueImpulse(shin.body, [impulse, 0, 0]);
      world.bodies.applyTorqueImpulse(thigh.body, [-impulse, 0, 0]);
      angles.push(world.joints.coordinate(shin.joint) / DEGREE);
    });
    expectNear(Math.max(...angles), 140, 1);
    expectNear(Math.min(...angles.slice(80)), 0, 1);
  });

  test.each([
    [[1, 0, 0]],
    [[0, 1, 0]],
    [[0, 0, 1]],
    [[1, 0, 1]],
    [[1, 1, 1]],
    [[-1, 1, 0.3]],
    [[0.3, -1, 1]],
  ])(
    "a shoulder under 60 N·m about %j reaches its limits and stays within 3° of them",
    async (axis) => {
      const world = await emptyWorld({ gravity: [0, 0, 0] });
      const ragdoll = world.ragdolls.create({ profile: { no_collide_distance: 16 } });
      const { body, joint } = boneNamed(world, ragdoll, "upper_arm_l");
      world.bodies.setType(boneNamed(world, ragdoll, "chest").body, "fixed");
      world.bodies.addTorque(
        body,
        axis.map((part) => (60 * part) / Math.hypot(...axis)),
      );
      let excess = -Infinity;
      run(world, 60, () => {
        for (const [name, limit] of Object.entries({ rx: 60, ry: 85, rz: 85 })) {
          excess = Math.max(
            excess,
            Math.abs(world.joints.coordinate(joint, name)) / DEGREE - limit,
          );
        }
      });
      expectNear(excess, 1, 2);
    },
  );
});

describe("animated", () => {
  test("kinematic bones follow exactly, push, and keep their momentum when let go", async () => {
    const { world } = await flooredWorld();
    const crate = put(world, box(0.6), [0, 0.3, 1.2], {}, { mass: 20 });
    const ragdoll = world.ragdolls.create({ mode: "kinematic" });
    expect(Math.max(...follow(world, ragdoll, 90).flat())).toBeLessThan(1e-6);
    expect(world.bodies.position(crate)[2]).toBeGreaterThan(1.6);
    world.ragdolls.setMode(ragdoll, "dynamic");
    expectNear(world.bodies.velocity(boneNamed(world, ragdoll, "chest").body), [0, 0, 1], 1e-3);
    run(world, 90);
    expect(world.ragdolls.centerOfMass(ragdoll)[1]).toBeLessThan(0.6);
  });

  test("blended bones follow more closely the stronger they are", async () => {
    const errors = [];
    for (const strength of [0, 0.3, 0.7, 1]) {
      const { world } = await flooredWorld();
      const ragdoll = world.ragdolls.create({ position: [0, 0.1, 0], mode: "blended" });
      world.ragdolls.setStrength(ragdoll, strength);
      errors.push(mean(follow(world, ragdoll, 120).slice(30).flat()));
    }
    expect(errors).toEqual(errors.toSorted((a, b) => b - a));
    expect(errors[0]).toBeGreaterThan(0.5);
    for (const [index, bound] of [0.046, 0.034, 0.032].entries())
      expect(errors[index + 1]).toBeLessThan(bound);
  });

  test("one weak bone hangs while the rest follow", async () => {
    const { world } = await flooredWorld();
    const ragdoll = world.ragdolls.create({ position: [0, 0.1, 0], mode: "blended" });
    for (const bone of ["upper_arm_l", "forearm_l", "hand_l"])
      world.ragdolls.setStrength(ragdoll, 0, bone);
    const names = world.ragdolls.bones(ragdoll).map(({ name }) => name);
    const errors = follow(world, ragdoll, 75).at(-1);
    expect(errors[names.indexOf("hand_l")]).toBeGreaterThan(0.3);
    expect(errors[names.indexOf("head")]).toBeLessThan(0.03);
  });

  test("300 N·s on the chest knocks it back, and after 48 steps it is kinematic again", async () => {
    const { world } = await flooredWorld();
    const { ragdolls } = world;
    const ragdoll = ragdolls.create({ mode: "kinematic" });
    const chest = boneNamed(world, ragdoll, "chest").body;
    const home = world.bodies.centerOfMass(chest);
    const point = [0, home[1], 0.15];
    world.step();
    expect(ragdolls.closestBone(ragdoll, point).name).toBe("chest");
    ragdolls.hit(ragdoll, { point, impulse: [0, 0, -300] });
    const momentum = ragdolls
      .bones(ragdoll)
      .reduce((sum, { body }) => sum + world.bodies.mass(body) * world.bodies.velocity(body)[2], 0);
    expectNear(momentum, -300, 0.01);
    const shifts = [];
    while (ragdolls.mode(ragdoll) === "blended") {
      world.step();
      shifts.push(distance(world.bodies.centerOfMass(chest), home));
    }
    expect(shifts).toHaveLength(48);
    expectNear(Math.max(...shifts), 0.3, 0.05);
    expect(shifts.at(-1)).toBeLessThan(0.01);
  });

  test("local poses give back the world poses, and can keep the rest positions", async () => {
    const { world } = await flooredWorld();
    const { ragdolls } = world;
    const ragdoll = ragdolls.create({ position: [1, 0.5, 2], velocity: [2, 0, 0] });
    run(world, 40);
    const root = { position: [3, 0, 1], rotation: fromAxisAngle([0, 1, 0], 1) };
    const again = ragdolls.toWorldPoses(ragdoll, root, ragdolls.localPoses(ragdoll, root));
    for (const [bone, { position, rotation }] of ragdolls.poses(ragdoll).entries()) {
      expectNear(
        [...again[bone].position, ...again[bone].rotation],
        [...position, ...rotation],
        1e-5,
      );
    }
    const kept = ragdolls.localPoses(ragdoll, root, true).map(({ position }) => position);
    expect(kept.slice(1)).toEqual(
      humanoidSkeleton()
        .bones.slice(1)
        .map((bone) => bone.local_position),
    );
  });
});

describe("skeletons and profiles", () => {
  const tail = () => JSON.parse(fixture("spatial/tail.ragdoll.json"));

  test("a version 1 file builds its shapes, masses and joints", async () => {
    const world = await emptyWorld();
    const bones = world.ragdolls.bones(world.ragdolls.create({ profile: tail() }));
    const shapeOf = ({ body }) =>
      world.colliders.describe(world.bodies.colliders(body)[0]).shape.kind;
    expect(bones.map(shapeOf)).toEqual(["box", "capsule", "sphere"]);
    // After the base's half, the other two share by volume: a capsule of 4r and a sphere are 5 : 2.
    expectNear(
      bones.map(({ body }) => world.bodies.mass(body)),
      [7, 5, 2],
      1e-4,
    );
    expect(bones.slice(1).map(({ joint }) => world.joints.describe(joint).kind)).toEqual([
      "revolute",
      "cone_twist",
    ]);
    expect(bones.map(({ parent }) => parent)).toEqual([-1, 0, 1]);
  });

  async function expectFault(spoil, code, path) {
    const world = await emptyWorld();
    const profile = tail();
    spoil(profile);
    expectRefused(world, () => world.ragdolls.create({ profile }), { code, path });
    expect(world.bodies.all()).toEqual([]);
  }

  test("refuses a skeleton with no bones", () =>
    expectFault((p) => p.skeleton.bones.splice(0), "INVALID_SKELETON", "skeleton.bones"));

  test.each([
    [1, "parent", 2],
    [1, "parent", "nose"],
    [2, "parent", null],
    [0, "parent", 0],
    [2, "name", "base"],
    [0, "radius", 0],
    [0, "length", Number.NaN],
  ])("refuses a bone %i whose %s is %s, and builds nothing", async (bone, key, value) => {
    const spoil = (p) => (p.skeleton.bones[bone][key] = value);
    await expectFault(spoil, "INVALID_SKELETON", `skeleton.bones[${bone}].${key}`);
  });

  test.each([
    ["version", (p) => (p.version = 2)],
    ["total_mass", (p) => (p.total_mass = -1)],
    ["layers.filter[0]", (p) => (p.layers = { filter: ["ghost"] })],
    ["bones", (p) => (p.bones[0].mass_fraction = 1)],
    ["bones[0].bone", (p) => (p.bones[0].bone = "bass")],
    ["bones[1].joint.limits_deg", (p) => (p.bones[1].joint.limits_deg = [9, -9])],
    ["bones[2].joint.twist_deg", (p) => (p.bones[2].joint.twist_deg = [9, -9])],
  ])("refuses a profile with a fault at %s, and builds nothing", async (path, spoil) => {
    await expectFault(spoil, "INVALID_PROFILE", `profile.${path}`);
  });

  test("bones go only with their ragdoll", async () => {
    const world = await emptyWorld();
    const ragdoll = world.ragdolls.create();
    const { body } = boneNamed(world, ragdoll, "head");
    expect(world.bodies.owner(body)).toBe(ragdoll);
    expect(errorOf(() => world.bodies.remove(body)).hint).toBe("Remove the whole ragdoll.");
    expect(errorOf(() => world.ragdolls.drive(ragdoll, [])).path).toBe("poses.length");
    world.ragdolls.remove(ragdoll);
    world.step();
    expect([...world.bodies.all(), ...world.joints.all(), ...world.colliders.all()]).toEqual([]);
    expect(errorOf(() => world.ragdolls.poses(ragdoll)).code).toBe("STALE_HANDLE");
  });
});
