/** One destructible in a world: its pieces as bodies, and how they come apart. */
import { clamp, pow } from "../../../core/math.js";
import { canBuild } from "../rapier/shapes.js";
import {
  add,
  addScaled,
  cross,
  distance,
  length,
  ORIGIN,
  type Pose,
  scale,
  subtract,
  toLocal,
  toWorld,
  UNTURNED,
  type Vec3,
  ZERO,
} from "../vector.js";
import { type ColliderSpec, MAX_MASS, MIN_MASS } from "../world/body-schema.js";
import { attachColliders, dropColliders } from "../world/colliders.js";
import type { Body, Collider, Handle } from "../world/handles.js";
import { MIN_SIZE, type Shape, spansVolume } from "../world/shapes.js";
import type { Entry } from "../world/table.js";
import type { World } from "../world/world.js";
import type { DestructibleAsset } from "./asset.js";
import { vectorsOf } from "./mesh.js";

export type Destructible = Handle<"destructible">;

export interface StructureSpec extends Pick<ColliderSpec, "friction" | "restitution" | "layers"> {
  readonly asset: DestructibleAsset;
}

/** Chunks that move as one body. */
export interface Piece {
  readonly body: Body;
  /** Where the body's origin is within the asset. */
  readonly origin: Vec3;
  chunks: number[];
  /** Seconds left. Infinite for the structure itself. */
  life: number;
  /** Seconds for which it still passes through the body that it was knocked out of. */
  clearing?: number;
}

export interface StructureState {
  /** By bond. 0 once it is broken. */
  readonly health: Float64Array;
  /** By chunk. 0 once it is gone. */
  readonly colliders: Float64Array;
  /** Oldest first. */
  pieces: Piece[];
}

export interface Blow {
  readonly point: Vec3;
  readonly radius: number;
  readonly damage: number;
  readonly graph_decay: number;
}

/** What follows from an asset, worked out once. */
interface Layout {
  /** By chunk: its collider's shape in the structure and in debris, the radius of its bounding sphere, and its bonds. */
  readonly shapes: readonly Shape[];
  readonly looseShapes: readonly Shape[];
  readonly radii: readonly number[];
  readonly bondsOf: readonly number[][];
  readonly anchors: ReadonlySet<number>;
}

/** Damage along the graph stops below this share. */
const GRAPH_CUTOFF = 0.02;
/**
 * Debris collides as a hair smaller than it is. Where two hulls share a face exactly, the solver can
 * take them to overlap by their whole width, and shoots them apart.
 */
const DEBRIS_SCALE = 0.9998;
const layouts = new WeakMap<DestructibleAsset, Layout>();

function layOut({ chunks, bonds, anchors }: DestructibleAsset): Layout {
  const points = chunks.map(({ vertices }) => vectorsOf(vertices));
  const shapeOf = (corners: Vec3[], index: number): Shape => {
    const hull = { kind: "hull", points: corners } as const;
    if (spansVolume(corners) && canBuild(hull)) return hull;
    // A sliver has no hull, so a small ball carries its mass.
    return { kind: "sphere", radius: Math.max(MIN_SIZE, pow(chunks[index].volume, 1 / 3) / 2) };
  };
  const shrunk = points.map((corners) => corners.map((at) => scale(at, DEBRIS_SCALE)));
  const [shapes, looseShapes] = [points.map(shapeOf), shrunk.map(shapeOf)];
  const bondsOf = chunks.map((): number[] => []);
  for (const [index, { a, b }] of bonds.entries()) {
    bondsOf[a].push(index);
    bondsOf[b].push(index);
  }
  const radii = points.map((corners) =>
    corners.reduce((most, at) => Math.max(most, length(at)), 0),
  );
  return { shapes, looseShapes, radii, bondsOf, anchors: new Set(anchors) };
}

export const isLoose = ({ life }: Piece): boolean => life !== Infinity;

/** A view of one entry, for the length of one call. */
export class Structure {
  readonly asset: DestructibleAsset;
  readonly state: StructureState;
  private readonly layout: Layout;

  constructor(
    private readonly world: World,
    private readonly entry: Entry<Destructible, StructureSpec, StructureState>,
  ) {
    this.asset = entry.spec.asset;
    this.state = entry.state;
    this.layout = layouts.get(this.asset) ?? layOut(this.asset);
    layouts.set(this.asset, this.layout);
  }

  /** Gives chunks to a body that has no colliders yet. */
  addPiece(piece: Piece): Piece {
    const { core } = this.world;
    const parts = piece.chunks.map((chunk) => this.colliderOf(piece, chunk));
    for (const [at, collider] of attachColliders(core, piece.body, parts).entries()) {
      this.state.colliders[piece.chunks[at]] = collider;
      core.own(collider, this.entry.handle);
    }
    core.own(piece.body, this.entry.handle);
    this.state.pieces.push(piece);
    return piece;
  }

  /** Describes each chunk's collider anew, once the entry has another spec. The solver is not told. */
  describeChunks(): void {
    const { colliders } = this.world.core;
    for (const piece of this.state.pieces) {
      for (const chunk of piece.chunks) {
        const { handle } = colliders.get(this.state.colliders[chunk] as Collider);
        colliders.put(handle, { ...this.colliderOf(piece, chunk), body: piece.body }, undefined);
      }
    }
  }

  private colliderOf(piece: Piece, chunk: number): Omit<ColliderSpec, "body"> {
    const { asset, ...material } = this.entry.spec;
    const { threshold, impulse_to_damage } = asset.damage;
    return {
      ...material,
      shape: this.layout[isLoose(piece) ? "looseShapes" : "shapes"][chunk],
      position: subtract(asset.chunks[chunk].centroid, piece.origin),
      rotation: UNTURNED,
      mass: clamp(asset.density * asset.chunks[chunk].volume, MIN_MASS, MAX_MASS),
      sensor: false,
      collision_events: false,
      ...(impulse_to_damage > 0 && { contact_force_threshold: threshold }),
    };
  }

  removePiece(piece: Piece): void {
    this.world.core.own(piece.body, undefined);
    this.world.bodies.remove(piece.body);
    for (const chunk of piece.chunks) this.state.colliders[chunk] = 0;
    this.state.pieces = this.state.pieces.filter((other) => other !== piece);
  }

  /** Removes a piece of debris, with an event that says why. */
  retire(type: "debrisExpired" | "debrisRecycled", piece: Piece): void {
    this.removePiece(piece);
    const { body, chunks } = piece;
    this.world.core.raise({ type, destructible: this.entry.handle, body, chunks });
  }

  /** The pose of the asset's own axes, as this piece carries them. */
  private frameOf(piece: Piece): Pose {
    const pose = this.world.bodies.pose(piece.body);
    return { ...pose, position: toWorld(pose, scale(piece.origin, -1)) };
  }

  /** Weakens bonds within each piece, and returns the pieces that this sets loose. */
  strike(blow: Blow, pieces: readonly Piece[] = this.state.pieces): Piece[] {
    return [...pieces].flatMap((piece) => {
      const frame = piece.chunks.length > 1 ? this.frameOf(piece) : ORIGIN;
      const shares = this.sharesOf(piece, { ...blow, point: toLocal(frame, blow.point) });
      const broken = [...shares].filter(([bond, share]) =>
        this.weaken(bond, share * blow.damage, frame),
      );
      return broken.length > 0 ? this.separate(piece) : [];
    });
  }

  /** Makes each chunk a piece of its own, the anchored ones too. */
  shatter(): Piece[] {
    return [...this.state.pieces].flatMap((piece) => {
      if (isLoose(piece) && piece.chunks.length === 1) return [];
      const frame = this.frameOf(piece);
      for (const bond of this.bondsWithin(piece)) this.weaken(bond, Infinity, frame);
      const singles = piece.chunks.map((chunk) => [chunk]);
      const loose = this.release(piece, singles);
      this.removePiece(piece);
      return loose;
    });
  }

  /** Lets go of the chunks that no bond ties to an anchor or, without anchors, to the largest group. */
  private separate(piece: Piece): Piece[] {
    const groups = this.groupsOf(piece);
    const { anchors } = this.layout;
    const volumes = groups.map((group) => this.volumeOf(group));
    const largest = groups[volumes.indexOf(Math.max(...volumes))];
    const isHeld = (group: number[]): boolean =>
      anchors.size > 0 && !isLoose(piece)
        ? group.some((chunk) => anchors.has(chunk))
        : group === largest;
    const freed = groups.filter((group) => !isHeld(group));
    return this.release(piece, freed);
  }

  private bondsWithin(piece: Piece): number[] {
    const { bonds } = this.asset;
    return piece.chunks.flatMap((chunk) =>
      this.layout.bondsOf[chunk].filter(
        (bond) => bonds[bond].a === chunk && this.state.health[bond] > 0,
      ),
    );
  }

  /** By bond, the share of a blow's damage that reaches it. The point is in the asset's axes. */
  private sharesOf(piece: Piece, { point, radius, graph_decay }: Blow): Map<number, number> {
    const { chunks, bonds } = this.asset;
    const shares = new Map<number, number>();
    for (const bond of this.bondsWithin(piece)) {
      const away = distance(bonds[bond].center, point) / radius;
      if (away < 1) shares.set(bond, 1 - away * away);
    }
    if (graph_decay === 0) return shares;
    const gapTo = (chunk: number): number => distance(chunks[chunk].centroid, point);
    const nearest = piece.chunks.reduce((best, chunk) =>
      gapTo(chunk) < gapTo(best) ? chunk : best,
    );
    if (gapTo(nearest) > radius + this.layout.radii[nearest]) return shares;
    const arriving = new Map([[nearest, graph_decay]]);
    for (const [chunk, share] of arriving) {
      if (share < GRAPH_CUTOFF) break;
      for (const [bond, other] of this.intactBondsOf(chunk)) {
        shares.set(bond, Math.max(share, shares.get(bond) ?? 0));
        if (!arriving.has(other)) arriving.set(other, share * graph_decay);
      }
    }
    return shares;
  }

  /** A chunk's unbroken bonds, each with the chunk at its other end. */
  private intactBondsOf(chunk: number): [bond: number, other: number][] {
    const { bonds } = this.asset;
    return this.layout.bondsOf[chunk]
      .filter((bond) => this.state.health[bond] > 0)
      .map((bond) => [bond, bonds[bond].a + bonds[bond].b - chunk]);
  }

  /** Damages a bond, and returns whether that broke it. */
  private weaken(bond: number, damage: number, frame: Pose): boolean {
    const { health } = this.state;
    health[bond] = Math.max(0, health[bond] - damage);
    if (health[bond] > 0) return false;
    const { a, b, center } = this.asset.bonds[bond];
    const [destructible, point] = [this.entry.handle, toWorld(frame, center)];
    this.world.core.raise({ type: "bondBroken", destructible, bond, chunks: [a, b], point });
    return true;
  }

  /** The connected components of a piece, by its unbroken bonds. */
  private groupsOf(piece: Piece): number[][] {
    const left = new Set(piece.chunks);
    const groups: number[][] = [];
    for (const first of left) {
      const group = [first];
      left.delete(first);
      for (const chunk of group) {
        for (const [, other] of this.intactBondsOf(chunk))
          if (left.delete(other)) group.push(other);
      }
      groups.push(group.sort((a, b) => a - b));
    }
    return groups;
  }

  volumeOf(group: readonly number[]): number {
    return group.reduce((sum, chunk) => sum + this.asset.chunks[chunk].volume, 0);
  }

  /** Makes debris of groups of a piece's chunks. Each keeps the motion that it had: v + ω × r. */
  private release(piece: Piece, groups: readonly number[][]): Piece[] {
    if (groups.length === 0) return [];
    const { core, bodies, random } = this.world;
    const { chunks, debris } = this.asset;
    const destructible = this.entry.handle;
    const frame = this.frameOf(piece);
    const [center, velocity] = [bodies.centerOfMass(piece.body), bodies.velocity(piece.body)];
    const spin = bodies.angularVelocity(piece.body);
    const velocityAt = (point: Vec3): Vec3 => add(velocity, cross(spin, subtract(point, center)));

    const leaving = new Set(groups.flat());
    const colliders = [...leaving].map((chunk) => this.state.colliders[chunk] as Collider);
    dropColliders(core, piece.body, colliders);
    piece.chunks = piece.chunks.filter((chunk) => !leaving.has(chunk));
    if (bodies.type(piece.body) === "dynamic")
      bodies.setVelocity(piece.body, velocityAt(bodies.centerOfMass(piece.body)));

    return groups.map((group) => {
      const moment = group.reduce(
        (sum, at) => addScaled(sum, chunks[at].centroid, chunks[at].volume),
        ZERO,
      );
      const origin = scale(moment, 1 / this.volumeOf(group));
      const position = toWorld(frame, origin);
      const body = bodies.create({
        position,
        rotation: frame.rotation,
        velocity: velocityAt(position),
        angular_velocity: spin,
      });
      const life = debris.lifetime * (1 - debris.lifetime_jitter * random.uniform());
      core.raise({ type: "piecesDetached", destructible, body, chunks: [...group] });
      return this.addPiece({ body, origin, chunks: group, life });
    });
  }
}
