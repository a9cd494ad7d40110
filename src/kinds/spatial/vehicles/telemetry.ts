import { fromAxisAngle, inverse, multiply, type Pose, rotate, X, Y } from "../vector.js";
import { clone } from "../world/plain.js";
import type { World } from "../world/world.js";
import {
  axleOf,
  hubOf,
  type Pedals,
  RPM,
  type VehicleSpec,
  type VehicleState,
  type Wear,
  type Wheel,
} from "./model.js";

/** Its pose is within the chassis, with the axle along X. */
export interface WheelTelemetry extends Readonly<Omit<Wheel, "roll" | "held">>, Pose {
  readonly attached: boolean;
}

/** The pedals are as they act: after rate limits and the stick's curve. */
export interface Telemetry extends Readonly<Pedals> {
  /** Forward, m/s. */
  readonly speed: number;
  readonly rpm: number;
  /** −1 is reverse, and 0 neutral. */
  readonly gear: number;
  /** Whether each is at work now. */
  readonly abs: boolean;
  readonly tractionControl: boolean;
  /** Front left, front right, rear left, rear right. */
  readonly wheels: WheelTelemetry[];
  readonly damage: Readonly<Wear>;
}

export function forwardSpeed({ bodies }: World, { body }: VehicleSpec): number {
  return rotate(inverse(bodies.pose(body).rotation), bodies.velocity(body))[2];
}

export function telemetryOf(world: World, spec: VehicleSpec, state: VehicleState): Telemetry {
  return {
    speed: forwardSpeed(world, spec),
    rpm: state.engineSpeed / RPM,
    gear: state.gear,
    ...state.pedals,
    abs: state.absActive,
    tractionControl: state.cut > 0,
    wheels: state.wheels.map(({ roll, held, ...wheel }, index) => ({
      ...wheel,
      position: hubOf(spec, index, Math.min(wheel.compression, axleOf(spec, index).travel)),
      rotation: multiply(fromAxisAngle(Y, wheel.steer), fromAxisAngle(X, roll)),
      attached: state.wear.wheels[index] < 1,
    })),
    damage: clone(state.wear),
  };
}
