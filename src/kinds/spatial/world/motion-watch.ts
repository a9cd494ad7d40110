/** Follows the bodies through a step, and afterwards mends the ways that they should not have gone. */
import type { Engine } from "../rapier/engine.js";
import { distance, length, type Pose, quatDot, type Vec3 } from "../vector.js";
import type { BodySpec, ColliderSpec } from "./body-schema.js";
import { undoTunnelling } from "./continuous.js";
import type { Core } from "./core.js";
import { bodyExtent } from "./extents.js";
import type { Body } from "./handles.js";
import { guardLocks, hasTurnLock } from "./lock-guard.js";
import { isSurface } from "./shapes.js";
import { guardSurfaces, HELD_SHARE, isLift } from "./surface-guard.js";
import { awakeBodies, type Sweep, sweepOf } from "./sweep.js";

interface Start {
  readonly pose: Pose;
  readonly velocity: Vec3;
}

/**
 * How each body stood and moved when it was last awake. A sleeping one may be woken and moved within
 * a step, and this spares reading all of them before each. A restored world reads them anew.
 */
const lastStarts = new WeakMap<Engine, Map<Body, Start>>();

/** Whether any of its points has moved, or was about to move, far enough for its contacts to lose hold of it. */
function hasStrayed(core: Core, body: Body, { pose: start, velocity }: Start): boolean {
  const { center, radius, thickness } = bodyExtent(core, core.bodies.get(body).spec);
  const end = core.engine.bodies.pose(body);
  // The chord of a turn by θ is 2·sin(θ/2) radii long, and the dot product is cos(θ/2).
  const cosine = quatDot(start.rotation, end.rotation);
  const swing = 2 * Math.sqrt(Math.max(0, 1 - cosine * cosine)) * (radius + length(center));
  const shift = Math.max(
    distance(start.position, end.position),
    length(velocity) * core.settings.dt,
  );
  return shift + swing > HELD_SHARE * thickness;
}

const anyCcd = (specs: readonly BodySpec[]): boolean => specs.some(({ ccd }) => ccd);
const anyTurnLock = (specs: readonly BodySpec[]): boolean => specs.some(hasTurnLock);
const anySurface = (specs: readonly ColliderSpec[]): boolean =>
  specs.some(({ shape }) => isSurface(shape));

/** Call it just before the step, and what it returns just after. */
export function watchMotion(core: Core): (() => void) | undefined {
  const { engine } = core;
  const { bodies } = engine;
  const [hasCcd, hasLock] = [core.bodies.derive(anyCcd), core.bodies.derive(anyTurnLock)];
  const hasSurface = core.colliders.derive(anySurface);
  if (!hasCcd && !hasLock && !hasSurface) {
    lastStarts.delete(engine);
    return undefined;
  }
  // Now and then it starts afresh, and so lets go of removed bodies.
  const last = lastStarts.get(engine);
  const known = last && last.size < 2 * core.bodies.size ? last : undefined;
  const starts = known ?? new Map<Body, Start>();
  lastStarts.set(engine, starts);
  const note = (body: Body) =>
    starts.set(body, { pose: bodies.pose(body), velocity: bodies.read("velocity", body) });
  const before = awakeBodies(core);
  for (const body of known ? before : core.bodies.handles()) note(body);
  return () => {
    const after = new Set(awakeBodies(core));
    const sweeps: Sweep[] = [];
    const lifts = (hasSurface ? [...after] : [])
      .filter((body) => isLift(core, body))
      .map((body) => sweepOf(core, body, starts.get(body)?.pose));
    for (const body of after) {
      const start = starts.get(body) as Start;
      if (hasLock && hasTurnLock(core.bodies.get(body).spec))
        guardLocks(core, body, start.pose.rotation);
      if (!hasStrayed(core, body, start)) continue;
      const { pose, velocity } = start;
      const sweep = sweepOf(core, body, pose);
      sweeps.push(
        hasSurface && guardSurfaces(core, sweep, velocity, lifts)
          ? sweepOf(core, body, pose)
          : sweep,
      );
    }
    if (hasCcd) undoTunnelling(core, sweeps);
    for (const body of before) if (!after.has(body)) note(body);
  };
}
