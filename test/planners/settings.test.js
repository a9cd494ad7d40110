import { expect, test } from "vitest";
import { createPlanner, listPlanners, loadScene } from "worldfork";
import { failure } from "../support/errors.js";
import { textOf } from "../support/project.js";
import { owned } from "../support/worlds.js";
import { COURSE } from "./support.js";

const scene = await loadScene(COURSE);
const planners = listPlanners();

test.each(planners)(
  "$id has the settings that it lists, and holds to their ranges",
  async (info) => {
    const { settings } = owned(await createPlanner(info.id, scene));
    expect(Object.keys(settings)).toEqual(Object.keys(info.settings));
    for (const [key, setting] of Object.entries(info.settings)) {
      expect(settings[key]).toBe(setting.default);
      expect(setting.title && setting.description).toBeTruthy();
      const outside = "min" in setting ? [setting.min - 1, setting.max + 1, Number.NaN] : ["maybe"];
      if (setting.integer) outside.push(setting.min + 0.5);
      for (const value of outside) {
        const refusal = { code: "INVALID_SETTINGS", path: key };
        await expect(createPlanner(info.id, scene, { [key]: value })).rejects.toMatchObject(
          refusal,
        );
      }
    }
  },
);

test("the manual gives every setting with its default and range", () => {
  const lines = ["planners", "explore"].flatMap((page) => textOf(`docs/${page}.md`).split("\n"));
  for (const [key, setting] of planners.flatMap((info) => Object.entries(info.settings))) {
    const range = "min" in setting ? ` ${setting.min}–${setting.max} |` : "";
    const start = `| \`${key}\` | ${setting.default} |${range}`.replace("|  |", "| |");
    expect(
      lines.some((line) => line.replace(/ +/g, " ").startsWith(start)),
      start,
    ).toBe(true);
  }
});

test.each(planners)("$id takes the settings that experiment files give to all", async ({ id }) => {
  const variant = { algorithm: id, walkers: 2, horizon: 1, frames: 4, recording: 0, seed: 3 };
  expect(owned(await createPlanner(id, scene, variant)).settings.frames).toBe(4);
});

test.each([
  ["fmc", { walker: 3 }, 'walker: fmc has no such setting; the nearest is "walkers"'],
  ["cem", { elites: 3 }, "cem has no such setting"],
  ["fmc", { walkers: 0, noise: 11 }, "2 errors"],
  ["fmc", { walkers: 4, elites: 5 }, "elites: found 5; expected at most walkers"],
  ["wave-jump", { walkers: 4, elites: 5 }, "elites: found 5; expected at most walkers"],
  ["wave-jump", { horizon: 8, max_horizon: 7 }, "max_horizon: found 7"],
  ["icem", { icem_sigma: 0.1, icem_min_sigma: 0.2 }, "icem_min_sigma: found 0.2"],
  ["random", { threads: 65 }, "threads: found 65; expected a whole number from 1 to 64"],
  ["random", [], "expected an object"],
])("%s refuses %j", async (id, settings, text) => {
  await expect(createPlanner(id, scene, settings)).rejects.toEqual(
    failure("INVALID_SETTINGS", text),
  );
});

test.each(["astar", "constructor"])("there is no planner %s", async (id) => {
  const refusal = { code: "NOT_FOUND", hint: expect.stringContaining("wave-jump") };
  await expect(createPlanner(id, scene)).rejects.toMatchObject(refusal);
});

test.each(["fmc", "mppi"])("%s refuses a search that is too large for memory", async (id) => {
  const huge = createPlanner(id, scene, { walkers: 8192, horizon: 4096 });
  await expect(huge).rejects.toEqual(failure("LIMIT_EXCEEDED", "the limit is"));
});

test("the largest population has room for its elites", async () => {
  const planner = await createPlanner("fmc", scene, { walkers: 8192, elites: 128 });
  expect(owned(planner).settings.elites).toBe(128);
});
