/** The commands that only ask. Their answers name things as the scene does. */
import * as z from "zod";
import { flagField, numberField, wholeField } from "../../../core/fields.js";
import { directionField, MAX_COORDINATE, rotationField, vectorField } from "../fields.js";
import { UNTURNED } from "../vector.js";
import { BODY_TYPES } from "../world/body-schema.js";
import type { Collider, Handle } from "../world/handles.js";
import { layersField } from "../world/layers.js";
import type { Queries, QueryFilter } from "../world/queries.js";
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
};
const ray = { origin: point("Origin"), ...way };
const spot = { point: point("Point") };
const placedShape = {
  shape: shapeSchema,
  position: point("Position"),
  rotation: rotationField({ title: "Rotation", description: "Of the shape." }).default(UNTURNED),
};

/** `object` is the entry of the scene, `body` its part, and `collider` counts within that body. */
function identify(collider: Collider, names: Names, world: World) {
  const body = world.colliders.body(collider);
  return {
    object: names.nameOf(world.bodies.owner(body) ?? body),
    body: names.nameOf(body),
    collider: world.bodies.colliders(body).indexOf(collider),
  };
}

type Found = Collider | { readonly collider: Collider } | undefined;

/** Declares a query. It takes a filter, and whatever it finds is told by name. */
function query<Shape extends z.ZodRawShape>(
  type: string,
  description: string,
  fields: Shape,
  ask: (
    queries: Queries,
    entry: z.output<z.ZodObject<Shape>>,
    filter: QueryFilter,
  ) => Found | Found[],
) {
  return command<z.ZodRawShape>(type, description, { ...fields, filter }, (entry, names, world) => {
    const written = entry.filter as z.output<typeof filterSchema>;
    const exclude = written.exclude.map((name, index) =>
      names.find(undefined, name, "filter", "exclude", index),
    );
    const named = (one: Found) => {
      if (typeof one === "number") return identify(one, names, world);
      return one ? { ...one, ...identify(one.collider, names, world) } : null;
    };
    const found = ask(world.queries, entry as z.output<z.ZodObject<Shape>>, {
      ...written,
      exclude,
    });
    return Array.isArray(found) ? found.map(named) : named(found);
  });
}

/** Which keys of an event hold handles. */
const HANDLE_KEYS = ["bodies", "body", "destructible", "joint", "owner", "vehicle"];

export const QUERIES = [
  query("raycast", "The nearest hit of a ray, or null.", ray, (queries, entry, filter) =>
    queries.raycast(entry.origin, entry.direction, entry.max_distance, filter),
  ),
  query("raycast_all", "Every hit of a ray, nearest first.", ray, (queries, entry, filter) =>
    queries.raycastAll(entry.origin, entry.direction, entry.max_distance, filter),
  ),
  query(
    "shape_cast",
    "The first hit of a moving shape, or null.",
    { ...placedShape, ...way },
    (queries, entry, filter) =>
      queries.shapeCast(entry.shape, entry, entry.direction, entry.max_distance, filter),
  ),
  query("overlap", "What a shape overlaps.", placedShape, (queries, entry, filter) =>
    queries.overlap(entry.shape, entry, filter),
  ),
  query("closest", "The nearest point on any collider, or null.", spot, (queries, entry, filter) =>
    queries.closestPoint(entry.point, filter),
  ),
  query("point_overlap", "What contains a point.", spot, (queries, entry, filter) =>
    queries.pointOverlap(entry.point, filter),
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
