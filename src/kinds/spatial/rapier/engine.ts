/** One Rapier world, addressed by our handles. Its callers have checked every handle and number. */
import { WorldforkError } from "../../../core/errors.js";
import { ORIGIN, type Pose, ZERO } from "../vector.js";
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
import { type Patch, patchOf } from "./contacts.js";
import { drainEvents, eventQueue, type RawEvent, type Touch } from "./events.js";
import { Ids, type Pairs } from "./ids.js";
import {
  addWrench,
  type JointEnd,
  JointImpulses,
  NO_WRENCH,
  type Wrench,
} from "./joint-impulses.js";
import { configureMotors, configureRawJoint, createRawJoint } from "./joints.js";
import { type Change, Checkpoint, Journal } from "./journal.js";
import { isLevel, type LevelState, Levels, solverForm, standInOf, type Tile } from "./levels.js";
import { EngineProbes } from "./probes.js";
import { EngineQueries } from "./queries.js";
import { RAPIER, rawVector } from "./raw.js";
import {
  asArguments,
  createSets,
  deserialize,
  freeSets,
  renewJointSet,
  type Sets,
  serialize,
} from "./sets.js";

/** Names the solver whose bytes an `EngineState` holds. Raise the last number if their use changes. */
export const engineVersion = (): string => `rapier ${RAPIER.version()} simd/1`;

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
  /** Those that have been changed in any way. */
  readonly bodies: readonly Body[];
}

export interface EngineState {
  readonly bytes: Uint8Array;
  readonly bodies: Pairs<Body>;
  readonly colliders: Pairs<Collider>;
  readonly joints: Pairs<Joint>;
  readonly pending: Pending;
  readonly levels: LevelState;
  readonly touches: readonly Touch[];
}

/** What a step asks of the world. */
export interface StepHost {
  /** Undefined for a joint that has been removed. */
  jointSpec(joint: Joint): JointSpec | undefined;
  /**
   * Runs inside Rapier, so it must neither throw nor call back. `partA` and `partB` tell the tiles
   * of a level apart.
   */
  mayTouch(a: Collider, b: Collider, partA: number, partB: number): boolean;
}

/** The joints that have changed, as `StepHost` gives them. */
type JointSpecs = ReadonlyMap<Joint, JointSpec | undefined>;

/** A step whose host says what another's did. */
const repeatStep =
  (specs: JointSpecs, answers: readonly boolean[]): Change =>
  (engine) => {
    let asked = 0;
    engine.step({ jointSpec: (joint) => specs.get(joint), mayTouch: () => answers[asked++] });
  };

/** The id of the first body made: a fixed one at the origin, which stands for the world in joints. */
const GROUND = 0;

export class Engine {
  readonly bodies: EngineBodies;
  readonly queries: EngineQueries;
  readonly probes: EngineProbes;
  readonly levels: Levels;
  /** A restore does again about as much as two steps with everything awake, at most. */
  readonly journal = new Journal(
    () => this.save(),
    () => this.sets.bodies.len() + this.sets.colliders.len(),
  );
  private touches: readonly Touch[];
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
  private pipeline = new RAPIER.PhysicsPipeline().raw;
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
    const stirred = new Set(state?.pending.bodies);
    this.touches = state?.touches ?? [];
    this.levels = new Levels(sets, this.colliderIds, state?.levels);
    this.bodies = new EngineBodies(sets, this.bodyIds, this.journal, settings.sleeping, stirred);
    this.queries = new EngineQueries(sets, this.colliderIds, this.levels, this.moved);
    this.probes = new EngineProbes(this.levels);
    const atRest = { ...ORIGIN, velocity: ZERO, angular_velocity: ZERO };
    if (!state) createRawBody(sets.bodies, { type: "fixed" }, atRest, true);
  }

  static restore(settings: Settings, from: EngineState | Checkpoint): Engine {
    if (from instanceof Checkpoint) return from.restore((state) => Engine.restore(settings, state));
    const sets = deserialize(from.bytes);
    if (sets) return new Engine(settings, sets, from);
    throw new WorldforkError("INVALID_FILE", "The solver cannot read this world's state.");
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
        bodies: [...this.bodies.stirred],
      },
      levels: { specs: this.levels.specs, tiles: this.levels.tiles },
      touches: this.touches,
    };
  }

  /** False only for a faulty file. Rapier would panic at the first stale id. */
  get isSound(): boolean {
    const { bodies, colliders, joints } = this.sets;
    return (
      this.bodyIds.areIn(bodies) &&
      this.colliderIds.areIn(colliders, this.removedColliders) &&
      this.jointIds.areIn(joints) &&
      this.levels.tiles.every(({ index, id }) => index === undefined || colliders.contains(id))
    );
  }

  free(): void {
    freeSets(this.sets);
    this.pipeline.free();
    this.ccdSolver.free();
  }

  /** Whether a level has been made, changed or moved since the last step. */
  get hasNewLevel(): boolean {
    return [...this.moved].some((collider) => this.levels.specs.has(collider));
  }

  /** Its colliders and joints must have been removed. */
  removeBody(body: Body): void {
    this.journal.note((engine) => engine.removeBody(body));
    this.removedBodies.push(body);
  }

  addCollider(collider: Collider, spec: ColliderSpec, needsPairFilter: boolean): void {
    this.journal.note((engine) => engine.addCollider(collider, spec, needsPairFilter));
    const body = this.bodyIds.idOf(spec.body);
    const [own, shape] = solverForm(spec, this.bodies.type(spec.body));
    this.colliderIds.add(collider, createRawCollider(this.sets, body, own, shape, needsPairFilter));
    shape.free();
    this.noteLevel(collider, spec);
    this.moved.add(collider);
  }

  /** All but its shape and its place. */
  configureCollider(collider: Collider, spec: ColliderSpec, needsPairFilter: boolean): void {
    this.journal.note((engine) => engine.configureCollider(collider, spec, needsPairFilter));
    const own = isLevel(spec, this.bodies.type(spec.body)) ? standInOf(spec) : spec;
    configureRawCollider(this.sets, this.colliderIds.idOf(collider), own, needsPairFilter);
    this.noteLevel(collider, spec);
  }

  reshapeCollider(collider: Collider, spec: ColliderSpec): void {
    this.journal.note((engine) => engine.reshapeCollider(collider, spec));
    const [, shape] = solverForm(spec, this.bodies.type(spec.body));
    reshapeRawCollider(this.sets, this.colliderIds.idOf(collider), spec, shape);
    shape.free();
    this.noteLevel(collider, spec);
    this.moved.add(collider);
  }

  /** Call it when a joint has other frames or limits. It keeps its load. */
  refitJoint(joint: Joint): void {
    this.journal.note((engine) => engine.refitJoint(joint));
    this.refitted.add(joint);
    this.changedJoints.add(joint);
  }

  removeCollider(collider: Collider, { body, sensor }: Former): void {
    this.journal.note((engine) => engine.removeCollider(collider, { body, sensor }));
    const { colliders, islands, bodies, softBodies } = this.sets;
    this.levels.set(collider, undefined);
    colliders.remove(this.colliderIds.idOf(collider), islands, bodies, softBodies, true);
    this.removedColliders.set(collider, { body, sensor });
    this.moved.delete(collider);
  }

  swapTiles(wanted: readonly (readonly [Collider, index: number])[], spare: readonly Tile[]): void {
    this.journal.note((engine) => engine.swapTiles(wanted, spare));
    this.levels.unload(spare);
    this.levels.load(wanted, (body) => this.bodies.pose(body));
  }

  /** A collider that an event of the last step names, though it had been removed. */
  former(collider: Collider): Former {
    return this.departed.get(collider) as Former;
  }

  /** From now on `mayTouch` decides on all its pairs. */
  enablePairFilter(collider: Collider): void {
    this.journal.note((engine) => engine.enablePairFilter(collider));
    for (const id of [this.colliderIds.idOf(collider), ...this.levels.tilesOf(collider)])
      this.sets.colliders.coSetActiveHooks(id, PAIR_HOOKS);
  }

  /**
   * A query would move the collider along at once, and so enter it in Rapier's list of changed
   * colliders. Any write does that too, so this one keeps the list's order, which shows in the hash,
   * from depending on whether a query was made.
   */
  markMoved(collider: Collider): void {
    this.journal.note((engine) => engine.markMoved(collider));
    const id = this.colliderIds.idOf(collider);
    this.sets.colliders.coSetActiveHooks(id, this.sets.colliders.coActiveHooks(id));
    this.levels.set(collider, this.levels.specs.get(collider));
    this.moved.add(collider);
  }

  /** Call it when a joint is made or removed, or its motors change. */
  markJoint(joint: Joint): void {
    this.journal.note((engine) => engine.markJoint(joint));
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
    const found = new Set<Collider>();
    for (const own of [this.colliderIds.idOf(collider), ...this.levels.tilesOf(collider)])
      this.sets.narrowPhase.contact_pairs_with(own, (id: number) =>
        found.add(this.levels.colliderOf(id)),
      );
    return [...found].filter((other) => other !== undefined && !this.removedColliders.has(other));
  }

  patch(a: Collider, b: Collider): Patch | undefined {
    const { levels, sets, colliderIds } = this;
    const [idA, idB] = [colliderIds.idOf(a), colliderIds.idOf(b)];
    const tilesAt = (id: number, level: Collider): number[] => {
      const near: number[] = [];
      sets.narrowPhase.contact_pairs_with(id, (other: number) => near.push(other));
      return near.filter(
        (other) => levels.colliderOf(other) === level && sets.colliders.contains(other),
      );
    };
    if (levels.specs.has(a))
      return patchOf(
        sets,
        tilesAt(idB, a).map((tile) => [tile, idB]),
      );
    return patchOf(
      sets,
      (levels.specs.has(b) ? tilesAt(idA, b) : [idB]).map((id) => [idA, id]),
    );
  }

  colliderPose(collider: Collider): Pose {
    return colliderPose(this.sets.colliders, this.colliderIds.idOf(collider));
  }

  step(host: StepHost): RawEvent[] {
    const specs = new Map(
      Array.from(this.changedJoints, (joint) => [joint, host.jointSpec(joint)]),
    );
    this.applyPending(specs);
    const { sets, levels, journal } = this;
    const answers: boolean[] = [];
    const mayTouch = (a: number, b: number): boolean => {
      answers.push(host.mayTouch(levels.colliderOf(a), levels.colliderOf(b), a, b));
      return answers[answers.length - 1];
    };
    this.pipeline.stepWithEvents(
      rawVector(this.settings.gravity),
      ...asArguments(sets),
      this.ccdSolver,
      eventQueue(),
      host,
      (a: number, b: number) => (mayTouch(a, b) ? RAPIER.SolverFlags.COMPUTE_IMPULSE : null),
      mayTouch,
    );
    this.bodies.noteStep();
    if (journal.isOpen) journal.note(repeatStep(specs, answers), 1 + this.bodies.active.length);
    this.impulses = undefined;
    const { events, touches } = drainEvents(levels, this.touches);
    this.touches = touches;
    levels.forgetRemoved();
    for (const collider of this.removedColliders.keys()) this.colliderIds.delete(collider);
    this.departed = this.removedColliders;
    this.removedColliders = new Map();
    this.moved.clear();
    return events;
  }

  private noteLevel(collider: Collider, spec: ColliderSpec): void {
    const level = isLevel(spec, this.bodies.type(spec.body)) ? spec : undefined;
    this.levels.set(collider, level);
    if (level) this.moved.add(collider);
  }

  /**
   * Rapier keeps the bodies that changed joints wake or join in hash sets, whose order depends on
   * how large they have ever been. A restored world has new sets, and would go another way. So
   * whenever that order matters, every world gets new ones first.
   */
  private renewJoints(specs: JointSpecs): void {
    const { sets, jointIds, bodies } = this;
    if (specs.size === 0) return;
    const active = new Set(bodies.active);
    const sleeps = (body: Body | null): boolean =>
      body !== null && !active.has(body) && bodies.type(body) !== "fixed";
    const matters = ([joint, spec]: [Joint, JointSpec | undefined]): boolean =>
      !spec || !jointIds.has(joint) || sleeps(spec.body1) || sleeps(spec.body2);
    if (![...specs].some(matters)) return;
    renewJointSet(sets);
    this.pipeline.free();
    this.pipeline = new RAPIER.PhysicsPipeline().raw;
  }

  private applyPending(specs: JointSpecs): void {
    const { sets, jointIds, bodyIds } = this;
    this.renewJoints(specs);
    for (const [joint, spec] of specs) {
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
}
