/** Random errors on all that moves: the `noise` command, and the parts of it that a default start uses. */
import { level } from "../characters/mover.js";
import { PARTICLE } from "../cloth/solver.js";
import { add, length, type Vec3, vectorAt, ZERO } from "../vector.js";
import { unlocked } from "../world/body-schema.js";
import { tableOf } from "../world/features.js";
import type { Body } from "../world/handles.js";
import { displace, freedomsOf, type Group, groupsOf, isFree, moveAbout } from "../world/linkage.js";
import { deepestOverlap, pushOut } from "../world/overlap.js";
import type { World } from "../world/world.js";

/** Sources of errors: in a position or velocity, in an orientation or spin, and in one coordinate of a joint. */
export interface Errors {
  linear(): Vec3;
  angular(): Vec3;
  coordinate(isAngle: boolean): number;
}

/**
 * The groups of dynamic bodies, characters, and kinematic bodies that coast. A platform or an
 * animation would put its body back within one frame, at a speed that flings things.
 */
export function movingGroups({ core, bodies }: World): Group[] {
  const scripted = new Set(Array.from(tableOf(core, "platform").values(), ({ spec }) => spec.body));
  const characters = tableOf(core, "character");
  const moves = (body: Body): boolean => {
    if (bodies.type(body) !== "kinematic") return bodies.type(body) === "dynamic";
    const owner = bodies.owner(body);
    if (owner !== undefined) return characters.has(owner);
    return (
      !scripted.has(body) &&
      length(bodies.velocity(body)) + length(bodies.angularVelocity(body)) > 0
    );
  };
  return groupsOf(core, bodies.all().filter(moves));
}

/** A free group as one, and every group along its joints. */
export function disturb(world: World, group: Group, errors: Errors): void {
  const { core, bodies } = world;
  for (const link of group) {
    for (const { index, limit } of freedomsOf(core, link)) {
      link.amounts[index] = limit(errors.coordinate(index >= 3));
      link.rates[index] = errors.coordinate(index >= 3);
    }
  }
  const [{ body: root, isUpright }] = group;
  const [shift, velocity] = [errors.linear(), errors.linear()];
  const [turn, spin] = [errors.angular(), errors.angular()];
  const character = tableOf(core, "character").find(bodies.owner(root) as never)?.state;
  const turns = !isUpright && !character;
  const { spec } = core.bodies.get(root);
  const allowed = turns ? unlocked(spec, turn, true) : ZERO;
  const move = moveAbout(bodies.centerOfMass(root), allowed, unlocked(spec, shift));
  displace(world, group, { move, velocity, spin: turns ? spin : ZERO });
  if (character && isFree(group)) {
    character.walk = add(character.walk, level(velocity));
    character.velocity = add(character.velocity, velocity);
    character.facing += turn[1];
    if (!character.ground) character.rise += velocity[1];
  }
  // The next step takes away what the joints of a loop do not allow.
  for (const { body, isInLoop } of group) {
    if (!isInLoop) continue;
    bodies.setVelocity(body, add(bodies.velocity(body), errors.linear()));
    bodies.setAngularVelocity(body, add(bodies.angularVelocity(body), errors.angular()));
  }
}

/** Each cloth gets one error, as one for each vertex would crumple it. */
export function disturbCloth({ core, cloth }: World, errors: Errors, shifts: boolean): void {
  for (const { handle, state } of tableOf(core, "cloth").values()) {
    const [shift, velocity] = [errors.linear(), errors.linear()];
    if (shifts && state.pins.length === 0) state.origin = add(state.origin, shift);
    const count = cloth.positions(handle).length / 3;
    for (let vertex = 0; vertex < count; vertex++)
      state.velocities.set(
        add(vectorAt(state.velocities, vertex, PARTICLE), velocity),
        PARTICLE * vertex,
      );
  }
}

export function addNoise(world: World, draw: () => number): void {
  const { bodies } = world;
  const vector = (): Vec3 => [draw(), draw(), draw()];
  const errors = { linear: vector, angular: vector, coordinate: draw };
  // From the bottom up, so that each body of a stack is lifted clear of those below it.
  const heightOf = ([{ body }]: Group): number => bodies.centerOfMass(body)[1];
  const groups = movingGroups(world)
    .map((group) => ({
      group,
      height: heightOf(group),
      allowed: isFree(group) ? deepestOverlap(world, group, () => true).depth : 0,
    }))
    .sort((a, b) => Number(isFree(a.group)) - Number(isFree(b.group)) || a.height - b.height);
  const waiting = new Set(groups.flatMap(({ group }) => group.map(({ body }) => body)));
  for (const { group, allowed } of groups) {
    disturb(world, group, errors);
    if (isFree(group)) pushOut(world, group, allowed, (body) => !waiting.has(body));
    for (const { body } of group) waiting.delete(body);
  }
  disturbCloth(world, errors, true);
}
