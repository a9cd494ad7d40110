/** What a policy is told at the start of a turn: metres and degrees, and nothing of the seed or the gaits' tables. */
import { isOver, type LocomotionInspection } from "../engine/inspection.js";
import { strideHertz } from "../orders.js";
import { ONE, toDegrees } from "../q16.js";
import {
  bestScore,
  GAITS,
  LINE,
  type LocomotionSpec,
  longestGame,
  TICK_RATE,
  TURN_TICKS,
} from "../spec.js";

/** What the world does not keep of the last order. */
export interface Memory {
  source: "llm" | "scripted" | "fallback";
  repaired: number;
  notes: string;
}

export const NO_MEMORY: Readonly<Memory> = { source: "scripted", repaired: 0, notes: "" };

const RULES =
  "Answer with one JSON object: gait, cadence 0..100, power 0..100, lean, stride_bias and " +
  "phase_shift -50..50, and optionally say and notes. It holds for 1.5 s. Distance scores; " +
  "torque costs; a fall ends the stage.";

/** Adding 0 turns −0 into 0, as JSON would. */
export const round = (value: number, decimals: 2 | 3 = 2): number =>
  Number(value.toFixed(decimals)) + 0;

const degrees = (radians: number): number => round(toDegrees(radians));

/** Over the scored ticks of the last turn, m/s. */
export function meanSpeed({ turn }: LocomotionInspection): number {
  return turn.ticks > 0 ? (turn.distance * TICK_RATE) / turn.ticks : 0;
}

function observeBody(spec: LocomotionSpec, world: LocomotionInspection) {
  const { links, joints } = spec.stages[world.stage];
  const [torso] = world.bodies;
  return {
    torso: {
      height_m: round(torso.y),
      pitch_deg: degrees(world.pitch),
      vx_m_s: round(torso.vx),
      vy_m_s: round(torso.vy),
      spin_dps: degrees(torso.omega),
    },
    joints_detail: world.joints.map(({ angle, rate, effort }, index) => ({
      name: joints[index].name,
      angle_deg: degrees(angle),
      rate_dps: degrees(rate),
      limit_deg: [degrees(joints[index].low / ONE), degrees(joints[index].high / ONE)],
      torque_pct: effort,
      saturated: effort === 100,
    })),
    feet: links.flatMap(({ name, isFoot }, link) => {
      const { near, far } = world.grounded[link];
      const { x, vx } = world.bodies[link];
      const foot = { name, on_ground: near || far, x_m: round(x), slip_m_s: round(Math.abs(vx)) };
      return isFoot ? [foot] : [];
    }),
  };
}

function observeLastTurn(world: LocomotionInspection, { repaired, notes }: Memory) {
  const { turn } = world;
  return {
    distance_m: round(turn.distance),
    mean_vx_m_s: round(meanSpeed(world)),
    strides: round(turn.strides),
    peak_torque_pct: turn.peakEffort,
    saturated_ticks: turn.saturatedTicks,
    airborne_ticks: turn.airborneTicks,
    fell: turn.fell,
    return_delta: round(turn.return, 3),
    repaired,
    notes,
  };
}

export function observeTurn(spec: LocomotionSpec, world: LocomotionInspection, memory = NO_MEMORY) {
  const body = spec.stages[world.stage];
  const stage = world.stages[world.stage];
  const ticksLeft = isOver(stage) ? 0 : spec.stageTicks - stage.ticks;
  return {
    you: "Alpha",
    turn: Math.floor(world.frame / TURN_TICKS) + 1,
    of: Math.ceil(longestGame(spec) / TURN_TICKS),
    tick: world.frame,
    gaits: [...GAITS],
    rules: RULES,
    stage: {
      index: world.stage,
      of: spec.stages.length,
      morph: body.name,
      tick: stage.ticks,
      of_ticks: spec.stageTicks,
      turns_left: Math.ceil(ticksLeft / TURN_TICKS),
      terminates_on_fall: body.fall !== undefined,
      points_per_metre: round(body.pointsPerMetre / ONE, 3),
      upright_points_per_second: round((body.uprightRate * TICK_RATE) / 1e6, 3),
    },
    track: {
      length_m: LINE,
      x_m: round(world.bodies[0].x),
      best_x_m: round(stage.bestX),
      to_line_m: round(Math.max(0, LINE - world.bodies[0].x)),
    },
    body: observeBody(spec, world),
    gait_now: {
      ...world.order,
      stride_hz: round(strideHertz(world.order.cadence)),
      cycle_pct: round(100 * world.cycle),
      source: memory.source,
    },
    ladder: world.stages.map((each) => ({
      morph: each.body,
      outcome: each.outcome,
      ...(isOver(each) && { distance_m: round(each.distance), return: round(each.return, 3) }),
    })),
    totals: {
      return: round(world.metrics.return, 3),
      par: spec.par,
      max: round(bestScore(spec), 3),
    },
    last_turn: world.frame === 0 ? null : observeLastTurn(world, memory),
  };
}

export type TurnObservation = ReturnType<typeof observeTurn>;
