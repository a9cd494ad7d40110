/** The table of means, and that of paired differences. Every difference is the first minus the second. */
import { type Interval, SIGNIFICANCE } from "../statistics.js";
import { type Contest, contestsIn, measureOf, pooledContests } from "./contests.js";
import { MISSING, number, signed, type Table, type TableCell } from "./format.js";
import type { Report } from "./report.js";
import type { Analysis, Summary } from "./summary.js";

/** A section's trials: all of them, and those that had a goal, if any did. */
export interface Scope {
  /** Undefined for all scenes together. */
  sceneIndex?: number;
  all: Analysis;
  withGoal?: Analysis;
}

const range = (interval: Interval | null, format: (end: number) => string): string | undefined =>
  interval?.map(format).join(" to ");

/** A column is left out where it has no cells. */
type Column = [title: string, cells: TableCell[] | undefined | false];

function tableOf(title: string, all: readonly Column[]): Table {
  const shown = all.flatMap(([name, cells]) => (cells ? { name, cells } : []));
  return {
    title,
    columns: shown.map(({ name }) => name),
    rows: shown[0].cells.map((_, row) => shown.map(({ cells }) => cells[row])),
  };
}

export function summaryTable({ variants }: Report, { sceneIndex, all, withGoal }: Scope): Table {
  const { summary } = all;
  const means = (read: (row: Summary) => number | null, rows = summary) =>
    rows.map((row) => ({ text: number(read(row)) }));
  const names = summary.map(({ variantIndex, failed }) => ({
    text: variants[variantIndex].label,
    detail: failed ? `${failed} failed` : undefined,
  }));
  const successes = withGoal?.summary.map((row) => ({
    text: `${row.successes} of ${row.episodes}`,
    detail: range(row.successInterval, (end) => `${Math.round(end * 100)}%`),
  }));
  // Without a goal, a trial is stored as a success unless its world ended.
  const endings =
    !withGoal &&
    summary.some((row) => row.successes < row.episodes) &&
    summary.map((row) => ({ text: `${row.episodes - row.successes} of ${row.episodes}` }));
  // Each scene has its own scale of reward, so their mean says little.
  const rewards =
    sceneIndex !== undefined &&
    summary.map((row) => ({ text: number(row.reward), detail: range(row.rewardInterval, number) }));
  return tableOf("Means per trial", [
    ["Variant", names],
    ["Success", successes],
    ["Time to goal (s)", withGoal && means((row) => row.completionSeconds, withGoal.summary)],
    ["Reward", rewards],
    ["World ended", endings],
    ["Contacts", means((row) => row.contacts)],
    ["Effort", means((row) => row.controlEffort)],
    ["Frames simulated", means((row) => row.simulatedFrames)],
    ["Work", means((row) => row.work)],
    ["Decision (ms)", summary.map((row) => ({ text: row.planningMs?.toFixed(2) ?? MISSING }))],
  ]);
}

type Tested = Pick<Contest, "mean" | "interval" | "adjustedP">;

/** A column of differences, and one of their p values. */
function tested<Test extends Tested>(
  title: string,
  tests: readonly (Test | undefined)[] | undefined | false,
  cell: (test: Test) => TableCell,
): Column[] {
  if (!tests) return [];
  const rows = tests.map((test) => {
    const p = test?.adjustedP ?? null;
    const text = p === null ? MISSING : p < 0.001 ? "< 0.001" : p.toFixed(3);
    const isStrong = p !== null && p < SIGNIFICANCE;
    return [test ? cell(test) : { text: MISSING }, { text }].map((one) => ({ ...one, isStrong }));
  });
  return [title, "p"].map((name, column) => [name, rows.map((row) => row[column])]);
}

const estimate =
  (format: (value: number) => string) =>
  ({ mean, interval }: Tested): TableCell => ({
    text: format(mean),
    detail: range(interval, format),
  });

/** Undefined where there is nothing to compare. */
export function differenceTable(report: Report, scope: Scope): Table | undefined {
  const { sceneIndex, all, withGoal } = scope;
  const { comparisons } = all;
  if (comparisons.length === 0) return undefined;
  const isPooled = sceneIndex === undefined;
  const names = (side: "a" | "b") =>
    comparisons.map((pair) => ({ text: report.variants[pair[side]].label }));
  const rates = new Map(withGoal?.comparisons.map(({ a, b, success }) => [`${a} ${b}`, success]));
  const isTimed = !isPooled && measureOf(report, sceneIndex) === "time";
  return tableOf("Paired differences, first − second", [
    ["First", names("a")],
    ["Second", names("b")],
    ["Pairs", comparisons.map(({ pairs }) => ({ text: number(pairs) }))],
    ...tested("Wins − losses", isPooled && pooledContests(report), ({ wins, losses }) => ({
      text: signed(wins - losses),
      detail: `${number(wins)} won, ${number(losses)} lost`,
    })),
    ...tested(
      "Time to goal (s)",
      isTimed && contestsIn(report, sceneIndex, "time"),
      estimate(signed),
    ),
    ...tested("Reward", !isPooled && contestsIn(report, sceneIndex, "reward"), estimate(signed)),
    ...tested(
      "Success (points)",
      withGoal && comparisons.map(({ a, b }) => rates.get(`${a} ${b}`)),
      estimate((share) => signed(Math.round(share * 100))),
    ),
  ]);
}
