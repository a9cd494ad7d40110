import loadMujoco from "@mujoco/mujoco";
import { describe, expect, test } from "vitest";
import { Random } from "#lib/core/random.js";
import { IDENTITY, ZERO } from "#lib/kinds/robot/compiled/physics/algebra.js";
import { colliderOf, distanceOf } from "#lib/kinds/robot/compiled/physics/collision/colliders.js";
import { contactFrame } from "#lib/kinds/robot/compiled/physics/collision/frame.js";
import { Node, record, Trace } from "#lib/kinds/robot/compiled/tracer/graph.js";
import { times } from "../support/numbers.js";

const mujoco = await loadMujoco();

const TYPES = ["plane", "sphere", "capsule", "ellipsoid", "cylinder", "box"];
const PAIRS = TYPES.flatMap((first, i) => TYPES.slice(i).map((second) => [first, second])).filter(
  (pair) => colliderOf(...pair) && pair[0] !== "box",
);
const MARGIN = 0.01;

function shapeOf(model, data, geom) {
  const matrix = data.geom_xmat.slice(9 * geom, 9 * geom + 9);
  return {
    position: [...data.geom_xpos.slice(3 * geom, 3 * geom + 3)],
    rotation: times(3, (column) => times(3, (row) => matrix[3 * row + column])),
    size: [...model.geom_size.slice(3 * geom, 3 * geom + 3)],
  };
}

/** The products of a tangent's parts are the same whatever its sign. */
const numbersOf = (distance, position, normal, tangent) => [
  distance,
  ...position,
  ...normal,
  ...tangent.flatMap((x) => tangent.map((y) => x * y)),
];

function contactsOf(data) {
  const list = data.contact;
  const contacts = times(data.ncon, (index) => {
    const contact = list.get(index);
    const frame = [...contact.frame];
    const numbers = numbersOf(contact.dist, contact.pos, frame.slice(0, 3), frame.slice(3, 6));
    contact.delete();
    return numbers;
  });
  list.delete();
  return contacts;
}

/** Puts the second geom in each pose, and returns how many contacts there were in all. */
function expectAgreement(types, attributes, poses) {
  const [first, second] = types.map(
    (type, i) => `<geom type="${type}" margin="${MARGIN / 2}" ${attributes[i]}/>`,
  );
  const model = mujoco.MjModel.from_xml_string(
    `<mujoco><worldbody>${first}<body><freejoint/>${second}</body></worldbody></mujoco>`,
  );
  const data = new mujoco.MjData(model);
  const ends = new mujoco.DoubleBuffer(6);
  let count = 0;
  for (const pose of poses) {
    data.qpos.set(pose);
    mujoco.mj_kinematics(model, data);
    mujoco.mj_collision(model, data);
    const shapes = times(2, (geom) => shapeOf(model, data, geom));
    const found = colliderOf(...types)(...shapes, MARGIN)
      .filter(({ exists = true, distance }) => exists && distance < MARGIN)
      .map((touch) => numbersOf(touch.distance, touch.position, ...contactFrame(touch)));
    const contacts = contactsOf(data);
    const isFound = (contact) =>
      found.some((numbers) => numbers.every((x, i) => Math.abs(x - contact[i]) < 1e-6));
    expect(contacts.map(isFound), `at ${pose}`).toEqual(found.map(() => true));
    const distance = mujoco.mj_geomDistance(model, data, 0, 1, 10, ends);
    expect(distanceOf(...types)(...shapes), `at ${pose}`).toBeCloseTo(distance, 6);
    count += contacts.length;
  }
  for (const each of [ends, data, model]) each.delete();
  return count;
}

describe("contacts and distances equal MuJoCo's", () => {
  test.each(PAIRS)("of %s and %s in random poses", (...types) => {
    const random = new Random(1);
    const numbers = (count, low, high) => times(count, () => low + (high - low) * random.uniform());
    for (let round = 0; round < 3; round++) {
      const [first, second] = times(2, () => `size="${numbers(3, 0.04, 0.3).join(" ")}"`);
      const turned = `${first} quat="${numbers(4, -1, 1).join(" ")}"`;
      const poses = times(150, () => [...numbers(3, -0.3, 0.3), ...numbers(4, -1, 1)]);
      expect(expectAgreement(types, [turned, second], poses)).toBeGreaterThan(5);
    }
  });

  const UPRIGHT = [1, 0, 0, 0];
  const LYING = [1, 0, 1, 0];
  test.each([
    ["an upright capsule", "plane capsule", [0, 0, 0.29, ...UPRIGHT], 1],
    ["an upright cylinder", "plane cylinder", [0, 0, 0.19, ...UPRIGHT], 3],
    ["a lying cylinder", "plane cylinder", [0, 0, 0.09, ...LYING], 2],
    ["a level box", "plane box", [0, 0, 0.29, ...UPRIGHT], 4],
    ["spheres with one centre", "sphere sphere", [0, 0, 0, ...UPRIGHT], 1],
    ["a sphere on a cylinder's axis", "sphere cylinder", [0, 0, 0.29, ...UPRIGHT], 1],
    ["a sphere at a box's centre", "sphere box", [0, 0, 0, ...UPRIGHT], 1],
    ["parallel capsules", "capsule capsule", [0.19, 0, 0.1, ...UPRIGHT], 2],
    ["nearly parallel capsules", "capsule capsule", [0.19, 0, 0.1, 1, 0, 4e-5, 0], 2],
    ["capsules end to end", "capsule capsule", [0, 0, 0.59, ...UPRIGHT], 2],
    ["capsules whose axes cross", "capsule capsule", [0, 0, 0.1, ...LYING], 1],
    ["a capsule flat on a box", "capsule box", [0.19, 0, 0, ...UPRIGHT], 2],
    ["a capsule that overhangs a box", "capsule box", [0.19, 0, 0.25, ...UPRIGHT], 2],
  ])("of %s", (_, pair, pose, count) => {
    const sizes = times(2, () => 'size="0.1 0.2 0.3"');
    expect(expectAgreement(pair.split(" "), sizes, [pose])).toBe(count);
  });
});

test("on a level floor, the frames of a sphere and of a planar capsule are known while tracing", () => {
  record(new Trace(1000), () => {
    const inPlane = () => [new Node("float", "load", []), 0, new Node("float", "load", [])];
    const floor = { position: ZERO, rotation: IDENTITY, size: ZERO };
    const rotation = [inPlane(), IDENTITY[1], inPlane()];
    const shape = { position: inPlane(), rotation, size: [0.1, 0.2, 0] };
    for (const type of ["sphere", "capsule"]) {
      const [touch] = colliderOf("plane", type)(floor, shape, 0);
      expect(contactFrame(touch).flat().every(Number.isInteger)).toBe(true);
    }
  });
});
