/** A URDF's joints: their limits, where they start, and which follow others. */
import { clamp } from "../../../../core/math.js";
import { cross } from "../../../../core/numbers.js";
import { show } from "../../../../core/problems.js";
import { childOf, createElement, type Element, ModelFault, type Warn } from "../element.js";
import { numberOr, numbersOr, readText, required } from "./values.js";

const TYPES = ["revolute", "continuous", "prismatic", "fixed", "floating", "planar", "spherical"];
/** Exporters write limits such as ±1e16 where they mean none. */
export const ENDLESS = 1000;

export interface Joint {
  readonly source: Element;
  readonly name: string;
  readonly type: string;
  readonly parent: string;
  readonly child: string;
  /** Of unit length. */
  readonly axis: number[];
  readonly range?: [low: number, high: number];
  /** Infinite if the file gives none, or 0. */
  readonly effort: number;
  readonly damping: number;
  readonly friction: number;
  /** This joint is at `offset + multiplier × leader`. */
  readonly mimic?: { source: Element; leader: string; multiplier: number; offset: number };
}

export const hasOneAxis = ({ type }: Joint): boolean => TYPES.indexOf(type) < 3;

function axisOf(source: Element): number[] {
  const axis = numbersOr(childOf(source, "axis"), "xyz", [1, 0, 0]);
  const length = Math.sqrt(axis.reduce((sum, part) => sum + part * part, 0));
  if (length > 0) return axis.map((part) => part / length);
  throw new ModelFault(source, "its axis has no length");
}

function rangeOf(limit: Element | undefined, warn: Warn): Joint["range"] {
  const bound = (name: string, endless: number): number =>
    /inf/i.test(limit?.attributes[name] ?? "") ? endless : numberOr(limit, name, 0);
  const [low, high] = [bound("lower", -ENDLESS), bound("upper", ENDLESS)];
  if (limit && low > high) warn(limit, "lower is above upper, so the joint gets no limits");
  // Exporters also write 0 and 0 for none. Other equal limits lock a joint, and MuJoCo wants a gap.
  if (low === high && low !== 0) return [low, low + 1e-6];
  return low < high && (low > -ENDLESS || high < ENDLESS) ? [low, high] : undefined;
}

function mimicOf(
  source: Element,
  joints: ReadonlyMap<string, Element>,
  warn: Warn,
): Joint["mimic"] {
  const leader = readText(source, "joint");
  const [multiplier, offset] = [numberOr(source, "multiplier", 1), numberOr(source, "offset", 0)];
  if (joints.has(leader)) return { source, leader, multiplier, offset };
  // ROS loads such a file, so there are some about.
  warn(source, `there is no joint ${show(leader)} to follow, so this one gets its own actuator`);
  return undefined;
}

export function readJoint(
  source: Element,
  joints: ReadonlyMap<string, Element>,
  warn: Warn,
): Joint {
  const type = readText(source, "type");
  if (!TYPES.includes(type)) {
    throw new ModelFault(source, `found the type ${show(type)}; expected ${TYPES.join(", ")}`);
  }
  const [limit, dynamics, mimic] = ["limit", "dynamics", "mimic"].map((tag) =>
    type === "fixed" ? undefined : childOf(source, tag),
  );
  const isEndless = /inf/i.test(limit?.attributes.effort ?? "");
  return {
    source,
    name: readText(source, "name"),
    type,
    parent: readText(required(source, "parent"), "link"),
    child: readText(required(source, "child"), "link"),
    axis: ["fixed", "floating", "spherical"].includes(type) ? [1, 0, 0] : axisOf(source),
    range: type === "revolute" || type === "prismatic" ? rangeOf(limit, warn) : undefined,
    effort: (!isEndless && Math.abs(numberOr(limit, "effort", 0))) || Infinity,
    damping: numberOr(dynamics, "damping", 0),
    friction: numberOr(dynamics, "friction", 0),
    mimic: mimic && mimicOf(mimic, joints, warn),
  };
}

/** As near to 0 as the limits allow: outside them, the robot would start with a jolt. */
export function startOf(joint: Joint, joints: ReadonlyMap<string, Joint>, depth = 0): number {
  const { mimic, range } = joint;
  if (!hasOneAxis(joint)) return 0;
  if (!mimic) return range ? clamp(0, ...range) : 0;
  const leader = joints.get(mimic.leader);
  if (!leader || !hasOneAxis(leader)) {
    throw new ModelFault(mimic.source, `${show(mimic.leader)} has no single axis to follow`);
  }
  if (depth > joints.size) throw new ModelFault(mimic.source, "these joints follow each other");
  return mimic.offset + mimic.multiplier * startOf(leader, joints, depth + 1);
}

/** In MJCF. A planar joint is three, named as MuJoCo's own reader names them. */
export function jointElements(joint: Joint, start: number): Element[] {
  const { source, name, type, axis, range, damping, friction: frictionloss } = joint;
  const make = (values: Parameters<typeof createElement>[2]) =>
    createElement("joint", source, { name, axis, damping, frictionloss, ...values });
  if (type === "fixed") return [];
  if (type === "floating") return [createElement("freejoint", source, { name })];
  if (type === "spherical") return [make({ type: "ball" })];
  if (type !== "planar") {
    return [make({ type: type === "prismatic" ? "slide" : "hinge", range, ref: start })];
  }
  const second = cross(axis, Math.abs(axis[0]) < 0.9 ? [1, 0, 0] : [0, 0, -1]);
  return [
    make({ name: `${name}_TX`, type: "slide", axis: cross(second, axis) }),
    make({ name: `${name}_TY`, type: "slide", axis: second }),
    make({ name: `${name}_RZ`, type: "hinge" }),
  ];
}
