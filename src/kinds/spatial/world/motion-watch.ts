/** Follows the bodies through a step, and afterwards mends the ways that they should not have gone. */
import type { Engine } from "../rapier/engine.js";
import type { Pose, Vec3 } from "../vector.js";
import { undoTunnelling } from "./continuous.js";
import type { Core } from "./core.js";
import type { Body } from "./handles.js";
import { isSurface } from "./shapes.js";
import { guardSurfaces } from "./surface-guard.js";
import { canSweep, sweepOf } from "./sweep.js";

interface Start {
  readonly pose: Pose;
  readonly velocity: Vec3;
}

/** A sleeping body may be woken and moved within a step. This spares reading its pose before each. */
const restingStarts = new WeakMap<Engine, Map<Body, Start>>();

/** Call it just before the step, and what it returns just after. */
export function watchMotion(core: Core): (() => void) | undefined {
  const { engine } = core;
  const { bodies } = engine;
  let [hasCcd, hasSurface] = [false, false];
  for (const { spec } of core.bodies.values()) hasCcd ||= spec.ccd;
  for (const { spec } of core.colliders.values()) hasSurface ||= isSurface(spec.shape);
  const known = restingStarts.get(engine);
  const [awake, asleep] = [new Map<Body, Start>(), new Map<Body, Start>()];
  restingStarts.set(engine, asleep);
  if (!hasCcd && !hasSurface) return undefined;
  const startOf = (body: Body): Start => ({ pose: bodies.pose(body), velocity: bodies.read("velocity", body) });
  for (const { handle: body, spec } of core.bodies.values()) {
    if (!canSweep(spec)) continue;
    if (bodies.isSleeping(body)) asleep.set(body, known?.get(body) ?? startOf(body));
    else awake.set(body, startOf(body));
  }
  return () => {
    for (const [body, start] of asleep) {
      if (bodies.isSleeping(body)) continue;
      awake.set(body, start);
      asleep.delete(body);
    }
    const sweeps = Array.from(awake, ([body, { pose, velocity }]) => {
      const sweep = sweepOf(core, body, pose);
      return hasSurface && guardSurfaces(core, sweep, velocity) ? sweepOf(core, body, pose) : sweep;
    });
    if (hasCcd) undoTunnelling(core, sweeps);
  };
}
