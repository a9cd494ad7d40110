import type { Inspection } from "../../../core/batch.js";
import type { Fields } from "../../../core/plugin.js";
import type { Order } from "../orders.js";
import { ONE, wrap } from "../q16.js";
import { GAITS, type LocomotionSpec, OUTCOMES } from "../spec.js";

/** `distance` and `return` are sums over the stages; `won` is 1 once all have ended at par or better. */
export const METRICS = ["distance", "return", "falls", "lines", "won"] as const;

export interface StageState {
  body: string;
  outcome: "pending" | "running" | "lined" | "fell" | "ran";
  /** How it fell, or else empty. */
  fall: "" | "low" | "high" | "pitched";
  distance: number;
  return: number;
  /** Scored ticks. */
  ticks: number;
  turns: number;
  uprightTicks: number;
  /** Ticks in which a joint gave all the torque that it was allowed. */
  saturatedTicks: number;
  /** In points. */
  controlCost: number;
  bestX: number;
  peakSpeed: number;
  strides: number;
}

/** In SI units and radians. All but `stages` and `metrics` describe the present stage. */
export interface LocomotionInspection extends Inspection {
  /** The torso, then the limbs. */
  bodies: { x: number; y: number; vx: number; vy: number; angle: number; omega: number }[];
  /** For each link, whether each end is on the ground. */
  grounded: { near: boolean; far: boolean }[];
  /** `torque` is that of the last tick's first substep, and `effort` its percentage of `cap`. */
  joints: { angle: number; rate: number; torque: number; cap: number; effort: number }[];
  /** On the tick that hands over to a new stage, the torques of the body before; else empty. */
  partingTorques: number[];
  pitch: number;
  /** An index into `stages`. */
  stage: number;
  stages: StageState[];
  /** Whether a link has left the track's range, which ends the world. */
  fault: boolean;
  order: Order;
  /** How far the stride has come, from 0 to 1. */
  cycle: number;
  /** Over the scored ticks of this turn. On a turn's boundary, those of the turn before. */
  turn: {
    ticks: number;
    distance: number;
    strides: number;
    peakEffort: number;
    saturatedTicks: number;
    airborneTicks: number;
    fell: boolean;
    return: number;
  };
  /** The fields of each extension. */
  parts: { kind: string; state: Fields }[];
}

function inspectStage(body: string, stage: Fields, isBegun: boolean): StageState {
  const code = OUTCOMES[stage.outcome];
  const hasFallen = code !== "open" && code !== "lined" && code !== "ran";
  const unfinished = isBegun ? "running" : "pending";
  return {
    body,
    outcome: hasFallen ? "fell" : code === "open" ? unfinished : code,
    fall: hasFallen ? code : "",
    distance: stage.distance / ONE,
    return: stage.score / 1e6,
    ticks: stage.tick,
    turns: stage.turns,
    uprightTicks: stage.uprightTicks,
    saturatedTicks: stage.saturatedTicks,
    controlCost: Math.floor(stage.effort / 64) / 1e6,
    bestX: stage.bestX / ONE,
    peakSpeed: stage.peakSpeed / ONE,
    strides: stage.strides,
  };
}

export function isOver({ outcome }: StageState): boolean {
  return outcome !== "pending" && outcome !== "running";
}

/** `read` gives the records of one block of the world's row. */
export function inspectWorld(
  spec: LocomotionSpec,
  read: (block: string) => Fields[],
): LocomotionInspection {
  const [world] = read("world");
  const records = spec.stages.map((_, index) => read(`stage${index}`)[0]);
  const stages = records.map((record, i) =>
    inspectStage(spec.stages[i].name, record, i <= world.stage),
  );
  const { gait, cadence, power, lean, strideBias, phaseShift, cycle } = records[world.stage];
  const body = spec.stages[world.stage];
  const links = read(`links${world.stage}`);
  const isNew = world.stage > 0 && stages[world.stage].ticks === 0;
  const parting = isNew ? read(`joints${world.stage - 1}`) : [];
  const score = records.reduce((sum, record) => sum + record.score, 0) / 1e6;
  return {
    frame: world.frame,
    terminal: world.terminal === 1,
    bodies: links.map(({ x, y, vx, vy, angle, omega }) => ({
      x: x / ONE,
      y: y / ONE,
      vx: vx / ONE,
      vy: vy / ONE,
      angle: angle / ONE,
      omega: omega / ONE,
    })),
    metrics: {
      distance: stages.reduce((sum, { distance }) => sum + distance, 0),
      return: score,
      falls: stages.filter(({ outcome }) => outcome === "fell").length,
      lines: stages.filter(({ outcome }) => outcome === "lined").length,
      won: Number(stages.every(isOver) && score >= spec.par),
    },
    grounded: links.map(({ grounded }) => ({ near: (grounded & 1) > 0, far: (grounded & 2) > 0 })),
    joints: read(`joints${world.stage}`).map(({ torque, cap, effort }, joint) => {
      const { parent, mount } = body.joints[joint];
      return {
        angle: wrap(links[joint + 1].angle - links[parent].angle - mount) / ONE,
        rate: (links[joint + 1].omega - links[parent].omega) / ONE,
        torque: torque / ONE,
        cap: cap / ONE,
        effort,
      };
    }),
    partingTorques: parting.map(({ torque }) => torque / ONE),
    pitch: wrap(links[0].angle - body.rootAngle) / ONE,
    stage: world.stage,
    stages,
    fault: world.fault === 1,
    order: {
      gait: GAITS[gait],
      cadence,
      power,
      lean,
      stride_bias: strideBias,
      phase_shift: phaseShift,
    },
    cycle: cycle / 1e6,
    turn: {
      ticks: world.turnTicks,
      distance: world.turnDistance / ONE,
      strides: world.turnPhase / 1e6,
      peakEffort: world.turnPeakEffort,
      saturatedTicks: world.turnSaturatedTicks,
      airborneTicks: world.turnAirborneTicks,
      fell: world.turnFalls > 0,
      return: world.turnScore / 1e6,
    },
    parts: spec.extensions.map(({ kind }, i) => ({ kind, state: read(`extension${i}`)[0] })),
  };
}
