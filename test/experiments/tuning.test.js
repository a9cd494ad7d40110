import { readdirSync, rmSync } from "node:fs";
import Ajv from "ajv";
import { describe, expect, test, vi } from "vitest";
import { openRecording, runExperiment } from "worldfork";
import { readReport } from "../../dist/experiments/report/report.js";
import { COURSE } from "../planners/support.js";
import { times } from "../support/numbers.js";
import { jsonOf } from "../support/project.js";
import { PUSHER_PLUGIN, SMALL, TUNED_SPEC, useExperiments, withoutTimings } from "./support.js";

const { path, read, save, bytesOf, report: reportIn, journal, worldfork } = useExperiments();
const run = (change, options) =>
  runExperiment({ ...TUNED_SPEC, ...change }, { plugins: [PUSHER_PLUGIN], jobs: 1, ...options });
const pusher = (tune, more) => ({ variants: [{ algorithm: "pusher", tune, ...more }] });
const tried = ({ candidates }) => candidates.map(({ settings }) => settings);
const BRIEF = { maxFrames: 1, seeds: [11] };

test("picks the best setting on its own seeds, and scores it beside the untuned variant", async () => {
  const heard = [];
  const report = await run(
    { record: true },
    { out: path("best"), onProgress: (at) => heard.push(at) },
  );
  const [gentle, hard] = report.tuning;
  expect(tried(gentle)).toEqual([0.5, -1, 1, 0.75].map((push) => ({ push })));
  expect(gentle.candidates.map(({ successes }) => successes)).toEqual([2, 0, 2, 2]);
  expect(gentle).toMatchObject({ chosen: 2, settings: { algorithm: "pusher", push: 1 } });
  expect(hard).toMatchObject({ scene: "Course", variant: "hard", variantIndex: 2, chosen: 0 });

  const labels = ["pusher", "pusher, tuned", "hard", "hard, tuned", "none"];
  expect(report.results.map(({ variant, seed }) => [variant, seed])).toEqual(
    labels.flatMap((label) => [11, 12, 13].map((seed) => [label, seed])),
  );
  const [untuned, tuned, byHand, kept] = times(4, (at) => report.results[3 * at]);
  expect([untuned.settings.push, tuned.settings.push]).toEqual([0.5, 1]);
  expect([tuned.hash, kept.hash]).toEqual([byHand.hash, byHand.hash]);
  expect(report.perScene[0].summary[1]).toMatchObject({ episodes: 3, settings: { push: 1 } });
  const recording = await openRecording(bytesOf("best", tuned.recording));
  expect((await recording.frame(tuned.frames)).hash).toBe(tuned.hash);

  // 6 candidates on 2 seeds; then 5 variants on 3, of which "hard, tuned" needs no trials of its own.
  expect(journal("best")).toHaveLength(12 + 12);
  expect(readdirSync(path("best/recordings"))).toHaveLength(12);
  expect(heard.map(({ done, total }) => [done, total])).toEqual(times(28, (done) => [done, 27]));
  const seeds = heard.filter(({ isTuning }) => isTuning).map(({ trial }) => trial.seed);
  expect(seeds).toEqual(times(12, (at) => 1 + (at % 2)));

  const stored = reportIn("best");
  expect(JSON.parse(JSON.stringify(readReport(stored)))).toEqual(stored);
  stored.tuning[0].chosen = 4;
  expect(() => readReport(stored)).toThrow("tuning[0].chosen is damaged");
});

test("tunes for each scene apart, by reward where no trial succeeds", async () => {
  const west = { ...COURSE, gates: [{ position: [3, 14], radius: 2 }] };
  const change = { ...pusher({ push: [-1, 0, 1] }), scenes: [COURSE, west], maxFrames: 10 };
  const { tuning, results } = await run(change, { jobs: 2 });
  expect(tuning.map(({ settings }) => settings.push)).toEqual([1, -1]);
  expect(results.map(({ settings }) => settings.push)).toEqual(
    [0.5, 1, 0.5, -1].flatMap((push) => [push, push, push]),
  );
});

test("prefers the soonest success if trials stop there, and otherwise the highest reward", async () => {
  // The harder push is first at the goal, but then overshoots and earns less.
  const gates = [
    { position: [15, 14], radius: 1 },
    { position: [16, 14], radius: 0.1 },
  ];
  const change = { ...pusher({ push: [1] }, { push: 0.1 }), scenes: [{ ...COURSE, gates }] };
  for (const stopAtSuccess of [true, false]) {
    const [{ candidates, chosen }] = (await run({ ...change, stopAtSuccess })).tuning;
    expect(candidates.map(({ successes }) => successes)).toEqual([2, 2]);
    expect(chosen).toBe(stopAtSuccess ? 1 : 0);
  }
});

test("samples a huge grid evenly, and gives a tie to the earlier", async () => {
  const tune = Object.fromEntries([..."abcdefgh"].map((key) => [key, times(12, (n) => n)]));
  const tuning = { seeds: [1], candidates: 24 };
  const [search] = (await run({ ...pusher(tune), ...BRIEF, tuning })).tuning;
  for (const key of Object.keys(tune)) {
    const values = tried(search).map((settings) => settings[key]);
    expect(values.sort((a, b) => a - b)).toEqual(times(24, (n) => n >> 1));
  }
  expect(new Set(tried(search).map(({ a, b }) => `${a} ${b}`)).size).toBeGreaterThan(18);
  expect(search.chosen).toBe(0);
  // Journals number their trials by the sample, so it must not change.
  expect(Object.values(tried(search)[9]).join()).toBe("4,11,10,1,7,1,4,6");
});

test("gives each planner of a grid the keys that it knows, at equal work", async () => {
  const tune = { search_iterations: [1, "1", 2], push: [1], walkrs: [1] };
  const variants = [
    { algorithm: ["cem", "pusher", "random"], ...SMALL, search_iterations: 3, tune },
  ];
  const [warnings, work] = [[], []];
  const report = await run(
    { variants, maxFrames: 16, seeds: [11], equalWork: 96 },
    {
      onWarning: (text) => warnings.push(text),
      onProgress: ({ trial, isTuning }) =>
        isTuning && trial.variant === "cem" && work.push(trial.work),
    },
  );
  expect(report.variants.map(({ label }) => label)).toEqual([
    ...["cem", "cem, tuned", "pusher", "pusher, tuned", "random"],
  ]);
  expect(report.tuning.map(tried)).toEqual([
    [3, 1, 2].map((rounds) => ({ search_iterations: rounds })),
    [{ push: 0.5 }, { push: 1 }],
  ]);
  expect(work.map((each) => each / 96)).toEqual(times(6, () => expect.closeTo(1, 0.5)));
  expect(warnings).toEqual([
    expect.stringMatching(/^variants\[0\].tune.walkrs: ignored.*"walkers"/),
  ]);
});

test("compares untuned with untuned, tuned with tuned, and each with its twin", async () => {
  const variants = [
    { algorithm: "pusher", a: times(8, (n) => n), tune: { push: [1] } },
    { algorithm: "none" },
  ];
  const { comparisons } = await run({ variants, ...BRIEF, tuning: { seeds: [1] } });
  const pairs = comparisons.map(({ a, b }) => [a, b]);
  const isFair = ([a, b]) => b === 16 || a % 2 === b % 2 || (a % 2 === 0 && b === a + 1);
  expect(pairs.filter(isFair)).toHaveLength(36 + 36 + 8);
  expect(new Set(pairs.map(String)).size).toBe(80);
});

describe("an interrupted experiment", { tags: "slow" }, () => {
  test.each([5, 17])("resumes after %i trials, to the same report", async (stop) => {
    const [abort, out] = [new AbortController(), path(`stop-${stop}`)];
    const onProgress = ({ done }) => done === stop && abort.abort();
    const change = { record: true };
    await expect(run(change, { out, onProgress, signal: abort.signal })).rejects.toThrow(/abort/);
    const done = [];
    const resumed = await run(change, { out, onProgress: (progress) => done.push(progress.done) });
    expect(done).toEqual(times(28 - stop, (at) => stop + at));
    const whole = await run(change, { out: path(`whole-${stop}`) });
    expect(journal(`stop-${stop}`)).toEqual(journal(`whole-${stop}`));
    expect(withoutTimings(resumed)).toEqual(withoutTimings(whole));
  });

  test("counts a failure against its candidate, and scores afresh if a retry changes the choice", async () => {
    vi.stubEnv("BROKEN", save("broken", ""));
    const file = save("failing.json", { ...TUNED_SPEC, ...pusher({ push: [1, 0.75] }) });
    const command = () =>
      worldfork("experiment", file, "--out", "retry", "--plugin", PUSHER_PLUGIN);
    const { status, output } = await command();
    expect([status, output]).toEqual([1, expect.stringContaining("2 of 12 trials failed")]);
    expect(output).toMatch(/2 tuning trials of pusher with push=1 failed: .*too hard/);
    const pushes = () => reportIn("retry").results.map(({ settings }) => settings.push);
    expect(pushes()).toEqual([0.5, 0.5, 0.5, 0.75, 0.75, 0.75]);
    rmSync(path("broken"));
    expect((await command()).status).toBe(0);
    expect(pushes()).toEqual([0.5, 0.5, 0.5, 1, 1, 1]);
  });

  test("keeps, for every candidate, the defaults that its finished trials had", async () => {
    const change = { ...pusher({ push: [1] }), seeds: [11] };
    await run(change, { out: path("older") });
    const [head, first] = read("older/journal.jsonl").split("\n");
    save("older/journal.jsonl", `${head}\n${first.replace('"a":0', '"a":7')}`);
    const { results } = await run(change, { out: path("older") });
    expect(results.map(({ settings: { a, push } }) => [a, push])).toEqual([
      [7, 0.5],
      [7, 1],
    ]);
  });
});

test("the command prints the choice, and the page shows settings as text", async () => {
  const spec = { ...TUNED_SPEC, ...pusher({ push: [1], note: ["<script>\u001b"] }) };
  const args = [save("shown.json", spec), "--plugin", PUSHER_PLUGIN];
  expect((await worldfork("check", ...args)).output).toContain(
    "2 variants, 3 seeds, 2 tuning seeds",
  );
  const { output } = await worldfork("experiment", ...args, "--out", "shown");
  expect(output).toContain("6 trials · 4 tuning trials");
  expect(output).toContain('changed  {"algorithm":"pusher","push":1,"note":"<script>\\u001b"}');
  expect(read("shown/report.html")).toContain(
    "<strong>push=1 note=&#60;script&#62;\ufffd</strong>",
  );
});

describe("a specification", () => {
  const fmc = (tune) => ({ variants: [{ algorithm: "fmc", walkers: 8, tune }] });
  test.each([
    [{ tuning: undefined }, "variants[0].tune: there are no seeds to tune on"],
    [{ tuning: { seeds: { from: 13, count: 2 } } }, "tuning.seeds: seed 13 is also scored"],
    [{ tuning: { seeds: [1, -1] } }, "tuning.seeds[1]: found -1"],
    [{ tuning: { seeds: [1], candidates: 0 } }, "tuning.candidates: found 0"],
    [{ tuning: { seeds: { from: 99, count: 20_000 } } }, "pass the limit of 100000"],
    [pusher({ push: [1, 2] }), "variants[0].tune.push[1]: found 2"],
    [pusher({ push: 1 }), "variants[0].tune.push: found 1; expected a list"],
    [pusher({ push: [] }), "variants[0].tune.push: found"],
    [pusher({ seed: [1] }), "tune.seed: all variants share their seeds"],
    [pusher({ algorithm: ["cem"] }), "tune.algorithm: only a planner's settings"],
    [pusher({ push: [1] }, { a: times(23, Number), b: times(23, Number) }), "more than 1024"],
    [fmc({ elites: [9] }), 'variants[0].tune.elites: in "Course", found 9'],
    [{ ...fmc({ walkers: [4] }), equalWork: 100 }, "tune.walkers: equalWork chooses"],
    [
      {
        scenes: ["ladder"],
        goal: undefined,
        variants: [{ algorithm: "llm", tune: { key: ["k"] } }],
      },
      "tune.key: a policy's settings",
    ],
  ])("is refused before any trial runs: %#", async (change, message) => {
    await expect(run(change)).rejects.toThrow(message);
  });

  test("with nothing to tune gets a warning, and a plain report", async () => {
    const warnings = [];
    const change = { variants: [{ algorithm: "none" }], ...BRIEF };
    const report = await run(change, { onWarning: (text) => warnings.push(text) });
    expect(warnings).toEqual(['tuning: ignored: no variant has "tune"']);
    expect(report).not.toHaveProperty("tuning");
  });

  test("fits the JSON Schema", () => {
    const fits = new Ajv({ allowUnionTypes: true }).compile(jsonOf("dist/schemas/experiment.json"));
    expect(fits(TUNED_SPEC)).toBe(true);
    expect(fits({ ...TUNED_SPEC, ...pusher({ push: 1 }) })).toBe(false);
  });
});
