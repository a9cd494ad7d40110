/** The events of a step, with all tiles of a level taken as one collider. */
import type { Vec3 } from "../vector.js";
import type { Collider } from "../world/handles.js";
import type { EngineContacts } from "./contacts.js";
import type { Levels } from "./levels.js";
import { consume, RAPIER, readVector, scratch, shared } from "./raw.js";

type Pair = readonly [Collider, Collider];

export type RawEvent = { readonly colliders: Pair } & (
  | { readonly type: "started" | "stopped" }
  | { readonly type: "force"; readonly force: number; readonly direction: Vec3 }
);

/** How many tiles of a level, the first of the pair, a collider touches. */
export interface Touch {
  readonly colliders: Pair;
  readonly tiles: number;
}

export const eventQueue: () => RAPIER.EventQueue["raw"] = shared(
  () => new RAPIER.EventQueue(true).raw,
);

/** `touches` are those before the step. */
export function drainEvents(
  levels: Levels,
  contacts: EngineContacts,
  touches: readonly Touch[],
): { events: RawEvent[]; touches: readonly Touch[] } {
  const events: RawEvent[] = [];
  /** By the pair: how many more tiles it touches, and whether it met any. */
  const changes = new Map<string, { colliders: Pair; gain: number; hasMet: boolean }>();
  eventQueue().drainCollisionEvents((a: number, b: number, started: boolean) => {
    const [first, second] = levels.isTile(b) ? [b, a] : [a, b];
    const colliders = [levels.colliderOf(first), levels.colliderOf(second)] as const;
    // A hull speaks for its spokes, which are nobody's tile or own id.
    if (colliders.some((collider) => collider === undefined)) return;
    if (levels.isTile(first)) {
      const { gain = 0, hasMet = false } = changes.get(colliders.join()) ?? {};
      const change = { colliders, gain: gain + (started ? 1 : -1), hasMet: hasMet || started };
      changes.set(colliders.join(), change);
    } else events.push({ type: started ? "started" : "stopped", colliders });
  });
  for (const { colliders, gain, hasMet } of changes.values()) {
    const old = touches.find(({ colliders: [a, b] }) => a === colliders[0] && b === colliders[1]);
    const tiles = (old?.tiles ?? 0) + gain;
    if (!old && hasMet) events.push({ type: "started", colliders });
    if (tiles <= 0) events.push({ type: "stopped", colliders });
    touches = touches
      .filter((touch) => touch !== old)
      .concat(tiles > 0 ? [{ colliders, tiles }] : []);
  }
  return { events: [...events, ...drainForces(contacts)], touches };
}

function drainForces(contacts: EngineContacts): RawEvent[] {
  const forces = new Map<string, RawEvent & { type: "force" }>();
  eventQueue().drainContactForceEvents((raw: RAPIER.TempContactForceEvent["raw"]) => {
    consume(raw, (event) => {
      const [a, b] = [event.collider1(), event.collider2()].map((id) => contacts.colliderOf(id));
      const key = a < b ? `${a} ${b}` : `${b} ${a}`;
      const force = event.total_force_magnitude();
      event.max_force_direction(scratch);
      const other = forces.get(key);
      if (other) forces.set(key, { ...other, force: other.force + force });
      else forces.set(key, { type: "force", colliders: [a, b], force, direction: readVector() });
    });
  });
  return [...forces.values()];
}
