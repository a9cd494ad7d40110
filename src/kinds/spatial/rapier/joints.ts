/** The joints of one Rapier world. Changes wait for the next step. */
import { X, ZERO } from "../vector.js";
import type { Body, Joint } from "../world/handles.js";
import { AXES, type JointSpec } from "../world/joint-schema.js";
import type { Settings } from "../world/settings.js";
import type { Engine } from "./engine.js";
import type { Ids } from "./ids.js";
import {
  addWrench,
  type JointEnd,
  JointImpulses,
  NO_WRENCH,
  type Wrench,
} from "./joint-impulses.js";
import { RAPIER, rawRotation, rawVector, xyz } from "./raw.js";
import type { Sets } from "./sets.js";

/** By the mask of locked axes. These are cached because `intoRaw` leaks a vector each time. */
const templates: ReturnType<RAPIER.JointData["intoRaw"]>[] = [];

/** Every joint is Rapier's generic one, whose mask lists the locked axes. */
function createRawJoint(sets: Sets, body1: number, body2: number, spec: JointSpec): number {
  const locked = AXES.reduce(
    (mask, axis, i) => (spec.free.includes(axis) ? mask : mask | (1 << i)),
    0,
  );
  templates[locked] ??= RAPIER.JointData.generic(xyz(ZERO), xyz(ZERO), xyz(X), locked).intoRaw();
  const id = sets.joints.createJoint(templates[locked], body1, body2, true);
  configureRawJoint(sets, id, spec);
  return id;
}

/** Its frames and limits. */
function configureRawJoint({ joints }: Sets, id: number, spec: JointSpec): void {
  const { frame1, frame2 } = spec;
  joints.jointSetLocalFrame1(id, rawVector(frame1.position), rawRotation(frame1.rotation));
  joints.jointSetLocalFrame2(id, rawVector(frame2.position), rawRotation(frame2.rotation));
  joints.jointSetContactsEnabled(id, spec.contacts);
  AXES.forEach((name, axis) => {
    const limits = spec.limits[name];
    if (limits) joints.jointSetLimits(id, axis, ...limits);
  });
}

function configureMotors({ joints }: Sets, id: number, { motors }: JointSpec): void {
  AXES.forEach((name, axis) => {
    const motor = motors[name];
    if (!motor) return;
    joints.jointConfigureMotorModel(id, axis, RAPIER.MotorModel.ForceBased as number);
    joints.jointSetMotorMaxForce(id, axis, motor.max_force);
    if (motor.kind === "velocity")
      joints.jointConfigureMotor(id, axis, 0, motor.target, 0, motor.strength);
    else joints.jointConfigureMotor(id, axis, motor.target, 0, motor.stiffness, motor.damping);
  });
}

/** The id of the first body made: a fixed one at the origin, which stands for the world. */
const GROUND = 0;

export interface PendingJoints {
  readonly joints: readonly Joint[];
  /** Those of them that have other frames or limits. Left out if empty, as hashes cover these lists. */
  readonly refitted?: readonly Joint[];
}

/** The joints that have changed. One that has been removed has no spec. */
export type JointSpecs = ReadonlyMap<Joint, JointSpec | undefined>;

export class EngineJoints {
  private readonly changed: Set<Joint>;
  private readonly refitted: Set<Joint>;
  /** Of the last step. */
  private impulses?: JointImpulses;

  constructor(
    private readonly settings: Settings,
    private readonly sets: Sets,
    private readonly ids: Ids<Joint>,
    private readonly bodyIds: Ids<Body>,
    private readonly engine: Pick<Engine, "bodies" | "journal">,
    pending?: PendingJoints,
  ) {
    this.changed = new Set(pending?.joints);
    this.refitted = new Set(pending?.refitted);
  }

  get pending(): PendingJoints {
    const refitted = this.refitted.size > 0 ? [...this.refitted] : undefined;
    return { joints: [...this.changed], refitted };
  }

  /** Call it when a joint is made or removed, or its motors change. */
  mark(joint: Joint): void {
    this.engine.journal.note(({ joints }) => joints.mark(joint));
    this.changed.add(joint);
  }

  /** Call it when a joint has other frames or limits. It keeps its load. */
  refit(joint: Joint): void {
    this.engine.journal.note(({ joints }) => joints.refit(joint));
    this.refitted.add(joint);
    this.changed.add(joint);
  }

  /** What a joint did to its second body in the last substep, as a force and a torque. */
  wrench(joint: Joint, spec: JointSpec, ends: readonly [JointEnd, JointEnd]): Wrench {
    if (!this.ids.has(joint)) return NO_WRENCH;
    this.impulses ??= new JointImpulses(this.sets);
    const impulse = this.impulses.onSecondBody(this.ids.idOf(joint), spec, ends);
    return addWrench(NO_WRENCH, impulse, this.settings.substeps / this.settings.dt);
  }

  /**
   * Rapier keeps the bodies that changed joints wake or join in hash sets, whose order depends on
   * how large they have ever been. A restored world has new sets, and would go another way. So
   * whenever that order matters, every world needs new ones first.
   */
  needsRenewal(specs: JointSpecs): boolean {
    if (specs.size === 0) return false;
    const { bodies } = this.engine;
    const active = new Set(bodies.active);
    const sleeps = (body: Body | null): boolean =>
      body !== null && !active.has(body) && bodies.type(body) !== "fixed";
    return [...specs].some(
      ([joint, spec]) => !spec || !this.ids.has(joint) || sleeps(spec.body1) || sleeps(spec.body2),
    );
  }

  /** At the start of every step. */
  apply(specs: JointSpecs): void {
    const { sets, ids } = this;
    for (const [joint, spec] of specs) {
      if (spec) this.update(joint, spec);
      else if (ids.has(joint)) {
        sets.joints.remove(ids.idOf(joint), true);
        ids.delete(joint);
      }
    }
    this.changed.clear();
    this.refitted.clear();
    this.impulses = undefined;
  }

  private update(joint: Joint, spec: JointSpec): void {
    const { sets, ids, bodyIds } = this;
    const first = spec.body1 === null ? GROUND : bodyIds.idOf(spec.body1);
    const second = bodyIds.idOf(spec.body2);
    if (!ids.has(joint)) ids.add(joint, createRawJoint(sets, first, second, spec));
    else if (this.refitted.has(joint)) configureRawJoint(sets, ids.idOf(joint), spec);
    configureMotors(sets, ids.idOf(joint), spec);
    sets.bodies.rbWakeUp(first);
    sets.bodies.rbWakeUp(second);
  }
}
