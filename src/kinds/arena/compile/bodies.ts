import { hypot } from "../../../core/math.js";
import { type Path, show } from "../../../core/problems.js";
import type { Findings } from "../../../core/validate.js";
import { wrapAngle } from "../geometry.js";
import { type BodySpec, MAX_SPEED, type Vec } from "../spec.js";
import type { Walls } from "../walls.js";
import { compileHull } from "./hull.js";
import type { ResolvedBody } from "./inherit.js";

/** Metres between a body's centre and any wall, so that float32 cannot mistake the side. */
export const WALL_CLEARANCE = 1e-3;

export function canHoldCentre(walls: Walls, point: Vec): boolean {
  return walls.distance(point, WALL_CLEARANCE) >= WALL_CLEARANCE && walls.contains(point);
}

export function capSpeed(vx: number, vy: number): { vx: number; vy: number } {
  const scale = Math.min(1, MAX_SPEED / hypot(vx, vy));
  return { vx: vx * scale + 0, vy: vy * scale + 0 };
}

/** A zone's centre may lie on a wall. */
export function checkInFreeSpace(walls: Walls, point: Vec, path: Path, findings: Findings): void {
  if (findings.full || Number.isNaN(point[0] + point[1])) return;
  if (walls.contains(point) || walls.distance(point, 1e-9) < 1e-9) return;
  findings.error(
    path,
    `found ${show(point)}; expected a point inside the boundary and outside every hole`,
  );
}

export function compileBody(body: ResolvedBody, walls: Walls, findings: Findings): BodySpec {
  const { position, velocity, mass } = body;
  if (walls.distance(position, WALL_CLEARANCE) < WALL_CLEARANCE) {
    findings.error(
      body.pathOf("position"),
      `found ${show(position)}, on a wall; expected a point at least 1 mm inside free space`,
    );
  } else {
    checkInFreeSpace(walls, position, body.pathOf("position"), findings);
  }
  if (hypot(...velocity) > MAX_SPEED) {
    findings.warn(body.pathOf("velocity"), `scaled down to the speed limit of ${MAX_SPEED} m/s`);
  }
  const hull = body.vertices && compileHull(body.vertices, body.pathOf("vertices"), findings);
  return {
    start: {
      x: position[0],
      y: position[1],
      ...capSpeed(...velocity),
      angle: wrapAngle(body.angle),
      omega: body.omega,
    },
    radius: hull?.radius ?? body.radius,
    vertices: hull?.vertices ?? [],
    mass,
    inertia: body.inertia ?? mass * (hull?.inertia ?? (body.radius * body.radius) / 2),
    drag: body.drag,
    angularDrag: body.angular_drag,
    restitution: body.restitution,
    friction: body.friction,
    cargo: body.cargo,
    respawn: body.respawn,
  };
}
