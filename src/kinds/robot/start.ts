/** The state that a scene starts in, and how a seed varies it. */
import type { Path } from "../../core/problems.js";
import { Random } from "../../core/random.js";
import type { Findings } from "../../core/validate.js";
import type { Robot } from "./compile.js";
import type { Engine } from "./mujoco/engine.js";
import { disturb, normalised, shift } from "./noise.js";
import type { WrittenScene } from "./schema.js";
import { type Layout, put, type RobotState } from "./state.js";
import { type Joint, jointNames, type Structure } from "./structure.js";
import { find, namesIn } from "./task/names.js";
import type { Task } from "./task/task.js";
import { ExpressionFault } from "./task/vectors.js";

/** The most by which each degree of freedom of a joint varies. */
export interface Jitter {
  readonly joint: Joint;
  readonly position: readonly number[];
  readonly velocity: readonly number[];
}

/** The index, or −1 once the fault has been noted. */
function lookUp(
  what: string,
  name: string | number,
  names: string[],
  path: Path,
  findings: Findings,
): number {
  try {
    return find(what, { name }, names);
  } catch (error) {
    if (!(error instanceof ExpressionFault)) throw error;
    findings.error(path, error.message);
    return -1;
  }
}

/** The index of the keyframe to start in, or −1. */
export function keyframeOf(
  { keyframe }: WrittenScene,
  { keyframes }: Structure,
  findings: Findings,
): number {
  if (keyframe === undefined) return -1;
  return lookUp("keyframe", keyframe, namesIn(keyframes), ["keyframe"], findings);
}

/** The model's own start or its keyframe's, with the scene's pose, targets and parameters. */
export function firstState(
  { pose }: WrittenScene,
  { graph: { structure }, targets, parameters }: Task,
  keyframe: number,
  engine: Engine,
  layout: Layout,
  findings: Findings,
): number[] {
  const { mujoco, model, data } = engine;
  // A fraction first makes this an array of doubles, which its copies then stay.
  const state = Array.from({ length: layout.length }, () => 0.5).fill(0);
  mujoco.mj_resetDataKeyframe(model, data, keyframe);
  engine.store(state);
  for (const index of targets.keys()) state[layout.target_quat.first + 4 * index] = 1;
  put(state, layout.target_pos.first, data.mocap_pos);
  put(state, layout.target_quat.first, data.mocap_quat);
  for (const [index, { position, quaternion }] of targets.entries()) {
    if (position) put(state, layout.target_pos.first + 3 * index, position);
    if (quaternion) put(state, layout.target_quat.first + 4 * index, normalised(quaternion));
  }
  put(
    state,
    layout.parameters.first,
    parameters.map(({ value }) => value),
  );

  for (const [name, given] of Object.entries(pose)) {
    const joint =
      structure.joints[lookUp("joint", name, jointNames(structure), ["pose", name], findings)];
    if (!joint) continue;
    const values = [given].flat();
    const { first, count } = joint.qpos;
    // A free joint may be given its position alone.
    if (values.length !== count && !(joint.type === "free" && values.length === 3)) {
      findings.error(
        ["pose", name],
        `found ${values.length} numbers; a ${joint.type} joint has ${count}`,
      );
      continue;
    }
    const [low, high] = joint.range ?? [-Infinity, Infinity];
    if (values[0] < low || values[0] > high) {
      const unit = joint.type === "hinge" ? "rad" : "m";
      findings.warn(
        ["pose", name],
        `${values[0]} is outside the joint's limits, ${low} to ${high} ${unit}`,
      );
    }
    put(state, layout.qpos.first + first, values);
  }
  return state;
}

export function compileJitter(
  written: WrittenScene,
  structure: Structure,
  findings: Findings,
): Jitter[] {
  const names = jointNames(structure);
  return written.start_jitter.flatMap((entry, index) => {
    const path = ["start_jitter", index];
    const joints =
      entry.joints?.flatMap(
        (name, at) =>
          structure.joints[lookUp("joint", name, names, [...path, "joints", at], findings)] ?? [],
      ) ?? structure.joints.filter(({ type }) => type !== "free");
    return joints.map((joint) => {
      const spread = (key: "position" | "velocity"): number[] => {
        const given = entry[key];
        const { count } = joint.qvel;
        if (typeof given === "number") return Array(count).fill(given);
        if (given.length !== count) {
          findings.error(
            [...path, key],
            `found ${given.length} numbers; a ${joint.type} joint takes ${count}`,
          );
        }
        return given;
      };
      return { joint, position: spread("position"), velocity: spread("velocity") };
    });
  });
}

/** The default jitter: rad, m, and m/s or rad/s. A leg of 30 cm then ends within about 1 cm. */
const [TURN, SLIDE, SPEED] = [0.02, 0.005, 0.02];

/** For a batch that asks for varied starts where the scene declares none. */
function defaultJitter({ joints, actuators }: Structure): Jitter[] {
  return joints.map((joint, index) => {
    // The points of a flex slide too, with no limit or actuator, and a shift would strain it.
    const slides = joint.range || actuators.some((each) => each.joint === index);
    const position = {
      // Along the floor and about the upright, so that it sinks into nothing.
      free: [SLIDE, SLIDE, 0, 0, 0, TURN],
      ball: [TURN, TURN, TURN],
      hinge: [TURN],
      slide: [slides ? SLIDE : 0],
    }[joint.type];
    return { joint, position, velocity: position.map(() => SPEED) };
  });
}

/** Each draw is uniform. */
export function startOf(robot: Robot, seed: number, jitter?: boolean): RobotState {
  const { first, layout, task } = robot;
  if (jitter === false) return first;
  const isDeclared =
    robot.jitters.length > 0 || task.targets.some((target) => target.jitter.some(Boolean));
  const jitters = jitter && !isDeclared ? defaultJitter(task.graph.structure) : robot.jitters;
  const state = first.slice();
  const random = new Random(seed);
  const draw = (spread: readonly number[]) =>
    spread.map((most) => most * (2 * random.uniform() - 1));
  for (const { joint, position, velocity } of jitters)
    disturb(state, layout, joint, draw(position), draw(velocity));
  for (const [index, { jitter }] of task.targets.entries())
    shift(state, layout.target_pos.first + 3 * index, draw(jitter));
  return state;
}
