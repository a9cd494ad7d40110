import { BoxGeometry, Group, Quaternion, Skeleton, SkinnedMesh, Vector3 } from "three";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { Random } from "worldfork";
import { fromAxisAngle, openWorld } from "worldfork/spatial";
import { profileFromModel, RagdollSkin, ragdollFromModel } from "worldfork/three";
import { errorOf } from "../support/errors.js";
import { times } from "../support/numbers.js";
import { owned } from "../support/worlds.js";
import { fox, gameRig, mixamo, modelOf, personRows, snake } from "./rigs.js";
import {
  DEGREE,
  distance,
  emptyWorld,
  expectForksAgree,
  expectNear,
  expectRefused,
  flooredWorld,
  run,
} from "./support.js";

const WEIGHTLESS = { gravity: [0, 0, 0] };
const placeOf = (object) => object.getWorldPosition(new Vector3()).toArray();
const namesOf = (profile) => profile.bones.map(({ bone }) => bone);
const hingesOf = (profile) =>
  profile.bones.filter(({ joint }) => joint.type === "hinge").map(({ bone }) => bone);

let warn;
beforeEach(() => {
  warn = vi.spyOn(console, "warn").mockImplementation(() => {});
});
afterEach(() => warn.mockRestore());

/** The greatest distance of a body from the model's bone of its name. */
function worstGap(world, { ragdoll }, model) {
  const gapOf = ({ name, body }) =>
    distance(world.bodies.position(body), placeOf(model.getObjectByName(name)));
  return Math.max(...world.ragdolls.bones(ragdoll).map(gapOf));
}

/** Each vertex as three.js draws it. */
function verticesOf(mesh) {
  mesh.parent.updateMatrixWorld(true);
  return times(mesh.geometry.attributes.position.count, (index) =>
    mesh.localToWorld(mesh.getVertexPosition(index, new Vector3())).toArray(),
  );
}

/** In a world without gravity, whatever moves after going limp has gained its energy from nowhere. */
function energyOnGoingLimp(world, ragdoll) {
  world.ragdolls.setMode(ragdoll, "dynamic");
  return Math.max(...times(8, () => world.step() ?? world.ragdolls.kineticEnergy(ragdoll)));
}

describe("fitting", () => {
  test.each(["mixamorig", "mixamorig:", "mixamorig1"])(
    "%s's 65 bones give a person of 16",
    (prefix) => {
      const profile = profileFromModel({ scene: mixamo(prefix).model });
      const limbs = (side) =>
        ["Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot"].map((limb) => side + limb);
      const names = ["Hips", "Spine", "Spine1", "Head", ...limbs("Left"), ...limbs("Right")];
      expect(namesOf(profile)).toEqual(names.map((name) => prefix + name));
      expectNear(profile.total_mass, 75, 5);
    },
  );

  test.each([
    [
      "Unreal",
      (side, part) => `${part}_${side[0].toLowerCase()}`,
      "upperarm lowerarm hand thigh calf foot",
    ],
    ["Rigify", (side, part) => `DEF-${part}${side[0]}`, "upper_arm forearm hand thigh shin foot"],
    [
      "VRM",
      (side, part) => `J_Bip_${side[0]}_${part}`,
      "UpperArm LowerArm Hand UpperLeg LowerLeg Foot",
    ],
    ["Biped", (side, part) => `Bip01_${side[0]}_${part}`, "UpperArm Forearm Hand Thigh Calf Foot"],
  ])("%s's names give its knees and elbows, and no helper gets a body", (_, spell, words) => {
    const limbs = words.split(" ");
    const profile = profileFromModel(gameRig(spell, limbs).model);
    const named = (some) =>
      ["Left", "Right"].flatMap((side) => some.map((limb) => spell(side, limb)));
    expect(namesOf(profile)).toEqual(["Hips", "Spine", "Spine1", "Head", ...named(limbs)]);
    expect(hingesOf(profile)).toEqual(named([limbs[1], limbs[4]]));
  });

  test("limbs with unknown names can be named, and a placeholder mesh gives capsules", () => {
    const { model, mesh } = modelOf(personRows(), (name) =>
      [...name].reverse().join("").toLowerCase(),
    );
    mesh.geometry = new BoxGeometry();
    const sides = (role, name) => [
      [`${role}_l`, `${name}tfel`],
      [`${role}_r`, `${name}thgir`],
    ];
    const roles = { thigh: "gelpu", shin: "gel", upper_arm: "mra", forearm: "mraerof" };
    const names = Object.fromEntries(Object.entries(roles).flatMap((pair) => sides(...pair)));
    const profile = profileFromModel(model, { names, mass: 60 });
    expect(hingesOf(profile)).toEqual(["mraeroftfel", "geltfel", "mraerofthgir", "gelthgir"]);
    expect(profile.bones.every(({ shape }) => shape.type === "capsule")).toBe(true);
    expect(profile.total_mass).toBe(60);
  });

  test("the JSON is the same wherever the model is, however it is posed, and whatever its last bits", async () => {
    const { model, mesh, bone } = mixamo();
    const json = JSON.stringify(profileFromModel(model));
    model.position.set(30, 2, -7);
    model.rotation.set(0.3, 2, 0.1);
    for (const name of ["Hips", "LeftShoulder", "LeftLeg"]) bone(name).rotateX(0.7);
    for (const { elements } of mesh.skeleton.boneInverses)
      for (const at of elements.keys()) elements[at] *= 1 + (at % 3) * Number.EPSILON;
    expect(JSON.stringify(profileFromModel(model))).toBe(json);

    // With no model, as on a server, it stands on the origin.
    const world = await emptyWorld();
    world.ragdolls.create({ profile: JSON.parse(json) });
    expectNear(world.queries.raycast([0, 3, 0], [0, -1, 0]).point[1], 1.8, 0.02);
  });

  test.each([
    ["no skin", "model", () => [new Group()], /no SkinnedMesh/],
    [
      "centimetres",
      "model",
      ({ model }) => model.scale.setScalar(100) && [model],
      /it is 18\d m across/,
    ],
    [
      "a squashed scale",
      "model",
      ({ model }) => model.scale.set(1, 2, 1) && [model],
      /the same on each axis/,
    ],
    [
      "two figures",
      "model",
      ({ model }) => [new Group().add(model, mixamo().model.translateX(2))],
      /several figures/,
    ],
    ["a bad mass", "mass", ({ model }) => [model, { mass: -1 }], /found -1/],
    [
      "a misspelt bone",
      "names.head",
      ({ model }) => [model, { names: { head: "mixamorigHed" } }],
      /mixamorigHead/,
    ],
    [
      "another model's profile",
      "profile",
      ({ model }) => [model, { profile: profileFromModel(fox().model) }],
      /no bone "Hip"/,
    ],
  ])("refuses %s, and builds nothing", async (_, path, argumentsOf, message) => {
    const world = await emptyWorld();
    const call = () => ragdollFromModel(world, ...argumentsOf(mixamo()));
    expectRefused(world, call, { code: "INVALID_ARGUMENT", path });
    expect(errorOf(call).message).toMatch(message);
  });
});

describe("a fitted ragdoll", () => {
  const unreal = () =>
    gameRig(
      (side, part) => `${part}_${side[0]}`,
      ["upperarm", "lowerarm", "hand", "thigh", "calf", "foot"],
    );

  test.each([
    ["in a T-pose", mixamo, 1],
    ["in an A-pose", unreal, 1],
    ["mirrored", mixamo, -1],
  ])("%s bends its knees only back and its elbows only forward", async (_, make, mirror) => {
    for (const push of [1, -1]) {
      const world = await emptyWorld(WEIGHTLESS);
      const { model } = make();
      model.scale.x = mirror;
      const { ragdoll } = ragdollFromModel(world, model, { mode: "dynamic" });
      const bones = world.ragdolls.bones(ragdoll);
      const isHinge = ({ joint }) => joint && world.joints.describe(joint).kind === "revolute";
      const ends = bones.filter(({ parent }) => parent >= 0 && isHinge(bones[parent]));
      for (const { parent } of bones.filter(isHinge))
        world.bodies.setType(bones[parent].body, "fixed");
      for (const { body } of ends) world.bodies.addForce(body, [0, 0, 30 * push]);
      run(world, 15);
      const hasMoved = ends.map(({ body }) => push * world.bodies.position(body)[2] > 0.1);
      // A hand, a foot, a hand, a foot.
      expect(hasMoved).toEqual([push > 0, push < 0, push > 0, push < 0]);
    }
  });

  test.each([
    ["Mixamo's rig", mixamo, [1.2, 1.2, 1.2]],
    ["a mirrored rig whose feet hang from its root", unreal, [-1, 1, 1]],
    ["a fox", fox, [1, 1, 1]],
  ])(
    "of %s lies on its bones, then falls and rests with its skin on the floor",
    async (_, make, size) => {
      const { world } = await flooredWorld();
      const { ragdolls } = world;
      const { model, mesh } = make();
      model.position.set(4, 0.1, -3);
      model.rotation.y = 2;
      model.scale.set(...size);
      const skin = ragdollFromModel(world, model);
      const sway = () => {
        model.translateZ(0.02);
        for (const bone of mesh.skeleton.bones.slice(2)) bone.rotateX(0.01);
      };
      for (let step = 0; step < 5; step++) {
        expect(worstGap(world, skin, model)).toBeLessThan(1e-4);
        skin.drive(sway);
        world.step();
      }
      ragdolls.setMode(skin.ragdoll, "dynamic");
      const energy = () =>
        ragdolls.kineticEnergy(skin.ragdoll) + ragdolls.potentialEnergy(skin.ragdoll);
      const start = energy();
      run(world, 180, () => expect(energy()).toBeLessThan(start + 0.1));
      expect(ragdolls.kineticEnergy(skin.ragdoll)).toBeLessThan(0.5);
      skin.update();
      const lying = verticesOf(mesh);
      const heights = lying.map(([, y]) => y);
      expectNear(Math.min(...heights), 0, 0.03);
      expect(Math.max(...heights)).toBeLessThan(0.8);

      // The animation may run on, and moves no finger.
      skin.drive(sway);
      skin.update();
      expect(worstGap(world, skin, model)).toBeLessThan(1e-4);
      expect(Math.max(...verticesOf(mesh).map((at, i) => distance(at, lying[i])))).toBeLessThan(
        1e-4,
      );
      expect(warn).not.toHaveBeenCalled();
    },
  );

  test("of a snake with 100 nameless bones has a dozen bodies and its volume's mass", async () => {
    const world = await emptyWorld();
    const { ragdoll } = ragdollFromModel(world, snake().model);
    expectNear(world.ragdolls.bones(ragdoll).length, 13, 2);
    expectNear(world.ragdolls.mass(ragdoll), 1000 * Math.PI * 0.05 ** 2 * 3, 7);
  });

  test.each(["beside", "inside"])(
    "poses a second mesh whose own bones are %s the first's",
    async (where) => {
      const { world } = await flooredWorld();
      const [{ model, mesh }, other] = [mixamo(), mixamo()];
      const second = new SkinnedMesh(other.mesh.geometry);
      const copies = other.mesh.skeleton.bones.map((copy, index) => {
        if (where === "beside") return Object.assign(copy, { name: `${copy.name}_1` });
        const inner = Object.assign(new copy.constructor(), { name: copy.name });
        mesh.skeleton.bones[index].add(inner);
        return inner;
      });
      model.add(second, ...(where === "beside" ? [other.armature] : [])).updateMatrixWorld();
      second.bind(new Skeleton(copies));
      const skin = ragdollFromModel(world, model, { mode: "dynamic" });
      expect(world.ragdolls.bones(skin.ragdoll)).toHaveLength(16);
      run(world, 30);
      skin.update();
      const first = verticesOf(mesh);
      expect(Math.max(...verticesOf(second).map((at, i) => distance(at, first[i])))).toBeLessThan(
        1e-4,
      );
    },
  );

  test("staggers from a hit and returns to a pose beyond its limits with no jump", async () => {
    const { world } = await flooredWorld();
    const { model, bone } = mixamo();
    bone("LeftForeArm").rotateY(1).rotateZ(0.8);
    const skin = ragdollFromModel(world, model);
    const home = placeOf(bone("LeftHand"));
    world.ragdolls.hit(skin.ragdoll, { point: [0.1, 1.4, 0.1], impulse: [0, 0, -300] });
    const gaps = times(50, () => {
      skin.drive();
      world.step();
      skin.update();
      return distance(placeOf(bone("LeftHand")), home);
    });
    expect(Math.max(...gaps)).toBeGreaterThan(0.1);
    expect(gaps[47]).toBeLessThan(0.02);
    expect(gaps[49]).toBeLessThan(1e-4);
  });

  test("gains no energy from any pose, however bent, stretched and tangled", async () => {
    const world = await emptyWorld(WEIGHTLESS);
    const random = new Random(1);
    const { model, mesh } = mixamo();
    const skin = ragdollFromModel(world, model);
    for (let trial = 0; trial < 12; trial++) {
      world.ragdolls.setMode(skin.ragdoll, "kinematic");
      skin.teleport(() => {
        for (const { quaternion, position } of mesh.skeleton.bones) {
          quaternion.copy(new Quaternion(...times(4, () => random.normal())).normalize());
          position.multiplyScalar(0.9 + 0.2 * random.uniform());
        }
      });
      expect(energyOnGoingLimp(world, skin.ragdoll)).toBeLessThan(0.1);
    }
    expect(warn).toHaveBeenCalledTimes(1);
  });

  test("forks exactly in mid-fall, and a new model joins it in a world from a file", async () => {
    const { world } = await flooredWorld();
    const { model, bone } = mixamo();
    bone("LeftLeg").rotateZ(1);
    bone("LeftArm").rotateX(2.5);
    const { ragdoll } = ragdollFromModel(world, model, { mode: "dynamic" });
    run(world, 5);
    await expectForksAgree(world, 15);
    const opened = owned(await openWorld(world.save()));
    const fresh = mixamo().model;
    const skin = ragdollFromModel(opened, fresh, { ragdoll });
    skin.update();
    expect(worstGap(world, skin, fresh)).toBeLessThan(1e-4);
  });
});

describe("a pose that disagrees with the skeleton", () => {
  async function posed(turns, position) {
    const world = await emptyWorld(WEIGHTLESS);
    const ragdoll = world.ragdolls.create({ mode: "kinematic" });
    const bones = world.ragdolls.bones(ragdoll);
    const locals = bones.map(
      ({ name }) => turns[name] && { rotation: fromAxisAngle(...turns[name]), position },
    );
    const poses = world.ragdolls.toWorldPoses(ragdoll, { position: [0, 0, 0] }, locals);
    run(world, 3, () => world.ragdolls.setPoses(ragdoll, poses));
    return { world, ragdoll, bone: (wanted) => bones.find(({ name }) => name === wanted) };
  }

  test("is named once with its amounts, and the limit is back when the knee has been", async () => {
    const { world, ragdoll, bone } = await posed(
      { shin_l: [[1, 0, 0], -60 * DEGREE] },
      [0, -0.63, 0],
    );
    const [{ gap, angle }, ...others] = world.ragdolls.mismatches(ragdoll);
    expectNear([gap, angle, others.length], [0.2, 60 * DEGREE, 0], 1e-4);
    expect(energyOnGoingLimp(world, ragdoll)).toBeLessThan(1e-3);
    owned(world.fork()).ragdolls.drive(ragdoll, world.ragdolls.poses(ragdoll));
    expect(warn.mock.calls).toEqual([[expect.stringContaining('"shin_l" by 0.2 m and 60°')]]);

    world.bodies.setType(bone("thigh_l").body, "fixed");
    for (const torque of [20, -40]) {
      world.bodies.addTorque(bone("shin_l").body, [torque, 0, 0]);
      run(world, 40);
    }
    expectNear(world.bodies.pose(bone("shin_l").body).rotation, [0, 0, 0, 1], DEGREE);
  });

  test("with a hand inside a thigh throws neither, and they collide again once apart", async () => {
    const { world, ragdoll, bone } = await posed({ upper_arm_l: [[0, 0, 1], -0.15] });
    expect(energyOnGoingLimp(world, ragdoll)).toBeLessThan(0.1);
    for (const name of ["chest", "thigh_l"]) world.bodies.setType(bone(name).body, "fixed");
    const hand = bone("hand_l").body;
    for (const force of [20, -30]) {
      world.bodies.addForce(hand, [force, 0, 0]);
      run(world, 45);
    }
    // The thigh's side is at 0.168 m.
    expect(world.bodies.centerOfMass(hand)[0]).toBeGreaterThan(0.18);
  });

  test("as the humanoid's does with a T-pose, warns, lays the bodies on the bones, and throws none", async () => {
    const world = await emptyWorld(WEIGHTLESS);
    const { model, bone } = mixamo("");
    const ragdoll = world.ragdolls.create({ mode: "kinematic" });
    const names = {
      pelvis: "Hips",
      upper_arm_l: "LeftArm",
      forearm_l: "LeftForeArm",
      hand_l: "LeftHand",
    };
    const skin = new RagdollSkin(world, ragdoll, model, names);
    expect(warn.mock.calls[0][0]).toMatch(/"hand_l" by 0\.7\d* m/);
    times(3, () => skin.drive() ?? world.step());
    const forearm = world.ragdolls.bones(ragdoll).find(({ name }) => name === "forearm_l").body;
    expectNear(world.bodies.position(forearm), placeOf(bone("LeftForeArm")), 1e-4);
    expectNear(world.bodies.centerOfMass(forearm), [0.59, 1.44, 0], 1e-3);
    expect(energyOnGoingLimp(world, ragdoll)).toBeLessThan(1e-3);
    expect(warn).toHaveBeenCalledTimes(2);
  });
});
