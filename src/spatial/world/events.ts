import type { Vec3 } from "../vector.js";
import type { Body, Collider, Joint } from "./handles.js";

interface Pair {
  readonly colliders: readonly [Collider, Collider];
  readonly bodies: readonly [Body, Body];
}

/** The normal points from the first collider to the second. */
interface Touch {
  readonly point: Vec3;
  readonly normal: Vec3;
}

/** What can happen in a world. Plain data, never changed once it is raised. */
export type Happening =
  /** A sensor's event has no point and normal. */
  | ({ readonly type: "collisionStarted"; readonly sensor: boolean } & Pair & Partial<Touch>)
  | ({ readonly type: "collisionStopped"; readonly sensor: boolean } & Pair)
  /** `force` is the mean over the step, along the normal, in newtons. */
  | ({ readonly type: "contactForce"; readonly force: number } & Pair & Touch)
  | {
      readonly type: "jointBroken";
      readonly joint: Joint;
      readonly bodies: readonly [Body | null, Body];
      readonly point: Vec3;
      /** What broke it, in N and N·m. */
      readonly force: number;
      readonly torque: number;
    };

/** `frame` counts the steps that had run when it happened, its own included. */
export type WorldEvent = Happening & { readonly frame: number };
