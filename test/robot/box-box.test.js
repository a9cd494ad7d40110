import loadMujoco from "@mujoco/mujoco";
import { describe, expect, test } from "vitest";
import { Random } from "worldfork";
import { boxBox } from "#lib/kinds/robot/compiled/physics/collision/box-box.js";
import { boxBoxDistance } from "#lib/kinds/robot/compiled/physics/collision/box-gaps.js";
import { times } from "../support/numbers.js";

const mujoco = await loadMujoco();

/** Calls `visit` along MuJoCo's trajectory of a box let go above a fixed one. */
function follow({ base, size, position, euler, push = 0, margin }, visit) {
  const model = mujoco.MjModel.from_xml_string(`<mujoco><worldbody>
    <geom type="box" size="${base.join(" ")}" euler="0 0 20" margin="${margin}"/>
    <body pos="${position.join(" ")}" euler="${euler.join(" ")}">
      <freejoint/><geom type="box" size="${size.join(" ")}"/>
    </body>
  </worldbody></mujoco>`);
  const data = new mujoco.MjData(model);
  data.qvel[0] = push;
  for (let step = 0; step < 300; step++) {
    mujoco.mj_step(model, data);
    if (step % 15 === 0) visit(model, data);
  }
  data.delete();
  model.delete();
}

/** The two boxes, rounded to single precision. */
function shapesOf(model, data) {
  const triple = (array, start, stride = 1) =>
    times(3, (k) => Math.fround(array[start + k * stride]));
  return times(2, (geom) => ({
    position: triple(data.geom_xpos, 3 * geom),
    rotation: times(3, (axis) => triple(data.geom_xmat, 9 * geom + axis, 3)),
    size: triple(model.geom_size, 3 * geom),
  }));
}

function contactsOf(data) {
  const list = data.contact;
  const contacts = times(data.ncon, (index) => {
    const contact = list.get(index);
    const numbers = [contact.dist, ...contact.pos, ...contact.frame.slice(0, 3)];
    contact.delete();
    return numbers;
  });
  list.delete();
  return contacts;
}

/** Checks the touches at every state that is visited, and returns how many points those had. */
function pointCounts(setups) {
  const counts = new Set();
  for (const setup of setups) {
    follow(setup, (model, data) => {
      const found = boxBox(...shapesOf(model, data), setup.margin)
        .filter(({ exists, distance }) => exists && distance < setup.margin)
        .map(({ distance, position, normal }) => [distance, ...position, ...normal]);
      const wanted = contactsOf(data);
      const isFound = (a) => found.some((b) => a.every((x, k) => Math.abs(x - b[k]) < 1e-5));
      expect(found).toHaveLength(wanted.length);
      expect(wanted.filter((contact) => !isFound(contact))).toEqual([]);
      counts.add(found.length);
    });
  }
  return [...counts].sort();
}

function drops(margin) {
  const random = new Random(1);
  const triple = (low, high) => times(3, () => low + (high - low) * random.uniform());
  return times(10, () => ({
    base: triple(0.03, 0.15),
    size: triple(0.01, 0.15),
    position: [...triple(-0.1, 0.1).slice(1), 0.4],
    euler: triple(0, 360),
    margin,
  }));
}

describe.each([0, 0.01])("two boxes touch where MuJoCo says, with a margin of %d", (margin) => {
  const cube = [0.1, 0.1, 0.1];
  const stacked = { base: cube, size: cube, position: [0, 0, 0.215], margin };

  test("when one tumbles over the other", () => {
    expect(pointCounts(drops(margin))).toEqual(expect.arrayContaining([1, 2, 3, 4]));
  });

  test("when equal cubes are stacked squarely, or askew", () => {
    expect(pointCounts([{ ...stacked, euler: [0, 0, 20] }])).toEqual([0, 4]);
    expect(pointCounts([{ ...stacked, euler: [0, 0, 50] }])).toEqual([0, 8]);
  });

  test("when a thin plate slides off", () => {
    const plate = { size: [0.12, 0.07, 0.003], position: [0, 0, 0.115], euler: [0, 0, 50] };
    expect(pointCounts([{ ...stacked, ...plate, push: 1.3 }]).length).toBeGreaterThan(2);
  });
});

test("the distance between two boxes is MuJoCo's, near and far", () => {
  for (const setup of drops(0)) {
    follow(setup, (model, data) => {
      const wanted = mujoco.mj_geomDistance(model, data, 0, 1, 100, null);
      expect(boxBoxDistance(...shapesOf(model, data))).toBeCloseTo(wanted, 5);
    });
  }
});
