import type { Report } from "./report.js";
import { type FinishedTrial, isFinished } from "./summary.js";

const OUTCOME = [
  ...["success", "dead", "reward", "frames", "decisions", "simulationSeconds", "completionSeconds"],
  ...["collisions", "controlEffort", "simulatorFrames", "work", "planningMs", "meanPlanningMs"],
  ...["hash", "recording", "error"],
] as (keyof FinishedTrial)[];
/** The current names of the deprecated columns. They come last, so that no other column moves. */
const RENAMED = ["terminal", "contacts", "simulatedFrames"];

/** A spreadsheet takes a cell that starts like this for a formula, quoted or not. */
const FORMULA = /^(\s*[=+\-@＝＋－＠]|[\t\r\n])/;

function cell(value: unknown): string {
  if (typeof value !== "string") return String(value ?? "");
  const text = FORMULA.test(value) ? `'${value}` : value;
  return /[^\w.-]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

const keysOf = (records: readonly object[]): string[] => [...new Set(records.flatMap(Object.keys))];

const pick = (record: object, keys: readonly string[]): unknown[] =>
  keys.map((key) => (Object.hasOwn(record, key) ? Reflect.get(record, key) : undefined));

/** One row for each trial. */
export function trialsCsv({ results }: Report): string {
  const identity = ["scene", "sceneIndex", "variant", "variantIndex", "seed"];
  const metrics = keysOf(results.filter(isFinished).map((trial) => trial.metrics));
  const settings = keysOf(results.map((trial) => trial.settings)).filter((key) => key !== "label");
  const heading = [
    ...[...identity, "goal.metric", "goal.target", ...OUTCOME],
    ...metrics.map((name) => `metrics.${name}`),
    ...settings.map((name) => `settings.${name}`),
    ...RENAMED,
  ];
  const rows = results.map((trial) => [
    ...[...pick(trial, identity), trial.goal.metric, trial.goal.target, ...pick(trial, OUTCOME)],
    ...pick(isFinished(trial) ? trial.metrics : {}, metrics),
    ...pick(trial.settings, settings),
    ...pick(trial, RENAMED),
  ]);
  return [heading, ...rows].map((row) => `${row.map(cell).join(",")}\n`).join("");
}
