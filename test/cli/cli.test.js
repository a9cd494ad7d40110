import { describe, expect, test } from "vitest";
import { COURSE, cliff } from "../planners/support.js";
import { useFolder } from "../support/processes.js";
import { inProject } from "../support/project.js";
import { runOf } from "../support/worlds.js";

const EXAMPLE = inProject("examples/plugins/hill-climber.js");
const { save, start, worldfork, json } = useFolder();

const course = save("my course.json", {
  ...COURSE,
  evaluation: { metric: "gates", target: 1, seconds: 3 },
});
const misspelt = save(
  "misspelt.json",
  '{\n  // A note.\n  "bodies": [\n    { "position": [5, 5], "mas": 2 },\n  ],\n}',
);
const faulty = save(
  "faulty.json",
  '{\n  "size": [1, 9],\n  "bodies": [\n    { "position": [2, 2], "mass": -1 }\n  ]\n}',
);

describe("run", () => {
  test("prints one JSON object, equal to the library's run, and nothing else", async () => {
    const flags =
      "--planner cem --set walkers=16 --set horizon=4 --seconds 0.5 --seed 3 --threads 2";
    const { status, stdout, stderr } = await worldfork(
      "run",
      course,
      ...flags.split(" "),
      "--json",
    );
    const run = await runOf(COURSE, {
      planner: "cem",
      settings: { walkers: 16, horizon: 4 },
      seed: 3,
    });
    for (let frame = 0; frame < 30; frame++) run.step();
    expect([status, stderr]).toEqual([0, ""]);
    expect(JSON.parse(stdout)).toEqual({
      ...run.summary(),
      success: false,
      threads: 2,
      planningMs: expect.any(Number),
    });
  });

  test("lasts the time that the scene allows, past the goal", async () => {
    const { stdout } = await worldfork("run", course);
    expect(stdout).toContain("Course (planner spline, seed 7)");
    expect(stdout).toContain("3 s (180 frames)");
    expect(stdout).toContain("30 decisions, 552,960 frames");
    expect(stdout).toMatch(/gates ≥ 1: reached after [\d.]+ s/);
  });

  test("stops when the world ends", async () => {
    const result = await json("run", save("cliff.json", cliff(100)), "--planner", "none");
    expect(result).toMatchObject({ frames: 3, terminal: true, success: false, decisions: 0 });
  });

  test("drives a preset with a plugin's planner", async () => {
    const flags = ["--plugin", EXAMPLE, "--planner", "hill-climber", "--seconds", "5"];
    expect((await json("run", "racing", ...flags)).metrics.gates).toBeGreaterThan(0);
  });

  test("exits 1 when a plugin fails on the way", async () => {
    const search = '{ advance() { throw new Error("lost"); }, result() {} }';
    const source = `export default { name: "frail", planners: { p: { create: () => (${search}) } } };`;
    const plugin = save("frail #1.mjs", source);
    const result = await worldfork("run", course, "--plugin", plugin, "--planner", "p");
    expect([result.status, result.stdout]).toEqual([1, ""]);
    expect(result.stderr).toContain('Plugin "frail": planner "p" threw in advance: lost');
  });

  test.each([
    [["racng"], 'The nearest preset is "racing"'],
    [["gone.json"], "no file or preset gone.json"],
    [["."], "it is a folder"],
    [[faulty], "faulty.json:4:27: error: bodies[0].mass: found -1"],
    [[course, "--planner", "astar"], 'no planner "astar"'],
    [[course, "--set", "walkers"], "KEY=VALUE"],
    [[course, "--set", "walkers=many"], 'walkers: found "many"'],
    [[course, "--planner", "none", "--set", "noise=1"], "no such setting"],
    [[course, "--seconds", "-1"], "above 0"],
    [[course, "--seed", "1.5"], "whole number"],
    [[course, "--threads", "65"], "from 1 to 64"],
    [[course, "--plugin", "gone.js"], "no plugin file gone.js"],
    [[course, "--fast"], "unknown option"],
  ])("exits 2 for %j", async (args, message) => {
    const { status, stdout, stderr } = await worldfork("run", ...args);
    expect([status, stdout]).toEqual([2, ""]);
    expect(stderr).toContain(message);
  });
});

describe("check", () => {
  test("warns of an unknown key at its place; --strict makes that an error", async () => {
    const lenient = await worldfork("check", misspelt);
    expect(lenient.status).toBe(0);
    expect(lenient.stderr).toMatch(/^misspelt.json:4:27: warning: bodies\[0\].mas: .*"mass"/);
    const strict = await worldfork("check", misspelt, "--strict");
    expect([strict.status, strict.stdout]).toEqual([1, "misspelt.json: 1 error\n"]);
  });

  test("gives all errors at once as JSON", async () => {
    const { valid, errors } = await json("check", faulty);
    expect(valid).toBe(false);
    expect(errors).toContainEqual(
      expect.objectContaining({ path: "size[0]", line: 2, column: 12 }),
    );
    expect(errors).toContainEqual(expect.objectContaining({ path: "bodies[0].mass", line: 4 }));
  });

  test.each([
    ['{\n"name": "a"\n"bodies": []}', "bad.json:3:1: error: expected a comma"],
    ['"racing"', 'error: found "racing"; expected an object'],
    [" ".repeat(9 << 20), "8 MiB"],
    [{ ...COURSE, controller_defaults: { algorithm: "astar" } }, "controller_defaults.algorithm"],
  ])("exits 1 for bad file %#", async (content, message) => {
    const { status, stderr } = await worldfork("check", save("bad.json", content));
    expect(status).toBe(1);
    expect(stderr).toContain(message);
  });
});

test("list gives the presets and planners, a plugin's included", async () => {
  const { scenes, planners } = await json("list", "--plugin", EXAMPLE);
  expect(scenes).toContainEqual(expect.objectContaining({ name: "racing", kind: "arena" }));
  expect(planners.map(({ id }) => id).join(" ")).toBe(
    "spline fmc fmc-warm wave-jump explore cem icem mppi random hill-climber",
  );
  expect((await worldfork("list")).stdout).toMatch(/^ {2}racing +arena/m);
});

test("a scene's text cannot command the terminal or forge a line", async () => {
  const name = "a\u001b[2J\u009b\r\u202e\nerror: b";
  const file = save("loud.json", { ...COURSE, name, [name]: 1 });
  for (const args of [
    ["check", file],
    ["run", file, "--seconds", "0.1"],
  ]) {
    const { stdout, stderr } = await worldfork(...args);
    expect(stdout).toContain("a\\u001b[2J");
    expect(stdout + stderr).not.toMatch(/(?!\n)[\p{Cc}\u202e]|^error/mu);
  }
  expect((await json("run", file, "--seconds", "0.1")).scene).toBe(name);
});

test("a closed pipe is no error", async () => {
  const { child, ended } = start(["list"]);
  child.stdout.destroy();
  const { status, stderr } = await ended;
  expect([status, stderr]).toEqual([0, ""]);
});

test("help exits 0, and a missing or unknown command 2", async () => {
  const outcomes = [await worldfork("--help"), await worldfork(), await worldfork("fly")];
  expect(outcomes.map(({ status }) => status)).toEqual([0, 2, 2]);
});
