import { X, ZERO } from "../vector.js";
import { AXES, type JointSpec } from "../world/joint-schema.js";
import { RAPIER, rawRotation, rawVector } from "./raw.js";
import type { Sets } from "./sets.js";

const xyz = ([x, y, z]: readonly number[]) => ({ x, y, z });

/** By the mask of locked axes. These are cached because `intoRaw` leaks a vector each time. */
const templates: ReturnType<RAPIER.JointData["intoRaw"]>[] = [];

/** Every joint is Rapier's generic one, whose mask lists the locked axes. */
export function createRawJoint(sets: Sets, body1: number, body2: number, spec: JointSpec): number {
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
export function configureRawJoint({ joints }: Sets, id: number, spec: JointSpec): void {
  const { frame1, frame2 } = spec;
  joints.jointSetLocalFrame1(id, rawVector(frame1.position), rawRotation(frame1.rotation));
  joints.jointSetLocalFrame2(id, rawVector(frame2.position), rawRotation(frame2.rotation));
  joints.jointSetContactsEnabled(id, spec.contacts);
  AXES.forEach((name, axis) => {
    const limits = spec.limits[name];
    if (limits) joints.jointSetLimits(id, axis, ...limits);
  });
}

export function configureMotors({ joints }: Sets, id: number, { motors }: JointSpec): void {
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
