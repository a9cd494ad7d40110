/** What a vehicle keeps in a world, and what follows from its design once and for all. */
import { atan, tan } from "../../../core/math.js";
import type { Vec3 } from "../vector.js";
import type { Body, Collider, Handle } from "../world/handles.js";
import { type Axle, type Design, WHEEL_NAMES } from "./schema.js";

export type Vehicle = Handle<"vehicle">;

/** Radians per second in one rpm. */
export const RPM = Math.PI / 30;
const STANDARD_GRAVITY = 9.81;

export interface VehicleSpec extends Readonly<Design> {
  readonly body: Body;
  readonly collider: Collider;
}

export interface Pedals {
  throttle: number;
  brake: number;
  steer: number;
}

export interface Controls extends Pedals {
  handbrake: number;
  clutch: number;
  analog: boolean;
}

export interface Wheel {
  /** rad/s, and the angle that it has rolled. */
  spin: number;
  roll: number;
  /** To the left, rad. */
  steer: number;
  /** Of the suspension, m. */
  compression: number;
  /** N. 0 in the air. */
  load: number;
  slipRatio: number;
  slipAngle: number;
  /** 0 while it grips, and 1 in a full slide. */
  skid: number;
  /** The name of what it rolls on. Null in the air. */
  surface: string | null;
  /** The friction that a standing tyre keeps up, along and across the wheel, N. Absent at speed. */
  held?: readonly [along: number, across: number];
}

/** In the axes of the chassis. */
export interface Dent {
  readonly point: Vec3;
  /** Into the body, at unit length. */
  readonly direction: Vec3;
  readonly depth: number;
  readonly radius: number;
}

/** Each from 0 (undamaged) to 1. */
export interface Wear {
  engine: number;
  /** Signed: positive pulls to the right. */
  steering: number;
  /** At 1 a wheel or part is torn off. */
  wheels: number[];
  parts: number[];
  dents: Dent[];
  loose: { readonly name: string; readonly body: Body }[];
}

export interface VehicleState {
  input: Controls;
  /** The input after rate limits and the stick's curve. */
  pedals: Pedals;
  /** rad/s. */
  engineSpeed: number;
  gear: number;
  /** Seconds until the clutch closes. Below 0, minus the seconds since it did. */
  shifting: number;
  /** Into the gearbox in the last step, N·m. */
  clutchTorque: number;
  /** The share of the torque that traction control takes away. */
  cut: number;
  absActive: boolean;
  wheels: Wheel[];
  wear: Wear;
}

export function noWear({ damage }: Design): Wear {
  const parts = damage?.parts.map(() => 0) ?? [];
  return { engine: 0, steering: 0, wheels: [0, 0, 0, 0], parts, dents: [], loose: [] };
}

/** Rolling at `speed`, in the lowest gear that can. */
export function startingState(design: Design, speed: number, wear: Wear): VehicleState {
  const { engine, gearbox } = design;
  const speeds = gearbox.ratios.map(
    (ratio) => (ratio * gearbox.final_drive * speed) / design.rear.radius,
  );
  const fitting = speeds.findIndex((turning) => turning < 0.8 * engine.max_rpm * RPM);
  const gear = fitting < 0 ? speeds.length : fitting + 1;
  const still = { roll: 0, steer: 0, compression: 0, load: 0, slipRatio: 0, slipAngle: 0, skid: 0 };
  return {
    input: { throttle: 0, brake: 0, steer: 0, handbrake: 0, clutch: 0, analog: false },
    pedals: { throttle: 0, brake: 0, steer: 0 },
    engineSpeed: Math.max(engine.idle_rpm * RPM, speeds[gear - 1]),
    gear,
    shifting: 0,
    clutchTorque: 0,
    cut: 0,
    absActive: false,
    wheels: WHEEL_NAMES.map((_, index) => ({
      ...still,
      spin: speed / axleOf(design, index).radius,
      surface: null,
    })),
    wear,
  };
}

export const axleOf = (design: Design, wheel: number): Axle =>
  wheel < 2 ? design.front : design.rear;

/** The hub of a wheel at full compression, within the chassis. */
function mountOf(design: Design, wheel: number): Vec3 {
  const { track, mount, offset } = axleOf(design, wheel);
  return [wheel % 2 === 0 ? track / 2 : -track / 2, mount, offset];
}

export function hubOf(design: Design, wheel: number, compression: number): Vec3 {
  const [x, y, z] = mountOf(design, wheel);
  return [x, y - axleOf(design, wheel).travel + compression, z];
}

/** The principal moments of inertia of a solid box. */
export function inertiaOf({ mass, size: [x, y, z] }: Design): Vec3 {
  return [
    (mass * (y * y + z * z)) / 12,
    (mass * (x * x + z * z)) / 12,
    (mass * (x * x + y * y)) / 12,
  ];
}

/** One wheel's corner of the vehicle. */
export interface Corner {
  readonly axle: Axle;
  readonly mount: Vec3;
  /** The part of the vehicle's mass that this wheel carries at rest. */
  readonly mass: number;
  /** Its share of the engine's torque. */
  readonly share: number;
}

export interface Derived {
  readonly corners: readonly Corner[];
  readonly inertia: Vec3;
  readonly restLoad: number;
  /** Pacejka's B, for a slip that is 1 at the peak. */
  readonly stiffness: number;
}

/** Solves C·atan(B − E·(B − atan B)) = π/2, which is monotonic in B, by bisection. */
function stiffnessOf({ shape, curvature }: Design["tyres"]): number {
  const goal = tan(Math.PI / (2 * shape));
  let [low, high] = [0, 100];
  for (let round = 0; round < 50; round++) {
    const middle = (low + high) / 2;
    if (middle - curvature * (middle - atan(middle)) < goal) low = middle;
    else high = middle;
  }
  return low;
}

const derived = new WeakMap<Design, Derived>();

export function derive(design: Design): Derived {
  const known = derived.get(design);
  if (known) return known;
  const { front, rear, mass, drive } = design;
  const onFront = (design.center_of_mass[2] - rear.offset) / (front.offset - rear.offset);
  const corners = WHEEL_NAMES.map((_, wheel) => ({
    axle: axleOf(design, wheel),
    mount: mountOf(design, wheel),
    mass: (mass * (wheel < 2 ? onFront : 1 - onFront)) / 2,
    share: (wheel < 2 ? drive.front_share : 1 - drive.front_share) / 2,
  }));
  const restLoad = (mass * STANDARD_GRAVITY) / 4;
  const stiffness = stiffnessOf(design.tyres);
  const made = { corners, inertia: inertiaOf(design), restLoad, stiffness };
  derived.set(design, made);
  return made;
}
