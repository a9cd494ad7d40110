import * as z from "zod";
import { flagField, numberField, wholeField } from "../../../core/fields.js";
import { vectorField } from "../fields.js";
import type { Vec3 } from "../vector.js";
import { layerNamesField } from "./layers.js";

/** Along each axis, m/s². */
export const MAX_GRAVITY = 1e4;

/** Substeps per step, and passes over all joints and contacts in each. */
const QUALITIES = {
  fast: { substeps: 4, passes: 1 },
  default: { substeps: 8, passes: 2 },
  precise: { substeps: 16, passes: 4 },
};

export const physicsSchema = z.object({
  dt: numberField(1e-4, 0.1, {
    title: "Step",
    description: "The fixed time step.",
    unit: "s",
  }).default(1 / 60),
  gravity: vectorField(
    { title: "Gravity", description: "Y is up.", unit: "m/s²" },
    MAX_GRAVITY,
  ).default([0, -9.81, 0]),
  quality: z
    .enum(["fast", "default", "precise"])
    .meta({
      title: "Quality",
      description: "4, 8 or 16 solver iterations. More hold joints tighter under load.",
    })
    .default("default"),
  solver_iterations: wholeField(1, 128, {
    title: "Solver iterations",
    description: "Substeps per step, in place of those of `quality`.",
  }).optional(),
  sleeping: flagField({
    title: "Sleeping",
    description: "Bodies at rest cost nothing until something wakes them.",
  }).default(true),
  layers: layerNamesField,
});

export const worldSchema = physicsSchema.extend({
  seed: wholeField(0, 0xffffffff, {
    title: "Seed",
    description: "The seed of `world.random`.",
  }).default(7),
  max_steps: wholeField(1, 1000, {
    title: "Steps per advance",
    description: "The most that one `advance` runs. It drops the time beyond.",
  }).default(8),
  max_events: wholeField(1, 1e6, {
    title: "Event queue",
    description: "The most events that wait to be drained. Older ones are dropped.",
  }).default(65_536),
});

export type WorldOptions = z.input<typeof worldSchema>;

/** What never changes in a world. A snapshot carries it along. */
export interface Settings {
  readonly dt: number;
  readonly gravity: Vec3;
  readonly substeps: number;
  readonly passes: number;
  readonly sleeping: boolean;
  readonly layers: readonly string[];
  readonly maxSteps: number;
  readonly maxEvents: number;
}

export function settingsOf(options: z.output<typeof worldSchema>): Settings {
  const { dt, gravity, sleeping, layers } = options;
  const { substeps, passes } = QUALITIES[options.quality];
  return {
    dt,
    gravity,
    substeps: options.solver_iterations ?? substeps,
    passes,
    sleeping,
    layers,
    maxSteps: options.max_steps,
    maxEvents: options.max_events,
  };
}
