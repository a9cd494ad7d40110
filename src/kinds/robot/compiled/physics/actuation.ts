/** Actuators: from controls, through any activation, to forces on the joints. */
import type { Range } from "../../structure.js";
import type { Activation, Actuator, Joint, Mechanism, Row } from "../model/mechanism.js";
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
import { combine, dot, normalised, turnOf, type Vector } from "./algebra.js";
import { exert } from "./forces.js";
import { attached, type Kinematics } from "./kinematics.js";
import { rowAt } from "./rows.js";
import { lengthOf, type State, speedOf } from "./state.js";

export interface Actuation {
  /** For each actuator: its moments on the joints, its force before the gear, and by how much that falls as its speed rises. */
  readonly rows: readonly Row[];
  readonly forces: Vector;
  readonly dampings: Vector;
  /** For each degree of freedom. */
  readonly jointForces: Vector;
  /** Of `act`. */
  readonly rates: Vector;
}

const limited = (value: Value, range?: Range): Value => (range ? clamp(value, ...range) : value);

const isInside = (value: Value, range?: Range): Mask =>
  range ? and(less(range[0], value), less(value, range[1])) : true;

export const nextActivation = ({ step, range }: Activation, act: Value, rate: Value): Value =>
  limited(add(act, mul(rate, step)), range);

/** On a ball joint it is the joint's turn about the gear's axis. */
export function actuatorLength(actuator: Actuator, state: State): Value {
  const { joint, weights } = actuator;
  if (joint?.type !== "ball") return lengthOf(actuator, state);
  return dot(weights, turnOf(normalised(state.qpos.slice(joint.qpos, joint.qpos + 4))));
}

function rowOf(mechanism: Mechanism, kinematics: Kinematics, actuator: Actuator): Row {
  const { site, weights } = actuator;
  if (!site) return actuator;
  const { position, rotation } = attached(kinematics.frames[site.body], site);
  const [linear, angular] = [0, 3].map((first) => combine(rotation, weights.slice(first)));
  return rowAt(mechanism, kinematics, site.body, position, { linear, angular });
}

/** The batch has clamped the controls. */
export function actuationOf(mechanism: Mechanism, kinematics: Kinematics, state: State): Actuation {
  const { actuators, joints, dofs } = mechanism;
  const rows = actuators.map((actuator) => rowOf(mechanism, kinematics, actuator));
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
    const terms = [1, actuatorLength(actuator, state), speedOf(rows[index], state)];
    const force = add(mul(dot(actuator.gain, terms), inputs[index]), dot(actuator.bias, terms));
    const clamped = limited(force, actuator.forceRange);
    exert(unclamped, rows[index], clamped);
    return clamped;
  });
  const jointForces = [...unclamped];
  for (const { dof, forceRange } of joints) jointForces[dof] = limited(unclamped[dof], forceRange);

  // A force that is at its limit no longer depends on the speed.
  const isFree = (joint?: Joint): Mask =>
    !joint || isInside(unclamped[joint.dof], joint.forceRange);
  const dampings = actuators.map(({ gain, bias, forceRange, joint }, index) => {
    const slope = add(mul(inputs[index], gain[2]), bias[2]);
    return select(and(isInside(forces[index], forceRange), isFree(joint)), neg(slope), 0);
  });
  return { rows, forces, dampings, jointForces, rates };
}
