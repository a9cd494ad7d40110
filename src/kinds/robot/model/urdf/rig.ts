/** Makes a translated URDF a robot that can be driven. What it needs is measured on a first compilation. */
import type { MjData, MjModel } from "@mujoco/mujoco";
import { show } from "../../../../core/problems.js";
import { guarded, type MuJoCo } from "../../mujoco/runtime.js";
import { boxMeshes, overlapsOf } from "../../simplify/boxes.js";
import type { Compiler } from "../compiler.js";
import { createElement, type Element, elementsOf, type Warn } from "../element.js";
import { hasOneAxis, type Joint } from "./joints.js";
import { burdensOf, gainsOf, motorOf, servoOf } from "./servos.js";
import type { UrdfSettings } from "./settings.js";
import type { Urdf } from "./translate.js";

/** Between a free base's lowest point and the floor, m. */
const CLEARANCE = 0.002;
const FAR = 1e6;

/** The robot at rest. */
class Survey {
  constructor(
    private readonly mujoco: MuJoCo,
    readonly model: MjModel,
    private readonly data: MjData,
  ) {}

  idOf(kind: "JOINT" | "GEOM" | "BODY", name: string): number {
    return this.mujoco.mj_name2id(this.model, this.mujoco.mjtObj[`mjOBJ_${kind}`].value, name);
  }

  /** The body at the top of those that are fixed to this link. 0 is the world. */
  weldOf(link: string): number {
    return this.model.body_weldid[this.idOf("BODY", link)];
  }

  jointsBetween(one: string, other: string): number {
    const { body_weldid: welds, body_parentid: parents } = this.model;
    let count = 0;
    // A parent's index is below its child's, so the later of the two climbs.
    for (let [a, b] = [this.weldOf(one), this.weldOf(other)]; a !== b; count++) {
      [a, b] = [Math.min(a, b), welds[parents[Math.max(a, b)]]];
    }
    return count;
  }

  /** The height of the lowest shape that can move, over the floor. Infinite if there is none. */
  lowestPoint(): number {
    const { mujoco, model, data } = this;
    const floor = this.idOf("GEOM", "floor");
    const segment = new mujoco.DoubleBuffer(6);
    const heights = [...(model.geom_bodyid as Int32Array)].map((body, geom) =>
      model.body_weldid[body] === 0
        ? Infinity
        : mujoco.mj_geomDistance(model, data, floor, geom, FAR, segment),
    );
    segment.delete();
    return Math.min(...heights);
  }

  /** The names of the links whose shapes are inside each other. */
  overlaps(): string[][] {
    const { mujoco, model, data } = this;
    const floor = this.idOf("GEOM", "floor");
    const nameOf = (geom: number) =>
      mujoco.mj_id2name(model, mujoco.mjtObj.mjOBJ_BODY.value, model.geom_bodyid[geom]);
    return overlapsOf(mujoco, model, data)
      .filter((geoms) => !geoms.includes(floor))
      .map((geoms) => geoms.map(nameOf));
  }
}

function actuatorsOf(urdf: Urdf, survey: Survey, slide: number, settings: UrdfSettings): Element[] {
  const { model } = survey;
  const burdens = burdensOf(model, slide);
  const burdenOf = (name: string) => burdens[survey.idOf("JOINT", name)];
  if (settings.actuators === "torque") {
    return urdf.driven.map((joint) => motorOf(joint, burdenOf(joint.name)));
  }
  const h = model.opt.timestep;
  const joints = elementsOf(urdf.world).filter(({ tag }) => tag === "joint");
  const elements = new Map(joints.map(({ attributes }) => [attributes.name, attributes]));
  const gains = (joint: Joint) => gainsOf(joint, burdenOf(joint.name), settings, h);
  // A joint that follows another gets a rotor too: MuJoCo's constraints are as stiff as it is heavy.
  for (const joint of urdf.joints.filter(hasOneAxis)) {
    Object.assign(elements.get(joint.name) ?? {}, { armature: String(gains(joint).armature) });
  }
  return urdf.driven.map((joint) => servoOf(joint, gains(joint)));
}

/** Both joints count from where they start, and there the offset holds already. */
function couplingsOf({ joints }: Urdf, timestep: number): Element[] {
  return joints.filter(hasOneAxis).flatMap(({ name, mimic }) => {
    if (!mimic) return [];
    const polycoef = [0, mimic.multiplier, 0, 0, 0];
    const stiff = { solref: [2 * timestep, 1], solimp: [0.99, 0.999, 0.001] };
    const values = { joint1: name, joint2: mimic.leader, polycoef, ...stiff };
    return createElement("joint", mimic.source, values);
  });
}

/**
 * MuJoCo lets a link pass through its parent, unless the parent is fixed to the world. Other links
 * that overlap at rest, mostly because a mesh collides as its convex hull, would jam as well.
 */
function exclusionsOf({ root, joints }: Urdf, survey: Survey, warn: Warn): Element[] {
  const mounts = joints
    .filter(
      ({ type, parent }) =>
        type !== "floating" && parent !== "world" && survey.weldOf(parent) === 0,
    )
    .filter(({ child }) => survey.weldOf(child) !== 0)
    .map(({ parent, child }) => [parent, child]);
  const byKey = (pairs: string[][]) =>
    new Map(pairs.map((pair) => [pair.toSorted().join("\n"), pair]));
  const [expected, overlapping] = [byKey(mounts), byKey(survey.overlaps())];
  const others = [...overlapping].filter(([key]) => !expected.has(key)).map(([, pair]) => pair);
  // Within a shoulder or a wrist it is the rule. Further apart, it may be a pose that was never meant.
  const distant = others.filter(([one, other]) => survey.jointsBetween(one, other) > 2);
  if (distant.length > 0) {
    const listed = distant.slice(0, 3).map((pair) => pair.map(show).join(" and "));
    if (distant.length > 3) listed.push(`${distant.length - 3} more pairs`);
    warn(
      root,
      `these links overlap at rest, so they pass through each other: ${listed.join("; ")}`,
    );
  }
  return [...mounts, ...others].map(([body1, body2]) =>
    createElement("exclude", root, { body1, body2 }),
  );
}

/** A free base is set down on the floor. Under a fixed one, the floor makes room for what hangs down. */
function meetFloor({ root, bases }: Urdf, floor: Element, lowest: number, warn: Warn): void {
  if (!Number.isFinite(lowest)) {
    if (bases.length > 0) warn(root, "no link has a <collision>, so it falls through the floor");
    return;
  }
  if (bases.length === 0 && lowest < 0) floor.attributes.pos = `0 0 ${lowest - CLEARANCE}`;
  for (const { attributes } of bases) {
    const [x, y, z] = (attributes.pos ?? "0 0 0").split(" ").map(Number);
    attributes.pos = [x, y, z - lowest + CLEARANCE].join(" ");
  }
}

export function rigRobot(
  compiler: Compiler,
  urdf: Urdf,
  settings: UrdfSettings,
  hasBoxes: boolean,
  warn: Warn,
): void {
  const { mujoco } = compiler;
  const { root, world } = urdf;
  const plane = { name: "floor", type: "plane", size: [0, 0, 1], rgba: [0.6, 0.62, 0.65, 1] };
  const floor = (settings.floor ?? settings.free_base) && createElement("geom", root, plane);
  if (floor) world.children.unshift(floor);

  // Visuals would only slow the survey down.
  root.children.push(createElement("compiler", root, { discardvisual: "true" }));
  const model = compiler.compile();
  root.children.pop();
  const data = new mujoco.MjData(model);
  try {
    // What overlaps, and what is lowest, depends on the shapes that will collide.
    if (hasBoxes) boxMeshes(mujoco, model);
    guarded(mujoco, () => mujoco.mj_kinematics(model, data));
    const survey = new Survey(mujoco, model, data);
    const slide = mujoco.mjtJoint.mjJNT_SLIDE.value;
    root.children.push(
      createElement("actuator", root, {}, actuatorsOf(urdf, survey, slide, settings)),
      createElement("equality", root, {}, couplingsOf(urdf, model.opt.timestep)),
      createElement("contact", root, {}, exclusionsOf(urdf, survey, warn)),
    );
    if (floor) meetFloor(urdf, floor, survey.lowestPoint(), warn);
  } finally {
    data.delete();
    model.delete();
  }
}
