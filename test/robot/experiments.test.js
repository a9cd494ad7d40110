import { expect, test } from "vitest";
import { runExperiment } from "worldfork";
import { useExperiments, withoutTimings } from "../experiments/support.js";
import { binaryStl, box, mesh, readerOf, urdf } from "./model-files.js";

const { save, report, worldfork } = useExperiments();
const FILES = {
  "arm.urdf": urdf({ collision: mesh("a.stl") }),
  "a.stl": binaryStl(box([0.1, 0.1, 0.1])),
};
for (const [name, content] of Object.entries(FILES)) save(name, content);

const TASK = { kind: "robot", model: "arm.urdf", rewards: { up: { value: "-qpos('hinge')" } } };
const SPEC = {
  seeds: [1, 2],
  maxFrames: 100,
  variants: [{ algorithm: "none" }, { algorithm: "cem", walkers: 8, horizon: 2, frames: 50 }],
};

test("an experiment takes bare models, and scenes that name one", { tags: "slow" }, async () => {
  const scenes = ["arm.urdf", TASK];
  await worldfork("experiment --out listed --jobs 2", save("listed.json", { ...SPEC, scenes }));
  const { results } = report("listed");
  const [none, , cem] = results.slice(4).map(({ reward }) => reward);
  expect(cem).toBeGreaterThan(none + 0.01);

  await worldfork("experiment --out given --scene arm.urdf", save("spec.json", SPEC));
  expect(withoutTimings(report("given").results)).toEqual(withoutTimings(results.slice(0, 4)));
  const here = await runExperiment(SPEC, { scenes, readFile: readerOf(FILES), jobs: 1 });
  expect(withoutTimings(here.results)).toEqual(withoutTimings(results));
});
