/** Tuning: each candidate's score on seeds of its own, the choice of the best, and the trials that follow from it. */
import * as z from "zod";
import { settingsSchema } from "../planners/checkpoint.js";
import { count } from "../runs/state.js";
import type { Cell, Design } from "./design.js";
import { seedsOf } from "./spec.js";
import { meanOrNull } from "./statistics.js";
import type { Ending } from "./trial.js";
import { plannerSettings, type Settings } from "./variants.js";

const candidateSchema = z.object({
  /** Its values of the tuned settings. */
  settings: settingsSchema,
  successes: count,
  /** Trials that ended in an error, and the first of those errors. */
  failed: count,
  error: z.string().optional(),
  /** Means over the trials that finished, and over the successes. */
  reward: z.number().nullable(),
  completionSeconds: z.number().nullable(),
});

/** What was tried for one variant on one scene. */
export const tuningSchema = z.object({
  scene: z.string(),
  sceneIndex: count,
  /** The variant as the specification gives it, not its tuned twin. */
  variant: z.string(),
  variantIndex: count,
  /** An index into `candidates`, where 0 is the variant as it is. */
  chosen: count,
  /** The variant's own settings, with the chosen ones. */
  settings: settingsSchema,
  candidates: z.array(candidateSchema).min(1),
});

export type Tuning = z.output<typeof tuningSchema>;
type Candidate = z.output<typeof candidateSchema>;
type Place = Pick<Cell, "sceneIndex" | "variantIndex">;

/** A trial as it is run. */
export interface NumberedTrial extends Cell {
  /** Its number in the journal, on the queue and in the name of its recording. */
  index: number;
  /** Settings from tuning, which replace the variant's. */
  changes?: Settings;
}

/** The candidates of one variant on one scene, each with its tuning trials. */
export interface Search extends Place {
  candidates: { settings: Settings; trials: NumberedTrial[] }[];
}

const scoredCount = ({ tasks, variants, spec }: Design): number =>
  tasks.length * variants.length * seedsOf(spec).length;

/**
 * Scored trials are numbered by their cells, once over for each candidate, and tuning trials come
 * after them all. A failed tuning trial runs again on resuming and may change the choice, so what
 * was scored with one candidate must not be taken for another's.
 */
export const firstTuningIndex = (design: Design): number =>
  scoredCount(design) * (design.spec.tuning?.candidates ?? 1);

/** Numbers the tuning trials of a variant's candidates. */
export function searchOf(design: Design, place: Place, candidates: readonly Settings[]): Search {
  const { tuning = { seeds: [], candidates: 0 } } = design.spec;
  const seeds = seedsOf(tuning);
  const searches = place.sceneIndex * design.variants.length + place.variantIndex;
  const first = firstTuningIndex(design) + searches * tuning.candidates * seeds.length;
  return {
    ...place,
    candidates: candidates.map((settings, rank) => ({
      settings,
      trials: seeds.map((seed, at) => ({
        ...{ ...place, seed, index: first + rank * seeds.length + at },
        changes: rank > 0 ? settings : undefined,
      })),
    })),
  };
}

/** The trials of `results`, in order. Where tuning kept a variant as it is, its twin shares its trials. */
export function scoredTrials(design: Design, tuning: readonly Tuning[]): NumberedTrial[] {
  const { tasks, variants } = design;
  const [seeds, cells] = [seedsOf(design.spec), scoredCount(design)];
  return tasks.flatMap((_, sceneIndex) => {
    const choices = tuning.filter((one) => one.sceneIndex === sceneIndex);
    return variants.flatMap(({ tunedFrom }, variantIndex) => {
      const { chosen = 0, candidates } =
        choices.find((one) => one.variantIndex === tunedFrom) ?? {};
      const changes = chosen > 0 ? candidates?.[chosen].settings : undefined;
      const row = sceneIndex * variants.length + (tunedFrom ?? variantIndex);
      const first = chosen * cells + row * seeds.length;
      return seeds.map((seed, at) => ({
        sceneIndex,
        variantIndex,
        seed,
        index: first + at,
        changes,
      }));
    });
  });
}

function score(settings: Settings, endings: readonly Ending[]): Candidate {
  const outcomes = endings.flatMap((ending) => ("error" in ending ? [] : ending));
  const errors = endings.flatMap((ending) => ("error" in ending ? ending.error : []));
  return {
    settings,
    successes: outcomes.filter(({ success }) => success).length,
    failed: errors.length,
    ...(errors.length > 0 && { error: errors[0] }),
    reward: meanOrNull(outcomes.map(({ reward }) => reward)),
    completionSeconds: meanOrNull(outcomes.flatMap((outcome) => outcome.completionSeconds ?? [])),
  };
}

/** Trials that stop at success collect reward for different times, so their speed comes first. */
function isBetter(a: Candidate, b: Candidate, stopAtSuccess: boolean): boolean {
  const sooner = stopAtSuccess ? (b.completionSeconds ?? 0) - (a.completionSeconds ?? 0) : 0;
  const richer = (a.reward ?? 0) - (b.reward ?? 0);
  return (a.successes - b.successes || b.failed - a.failed || sooner || richer) > 0;
}

export function choose(
  design: Design,
  search: Search,
  endings: ReadonlyMap<number, Ending>,
): Tuning {
  const { sceneIndex, variantIndex } = search;
  const endingOf = ({ index }: NumberedTrial) => endings.get(index) ?? { error: "It has not run." };
  const candidates = search.candidates.map((one) => score(one.settings, one.trials.map(endingOf)));
  const best = candidates.reduce((leader, next) =>
    isBetter(next, leader, design.spec.stopAtSuccess) ? next : leader,
  );
  const { label, settings } = design.variants[variantIndex];
  return {
    ...{ scene: design.tasks[sceneIndex].name, sceneIndex, variant: label, variantIndex },
    chosen: candidates.indexOf(best),
    settings: { ...plannerSettings(settings), ...best.settings },
    candidates,
  };
}
