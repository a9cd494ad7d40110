import { POSE_WIDTH, type Pose, type Symmetric, UNTURNED, type Vec3, ZERO } from "../vector.js";
import { type BodySpec, type BodyType, isLocked, type Motion } from "../world/body-schema.js";
import type { Body } from "../world/handles.js";
import type { Axis } from "../world/joint-schema.js";
import type { Ids } from "./ids.js";
import type { Change, Journal } from "./journal.js";
import { RAPIER, rawRotation, rawVector, readRotation, readVector, scratch } from "./raw.js";
import type { Sets } from "./sets.js";

/** Numbers per body in `readMotions`: position, rotation, velocity, angular velocity. */
export const MOTION_WIDTH = 13;

const { Dynamic, Fixed, KinematicPositionBased, KinematicVelocityBased } = RAPIER.RigidBodyType;
const TYPES: Record<BodyType, number> = {
  dynamic: Dynamic,
  fixed: Fixed,
  kinematic: KinematicVelocityBased,
};

const READERS = {
  position: "rbTranslation",
  velocity: "rbLinvel",
  angularVelocity: "rbAngvel",
  centerOfMass: "rbWorldCom",
  force: "rbUserForce",
  torque: "rbUserTorque",
} as const;

const PUSHERS = {
  impulse: "rbApplyImpulse",
  torqueImpulse: "rbApplyTorqueImpulse",
  force: "rbAddForce",
  torque: "rbAddTorque",
} as const;

type Properties = Omit<BodySpec, "colliders" | "ignores">;

const freeAxes = (spec: Partial<Properties>, x: Axis, y: Axis, z: Axis) =>
  [!isLocked(spec, x), !isLocked(spec, y), !isLocked(spec, z)] as const;

export function createRawBody(
  set: Sets["bodies"],
  spec: Partial<Properties> & Pick<Properties, "type">,
  motion: Motion,
  canSleep: boolean,
): number {
  const { mass = 0, center = ZERO, inertia = ZERO } = spec.ballast ?? {};
  const moves = spec.type !== "fixed";
  return set.createRigidBody(
    true,
    rawVector(motion.position, 0),
    rawRotation(motion.rotation, 0),
    spec.gravity_scale ?? 1,
    mass,
    false,
    rawVector(center, 1),
    rawVector(moves ? motion.velocity : ZERO, 2),
    rawVector(moves ? motion.angular_velocity : ZERO, 3),
    rawVector(inertia, 4),
    rawRotation(UNTURNED, 1),
    ...freeAxes(spec, "x", "y", "z"),
    ...freeAxes(spec, "rx", "ry", "rz"),
    spec.linear_damping ?? 0,
    spec.angular_damping ?? 0,
    TYPES[spec.type],
    canSleep,
    false,
    spec.contact_lookahead ?? 0,
    false,
    0,
    0,
    spec.extra_passes ?? 0,
  );
}

/** The journal keeps the arguments of each change, so the caller must not alter them afterwards. */
export class EngineBodies {
  private readonly set: Sets["bodies"];
  private activeList?: Body[];

  constructor(
    private readonly sets: Sets,
    private readonly ids: Ids<Body>,
    private readonly journal: Journal,
    private readonly canSleep: boolean,
    /** Those that have been changed since the last step. Rapier wakes them only in the next. */
    readonly stirred: Set<Body>,
  ) {
    this.set = sets.bodies;
  }

  create(body: Body, spec: Properties, motion: Motion): void {
    this.note(body, ({ bodies }) => bodies.create(body, spec, motion));
    this.ids.add(body, createRawBody(this.set, spec, motion, this.canSleep));
  }

  /** Gives a body other numbers. Its type and its motion stay. */
  configure(body: Body, spec: Properties): void {
    this.note(body, ({ bodies }) => bodies.configure(body, spec));
    const { set } = this;
    const id = this.ids.idOf(body);
    const { mass = 0, center = ZERO, inertia = ZERO } = spec.ballast ?? {};
    const spread = [rawVector(center, 0), rawVector(inertia, 1), rawRotation(UNTURNED)] as const;
    set.rbSetAdditionalMassProperties(id, mass, ...spread, true);
    set.rbSetGravityScale(id, spec.gravity_scale, true);
    set.rbSetEnabledTranslations(id, ...freeAxes(spec, "x", "y", "z"), true);
    set.rbSetEnabledRotations(id, ...freeAxes(spec, "rx", "ry", "rz"), true);
    set.rbSetLinearDamping(id, spec.linear_damping);
    set.rbSetAngularDamping(id, spec.angular_damping);
    set.rbSetSoftCcdPrediction(id, spec.contact_lookahead);
    set.rbSetAdditionalPgsIterations(id, spec.extra_passes ?? 0);
    this.updateMass(body);
  }

  /** Rapier itself would not update it until the next step. */
  updateMass(body: Body): void {
    this.note(body, ({ bodies }) => bodies.updateMass(body));
    this.set.rbRecomputeMassPropertiesFromColliders(this.ids.idOf(body), this.sets.colliders);
  }

  read(field: keyof typeof READERS, body: Body): Vec3 {
    this.set[READERS[field]](this.ids.idOf(body), scratch);
    return readVector();
  }

  pose(body: Body): Pose {
    const id = this.ids.idOf(body);
    this.set.rbTranslation(id, scratch);
    const position = readVector();
    this.set.rbRotation(id, scratch);
    return { position, rotation: readRotation() };
  }

  /** Undefined unless the body is being moved by `moveTo`. */
  targetPose(body: Body): Pose | undefined {
    const id = this.ids.idOf(body);
    if ((this.set.rbBodyType(id) as number) !== KinematicPositionBased) return undefined;
    this.set.rbNextTranslation(id, scratch);
    const position = readVector();
    this.set.rbNextRotation(id, scratch);
    return { position, rotation: readRotation() };
  }

  readPoses(bodies: readonly Body[], out: Float32Array): Float32Array {
    for (let i = 0; i < bodies.length; i++) {
      this.copyPose(this.ids.idOf(bodies[i]), out, i * POSE_WIDTH);
    }
    return out;
  }

  readMotions(bodies: readonly Body[]): Float32Array {
    const out = new Float32Array(bodies.length * MOTION_WIDTH);
    for (let i = 0, at = 0; i < bodies.length; i++, at += MOTION_WIDTH) {
      const id = this.ids.idOf(bodies[i]);
      this.copyPose(id, out, at);
      this.set.rbLinvel(id, scratch);
      copyScratch(out, at + 7, 3);
      this.set.rbAngvel(id, scratch);
      copyScratch(out, at + 10, 3);
    }
    return out;
  }

  mass(body: Body): number {
    return this.set.rbMass(this.ids.idOf(body));
  }

  /** About the world's axes, through the centre of mass. */
  inertia(body: Body): Symmetric {
    this.set.rbEffectiveAngularInertia(this.ids.idOf(body), scratch);
    return scratch.slice(0, 6);
  }

  inverseInertia(body: Body): Symmetric {
    this.set.rbEffectiveWorldInvInertia(this.ids.idOf(body), scratch);
    return scratch.slice(0, 6);
  }

  type(body: Body): BodyType {
    const type: number = this.set.rbBodyType(this.ids.idOf(body));
    return type === Dynamic ? "dynamic" : type === Fixed ? "fixed" : "kinematic";
  }

  isSleeping(body: Body): boolean {
    return this.set.rbIsSleeping(this.ids.idOf(body));
  }

  /** Those that the last step left awake, in the solver's order. */
  get active(): readonly Body[] {
    if (this.activeList) return this.activeList;
    const active: Body[] = [];
    this.sets.islands.forEachActiveRigidBodyHandle((id: number) =>
      active.push(this.ids.handleOf(id)),
    );
    this.activeList = active;
    return active;
  }

  /** Call it after each step. */
  noteStep(): void {
    this.activeList = undefined;
    this.stirred.clear();
  }

  wake(body: Body): void {
    this.note(body, ({ bodies }) => bodies.wake(body));
    this.set.rbWakeUp(this.ids.idOf(body));
  }

  setType(body: Body, type: BodyType): void {
    this.note(body, ({ bodies }) => bodies.setType(body, type));
    this.set.rbSetBodyType(this.ids.idOf(body), TYPES[type], true);
  }

  setPose(body: Body, { position, rotation }: Pose): void {
    this.note(body, ({ bodies }) => bodies.setPose(body, { position, rotation }));
    const id = this.ids.idOf(body);
    this.set.rbSetTranslation(id, ...position, true);
    this.set.rbSetRotation(id, ...rotation, true);
  }

  /** Rapier has two kinds of kinematic body. Ours is position-based after `moveTo`, and else velocity-based. */
  moveTo(body: Body, { position, rotation }: Pose): void {
    this.note(body, ({ bodies }) => bodies.moveTo(body, { position, rotation }));
    const id = this.ids.idOf(body);
    this.switchType(id, KinematicVelocityBased, KinematicPositionBased);
    this.set.rbSetNextKinematicTranslation(id, ...position);
    this.set.rbSetNextKinematicRotation(id, ...rotation);
  }

  setVelocity(field: "velocity" | "angularVelocity", body: Body, velocity: Vec3): void {
    this.note(body, ({ bodies }) => bodies.setVelocity(field, body, velocity));
    const id = this.ids.idOf(body);
    this.switchType(id, KinematicPositionBased, KinematicVelocityBased);
    this.set[field === "velocity" ? "rbSetLinvel" : "rbSetAngvel"](id, rawVector(velocity), true);
  }

  push(how: keyof typeof PUSHERS, body: Body, vector: Vec3): void {
    this.note(body, ({ bodies }) => bodies.push(how, body, vector));
    this.set[PUSHERS[how]](this.ids.idOf(body), rawVector(vector), true);
  }

  pushAt(how: "impulse" | "force", body: Body, vector: Vec3, point: Vec3): void {
    this.note(body, ({ bodies }) => bodies.pushAt(how, body, vector, point));
    const method = how === "impulse" ? "rbApplyImpulseAtPoint" : "rbAddForceAtPoint";
    this.set[method](this.ids.idOf(body), rawVector(vector, 0), rawVector(point, 1), true);
  }

  resetForces(body: Body): void {
    this.note(body, ({ bodies }) => bodies.resetForces(body));
    const id = this.ids.idOf(body);
    this.set.rbResetForces(id, true);
    this.set.rbResetTorques(id, true);
  }

  private note(body: Body, change: Change): void {
    this.stirred.add(body);
    this.journal.note(change);
  }

  private switchType(id: number, from: number, to: number): void {
    if (this.set.rbBodyType(id) === from) this.set.rbSetBodyType(id, to, true);
  }

  private copyPose(id: number, out: Float32Array, at: number): void {
    this.set.rbTranslation(id, scratch);
    copyScratch(out, at, 3);
    this.set.rbRotation(id, scratch);
    copyScratch(out, at + 3, 4);
  }
}

function copyScratch(out: Float32Array, at: number, count: number): void {
  for (let i = 0; i < count; i++) out[at + i] = scratch[i];
}
