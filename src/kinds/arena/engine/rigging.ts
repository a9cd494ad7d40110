import type { ArenaPhysics } from "../spec.js";

/** How one vehicle gets hold of rocks. */
export interface Rigging {
  /** The body that catches them: its hook, or else the vehicle's own. */
  catcher: number;
  /** The tethers that can hold them. In a harvest task that is the one from its first hook. */
  lines: number[];
}

/** One for each vehicle. */
export function riggingOf({ task, vehicles, tethers }: ArenaPhysics): Rigging[] {
  const byBody = new Map<number, Rigging>(
    vehicles.map(({ body }) => [body, { catcher: body, lines: [] }]),
  );
  tethers.forEach(({ a, hangsFrom }, index) => {
    if (task !== "harvest") byBody.get(a)?.lines.push(index);
    const owner = hangsFrom < 0 ? undefined : tethers[hangsFrom].a;
    if (owner !== undefined && byBody.get(owner)?.catcher === owner) {
      byBody.set(owner, { catcher: a, lines: [index] });
    }
  });
  return [...byBody.values()];
}
