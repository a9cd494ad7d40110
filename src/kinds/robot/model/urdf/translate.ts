/**
 * A URDF as MJCF, with the bodies and joints in the order of MuJoCo's own reader. That reader takes
 * no actuators, merges meshes of one name, and gives its compiler no lines to blame.
 */
import { nearestName, show } from "../../../../core/problems.js";
import { childrenOf, createElement, type Element, ModelFault, type Warn } from "../element.js";
import { checkCount, checkDepth } from "../limits.js";
import { inertialOf } from "./inertia.js";
import { hasOneAxis, type Joint, jointElements, readJoint, startOf } from "./joints.js";
import { Shapes } from "./links.js";
import type { UrdfSettings } from "./settings.js";
import { poseOf, readText, required } from "./values.js";

export interface Urdf {
  /** Of the MJCF. It has no actuators yet. */
  readonly root: Element;
  readonly world: Element;
  /** In the order of the file. */
  readonly joints: readonly Joint[];
  /** Those that get an actuator, in the order of `qpos`. */
  readonly driven: readonly Joint[];
  /** The bodies that `free_base` has set free. */
  readonly bases: readonly Element[];
}

/** Frames without mass are common, and MuJoCo moves none. kg and kg·m². */
const LENIENT = { boundmass: "1e-6", boundinertia: "1e-12", balanceinertia: "true" };
/** Whatever the file's own `<compiler>` says. Links on fixed joints keep their names. */
const FIXED = { angle: "radian", eulerseq: "XYZ", autolimits: "true", fusestatic: "false" };
/** What MuJoCo's own reader takes from a URDF's `<mujoco>`. */
const SECTIONS = ["compiler", "option", "size"];

function byName(elements: readonly Element[]): Map<string, Element> {
  const named = new Map<string, Element>();
  for (const element of elements) {
    const name = readText(element, "name");
    if (named.has(name)) throw new ModelFault(element, `another ${element.tag} has this name`);
    named.set(name, element);
  }
  return named;
}

/** The links that are no joint's child. */
function rootsOf(links: ReadonlyMap<string, Element>, joints: readonly Joint[]): string[] {
  const children = new Set<string>();
  for (const { source, parent, child } of joints) {
    for (const name of [parent, child].filter((link) => !links.has(link))) {
      const nearest = `the nearest valid name is ${show(nearestName(name, links.keys()))}`;
      throw new ModelFault(source, `there is no link ${show(name)}; ${nearest}`);
    }
    if (children.has(child)) throw new ModelFault(source, `${show(child)} has a parent already`);
    children.add(child);
  }
  return [...links.keys()].filter((name) => !children.has(name));
}

function settingsOf(robot: Element, warn: Warn): Element[] {
  const own = childrenOf(robot, "mujoco").flatMap(({ children }) => children);
  for (const section of own.filter(({ tag }) => !SECTIONS.includes(tag))) {
    warn(section, "ignored: of MJCF, a URDF can hold only <compiler>, <option> and <size>");
  }
  return [
    createElement("compiler", robot, LENIENT),
    // It integrates the servos' damping implicitly, at the cost of an Euler step.
    createElement("option", robot, { integrator: "implicitfast" }),
    ...own.filter(({ tag }) => SECTIONS.includes(tag)),
    createElement("compiler", robot, { ...FIXED, discardvisual: "false" }),
  ];
}

export function translateUrdf(robot: Element, settings: UrdfSettings, warn: Warn): Urdf {
  required(robot, "link");
  const links = byName(childrenOf(robot, "link"));
  checkCount(robot, "bodies", links.size);
  const sources = byName(childrenOf(robot, "joint"));
  const joints = [...sources.values()].map((source) => readJoint(source, sources, warn));
  const jointsByName = new Map(joints.map((joint) => [joint.name, joint]));
  // Many files hang from a link "world" that they never declare.
  if (!links.has("world") && joints.some(({ parent }) => parent === "world")) {
    links.set("world", createElement("link", robot));
  }
  const shapes = new Shapes(robot, warn);
  const world = createElement("worldbody", robot);
  const placed = new Set<Joint>();
  const bases: Element[] = [];

  function addChildren(body: Element, name: string, depth: number): void {
    for (const joint of joints.filter(({ parent }) => parent === name)) {
      checkDepth(joint.source, depth);
      placed.add(joint);
      // MuJoCo frees only children of the world, and a fixed root is where the world is.
      const isLoose = joint.type === "floating" && depth === 0;
      const isBase = body === world && joint.type === "fixed";
      const start = startOf(joint, jointsByName);
      const moved =
        joint.type === "prismatic"
          ? { pos: joint.axis.map((part) => part * start) }
          : { axisangle: [...joint.axis, start] };
      const child = bodyOf(joint.child, start === 0 ? poseOf(joint.source) : moved, isBase);
      child.children.unshift(...jointElements(joint, start));
      const framed = createElement("frame", joint.source, poseOf(joint.source), [child]);
      (isLoose ? world : body).children.push(start === 0 ? child : framed);
      addChildren(child, joint.child, depth + 1);
    }
  }

  function bodyOf(name: string, pose: Parameters<typeof createElement>[2], isBase: boolean) {
    const link = links.get(name) as Element;
    const parts = [inertialOf(link, warn) ?? [], shapes.geomsOf(link)].flat();
    const body = createElement("body", link, { name, ...pose }, parts);
    const floats = joints.some(({ parent, type }) => parent === name && type === "floating");
    if (isBase && settings.free_base && !floats) {
      body.children.unshift(createElement("freejoint", link));
      bases.push(body);
    }
    return body;
  }

  for (const name of rootsOf(links, joints)) {
    const body = name === "world" ? world : bodyOf(name, {}, true);
    world.children.push(...(body === world ? shapes.geomsOf(links.get(name) as Element) : [body]));
    addChildren(body, name, 0);
  }
  const looped = joints.find((joint) => !placed.has(joint));
  if (looped) throw new ModelFault(looped.source, "it closes a loop, and a URDF must be a tree");

  if (settings.free_base && bases.length === 0 && !joints.some(({ type }) => type === "floating")) {
    warn(robot, '"free_base" has no effect, since no link is fixed to the link "world"');
  }

  const asset = createElement("asset", robot, {}, [...shapes.meshes.values()]);
  const sections = [...settingsOf(robot, warn), asset, world];
  const root = createElement("mujoco", robot, { model: robot.attributes.name }, sections);
  const driven = [...placed].filter((joint) => hasOneAxis(joint) && !joint.mimic);
  return { root, world, joints, driven, bases };
}
