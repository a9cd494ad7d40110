/** Actuators: from controls, through any activation, to forces on the joints. */
import type { Range } from "../../structure.js";
import type { Activation, Actuator, Joint, Mechanism } from "../model/mechanism.js";
import {
  add,
  and,
  clamp,
  div,
  less,
  type Mask,
  mul,
  neg,
  select,
  sub,
  type Value,
} from "../tracer/arithmetic.js";
import { dot, normalised, turnOf, type Vector } from "./algebra.js";
import { exert } from "./forces.js";
import { lengthOf, type State, speedOf } from "./state.js";

export interface Actuation {
  /** For each actuator: its force before the gear, and by how much that falls as its speed rises. */
  readonly forces: Vector;
  readonly dampings: Vector;
  /** For each degree of freedom. */
  readonly jointForces: Vector;
  /** Of `act`. */
  readonly rates: Vector;
}

const within = (value: Value, range?: Range): Value => (range ? clamp(value, ...range) : value);

const isInside = (value: Value, range?: Range): Mask =>
  range ? and(less(range[0], value), less(value, range[1])) : true;

export const nextActivation = ({ step, range }: Activation, act: Value, rate: Value): Value =>
  within(add(act, mul(rate, step)), range);

/** On a ball joint it is the joint's turn about the gear's axis. */
export function actuatorLength(actuator: Actuator, state: State): Value {
  const { joint, weights } = actuator;
  if (joint?.type !== "ball") return lengthOf(actuator, state);
  return dot(weights, turnOf(normalised(state.qpos.slice(joint.qpos, joint.qpos + 4))));
}

/** The batch has clamped the controls. */
export function actuationOf({ actuators, joints, dofs }: Mechanism, state: State): Actuation {
  const rates: Value[] = [];
  const inputs = actuators.map(({ activation }, index) => {
    const control = state.ctrl[index];
    if (!activation) return control;
    const act = state.act[activation.index];
    const { timeConstant } = activation;
    const rate = timeConstant ? div(sub(control, act), timeConstant) : control;
    rates[activation.index] = rate;
    return activation.isEarly ? nextActivation(activation, act, rate) : act;
  });
  const unclamped: Value[] = dofs.map(() => 0);
  const forces = actuators.map((actuator, index) => {
    const terms = [1, actuatorLength(actuator, state), speedOf(actuator, state)];
    const force = add(mul(dot(actuator.gain, terms), inputs[index]), dot(actuator.bias, terms));
    const clamped = within(force, actuator.forceRange);
    exert(unclamped, actuator, clamped);
    return clamped;
  });
  const jointForces = [...unclamped];
  for (const { dof, forceRange } of joints) jointForces[dof] = within(unclamped[dof], forceRange);

  // A force that is at its limit no longer depends on the speed.
  const isFree = (joint?: Joint): Mask =>
    !joint || isInside(unclamped[joint.dof], joint.forceRange);
  const dampings = actuators.map(({ gain, bias, forceRange, joint }, index) => {
    const slope = add(mul(inputs[index], gain[2]), bias[2]);
    return select(and(isInside(forces[index], forceRange), isFree(joint)), neg(slope), 0);
  });
  return { forces, dampings, jointForces, rates };
}
