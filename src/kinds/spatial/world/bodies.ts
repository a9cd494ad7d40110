import { argumentError } from "../../../core/arguments.js";
import { WorldforkError } from "../../../core/errors.js";
import {
  checkChoice,
  checkPoint,
  checkPose,
  checkVector,
  describe,
  documented,
} from "../fields.js";
import type { EngineBodies } from "../rapier/bodies.js";
import {
  add,
  addScaled,
  applyMatrix,
  cross,
  dot,
  fromAxisAngle,
  length,
  multiply,
  type Pose,
  rotate,
  subtract,
  unitQuat,
  type Vec3,
} from "../vector.js";
import {
  BODY_TYPES,
  type BodyDescription,
  type BodyType,
  bodySchema,
  unlocked,
} from "./body-schema.js";
import { Collection } from "./collection.js";
import { attachColliders, checkCollider, dropCollider } from "./colliders.js";
import { type Contact, contactsOf } from "./contacts.js";
import type { Core } from "./core.js";
import type { Body, Collider, Handle } from "./handles.js";
import { dropJoint } from "./joints.js";
import { needsPairFilter } from "./pair-filter.js";
import { identityOf, isSurface } from "./shapes.js";

const BODY = documented("The body", "spatial-scenes.md#bodies");

/** Rigid bodies: `world.bodies`. Vectors are in the world's axes. */
export class Bodies extends Collection<Body> {
  /** @internal */
  protected readonly table: Core["bodies"];

  /** @internal */
  constructor(
    private readonly core: Core,
    private readonly onTeleport: (body: Body) => void,
  ) {
    super();
    this.table = core.bodies;
  }

  create(description: BodyDescription = {}): Body {
    const { core } = this;
    const written = describe(bodySchema, description, BODY);
    const { position, rotation, velocity, angular_velocity, colliders, ...properties } = written;
    const parts = colliders.map((collider, index) =>
      checkCollider(core, collider, written.type, BODY, ["colliders", index]),
    );
    const shapes = colliders.map(({ shape }) => identityOf(shape));
    const spec = { ...properties, colliders: [], ignores: [] };
    const body = core.bodies.add([written.type, position, velocity, shapes], spec, undefined);
    const { locks } = properties;
    const motion = {
      position,
      rotation: unitQuat(rotation),
      velocity: unlocked({ locks }, velocity),
      angular_velocity: unlocked({ locks }, angular_velocity, true),
    };
    core.engine.bodies.create(body, properties, motion);
    attachColliders(core, body, parts);
    return body;
  }

  /** Its colliders and joints go with it. */
  remove(body: Body): void {
    const { core } = this;
    const { colliders } = core.bodies.get(body).spec;
    core.assertUnowned(body, "body");
    for (const { handle, spec } of core.joints.values()) {
      if (spec.body1 === body || spec.body2 === body) dropJoint(core, handle);
    }
    for (const collider of colliders) dropCollider(core, collider);
    core.engine.removeBody(body);
    core.bodies.delete(body);
    core.own(body, undefined);
  }

  colliders(body: Body): Collider[] {
    return [...this.table.get(body).spec.colliders];
  }

  /** The ragdoll, rope or such that it is a part of. */
  owner(body: Body): Handle | undefined {
    return this.core.owners.find(this.table.get(body).handle)?.spec;
  }

  type(body: Body): BodyType {
    return this.table.get(body).spec.type;
  }

  pose(body: Body): Pose {
    return this.solver(body).pose(body);
  }

  position(body: Body): Vec3 {
    return this.solver(body).read("position", body);
  }

  /** Where the next step takes it if nothing interferes. For a kinematic body that is certain. */
  nextPose(body: Body): Pose {
    const target = this.solver(body).targetPose(body);
    if (target) return target;
    const { dt } = this.core.settings;
    const { position, rotation } = this.pose(body);
    const center = this.centerOfMass(body);
    const spin = this.angularVelocity(body);
    const turn = fromAxisAngle(spin, length(spin) * dt);
    const arm = rotate(turn, subtract(position, center));
    return {
      position: add(addScaled(center, this.velocity(body), dt), arm),
      rotation: multiply(turn, rotation),
    };
  }

  /** Of its centre of mass. */
  velocity(body: Body): Vec3 {
    return this.solver(body).read("velocity", body);
  }

  angularVelocity(body: Body): Vec3 {
    return this.solver(body).read("angularVelocity", body);
  }

  velocityAt(body: Body, point: Vec3): Vec3 {
    const arm = subtract(checkPoint("point", point), this.centerOfMass(body));
    return add(this.velocity(body), cross(this.angularVelocity(body), arm));
  }

  mass(body: Body): number {
    return this.solver(body).mass(body);
  }

  centerOfMass(body: Body): Vec3 {
    return this.solver(body).read("centerOfMass", body);
  }

  kineticEnergy(body: Body): number {
    const velocity = this.velocity(body);
    const spin = this.angularVelocity(body);
    const momentum = applyMatrix(this.solver(body).inertia(body), spin);
    return (this.mass(body) * dot(velocity, velocity) + dot(spin, momentum)) / 2;
  }

  isSleeping(body: Body): boolean {
    return this.solver(body).isSleeping(body);
  }

  /** What it touched in the last step. */
  contacts(body: Body): Contact[] {
    return contactsOf(this.core, body);
  }

  wake(body: Body): void {
    this.solver(body).wake(body);
  }

  setType(body: Body, type: BodyType): void {
    const { core } = this;
    const { spec } = core.bodies.get(body);
    if (checkChoice("type", type, BODY_TYPES) === spec.type) return;
    const surfaces = spec.colliders
      .map((collider) => core.colliders.get(collider))
      .filter((collider) => isSurface(collider.spec.shape));
    if (type === "dynamic" && surfaces.length > 0) {
      throw new WorldforkError("INVALID_SHAPE", "type: a body with a mesh cannot be dynamic.", {
        path: "type",
        hint: 'A mesh has no inside. Use a "hull", or the hulls of decomposeMesh (docs/meshes.md#concave-bodies).',
      });
    }
    core.bodies.amend(body, { type });
    core.engine.bodies.setType(body, type);
    if (type === "fixed" || spec.type === "fixed")
      core.engine.swapTiles([], core.engine.levels.lips);
    // Only a fixed surface comes in tiles.
    for (const { handle, spec: part } of surfaces) {
      core.engine.reshapeCollider(handle, part);
      core.engine.configureCollider(handle, part, needsPairFilter(spec));
    }
    core.engine.bodies.updateMass(body);
  }

  /** Teleports it. Queries see it there at once, and it keeps its velocity. */
  setPose(body: Body, pose: Partial<Pose>): void {
    const { core } = this;
    core.engine.bodies.setPose(body, checkPose("pose", pose, this.pose(body)));
    for (const collider of core.bodies.get(body).spec.colliders) core.engine.markMoved(collider);
    this.onTeleport(body);
  }

  /** Moves a kinematic body there in the next step, pushing what is in its way. */
  moveTo(body: Body, pose: Partial<Pose>): void {
    if (this.type(body) !== "kinematic") {
      const fault = `it is ${this.type(body)}; only a kinematic body can be moved to a pose`;
      throw argumentError("body", fault, "setPose teleports any body.");
    }
    const solver = this.solver(body);
    solver.moveTo(body, checkPose("pose", pose, solver.targetPose(body) ?? this.pose(body)));
  }

  setVelocity(body: Body, velocity: Vec3): void {
    this.assign("velocity", body, velocity);
  }

  setAngularVelocity(body: Body, velocity: Vec3): void {
    this.assign("angularVelocity", body, velocity);
  }

  /** In N·s, at a point of the world, or else through the centre of mass. */
  applyImpulse(body: Body, impulse: Vec3, point?: Vec3): void {
    this.push("impulse", body, impulse, point);
  }

  applyTorqueImpulse(body: Body, impulse: Vec3): void {
    this.solver(body).push("torqueImpulse", body, checkVector("impulse", impulse));
  }

  /** In N. It acts in every step until `resetForces`. */
  addForce(body: Body, force: Vec3, point?: Vec3): void {
    this.push("force", body, force, point);
  }

  addTorque(body: Body, torque: Vec3): void {
    this.solver(body).push("torque", body, checkVector("torque", torque));
  }

  resetForces(body: Body): void {
    this.solver(body).resetForces(body);
  }

  /** Lets two bodies pass through each other from now on. */
  ignore(body: Body, other: Body): void {
    const { core } = this;
    const { ignores, colliders } = core.bodies.get(body).spec;
    if (ignores.includes(core.bodies.get(other, "other").handle)) return;
    core.bodies.amend(body, { ignores: [...ignores, other] });
    for (const collider of colliders) core.engine.enablePairFilter(collider);
    this.wake(body);
    this.wake(other);
  }

  /** The solver would keep a velocity on a locked axis for ever. */
  private assign(field: "velocity" | "angularVelocity", body: Body, velocity: Vec3): void {
    const { locks } = this.table.get(body).spec;
    const free = unlocked({ locks }, checkVector("velocity", velocity), field !== "velocity");
    this.core.engine.bodies.setVelocity(field, body, free);
  }

  private push(how: "impulse" | "force", body: Body, vector: Vec3, point?: Vec3): void {
    const solver = this.solver(body);
    const checked = checkVector(how, vector);
    if (point === undefined) solver.push(how, body, checked);
    else solver.pushAt(how, body, checked, checkPoint("point", point));
  }

  /** The solver's bodies. Throws if the handle is stale. */
  private solver(body: Body): EngineBodies {
    this.table.get(body);
    return this.core.engine.bodies;
  }
}
