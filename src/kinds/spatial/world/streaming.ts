/** Before each step, gives the solver the tiles of levels that bodies may reach in it. */
import type { LevelState } from "../rapier/levels.js";
import { addScaled, length, type Pose, toLocal, toWorld } from "../vector.js";
import type { BodySpec } from "./body-schema.js";
import { BoundsTree, placedBounds, sweptBounds } from "./bounds.js";
import type { Core } from "./core.js";
import { bodyExtent } from "./extents.js";
import type { Body, Collider } from "./handles.js";
import { tilingOf } from "./surfaces.js";
import { awakeBodies } from "./sweep.js";

/** Room for a body to be pushed off its course within one step, m. */
const MARGIN = 0.25;
/** Every so many steps, the tiles that no body is near are taken out again. */
const CLEARING_PERIOD = 32;

/** Where the levels are. */
interface Atlas {
  readonly tree: BoundsTree;
  readonly places: readonly { collider: Collider; pose: Pose; tiling: BoundsTree }[];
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
      const { collider, pose, tiling } = places[items[0]];
      const indices = near.get(collider) ?? new Set();
      const way = sweptBounds(toLocal(pose, from), toLocal(pose, to), reach);
      for (const { index } of tiling.search(way)) indices.add(index);
      near.set(collider, indices);
    }
  }
  return near;
}

export function streamLevels(core: Core): void {
  const { engine } = core;
  const { levels } = engine;
  if (levels.specs.size === 0) return;
  // A sleeping body keeps its tiles, as it may be woken in the middle of a step.
  const isClearing = core.counters.frame % CLEARING_PERIOD === 0 || engine.hasNewLevel;
  const movers = (isClearing ? core.bodies.handles() : awakeBodies(core)).filter((body) =>
    meetsLevels(core, core.bodies.get(body).spec),
  );
  const near = tilesNear(core, movers);
  const wanted: [Collider, number][] = [];
  for (const [collider, indices] of near) {
    for (const index of indices)
      if (!levels.isLoaded(collider, index)) wanted.push([collider, index]);
  }
  const isSpare = ({ collider, index = -1 }: LevelState["tiles"][number]): boolean =>
    !near.get(collider)?.has(index);
  const spare = isClearing ? levels.tiles.filter(isSpare) : [];
  if (wanted.length + spare.length > 0) engine.swapTiles(wanted, spare);
}
