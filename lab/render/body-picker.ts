import { Plane, Ray, Vector3 } from "three";
import type { Inspection } from "worldfork";
import type { CameraRig } from "./camera.js";
import type { Content, Drawing } from "./content.js";
import type { Drag } from "./pointer.js";
import { SIGNALS } from "./theme.js";

/** A small body can be picked from this far, in pixels. */
const REACH = 14;
/** A push gives this many m/s for each metre dragged, up to a limit. */
const PUSH_RATE = 2;
const MAX_PUSH = 30;

/** Picks bodies, and turns a drag from one into a push. */
export class BodyPicker {
  private held: number | undefined;
  private readonly pointer = { x: 0, y: 0 };
  private readonly pull = new Vector3();
  private readonly centre = new Vector3();
  private readonly ray = new Ray();
  private readonly plane = new Plane();

  constructor(private readonly rig: CameraRig) {}

  pick(content: Content, world: Inspection, x: number, y: number): number | undefined {
    if (content.pick) return content.pick(world, this.rig.rayThrough(x, y, this.ray));
    let nearest: number | undefined;
    let least = 1;
    for (let body = 0; body < world.bodies.length; body++) {
      const radius = content.locate(world, body, this.centre);
      const reach = radius * this.rig.toScreen(this.centre);
      const miss = Math.hypot(this.centre.x - x, this.centre.y - y) / Math.max(1.2 * reach, REACH);
      if (reach > 0 && miss < least) [nearest, least] = [body, miss];
    }
    return nearest;
  }

  /** `redraw` runs whenever the arrow changes. */
  grab(body: number, push: () => void, redraw: () => void): Drag {
    return {
      move: (x, y) => {
        this.held = body;
        Object.assign(this.pointer, { x, y });
        redraw();
      },
      release: (done) => {
        if (done) push();
        this.held = undefined;
        redraw();
      },
    };
  }

  /** The velocity that letting go would add, from where the body is now. */
  measure(content: Content, world: Inspection): Vector3 {
    const { centre, pull, plane, rig } = this;
    if (this.held === undefined || !content.locate(world, this.held, centre))
      return pull.set(0, 0, 0);
    plane.normal.copy(rig.back);
    if (rig.facesPlane) plane.normal.set(0, 0, 1);
    plane.constant = -plane.normal.dot(centre);
    const ray = rig.rayThrough(this.pointer.x, this.pointer.y, this.ray);
    if (!ray.intersectPlane(plane, pull)) pull.copy(centre);
    pull.sub(centre);
    if (rig.framing.planar) pull.z = 0;
    return pull.multiplyScalar(PUSH_RATE).clampLength(0, MAX_PUSH);
  }

  draw(content: Content, world: Inspection, { lines, pixelsPerMetre }: Drawing): void {
    if (this.held === undefined) return;
    const { x, y, z } = this.measure(content, world);
    const { centre } = this;
    lines.pen(SIGNALS.middling, 3);
    const head = 16 / pixelsPerMetre;
    lines.arrow(centre.x, centre.y, centre.z, x / PUSH_RATE, y / PUSH_RATE, z / PUSH_RATE, head);
  }
}
