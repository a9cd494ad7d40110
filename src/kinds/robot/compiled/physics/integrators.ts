/** One time step, by MuJoCo's integrators (its documentation, "Numerical integration"). */
import type { Mechanism, Row } from "../model/mechanism.js";
import { add, mul, type Value } from "../tracer/arithmetic.js";
import { routine, valuesOf, variable, write } from "../tracer/control.js";
import { nextActivation } from "./actuation.js";
import {
  along,
  combine,
  cross,
  minus,
  norm,
  normalised,
  plus,
  product,
  project,
  quaternionAbout,
  scaled,
  unit,
  type Vector,
} from "./algebra.js";
import { type Dynamics, dynamicsOf } from "./dynamics.js";
import { power, spread } from "./inertia.js";
import { type Matrix, solve } from "./matrix.js";
import { isHeavilyDamped } from "./precision.js";
import { MOTION, type Motion, type State } from "./state.js";

export interface Step extends Motion {
  readonly contactCount: Value;
}

/** A ball or free joint turns about its own axes, and keeps its quaternion of unit length. */
function travelled({ joints }: Mechanism, qpos: Vector, qvel: Vector, time: number): Vector {
  return joints.flatMap((joint) => {
    const straight = { hinge: 1, slide: 1, free: 3, ball: 0 }[joint.type];
    const [position, velocity] = [qpos.slice(joint.qpos), qvel.slice(joint.dof)];
    const moved = along(position.slice(0, straight), velocity, time);
    if (straight === 1) return moved;
    const spin = velocity.slice(straight, straight + 3);
    const turn = quaternionAbout(unit(spin), mul(norm(spin), time));
    return [...moved, ...product(normalised(position.slice(straight, straight + 4)), turn)];
  });
}

const activated = ({ actuators }: Mechanism, act: Vector, rates: Vector): Vector =>
  actuators.flatMap(({ activation }) =>
    activation ? [nextActivation(activation, act[activation.index], rates[activation.index])] : [],
  );

/**
 * For a free body with no joints below it, `implicitfast` takes the gyroscopic force implicitly too. That
 * force is ω × (ω × h) with the torque ω × I ω, so a turn about e adds e × (ω × h) + ω × (e × h) to the
 * one, and e × I ω + ω × I e to the other.
 */
function addGyroscopic(damping: Value[][], { joints, dofs }: Mechanism, dynamics: Dynamics): void {
  for (const { type, dof: first } of joints) {
    if (type !== "free" || dofs[first + 6]?.chain.includes(first)) continue;
    const { body } = dofs[first];
    const { moment, tensor } = dynamics.composites[body];
    const spin = dynamics.movements[body].velocity.angular;
    const axes = dynamics.kinematics.axes.slice(first, first + 6);
    for (let j = 3; j < 6; j++) {
      const e = axes[j].angular;
      const change = {
        linear: plus(cross(e, cross(spin, moment)), cross(spin, cross(e, moment))),
        angular: plus(cross(e, project(tensor, spin)), cross(spin, project(tensor, e))),
      };
      for (const [i, axis] of axes.entries())
        damping[first + i][first + j] = add(damping[first + i][first + j], power(axis, change));
    }
  }
}

/** B: by how much the forces fall as the velocities rise, for those that the integrator takes implicitly. */
function dampingOf(mechanism: Mechanism, dynamics: Dynamics): Matrix {
  const { integrator, dampsImplicitly, dofs, tendons } = mechanism;
  const { actuation, drags } = dynamics;
  const dampers = (all: typeof tendons) => all.map((each): [Row, Value] => [each, each.damping]);
  if (integrator === "Euler") return spread(mechanism, dampers(dampsImplicitly ? dofs : []));
  const damping = spread(mechanism, [
    ...dampers([...dofs, ...tendons]),
    ...actuation.rows.map((row, i): [Row, Value] => [row, actuation.dampings[i]]),
    ...drags.map(({ row, damping }): [Row, Value] => [row, damping]),
  ]).map((row) => [...row]);
  addGyroscopic(damping, mechanism, dynamics);
  return damping;
}

/**
 * Euler and implicitfast: the velocity first, and the position from the new velocity. Damping acts on the
 * new velocity, so (M + h B) a′ = M a, that is a′ = a − (M + h B)⁻¹ h B a. The second form is less
 * work, but cancels where damping is heavy.
 */
function semiImplicit(mechanism: Mechanism, state: State): Step {
  const { timestep } = mechanism;
  const dynamics = dynamicsOf(mechanism, state, () => undefined);
  const { mass, qacc, actuation, contactCount } = dynamics;
  const damping = dampingOf(mechanism, dynamics).map((row) => scaled(row, timestep));
  const damped = mass.map((row, i) => plus(row, damping[i]));
  const rate = isHeavilyDamped(mechanism)
    ? solve(damped, project(mass, qacc))
    : minus(qacc, solve(damped, project(damping, qacc)));
  const qvel = along(state.qvel, rate, timestep);
  const qpos = travelled(mechanism, state.qpos, qvel, timestep);
  const act = activated(mechanism, state.act, actuation.rates);
  return { qpos, qvel, act, qacc_warmstart: qacc, contactCount };
}

/**
 * Turns about different axes do not add. After a turn u from the start, a spin ω changes u at the rate
 * ω + u × ω / 2 + u × (u × ω) / 12 (Munthe-Kaas, "Runge–Kutta methods on Lie groups", 1998).
 */
function travelRates({ joints }: Mechanism, travel: Vector, qvel: Vector): Vector {
  const rates = [...qvel];
  for (const { type, dof } of joints) {
    if (type !== "ball" && type !== "free") continue;
    const first = type === "free" ? dof + 3 : dof;
    const [turn, spin] = [travel, qvel].map((each) => each.slice(first, first + 3));
    const lead = cross(turn, spin);
    rates.splice(first, 3, ...combine([spin, lead, cross(turn, lead)], [1, 1 / 2, 1 / 12]));
  }
  return rates;
}

/** The classical method: slopes at the start, twice in the middle and at the end, each from the one before. */
function rungeKutta(mechanism: Mechanism, state: State): Step {
  const { timestep } = mechanism;
  const cells = MOTION.map((field) => state[field].map(() => variable()));
  const forward = routine(() => {
    const [qpos, qvel, act, qacc_warmstart] = cells.map(valuesOf);
    const there = { ...state, qpos, qvel, act, qacc_warmstart };
    const { qacc, actuation, contactCount } = dynamicsOf(mechanism, there, () => undefined);
    return { qacc, rates: actuation.rates, contactCount };
  });
  const slopeAt = (motion: Motion, travel: Vector) => {
    for (const [i, field] of MOTION.entries()) write(cells[i], motion[field], "reset");
    return { qvel: travelRates(mechanism, travel, motion.qvel), ...forward() };
  };
  const slopes = [slopeAt(state, scaled(state.qvel, 0))];
  for (const share of [0.5, 0.5, 1]) {
    const { qvel, qacc, rates } = slopes[slopes.length - 1];
    const time = share * timestep;
    slopes.push(
      slopeAt(
        {
          qpos: travelled(mechanism, state.qpos, qvel, time),
          qvel: along(state.qvel, qacc, time),
          act: along(state.act, rates, time),
          qacc_warmstart: qacc,
        },
        scaled(qvel, time),
      ),
    );
  }
  const mean = (of: "qvel" | "qacc" | "rates"): Vector =>
    combine(
      slopes.map((slope) => slope[of]),
      [1 / 6, 1 / 3, 1 / 3, 1 / 6],
    );
  return {
    qpos: travelled(mechanism, state.qpos, mean("qvel"), timestep),
    qvel: along(state.qvel, mean("qacc"), timestep),
    act: activated(mechanism, state.act, mean("rates")),
    qacc_warmstart: slopes[3].qacc,
    contactCount: slopes[3].contactCount,
  };
}

export const stepOf = (mechanism: Mechanism, state: State): Step =>
  (mechanism.integrator === "RK4" ? rungeKutta : semiImplicit)(mechanism, state);
