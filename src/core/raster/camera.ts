/** A camera depends on the scene and the world on show alone, so any frame can be drawn by itself. */
import { clamp, cos, sin } from "../math.js";
import { add, type Bounds, cross, dot, times, unit, type Vector, vectorAt } from "./transform.js";

export interface Camera {
  /** At the middle of the picture. */
  readonly target: Vector;
  /** The unit vector from the target to the eye. */
  readonly back: Vector;
  /** From the target to the eye, m. */
  readonly distance: number;
  /** The world's y axis or its z axis. */
  readonly up: Vector;
}

/** The tangent of half the angle of view, which is 40° from top to bottom. */
export const HALF_VIEW = 0.364;
/** The share of the picture that `fit` fills. */
const FILL = 0.88;
/** The view's width over its height. A picture of another shape shows all of that, and more. */
export const ASPECT = 4 / 3;

/** The camera's right, its up, and `back`. */
export function axesOf({ back, up }: Pick<Camera, "back" | "up">): [Vector, Vector, Vector] {
  const level = cross(up, back);
  const right: Vector = dot(level, level) > 1e-12 ? unit(level) : [1, 0, 0];
  return [right, cross(back, right), back];
}

/** The direction `elevation` above the level, `azimuth` to the right of where x runs right, in degrees. */
export function direction(up: Vector, azimuth: number, elevation: number): Vector {
  const [turn, tilt] = [(azimuth * Math.PI) / 180, (elevation * Math.PI) / 180];
  const front = cross([1, 0, 0], up);
  return add(add([cos(tilt) * sin(turn), 0, 0], front, cos(tilt) * cos(turn)), up, sin(tilt));
}

/** The nearest camera that has all of `bounds` in view. */
export function fit(bounds: Bounds, back: Vector, up: Vector): Camera {
  const { centre: target, corners } = bounds;
  const [right, upward] = axesOf({ back, up });
  let distance = 0;
  for (let corner = 0; corner < corners.length / 3; corner++) {
    const offset = add(vectorAt(corners, corner), target, -1);
    const aside = Math.max(Math.abs(dot(offset, right)) / ASPECT, Math.abs(dot(offset, upward)));
    distance = Math.max(distance, dot(offset, back) + aside / (FILL * HALF_VIEW));
  }
  return { target, back, up, distance: distance || 5 };
}

/**
 * Moves a camera along with something that has gone from `start` to `now`, less `slack` metres along
 * each axis. Within the slack the camera stands still, so that a stride or a jump can be seen.
 */
export function follow(camera: Camera, start: Vector, now: Vector, slack: Vector): Camera {
  const beyond = add(now, start, -1).map((way, at) => way - clamp(way, -slack[at], slack[at]));
  return { ...camera, target: add(camera.target, vectorAt(beyond, 0)) };
}

/** The camera stands still until a ball at `point` is about to leave the picture, and then goes along. */
export function keepInView(camera: Camera, point: Vector, radius: number): Camera {
  const { distance } = camera;
  const offset = add(point, camera.target, -1);
  const [right, upward, back] = axesOf(camera);
  const depth = clamp(dot(offset, back), -distance, distance / 2);
  const half = FILL * HALF_VIEW * (distance - depth);
  // What is large may reach the edge, or the camera would never rest.
  const margin = Math.min(radius, half / 3);
  const beyond = (axis: Vector, slack: number) =>
    dot(offset, axis) - clamp(dot(offset, axis), -slack, slack);
  const aside = add(
    times(right, beyond(right, ASPECT * half - margin)),
    upward,
    beyond(upward, half - margin),
  );
  return { ...camera, target: add(add(camera.target, aside), back, dot(offset, back) - depth) };
}
