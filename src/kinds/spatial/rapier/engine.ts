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
import { EngineContacts } from "./contacts.js";
import { drainEvents, eventQueue, type RawEvent, type Touch } from "./events.js";
import { Ids, type Pairs } from "./ids.js";
import { EngineJoints, type JointSpecs, type PendingJoints } from "./joints.js";
import { type Change, Checkpoint, Journal } from "./journal.js";
import {
  isLevel,
  type LevelState,
  Levels,
  solverForm,
  standInOf,
  type Tile,
  type Wanted,
} from "./levels.js";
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
import { Spokes } from "./spokes.js";

/** Names the solver whose bytes an `EngineState` holds. Raise the last number if their use changes. */
export const engineVersion = (): string => `rapier ${RAPIER.version()} simd/1`;

/** What the events of the next step must still know of a removed collider. */
type Former = Pick<ColliderSpec, "body" | "sensor">;

/**
 * Changes that wait for the next step. Rapier notes the making and removing of joints in a list
 * that its snapshots leave out, so a world restored just after one would go another way. Here they
 * reach Rapier at the start of the step, and no snapshot can fall in between.
 */
interface Pending extends PendingJoints {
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
  readonly spokes: Pairs<Collider>;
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

/** A step whose host says what another's did. */
const repeatStep =
  (specs: JointSpecs, answers: readonly boolean[]): Change =>
  (engine) => {
    let asked = 0;
    engine.step({ jointSpec: (joint) => specs.get(joint), mayTouch: () => answers[asked++] });
  };

export class Engine {
  readonly bodies: EngineBodies;
  readonly joints: EngineJoints;
  readonly contacts: EngineContacts;
  readonly queries: EngineQueries;
  readonly probes: EngineProbes;
  readonly levels: Levels;
  readonly spokes: Spokes;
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
  private readonly removedBodies: Body[];
  private removedColliders: Map<Collider, Former>;
  private readonly moved: Set<Collider>;
  // Both keep caches of one world, so a restored world needs new ones.
  private pipeline = new RAPIER.PhysicsPipeline().raw;
  private readonly ccdSolver = new RAPIER.CCDSolver().raw;

  constructor(
    private readonly settings: Settings,
    private readonly sets: Sets = createSets(settings),
    state?: EngineState,
  ) {
    this.bodyIds = new Ids(state?.bodies);
    this.colliderIds = new Ids(state?.colliders);
    this.jointIds = new Ids(state?.joints);
    this.removedBodies = [...(state?.pending.removedBodies ?? [])];
    this.removedColliders = new Map(state?.pending.removedColliders);
    this.moved = new Set(state?.pending.moved);
    const stirred = new Set(state?.pending.bodies);
    this.touches = state?.touches ?? [];
    this.levels = new Levels(sets, this.colliderIds, state?.levels);
    this.spokes = new Spokes(sets, this.colliderIds, state?.spokes);
    this.bodies = new EngineBodies(sets, this.bodyIds, this.journal, settings.sleeping, stirred);
    this.joints = new EngineJoints(
      settings,
      sets,
      this.jointIds,
      this.bodyIds,
      this,
      state?.pending,
    );
    this.contacts = new EngineContacts(sets, this.colliderIds, this.levels, this.spokes);
    this.queries = new EngineQueries(sets, this.colliderIds, this.levels, this.moved);
    this.probes = new EngineProbes(this.levels);
    const atRest = { ...ORIGIN, velocity: ZERO, angular_velocity: ZERO };
    // It stands for the world in joints.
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
      spokes: this.spokes.ids.save(),
      pending: {
        ...this.joints.pending,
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
      this.spokes.ids.areIn(colliders) &&
      this.levels.tiles.every(({ index, id }) => index === undefined || colliders.contains(id))
    );
  }

  free(): void {
    this.levels.free();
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
    this.renewParts(collider, spec);
    this.moved.add(collider);
  }

  /** All but its shape and its place. */
  configureCollider(collider: Collider, spec: ColliderSpec, needsPairFilter: boolean): void {
    this.journal.note((engine) => engine.configureCollider(collider, spec, needsPairFilter));
    const own = isLevel(spec, this.bodies.type(spec.body)) ? standInOf(spec) : spec;
    configureRawCollider(this.sets, this.colliderIds.idOf(collider), own, needsPairFilter);
    this.renewParts(collider, spec);
  }

  reshapeCollider(collider: Collider, spec: ColliderSpec): void {
    this.journal.note((engine) => engine.reshapeCollider(collider, spec));
    const [, shape] = solverForm(spec, this.bodies.type(spec.body));
    reshapeRawCollider(this.sets, this.colliderIds.idOf(collider), spec, shape);
    shape.free();
    this.renewParts(collider, spec);
    this.moved.add(collider);
  }

  removeCollider(collider: Collider, { body, sensor }: Former): void {
    this.journal.note((engine) => engine.removeCollider(collider, { body, sensor }));
    const { colliders, islands, bodies, softBodies } = this.sets;
    this.levels.set(collider, undefined);
    this.spokes.drop(collider);
    colliders.remove(this.colliderIds.idOf(collider), islands, bodies, softBodies, true);
    this.removedColliders.set(collider, { body, sensor });
    this.moved.delete(collider);
  }

  swapTiles(wanted: readonly Wanted[], spare: readonly Tile[]): void {
    this.journal.note((engine) => engine.swapTiles(wanted, spare));
    this.levels.unload(spare);
    this.levels.load(wanted, (body) => this.bodies.pose(body));
  }

  addSpokes(collider: Collider, spec: ColliderSpec): void {
    this.journal.note((engine) => engine.addSpokes(collider, spec));
    this.spokes.add(collider, spec);
  }

  /** A collider that an event of the last step names, though it had been removed. */
  former(collider: Collider): Former {
    return this.departed.get(collider) as Former;
  }

  hasPairFilter(collider: Collider): boolean {
    return this.sets.colliders.coActiveHooks(this.colliderIds.idOf(collider)) !== 0;
  }

  /** From now on `mayTouch` decides on all its pairs. */
  enablePairFilter(collider: Collider): void {
    this.journal.note((engine) => engine.enablePairFilter(collider));
    this.spokes.drop(collider);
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

  colliderPose(collider: Collider): Pose {
    return colliderPose(this.sets.colliders, this.colliderIds.idOf(collider));
  }

  step(host: StepHost): RawEvent[] {
    const specs = new Map(
      this.joints.pending.joints.map((joint) => [joint, host.jointSpec(joint)]),
    );
    this.applyPending(specs);
    const { sets, levels, contacts, journal } = this;
    const answers: boolean[] = [];
    const mayTouch = (a: number, b: number): boolean => {
      answers.push(host.mayTouch(contacts.colliderOf(a), contacts.colliderOf(b), a, b));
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
    const { events, touches } = drainEvents(levels, contacts, this.touches);
    this.touches = touches;
    levels.forgetRemoved();
    for (const collider of this.removedColliders.keys()) this.colliderIds.delete(collider);
    this.departed = this.removedColliders;
    this.removedColliders = new Map();
    this.moved.clear();
    return events;
  }

  /** What has been made for its former self goes. */
  private renewParts(collider: Collider, spec: ColliderSpec): void {
    const level = isLevel(spec, this.bodies.type(spec.body)) ? spec : undefined;
    this.levels.set(collider, level);
    this.spokes.drop(collider);
    if (level) this.moved.add(collider);
  }

  private applyPending(specs: JointSpecs): void {
    const { sets, bodyIds } = this;
    if (this.joints.needsRenewal(specs)) {
      renewJointSet(sets);
      this.pipeline.free();
      this.pipeline = new RAPIER.PhysicsPipeline().raw;
    }
    this.joints.apply(specs);
    for (const body of this.removedBodies.splice(0)) {
      const { islands, colliders, softBodies, joints, multibodies } = sets;
      sets.bodies.remove(bodyIds.idOf(body), islands, colliders, softBodies, joints, multibodies);
      bodyIds.delete(body);
    }
  }
}
