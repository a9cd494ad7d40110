import { checkInteger, outputArray } from "../../../core/arguments.js";
import { Problem, WorldforkError } from "../../../core/errors.js";
import { pow } from "../../../core/math.js";
import { formatPath, parsePath, problemsError } from "../../../core/problems.js";
import { describe, documented } from "../fields.js";
import {
  add,
  addScaled,
  length,
  normalize,
  type Pose,
  poseAt,
  scale,
  subtract,
  toWorld,
  type Vec3,
  ZERO,
} from "../vector.js";
import { Collection } from "../world/collection.js";
import type { Body, Collider } from "../world/handles.js";
import { masksOf } from "../world/layers.js";
import type { Table } from "../world/table.js";
import type { World } from "../world/world.js";
import { checkAsset, type DestructibleAsset } from "./asset.js";
import { Approach, type ContactLoad, contactLoads, pointOf } from "./loads.js";
import {
  type DestructibleDescription,
  type Impact,
  impactSchema,
  placementSchema,
} from "./schema.js";
import {
  type Destructible,
  isLoose,
  type Piece,
  Structure,
  type StructureSpec,
  type StructureState,
} from "./structure.js";

const DESTRUCTIBLE = documented("The destructible", "spatial-features.md#destruction");
const IMPACT = documented("The impact", "spatial-features.md#destruction");

/** A piece that is launched faster than this passes through the structure that it left, m/s. */
const GRINDING_SPEED = 1;

/** Numbers per chunk in `chunkPoses`: position, rotation, fade. */
export const CHUNK_WIDTH = 8;

export interface Debris {
  readonly body: Body;
  readonly chunks: number[];
  /** From 1 down to 0 at the end of its life. */
  readonly fade: number;
}

export interface Breakage {
  /** Bonds that broke. */
  readonly bonds: number;
  /** The debris that came loose, without any that was removed at once to keep the budget. */
  readonly pieces: Body[];
}

function assetAt(data: unknown): DestructibleAsset {
  try {
    return checkAsset(data);
  } catch (error) {
    if (!(error instanceof WorldforkError)) throw error;
    const problems = error.problems.map(
      ({ path, message }) => new Problem(formatPath(["asset", ...parsePath(path)]), message),
    );
    throw problemsError(error.code, DESTRUCTIBLE.name, problems, error.hint);
  }
}

function fadeOf({ life }: Piece, { debris }: DestructibleAsset): number {
  return Math.min(1, life / debris.fade_time);
}

/** Structures that break into debris: `world.destructibles`. */
export class Destructibles extends Collection<Destructible> {
  /** @internal */
  protected readonly table: Table<Destructible, StructureSpec, StructureState>;
  /** Of the step that is running, for all destructibles. */
  private approach?: Approach;

  /** @internal */
  constructor(private readonly world: World) {
    super();
    this.table = world.core.addFeature({
      noun: "destructible",
      beforeAll: () => {
        this.approach = new Approach(world);
      },
      afterStep: (entry, events) => {
        const structure = new Structure(world, entry);
        const loads = contactLoads(structure, events, world.dt);
        for (const load of loads.filter((each) => this.isHarmful(each)))
          this.applyContactDamage(structure, load);
        this.age(structure);
      },
    });
  }

  create(description: DestructibleDescription): Destructible {
    const { core, bodies } = this.world;
    const { asset: data, ...rest } = { ...description };
    const placement = describe(placementSchema, rest, DESTRUCTIBLE);
    const { friction, restitution, layers, ...start } = placement;
    const asset = assetAt(data);
    const masks = masksOf(layers, core.settings.layers, DESTRUCTIBLE, ["layers"]);
    const body = bodies.create(asset.anchors.length > 0 ? { ...start, type: "fixed" } : start);
    const handle = this.table.add(
      [start.position, asset.chunks.length],
      { asset, friction, restitution, layers: masks },
      {
        health: Float64Array.from(asset.bonds, ({ health }) => health),
        colliders: new Float64Array(asset.chunks.length),
        pieces: [],
      },
    );
    const chunks = [...asset.chunks.keys()];
    this.structure(handle).addPiece({ body, origin: ZERO, chunks, life: Infinity });
    return handle;
  }

  /** With its debris. */
  remove(destructible: Destructible): void {
    const structure = this.structure(destructible);
    for (const piece of structure.state.pieces) structure.removePiece(piece);
    this.table.delete(destructible);
  }

  asset(destructible: Destructible): DestructibleAsset {
    return this.table.get(destructible).spec.asset;
  }

  /** What still stands. Undefined once it has been shattered. */
  body(destructible: Destructible): Body | undefined {
    return this.table.get(destructible).state.pieces.find((piece) => !isLoose(piece))?.body;
  }

  /** Oldest first. */
  debris(destructible: Destructible): Debris[] {
    const { spec, state } = this.table.get(destructible);
    return state.pieces.filter(isLoose).map((piece) => ({
      body: piece.body,
      chunks: [...piece.chunks],
      fade: fadeOf(piece, spec.asset),
    }));
  }

  /** By bond: what is left of its health, 0 if it is broken. */
  bondHealth(destructible: Destructible): Float64Array {
    return this.table.get(destructible).state.health.slice();
  }

  brokenBonds(destructible: Destructible): number {
    const { health } = this.table.get(destructible).state;
    return health.reduce((sum, left) => sum + Number(left === 0), 0);
  }

  /** Where to draw a chunk's mesh. Undefined once it is gone. */
  chunkPose(destructible: Destructible, chunk: number): Pose | undefined {
    const { colliders } = this.table.get(destructible).state;
    const collider = colliders[checkInteger("chunk", chunk, 0, colliders.length - 1)];
    return collider ? this.world.colliders.pose(collider as Collider) : undefined;
  }

  /** [chunk][x, y, z, qx, qy, qz, qw, fade], in step with `world.poses()`. All 0 for one that is gone. */
  chunkPoses(destructible: Destructible, out?: Float32Array): Float32Array {
    const { spec, state } = this.table.get(destructible);
    const { chunks } = spec.asset;
    const values = outputArray<Float32Array>(Float32Array, CHUNK_WIDTH * chunks.length, out);
    values.fill(0);
    const poses = this.world.poses(state.pieces.map(({ body }) => body));
    for (const [index, piece] of state.pieces.entries()) {
      const pose = poseAt(poses, index);
      const fade = fadeOf(piece, spec.asset);
      for (const chunk of piece.chunks) {
        const position = toWorld(pose, subtract(chunks[chunk].centroid, piece.origin));
        values.set([...position, ...pose.rotation, fade], CHUNK_WIDTH * chunk);
      }
    }
    return values;
  }

  /** Weakens the bonds around a point, in the structure and in its debris. */
  damage(destructible: Destructible, impact: Impact): Breakage {
    const blow = describe(impactSchema, impact, IMPACT);
    const { bodies } = this.world;
    return this.breakUp(destructible, (structure) => {
      const loose = structure.strike(blow);
      const mass = this.massOf(loose);
      for (const piece of loose) {
        const away = normalize(subtract(bodies.centerOfMass(piece.body), blow.point));
        const impulse = addScaled(blow.impulse, away, blow.radial_impulse);
        this.launch(structure, piece, scale(impulse, 1 / mass));
      }
      return loose;
    });
  }

  /** Breaks every bond, and frees the anchored chunks too. */
  shatter(destructible: Destructible): Breakage {
    return this.breakUp(destructible, (structure) => structure.shatter());
  }

  private structure(destructible: Destructible): Structure {
    return new Structure(this.world, this.table.get(destructible));
  }

  private breakUp(destructible: Destructible, act: (structure: Structure) => Piece[]): Breakage {
    const structure = this.structure(destructible);
    const before = this.brokenBonds(destructible);
    const loose = act(structure).map(({ body }) => body);
    this.keepBudget(structure);
    const pieces = loose.filter((body) => this.world.bodies.has(body));
    return { bonds: this.brokenBonds(destructible) - before, pieces };
  }

  private massOf(pieces: readonly Piece[]): number {
    return pieces.reduce((sum, { body }) => sum + this.world.bodies.mass(body), 0);
  }

  private addVelocity(body: Body, change: Vec3): void {
    const { bodies } = this.world.core.engine;
    bodies.setVelocity("velocity", body, add(bodies.read("velocity", body), change));
  }

  /** Voronoi chunks interlock like wedges. A fast one would jam, so it passes through until it is clear. */
  private launch(structure: Structure, piece: Piece, change: Vec3): void {
    this.addVelocity(piece.body, change);
    const standing = structure.state.pieces.find((other) => !isLoose(other));
    if (!standing || length(change) < GRINDING_SPEED) return;
    this.world.bodies.ignore(piece.body, standing.body);
    piece.clearing = pow(structure.volumeOf(piece.chunks), 1 / 3) / length(change);
  }

  private isHarmful(load: ContactLoad): boolean {
    const { bodies } = this.world;
    const approach = this.approach as Approach;
    if (approach.isBlow(load)) return true;
    // Nothing drives the ground or rubble. They press hard only where the solver undoes an overlap.
    const { other } = load;
    if (!bodies.has(other) || bodies.type(other) === "fixed") return false;
    return !this.table.has(bodies.owner(other) ?? 0) && approach.isCrushing(load);
  }

  private applyContactDamage(structure: Structure, load: ContactLoad): void {
    const { piece, other, impulse, excess } = load;
    const { bodies, dt } = this.world;
    const { impulse_to_damage, radius, graph_decay, follow_through } = structure.asset.damage;
    const [point, damage] = [pointOf(load), impulse_to_damage * excess * dt];
    const loose = structure.strike({ point, radius, damage, graph_decay }, [piece]);
    if (loose.length === 0 || bodies.type(piece.body) === "dynamic") return;
    if (!bodies.has(other) || bodies.type(other) !== "dynamic") return;
    // The solver stopped the other body against a wall that has now given way. The two share the
    // momentum that the anchors took, as in an inelastic collision.
    const change = scale(impulse, follow_through / (bodies.mass(other) + this.massOf(loose)));
    this.addVelocity(other, change);
    for (const each of loose) this.launch(structure, each, change);
  }

  private age(structure: Structure): void {
    const { bodies, dt } = this.world;
    for (const piece of structure.state.pieces.filter(isLoose)) {
      if (piece.clearing) {
        piece.clearing = Math.max(0, piece.clearing - dt);
        if (piece.clearing === 0) this.world.core.bodies.amend(piece.body, { ignores: [] });
      }
      piece.life -= dt * (bodies.isSleeping(piece.body) ? structure.asset.debris.sleep_aging : 1);
      if (piece.life <= 0) structure.retire("debrisExpired", piece);
    }
    this.keepBudget(structure);
  }

  private keepBudget(structure: Structure): void {
    const debris = structure.state.pieces.filter(isLoose);
    for (const piece of debris.slice(0, -structure.asset.debris.max_active))
      structure.retire("debrisRecycled", piece);
  }
}
