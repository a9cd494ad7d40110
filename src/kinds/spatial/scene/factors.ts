/** The scene key `factors`. It scales the built world, so it reaches the bodies of every component. */
import { hasFactors } from "../../../core/factors.js";
import { clamp } from "../../../core/math.js";
import { massOf } from "../characters/model.js";
import { MAX_MAGNITUDE } from "../fields.js";
import { densityOf } from "../rapier/colliders.js";
import type { Vec3 } from "../vector.js";
import { configureSolver } from "../world/configure.js";
import { tableOf } from "../world/features.js";
import type { Handle } from "../world/handles.js";
import { AXES, type Axis, type Motor } from "../world/joint-schema.js";
import { MAX_GRAVITY } from "../world/settings.js";
import type { World } from "../world/world.js";
import type { Rig } from "./compile.js";
import type { WrittenScene } from "./schema.js";

type Factors = WrittenScene["factors"];
/** Whether some agent drives a thing, or that axis of a joint. */
type IsDriven = (target: Handle, axis?: Axis) => boolean;

/** For numbers that are checked against their schema again later, as `vehicle.tune` does. */
const capped = (value: number, most = MAX_MAGNITUDE): number => clamp(value, -most, most);

export function scaledGravity({ physics, factors }: WrittenScene): Vec3 {
  const [x, y, z] = physics.gravity.map((part) => capped(part * factors.gravity, MAX_GRAVITY));
  return [x, y, z];
}

function scaleBodies({ core }: World, { mass, friction, damping }: Factors): void {
  for (const { handle, spec } of core.bodies.values()) {
    const { ballast } = spec;
    const [x, y, z] = ballast?.inertia.map((moment) => mass * moment) ?? [];
    core.bodies.amend(handle, {
      ballast: ballast && { ...ballast, mass: mass * ballast.mass, inertia: [x, y, z] },
      linear_damping: damping * spec.linear_damping,
      angular_damping: damping * spec.angular_damping,
    });
  }
  for (const { handle, spec } of core.colliders.values()) {
    core.colliders.amend(handle, {
      mass: spec.mass && mass * spec.mass,
      density: mass * densityOf(spec),
      friction: friction * spec.friction,
    });
  }
}

/** All the force of a motor is its gains' or else its limit, so a stronger one has more of each. */
function strengthen(motor: Motor, thrust: number): Motor {
  const max_force = capped(thrust * motor.max_force);
  if (motor.kind === "velocity")
    return { ...motor, max_force, strength: capped(thrust * motor.strength) };
  const [stiffness, damping] = [motor.stiffness, motor.damping].map((gain) =>
    capped(thrust * gain),
  );
  return { ...motor, max_force, stiffness, damping };
}

function scaleMotors({ core }: World, { thrust, damping }: Factors, isDriven: IsDriven): void {
  for (const { handle, spec } of core.joints.values()) {
    const motors = { ...spec.motors };
    for (const axis of AXES) {
      const motor = motors[axis];
      if (motor && isDriven(handle, axis)) motors[axis] = strengthen(motor, thrust);
      else if (motor?.kind === "position")
        motors[axis] = { ...motor, damping: capped(damping * motor.damping) };
    }
    core.joints.amend(handle, { motors });
  }
}

function scaleVehicles({ core }: World, factors: Factors, isDriven: IsDriven): void {
  const { mass, friction, damping } = factors;
  const vehicles = tableOf(core, "vehicle");
  for (const { handle, spec } of vehicles.values()) {
    const { tyres, engine, gearbox, aero, damage } = spec;
    const thrust = isDriven(handle) ? factors.thrust : 1;
    const [grip, lateral_grip] = [tyres.grip, tyres.lateral_grip].map((each) =>
      capped(friction * each, 10),
    );
    vehicles.amend(handle, {
      mass: mass * spec.mass,
      friction: capped(friction * spec.friction, 100),
      tyres: { ...tyres, grip, lateral_grip },
      engine: {
        ...engine,
        torque_curve: engine.torque_curve.map(([rpm, torque]) => [
          rpm,
          capped(thrust * torque, 1e6),
        ]),
      },
      gearbox: { ...gearbox, clutch_torque: clamp(thrust * gearbox.clutch_torque, 1, 1e7) },
      aero: { ...aero, drag_area: capped(damping * aero.drag_area, 1000) },
      damage: damage && {
        ...damage,
        parts: damage.parts.map((part) => ({ ...part, mass: mass * part.mass })),
      },
    });
  }
}

/** A character walks by accelerations, so it gets the accelerations that force ÷ mass would give it. */
function scaleCharacters({ core }: World, { mass, thrust }: Factors, isDriven: IsDriven): void {
  const characters = tableOf(core, "character");
  for (const { handle, spec } of characters.values()) {
    const strength = isDriven(handle) ? thrust : 1;
    characters.amend(handle, {
      mass: mass * massOf(spec),
      acceleration: (spec.acceleration * strength) / mass,
      air_acceleration: (spec.air_acceleration * strength) / mass,
      jump_speed: (spec.jump_speed * strength) / mass,
      push_force: spec.push_force * strength,
    });
  }
}

function scaleMaterials({ core }: World, { mass, friction, damping }: Factors): void {
  const [destructibles, cloths] = [tableOf(core, "destructible"), tableOf(core, "cloth")];
  for (const { handle, spec } of destructibles.values()) {
    const asset = { ...spec.asset, density: mass * spec.asset.density };
    destructibles.amend(handle, { asset, friction: friction * spec.friction });
  }
  for (const { handle, spec } of cloths.values()) {
    cloths.amend(handle, {
      density: mass * spec.density,
      friction: friction * spec.friction,
      damping: damping * spec.damping,
    });
  }
}

/** All but gravity, and the forces of actions. */
export function applyFactors(world: World, { drives }: Rig, factors: Factors): void {
  if (!hasFactors(factors)) return;
  const isDriven: IsDriven = (target, axis) =>
    drives.some(({ drive }) => drive.target === target && drive.axis === axis);
  for (const apply of [scaleBodies, scaleMotors, scaleVehicles, scaleCharacters, scaleMaterials])
    apply(world, factors, isDriven);
  configureSolver(world);
}
