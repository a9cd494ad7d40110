/** The actuators of controlled bodies, and their action channels. */
import { clamp, hypot } from "../../../core/math.js";
import { MAX_FLOAT32 } from "../../../core/numbers.js";
import type { LoadedPlugin } from "../../../core/plugin.js";
import { nearestName, type Path, show } from "../../../core/problems.js";
import type { Channel } from "../../../core/scene.js";
import { compilePart } from "../../../core/scene-fields.js";
import type { Findings } from "../../../core/validate.js";
import {
  BUILT_IN_ACTUATORS,
  type BuiltInActuator,
  type WrittenActuator,
} from "../schema/actuator.js";
import { MAX_CHANNELS } from "../schema/shapes.js";
import type { ActuatorSpec, Vec, VehicleSpec } from "../spec.js";
import type { ResolvedBody } from "./inherit.js";

export const DEFAULT_ACTUATOR: WrittenActuator = { kind: "vector" };

const signed = (name: string): Channel => ({ name, low: -1, high: 1 });
const forward = (name: string): Channel => ({ name, low: 0, high: 1 });

export function isBuiltIn(actuator: WrittenActuator): actuator is BuiltInActuator {
  return BUILT_IN_ACTUATORS.some((kind) => kind === actuator.kind);
}

/** Before any multiplier. */
export function channelsOf(actuator: BuiltInActuator): Channel[] {
  switch (actuator.kind) {
    case "vector":
      return [forward("thrust"), signed("torque")];
    case "holonomic":
      return [signed("force_x"), signed("force_y"), signed("torque")];
    case "kart":
      return [signed("throttle"), signed("steering"), forward("brake")];
    case "thrusters":
      return actuator.thrusters.map(({ reversible }, i) =>
        (reversible ? signed : forward)(`thruster_${i}`),
      );
  }
}

function unitVector([x, y]: Vec, path: Path, findings: Findings): Vec {
  // Scaled first, since the square of a tiny component is zero.
  const largest = Math.max(Math.abs(x), Math.abs(y));
  if (largest === 0) findings.error(path, "found [0, 0]; expected a direction that is not zero");
  const length = hypot(x / largest, y / largest);
  return [x / largest / length, y / largest / length];
}

function compileBuiltIn(
  actuator: BuiltInActuator,
  body: ResolvedBody,
  findings: Findings,
): ActuatorSpec {
  switch (actuator.kind) {
    case "kart":
      return {
        kind: "kart",
        thrust: body.thrust,
        wheelbase: actuator.wheelbase,
        steeringLimit: actuator.steering_limit,
        lateralGrip: actuator.lateral_grip,
        yawResponse: actuator.yaw_response,
        brakeDeceleration: actuator.brake_deceleration,
      };
    case "thrusters": {
      const path = [...body.pathOf("actuator"), "thrusters"];
      const thrusters = actuator.thrusters.map(({ position, direction, force }, index) => ({
        position,
        direction: unitVector(direction, [...path, index, "direction"], findings),
        force,
      }));
      return { kind: "thrusters", thrusters };
    }
    default:
      return { kind: actuator.kind, thrust: body.thrust, torque: body.torque };
  }
}

function checkMultipliers(
  written: Iterable<string>,
  channels: readonly Channel[],
  path: Path,
  findings: Findings,
): void {
  const names = channels.map((channel) => channel.name);
  for (const key of written) {
    if (findings.fullOfWarnings) return;
    const nearest = names.includes(key) ? undefined : nearestName(key, names);
    if (nearest === undefined) continue;
    const place = [...path, "action_multipliers", key];
    if (nearest.toLowerCase() === key.toLowerCase()) {
      findings.error(place, `the letter case is wrong; write ${show(nearest)}`);
    } else {
      findings.warn(place, `unknown channel; the nearest valid name is ${show(nearest)}`);
    }
  }
}

function multiply(
  channels: readonly Channel[],
  factors: Readonly<Record<string, number>>,
): Channel[] {
  return channels.map(({ name, low, high }) => {
    const factor = Object.hasOwn(factors, name) ? factors[name] : 1;
    // Actions are float32, so their bounds must be too. Adding 0 turns −0 into 0.
    const scale = (bound: number) =>
      Math.fround(clamp(bound * factor, -MAX_FLOAT32, MAX_FLOAT32)) + 0;
    return { name, low: scale(low), high: scale(high) };
  });
}

export function compileVehicles(
  bodies: readonly ResolvedBody[],
  plugins: readonly LoadedPlugin[],
  findings: Findings,
): VehicleSpec[] {
  const checked = new Set<WrittenActuator>();
  const vehicles = bodies.flatMap((body, index): VehicleSpec[] => {
    if (!body.controlled) return [];
    const written = body.actuator ?? DEFAULT_ACTUATOR;
    const path = body.pathOf("actuator");
    let actuator: ActuatorSpec;
    let channels: readonly Channel[];
    if (isBuiltIn(written)) {
      actuator = compileBuiltIn(written, body, findings);
      channels = channelsOf(written);
    } else {
      const part = compilePart("actuators", written, path, plugins, findings, BUILT_IN_ACTUATORS);
      if (!part) return [];
      actuator = { kind: "plugin", part };
      channels = part.channels;
    }
    const factors = written.action_multipliers ?? {};
    if (!checked.has(written)) checkMultipliers(Object.keys(factors), channels, path, findings);
    checked.add(written);
    return [{ body: index, actuator, channels: multiply(channels, factors) }];
  });
  const count = vehicles.reduce((sum, vehicle) => sum + vehicle.channels.length, 0);
  if (count > MAX_CHANNELS) {
    findings.error(["bodies"], `found ${count} action channels; expected up to ${MAX_CHANNELS}`);
  }
  return vehicles;
}
