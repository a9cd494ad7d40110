/** The targets, and the handles that move them: a dot to slide, an arrow to lift, a ring to turn. */
import { Plane, Ray, Vector3 } from "three";
import type { RobotInspection, RobotScene } from "worldfork";
import type { CameraRig } from "../../../render/camera.js";
import type { Drawing, Press } from "../../../render/content.js";
import type { Drag } from "../../../render/pointer.js";
import { SIGNALS } from "../../../render/theme.js";
import { headingOf, type Pose, setTarget, turned } from "../poses.js";
import type { BodyMeshes } from "./bodies.js";

export const TARGET_COLOR = SIGNALS.middling;

/** Sizes on the screen, in pixels. */
const DOT = 6;
const RING = 42;
const ARROW = 62;
const REACH = 13;
const RING_SEGMENTS = 40;
/** Below this sine of the camera's elevation, the level is seen too nearly edge-on to point at. */
const EDGE_ON = 0.2;
/** A pointer near the horizon would throw a target further than this many camera distances. */
const FARTHEST = 2;

/** The share of the camera's distance at which a dot is drawn. */
const NEARER = 0.15;

const UP = new Vector3(0, 0, 1);
const nearEye = new Vector3();

type Handle = "dot" | "arrow" | "ring";

/** The plane through a target in which a handle moves. */
function planeOf(handle: Handle, centre: Vector3, { back }: CameraRig): Plane {
  const isUpright = handle === "arrow" || (handle === "dot" && Math.abs(back.z) < EDGE_ON);
  const normal = isUpright ? back.clone().setZ(0).normalize() : UP;
  return new Plane().setFromNormalAndCoplanarPoint(normal, centre);
}

/** Where a pose goes when a handle is dragged between two points, which count from its centre. */
function dragged(pose: Pose, handle: Handle, from: Vector3, to: Vector3): Pose {
  if (handle === "ring") return turned(pose, Math.atan2(to.y, to.x) - Math.atan2(from.y, from.x));
  const move = to.clone().sub(from);
  if (handle === "arrow") move.set(0, 0, move.z);
  return { ...pose, position: move.add(new Vector3(...pose.position)).toArray() };
}

function pixelsTo(point: Vector3, { x, y, rig }: Press): number {
  return rig.toScreen(point) > 0 ? Math.hypot(point.x - x, point.y - y) : Infinity;
}

/** It is brought close to the eye, or the robot would hide it just when it has got there. */
function drawDot({ position }: Pose, { eye, shot, marks, pixelsPerMetre }: Drawing): void {
  const { x, y, z } = nearEye
    .fromArray(position)
    .sub(eye)
    .setLength(NEARER * shot.distance)
    .add(eye);
  const radius = (NEARER * DOT) / pixelsPerMetre;
  marks.glow(x, y, z, 3.5 * radius, TARGET_COLOR, 0.5);
  marks.disc(x, y, z, radius, TARGET_COLOR, 1).facing();
}

export class TargetHandles {
  /** The one that has an arrow and a ring: the last to be touched. */
  private current: string | undefined;
  /** Where it is being dragged to. The world follows at its next decision. */
  private held: Pose | undefined;
  private isShown = false;

  constructor(
    private readonly targets: RobotScene["targets"],
    private readonly bodies: BodyMeshes,
  ) {
    this.current = targets[0]?.name;
  }

  draw(world: RobotInspection, drawing: Drawing): void {
    this.isShown = drawing.layers.targets === true;
    for (const { name, body } of this.targets) {
      const isCurrent = name === this.current;
      const pose = (isCurrent && this.held) || world.targets[name];
      if (this.isShown || body === undefined) drawDot(pose, drawing);
      if (this.isShown && isCurrent) this.drawHandles(pose, drawing);
    }
  }

  grab(world: RobotInspection, press: Press): Drag | undefined {
    const [name, handle] = (this.isShown && this.handleAt(world, press)) || [];
    if (name === undefined || !handle) return undefined;
    this.current = name;
    const { rig, send } = press;
    const start = world.targets[name];
    const centre = new Vector3(...start.position);
    const plane = planeOf(handle, centre, rig);
    const pointAt = (x: number, y: number) =>
      rig
        .rayThrough(x, y, new Ray())
        .intersectPlane(plane, new Vector3())
        ?.sub(centre)
        .clampLength(0, FARTHEST * rig.shown.distance);
    const from = pointAt(press.x, press.y);
    return {
      move: (x, y) => {
        const to = pointAt(x, y);
        if (!from || !to) return;
        this.held = dragged(start, handle, from, to);
        send(...setTarget(name, this.held));
      },
      release: (done) => {
        if (this.held && !done) send(...setTarget(name, start));
        this.held = undefined;
      },
    };
  }

  private drawHandles(pose: Pose, { lines, pixelsPerMetre }: Drawing): void {
    const [x, y, z] = pose.position;
    const [radius, head] = [RING / pixelsPerMetre, 11 / pixelsPerMetre];
    // The plumb line tells its height, which one picture cannot.
    lines.pen(TARGET_COLOR, 1, 0.5, 6).segment(x, y, z, x, y, 0);
    lines.pen(TARGET_COLOR, 1.5, 0.8).arrow(x, y, z, 0, 0, ARROW / pixelsPerMetre, head);
    for (let segment = 0; segment < RING_SEGMENTS; segment++) {
      const from = (2 * Math.PI * segment) / RING_SEGMENTS;
      const to = from + (2 * Math.PI) / RING_SEGMENTS;
      const x0 = x + radius * Math.cos(from);
      const y0 = y + radius * Math.sin(from);
      lines.segment(x0, y0, z, x + radius * Math.cos(to), y + radius * Math.sin(to), z);
    }
    const [cos, sin] = [Math.cos(headingOf(pose)), Math.sin(headingOf(pose))];
    lines.arrow(x + radius * cos, y + radius * sin, z, head * cos, head * sin, 0, head);
  }

  private handleAt(world: RobotInspection, press: Press): [string, Handle] | undefined {
    const { targets, current } = this;
    const metres = 1 / press.rig.pixelsPerMetre;
    /** Whether the press is at an offset from a target, which is in pixels along the world's axes. */
    const isAt = (name: string, x: number, y: number, z: number): boolean => {
      const centre = new Vector3(...world.targets[name].position);
      return pixelsTo(centre.addScaledVector(new Vector3(x, y, z), metres), press) < REACH;
    };
    const touched = targets.find(({ name }) => isAt(name, 0, 0, 0));
    if (touched) return [touched.name, "dot"];
    if (current === undefined) return undefined;
    if ([0.6, 0.8, 1].some((share) => isAt(current, 0, 0, share * ARROW)))
      return [current, "arrow"];
    for (let angle = 0; angle < 2 * Math.PI; angle += REACH / RING / 2) {
      if (isAt(current, RING * Math.cos(angle), RING * Math.sin(angle), 0))
        return [current, "ring"];
    }
    // A mocap body is its own handle, unless something that can be pushed is in front of it.
    const ray = press.rig.rayThrough(press.x, press.y, new Ray());
    const nearest = this.bodies.pick(world, ray, () => true);
    const hit = targets.find(({ body }) => body !== undefined && body === nearest);
    return hit && [hit.name, "dot"];
  }
}
