/** What tuning tried, as people read it. */
import { sum } from "../../core/numbers.js";
import { seedsOf } from "../spec.js";
import type { Settings } from "../variants.js";
import { hasGoal } from "./contests.js";
import { counted, number, type Table } from "./format.js";
import type { Report } from "./report.js";

const countSeeds = ({ spec }: Report): number => (spec.tuning ? seedsOf(spec.tuning).length : 0);

export const countTuningTrials = (report: Report): number =>
  countSeeds(report) * sum((report.tuning ?? []).map(({ candidates }) => candidates.length));

const tuningIn = ({ tuning = [] }: Report, sceneIndex: number) =>
  tuning.filter((one) => one.sceneIndex === sceneIndex);

const nameOf = ({ variants }: Report, index: number): string => variants[index].label;

/** By their keys, as a specification takes them. */
const describe = (settings: Settings): string =>
  Object.entries(settings)
    .map(([key, value]) => `${key}=${value}`)
    .join(" ");

export function tuningTable(report: Report, sceneIndex: number): Table | undefined {
  const seeds = countSeeds(report);
  const isAimed = hasGoal(report, sceneIndex);
  const rows = tuningIn(report, sceneIndex).flatMap(({ variantIndex, candidates, chosen }) =>
    candidates.map(({ settings, successes, failed, reward, completionSeconds }, rank) => {
      const notes = [
        rank === 0 && "untuned",
        rank === chosen && "chosen",
        failed && `${failed} failed`,
      ];
      const texts = [
        ...[nameOf(report, variantIndex), describe(settings), `${successes} of ${seeds}`],
        ...[
          number(reward),
          ...(isAimed ? [number(completionSeconds)] : []),
          notes.filter(Boolean).join(", "),
        ],
      ];
      return texts.map((text) => ({ text, isStrong: rank === chosen }));
    }),
  );
  if (rows.length === 0) return undefined;
  return {
    title: `Tuning, on ${counted(seeds, "other seed")}`,
    columns: isAimed
      ? ["Variant", "Settings", "Success", "Reward", "Time to goal (s)", "Note"]
      : ["Variant", "Settings", "Survived", "Reward", "Note"],
    rows,
  };
}

export function tuningWarnings(report: Report, sceneIndex: number): string[] {
  return tuningIn(report, sceneIndex).flatMap(({ variantIndex, candidates }) =>
    candidates
      .filter(({ failed }) => failed > 0)
      .map(({ settings, failed, error }) => {
        const trials = counted(failed, "tuning trial");
        return `${trials} of ${nameOf(report, variantIndex)} with ${describe(settings)} failed: ${error}`;
      }),
  );
}
