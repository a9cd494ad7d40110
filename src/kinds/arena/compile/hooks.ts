/** In a harvest task, a vehicle's tether becomes a cable, a hook on its end, and a tow from hook to rock. */
import { cos, hypot, sin } from "../../../core/math.js";
import { fullBody } from "../schema/body.js";
import type { WrittenScene } from "../schema/index.js";
import type { ArenaPhysics, BodySpec, Pose, TetherSpec, Vec } from "../spec.js";
import type { Walls } from "../walls.js";
import { canHoldCentre, capSpeed } from "./bodies.js";

export const HOOK_RADIUS = 0.2;
export const CABLE_LENGTH = 2.5;

type Rig = Pick<ArenaPhysics, "bodies" | "tethers" | "flight">;

/** From a vehicle's centre: a cable's length from its tail, hanging in flight, trailing on the plane. */
export function looseHookOffset(
  radius: number,
  angle: number,
  length: number,
  flight: boolean,
): Vec {
  const back = flight ? radius : radius + length;
  return [-back * cos(angle), -back * sin(angle) - (flight ? length : 0)];
}

/** Where the hook of `tow` (a tether with `hangsFrom` ≥ 0) starts, if its vehicle starts at `vehicle`. */
export function hookPose(rig: Rig, tow: TetherSpec, vehicle: Pose, walls: Walls): Pose {
  const cable = rig.tethers[tow.hangsFrom];
  let x: number;
  let y: number;
  if (tow.b >= 0) {
    // On the rock's rim, facing the vehicle.
    const rock = rig.bodies[tow.b].start;
    const [dx, dy] = [vehicle.x - rock.x, vehicle.y - rock.y];
    const distance = hypot(dx, dy);
    x = rock.x + tow.restLength * (distance > 0 ? dx / distance : -cos(vehicle.angle));
    y = rock.y + tow.restLength * (distance > 0 ? dy / distance : -sin(vehicle.angle));
  } else {
    const { radius } = rig.bodies[cable.a];
    const [dx, dy] = looseHookOffset(radius, vehicle.angle, cable.restLength, rig.flight);
    x = vehicle.x + dx;
    y = vehicle.y + dy;
  }
  if (!canHoldCentre(walls, [x, y])) ({ x, y } = vehicle);
  const { vx, vy, omega } = vehicle;
  const velocity = capSpeed(vx - omega * (y - vehicle.y), vy + omega * (x - vehicle.x));
  return { x, y, ...velocity, angle: 0, omega: 0 };
}

/** The indices of the tethers that gain a hook. */
export function hookedTethers(
  scene: WrittenScene,
  bodies: readonly { controlled: boolean }[],
): number[] {
  if (scene.task !== "harvest" || scene.legacy_hook_layout) return [];
  return scene.tethers.flatMap(({ a }, index) => (bodies[a]?.controlled ? [index] : []));
}

/** Appends a hook and a cable for each of `hooked`, so that the written indices stay as they are. */
export function addHooks(
  rig: Rig,
  hooked: readonly number[],
  scene: WrittenScene,
  walls: Walls,
): Rig {
  const bodies = [...rig.bodies];
  const tethers = [...rig.tethers];
  const result = { bodies, tethers, flight: rig.flight };
  const { drag, angular_drag, restitution, friction } = fullBody.parse({});
  const hook: Omit<BodySpec, "start"> = {
    radius: HOOK_RADIUS,
    vertices: [],
    mass: scene.hook_mass,
    inertia: (scene.hook_mass * HOOK_RADIUS * HOOK_RADIUS) / 2,
    drag,
    angularDrag: angular_drag,
    restitution,
    friction,
    cargo: false,
    respawn: false,
  };
  for (const index of hooked) {
    const written = tethers[index];
    const tow: TetherSpec = {
      ...written,
      a: bodies.length,
      restLength: written.b >= 0 ? bodies[written.b].radius + HOOK_RADIUS : written.restLength,
      hangsFrom: tethers.length,
    };
    tethers[index] = tow;
    tethers.push({
      ...written,
      b: tow.a,
      restLength: scene.tethers[index].rest_length ?? CABLE_LENGTH,
      hookRange: 0,
      automatic: false,
      cable: true,
    });
    bodies.push({ ...hook, start: hookPose(result, tow, bodies[written.a].start, walls) });
  }
  return result;
}
