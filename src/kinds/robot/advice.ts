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

/** Microseconds of physics to spend on a simulated second, by `Structure.stepCost`. */
const BUDGET = 700_000;
const WALKERS = 16;
const [MIN_ROUNDS, MAX_ROUNDS] = [2, 4];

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
  dt: number,
  hasTask: boolean,
): Required<Pick<Scene, "planner" | "actionFrames" | "noiseScale">> {
  const style = STYLES[styleOf(structure)];
  const given = written.settings as Partial<Record<string, number>>;
  const { frames = clamp(Math.round(style.action / dt), 1, 60), horizon = style.horizon } = given;
  const id = written.id ?? (hasTask ? "spline" : "none");
  // A decision covers one action, and each of its futures `horizon` of them.
  const futures = (BUDGET * structure.timestep) / (horizon * structure.stepCost);
  const rounds = clamp(Math.round(futures / (given.walkers ?? WALKERS)), MIN_ROUNDS, MAX_ROUNDS);
  const budget = ["spline", "fmc-warm"].includes(id) && {
    walkers: WALKERS,
    search_iterations: rounds,
    discount: 1,
  };
  return {
    planner: {
      id,
      settings: { frames, horizon, tail: style.tail, ...budget, ...written.settings },
    },
    actionFrames: frames,
    noiseScale: Number(given.spline_sigma ?? given.warm_sigma) || style.noise,
  };
}
