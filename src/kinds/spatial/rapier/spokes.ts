/**
 * Between a hull and a surface that smooths its edges, Rapier makes contacts at up to four corners of
 * the face that looks most towards the surface. The lowest corner need not be among them, so a rock or
 * an eight-sided barrel would sink in. Such a hull gets a second collider, which only surfaces touch:
 * a line from its middle to each corner. Lines have no thickness, so Rapier also sweeps the body in
 * every step, and no fall drives it deep into a surface, whose back would then throw it. For that
 * alone, a cone or a disc, which are thin at their rims, gets a piece of its axis.
 */
import { centroid, type Vec3, vectorAt } from "../vector.js";
import type { ColliderSpec } from "../world/body-schema.js";
import type { Collider } from "../world/handles.js";
import { ALL_LAYERS } from "../world/layers.js";
import type { Shape } from "../world/shapes.js";
import { createRawCollider, touchOnlySurfaces, weightless } from "./colliders.js";
import { Ids, type Pairs } from "./ids.js";
import { consume, RAPIER, xyz } from "./raw.js";
import type { Sets } from "./sets.js";
import { type RawShape, rawShape } from "./shapes.js";

export function needsSpokes({ shape, sensor }: ColliderSpec): boolean {
  const isDisc = shape.kind === "cylinder" && shape.height < shape.radius;
  return !sensor && (shape.kind === "hull" || shape.kind === "cone" || isDisc);
}

function cornersOf(shape: Shape): Vec3[] {
  if (shape.kind === "cylinder" || shape.kind === "cone")
    return [
      [0, 0, 0],
      [0, shape.height / 4, 0],
    ];
  const flat = consume(rawShape(shape), (raw) => raw.vertices()) as Float32Array;
  return Array.from({ length: flat.length / 3 }, (_, i) => vectorAt(flat, i));
}

function rawSpokes(shape: Shape): RawShape {
  const corners = cornersOf(shape);
  const middle = xyz(centroid(corners));
  const lines = corners.map((corner) => new RAPIER.Segment(xyz(corner), middle));
  const places = lines.map(() => RAPIER.VectorOps.zeros());
  return new RAPIER.Compound(lines, places, lines.map(RAPIER.RotationOps.identity)).intoRaw();
}

/** Rapier's index of the contacts between two shapes of many parts, as it is serialised, in bytes. */
const INDEX = { tag: 3, countAt: 5, entriesAt: 13, entrySize: 17, placeAt: 8 };

/**
 * For each pair of spokes and a surface, Rapier keeps that index in a hash map, whose order differs
 * between a world and its copy. The contacts themselves say the same, so this blanks every index.
 */
export function blankIndexes(bytes: Uint8Array): void {
  const { tag, countAt, entriesAt, entrySize, placeAt } = INDEX;
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const last = bytes.length - entriesAt;
  for (let at = bytes.indexOf(tag); at >= 0 && at < last; at = bytes.indexOf(tag, at + 1)) {
    if (bytes[at - 1] !== 1 || view.getUint32(at, true) !== tag) continue;
    const [count, start] = [view.getUint32(at + countAt, true), at + entriesAt];
    const end = start + count * entrySize;
    // Each entry holds a contact's place in their list, and ends on the flag that follows the tag.
    const isEntry = (entry: number): boolean =>
      view.getUint32(entry + placeAt, true) < count &&
      bytes[entry + entrySize - 1] === bytes[at + 4];
    let entry = start;
    while (end <= bytes.length && entry < end && isEntry(entry)) entry += entrySize;
    if (entry === end) bytes.fill(0, start, end);
  }
}

export class Spokes {
  /** By the hull's collider. */
  readonly ids: Ids<Collider>;

  constructor(
    private readonly sets: Sets,
    private readonly hullIds: Ids<Collider>,
    saved?: Pairs<Collider>,
  ) {
    this.ids = new Ids(saved);
  }

  add(collider: Collider, spec: ColliderSpec): void {
    const { colliders } = this.sets;
    const hull = this.hullIds.idOf(collider);
    // The hull's own filter has no place in their masks.
    const isFiltered = colliders.coActiveHooks(hull) !== 0 || spec.layers.filter !== ALL_LAYERS;
    const shape = rawSpokes(spec.shape);
    const id = createRawCollider(
      this.sets,
      colliders.coParent(hull),
      weightless(spec),
      shape,
      isFiltered,
    );
    shape.free();
    touchOnlySurfaces(colliders, id);
    this.ids.add(collider, id);
  }

  /** Call it when any collider is changed or removed. */
  drop(collider: Collider): void {
    if (!this.ids.has(collider)) return;
    const { colliders, islands, bodies, softBodies } = this.sets;
    colliders.remove(this.ids.idOf(collider), islands, bodies, softBodies, true);
    this.ids.delete(collider);
  }
}
