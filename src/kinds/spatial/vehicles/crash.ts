/** What an impact on the chassis does: dents, wear that changes the driving, and parts torn off. */
import { clamp } from "../../../core/math.js";
import {
  addScaled,
  compose,
  distance,
  fromAxisAngle,
  inverse,
  lerp,
  normalize,
  rotate,
  scale,
  toLocal,
  UNTURNED,
  type Vec3,
  Z,
} from "../vector.js";
import type { ColliderDescription } from "../world/body-schema.js";
import type { Entry } from "../world/table.js";
import type { World } from "../world/world.js";
import {
  axleOf,
  type Dent,
  hubOf,
  type Vehicle,
  type VehicleSpec,
  type VehicleState,
} from "./model.js";
import { type Design, WHEEL_NAMES } from "./schema.js";

export type VehicleEntry = Entry<Vehicle, VehicleSpec, VehicleState>;

/** In the world. `speed` is the change of the vehicle's speed that it stands for, m/s. */
export interface Blow {
  readonly point: Vec3;
  readonly direction: Vec3;
  readonly speed: number;
}

const MAX_DENTS = 24;
/** Lays a cylinder's axis along the axle. */
const ALONG_AXLE = fromAxisAngle(Z, Math.PI / 2);

/** An impact deepens the nearest dent if that is close, or if there are too many. */
function addDent(dents: Dent[], dent: Dent, deepest: number): void {
  const gaps = dents.map(({ point }) => distance(point, dent.point));
  const nearest = gaps.indexOf(Math.min(...gaps));
  if (nearest < 0 || (gaps[nearest] > dent.radius / 2 && dents.length < MAX_DENTS)) {
    dents.push({ ...dent, depth: Math.min(dent.depth, deepest) });
    return;
  }
  const old = dents[nearest];
  const depth = old.depth + dent.depth;
  dents[nearest] = {
    point: lerp(old.point, dent.point, dent.depth / depth),
    direction: normalize(addScaled(scale(old.direction, old.depth), dent.direction, dent.depth)),
    depth: Math.min(depth, deepest),
    radius: old.radius,
  };
}

function tearOff(
  world: World,
  { handle, spec, state }: VehicleEntry,
  name: string,
  place: Vec3,
  collider: ColliderDescription,
): void {
  const { bodies, core } = world;
  const pose = compose(bodies.pose(spec.body), { position: place, rotation: UNTURNED });
  const body = bodies.create({
    ...pose,
    velocity: bodies.velocityAt(spec.body, pose.position),
    angular_velocity: bodies.angularVelocity(spec.body),
    angular_damping: 0.5,
    colliders: [{ ...collider, layers: spec.layers }],
  });
  bodies.ignore(body, spec.body);
  core.own(body, handle);
  state.wear.loose.push({ name, body });
  core.raise({ type: "partDetached", vehicle: handle, part: name, body });
}

export function applyImpact(
  world: World,
  entry: VehicleEntry,
  damage: NonNullable<Design["damage"]>,
  blow: Blow,
): void {
  const { spec, state } = entry;
  const { wear } = state;
  const pose = world.bodies.pose(spec.body);
  const point = toLocal(pose, blow.point);
  const { radius } = damage;
  const harmAt = (place: Vec3): number => {
    const away = distance(place, point) / radius;
    return blow.speed * Math.max(0, 1 - away * away);
  };
  const { handle: vehicle } = entry;
  world.core.raise({ type: "vehicleHit", vehicle, point: blow.point, speed: blow.speed });

  const depth = damage.dent_depth * blow.speed;
  const direction = rotate(inverse(pose.rotation), blow.direction);
  if (depth > 0 && damage.max_dent > 0)
    addDent(wear.dents, { point, direction, depth, radius }, damage.max_dent);

  // The engine fills the nose from side to side.
  const [x, y, nose] = [point[0], point[1], spec.size[2] / 2];
  wear.engine = Math.min(1, wear.engine + harmAt([x, y, nose]) / damage.engine_strength);
  const pull = harmAt([-spec.size[0] / 2, y, nose]) - harmAt([spec.size[0] / 2, y, nose]);
  wear.steering = clamp(wear.steering + pull / damage.steering_strength, -1, 1);

  /** Adds wear, and returns whether this impact is the one that tears the piece off. */
  const wearOut = (list: number[], index: number, harm: number): boolean => {
    const before = list[index];
    list[index] = Math.min(1, before + harm);
    return before < 1 && list[index] === 1;
  };
  for (const [index, name] of WHEEL_NAMES.entries()) {
    const hub = hubOf(spec, index, state.wheels[index].compression);
    if (!wearOut(wear.wheels, index, harmAt(hub) / damage.wheel_strength)) continue;
    const axle = axleOf(spec, index);
    const shape = { kind: "cylinder", radius: axle.radius, height: axle.width } as const;
    const mass = (2 * axle.inertia) / (axle.radius * axle.radius);
    tearOff(world, entry, name, hub, { shape, rotation: ALONG_AXLE, mass });
  }
  for (const [index, { name, size, position, mass, strength }] of damage.parts.entries()) {
    if (wearOut(wear.parts, index, harmAt(position) / strength))
      tearOff(world, entry, name, position, { shape: { kind: "box", size }, mass });
  }
}
