/** Before each step, gives the solver the tiles of levels that bodies may reach in it, and hulls their spokes. */
import { type LevelSpec, type LevelState, lipsOf, type Wanted } from "../rapier/levels.js";
import { needsSpokes } from "../rapier/spokes.js";
import {
  addScaled,
  distance,
  length,
  lerp,
  type Pose,
  subtract,
  toLocal,
  toWorld,
  type Vec3,
  vectorAt,
} from "../vector.js";
import type { BodySpec, ColliderSpec } from "./body-schema.js";
import { BoundsTree, placedBounds, sweptBounds } from "./bounds.js";
import type { Core } from "./core.js";
import { bodyExtent } from "./extents.js";
import type { Body, Collider } from "./handles.js";
import { jointsWithoutContacts } from "./pair-filter.js";
import { fittedLips, rimsOfTile } from "./rims.js";
import { isSurface } from "./shapes.js";
import { joinSheets, type Triangles, tilingOf } from "./surfaces.js";
import { awakeBodies } from "./sweep.js";

/** Room for a body to be pushed off its course within one step, m. */
const MARGIN = 0.25;
/** Every so many steps, the tiles that no body is near are taken out again. */
const CLEARING_PERIOD = 32;

/** Where the levels are. */
interface Atlas {
  readonly tree: BoundsTree;
  readonly places: readonly {
    collider: Collider;
    shape: LevelSpec["shape"];
    pose: Pose;
    tiling: BoundsTree;
  }[];
}

/** A level that moves gives the engine a new map of specs. */
const atlases = new WeakMap<LevelState["specs"], Atlas>();

function atlasOf({ engine }: Core): Atlas {
  const { specs } = engine.levels;
  let atlas = atlases.get(specs);
  if (atlas) return atlas;
  engine.queries.placeColliders();
  const places = Array.from(specs, ([collider, { shape }]) => ({
    collider,
    shape,
    pose: engine.colliderPose(collider),
    tiling: tilingOf(shape),
  }));
  const boxes = places.flatMap(({ pose, tiling }) => Array.from(placedBounds(pose, tiling.bounds)));
  atlas = { tree: new BoundsTree(boxes), places };
  atlases.set(specs, atlas);
  return atlas;
}

/** Of a kinematic body, only sensors notice what is fixed. */
function meetsLevels(core: Core, { type, colliders }: BodySpec): boolean {
  if (type === "kinematic") return colliders.some((each) => core.colliders.get(each).spec.sensor);
  return type === "dynamic" && colliders.length > 0;
}

/** By level, the tiles around the ways that these bodies are about to take. */
function tilesNear(core: Core, movers: readonly Body[]): Map<Collider, Set<number>> {
  const { bodies } = core.engine;
  const { dt } = core.settings;
  const { tree, places } = atlasOf(core);
  const near = new Map<Collider, Set<number>>();
  for (const body of movers) {
    const { center, radius } = bodyExtent(core, core.bodies.get(body).spec);
    const from = toWorld(bodies.pose(body), center);
    const target = bodies.targetPose(body);
    const velocity = bodies.read("velocity", body);
    const to = target ? toWorld(target, center) : addScaled(from, velocity, dt);
    // It may bounce off something else, in any direction.
    const reach = radius + MARGIN + Math.min(length(velocity) * dt, 4 * MARGIN);
    for (const { items } of tree.search(sweptBounds(from, to, reach))) {
      const { collider, shape, pose, tiling } = places[items[0]];
      const indices = near.get(collider) ?? new Set();
      const way = sweptBounds(toLocal(pose, from), toLocal(pose, to), reach);
      for (const { index } of tiling.search(way)) {
        indices.add(index);
        if (rimsOfTile(shape, index).length > 0) indices.add(lipsOf(index));
      }
      near.set(collider, indices);
    }
  }
  return near;
}

/** The lips of one tile, fitted to the fixed colliders around it. */
function lipsFor(core: Core, collider: Collider, tile: number): Triangles {
  const { levels, probes, queries } = core.engine;
  const { tree, places } = atlasOf(core);
  const { shape } = levels.specs.get(collider) as LevelSpec;
  const pose = core.engine.colliderPose(collider);
  const box = placedBounds(pose, tilingOf(shape).leaves[tile].bounds);
  const [low, high] = [vectorAt(box, 0), vectorAt(box, 1)];
  const isSolid = (other: Collider): boolean => {
    const { body, sensor } = core.colliders.get(other).spec;
    return !sensor && !levels.specs.has(other) && core.bodies.get(body).spec.type === "fixed";
  };
  const halfSize = addScaled([MARGIN, MARGIN, MARGIN], subtract(high, low), 0.5);
  const solids = queries.near(lerp(low, high, 0.5), halfSize, isSolid);
  const nearest = (local: Vec3): Vec3 => {
    const from = toWorld(pose, local);
    const surfaces = tree.search(sweptBounds(from, from, MARGIN));
    const points = [...solids, ...surfaces.map(({ items }) => places[items[0]].collider)].map(
      (other) => {
        const hit = probes.surfacePoint(other, from);
        return hit && !hit.inside ? hit.point : from;
      },
    );
    return toLocal(
      pose,
      points.reduce((a, b) => (distance(b, from) < distance(a, from) ? b : a)),
    );
  };
  return joinSheets(rimsOfTile(shape, tile).flatMap((rim) => fittedLips(rim, nearest)));
}

/** The solver keeps a joint's own two bodies from touching, but a tile has no body. */
function filterJoinedLevels(core: Core): void {
  const { engine } = core;
  const joined = jointsWithoutContacts(core);
  for (const [collider, { body }] of joined.size > 0 ? engine.levels.specs : [])
    if (joined.has(body) && !engine.hasPairFilter(collider)) engine.enablePairFilter(collider);
}

const anyNeedsSpokes = (specs: readonly ColliderSpec[]): boolean =>
  specs.some(needsSpokes) && specs.some(({ shape }) => isSurface(shape));

/** Only a world with a surface pays for them. */
export const usesSpokes = (core: Core): boolean => core.colliders.derive(anyNeedsSpokes);

export function fitSpokes(core: Core): void {
  const { engine } = core;
  if (!usesSpokes(core)) return;
  for (const body of awakeBodies(core)) {
    const { type, colliders } = core.bodies.get(body).spec;
    for (const collider of type === "dynamic" ? colliders : []) {
      const { spec } = core.colliders.get(collider);
      if (needsSpokes(spec) && !engine.spokes.ids.has(collider)) engine.addSpokes(collider, spec);
    }
  }
}

export function streamLevels(core: Core): void {
  const { engine } = core;
  const { levels } = engine;
  if (levels.specs.size === 0) return;
  filterJoinedLevels(core);
  // A sleeping body keeps its tiles, as it may be woken in the middle of a step.
  const isClearing = core.counters.frame % CLEARING_PERIOD === 0 || engine.hasNewLevel;
  const movers = (isClearing ? core.bodies.handles() : awakeBodies(core)).filter((body) =>
    meetsLevels(core, core.bodies.get(body).spec),
  );
  const near = tilesNear(core, movers);
  const wanted: Wanted[] = [];
  for (const [collider, indices] of near) {
    for (const index of indices) {
      if (levels.isLoaded(collider, index)) continue;
      wanted.push([
        collider,
        index,
        index < 0 ? lipsFor(core, collider, lipsOf(index)) : undefined,
      ]);
    }
  }
  const isSpare = ({ collider, index }: LevelState["tiles"][number]): boolean =>
    index !== undefined && !near.get(collider)?.has(index);
  const spare = isClearing ? levels.tiles.filter(isSpare) : [];
  if (wanted.length + spare.length > 0) engine.swapTiles(wanted, spare);
}
