import type { Vec3 } from "../vector.js";
import type { Body, Collider, Handle, Joint } from "./handles.js";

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
    }
  | {
      readonly type: "bondBroken";
      readonly destructible: Handle<"destructible">;
      /** Indices into the asset's lists. */
      readonly bond: number;
      readonly chunks: readonly [number, number];
      readonly point: Vec3;
    }
  /** A piece came loose, reached the end of its life, or was removed to keep the debris budget. */
  | {
      readonly type: "piecesDetached" | "debrisExpired" | "debrisRecycled";
      readonly destructible: Handle<"destructible">;
      readonly body: Body;
      readonly chunks: readonly number[];
    }
  /** `speed` is the change of the vehicle's speed that the impact caused, m/s. */
  | {
      readonly type: "vehicleHit";
      readonly vehicle: Handle<"vehicle">;
      readonly point: Vec3;
      readonly speed: number;
    }
  | {
      readonly type: "partDetached";
      readonly vehicle: Handle<"vehicle">;
      readonly part: string;
      readonly body: Body;
    };

/** `frame` counts the steps that had run when it happened, its own included. */
export type WorldEvent = Happening & { readonly frame: number };
