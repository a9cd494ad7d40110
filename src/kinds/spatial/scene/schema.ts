/** The JSON of a 3D scene: the one source of its validation and reference tables. */
import * as z from "zod";
import { factorsField } from "../../../core/factors.js";
import { type About, flagField, numberField, section, textField } from "../../../core/fields.js";
import { sceneFields } from "../../../core/scene-fields.js";
import { vectorField } from "../fields.js";
import { ZERO } from "../vector.js";
import { physicsSchema } from "../world/settings.js";
import { command, nameField } from "./component.js";
import { type COMPONENTS, type ComponentKey, componentList } from "./components/index.js";
import { conditionSchema, GENERAL_MEASURES } from "./conditions.js";
import { QUERIES } from "./queries.js";

const MAX_ENTRIES = 256;
export const MAX_SLOTS = 8;

const components = componentList.map(([, component]) => component);
const slot = textField({ title: "Slot", description: "Any name." })
  .min(1)
  .max(64)
  .default("default");
// The batch runs these two itself, as they act on more than the world.
const SLOT_COMMANDS = [
  command(
    "snapshot.take",
    `Keeps the world in one of up to ${MAX_SLOTS} slots, which fork with it.`,
    { slot },
    () => {},
  ),
  command("snapshot.restore", "Goes back to what a slot holds.", { slot }, () => {}),
];

export const ACTIONS = components.flatMap(({ actions = [] }) => actions);
export const MEASURES = [
  ...components.flatMap(({ measures = [] }) => measures),
  ...GENERAL_MEASURES,
];
export const COMMANDS = [
  ...QUERIES,
  ...components.flatMap(({ commands = [] }) => commands),
  ...SLOT_COMMANDS,
];

function oneOf<Output>(
  key: string,
  variants: readonly { schema: z.ZodObject }[],
  extra: z.ZodRawShape = {},
) {
  const options = variants.map(({ schema }) => schema.extend(extra).meta({ ...schema.meta() }));
  return z.discriminatedUnion(key, options as [z.ZodObject]) as z.ZodType as z.ZodType<Output>;
}

function listOf<Item extends z.ZodType>(item: Item, about: About, limit = MAX_ENTRIES) {
  return z.array(item).max(limit).meta(about).default([]);
}

export const commandSchema = oneOf<{ type: string; slot?: string }>("type", COMMANDS);
/** With the two that every batch runs itself, so that the error for an unknown type lists them too. */
export const commandTypeSchema = z.looseObject({
  type: z.enum(["push", "noise", ...COMMANDS.map(({ tag }) => tag)]),
});

const agent = z.object({
  body: nameField("Body", "Its path is drawn for each future, and its contacts are counted."),
  actions: listOf(
    oneOf<{ kind: string; name?: string }>("kind", ACTIONS, {
      name: nameField("Name", "For its channel, or in front of the names of several.").optional(),
    }),
    { title: "Actions", description: "Its channels, in order." },
  ),
});

const reward = z.object({
  measure: nameField("Measure"),
  weight: numberField(-1e6, 1e6, {
    title: "Weight",
    description: "A negative one makes it a cost.",
  }).default(1),
  per: z
    .enum(["second", "change"])
    .meta({ title: "Per", description: "Pays weight × value each second, or weight × its change." })
    .default("second"),
});

const spread = (title: string, unit: string, how = "along") =>
  vectorField(
    { title, description: `The most that is added or taken ${how} each axis.`, unit },
    1e4,
  ).default(ZERO);

const jitter = z.object({
  names: z
    .array(z.string())
    .min(1)
    .max(MAX_ENTRIES)
    .meta({ title: "Names", description: "Of things that move as one." }),
  position: spread("Position", "m"),
  velocity: spread("Velocity", "m/s"),
  rotation: spread("Rotation", "rad", "about"),
  angular_velocity: spread("Angular velocity", "rad/s", "about"),
});

const factors = factorsField({
  mass: "Of every body, character, vehicle, rope, ragdoll, destructible and cloth. It divides a character's accelerations and jump speed.",
  friction: "Of every collider and cloth, and the grip of tyres.",
  thrust:
    "Of what agents drive: forces, torques, motors, engines, and a character's accelerations, jump speed and push.",
  damping: "Of bodies, cloth and the position motors that no agent drives, and a vehicle's drag.",
  gravity: "Of the world.",
});

const camera = section("Camera", "The first view. If omitted, it takes in all that moves.", {
  position: vectorField({ title: "Position", description: "Of the eye.", unit: "m" }),
  target: vectorField({ title: "Target", description: "What it looks at.", unit: "m" }).default(
    ZERO,
  ),
  follow: flagField({
    title: "Follow",
    description: "It starts close to the first agent, and follows it.",
  }).default(false),
});

type Lists = {
  [Key in ComponentKey]: z.ZodDefault<z.ZodArray<(typeof COMPONENTS)[Key]["schema"]>>;
};

const lists = Object.fromEntries(
  componentList.map(([key, { schema, about, limit }]) => [key, listOf(schema, about, limit)]),
) as Lists;

export const spatialSchema = z
  .object({
    ...sceneFields("spatial"),
    kind: z
      .literal("spatial")
      .meta({ title: "Kind", description: "The physics behind the scene." }),
    physics: physicsSchema
      .meta({ title: "Physics", description: "The settings of the world." })
      .prefault({}),
    factors,
    ...lists,
    agents: listOf(agent, { title: "Agents", description: "What a planner or a person controls." }),
    measures: listOf(
      oneOf<{ kind: string; name: string }>("kind", MEASURES, {
        name: nameField("Name", "Also its name as a metric."),
      }),
      {
        title: "Measures",
        description: "Named numbers, read from the world after each frame.",
      },
    ),
    rewards: z
      .record(z.string(), reward)
      .meta({
        title: "Rewards",
        description: "The reward terms, by name.",
        maxProperties: MAX_ENTRIES,
      })
      .default({}),
    observations: z
      .array(z.string())
      .max(MAX_ENTRIES)
      .meta({
        title: "Observations",
        description: "The measures that `sensors` holds. If omitted: all.",
      })
      .optional(),
    endings: listOf(conditionSchema, {
      title: "Endings",
      description: "The world ends when any of these holds.",
    }),
    start_jitter: listOf(jitter, {
      title: "Start jitter",
      description: "How the seed varies the start.",
    }),
    camera: camera.optional(),
  })
  .meta({ title: "Worldfork spatial scene" });

export type WrittenScene = z.output<typeof spatialSchema>;
