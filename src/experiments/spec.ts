/** The file that describes an experiment. */
import * as z from "zod";
import { MAX_SEED } from "../core/arguments.js";
import { flagField, numberField, schemaLinkField, textField, wholeField } from "../core/fields.js";
import { goalSchema } from "../core/scene-fields.js";
import { type Findings, isRecord, validate } from "../core/validate.js";

export const MAX_TRIALS = 100_000;
export const MAX_VARIANTS = 1024;
export const MAX_SCENES = 256;
export const MAX_TRIAL_FRAMES = 10_000_000;
/** Among the scenes, it stands for every preset. */
export const ALL_PRESETS = "all";

const seed = wholeField(0, MAX_SEED, { title: "Seed", description: "Of a world and its planner." });

const seedList = z.array(seed).min(1).max(MAX_TRIALS);

const seedRange = z.object({
  from: seed.default(1),
  count: wholeField(1, MAX_TRIALS, { title: "Count", description: "Seeds in a row." }),
});

const work = numberField(1, 1e9, {
  title: "Work",
  description: "Frames simulated for each frame executed.",
});

const workList = z.array(work).min(1).max(32);

const plannerId = z.string().min(1);

const variant = z.looseObject({
  label: textField({ title: "Label", description: "Its name in the report." }).max(200).optional(),
  algorithm: z
    .union([plannerId, z.array(plannerId).min(1)])
    .meta({ title: "Planner", description: "A planner, a policy or `none`. Default: the scene's." })
    .optional(),
});

const seeds = { title: "Seeds", description: "A list, or `count` seeds in a row." };

const equalWork = {
  title: "Equal work",
  description: "Fits each variant's `walkers` to this work. A list runs every variant at each.",
};

export const specSchema = z
  .object({
    $schema: schemaLinkField,
    name: textField({ title: "Name", description: "The report's title." }).optional(),
    description: textField({
      title: "Description",
      description: "Shown below the title.",
    }).optional(),
    scenes: z
      .array(z.union([z.string().min(1), z.looseObject({})]))
      .max(MAX_SCENES)
      .meta({
        title: "Scenes",
        description: "Presets, `all` for every preset, paths from this file, or whole scenes.",
      })
      .optional(),
    variants: z.array(variant).min(1).max(MAX_VARIANTS).meta({
      title: "Variants",
      description: "Planners with their settings. A list in place of a value makes a grid.",
    }),
    seeds: z.union([seedList, seedRange]).meta(seeds),
    maxFrames: wholeField(1, MAX_TRIAL_FRAMES, {
      title: "Frame budget",
      description: "The longest trial. Default: the time that each scene allows.",
    }).optional(),
    goal: goalSchema
      .meta({ title: "Goal", description: "Default: each scene's own, or else to survive." })
      .optional(),
    stopAtSuccess: flagField({
      title: "Stop at success",
      description: "If false, a trial runs on after its goal, so that rewards cover equal times.",
    }).default(true),
    equalWork: z.union([work, workList]).meta(equalWork).optional(),
    plugins: z
      .array(z.string().min(1))
      .meta({ title: "Plugins", description: "Names of the plugins that must be loaded." })
      .optional(),
    record: flagField({ title: "Record", description: "Keeps a recording of each trial." }).default(
      false,
    ),
  })
  .meta({ title: "Worldfork experiment" });

export type ExperimentSpec = z.input<typeof specSchema>;
export type CheckedSpec = z.output<typeof specSchema>;

/** The result is only meaningful if `findings` gained no error. */
export function readSpec(data: unknown, findings: Findings): CheckedSpec {
  // Zod reports a failed union as a whole, so its branch is chosen first: an error then names the entry.
  const given = isRecord(data) ? data : {};
  const schema = specSchema.extend({
    // Each scene is checked when it is loaded.
    scenes: z.array(z.custom<string | Record<string, unknown>>()).max(MAX_SCENES).optional(),
    seeds: isRecord(given.seeds) ? seedRange : seedList,
    equalWork: (Array.isArray(given.equalWork) ? workList : work).optional(),
  });
  const { $schema, ...spec } = validate(schema, data, findings).value;
  if (Array.isArray(spec.seeds)) {
    if (new Set(spec.seeds).size < spec.seeds.length && findings.errors.length === 0) {
      findings.warn(["seeds"], "a repeated seed repeats its result, so intervals count it once");
    }
  } else if (spec.seeds.from + spec.seeds.count - 1 > MAX_SEED) {
    findings.error(["seeds"], `the last seed would pass ${MAX_SEED}`);
  }
  return spec;
}

export function seedsOf({ seeds }: Pick<CheckedSpec, "seeds">): number[] {
  if (Array.isArray(seeds)) return seeds;
  return Array.from({ length: seeds.count }, (_, index) => seeds.from + index);
}
