/** The air and the colliders around a cloth, as its solver takes them: relative to the cloth's origin. */
import { sin } from "../../../core/math.js";
import {
  add,
  addScaled,
  cross,
  distance,
  dot,
  length,
  lerp,
  multiply,
  normalize,
  type Pose,
  rotate,
  rotationBetween,
  scale,
  subtract,
  unitQuat,
  type Vec3,
  vectorAt,
  X,
  Y,
  Z,
  ZERO,
} from "../vector.js";
import type { Collider } from "../world/handles.js";
import type { Shape } from "../world/shapes.js";
import { isSurface } from "../world/shapes.js";
import type { World } from "../world/world.js";
import type { ClothSpec, ClothState } from "./cloth.js";
import type { ClothSettings } from "./schema.js";
import { type Fields, PARTICLE, type Surroundings, type Tangent } from "./solver.js";

/** Beyond any cloth, and finite when squared in float32. */
const FAR = 1e12;
/** How much farther than its velocity predicts a particle may move in one step, m. */
const MARGIN = 0.05;
/** Nearer to a surface than this, rounding hides the direction to it, m. */
const ON_SURFACE = 1e-5;

/** The shapes that the kernel collides with exactly. Any other becomes a tangent plane per particle. */
type Exact = ClothSettings["colliders"][number]["shape"];

const isExact = (shape: Shape): shape is Extract<Shape, Exact> =>
  ["box", "sphere", "capsule"].includes(shape.kind);

function solidOf(
  shape: Exact,
  { position, rotation }: Pose,
  velocity = ZERO,
  spin = ZERO,
): Fields<"Solid"> {
  const turn =
    shape.kind === "plane"
      ? multiply(rotation, rotationBetween(Y, normalize(shape.normal)))
      : rotation;
  const [axisX, axisY, axisZ] = [X, Y, Z].map((axis) => rotate(turn, axis));
  const frame = { center: position, axisX, axisY, axisZ, velocity, spin };
  if (shape.kind === "plane") return { ...frame, low: [-FAR, -FAR, -FAR], high: [FAR, 0, FAR] };
  const high: Vec3 =
    shape.kind === "box"
      ? scale(shape.size, 0.5)
      : [0, shape.kind === "capsule" ? shape.height / 2 : 0, 0];
  return { ...frame, low: scale(high, -1), high, radius: shape.kind === "box" ? 0 : shape.radius };
}

/** Gusts are a few sines with no common period. */
function windAt({ gusts }: ClothSpec, wind: Vec3, time: number): Vec3 {
  const wave = (slow: number, fast: number): number =>
    0.65 * sin(slow * time) + 0.35 * sin(fast * time + slow);
  const gust: Vec3 = [wave(1.3, 4.1), 0.3 * wave(1.7, 5.3), wave(2.3, 6.7)];
  return addScaled(wind, gust, gusts * length(wind));
}

/** A box around all that the particles can reach in this step. */
function reachOf(state: ClothState, count: number, thickness: number, dt: number) {
  const { positions, velocities, origin } = state;
  const low: [number, number, number] = [Infinity, Infinity, Infinity];
  const high: [number, number, number] = [-Infinity, -Infinity, -Infinity];
  for (let axis = 0; axis < 3; axis++) {
    for (let at = axis; at < PARTICLE * count; at += PARTICLE) {
      const stride = 2 * Math.abs(velocities[at]) * dt + thickness + MARGIN;
      if (positions[at] - stride < low[axis]) low[axis] = positions[at] - stride;
      if (positions[at] + stride > high[axis]) high[axis] = positions[at] + stride;
    }
  }
  return { center: add(origin, lerp(low, high, 0.5)), half: scale(subtract(high, low), 0.5) };
}

/**
 * For each particle that may reach a collider, the plane that touches it at its nearest point. A convex
 * collider lies wholly behind that plane, so the particle cannot enter it.
 */
function tangentsOf(
  world: World,
  spec: ClothSpec,
  state: ClothState,
  count: number,
  collider: Collider,
): Tangent[] {
  const { bodies, core, dt } = world;
  const { body, shape } = core.colliders.get(collider).spec;
  const center = bodies.centerOfMass(body);
  const [linear, spin] = [bodies.velocity(body), bodies.angularVelocity(body)];
  const tangents: Tangent[] = [];
  for (let particle = 0; particle < count; particle++) {
    const from = add(state.origin, vectorAt(state.positions, particle, PARTICLE));
    const velocity = add(linear, cross(spin, subtract(from, center)));
    // The collider has already moved in this step, so move the particle with it before comparing.
    const carried = addScaled(from, velocity, dt);
    const nearest = core.engine.probes.surfacePoint(collider, carried);
    if (!nearest) continue;
    const inside = nearest.inside && !isSurface(shape);
    const gap = distance(carried, nearest.point);
    const speed = distance(vectorAt(state.velocities, particle, PARTICLE), velocity);
    const reach = 2 * dt * speed + spec.thickness + MARGIN;
    if (gap < ON_SURFACE || (gap > reach && !inside)) continue;
    const normal = scale(subtract(carried, nearest.point), (inside ? -1 : 1) / gap);
    const offset = dot(normal, subtract(nearest.point, state.origin));
    tangents.push({ particle, normal, velocity, offset });
  }
  return tangents;
}

export function surroundingsOf(
  world: World,
  spec: ClothSpec,
  state: ClothState,
  count: number,
): Surroundings {
  const { core, bodies, colliders } = world;
  const fromOrigin = (pose: Pose): Pose => ({
    position: subtract(pose.position, state.origin),
    rotation: unitQuat(pose.rotation),
  });
  const solids = state.colliders.map((own) => solidOf(own.shape, fromOrigin(own)));
  const tangents: Tangent[][] = [];
  const meets = (collider: Collider): boolean => {
    const other = core.colliders.find(collider)?.spec;
    return other !== undefined && !other.sensor && (other.layers.membership & spec.mask) !== 0;
  };
  const { center, half } = reachOf(state, count, spec.thickness, world.dt);
  for (const collider of spec.mask === 0 ? [] : core.engine.queries.near(center, half, meets)) {
    const { shape, body } = core.colliders.get(collider).spec;
    if (isExact(shape)) {
      const pose = colliders.pose(collider);
      const velocity = bodies.velocityAt(body, pose.position);
      solids.push(solidOf(shape, fromOrigin(pose), velocity, bodies.angularVelocity(body)));
    } else tangents.push(tangentsOf(world, spec, state, count, collider));
  }
  const gravity = scale(world.gravity, spec.gravity_scale);
  return { gravity, wind: windAt(spec, state.wind, world.time), solids, tangents };
}
