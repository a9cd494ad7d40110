/** Who touches whom: on request, and as events. */
import type { RawEvent } from "../rapier/events.js";
import type { Vec3 } from "../vector.js";
import type { Core } from "./core.js";
import type { Happening } from "./events.js";
import type { Body, Collider } from "./handles.js";

/** Colliders closer than this count as touching even while they do not push, m. */
const TOUCH_GAP = 0.002;

/** Where a collider of one body touched another collider in the last step. */
export interface Contact {
  readonly collider: Collider;
  readonly otherCollider: Collider;
  readonly otherBody: Body;
  readonly point: Vec3;
  /** Towards the other collider. */
  readonly normal: Vec3;
  /** Along the normal, as a mean over the step, N. Against a mesh it may read 0. */
  readonly force: number;
}

/** @internal */
export function contactsOf(core: Core, body: Body): Contact[] {
  const contacts: Contact[] = [];
  for (const collider of core.bodies.get(body).spec.colliders) {
    for (const otherCollider of core.engine.contacts.neighbours(collider)) {
      const patch = core.engine.contacts.patch(collider, otherCollider);
      if (!patch || (patch.impulse === 0 && patch.gap > TOUCH_GAP)) continue;
      const { point, normal } = patch;
      const otherBody = core.colliders.get(otherCollider).spec.body;
      const force = patch.impulse / core.settings.dt;
      contacts.push({ collider, otherCollider, otherBody, point, normal, force });
    }
  }
  return contacts;
}

/** @internal Adds the bodies and the point of contact to one of the solver's events, if it counts. */
export function completeEvent(core: Core, event: RawEvent): Happening | undefined {
  const { colliders } = event;
  const [a, b] = colliders.map((collider) => core.colliders.find(collider)?.spec);
  const reaches = (force: number) =>
    [a, b].some((spec) => force > (spec?.contact_force_threshold ?? Infinity));
  if (event.type === "force" && !reaches(event.force)) return undefined;
  const first = a ?? core.engine.former(colliders[0]);
  const second = b ?? core.engine.former(colliders[1]);
  const pair = { colliders, bodies: [first.body, second.body] as const };
  const sensor = first.sensor || second.sensor;
  if (event.type === "stopped") return { type: "collisionStopped", ...pair, sensor };
  const patch = a && b && !sensor ? core.engine.contacts.patch(...colliders) : undefined;
  const touch = patch && { point: patch.point, normal: patch.normal };
  if (event.type !== "force") return { type: "collisionStarted", ...pair, sensor, ...touch };
  const point = touch?.point ?? core.engine.colliderPose(colliders[1]).position;
  const normal = touch?.normal ?? event.direction;
  return { type: "contactForce", ...pair, force: event.force, point, normal };
}
