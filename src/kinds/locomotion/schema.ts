import * as z from "zod";
import { factorsField } from "../../core/factors.js";
import { numberField, section, wholeField } from "../../core/fields.js";
import { sceneFields } from "../../core/scene-fields.js";
import { bodySchema } from "./body-schema.js";
import { DRIVES } from "./spec.js";

const MAX_STAGES = 8;

const penalty = (title: string, description: string) =>
  numberField(0, 1e4, { title, description }).default(0);

const shaping = z
  .object({
    fall: penalty("Fall", "Per fall."),
    pitch: penalty(
      "Pitch",
      "Per tick, times the square of the pitch less `easy_pitch`, in radians.",
    ),
    height: penalty("Height", "Per tick, times the square of the metres below `easy_height`."),
    balance: penalty(
      "Balance",
      "Per tick, times the square of the metres from the torso's x to that of the feet's middle.",
    ),
    speed: penalty("Speed", "Per tick, times the square of the speed above `easy_speed`."),
    easy_pitch: numberField(-90, 90, {
      title: "Easy pitch",
      description: "The pitch that costs nothing. Below 0 leans forward.",
      unit: "°",
    }).default(0),
    easy_height: numberField(0, 2, {
      title: "Easy height",
      description: "The lowest height that costs nothing, as a share of the standing height.",
    }).default(1),
    easy_speed: numberField(0, 12, {
      title: "Easy speed",
      description: "The highest speed that costs nothing.",
      unit: "m/s",
    }).default(0),
  })
  .meta({
    title: "Shaping",
    description: "Penalties that guide a planner. They count in the reward, never in the return.",
  });

export const locomotionSchema = section("Locomotion scene", "Jointed bodies on a flat track.", {
  ...sceneFields("locomotion"),
  drive: z
    .literal(DRIVES)
    .meta({
      title: "Drive",
      description: "What an action is: an order, joint angles or torques.",
    })
    .default("targets"),
  stages: z.array(z.string().min(1)).min(1).max(MAX_STAGES).meta({
    title: "Stages",
    description: "The body of each stage: `hopper`, `cheetah`, `walker` or a key of `bodies`.",
  }),
  bodies: z
    .record(z.string(), bodySchema)
    .meta({
      title: "Bodies",
      description: "The scene's own bodies, by name. They hide built-in ones.",
      maxProperties: MAX_STAGES,
    })
    .default({}),
  stage_ticks: wholeField(1, 7200, {
    title: "Stage length",
    description: "Ticks of 1/24 s.",
  }).default(468),
  hold_ticks: wholeField(0, 36, {
    title: "Hold",
    description: "Unscored ticks under the brake after each stage.",
  }).default(36),
  start_offset: numberField(0, 0.5, {
    title: "Start offset",
    description: "The seed starts each joint within this of 0.",
    unit: "rad",
  }).default(0.05),
  par: numberField(-1e4, 1e4, { title: "Par", description: "The return that wins." }).default(0),
  shaping: shaping.prefault({}),
  factors: factorsField({
    mass: "Of every link, with its inertia.",
    friction: "Against the ground, where it is 0.9.",
    thrust: "The most torque of every joint, and the gains of its servo.",
  }),
});

export type WrittenScene = z.output<typeof locomotionSchema>;
