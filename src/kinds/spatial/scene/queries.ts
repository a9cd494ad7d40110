/** The commands that only ask. Their answers name things as the scene does. */
import * as z from "zod";
import { flagField, numberField, wholeField } from "../../../core/fields.js";
import { directionField, MAX_COORDINATE, rotationField, vectorField } from "../fields.js";
import { UNTURNED } from "../vector.js";
import { BODY_TYPES } from "../world/body-schema.js";
import type { Body, Collider, Handle } from "../world/handles.js";
import { layersField } from "../world/layers.js";
import type { QueryFilter } from "../world/queries.js";
import { shapeSchema } from "../world/shapes.js";
import type { World } from "../world/world.js";
import { command } from "./component.js";
import type { Names } from "./names.js";

const point = (title: string) => vectorField({ title, description: "In the world.", unit: "m" });

const filterSchema = z.object({
  layers: layersField({
    title: "Layers",
    description: "Only colliders in one of these.",
  }).optional(),
  exclude: z
    .array(z.string())
    .max(256)
    .meta({ title: "Exclude", description: "Names of things to leave out." })
    .default([]),
  sensors: flagField({ title: "Sensors", description: "Whether they count." }).default(false),
  only: z
    .enum(BODY_TYPES)
    .meta({ title: "Only", description: "Only bodies of this type." })
    .optional(),
});
const filter = filterSchema
  .meta({ title: "Filter", description: "What the query sees." })
  .prefault({});

const way = {
  direction: directionField({ title: "Direction", description: "Its length does not matter." }),
  max_distance: numberField(0, MAX_COORDINATE, {
    title: "Reach",
    description: "How far to look.",
    unit: "m",
  }).optional(),
  filter,
};
const placedShape = {
  shape: shapeSchema,
  position: point("Position"),
  rotation: rotationField({ title: "Rotation", description: "Of the shape." }).default(UNTURNED),
};

function filterOf(written: z.output<typeof filterSchema>, names: Names): QueryFilter {
  const exclude = written.exclude.map((name, index) =>
    names.find(undefined, name, "filter", "exclude", index),
  );
  return { ...written, exclude };
}

/** `object` is the entry of the scene, `body` its part, and `collider` counts within that body. */
function identify(collider: Collider, names: Names, world: World) {
  const body = world.colliders.body(collider);
  return {
    object: names.nameOf(world.bodies.owner(body) ?? body),
    body: names.nameOf(body),
    collider: world.bodies.colliders(body).indexOf(collider),
  };
}

function named(hit: { collider: Collider; body: Body } | undefined, names: Names, world: World) {
  return hit ? { ...hit, ...identify(hit.collider, names, world) } : null;
}

/** Which keys of an event hold handles. */
const HANDLE_KEYS = ["bodies", "body", "destructible", "joint", "owner", "vehicle"];

export const QUERIES = [
  command(
    "raycast",
    "The nearest hit of a ray, or null.",
    { origin: point("Origin"), ...way },
    (entry, names, world) => {
      const { origin, direction, max_distance } = entry;
      return named(
        world.queries.raycast(origin, direction, max_distance, filterOf(entry.filter, names)),
        names,
        world,
      );
    },
  ),
  command(
    "raycast_all",
    "Every hit of a ray, nearest first.",
    { origin: point("Origin"), ...way },
    (entry, names, world) => {
      const { origin, direction, max_distance } = entry;
      const hits = world.queries.raycastAll(
        origin,
        direction,
        max_distance,
        filterOf(entry.filter, names),
      );
      return hits.map((hit) => named(hit, names, world));
    },
  ),
  command(
    "shape_cast",
    "The first hit of a moving shape, or null.",
    { ...placedShape, ...way },
    (entry, names, world) => {
      const { shape, direction, max_distance } = entry;
      return named(
        world.queries.shapeCast(
          shape,
          entry,
          direction,
          max_distance,
          filterOf(entry.filter, names),
        ),
        names,
        world,
      );
    },
  ),
  command("overlap", "What a shape overlaps.", { ...placedShape, filter }, (entry, names, world) =>
    world.queries
      .overlap(entry.shape, entry, filterOf(entry.filter, names))
      .map((collider) => identify(collider, names, world)),
  ),
  command(
    "closest",
    "The nearest point on any collider, or null.",
    { point: point("Point"), filter },
    (entry, names, world) =>
      named(world.queries.closestPoint(entry.point, filterOf(entry.filter, names)), names, world),
  ),
  command(
    "point_overlap",
    "What contains a point.",
    { point: point("Point"), filter },
    (entry, names, world) =>
      world.queries
        .pointOverlap(entry.point, filterOf(entry.filter, names))
        .map((collider) => identify(collider, names, world)),
  ),
  command(
    "events",
    "The latest events, up to 256, oldest first.",
    {
      after: wholeField(0, 1e15, {
        title: "After",
        description: "Only those of later frames.",
      }).optional(),
    },
    ({ after = -1 }, names, world) => {
      const nameAll = (value: Handle | Handle[]) =>
        Array.isArray(value) ? value.map((one) => names.nameOf(one)) : names.nameOf(value);
      const entriesOf = (event: object) =>
        Object.entries(event)
          .filter(([key]) => key !== "colliders")
          .map(([key, value]) => [key, HANDLE_KEYS.includes(key) ? nameAll(value) : value]);
      return world.core.events
        .filter(({ frame }) => frame > after)
        .map((event) => Object.fromEntries(entriesOf(event)));
    },
  ),
];
