/**
 * A level is a mesh or heightfield on a fixed body. Snapshots copy all that the solver holds,
 * so it gets only the tiles that bodies are near, each as a collider of its own. The level's own
 * collider is a stand-in, which has its bounds and touches nothing. Queries use the whole shape.
 */
import { compose, type Pose } from "../vector.js";
import type { BodyType, ColliderSpec } from "../world/body-schema.js";
import type { Body, Collider } from "../world/handles.js";
import { isSurface, type SurfaceShape } from "../world/shapes.js";
import { type Triangles, tilingOf } from "../world/surfaces.js";
import { colliderPose, createRawCollider, weightless } from "./colliders.js";
import type { Ids } from "./ids.js";
import { levelShape } from "./level-shapes.js";
import type { Sets } from "./sets.js";
import { type RawShape, rawMesh, rawOneSidedMesh, rawSolid } from "./shapes.js";

export interface LevelSpec extends ColliderSpec {
  readonly shape: SurfaceShape;
}

export function isLevel(spec: ColliderSpec, type: BodyType): spec is LevelSpec {
  return type === "fixed" && !spec.sensor && isSurface(spec.shape);
}

/** What the collider's own id holds in the solver. The caller frees its shape. */
export function solverForm(spec: ColliderSpec, type: BodyType): [ColliderSpec, RawShape] {
  if (!isLevel(spec, type)) return [spec, rawSolid(spec.shape) as RawShape];
  // One triangle from corner to corner of the bounds.
  const positions = Float32Array.from(tilingOf(spec.shape).bounds);
  const shape = rawMesh({ positions, indices: Uint32Array.of(0, 1, 1) });
  return [standInOf(spec), shape];
}

export const standInOf = (spec: ColliderSpec): ColliderSpec => ({
  ...weightless(spec),
  layers: { membership: 0, filter: 0 },
});

export interface Tile {
  readonly collider: Collider;
  /** Its place in the level's tiling, or `lipsOf` that. Undefined from its removal to the next step. */
  readonly index?: number;
  readonly id: number;
}

/**
 * The lips of a tile's rims depend on the ground around it, so they are a tile of their own. This
 * leads from the index of either to that of the other.
 */
export const lipsOf = (index: number): number => -1 - index;

/** A tile to be loaded. One of lips brings its triangles. */
export type Wanted = readonly [Collider, index: number, lips?: Triangles];

/** Never changed in place, so snapshots share both. */
export interface LevelState {
  readonly specs: ReadonlyMap<Collider, LevelSpec>;
  readonly tiles: readonly Tile[];
}

/** The tiles by Rapier's id, and by their level and index. */
interface Lookup {
  readonly byId: Map<number, Tile>;
  readonly byLevel: Map<Collider, Set<number | undefined>>;
}

const lookups = new WeakMap<readonly Tile[], Lookup>();

export class Levels {
  specs: LevelState["specs"];
  tiles: LevelState["tiles"];

  constructor(
    private readonly sets: Sets,
    private readonly ids: Ids<Collider>,
    state?: LevelState,
  ) {
    this.specs = state?.specs ?? new Map();
    this.tiles = state?.tiles ?? [];
    for (const { shape } of this.specs.values()) levelShape(shape).hold();
  }

  free(): void {
    for (const { shape } of this.specs.values()) levelShape(shape).release();
  }

  /** Those tiles that must be made anew when any fixed collider changes. */
  get lips(): Tile[] {
    return this.tiles.filter(({ index = 0 }) => index < 0);
  }

  /** Makes a collider a level, or without a `spec` no level. Either way it loses its tiles. */
  set(collider: Collider, spec?: LevelSpec): void {
    const { bodies, colliders } = this.sets;
    if (this.lookup.byLevel.has(collider))
      this.unload(this.tiles.filter((tile) => tile.collider === collider));
    const body = this.tiles.length > 0 ? colliders.coParent(this.ids.idOf(collider)) : undefined;
    if (body !== undefined && bodies.rbIsFixed(body)) this.unload(this.lips);
    const former = this.specs.get(collider);
    if (!spec && !former) return;
    if (spec) levelShape(spec.shape).hold();
    if (former) levelShape(former.shape).release();
    const specs = new Map(this.specs);
    if (spec) specs.set(collider, spec);
    else specs.delete(collider);
    this.specs = specs;
  }

  isTile(id: number): boolean {
    return this.lookup.byId.has(id);
  }

  /** The collider that one of Rapier's ids is, or is a tile of. */
  colliderOf(id: number): Collider {
    return this.ids.handleOf(id) ?? this.lookup.byId.get(id)?.collider;
  }

  /** The ids of its tiles, if it is a level. */
  tilesOf(collider: Collider): number[] {
    if (!this.specs.has(collider)) return [];
    return this.tiles
      .filter((tile) => tile.collider === collider && tile.index !== undefined)
      .map(({ id }) => id);
  }

  /** The set and the id under which a collider can be queried. */
  locate(collider: Collider): [Sets["colliders"], number] {
    const id = this.ids.idOf(collider);
    const level = this.specs.get(collider);
    if (!level) return [this.sets.colliders, id];
    return [levelShape(level.shape).wholeAt(colliderPose(this.sets.colliders, id)), 0];
  }

  isLoaded(collider: Collider, index: number): boolean {
    return this.lookup.byLevel.get(collider)?.has(index) ?? false;
  }

  load(wanted: readonly Wanted[], poseOf: (body: Body) => Pose): void {
    const { sets } = this;
    const added = wanted.map(([collider, index, lips]) => {
      const spec = this.specs.get(collider) as LevelSpec;
      const standIn = this.ids.idOf(collider);
      const shape = lips ? rawOneSidedMesh(lips) : levelShape(spec.shape).tile(index);
      const isFiltered = sets.colliders.coActiveHooks(standIn) !== 0;
      // It gets no body, as one more collider on the level's would wake all that rests on the others.
      const placed = { ...weightless(spec), ...compose(poseOf(spec.body), spec) };
      // Rims that all lie flat against other ground leave only a triangle with no area.
      const own = lips?.indices.length === 3 ? standInOf(placed) : placed;
      const id = createRawCollider(sets, undefined, own, shape, isFiltered);
      if (lips) shape.free();
      return { collider, index, id };
    });
    this.tiles = [...this.tiles, ...added];
  }

  unload(dropped: readonly Tile[]): void {
    if (dropped.length === 0) return;
    const { colliders, islands, bodies, softBodies } = this.sets;
    const ids = new Set(dropped.filter(({ index }) => index !== undefined).map(({ id }) => id));
    for (const id of ids) colliders.remove(id, islands, bodies, softBodies, true);
    this.tiles = this.tiles.map((tile) =>
      ids.has(tile.id) ? { ...tile, index: undefined } : tile,
    );
  }

  /** After a step, whose events are the last that can name a removed tile. */
  forgetRemoved(): void {
    if (this.tiles.some(({ index }) => index === undefined))
      this.tiles = this.tiles.filter(({ index }) => index !== undefined);
  }

  private get lookup(): Lookup {
    let lookup = lookups.get(this.tiles);
    if (lookup) return lookup;
    lookup = { byId: new Map(), byLevel: new Map() };
    for (const tile of this.tiles) {
      const indices = lookup.byLevel.get(tile.collider) ?? new Set();
      lookup.byLevel.set(tile.collider, indices.add(tile.index));
      lookup.byId.set(tile.id, tile);
    }
    lookups.set(this.tiles, lookup);
    return lookup;
  }
}
