/** The JSON of a robot scene: the one source of its validation and reference tables. */
import * as z from "zod";
import { type About, textField, wholeField } from "../../core/fields.js";
import { sceneFields } from "../../core/scene-fields.js";
import { modelFields } from "./model/schema.js";

const MAX_ENTRIES = 256;
const MAX_EXPRESSION = 2000;
/** Of any number that a scene or a command gives. */
export const MAX_NUMBER = 1e6;

const number = z.number().min(-MAX_NUMBER).max(MAX_NUMBER);
const amount = z.number().min(0).max(MAX_NUMBER);
export const positionSchema = z.tuple([number, number, number]);
export const quaternionSchema = z
  .tuple([number, number, number, number])
  .refine((parts) => parts.some((part) => Math.abs(part) > 1e-6), "a quaternion cannot be zero");
export const parameterValue = number;

const expression = (about: About) => textField(about).min(1).max(MAX_EXPRESSION);

const listOf = <Item extends z.ZodType>(item: Item, about: About) =>
  z.array(item).max(MAX_ENTRIES).meta(about);

const byName = <Item extends z.ZodType>(item: Item, about: About) =>
  z
    .record(z.string(), item)
    .meta({ ...about, maxProperties: MAX_ENTRIES })
    .default({});

const measure = z.object({
  name: textField({
    title: "Name",
    description: "For later expressions, and as a metric if the value is one number.",
  })
    .min(1)
    .max(64),
  value: expression({ title: "Value", description: "An expression." }),
});

const reward = z
  .object({
    measure: textField({ title: "Measure", description: "The name of a measure." }).optional(),
    value: expression({
      title: "Value",
      description: "An expression, in place of a measure.",
    }).optional(),
    weight: number
      .meta({ title: "Weight", description: "A negative one makes it a cost." })
      .default(1),
    per: z
      .enum(["second", "change", "end"])
      .meta({
        title: "Per",
        description:
          "Pays weight × value each second, weight × its change, or weight × value once, when the task ends the world.",
      })
      .default("second"),
  })
  .refine(
    ({ measure, value }) => (measure === undefined) !== (value === undefined),
    "expected either `measure` or `value`",
  );

const target = z.object({
  position: positionSchema
    .meta({
      title: "Position",
      description: "Where it starts. For a mocap body, by default its own.",
      unit: "m",
    })
    .optional(),
  quaternion: quaternionSchema
    .meta({ title: "Quaternion", description: "Its orientation, as w, x, y, z." })
    .optional(),
  jitter: z
    .tuple([amount, amount, amount])
    .meta({
      title: "Jitter",
      description: "The most that the seed adds or takes along each axis.",
      unit: "m",
    })
    .default([0, 0, 0]),
});

const parameter = z.object({
  value: number.meta({ title: "Value", description: "What it starts at." }),
  min: number
    .meta({ title: "Minimum", description: "Of a command, and of its slider." })
    .optional(),
  max: number.meta({ title: "Maximum", description: "Likewise." }).optional(),
});

const spread = (title: string, unit: string) =>
  z
    .union([amount, z.array(amount).min(1).max(6)])
    .meta({
      title,
      description:
        "The most that is added or taken: one number, or one for each degree of freedom of a joint.",
      unit,
    })
    .default(0);

const jitter = z.object({
  joints: listOf(z.string(), {
    title: "Joints",
    description: "If omitted: all but the free ones.",
  }).optional(),
  position: spread("Position", "m or rad"),
  velocity: spread("Velocity", "m/s or rad/s"),
});

export const robotSchema = z
  .object({
    ...sceneFields("robot"),
    kind: z.literal("robot").meta({ title: "Kind", description: "The physics behind the scene." }),
    name: textField({
      title: "Name",
      description: "The scene's title. If omitted: the model's.",
    }).optional(),
    ...modelFields,
    engine: z
      .enum(["auto", "compiled", "mujoco"])
      .meta({
        title: "Engine",
        description:
          "What steps the model. `auto` takes `compiled` where that covers the whole scene.",
      })
      .default("auto"),
    substeps: wholeField(1, 1000, {
      title: "Substeps",
      description: "Time steps in a frame.",
    }).default(1),
    control_ranges: byName(
      z
        .tuple([number, number])
        .refine(([low, high]) => low <= high, "expected the lower bound first"),
      {
        title: "Control ranges",
        description: "Low and high, by actuator. The model's own `ctrlrange` can only be narrowed.",
      },
    ),
    keyframe: z
      .union([z.string(), z.int().min(0)])
      .meta({
        title: "Keyframe",
        description: "The name or index of the model's keyframe to start in.",
      })
      .optional(),
    pose: byName(z.union([number, z.array(number).max(7)]), {
      title: "Pose",
      description: "Start positions by joint, in place of the model's or the keyframe's.",
      unit: "m or rad",
    }),
    start_jitter: listOf(jitter, {
      title: "Start jitter",
      description: "How the seed varies the start. Joints stay within their limits.",
    }).default([]),
    targets: byName(z.union([target, positionSchema]), {
      title: "Targets",
      description: "Poses that can be moved in a running world, by name. A list is a position.",
    }),
    parameters: byName(z.union([parameter, number]), {
      title: "Parameters",
      description: "Numbers that can be changed in a running world, by name.",
    }),
    measures: listOf(measure, {
      title: "Measures",
      description: "Named values, read from the world at the end of each frame.",
    }).default([]),
    rewards: byName(reward, { title: "Rewards", description: "The reward terms, by name." }),
    terminal: expression({
      title: "Terminal",
      description: "The world ends once this is true.",
    }).optional(),
    observations: listOf(z.string().min(1).max(MAX_EXPRESSION), {
      title: "Observations",
      description:
        "The expressions that `sensors` holds. If omitted: the measures, then the model's sensors.",
    }).optional(),
    trace: expression({
      title: "Trace",
      description:
        "The point whose futures are drawn. If omitted: the first moving thing whose pose the task reads.",
    }).optional(),
  })
  .meta({ title: "Worldfork robot scene" });

export type WrittenScene = z.output<typeof robotSchema>;
