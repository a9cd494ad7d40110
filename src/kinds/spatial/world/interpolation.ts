import { outputArray } from "../../../core/arguments.js";
import { POSE_WIDTH } from "../vector.js";
import type { Core } from "./core.js";
import type { Body } from "./handles.js";

/** Remembers the poses before the last step, so that a picture can be drawn between two steps. */
export class Interpolation {
  private before = new Float32Array(0);
  private readonly places = new Map<Body, number>();

  constructor(private readonly core: Core) {}

  remember(): void {
    const bodies = this.core.bodies.handles();
    const length = bodies.length * POSE_WIDTH;
    if (this.before.length < length) this.before = new Float32Array(2 * length);
    this.core.engine.bodies.readPoses(bodies, this.before);
    this.places.clear();
    for (const [index, body] of bodies.entries()) this.places.set(body, index * POSE_WIDTH);
  }

  /** A teleported or restored body must not be drawn on its way there. */
  forget(body?: Body): void {
    if (body !== undefined) this.places.delete(body);
    else if (this.places.size > 0) this.places.clear();
  }

  /** `share` of the way from the remembered poses to the present ones. */
  read(bodies: readonly Body[], share: number, given?: Float32Array): Float32Array {
    const { before, core } = this;
    for (const body of bodies) core.bodies.get(body);
    const out = outputArray<Float32Array>(Float32Array, bodies.length * POSE_WIDTH, given);
    core.engine.bodies.readPoses(bodies, out);
    for (let index = 0; index < bodies.length; index++) {
      const from = this.places.get(bodies[index]);
      if (from !== undefined) blendPose(before, from, out, index * POSE_WIDTH, share);
    }
    return out;
  }
}

function blendPose(
  before: Float32Array,
  from: number,
  out: Float32Array,
  at: number,
  share: number,
): void {
  let agreement = 0;
  for (let i = 3; i < POSE_WIDTH; i++) agreement += before[from + i] * out[at + i];
  let square = 0;
  for (let i = 0; i < POSE_WIDTH; i++) {
    // q and −q are one rotation; the nearer of the two gives the shorter way.
    const start = i >= 3 && agreement < 0 ? -before[from + i] : before[from + i];
    out[at + i] = start + share * (out[at + i] - start);
    if (i >= 3) square += out[at + i] * out[at + i];
  }
  for (let i = 3; i < POSE_WIDTH; i++) out[at + i] /= Math.sqrt(square);
}
