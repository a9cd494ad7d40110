/** Keeps a group of bodies that has been teleported from ending up inside others. */
import { addScaled, type Vec3, ZERO } from "../vector.js";
import type { Body, Collider } from "./handles.js";
import type { Group } from "./linkage.js";
import { obstacleTest } from "./pair-filter.js";
import type { World } from "./world.js";

/** The solver lets resting bodies sink in by about this much, m. */
const SLOP = 0.001;
/** Enough for the three faces of a corner. */
const ROUNDS = 4;

/** Where the group is deepest in a body that `isSolid`: by how much, m, and its way out. */
export function deepestOverlap(
  world: World,
  group: Group,
  isSolid: (body: Body) => boolean,
): { depth: number; normal: Vec3 } {
  const { core, colliders, bodies } = world;
  const { queries, probes } = core.engine;
  const members = new Set(group.map(({ body }) => body));
  queries.placeColliders();
  let deepest = { depth: 0, normal: ZERO };
  for (const collider of group.flatMap(({ body }) => bodies.colliders(body))) {
    const { shape, sensor } = core.colliders.get(collider).spec;
    if (sensor) continue;
    const mayTouch = obstacleTest(core, collider);
    const accept = (other: Collider): boolean => {
      const body = core.colliders.find(other)?.spec.body;
      return body !== undefined && isSolid(body) && !members.has(body) && mayTouch(other);
    };
    // A search tests every teleported collider in turn. After a step, the solver knows what is near.
    const near =
      world.frame > 0
        ? core.engine.contacts.neighbours(collider).filter(accept)
        : queries.overlap(shape, colliders.pose(collider), accept);
    for (const other of near) {
      const found = probes.separation([collider, other], 0);
      if (found && -found.gap > deepest.depth)
        deepest = { depth: -found.gap, normal: found.normal };
    }
  }
  return deepest;
}

/** Shifts a free group until it is no deeper in anything than `allowed`, m. False if it still is. */
export function pushOut(
  world: World,
  group: Group,
  allowed: number,
  isSolid: (body: Body) => boolean,
): boolean {
  const { bodies } = world;
  for (let round = 0; ; round++) {
    const { depth, normal } = deepestOverlap(world, group, isSolid);
    if (depth <= allowed + SLOP) return true;
    if (round === ROUNDS || group[0].joint) return false;
    for (const { body } of group)
      bodies.setPose(body, { position: addScaled(bodies.position(body), normal, depth - allowed) });
  }
}
