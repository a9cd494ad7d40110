/**
 * How to plan for a robot whose scene does not say. The figures were chosen on public models: a
 * cart-pole, a pusher, a cheetah, an ant, two arms and a quadruped.
 */
import { clamp } from "../../core/math.js";
import type { PlannerAdvice, Scene } from "../../core/scene.js";
import type { Structure } from "./structure.js";

/** `action` is in seconds, `horizon` in actions, and `noise` a factor on the planners' own. */
const STYLES = {
  /** Forces and velocities: the whole range is of use, and the effect builds up slowly. */
  motors: { action: 0.05, horizon: 20, noise: 1, tail: "repeat" },
  /** A servo reaches its target within a few actions, and keeps it until it is told otherwise. */
  arm: { action: 0.1, horizon: 5, noise: 0.2, tail: "repeat" },
  /** Plans that drift from the standing pose end in a crouch or a fall, so each new step starts there. */
  legs: { action: 0.04, horizon: 10, noise: 0.1, tail: "neutral" },
};

/**
 * By engine. `time` is the microseconds to spend on a simulated second, by `Structure.stepCost`.
 * `overhead` is what the task and the planner add to a time step, which counts where physics is cheap.
 */
const BUDGETS = {
  mujoco: { time: 700_000, overhead: 0, maxWalkers: 16, maxRounds: 4 },
  compiled: { time: 330_000, overhead: 0.1, maxWalkers: 64, maxRounds: 16 },
};
/** With half of this, a quadruped falls. */
const [MIN_WALKERS, MIN_ROUNDS] = [16, 2];
/** Two threads then share a round in whole vectors. */
const WALKER_GROUP = 8;
const WALKERS_TO_ROUNDS = 4;

type Engine = keyof typeof BUDGETS;

/** Spreads the futures that a decision can afford over walkers and rounds, which grow together. */
function searchFor(engine: Engine, structure: Structure, horizon: number, givenWalkers?: number) {
  const { time, overhead, maxWalkers, maxRounds } = BUDGETS[engine];
  // A decision covers one action, and each of its futures `horizon` of them.
  const futures = (time * structure.timestep) / (horizon * (structure.stepCost + overhead));
  const groups = Math.round(Math.sqrt(WALKERS_TO_ROUNDS * futures) / WALKER_GROUP);
  const walkers = givenWalkers ?? clamp(WALKER_GROUP * groups, MIN_WALKERS, maxWalkers);
  const rounds = clamp(Math.round(futures / walkers), MIN_ROUNDS, maxRounds);
  return { walkers, search_iterations: rounds, discount: 1 };
}

function styleOf({ controls, joints, bodies, actuators }: Structure): keyof typeof STYLES {
  if (controls.filter(({ servo }) => servo).length <= controls.length / 2) return "motors";
  const rootOf = (joint: number): number => bodies[joints[joint].body].root;
  const driven = new Set(
    actuators.flatMap(({ joint }) => (joint === undefined ? [] : rootOf(joint))),
  );
  return joints.some(({ type }, joint) => type === "free" && driven.has(rootOf(joint)))
    ? "legs"
    : "arm";
}

/** What the scene itself recommends comes first. With nothing to earn or avoid, there is nothing to plan. */
export function adviceFor(
  written: PlannerAdvice,
  structure: Structure,
  engine: Engine,
  dt: number,
  hasTask: boolean,
): Required<Pick<Scene, "planner" | "actionFrames" | "noiseScale">> {
  const style = STYLES[styleOf(structure)];
  const given = written.settings as Partial<Record<string, number>>;
  const { frames = clamp(Math.round(style.action / dt), 1, 60), horizon = style.horizon } = given;
  const id = written.id ?? (hasTask ? "spline" : "none");
  const budget =
    ["spline", "fmc-warm"].includes(id) && searchFor(engine, structure, horizon, given.walkers);
  return {
    planner: {
      id,
      settings: { frames, horizon, tail: style.tail, ...budget, ...written.settings },
    },
    actionFrames: frames,
    noiseScale: Number(given.spline_sigma ?? given.warm_sigma) || style.noise,
  };
}
