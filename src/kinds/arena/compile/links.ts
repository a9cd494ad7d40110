/** What refers to bodies by index: tethers and formation pairs. */
import { hypot } from "../../../core/math.js";
import type { Findings } from "../../../core/validate.js";
import type { WrittenScene } from "../schema/index.js";
import type { ArenaSpec, BodySpec, TetherSpec } from "../spec.js";
import { CABLE_LENGTH } from "./hooks.js";
import type { ResolvedBody } from "./inherit.js";

const LOOSE_LENGTH = 2;

/** As written, before any hook is derived. */
export function compileTethers(
  scene: WrittenScene,
  bodies: readonly BodySpec[],
  findings: Findings,
): TetherSpec[] {
  if (bodies.length === 0) return [];
  return scene.tethers.map((tether, index) => {
    const { a, b } = tether;
    for (const end of ["a", "b"] as const) {
      if (!(tether[end] >= bodies.length)) continue;
      findings.error(
        ["tethers", index, end],
        `found ${tether[end]}; expected the index of a body, up to ${bodies.length - 1}`,
      );
    }
    if (a === b)
      findings.error(
        ["tethers", index, "b"],
        `found ${b}, the same as "a"; expected another body, or -1`,
      );
    const [from, to] = [bodies[a]?.start, bodies[b]?.start];
    const loose = scene.task === "harvest" ? CABLE_LENGTH : LOOSE_LENGTH;
    return {
      a,
      b,
      restLength: tether.rest_length ?? (from && to ? hypot(to.x - from.x, to.y - from.y) : loose),
      stiffness: tether.stiffness,
      damping: tether.damping,
      breakForce: tether.break_force,
      hookRange: tether.hook_range,
      automatic: tether.automatic,
      cable: false,
      hangsFrom: -1,
    };
  });
}

export function compileFormation(
  scene: WrittenScene,
  bodies: readonly ResolvedBody[],
  findings: Findings,
): ArenaSpec["formationPairs"] {
  const firstUse = new Map<string, number>();
  return scene.formation_pairs.map((pair, index) => {
    const path = ["formation_pairs", index];
    const [a, b] = [Math.min(pair.a, pair.b), Math.max(pair.a, pair.b)];
    for (const end of ["a", "b"] as const) {
      if (Number.isNaN(pair[end]) || bodies[pair[end]]?.controlled) continue;
      findings.error([...path, end], `found ${pair[end]}; expected the index of a controlled body`);
    }
    const earlier = firstUse.get(`${a} ${b}`);
    if (a === b) {
      findings.error([...path, "b"], `found ${b}, the same as "a"; expected another vehicle`);
    } else if (earlier !== undefined) {
      findings.error(path, `repeats formation_pairs[${earlier}]; expected each pair once`);
    } else if (!Number.isNaN(a)) {
      firstUse.set(`${a} ${b}`, index);
    }
    return { a, b, distance: pair.distance };
  });
}
