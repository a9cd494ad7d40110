/** How the seed varies a start: as the scene's `start_jitter` says, or else a little. */
import { atan2 } from "../../../core/math.js";
import { add, addScaled, cross, dot, length, scale, subtract, type Vec3, ZERO } from "../vector.js";
import type { Body, Handle } from "../world/handles.js";
import {
  displace,
  freedomsOf,
  type Group,
  groupsOf,
  isFree,
  type Link,
  moveAbout,
} from "../world/linkage.js";
import { deepestOverlap, pushOut } from "../world/overlap.js";
import type { World } from "../world/world.js";
import type { Jitter, Rig } from "./compile.js";
import { disturb, disturbCloth, type Errors, movingGroups } from "./noise.js";

/** The most by which a default start differs: rad and rad/s, and m and m/s for a body of a metre or more. */
const DEFAULT_SPREAD = 0.05;
/** Each costs a search for overlaps, and a few make every start different. */
const MAX_DEFAULT_GROUPS = 32;
/** A body nearer than this to the axis of a joint is not moved by turning it, m. */
const LEAST_ARM = 0.001;

interface Drawn {
  readonly shift: Vec3;
  readonly turn: Vec3;
  readonly spin: Vec3;
}

const isZero = (vector: Vec3): boolean => length(vector) === 0;

/**
 * Sets the joints of `path`, which leads from a body to what holds it, so that the body goes as
 * drawn, as far as they let it. Each axis takes what it can of the rest. A shift starts at the
 * support, where the least angle does it, and a turn at the body, which it then moves least.
 */
function steer({ core, bodies }: World, path: readonly Link[], drawn: Drawn): void {
  const center = bodies.centerOfMass(path[0].body);
  const freedoms = (link: Link) => freedomsOf(core, link).map((freedom) => ({ link, ...freedom }));
  let { shift, turn, spin } = drawn;
  for (const { link, index, direction, pivot, limit } of [...path].reverse().flatMap(freedoms)) {
    const way = index < 3 ? direction : cross(direction, subtract(center, pivot));
    if (length(way) < LEAST_ARM) continue;
    const wanted = index < 3 ? dot(shift, way) : atan2(dot(shift, way), dot(way, way));
    link.amounts[index] = limit(wanted);
    shift = addScaled(shift, way, -link.amounts[index]);
  }
  for (const { link, index, direction, limit } of path.flatMap(freedoms)) {
    if (index < 3) continue;
    const amount = limit(link.amounts[index] + dot(turn, direction));
    turn = addScaled(turn, direction, link.amounts[index] - amount);
    link.amounts[index] = amount;
    link.rates[index] = dot(spin, direction);
    spin = addScaled(spin, direction, -link.rates[index]);
  }
}

/** Of the named bodies on one branch of a held group, the outermost leads. */
function moveHeld(world: World, group: Group, named: ReadonlySet<Body>, drawn: Drawn): void {
  const steered = new Set<Link>();
  for (const link of group.filter(({ body }) => named.has(body)).reverse()) {
    const path: Link[] = [];
    for (let at: Link | undefined = link; at && !at.isInLoop; at = at.parent) path.push(at);
    if (path.length === 0 || path.some((each) => steered.has(each))) continue;
    for (const each of path) steered.add(each);
    steer(world, path, drawn);
  }
  displace(world, group);
}

/** About the middle of the named bodies. A character stays upright. */
function turnFree(
  world: World,
  groups: readonly Group[],
  named: readonly Body[],
  { turn, spin }: Drawn,
): void {
  const { bodies, characters } = world;
  const pivot = scale(
    named.map((body) => bodies.centerOfMass(body)).reduce(add, ZERO),
    1 / named.length,
  );
  for (const group of groups) {
    const [{ body }] = group;
    if (characters.has(bodies.owner(body) as never)) continue;
    const velocity = cross(spin, subtract(bodies.centerOfMass(body), pivot));
    displace(world, group, { move: moveAbout(pivot, turn), velocity, spin });
  }
}

/** Recordings are replayed from their seeds, so the order of the draws and of the writes must stay. */
export function applyJitters(world: World, jitters: readonly Jitter[]): void {
  const { core, bodies, random } = world;
  const draw = ([x, y, z]: Vec3): Vec3 =>
    [x, y, z].map((most) => most * (2 * random.uniform() - 1)) as never;
  for (const jitter of jitters) {
    const [shift, kick] = [draw(jitter.position), draw(jitter.velocity)];
    const [turn, spin] = [jitter.rotation, jitter.angular_velocity].map((most) =>
      isZero(most) ? ZERO : draw(most),
    );
    const drawn = { shift, turn, spin };
    const named = new Set(jitter.bodies);
    const movers = [
      ...named,
      ...bodies.all().filter((body) => !named.has(body) && bodies.type(body) === "dynamic"),
    ];
    const groups = groupsOf(core, movers).filter((group) =>
      group.some(({ body }) => named.has(body)),
    );
    const free = groups.filter(isFree);
    const carried = new Set(free.flat().map(({ body }) => body));
    const turns = !isZero(turn) || !isZero(spin);
    for (const group of groups) {
      if (!isFree(group) && (turns || !isZero(shift))) moveHeld(world, group, named, drawn);
    }
    if (turns)
      turnFree(
        world,
        free,
        jitter.bodies.filter((body) => carried.has(body)),
        drawn,
      );
    for (const body of new Set([...named, ...carried])) {
      bodies.setPose(body, {
        position: add(bodies.position(body), carried.has(body) ? shift : ZERO),
      });
      if (named.has(body)) bodies.setVelocity(body, add(bodies.velocity(body), kick));
    }
  }
}

/** Level ones, so that what stands on the ground still does. `size` is in metres. */
function levelErrors({ random }: World, size: number): Errors {
  const draw = (): number => DEFAULT_SPREAD * (2 * random.uniform() - 1);
  return {
    linear: () => [size * draw(), 0, size * draw()],
    angular: () => [0, draw(), 0],
    coordinate: (isAngle) => (isAngle ? 1 : size) * draw(),
  };
}

/** About the width of a body, from its inertia, up to 1 m. */
function sizeOf({ core }: World, body: Body): number {
  const { bodies } = core.engine;
  const inertia = bodies.inertia(body);
  return Math.min(
    1,
    Math.sqrt((2 * (inertia[0] + inertia[3] + inertia[5])) / bodies.mass(body)) || 1,
  );
}

/** For what the agents drive, or else for all that moves. What has no room changes only its velocity. */
export function applyDefaultJitter(world: World, { agents, drives }: Rig): void {
  const { core, bodies } = world;
  const driven = new Set<Handle | undefined>(agents.map(({ body }) => body));
  for (const { drive } of drives)
    driven.add(core.joints.find(drive.target as never)?.spec.body2 ?? drive.target);
  const all = movingGroups(world);
  const own = all.filter((group) =>
    group.some(({ body }) => driven.has(body) || driven.has(bodies.owner(body))),
  );
  for (const group of (own.length > 0 ? own : all).slice(0, MAX_DEFAULT_GROUPS)) {
    const poses = group.map(({ body }) => bodies.pose(body));
    const { depth } = deepestOverlap(world, group, () => true);
    disturb(world, group, levelErrors(world, sizeOf(world, group[0].body)));
    if (pushOut(world, group, depth, () => true)) continue;
    for (const [at, { body }] of group.entries()) bodies.setPose(body, poses[at]);
  }
  if (own.length === 0) disturbCloth(world, levelErrors(world, 1), false);
}
