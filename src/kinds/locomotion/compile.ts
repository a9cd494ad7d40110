/** Compiles the JSON of a locomotion scene. It goes on after errors, so that all come at once. */
import { hasFactors } from "../../core/factors.js";
import type { LoadedPlugin } from "../../core/plugin.js";
import { type Path, show } from "../../core/problems.js";
import {
  type CommonFacts,
  compileAdvice,
  compileCommon,
  compilePresentation,
  type Presentation,
  throwIfFaulty,
} from "../../core/scene-fields.js";
import { Findings, validate } from "../../core/validate.js";
import { bodyCatalogue } from "./bodies.js";
import { bodySchema, type WrittenBody } from "./body-schema.js";
import { METRICS } from "./engine/inspection.js";
import { EXACT_PRODUCT, largestProducts } from "./exactness.js";
import { scaleBody } from "./factors.js";
import { fromDegrees, ONE, toQ16 } from "./q16.js";
import { locomotionSchema, type WrittenScene } from "./schema.js";
import {
  type BodySpec,
  DT,
  GAITS,
  type Gains,
  type JointSpec,
  type LinkSpec,
  type LocomotionSpec,
  longestGame,
  type Pattern,
  TICK_RATE,
} from "./spec.js";

export interface Compiled extends CommonFacts {
  readonly spec: LocomotionSpec;
  readonly presentation: Presentation;
}

/** The search of a scene that recommends none: a new target on every tick, a second ahead. */
const SEARCH = { walkers: 64, horizon: 24, frames: 1, search_iterations: 1 };

export function gainsOf({ kp, kd }: WrittenBody["servo"]): Gains {
  const dt = DT / ONE;
  const damping = kd + kp * dt;
  return { stiffness: toQ16(kp / damping), softness: toQ16(1 / (dt * damping)) };
}

function compileLink(
  name: string,
  { half_length, radius, mass }: Omit<WrittenBody["torso"], "angle">,
  isFoot: boolean,
): LinkSpec {
  const inertia = mass * ((half_length * half_length) / 3 + (radius * radius) / 4);
  return {
    name,
    halfLength: toQ16(half_length),
    radius: toQ16(radius),
    inverseMass: toQ16(1 / mass),
    // Not `toQ16`, which would wrap for the lightest links and so hide them from `largestProducts`.
    inverseInertia: Math.round(ONE / inertia),
    isFoot,
  };
}

function compileJoints({ limbs }: WrittenBody, path: Path, findings: Findings): JointSpec[] {
  const names = ["torso"];
  return limbs.map((limb, index) => {
    const refuse = (key: "name" | "joint" | "parent" | "limits", expected: string): void =>
      findings.error([...path, "limbs", index, key], `found ${show(limb[key])}; ${expected}`);
    const parent = names.indexOf(limb.parent);
    if (limb.parent && parent < 0) {
      refuse("parent", `expected the torso or an earlier limb: ${names.map(show).join(", ")}`);
    }
    if (limb.name && names.includes(limb.name)) refuse("name", "another link has that name");
    if (limb.joint && limbs.findIndex(({ joint }) => joint === limb.joint) < index) {
      refuse("joint", "another joint has that name");
    }
    if (limb.limits[0] > limb.limits[1]) refuse("limits", "expected the lower one first");
    names.push(limb.name);
    return {
      name: limb.joint,
      parent,
      end: limb.end === "near" ? 1 : -1,
      mount: fromDegrees(limb.mount),
      low: fromDegrees(limb.limits[0]),
      high: fromDegrees(limb.limits[1]),
      maxTorque: toQ16(limb.torque),
      side: limb.side,
    };
  });
}

function compilePatterns({ limbs, gait }: WrittenBody, path: Path, findings: Findings): Pattern[] {
  if (!gait) {
    const message = 'found nothing; a scene that is driven by "gaits" needs a gait table';
    findings.error([...path, "gait"], message);
    return [];
  }
  for (const [key, list] of Object.entries(gait)) {
    if (list.length === limbs.length || limbs.length === 0) continue;
    const message = `found a list of ${list.length}; expected ${limbs.length}, one for each limb`;
    findings.error([...path, "gait", key], message);
  }
  return limbs.map((_, joint) => {
    const at = (key: keyof typeof gait): number => toQ16(gait[key]?.[joint] ?? 0);
    const swings = GAITS.map((name) => {
      if (name === "brake") return { trim: 0, amplitude: 0 };
      if (name === "stand" || name === "crouch") return { trim: at(name), amplitude: 0 };
      return { trim: at("trim"), amplitude: at(name) };
    });
    return { lean: at("lean"), phase: Math.round(1e6 * (gait.phase?.[joint] ?? 0)), swings };
  });
}

function compileBody(
  name: string,
  body: WrittenBody,
  { drive, factors }: WrittenScene,
  findings: Findings,
): BodySpec {
  const path = ["bodies", name];
  const { torso, limbs, fall } = body;
  const spec: BodySpec = {
    name,
    rootAngle: fromDegrees(torso.angle),
    links: [
      compileLink("torso", torso, false),
      ...limbs.map((limb) => compileLink(limb.name, limb, limb.foot)),
    ],
    joints: compileJoints(body, path, findings),
    servo: gainsOf(body.servo),
    patterns: drive === "gaits" ? compilePatterns(body, path, findings) : [],
    fall: fall && { low: toQ16(fall.low), high: toQ16(fall.high), pitch: fromDegrees(fall.pitch) },
    pointsPerMetre: toQ16(body.points_per_metre),
    uprightRate: Math.round((1e6 * body.upright_points) / TICK_RATE),
    trot: body.trotter,
  };
  if (findings.errors.length > 0) return spec;
  largestProducts(spec).forEach((product, limb) => {
    if (product <= EXACT_PRODUCT) return;
    const fault = "this limb or its parent is too small and light for exact arithmetic";
    const scaled = factors.mass === 1 ? "" : `at ${factors.mass} times its mass, `;
    findings.error(
      [...path, "limbs", limb],
      `${scaled}${fault}; make it heavier, longer or thicker`,
    );
  });
  return spec;
}

/** Throws INVALID_SCENE with every error, or PLUGIN_FAILED. */
export function compileLocomotion(source: unknown, plugins: readonly LoadedPlugin[]): Compiled {
  const findings = new Findings();
  const scene = validate(locomotionSchema, source, findings).value;
  const written = new Map(Object.entries(scene.bodies));
  for (const [name, body] of Object.entries(bodyCatalogue())) {
    if (!written.has(name)) written.set(name, bodySchema.parse(body));
  }
  const bodies = new Map<string, BodySpec>();
  for (const [name, body] of written) {
    const isUsed = scene.stages.includes(name);
    if (isUsed) {
      const scaled = scaleBody(name, body, scene.factors, findings);
      bodies.set(name, compileBody(name, scaled, scene, findings));
    } else if (Object.hasOwn(scene.bodies, name)) {
      findings.warn(["bodies", name], "no stage uses it");
    }
  }
  const stages = scene.stages.flatMap((name, index) => {
    if (name && !bodies.has(name)) {
      const known = [...written.keys()].map(show).join(", ");
      findings.error(["stages", index], `found ${show(name)}; expected one of ${known}`);
    }
    return bodies.get(name) ?? [];
  });
  const { facts, extensions } = compileCommon(scene, METRICS, plugins, findings);
  const spec: LocomotionSpec = {
    drive: scene.drive,
    stages,
    stageTicks: scene.stage_ticks,
    holdTicks: scene.hold_ticks,
    startOffset: toQ16(scene.start_offset),
    par: scene.par,
    shaping: scene.shaping,
    extensions,
    ...(hasFactors(scene.factors) && { factors: scene.factors }),
  };

  const goal = {
    seconds: longestGame(spec) / TICK_RATE,
    ...(facts.goal ?? { metric: "won", target: 1 }),
  };
  if (goal.metric === "won" && spec.holdTicks === 0) {
    const fault = "at 0, the world ends in the tick that wins it, so no run succeeds";
    findings.warn(["hold_ticks"], `${fault}; use 1 or more, or set another goal in "evaluation"`);
  }
  const readout = { taskLabel: "Locomotion", metric: "return", counters: METRICS };
  const presentation = compilePresentation(scene.presentation, readout, plugins, findings);
  throwIfFaulty(findings);
  const algorithm = spec.drive === "gaits" ? "trotter" : "spline";
  const advice = { algorithm, ...scene.controller_defaults };
  const isSearched = advice.algorithm === "spline" && spec.drive !== "gaits";
  const planner = compileAdvice({ ...(isSearched && SEARCH), ...advice });
  return { ...facts, spec, goal, planner, presentation };
}
