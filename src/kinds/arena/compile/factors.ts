/** Applies the scene key `factors`. */
import { type Factors, hasFactors } from "../../../core/factors.js";
import type { ActuatorSpec, ArenaSpec } from "../spec.js";

function scaleActuator(actuator: ActuatorSpec, factors: Required<Factors>): ActuatorSpec {
  const { thrust, friction } = factors;
  switch (actuator.kind) {
    case "plugin":
      return actuator;
    case "thrusters":
      return {
        ...actuator,
        thrusters: actuator.thrusters.map((each) => ({ ...each, force: each.force * thrust })),
      };
    case "kart":
      return {
        ...actuator,
        thrust: actuator.thrust * thrust,
        brakeDeceleration: actuator.brakeDeceleration * thrust,
        lateralGrip: actuator.lateralGrip * friction,
      };
    default:
      return { ...actuator, thrust: actuator.thrust * thrust, torque: actuator.torque * thrust };
  }
}

export function applyFactors(spec: ArenaSpec, factors: Required<Factors>): ArenaSpec {
  if (!hasFactors(factors)) return spec;
  const { mass, friction, damping, gravity } = factors;
  return {
    ...spec,
    factors,
    downwardGravity: spec.downwardGravity * gravity,
    wells: spec.wells.map((well) => ({ ...well, strength: well.strength * gravity })),
    bodies: spec.bodies.map((body) => ({
      ...body,
      mass: body.mass * mass,
      inertia: body.inertia * mass,
      drag: body.drag * damping,
      angularDrag: body.angularDrag * damping,
      friction: body.friction * friction,
    })),
    vehicles: spec.vehicles.map((vehicle) => ({
      ...vehicle,
      actuator: scaleActuator(vehicle.actuator, factors),
    })),
  };
}
