/**
 * What each sort of thing takes along into another scene. The rule: whatever still is as its own
 * scene built it becomes as ours built it, and whatever has happened to it since stays.
 */
import { sum } from "../../../../core/numbers.js";
import { isRecord } from "../../../../core/validate.js";
import type { PlatformSpec } from "../../characters/platforms.js";
import type { ClothSpec, ClothState } from "../../cloth/cloth.js";
import type { StructureSpec, StructureState } from "../../destruction/structure.js";
import type { RagdollSpec, RagdollState } from "../../ragdolls/drive.js";
import { add, subtract } from "../../vector.js";
import type { VehicleSpec, VehicleState } from "../../vehicles/model.js";
import { tuningSchema, type VehicleTuning } from "../../vehicles/schema.js";
import type { BodySpec } from "../../world/body-schema.js";
import type { Handle } from "../../world/handles.js";
import { AXES, type JointSpec } from "../../world/joint-schema.js";
import type { Entry } from "../../world/table.js";

/** A thing of the snapshot. */
export interface Foreign<Spec = unknown, State = unknown, Start = unknown> {
  /** Only if it is no longer the one that its scene built. */
  readonly spec?: Spec;
  readonly state: State;
  readonly start: Start;
  readonly frame: number;
  /** Its scene's time step over ours. */
  readonly stepRatio: number;
}

interface Rule<Spec, State, Start> {
  /** What a snapshot notes of the thing as built. It is JSON. */
  start?(built: Entry<Handle, Spec, State>): Start;
  /** Returns the thing's spec, unless that is ours. It may change the state in place. */
  adopt(theirs: Foreign<Spec, State, Start>, ours: Entry<Handle, Spec, State>): Spec | undefined;
}

const rule = <Spec, State = undefined, Start = undefined>(declared: Rule<Spec, State, Start>) =>
  declared as Rule<unknown, unknown, unknown>;

/** Ours, but for the keys that have changed since the start. A list counts as one value. */
function merge<T>(start: T, now: T, ours: T): T {
  if (!isRecord(start) || !isRecord(now) || !isRecord(ours))
    return JSON.stringify(now) === JSON.stringify(start) ? ours : now;
  const merged = Object.keys(ours).map((key) => [key, merge(start[key], now[key], ours[key])]);
  return Object.fromEntries(merged);
}

const TUNED = Object.keys(tuningSchema.shape) as (keyof VehicleTuning)[];
const tuningOf = (spec: VehicleSpec) => Object.fromEntries(TUNED.map((key) => [key, spec[key]]));

/** By noun. Anything else keeps its state, and has our spec. */
const RULES: Partial<Record<string, Rule<unknown, unknown, unknown>>> = {
  body: rule<BodySpec>({
    adopt: ({ spec }, ours) =>
      spec && { ...ours.spec, type: spec.type, colliders: spec.colliders, ignores: spec.ignores },
  }),
  joint: rule<JointSpec, undefined, ReturnType<typeof targetsOf>>({
    start: ({ spec }) => targetsOf(spec),
    adopt({ spec, start }, ours) {
      if (!spec) return undefined;
      const targets = merge(start, targetsOf(spec), targetsOf(ours.spec));
      const motors = { ...ours.spec.motors };
      for (const axis of AXES) {
        const motor = motors[axis];
        if (motor) motors[axis] = { ...motor, target: targets?.[axis] ?? motor.target };
      }
      return { ...ours.spec, motors, angles: spec.angles };
    },
  }),
  ragdoll: rule<RagdollSpec, RagdollState, number[]>({
    start: ({ state }) => state.strengths,
    adopt({ state, start, stepRatio }, ours) {
      state.strengths = merge(start, state.strengths, ours.state.strengths);
      state.target = ours.state.target;
      state.lastTarget &&= state.target;
      const { recovery } = state;
      const steps = (count: number): number => Math.max(1, Math.round(count * stepRatio));
      state.recovery = recovery && {
        ...recovery,
        left: steps(recovery.left),
        total: steps(recovery.total),
      };
      return undefined;
    },
  }),
  platform: rule<PlatformSpec, undefined, number>({
    start: ({ spec }) => spec.period,
    // It goes on from the same point of its cycle.
    adopt({ spec, start: period, frame, stepRatio }, ours) {
      const frames = (frame - (spec?.startFrame ?? 0)) * stepRatio * (ours.spec.period / period);
      return { ...ours.spec, startFrame: frame - frames };
    },
  }),
  vehicle: rule<VehicleSpec, VehicleState, ReturnType<typeof tuningOf>>({
    start: ({ spec }) => tuningOf(spec),
    adopt({ spec, state, start }, ours) {
      const tuned = spec && { ...ours.spec, ...merge(start, tuningOf(spec), tuningOf(ours.spec)) };
      state.gear = Math.min(state.gear, (tuned ?? ours.spec).gearbox.ratios.length);
      return tuned;
    },
  }),
  destructible: rule<StructureSpec, StructureState, number>({
    start: ({ state }) => sum(state.health),
    // Each bond keeps about the share of its health that it has left.
    adopt({ state: { health }, start }, ours) {
      const ratio = sum(ours.state.health) / start;
      for (const [bond, left] of health.entries())
        health[bond] = Math.min(left * ratio, ours.state.health[bond]);
      return undefined;
    },
  }),
  cloth: rule<ClothSpec, ClothState, Pick<ClothState, "origin" | "pins" | "wind">>({
    start: ({ state: { origin, pins, wind } }) => ({ origin, pins, wind }),
    adopt({ state, start }, ours) {
      state.wind = merge(start.wind, state.wind, ours.state.wind);
      state.pins = merge(start.pins, state.pins, ours.state.pins);
      state.colliders = ours.state.colliders;
      // It goes along with pins that are elsewhere here, or they would whip it there in one step.
      if (state.pins === ours.state.pins && state.pins.some(({ body }) => body === null))
        state.origin = add(state.origin, subtract(ours.state.origin, start.origin));
      return undefined;
    },
  }),
};

/** Undefined for a joint with no motor, of which a rope has many. */
function targetsOf({ motors }: JointSpec): Partial<Record<string, number>> | undefined {
  const targets = AXES.flatMap((axis) => (motors[axis] ? [[axis, motors[axis].target]] : []));
  return targets.length > 0 ? Object.fromEntries(targets) : undefined;
}

export const startOf = (noun: string, built: Entry): unknown => RULES[noun]?.start?.(built);

/** Returns its spec here. */
export const adoptThing = (noun: string, theirs: Foreign, ours: Entry): unknown =>
  RULES[noun]?.adopt(theirs, ours) ?? ours.spec;
