import { describe, expect, test } from "vitest";
import { Random } from "worldfork";
import { reportFiles } from "../../dist/experiments/report/files.js";
import { readReport } from "../../dist/experiments/report/report.js";
import { sectionOf, sectionsOf } from "../../dist/experiments/report/sections.js";
import { verdictOf as verdictIn } from "../../dist/experiments/report/verdict.js";
import { times } from "../support/numbers.js";
import { jsonOf } from "../support/project.js";

const STORED = jsonOf("test/fixtures/experiments/report.v1.json");
const MISS = { success: false, completionSeconds: null };
const FAILS = { error: "out of ideas" };
const NO_GOAL = { metric: "survival", target: 600 };

const took = (...all) => all.map((s) => (s ? { success: true, completionSeconds: s } : MISS));
const earned = (...all) => all.map((reward) => ({ ...MISS, reward }));
/** Eight trials near a time, each variant with its own scatter. */
const around = (seconds, phase = 0) => took(...times(8, (n) => seconds + ((n + phase) % 4) / 10));

/** Each scene maps a variant's label to its trials, which allow 10 s. `goal` is no variant. */
function reportOf(scenes, { spec, variants = [] } = {}) {
  const all = [scenes]
    .flat()
    .map(({ goal = { metric: "gates", target: 1 }, ...trials }) => ({ goal, trials }));
  const labels = Object.keys(all[0].trials);
  const seeds = times(all[0].trials[labels[0]].length, (n) => n);
  return readReport({
    ...STORED,
    spec: { variants: [{}], seeds, ...spec },
    scenes: all.map(() => ({})),
    tasks: all.map(({ goal }) => ({ ...STORED.tasks[0], goal, dt: 1 / 60, maxFrames: 600 })),
    variants: labels.map((label, at) => ({
      label,
      series: label,
      settings: { label },
      ...variants[at],
    })),
    results: all.flatMap(({ trials }) =>
      Object.values(trials)
        .flat()
        .map((trial) => ({ ...STORED.results[0], reward: 0, ...trial })),
    ),
  });
}
const verdictOf = (scene, options) => verdictIn(reportOf(scene, options), 0);

describe("a verdict", () => {
  test.each([
    [
      { A: around(7), B: around(5, 1) },
      "B is better than A: it reaches the goal 2 s sooner (in 5.15 s).",
    ],
    [
      { A: took(5, 6, 4), B: took(6, 5, 7) },
      "3 seeds cannot tell A from B: the first reaches the goal 1 s sooner (in 5 s), which may be luck.",
    ],
    [
      { A: earned(1), B: earned(900) },
      "One seed cannot tell B from A: the first earns 899 more reward (900 in all), which may be luck.",
    ],
    [
      { A: earned(1, 2, 3), B: earned(11, 12, 14) },
      "B is better than A: it earns 10.3 more reward (12.3 in all).",
    ],
    [
      { A: around(5), B: took(...times(8, () => 0)) },
      "A is better than B: it reaches the goal in 8 of 8 trials against 0 of 8.",
    ],
    [
      { A: around(5), B: took(0, 0, 0, 0, 9, 9, 9, 9) },
      "A is better than B: it reaches the goal in 8 of 8 trials against 4 of 8, and 4.35 s sooner if a miss counts as 10 s.",
    ],
    [
      {
        A: earned(-9, -8, -9),
        B: earned(-1, -1, -2).map((trial) => ({ ...trial, terminal: true })),
      },
      expect.stringMatching(/^B is better .*, though its world ends in 3 trials against 0\.$/),
    ],
    [{ A: around(5), B: around(5) }, "A scores the same as B in every trial."],
    [{ A: around(5) }, "There is no verdict, as it takes two variants to compare."],
    [{ A: took(5, 6), B: [FAILS, FAILS] }, "There is no verdict, as 2 trials failed."],
    [
      { A: around(5).with(0, FAILS), B: around(7, 1) },
      expect.stringMatching(/^A is better than B: .*; 1 failed trial left out\.$/),
    ],
    [
      { A: around(9), B: around(5, 1), C: around(7, 2) },
      "B is better than C and A: against C, the next best, it reaches the goal 2 s sooner (in 5.15 s).",
    ],
    [
      { A: around(9), B: around(5, 1), C: around(5.01, 2) },
      "B is better than A, but 8 seeds cannot tell it from C.",
    ],
    [
      {
        A: around(5).map((trial) => ({
          ...trial,
          simulatedFrames: 3 * STORED.results[0].simulatorFrames,
        })),
        B: around(7, 1),
      },
      expect.stringMatching(/, with 3 times the work\.$/),
    ],
  ])("says what the trials show: %#", (scene, sentence) => {
    expect(verdictOf(scene)).toEqual(sentence);
  });

  test("does not take a few equal differences, or a few misses, for certainty", () => {
    expect(verdictOf({ A: earned(100, 100), B: earned(0, 0) })).toMatch(/^2 seeds cannot tell/);
    expect(verdictOf({ A: took(5, 5.1, 5), B: took(0, 0, 0) })).toMatch(/^3 seeds cannot tell/);
  });

  test("goes by reward where trials run on, and names a higher rate of success too", () => {
    const A = around(5).map((trial, n) => ({ ...trial, reward: n % 2 }));
    const B = earned(...times(8, () => 20.5));
    expect(verdictOf({ A, B }, { spec: { stopAtSuccess: false } })).toBe(
      "B is better than A: it earns 20 more reward (20.5 in all) and reaches the goal in 0 of 8 trials against 8 of 8.",
    );
  });

  test("is about the highest work, the tuned forms, and only the tests that were made", () => {
    const scene = { A: around(3), B: around(4, 1), C: around(7), D: around(5, 1) };
    const levels = [100, 100, 200, 200].map((work) => ({ work }));
    expect(verdictOf(scene, { variants: levels })).toMatch(/^D is better than C:/);
    const tuned = [{}, {}, { tunedFrom: 0 }, { tunedFrom: 1 }];
    expect(verdictOf(scene, { variants: tuned })).toMatch(/^D is better than C:/);
    const many = Object.fromEntries(times(17, (n) => [`V${n}`, around(9 - n / 4, n)]));
    expect(verdictOf(many)).toMatch(/^V16 leads, and is better than V0, the only/);
  });

  test("over all scenes counts wins, whatever their scales, and owns up to a scene that is lost", () => {
    const won = { A: around(5), B: around(7, 1) };
    const lost = { A: earned(...times(8, (n) => n)), B: earned(...times(8, (n) => 1e6 - n)) };
    expect(sectionOf(reportOf([won, won, won, lost])).verdict).toBe(
      "A is better than B: it wins 24 of 32 paired trials and loses 8, though it is worse in 1 scene.",
    );
    expect(sectionOf(reportOf([won, lost])).verdict).toBe("8 seeds cannot tell A from B.");
  });

  test.each([
    [2, 2],
    [2, 8],
    [5, 8],
  ])(
    "seldom finds a better one among %i equal variants on %i seeds",
    { tags: "slow" },
    (variants, seeds) => {
      const random = new Random(1);
      const trials = () =>
        took(...times(seeds, () => random.integer(2) && 5 + random.integer(20) / 60));
      const verdicts = times(200, () =>
        verdictOf(Object.fromEntries(times(variants, (n) => [`V${n}`, trials()]))),
      );
      // 5% of them, and two standard deviations.
      expect(verdicts.filter((text) => text.includes("is better")).length).toBeLessThanOrEqual(16);
    },
  );
});

test("a difference has one sign in the table, the plot and report.json", () => {
  const report = reportOf({ A: earned(1, 2, 3), B: earned(11, 12, 14) });
  const { differences, plots } = sectionOf(report, 0);
  expect(report.comparisons[0].reward.mean).toBeCloseTo(-10.33);
  expect(differences.rows[0].slice(0, 4).map(({ text }) => text)).toEqual(["A", "B", "3", "−10.3"]);
  const { svg } = plots.find(({ name }) => name === "scene-0-differences.svg");
  const texts = [...svg.matchAll(/>([^<>]+)<\/text>/g)].map(([, text]) => text);
  expect(texts.slice(0, -1)).toEqual(["A − B", "−15", "−10", "−5", "0"]);
});

test("a scene with no goal has no successes, alone or among others", () => {
  const idle = times(3, () => ({ success: true, completionSeconds: 10 }));
  const aimless = { goal: NO_GOAL, None: idle, Rash: earned(7, 8, 9) };
  const report = reportOf([aimless, { None: took(0, 0, 0), Rash: took(4, 5, 0) }]);
  const [pooled, alone] = sectionsOf(report);
  expect(JSON.stringify(alone)).not.toMatch(/success|to goal|the goal/i);
  expect(alone.verdict).toMatch(/^Rash is better than None: it earns 8 more/);
  const column = ({ summary }, name) =>
    summary.rows.map((row) => row[summary.columns.indexOf(name)].text);
  expect(column(alone, "World ended")).toEqual(["0 of 3", "3 of 3"]);
  expect(column(pooled, "Success")).toEqual(["0 of 3", "2 of 3"]);
  // To survive is a goal where somebody asks for it.
  const asked = reportOf(aimless, { spec: { goal: NO_GOAL } });
  expect(column(sectionOf(asked, 0), "Success")).toEqual(["3 of 3", "0 of 3"]);
});

test("a page names planners and settings by their titles, and the data by their ids", () => {
  const grid = [8, 16].map((horizon) => ({
    label: `cem horizon=${horizon}`,
    settings: { algorithm: "cem", horizon },
  }));
  const trials = earned(1, 2).map((trial) => ({ ...trial, settings: { algorithm: "cem" } }));
  const variants = grid.map((variant) => ({ ...variant, series: variant.label }));
  const files = reportFiles(reportOf({ A: trials, B: trials }, { variants }));
  expect(files["report.html"]).toContain(
    "“Cross-entropy method, horizon 8” scores the same as “Cross",
  );
  expect(files["report.html"]).not.toContain("cem");
  expect(files["trials.csv"]).toContain("cem horizon=16");
});
