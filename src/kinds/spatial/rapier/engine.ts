/** One Rapier world, addressed by our handles. Its callers have checked every handle and number. */
import { ORIGIN, type Vec3, ZERO } from "../vector.js";
import type { ColliderSpec } from "../world/body-schema.js";
import type { Body, Collider, Joint } from "../world/handles.js";
import type { JointSpec } from "../world/joint-schema.js";
import type { Settings } from "../world/settings.js";
import { createRawBody, EngineBodies } from "./bodies.js";
import {
  colliderPose,
  configureRawCollider,
  createRawCollider,
  PAIR_HOOKS,
  reshapeRawCollider,
} from "./colliders.js";
import { type Patch, patchBetween } from "./contacts.js";
import { Ids, type Pairs } from "./ids.js";
import {
  addWrench,
  type JointEnd,
  JointImpulses,
  NO_WRENCH,
  type Wrench,
} from "./joint-impulses.js";
import { configureMotors, configureRawJoint, createRawJoint } from "./joints.js";
import { EngineProbes } from "./probes.js";
import { EngineQueries } from "./queries.js";
import { consume, RAPIER, rawVector, readVector, scratch, shared } from "./raw.js";
import { asArguments, createSets, deserialize, freeSets, type Sets, serialize } from "./sets.js";

/** Names the solver whose bytes an `EngineState` holds. Raise the last number if their use changes. */
export const engineVersion = (): string => `rapier ${RAPIER.version()}/1`;

/** What the events of the next step must still know of a removed collider. */
type Former = Pick<ColliderSpec, "body" | "sensor">;

/**
 * Changes that wait for the next step. Rapier notes the making and removing of joints in a list
 * that its snapshots leave out, so a world restored just after one would go another way. Here they
 * reach Rapier at the start of the step, and no snapshot can fall in between.
 */
interface Pending {
  readonly joints: readonly Joint[];
  /** Those of them that have other frames or limits. Left out if empty, as hashes cover these lists. */
  readonly refitted?: readonly Joint[];
  readonly removedBodies: readonly Body[];
  readonly removedColliders: readonly (readonly [Collider, Former])[];
  /** Made or teleported. */
  readonly moved: readonly Collider[];
}

export interface EngineState {
  readonly bytes: Uint8Array;
  readonly bodies: Pairs<Body>;
  readonly colliders: Pairs<Collider>;
  readonly joints: Pairs<Joint>;
  readonly pending: Pending;
}

/** What a step asks of the world. */
export interface StepHost {
  /** Undefined for a joint that has been removed. */
  jointSpec(joint: Joint): JointSpec | undefined;
  /** Runs inside Rapier, so it must neither throw nor call back. */
  mayTouch(a: Collider, b: Collider): boolean;
}

export type RawEvent = { readonly colliders: readonly [Collider, Collider] } & (
  | { readonly type: "started" | "stopped" }
  | { readonly type: "force"; readonly force: number; readonly direction: Vec3 }
);

/** The id of the first body made: a fixed one at the origin, which stands for the world in joints. */
const GROUND = 0;

const eventQueue = shared(() => new RAPIER.EventQueue(true).raw);

export class Engine {
  readonly bodies: EngineBodies;
  readonly queries: EngineQueries;
  readonly probes: EngineProbes;
  /** The colliders that were removed just before the last step. */
  private departed: ReadonlyMap<Collider, Former> = new Map();
  private readonly bodyIds: Ids<Body>;
  private readonly colliderIds: Ids<Collider>;
  private readonly jointIds: Ids<Joint>;
  private readonly changedJoints: Set<Joint>;
  private readonly refitted: Set<Joint>;
  private readonly removedBodies: Body[];
  private removedColliders: Map<Collider, Former>;
  private readonly moved: Set<Collider>;
  // Both keep caches of one world, so a restored world needs new ones.
  private readonly pipeline = new RAPIER.PhysicsPipeline().raw;
  private readonly ccdSolver = new RAPIER.CCDSolver().raw;
  private impulses?: JointImpulses;

  constructor(
    private readonly settings: Settings,
    private readonly sets: Sets = createSets(settings),
    state?: EngineState,
  ) {
    this.bodyIds = new Ids(state?.bodies);
    this.colliderIds = new Ids(state?.colliders);
    this.jointIds = new Ids(state?.joints);
    this.changedJoints = new Set(state?.pending.joints);
    this.refitted = new Set(state?.pending.refitted);
    this.removedBodies = [...(state?.pending.removedBodies ?? [])];
    this.removedColliders = new Map(state?.pending.removedColliders);
    this.moved = new Set(state?.pending.moved);
    this.bodies = new EngineBodies(sets, this.bodyIds, settings.sleeping);
    this.queries = new EngineQueries(sets, this.colliderIds, this.moved);
    this.probes = new EngineProbes(sets.colliders, this.colliderIds);
    const atRest = { ...ORIGIN, velocity: ZERO, angular_velocity: ZERO };
    if (!state) createRawBody(sets.bodies, { type: "fixed" }, atRest, true);
  }

  /** Undefined if Rapier cannot read the state's bytes. */
  static restore(settings: Settings, state: EngineState): Engine | undefined {
    const sets = deserialize(state.bytes);
    return sets && new Engine(settings, sets, state);
  }

  /** Without `colliders` it cannot be restored, but its size does not grow with that of a mesh. */
  save({ colliders = true } = {}): EngineState {
    const { colliders: _, ...others } = this.sets;
    return {
      bytes: serialize(colliders ? this.sets : others),
      bodies: this.bodyIds.save(),
      colliders: this.colliderIds.save(),
      joints: this.jointIds.save(),
      pending: {
        joints: [...this.changedJoints],
        refitted: this.refitted.size > 0 ? [...this.refitted] : undefined,
        removedBodies: [...this.removedBodies],
        removedColliders: [...this.removedColliders],
        moved: [...this.moved],
      },
    };
  }

  /** False only for a faulty file. Rapier would panic at the first stale id. */
  get isSound(): boolean {
    const { bodies, colliders, joints } = this.sets;
    return (
      this.bodyIds.areIn(bodies) &&
      this.colliderIds.areIn(colliders, this.removedColliders) &&
      this.jointIds.areIn(joints)
    );
  }

  free(): void {
    freeSets(this.sets);
    this.pipeline.free();
    this.ccdSolver.free();
  }

  /** Its colliders and joints must have been removed. */
  removeBody(body: Body): void {
    this.removedBodies.push(body);
  }

  addCollider(collider: Collider, spec: ColliderSpec, needsPairFilter: boolean): void {
    const body = this.bodyIds.idOf(spec.body);
    this.colliderIds.add(collider, createRawCollider(this.sets, body, spec, needsPairFilter));
    this.moved.add(collider);
  }

  configureCollider(collider: Collider, spec: ColliderSpec, needsPairFilter: boolean): void {
    configureRawCollider(this.sets, this.colliderIds.idOf(collider), spec, needsPairFilter);
  }

  reshapeCollider(collider: Collider, spec: ColliderSpec): void {
    reshapeRawCollider(this.sets, this.colliderIds.idOf(collider), spec);
    this.moved.add(collider);
  }

  /** Call it when a joint has other frames or limits. It keeps its load. */
  refitJoint(joint: Joint): void {
    this.refitted.add(joint);
    this.markJoint(joint);
  }

  removeCollider(collider: Collider, { body, sensor }: Former): void {
    const { colliders, islands, bodies, softBodies } = this.sets;
    colliders.remove(this.colliderIds.idOf(collider), islands, bodies, softBodies, true);
    this.removedColliders.set(collider, { body, sensor });
    this.moved.delete(collider);
  }

  /** A collider that an event of the last step names, though it had been removed. */
  former(collider: Collider): Former {
    return this.departed.get(collider) as Former;
  }

  /** From now on `mayTouch` decides on all its pairs. */
  enablePairFilter(collider: Collider): void {
    this.sets.colliders.coSetActiveHooks(this.colliderIds.idOf(collider), PAIR_HOOKS);
  }

  /**
   * A query would move the collider along at once, and so enter it in Rapier's list of changed
   * colliders. Any write does that too, so this one keeps the list's order, which shows in the hash,
   * from depending on whether a query was made.
   */
  markMoved(collider: Collider): void {
    const id = this.colliderIds.idOf(collider);
    this.sets.colliders.coSetActiveHooks(id, this.sets.colliders.coActiveHooks(id));
    this.moved.add(collider);
  }

  /** Call it when a joint is made or removed, or its motors change. */
  markJoint(joint: Joint): void {
    this.changedJoints.add(joint);
  }

  /** What a joint did to its second body in the last substep, as a force and a torque. */
  jointWrench(joint: Joint, spec: JointSpec, ends: readonly [JointEnd, JointEnd]): Wrench {
    if (!this.jointIds.has(joint)) return NO_WRENCH;
    this.impulses ??= new JointImpulses(this.sets);
    const impulse = this.impulses.onSecondBody(this.jointIds.idOf(joint), spec, ends);
    return addWrench(NO_WRENCH, impulse, this.settings.substeps / this.settings.dt);
  }

  /** The colliders that are close enough to this one for Rapier to watch the pair. */
  neighbours(collider: Collider): Collider[] {
    const found: Collider[] = [];
    this.sets.narrowPhase.contact_pairs_with(this.colliderIds.idOf(collider), (id: number) => {
      found.push(this.colliderIds.handleOf(id));
    });
    return found.filter((other) => other !== undefined && !this.removedColliders.has(other));
  }

  patch(a: Collider, b: Collider): Patch | undefined {
    return patchBetween(this.sets, this.colliderIds.idOf(a), this.colliderIds.idOf(b));
  }

  colliderCenter(collider: Collider): Vec3 {
    return colliderPose(this.sets, this.colliderIds.idOf(collider)).position;
  }

  step(host: StepHost): RawEvent[] {
    this.applyPending(host);
    const { sets, colliderIds } = this;
    const mayTouch = (a: number, b: number): boolean =>
      host.mayTouch(colliderIds.handleOf(a), colliderIds.handleOf(b));
    this.pipeline.stepWithEvents(
      rawVector(this.settings.gravity),
      ...asArguments(sets),
      this.ccdSolver,
      eventQueue(),
      host,
      (a: number, b: number) => (mayTouch(a, b) ? RAPIER.SolverFlags.COMPUTE_IMPULSE : null),
      mayTouch,
    );
    this.impulses = undefined;
    const events = this.drain(eventQueue());
    for (const collider of this.removedColliders.keys()) colliderIds.delete(collider);
    this.departed = this.removedColliders;
    this.removedColliders = new Map();
    this.moved.clear();
    return events;
  }

  private applyPending(host: StepHost): void {
    const { sets, jointIds, bodyIds } = this;
    for (const joint of this.changedJoints) {
      const spec = host.jointSpec(joint);
      if (spec) this.updateJoint(joint, spec);
      else if (jointIds.has(joint)) {
        sets.joints.remove(jointIds.idOf(joint), true);
        jointIds.delete(joint);
      }
    }
    this.changedJoints.clear();
    this.refitted.clear();
    for (const body of this.removedBodies.splice(0)) {
      const { islands, colliders, softBodies, joints, multibodies } = sets;
      sets.bodies.remove(bodyIds.idOf(body), islands, colliders, softBodies, joints, multibodies);
      bodyIds.delete(body);
    }
  }

  private updateJoint(joint: Joint, spec: JointSpec): void {
    const { sets, jointIds, bodyIds } = this;
    const first = spec.body1 === null ? GROUND : bodyIds.idOf(spec.body1);
    const second = bodyIds.idOf(spec.body2);
    if (!jointIds.has(joint)) jointIds.add(joint, createRawJoint(sets, first, second, spec));
    else if (this.refitted.has(joint)) configureRawJoint(sets, jointIds.idOf(joint), spec);
    configureMotors(sets, jointIds.idOf(joint), spec);
    sets.bodies.rbWakeUp(first);
    sets.bodies.rbWakeUp(second);
  }

  private drain(queue: RAPIER.EventQueue["raw"]): RawEvent[] {
    const events: RawEvent[] = [];
    const pair = (a: number, b: number) =>
      [this.colliderIds.handleOf(a), this.colliderIds.handleOf(b)] as const;
    queue.drainCollisionEvents((a: number, b: number, started: boolean) => {
      events.push({ type: started ? "started" : "stopped", colliders: pair(a, b) });
    });
    queue.drainContactForceEvents((raw: RAPIER.TempContactForceEvent["raw"]) => {
      consume(raw, (event) => {
        event.max_force_direction(scratch);
        const colliders = pair(event.collider1(), event.collider2());
        const force = event.total_force_magnitude();
        events.push({ type: "force", colliders, force, direction: readVector() });
      });
    });
    return events;
  }
}
