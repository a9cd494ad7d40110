/**
 * An arena scene as shapes, even while it has errors. A shape's id is its path in the JSON, such as
 * `bodies[2]`, or `holes[0][3]` for a point of a wall, so a problem's path leads to its shape.
 */
import type { Ring, Vec } from "worldfork/arena";
import { compileLayout, Findings, isRecord, type Layout, openRing, rectangle } from "#lab-support";
import type { Json } from "../../../../state/fields.js";
import { listAt } from "./values.js";

const ZONE_LISTS = ["bases", "refineries", "gates", "pickups"] as const;
export const LINK_LISTS = ["tethers", "formation_pairs"] as const;
export const LISTS = ["bodies", "gravity", ...ZONE_LISTS, ...LINK_LISTS, "holes"] as const;
export type List = (typeof LISTS)[number];
export type LinkList = (typeof LINK_LISTS)[number];
export type DiscList = Exclude<List, LinkList | "holes">;

export const NOUNS: Record<List, string> = {
  bodies: "Body",
  gravity: "Well",
  bases: "Base",
  refineries: "Refinery",
  gates: "Gate",
  pickups: "Pickup",
  tethers: "Tether",
  formation_pairs: "Pair",
  holes: "Obstacle",
};

/** The headings of the list of shapes, in its order. */
export const GROUPS = {
  vehicles: "Vehicles",
  rocks: "Rocks",
  bodies: "Other bodies",
  tethers: "Tethers",
  formation_pairs: "Pairs",
  bases: "Bases",
  refineries: "Refineries",
  gates: "Gates",
  pickups: "Pickups",
  gravity: "Wells",
  holes: "Obstacles",
  boundary: "Outer wall",
};

export interface Shape {
  readonly id: string;
  readonly name: string;
  readonly group: string;
  /** All that it takes to name it under its group's heading. */
  readonly shortName?: string;
}

export interface Disc extends Shape {
  readonly list: DiscList;
  readonly index: number;
  readonly position: Vec;
  readonly radius: number;
  /** Only bodies have the fields from here on. */
  readonly angle?: number;
  readonly vertices?: Ring;
  readonly isVehicle?: boolean;
  readonly color?: string;
}

export interface Wall extends Shape {
  readonly points: Ring;
}

export interface Link extends Shape {
  readonly list: LinkList;
  /** The ids of its bodies. A loose tether has no `b`. */
  readonly a: string;
  readonly b?: string;
}

export interface Plan {
  readonly size: Vec;
  /** From the bottom to the top. */
  readonly discs: readonly Disc[];
  /** The boundary, then the holes. */
  readonly walls: readonly Wall[];
  readonly links: readonly Link[];
  readonly centreLine?: Ring;
  /** Where walls cross. */
  readonly faultyPlaces: readonly Vec[];
}

export const idOf = (list: string, index: number): string => `${list}[${index}]`;

/** The id of the shape or point that a path lies in. */
export function idAt(path: string): string {
  return /^(holes\[\d+\]|boundary)(\[\d+\])?|^\w+\[\d+\]/.exec(path)?.[0] ?? path;
}

/** Like `idAt`, but a point of a wall counts as that wall. */
export const shapeIdOf = (path: string): string => /^boundary|^\w+\[\d+\]/.exec(path)?.[0] ?? path;

const readings = new WeakMap<Json, Layout>();

/** With defaults filled in and types resolved. Sources are never changed, so each is read once. */
export function layoutOf(source: Json): Layout {
  const layout = readings.get(source) ?? compileLayout(source, new Findings());
  readings.set(source, layout);
  return layout;
}

const isArena = (source: Json): boolean => (source.kind ?? "arena") === "arena";

/** Whether its size and its lists are valid enough to draw and to edit by hand. */
export function hasPlan(source: Json): boolean {
  if (!isArena(source)) return false;
  const { scene } = layoutOf(source);
  const isValid = (list: List): boolean => {
    const items = source[list] ?? [];
    if (!Array.isArray(items) || items.length !== scene[list].length) return false;
    return items.every(list === "holes" ? Array.isArray : isRecord);
  };
  return isPoint(scene.size) && LISTS.every(isValid);
}

const isPoint = ([x, y]: Vec): boolean => Number.isFinite(x + y);

function named<L extends List>(list: L, index: number) {
  const shortName = String(index + 1);
  const name = `${NOUNS[list]} ${shortName}`;
  return { id: idOf(list, index), name, shortName, group: GROUPS[list], list, index };
}

function discsOf({ scene, resolved, bodies }: Layout): Disc[] {
  const counts = new Map<string, number>();
  const bodyDiscs = resolved.map((body, index): Disc => {
    const { agent_type: type, controlled, cargo } = body;
    const role = controlled ? "Vehicle" : cargo ? "Rock" : "Body";
    const noun = type ? (scene.agent_types[type]?.label ?? type) : role;
    counts.set(noun, (counts.get(noun) ?? 0) + 1);
    return {
      ...named("bodies", index),
      name: `${noun} ${counts.get(noun)}`,
      shortName: type ? undefined : String(counts.get(noun)),
      group: controlled ? GROUPS.vehicles : cargo ? GROUPS.rocks : GROUPS.bodies,
      position: body.position,
      radius: bodies[index].radius,
      angle: body.angle || 0,
      vertices: body.vertices?.length ? body.vertices : undefined,
      isVehicle: controlled,
      color: body.visual?.color,
    };
  });
  return [
    ...scene.gravity.map(({ position, softening }, index) => ({
      ...named("gravity", index),
      position,
      radius: softening,
    })),
    ...ZONE_LISTS.flatMap((list) =>
      scene[list].map((zone, index) => ({ ...named(list, index), ...zone })),
    ),
    ...bodyDiscs,
  ]
    .filter(({ position }) => isPoint(position))
    .map((disc) => ({ ...disc, radius: disc.radius || 0.5 }));
}

export function planOf(source: Json): Plan {
  const layout = layoutOf(source);
  const { scene } = layout;
  const walls = [
    {
      id: "boundary",
      name: "Boundary",
      group: GROUPS.boundary,
      points: scene.boundary ?? rectangle([0, 0], scene.size),
    },
    ...scene.holes.map((points, index) => ({ ...named("holes", index), points })),
  ];
  return {
    size: scene.size,
    discs: discsOf(layout),
    walls: walls
      .filter(({ points }) => points.length > 0 && points.every(isPoint))
      .map((wall) => ({ ...wall, points: openRing(wall.points) })),
    links: LINK_LISTS.flatMap((list) =>
      scene[list].map(({ a, b }, index) => ({
        ...named(list, index),
        a: idOf("bodies", a),
        b: b >= 0 ? idOf("bodies", b) : undefined,
      })),
    ),
    faultyPlaces: layout.faultyPlaces,
    centreLine: scene.environment.kind === "circuit" ? scene.environment.centerline : undefined,
  };
}

export const shapesOf = ({ discs, links, walls }: Plan): Shape[] => [...discs, ...links, ...walls];

/** The indices in `list` that are among `ids`, in order. */
export function indicesIn(source: Json, list: List, ids: ReadonlySet<string>): number[] {
  return [...listAt(source, list).keys()].filter((index) => ids.has(idOf(list, index)));
}

/** The places of the chosen discs and wall points. */
export function pointsOf({ discs, walls }: Plan, ids: ReadonlySet<string>): Vec[] {
  return [
    ...discs.filter(({ id }) => ids.has(id)).map(({ position }) => position),
    ...walls.flatMap(({ id, points }) =>
      points.filter((_, index) => ids.has(id) || ids.has(idOf(id, index))),
    ),
  ];
}

/** A lone zone or point looks the same however it is turned. */
export function canTurn(plan: Plan, ids: ReadonlySet<string>): boolean {
  const hasBody = plan.discs.some(({ id, list }) => list === "bodies" && ids.has(id));
  return hasBody || pointsOf(plan, ids).length > 1;
}
