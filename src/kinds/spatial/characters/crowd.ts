/**
 * Characters among each other. Each has moved as if the others stood still, so that their order does
 * not matter, and here those whose ways have crossed are parted.
 */
import { dot, length, normalize, scale, subtract, type Vec3 } from "../vector.js";
import type { Body } from "../world/handles.js";
import type { Figure } from "./figure.js";
import { knock, massOf } from "./model.js";
import { level, Mover } from "./mover.js";
import type { Obstacle } from "./obstacles.js";

/** Each round passes a push on by at least one character. */
const MAX_ROUNDS = 16;
/** A smaller push is not worth another round, m. */
const PARTED = 1e-3;

const moveOf = ({ mover, startedAt }: Figure): Vec3 => subtract(mover.position, startedAt);

/** One that has been knocked into another shares its momentum, as in a collision with no bounce. */
function collide(a: Figure, b: Figure, normal: Vec3): void {
  const way = normalize(level(normal));
  const closing = dot(subtract(b.state.knockback, a.state.knockback), way);
  if (closing <= 0) return;
  const share = massOf(b.spec) / (massOf(a.spec) + massOf(b.spec));
  knock(a.state, scale(way, closing * share));
  knock(b.state, scale(way, closing * (share - 1)));
}

/** `obstacle` is the second as the first meets it. Says whether that has moved either. */
function part(a: Figure, b: Figure, obstacle: Obstacle): boolean {
  const [moveA, moveB] = [moveOf(a), moveOf(b)];
  // The way of the first as the second sees it.
  const relative = new Mover([obstacle], a.spec, a.startedAt);
  const wanted = subtract(moveA, moveB);
  if (relative.slide(wanted).length === 0) return false;
  const push = subtract(subtract(relative.position, a.startedAt), wanted);
  const [normal, depth] = [normalize(push), length(push)];
  if (depth < PARTED) return false;
  collide(a, b, normal);
  // Each takes back its share of the approach, so nobody moves another by walking. If one is pinned
  // between a wall and the other, the other yields instead.
  const [towardsB, towardsA] = [Math.max(0, -dot(moveA, normal)), Math.max(0, dot(moveB, normal))];
  let share = towardsB / (towardsB + towardsA || 1);
  if (a.isPinned || b.isPinned) share = a.isPinned && b.isPinned ? 1 - share : Number(b.isPinned);
  const left = share > 0 ? a.giveWay(normal, share * depth) : 0;
  const rest = (1 - share) * depth + left;
  const over = rest > 0 ? b.giveWay(scale(normal, -1), rest) : 0;
  const isStuck = over > PARTED;
  if (isStuck) a.giveWay(normal, over);
  if (!a.isPinned && !b.isPinned) return true;
  a.isPinned = b.isPinned = true;
  if (isStuck || left > PARTED) a.state.squeezed = b.state.squeezed = true;
  return !isStuck && left <= PARTED;
}

/** `figures` are by their bodies. */
export function partAll(figures: ReadonlyMap<Body, Figure>): void {
  for (let round = 0, isDone = false; round < MAX_ROUNDS && !isDone; round++) {
    isDone = true;
    for (const figure of figures.values()) {
      for (const [body, obstacle] of figure.others)
        if (part(figure, figures.get(body) as Figure, obstacle)) isDone = false;
    }
  }
}
