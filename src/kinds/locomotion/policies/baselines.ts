/** Two scripted policies to measure others against. */
import type { LocomotionInspection } from "../engine/inspection.js";
import type { Order } from "../orders.js";
import { ONE } from "../q16.js";
import type { BodySpec, Gait, LocomotionSpec } from "../spec.js";
import { meanSpeed } from "./observation.js";

export type Baseline = (spec: LocomotionSpec, world: LocomotionInspection) => Order;

type Command = [gait: Gait, cadence: number, power: number, lean: number, strideBias: number];

const SETTLING_TICKS = 23;
/** Above the height that counts as a fall, m. */
const LOW_MARGIN = 0.06;
const BRAKING: Command = ["brake", 25, 45, -12, 0];

function isNearFall({ fall }: BodySpec, world: LocomotionInspection, fraction: number): boolean {
  if (!fall) return false;
  const isTilted = Math.abs(world.pitch) > (fraction * fall.pitch) / ONE;
  return isTilted || world.bodies[0].y < fall.low / ONE + LOW_MARGIN;
}

/** A change of gait within a stage comes with a quarter of a stride's shift. */
function orderOf(
  [gait, cadence, power, lean, stride_bias]: Command,
  world: LocomotionInspection,
): Order {
  const hasChanged = world.stages[world.stage].ticks > 0 && gait !== world.order.gait;
  return { gait, cadence, power, lean, stride_bias, phase_shift: hasChanged ? 25 : 0 };
}

function trotterCommand(body: BodySpec, world: LocomotionInspection): Command {
  const { speed, start_cadence, cadence, power, stride_bias } = body.trot;
  if (world.stages[world.stage].ticks < SETTLING_TICKS) return ["crouch", 0, 40, 0, 0];
  if (isNearFall(body, world, 0.6)) return BRAKING;
  if (2 * meanSpeed(world) < speed) return ["run", start_cadence, 90, 14, stride_bias];
  return ["run", cadence, power, 8, stride_bias];
}

export const trotter: Baseline = ({ stages }, world) =>
  orderOf(trotterCommand(stages[world.stage], world), world);

export const plodder: Baseline = ({ stages }, world) =>
  orderOf(isNearFall(stages[world.stage], world, 0.8) ? BRAKING : ["walk", 40, 55, 4, 0], world);
