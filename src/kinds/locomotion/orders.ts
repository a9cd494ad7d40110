/** Gait orders, and their form as an action. */
import type { Channel } from "../../core/scene.js";
import { GAITS, type Gait } from "./spec.js";

export interface Order {
  gait: Gait;
  /** 0 to 100: from 0.8 to 4 strides a second. */
  cadence: number;
  /** 0 to 100: scales the swing, and the torque from 40% up. */
  power: number;
  /** These three run from −50 to 50. */
  lean: number;
  stride_bias: number;
  /** Hundredths of a stride, for as long as the order lasts. */
  phase_shift: number;
}

/** What a stage does until its first order. */
export const FIRST_ORDER: Readonly<Order> = {
  gait: "walk",
  cadence: 50,
  power: 60,
  lean: 0,
  stride_bias: 0,
  phase_shift: 0,
};

export const ORDER_NUMBERS = [
  { name: "cadence", low: 0, high: 100 },
  { name: "power", low: 0, high: 100 },
  { name: "lean", low: -50, high: 50 },
  { name: "stride_bias", low: -50, high: 50 },
  { name: "phase_shift", low: -50, high: 50 },
] as const;

export const ORDER_CHANNELS: readonly Channel[] = [
  { name: "gait", low: 0, high: GAITS.length - 1 },
  ...ORDER_NUMBERS,
];

export function orderAction(order: Order): Float32Array {
  return Float32Array.of(
    GAITS.indexOf(order.gait),
    ...ORDER_NUMBERS.map(({ name }) => order[name]),
  );
}

export function strideHertz(cadence: number): number {
  return (800 + 32 * cadence) / 1000;
}
