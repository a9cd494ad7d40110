import type * as z from "zod";
import { argumentError } from "../../../core/arguments.js";
import {
  checkChoice,
  checkNumber,
  describe,
  documented,
  fault,
  MAX_COORDINATE,
  MAX_MAGNITUDE,
} from "../fields.js";
import type { JointEnd, Wrench } from "../rapier/joint-impulses.js";
import {
  add,
  compose,
  cross,
  dot,
  length,
  normalize,
  ORIGIN,
  type Pose,
  relativeTo,
  rotate,
  rotationBetween,
  scale,
  subtract,
  toLocal,
  toWorld,
  unitQuat,
  type Vec3,
  X,
  Y,
  Z,
  ZERO,
} from "../vector.js";
import { Collection } from "./collection.js";
import type { Core } from "./core.js";
import type { Body, Joint } from "./handles.js";
import {
  AXES,
  type Axis,
  type JointDescription,
  type JointSpec,
  jointSchema,
  type MotorDescription,
  motorSchema,
  TURNS,
} from "./joint-schema.js";
import { clone } from "./plain.js";
import { coordinateOf, driftedAngles } from "./turns.js";

const JOINT = documented("The joint", "spatial-scenes.md#joints");
const MOTOR = documented("The motor", "spatial-scenes.md#motors");

type Freedom = Pick<JointSpec, "free" | "limits" | "motors">;

function freedomOf(joint: z.output<typeof jointSchema>): Freedom {
  switch (joint.kind) {
    case "fixed":
      return { free: [], limits: {}, motors: {} };
    case "revolute":
      return { free: ["rx"], limits: { rx: joint.limits }, motors: { rx: joint.motor } };
    case "prismatic":
      return { free: ["x"], limits: { x: joint.limits }, motors: { x: joint.motor } };
    case "spherical":
      return { free: TURNS, limits: {}, motors: joint.motors };
    case "cone_twist": {
      const [y, z] = joint.swing;
      const limits = { rx: joint.twist, ry: [-y, y], rz: [-z, z] } as const;
      return { free: TURNS, limits, motors: joint.motors };
    }
    case "generic": {
      const free = AXES.filter((axis) => joint.free.includes(axis));
      return { free, limits: joint.limits, motors: joint.motors };
    }
  }
}

function poseOf(core: Core, body: Body | null): Pose {
  return body === null ? ORIGIN : core.engine.bodies.pose(body);
}

/** @internal The joint's frame on each of its bodies, in the world. */
export function framesOf(core: Core, { body1, body2, frame1, frame2 }: JointSpec): [Pose, Pose] {
  return [compose(poseOf(core, body1), frame1), compose(poseOf(core, body2), frame2)];
}

const offsetOf = (core: Core, spec: JointSpec): Pose => relativeTo(...framesOf(core, spec));

/** @internal Before each step. */
export function followTurns(core: Core): void {
  for (const { handle, spec } of core.joints.values()) {
    const angles = driftedAngles(spec, () => offsetOf(core, spec));
    if (!angles) continue;
    core.joints.amend(handle, { angles });
    core.engine.joints.refit(handle);
  }
}

/** @internal The force and torque of a joint on its second body at the end of the last step. */
export function wrenchOf(core: Core, joint: Joint): Wrench {
  const { spec } = core.joints.get(joint);
  const { bodies } = core.engine;
  const endOf = (body: Body | null, frame: Pose): JointEnd => {
    if (body === null || core.bodies.get(body).spec.type !== "dynamic") return { frame };
    const inverseInertia = bodies.inverseInertia(body);
    const center = bodies.read("centerOfMass", body);
    const inverse = 1 / (bodies.mass(body) || Infinity);
    return { frame, mass: { inverse, inverseInertia, center } };
  };
  const [frame1, frame2] = framesOf(core, spec);
  const ends = [endOf(spec.body1, frame1), endOf(spec.body2, frame2)] as const;
  return core.engine.joints.wrench(joint, spec, ends);
}

/** @internal */
export function dropJoint(core: Core, joint: Joint): void {
  core.joints.delete(joint);
  core.engine.joints.mark(joint);
}

/** The magnitudes of a joint's load, its limits and motors included: N, and N·m about its anchor. */
export interface JointLoad {
  readonly force: number;
  readonly torque: number;
}

/** Joints between bodies: `world.joints`. */
export class Joints extends Collection<Joint> {
  /** @internal */
  protected readonly table: Core["joints"];

  /** @internal */
  constructor(private readonly core: Core) {
    super();
    this.table = core.joints;
  }

  /** With `null` as the first body, the joint holds on to the world, and `anchor1` lies in it. */
  create(body1: Body | null, body2: Body, description: JointDescription): Joint {
    const { core } = this;
    if (body1 !== null) core.bodies.get(body1, "body1");
    core.bodies.get(body2, "body2");
    if (body1 === body2)
      throw fault(JOINT, ["body2"], "it is the same as body1; expected another body");
    const written = describe(jointSchema, description, JOINT);
    const freedom = freedomOf(written);
    for (const key of ["limits", "motors"] as const) {
      const locked = AXES.find((axis) => freedom[key][axis] && !freedom.free.includes(axis));
      if (locked) throw fault(JOINT, [key, locked], "this axis is not free");
    }

    const [pose1, pose2] = [poseOf(core, body1), poseOf(core, body2)];
    const { kind, anchor1, anchor2, axis, contacts, break_force, break_torque } = written;
    const frame1 = {
      position: anchor1 ?? toLocal(pose1, toWorld(pose2, anchor2 ?? ZERO)),
      rotation: unitQuat(written.frame1 ?? rotationBetween(X, normalize(axis))),
    };
    const aligned = relativeTo(pose2, compose(pose1, frame1));
    const frame2 = {
      position: anchor2 ?? aligned.position,
      rotation: unitQuat(written.frame2 ?? aligned.rotation),
    };
    const placed = { kind, body1, body2, frame1, frame2 };
    const spec = { ...placed, ...freedom, contacts, break_force, break_torque };
    const joint = core.joints.add([body1, body2, kind], spec, undefined);
    core.engine.joints.mark(joint);
    return joint;
  }

  remove(joint: Joint): void {
    dropJoint(this.core, this.table.get(joint).handle);
  }

  /** A copy of its bodies, frames, free axes, limits and motors. */
  describe(joint: Joint): JointSpec {
    return clone(this.spec(joint));
  }

  /** Where each body holds it, in the world. */
  anchors(joint: Joint): [Vec3, Vec3] {
    const [first, second] = framesOf(this.core, this.spec(joint));
    return [first.position, second.position];
  }

  /** The gap between its anchors along its locked axes, m. */
  anchorError(joint: Joint): number {
    const { free } = this.spec(joint);
    const [x, y, z] = this.offset(joint).position.map((gap, i) =>
      free.includes(AXES[i]) ? 0 : gap,
    );
    return length([x, y, z]);
  }

  /**
   * How far it has slid (m) or turned (rad). An angle runs through all of its limits, and without
   * limits lies within ±π. `axis` defaults to its first free one.
   */
  coordinate(joint: Joint, axis?: Axis): number {
    return coordinateOf(this.offset(joint), this.spec(joint), this.freeAxis(joint, axis));
  }

  /** How fast it slides (m/s) or turns (rad/s). */
  velocity(joint: Joint, axis?: Axis): number {
    const { bodies } = this.core.engine;
    const { body1, body2 } = this.spec(joint);
    const { direction, anchor, turns } = this.lineOf(joint, axis);
    const motionOf = (body: Body | null): number => {
      if (body === null) return 0;
      const spin = bodies.read("angularVelocity", body);
      if (turns) return dot(spin, direction);
      const arm = subtract(anchor, bodies.read("centerOfMass", body));
      return dot(add(bodies.read("velocity", body), cross(spin, arm)), direction);
    };
    return motionOf(body2) - motionOf(body1);
  }

  /**
   * A torque about a turning axis (N·m), or a force along a sliding one (N): on the second body, and
   * its opposite on the first. It acts in every step until their `resetForces`.
   */
  addTorque(joint: Joint, torque: number, axis?: Axis): void {
    const { bodies } = this.core.engine;
    const { body1, body2 } = this.spec(joint);
    const { direction, anchor, turns } = this.lineOf(joint, axis);
    checkNumber("torque", torque, -MAX_MAGNITUDE);
    for (const body of [body1, body2]) {
      if (body === null) continue;
      const load = scale(direction, body === body2 ? torque : -torque);
      if (turns) bodies.push("torque", body, load);
      else bodies.pushAt("force", body, load, anchor);
    }
  }

  /** At the end of the last step. */
  load(joint: Joint): JointLoad {
    const { force, torque } = wrenchOf(this.core, joint);
    return { force: length(force), torque: length(torque) };
  }

  /** Gives an axis a motor, or with `null` lets it coast. */
  setMotor(joint: Joint, motor: MotorDescription | null, axis?: Axis): void {
    const name = this.freeAxis(joint, axis);
    const wanted = motor === null ? { kind: "velocity", max_force: 0 } : motor;
    this.putMotors(joint, { [name]: describe(motorSchema, wanted, MOTOR) });
  }

  setMotorTarget(joint: Joint, target: number, axis?: Axis): void {
    const name = this.freeAxis(joint, axis);
    const motor = this.spec(joint).motors[name];
    if (!motor) {
      const hint = "Give it one in its description, or with setMotor.";
      throw argumentError("joint", `its axis "${name}" has no motor`, hint);
    }
    checkNumber("target", target, -MAX_COORDINATE, MAX_COORDINATE);
    if (target !== motor.target) this.putMotors(joint, { [name]: { ...motor, target } });
  }

  private putMotors(joint: Joint, motors: JointSpec["motors"]): void {
    this.table.amend(joint, { motors: { ...this.spec(joint).motors, ...motors } });
    this.core.engine.joints.mark(joint);
  }

  private freeAxis(joint: Joint, axis?: Axis): Axis {
    const { free } = this.spec(joint);
    if (free.length === 0) throw fault(JOINT, ["joint"], "it has no free axis");
    return checkChoice("axis", axis ?? free[0], free);
  }

  private offset(joint: Joint): Pose {
    return offsetOf(this.core, this.spec(joint));
  }

  /** A free axis, in the world. */
  private lineOf(joint: Joint, axis?: Axis): { direction: Vec3; anchor: Vec3; turns: boolean } {
    const index = AXES.indexOf(this.freeAxis(joint, axis));
    const [first, second] = framesOf(this.core, this.spec(joint));
    const direction = rotate(first.rotation, [X, Y, Z][index % 3]);
    return { direction, anchor: second.position, turns: index >= 3 };
  }

  private spec(joint: Joint): JointSpec {
    return this.table.get(joint).spec;
  }
}
