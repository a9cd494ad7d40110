/** A scene's JSON under edit. It is read through its layout, and written in place. */

import { throwIfFaulty } from "../../../core/scene-fields.js";
import { Findings } from "../../../core/validate.js";
import type { ResolvedBody } from "../compile/inherit.js";
import { compileLayout, type Layout } from "../compile/layout.js";
import { compileVehicles, DEFAULT_ACTUATOR, isBuiltIn } from "../compile/vehicles.js";

export type Json = Record<string, unknown>;

export interface Draft extends Json {
  bodies: Json[];
  tethers?: Json[] | null;
  formation_pairs?: Json[];
  agent_types?: Record<string, Json | null> | null;
  environment?: Json | null;
  rock_options?: Json | null;
}

/** Throws INVALID_SCENE. What only a plugin can judge is left alone, so none need be loaded. */
export function readLayout(source: unknown): Layout {
  const findings = new Findings();
  const layout = compileLayout(source, findings);
  compileVehicles(
    layout.resolved.filter((body) => isBuiltIn(body.actuator ?? DEFAULT_ACTUATOR)),
    [],
    findings,
  );
  throwIfFaulty(findings);
  return layout;
}

/** A deep copy in which no two places share an object, so that an edit changes one place. */
export function copyOf<T>(value: T): T {
  return JSON.parse(JSON.stringify(value));
}

function indicesOf(layout: Layout, test: (body: ResolvedBody) => boolean): number[] {
  return layout.resolved.flatMap((body, index) => (test(body) ? [index] : []));
}

export function vehiclesOf(layout: Layout): number[] {
  return indicesOf(layout, (body) => body.controlled);
}

export function rocksOf(layout: Layout): number[] {
  return indicesOf(layout, (body) => body.cargo && !body.controlled);
}

/**
 * Takes bodies out, with the tethers and formation pairs that name them, and renumbers the rest. An
 * automatic tether that only loses its catch stays, loose.
 */
export function removeBodies(draft: Draft, { scene }: Layout, indices: readonly number[]): void {
  const removed = new Set(indices);
  const kept = [...draft.bodies.keys()].filter((index) => !removed.has(index));
  const renumbered = new Map(kept.map((old, index) => [old, index]));
  draft.bodies = kept.map((index) => draft.bodies[index]);
  draft.tethers &&= draft.tethers.flatMap((tether, index) => {
    const { a, b, automatic } = scene.tethers[index];
    if (removed.has(a) || (removed.has(b) && !automatic)) return [];
    return [{ ...tether, a: renumbered.get(a), b: renumbered.get(b) ?? -1 }];
  });
  draft.formation_pairs &&= draft.formation_pairs.flatMap((pair, index) => {
    const { a, b } = scene.formation_pairs[index];
    return removed.has(a) || removed.has(b)
      ? []
      : [{ ...pair, a: renumbered.get(a), b: renumbered.get(b) }];
  });
}
