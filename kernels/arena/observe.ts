/** The two observation sets and the trace. src/kinds/arena/engine/observations.ts names their columns. */
import { callPlugins, SENSE } from "../wide/group";
import { below, Floats, indicator, ints, splat, toFloats, where, zero } from "../wide/lanes";
import { cross, dot, min } from "../wide/math";
import { Arena, Vehicle } from "./arena";
import { Body } from "./body";
import { lookUpGate, Nearest, nearestRock, nearestZone, towedBody } from "./task/targets";

// Scales that bring typical speeds (m/s) and spins (rad/s) to about 1.
const SPEED_SCALE: f32 = 20;
const SPIN_SCALE: f32 = 10;
/** Edges count as this much longer (m), so that no ray slips between two of them. */
const SEAM: f32 = 1e-4;

function emitTank(vehicle: Vehicle, arena: Arena): Nearest {
  arena.emit(vehicle.load / arena.capacity);
  arena.emit(toFloats(vehicle.returning));
  return nearestZone(arena.refineries, vehicle.body.x, vehicle.body.y, arena);
}

function emitPluginSensors(arena: Arena): void {
  if (arena.pluginSensors.length > 0) callPlugins(SENSE, arena);
  for (let i = 0; i < arena.pluginSensors.length; i++) arena.emit(arena.pluginSensors.at(i).value);
}

export function observeState(arena: Arena): void {
  const size = splat(Mathf.max(arena.width, arena.height));
  for (let i = 0; i < arena.bodies.length; i++) {
    const body = arena.bodies.at(i);
    arena.emit(body.x / size);
    arena.emit(body.y / size);
    arena.emit(body.vx / splat(SPEED_SCALE));
    arena.emit(body.vy / splat(SPEED_SCALE));
    arena.emit(body.cos);
    arena.emit(body.sin);
    arena.emit(body.omega / splat(SPIN_SCALE));
  }
  for (let i = 0; i < arena.vehicles.length; i++) {
    arena.emit(toFloats(arena.vehicles.at(i).gatesPassed));
  }
  for (let i = 0; i < arena.tethers.length; i++) {
    arena.emit(toFloats(arena.tethers.at(i).target) + splat(1));
    arena.emit(arena.tethers.at(i).restLength / size);
  }
  for (let i = 0; i < arena.vehicles.length && arena.hasTanks; i++) {
    const refinery = emitTank(arena.vehicles.at(i), arena);
    arena.emit(refinery.dx / size);
    arena.emit(refinery.dy / size);
  }
  emitPluginSensors(arena);
}

/** A world vector as (forward, left) of a body. */
function emitLocal(body: Body, x: Floats, y: Floats, scale: Floats, arena: Arena): void {
  arena.emit(dot(body.cos, body.sin, x, y) / scale);
  arena.emit(cross(body.cos, body.sin, x, y) / scale);
}

function emitNearest(body: Body, nearest: Nearest, arena: Arena): void {
  emitLocal(body, nearest.dx, nearest.dy, arena.sensorRange, arena);
}

function emitRays(body: Body, arena: Arena): void {
  const edges = arena.walls.searchAround(~zero(), body.x, body.y, arena.sensorRange);
  const wall = arena.manifold.wall;
  const rays = arena.rays;
  for (let k = 0; k < rays.length; k++) rays.at(k).distance = arena.sensorRange;
  for (let i = 0; i < edges.length; i++) {
    wall.read(edges.at(i).value, -body.x, -body.y);
    wall.measure();
    const nx = dot(body.cos, body.sin, wall.nx, wall.ny);
    const ny = cross(body.cos, body.sin, wall.nx, wall.ny);
    for (let k = 0; k < rays.length; k++) {
      const ray = rays.at(k);
      const closing = -dot(nx, ny, ray.x, ray.y);
      const distance = wall.height / closing;
      const along = wall.along + distance * cross(nx, ny, ray.x, ray.y);
      const isAhead = (closing > zero()) & (wall.height >= zero());
      const hits = isAhead & (along >= splat(-SEAM)) & (along <= wall.length + splat(SEAM));
      ray.distance = where(hits, min(ray.distance, distance), ray.distance);
    }
  }
  for (let k = 0; k < rays.length; k++) arena.emit(rays.at(k).distance / arena.sensorRange);
}

/** The nearest pickups in order: each search takes only those that rank after the last one found. */
function emitPickups(body: Body, arena: Arena): void {
  let lastDistance = splat(-1);
  let lastIndex = zero();
  for (let k = 0; k < arena.sensedPickups; k++) {
    const nearest = arena.nearest.clear();
    for (let i = 0; i < arena.pickups.length; i++) {
      const pickup = arena.pickups.at(i);
      const distance = body.distanceSquaredTo(pickup.x, pickup.y);
      const isLater =
        (distance > lastDistance) | ((distance >= lastDistance) & below(lastIndex, ints(i)));
      nearest.offer(isLater & (pickup.timer <= zero()), i, pickup.x - body.x, pickup.y - body.y);
    }
    emitNearest(body, nearest, arena);
    arena.emit(indicator(nearest.found));
    lastDistance = nearest.distanceSquared;
    lastIndex = nearest.index;
  }
}

/** The rock on the vehicle's line, or else the nearest one that it could catch. */
function emitRock(vehicle: Vehicle, arena: Arena): void {
  const body = vehicle.body;
  const towed = towedBody(vehicle);
  const rock = where(below(towed, zero()), nearestRock(vehicle.catcher, arena).index, towed);
  const exists = below(ints(-1), rock);
  const dx = arena.bodyField(rock, offsetof<Body>("x")) - body.x;
  const dy = arena.bodyField(rock, offsetof<Body>("y")) - body.y;
  emitLocal(body, dx & exists, dy & exists, arena.sensorRange, arena);
  arena.emit(indicator(exists));
  arena.emit(indicator(below(ints(-1), towed)));
}

function nearestNeighbour(body: Body, arena: Arena): Nearest {
  const nearest = arena.nearest.clear();
  for (let i = 0; i < arena.vehicles.length; i++) {
    const other = arena.vehicles.at(i).body;
    if (other !== body) nearest.offer(other.inPlay, i, other.x - body.x, other.y - body.y);
  }
  return nearest;
}

function sense(vehicle: Vehicle, arena: Arena): void {
  const body = vehicle.body;
  const range = arena.sensorRange;
  emitLocal(body, body.vx, body.vy, splat(SPEED_SCALE), arena);
  arena.emit(body.omega / splat(SPIN_SCALE));
  emitLocal(body, zero(), splat(1), splat(1), arena);
  emitRays(body, arena);
  for (let k = 0; k < arena.sensedGates; k++) {
    const gate = arena.scratchGate;
    lookUpGate(i32x4.add(vehicle.gatesPassed, ints(k)), gate, arena);
    emitLocal(body, gate.x - body.x, gate.y - body.y, range, arena);
  }
  emitPickups(body, arena);
  if (arena.rocks.length > 0) emitRock(vehicle, arena);
  const hook = vehicle.catcher;
  if (hook !== body) {
    emitLocal(body, hook.x - body.x, hook.y - body.y, range, arena);
    emitLocal(body, hook.vx - body.vx, hook.vy - body.vy, splat(SPEED_SCALE), arena);
  }
  if (arena.bases.length > 0)
    emitNearest(body, nearestZone(arena.bases, body.x, body.y, arena), arena);
  if (arena.hasTanks) emitNearest(body, emitTank(vehicle, arena), arena);
  if (arena.vehicles.length > 1) emitNearest(body, nearestNeighbour(body, arena), arena);
}

export function observeSensors(arena: Arena): void {
  for (let i = 0; i < arena.vehicles.length; i++) {
    arena.beat();
    sense(arena.vehicles.at(i), arena);
  }
  emitPluginSensors(arena);
}

export function trace(arena: Arena): void {
  for (let i = 0; i < arena.vehicles.length; i++) {
    const vehicle = arena.vehicles.at(i);
    arena.emit(vehicle.body.x);
    arena.emit(vehicle.body.y);
    arena.emit(zero());
    arena.emit(indicator(below(ints(-1), towedBody(vehicle))));
  }
}
