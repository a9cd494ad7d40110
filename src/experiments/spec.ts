/** The file that describes an experiment. */
import * as z from "zod";
import { MAX_SEED } from "../core/arguments.js";
import { flagField, numberField, schemaLinkField, textField, wholeField } from "../core/fields.js";
import type { Path } from "../core/problems.js";
import { goalSchema } from "../core/scene-fields.js";
import { type Findings, isRecord, validate } from "../core/validate.js";
import { MAX_MODELS } from "../planners/objective/settings.js";
import { conditionsSchema } from "../runs/conditions.js";

export const MAX_TRIALS = 100_000;
export const MAX_VARIANTS = 1024;
export const MAX_SCENES = 256;
export const MAX_TRIAL_FRAMES = 10_000_000;
const MAX_CANDIDATES = 256;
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

export const tuneGridSchema = z.record(
  z.string(),
  z
    .array(z.union([z.number(), z.boolean(), z.string()]))
    .min(1)
    .max(MAX_CANDIDATES),
);

export const modelsSchema = z
  .array(
    z
      .looseObject({})
      .meta({ expected: 'the keys to replace in the scene, such as { "factors": { "mass": 2 } }' }),
  )
  .min(1)
  .max(MAX_MODELS);

const variant = z.looseObject({
  label: textField({ title: "Label", description: "Its name in the report." }).max(200).optional(),
  algorithm: z
    .union([plannerId, z.array(plannerId).min(1)])
    .meta({ title: "Planner", description: "A planner, a policy or `none`. Default: the scene's." })
    .optional(),
  models: modelsSchema
    .meta({ title: "Models", description: "To plan on: each is the keys to replace in the scene." })
    .optional(),
  tune: tuneGridSchema
    .meta({ title: "Tune", description: "For each setting to tune, the values to try." })
    .optional(),
});

const seeds = { title: "Seeds", description: "A list, or `count` seeds in a row." };

const tuning = z.object({
  seeds: z.union([seedList, seedRange]).meta({
    title: "Tuning seeds",
    description: "A list, or `count` seeds in a row. None may be among those that are scored.",
  }),
  candidates: wholeField(1, MAX_CANDIDATES, {
    title: "Candidates",
    description: "The most settings to try for a variant on a scene, its own included.",
  }).default(8),
});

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
    tuning: tuning
      .meta({ title: "Tuning", description: "The seeds and the budget for variants with `tune`." })
      .optional(),
    conditions: z
      .looseObject({})
      .meta({
        title: "Conditions",
        description:
          "Noise, delay and model errors for every variant that has not its own. A list makes a curve.",
      })
      .optional(),
    jitter: conditionsSchema.shape.jitter,
    maxFrames: wholeField(1, MAX_TRIAL_FRAMES, {
      title: "Frame budget",
      description: "The longest trial. Default: the time that each scene allows.",
    }).optional(),
    goal: goalSchema
      .meta({ title: "Goal", description: "Default: each scene's own, if it has one." })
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

function checkSeeds({ seeds }: Pick<CheckedSpec, "seeds">, path: Path, findings: Findings): void {
  if (Array.isArray(seeds)) {
    if (new Set(seeds).size < seeds.length && findings.errors.length === 0) {
      const effect = path[0] === "tuning" ? "it counts twice" : "intervals count it once";
      findings.warn(path, `a repeated seed repeats its result, so ${effect}`);
    }
  } else if (seeds.from + seeds.count - 1 > MAX_SEED) {
    findings.error(path, `the last seed would pass ${MAX_SEED}`);
  }
}

function checkTuning(spec: CheckedSpec, findings: Findings): void {
  const tuned = spec.variants.findIndex(({ tune }) => tune);
  if (!spec.tuning) {
    const message = 'there are no seeds to tune on; add "tuning": { "seeds": [...] }';
    if (tuned >= 0) findings.error(["variants", tuned, "tune"], message);
    return;
  }
  checkSeeds(spec.tuning, ["tuning", "seeds"], findings);
  if (findings.errors.length > 0) return;
  if (tuned < 0) findings.warn(["tuning"], 'ignored: no variant has "tune"');
  const scored = new Set(seedsOf(spec));
  const shared = seedsOf(spec.tuning).find((one) => scored.has(one));
  if (shared === undefined) return;
  const message = `seed ${shared} is also scored, which would flatter the tuned variants; use others`;
  findings.error(["tuning", "seeds"], message);
}

/** The result is only meaningful if `findings` gained no error. */
export function readSpec(data: unknown, findings: Findings): CheckedSpec {
  // Zod reports a failed union as a whole, so its branch is chosen first: an error then names the entry.
  const given = isRecord(data) ? data : {};
  const seedsIn = (owner: unknown) =>
    isRecord(owner) && isRecord(owner.seeds) ? seedRange : seedList;
  const schema = specSchema.extend({
    // Each scene is checked when it is loaded.
    scenes: z.array(z.custom<string | Record<string, unknown>>()).max(MAX_SCENES).optional(),
    seeds: seedsIn(given),
    tuning: tuning.extend({ seeds: seedsIn(given.tuning) }).optional(),
    equalWork: (Array.isArray(given.equalWork) ? workList : work).optional(),
  });
  const { $schema, ...spec } = validate(schema, data, findings).value;
  checkSeeds(spec, ["seeds"], findings);
  checkTuning(spec, findings);
  return spec;
}

export function seedsOf({ seeds }: Pick<CheckedSpec, "seeds">): number[] {
  if (Array.isArray(seeds)) return seeds;
  return Array.from({ length: seeds.count }, (_, index) => seeds.from + index);
}
