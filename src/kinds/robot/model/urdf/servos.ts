/** Sizes each joint's actuator from the robot itself, so that one rule fits a toy and a tonne. */
import type { MjModel } from "@mujoco/mujoco";
import { createElement, type Element } from "../element.js";
import { ENDLESS, type Joint } from "./joints.js";
import { gainOf, type UrdfSettings } from "./settings.js";

/** On Earth, whatever the scene's gravity: the motors are the same anywhere. */
const GRAVITY = 9.81;
/** The error under the worst load of gravity, and at which a servo gives its full strength. */
const TURNING = { sag: 0.01, span: 0.1 };
const SLIDING = { sag: 0.001, span: 0.01 };
/** The time constant of the fastest servo, s. A quicker one overshoots once its effort runs out. */
const LAG = 0.05;

/** What a joint has to move. */
export interface Burden {
  /** About the joint, at rest. */
  readonly inertia: number;
  /** The torque or force of gravity, with all the links beyond the joint stretched out. */
  readonly load: number;
  /** What it would take to lift the whole robot at arm's length. */
  readonly strength: number;
}

const lengthAt = (vectors: Float64Array, index: number): number =>
  Math.sqrt(vectors.subarray(3 * index, 3 * index + 3).reduce((sum, x) => sum + x * x, 0));

/** By the joint's index. */
export function burdensOf(model: MjModel, slide: number): Burden[] {
  const parents: Int32Array = model.body_parentid;
  const masses: Float64Array = model.body_subtreemass;
  const reaches = Array.from(parents, (_, body) => lengthAt(model.body_ipos, body));
  const moments = reaches.map((reach, body) => reach * model.body_mass[body]);
  for (let body = parents.length - 1; body > 0; body--) {
    const [parent, offset] = [parents[body], lengthAt(model.body_pos, body)];
    moments[parent] += moments[body] + offset * masses[body];
    reaches[parent] = Math.max(reaches[parent], offset + reaches[body]);
  }
  const weight = GRAVITY * masses[0];
  // A link without shapes still tells its size, by its radius of gyration.
  const gyration = Math.sqrt(Math.max(...(model.body_inertia as Float64Array)) / masses[0]);
  const size = Math.max(reaches[0], ...(model.geom_rbound as Float64Array), gyration, 0.01);
  return Array.from(model.jnt_bodyid as Int32Array, (body, joint) => {
    const slides = model.jnt_type[joint] === slide;
    return {
      inertia: model.dof_M0[model.jnt_dofadr[joint]],
      load: GRAVITY * (slides ? masses[body] : moments[body]),
      strength: slides ? weight : weight * size,
    };
  });
}

export interface Gains {
  readonly kp: number;
  readonly kv: number;
  readonly armature: number;
}

/**
 * While its effort is at the limit, MuJoCo integrates a servo's damping explicitly. That is stable if
 * the joint's inertia is at least h kv, which a rotor of that armature ensures. With it, critical
 * damping is kv = 2 √(kp (I + h kv)), or kv = 2 (kp h + √(kp² h² + kp I)).
 */
export function gainsOf(joint: Joint, burden: Burden, settings: UrdfSettings, h: number): Gains {
  const { sag, span } = joint.type === "prismatic" ? SLIDING : TURNING;
  const { inertia, load, strength } = burden;
  const kp =
    gainOf(settings.kp, joint.name) ??
    Math.max(
      (load + joint.friction) / sag,
      Math.min(joint.effort, strength) / span,
      joint.damping / LAG,
    );
  const critical = 2 * (kp * h + Math.sqrt(kp * kp * h * h + kp * inertia));
  const kv = gainOf(settings.kv, joint.name) ?? Math.max(critical, kp * LAG);
  // The second term keeps the spring stable where the user has set little damping.
  return { kp, kv, armature: Math.max(h * kv, h * h * kp) };
}

export function servoOf({ source, name, type, range, effort }: Joint, { kp, kv }: Gains): Element {
  const reach = type === "prismatic" ? 1 : Math.PI;
  const [low, high] = range ?? [-reach, reach];
  const ctrlrange = [
    low > -ENDLESS ? low : Math.min(0, high) - reach,
    high < ENDLESS ? high : Math.max(0, low) + reach,
  ];
  const forcerange = Number.isFinite(effort) ? [-effort, effort] : undefined;
  return createElement("position", source, { name, joint: name, kp, kv, ctrlrange, forcerange });
}

export function motorOf({ source, name, effort }: Joint, { strength }: Burden): Element {
  const most = Number.isFinite(effort) ? effort : strength;
  return createElement("motor", source, { name, joint: name, ctrlrange: [-most, most] });
}
