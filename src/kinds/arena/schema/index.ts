/** The JSON of an arena scene: the one source of its validation, forms and reference tables. */
import * as z from "zod";
import { factorsField } from "../../../core/factors.js";
import { flagField, numberField, section, textField, wholeField } from "../../../core/fields.js";
import { sceneFields } from "../../../core/scene-fields.js";
import { agentType, body, tether } from "./body.js";
import { circuit, environment } from "./looks.js";
import { rewards } from "./rewards.js";
import {
  listField,
  MAX_BODIES,
  MAX_RING_POINTS,
  MAX_WALL_POINTS,
  ringField,
  vecField,
  zone,
} from "./shapes.js";

export const MAX_AGENT_TYPES = 256;

const physics = section("Physics", "Time steps, and what ends a world.", {
  dt: numberField(1e-4, 0.1, {
    title: "Frame",
    description: "The time step.",
    unit: "s",
  }).default(1 / 60),
  substeps: wholeField(1, 32, {
    title: "Substeps",
    description: "Integration steps per frame.",
  }).default(4),
  solver_iterations: wholeField(1, 32, {
    title: "Solver passes",
    description: "The most passes over the contacts in a substep.",
  }).default(8),
  lethal_walls: flagField({
    title: "Lethal walls",
    description: "The world ends when a vehicle touches a wall.",
  }).default(false),
  lethal_bodies: flagField({
    title: "Lethal bodies",
    description: "The world ends when a vehicle touches any body, even its own hook.",
  }).default(false),
});

const well = z.object({
  position: vecField({
    title: "Position",
    description: "Anywhere, even inside a wall.",
    unit: "m",
  }).default([0, 0]),
  strength: numberField(-1e5, 1e5, {
    title: "Strength",
    description: "A negative one repels.",
    unit: "m³/s²",
  }).default(10),
  softening: numberField(0.01, 1000, {
    title: "Softening",
    description: "Within about this distance, the pull fades.",
    unit: "m",
  }).default(2),
});

const cargo = section("Tanks", "If present, vehicles fill tanks and unload them at a refinery.", {
  capacity: wholeField(1, 1e4, {
    title: "Capacity",
    description: "Pickups that fill a tank.",
  }).default(5),
  unload_seconds: numberField(0.01, 1e4, {
    title: "Unloading time",
    description: "The time to empty a full tank.",
    unit: "s",
  }).default(2),
  full_reward: numberField(0, 1e4, {
    title: "Full tank",
    description:
      "Reward per tank filled. If omitted: the `pickup` weight (0 in `tandem`). Off in `harvest`.",
  }).optional(),
});

const formationPair = z.object({
  a: wholeField(0, MAX_BODIES - 1, {
    title: "First",
    description: "A vehicle's index in `bodies`.",
  }),
  b: wholeField(0, MAX_BODIES - 1, { title: "Second", description: "Another vehicle's index." }),
  distance: numberField(0.1, 1000, {
    title: "Distance",
    description: "The distance that these two should keep.",
    unit: "m",
  }),
});

const sensors = section("Sensors", "What each vehicle perceives, for a learning agent.", {
  rays: wholeField(0, 64, {
    title: "Wall rays",
    description: "Spread evenly around each vehicle.",
  }).default(8),
  range: numberField(0.1, 1e4, {
    title: "Ray range",
    description: "How far a ray reaches.",
    unit: "m",
  }).default(20),
  gates: wholeField(0, 8, {
    title: "Gates",
    description: "How many of its next gates a vehicle sees.",
  }).default(2),
  pickups: wholeField(0, 16, {
    title: "Pickups",
    description: "How many of the nearest pickups it sees.",
  }).default(3),
});

export const startJitter = z
  .object({
    position: numberField(0, 1000, {
      title: "Position",
      description: "The most that a start moves.",
      unit: "m",
    }).default(0.5),
    angle: numberField(0, Math.PI, {
      title: "Angle",
      description: "The most that a start turns.",
      unit: "rad",
    }).default(0.2),
  })
  .meta({
    title: "Start jitter",
    description: "If present, the seed shifts each vehicle's start.",
  });

const rockOptions = z
  .object({
    scale: numberField(0.1, 2, {
      title: "Rock size",
      description: "The factor already applied to their shapes.",
    }).default(1),
    weight: numberField(0.01, 10, {
      title: "Rock weight",
      description: "The factor already applied to their masses.",
    }).default(1),
  })
  .meta({
    title: "Rock options",
    description: "A record of past adjustments, which the physics ignores.",
  });

export const arenaSchema = z
  .object({
    ...sceneFields("arena"),
    task: textField({
      title: "Task",
      description:
        "`harvest` and `tandem` change the rules, and `forage` the labels. Any other text is a plain task.",
    }).default("navigation"),
    size: vecField(
      { title: "Size", description: "The world spans from [0, 0] to here.", unit: "m" },
      4096,
      4,
    ).default([64, 44]),
    boundary: ringField(MAX_RING_POINTS, {
      title: "Boundary",
      description: "The outer wall. If omitted: the whole rectangle.",
      unit: "m",
    }).optional(),
    holes: listField(
      ringField(MAX_RING_POINTS),
      { title: "Holes", description: "Solid islands, each a ring like the boundary." },
      Math.floor(MAX_WALL_POINTS / 3),
    ),
    bodies: z
      .array(body)
      .min(1)
      .max(MAX_BODIES)
      .meta({ title: "Bodies", description: "All that moves. Hooks count towards the limit." }),
    agent_types: z
      .record(z.string(), agentType)
      .meta({
        title: "Agent types",
        description: "Named defaults for bodies.",
        maxProperties: MAX_AGENT_TYPES,
      })
      .default({}),
    tethers: listField(tether, { title: "Tethers", description: "Springs between bodies." }),
    gravity: listField(well, { title: "Wells", description: "Points that attract every body." }),
    gates: listField(zone, {
      title: "Gates",
      description: "Checkpoints, to be passed in order, round and round.",
    }),
    pickups: listField(zone, {
      title: "Pickups",
      description: "Taken by a touch; each returns at a random place.",
    }),
    bases: listField(zone, { title: "Bases", description: "Where rocks are delivered." }),
    refineries: listField(zone, {
      title: "Refineries",
      description: "Where full tanks are unloaded.",
    }),
    physics: physics.prefault({}),
    factors: factorsField({
      mass: "Of every body and hook, with its inertia.",
      friction: "Of every body, and the grip of karts.",
      thrust: "Every force, torque and brake of the built-in actuators.",
      damping: "The drag and angular drag of every body.",
      gravity: "Downward gravity, and the strength of wells.",
    }),
    rewards: rewards.prefault({}),
    cargo: cargo.optional(),
    respawn_seconds: numberField(0, 1e4, {
      title: "Pickup delay",
      description: "The time until a taken pickup returns.",
      unit: "s",
    }).default(4),
    keep_delivered_rocks: flagField({
      title: "Keep delivered rocks",
      description:
        "A rock counts within half a base's radius, stays, and can be hooked again once outside.",
    }).default(false),
    hook_mass: numberField(0.01, 100, {
      title: "Hook mass",
      description: "Of each hook in `harvest`.",
      unit: "kg",
    }).default(0.25),
    legacy_hook_layout: flagField({
      title: "No hooks",
      description: "In `harvest`, leaves tethers as written; progress then pays nothing.",
    }).default(false),
    formation_distance: numberField(0.1, 1000, {
      title: "Formation distance",
      description: "The distance that vehicles should keep in `tandem`.",
      unit: "m",
    }).default(3),
    formation_pairs: listField(
      formationPair,
      { title: "Formation pairs", description: "Other distances for single pairs. Not `null`." },
      65_536,
    ).meta({ rejectsNull: true }),
    sensors: sensors.prefault({}),
    start_jitter: startJitter.optional(),
    rock_options: rockOptions.prefault({}),
    environment: environment.prefault({}),
    circuit: circuit.optional(),
  })
  .meta({ title: "Worldfork arena scene" });

/** A checked scene with its defaults, before inheritance. After an error, faulty numbers are NaN. */
export type WrittenScene = z.output<typeof arenaSchema>;
