/** The view of a robot, which may be as small as a finger or about to walk away. */
import { clamp } from "../../../core/math.js";
import { type Camera, direction, fit, follow, keepInView } from "../../../core/raster/camera.js";
import { boundsOf } from "../../../core/raster/solids.js";
import { add, Bounds, length, times, type Vector } from "../../../core/raster/transform.js";
import type { RobotInspection } from "../inspection.js";
import type { RobotLooks } from "../looks.js";
import type { RobotScene } from "../scene.js";
import type { Part } from "./shapes.js";

const UP: Vector = [0, 0, 1];
/** Scenery that is this many times as large or as far as the robot is wide need not fit. */
const SCENERY = 3;
/** What MJCF gives a model that names no angles. A three-quarter view from lower down shows more. */
const UNNAMED = { azimuth: 90, elevation: -45 };
/** The room around a robot that travels, as a share of its radius. */
const ROOM = 0.3;

function backOf({ azimuth, elevation }: RobotLooks): Vector {
  if (azimuth === UNNAMED.azimuth && elevation === UNNAMED.elevation) return direction(UP, 25, 22);
  return direction(UP, azimuth - 90, clamp(-elevation, 5, 89));
}

/** As a walker or a flyer does, but not a block that is dropped or pushed about. */
function travels({ looks: { bodies }, leadBody, channels }: RobotScene): boolean {
  if (channels.length === 0) return false;
  const root = bodies[leadBody]?.root;
  const own = bodies.filter((body) => body.root === root);
  const isAlone = bodies.every((body) => body.isFixed || body.root === root);
  return own.some(({ roams }) => roams) && (isAlone || own.length > 2);
}

/**
 * The height of what the model stands on, m: its lowest ground, or else 0 if its base is there, as
 * that of an arm without a floor is.
 */
export function floorOf({ bodies }: RobotLooks, parts: readonly Part[]): number | undefined {
  const ground = boundsOf(parts.filter(({ isGround }) => isGround));
  if (!ground.isEmpty) return ground.low[2];
  const whole = boundsOf(parts);
  const base = boundsOf(parts.filter(({ body }) => bodies[body]?.isFixed ?? true));
  const isAtZero = ({ low }: Bounds): boolean => Math.abs(low[2]) < whole.radius / 20;
  return isAtZero(base) && isAtZero(whole) ? base.low[2] : undefined;
}

/** All that moves, the space that each mounted mechanism sweeps, the targets and the scenery nearby. */
function workspaceOf(looks: RobotLooks, start: RobotInspection, parts: readonly Part[]) {
  const { bodies } = looks;
  const floor = floorOf(looks, parts) ?? -Infinity;
  const moving = parts.filter(({ body }) => bodies[body]?.isFixed === false);
  const bounds = boundsOf(moving).include(start.flexes);
  for (const tree of new Set(moving.map(({ body }) => bodies[body].root))) {
    if (bodies.some(({ root, roams }) => root === tree && roams)) continue;
    const pivot = bodies.findIndex(({ root, isFixed }) => root === tree && !isFixed);
    const { x, y, z } = start.bodies[pivot];
    const own = boundsOf(moving.filter(({ body }) => bodies[body].root === tree));
    const reach = Math.max(...add([x, y, z], own.low, -1), ...add(own.high, [x, y, z], -1));
    // What stands on the ground does not swing into it.
    const lowest = z >= floor ? Math.max(floor, z - reach) : z - reach;
    bounds.include([x - reach / 2, y, lowest, x + reach / 2, y, z + reach]);
  }
  for (const { position } of Object.values(start.targets)) bounds.include(position);
  // What is loose may fall, or be pushed aside.
  const roaming = new Set(bodies.filter(({ roams }) => roams).map(({ root }) => root));
  const loose = boundsOf(moving.filter(({ body }) => roaming.has(bodies[body].root)));
  if (!loose.isEmpty) {
    const room = times([1, 1, 0], 2 * ROOM * loose.radius);
    bounds.include([...add(loose.high, room), ...add(loose.low, room, -1)]);
    if (floor > -Infinity) bounds.include([loose.centre[0], loose.centre[1], floor]);
  }
  const { centre, radius, isEmpty } = bounds;
  for (const part of parts) {
    const around = boundsOf([part]);
    const farthest = length(add(around.centre, centre, -1)) + around.radius;
    if (!part.isGround && (isEmpty || farthest < SCENERY * radius)) bounds.include(around.corners);
  }
  return bounds;
}

/** `parts` are where `start` has them. */
export function cameraFor(
  scene: RobotScene,
  start: RobotInspection,
  parts: readonly Part[],
): (world: RobotInspection) => Camera {
  const { looks, leadBody } = scene;
  const back = backOf(looks);
  const place = ({ bodies }: RobotInspection): Vector => {
    const { x, y, z } = bodies[leadBody] ?? { x: 0, y: 0, z: 0 };
    return [x, y, z];
  };
  if (!travels(scene)) {
    const camera = fit(workspaceOf(looks, start, parts), back, UP);
    const { radius } = boundsOf(parts.filter(({ body }) => body === leadBody));
    const isLoose = looks.bodies[leadBody]?.isFixed === false;
    return (world) => (isLoose ? keepInView(camera, place(world), radius) : camera);
  }
  const { root } = looks.bodies[leadBody];
  const robot = boundsOf(parts.filter(({ body }) => looks.bodies[body]?.root === root));
  const radius = robot.radius || looks.extent;
  const centre = robot.isEmpty ? place(start) : robot.centre;
  // It may turn or rise, so it gets the same room every way.
  const reach = times([1, 1, 1], (1 + ROOM) * Math.max(radius / 2, ...robot.reach));
  const bounds = new Bounds().include([...add(centre, reach), ...add(centre, reach, -1)]);
  const camera = fit(bounds, back, UP);
  return (world) => follow(camera, place(start), place(world), [0, 0, 2 * ROOM * radius]);
}
