/** Two scripted policies to measure others against. The first row that fits gives the order. */
import type { LocomotionInspection } from "../engine/inspection.js";
import type { Order } from "../orders.js";
import { ONE } from "../q16.js";
import type { BodySpec, Gait, LocomotionSpec } from "../spec.js";
import { meanSpeed } from "./observation.js";

export type Baseline = (spec: LocomotionSpec, world: LocomotionInspection) => Order;

type Row = [gait: Gait, cadence: number, power: number, lean: number, strideBias: number];

const SETTLING_TICKS = 23;
/** Above the height that counts as a fall, m. */
const LOW_MARGIN = 0.06;
const BRAKING: Row = ["brake", 25, 45, -12, 0];

function isShaky({ fall }: BodySpec, world: LocomotionInspection, share: number): boolean {
  if (!fall) return false;
  const isTilted = Math.abs(world.pitch) > (share * fall.pitch) / ONE;
  return isTilted || world.bodies[0].y < fall.low / ONE + LOW_MARGIN;
}

/** A change of gait within a stage comes with a quarter of a stride's shift. */
function orderOf(
  [gait, cadence, power, lean, stride_bias]: Row,
  world: LocomotionInspection,
): Order {
  const hasChanged = world.stages[world.stage].ticks > 0 && gait !== world.order.gait;
  return { gait, cadence, power, lean, stride_bias, phase_shift: hasChanged ? 25 : 0 };
}

function trotterRow(body: BodySpec, world: LocomotionInspection): Row {
  const { speed, start_cadence, cadence, power, stride_bias } = body.trot;
  if (world.stages[world.stage].ticks < SETTLING_TICKS) return ["crouch", 0, 40, 0, 0];
  if (isShaky(body, world, 0.6)) return BRAKING;
  if (2 * meanSpeed(world) < speed) return ["run", start_cadence, 90, 14, stride_bias];
  return ["run", cadence, power, 8, stride_bias];
}

export const trotter: Baseline = ({ stages }, world) =>
  orderOf(trotterRow(stages[world.stage], world), world);

export const plodder: Baseline = ({ stages }, world) =>
  orderOf(isShaky(stages[world.stage], world, 0.8) ? BRAKING : ["walk", 40, 55, 4, 0], world);
