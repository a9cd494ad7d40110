/** Adds a kind to a copy of the source as a contributor would: one folder, and one line in the registry. */
import { cpSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { launch, runNode, useFolder } from "../support/processes.js";
import { inProject, textOf } from "../support/project.js";

const { path, read, save } = useFolder();
const options = { cwd: path() };
const TSC = inProject("node_modules/typescript/bin/tsc");
const worldfork = (line) => runNode(["dist/cli/main.js", ...line.split(" ")], options);
const json = async (line) => JSON.parse(await worldfork(`${line} --json`));

function addKind(line, edit = (code) => code) {
  for (const name of ["src", "package.json", "tsconfig.json"]) {
    cpSync(inProject(name), path(name), { recursive: true });
  }
  cpSync(inProject("test/kinds/toy"), path("src/kinds/toy"), { recursive: true });
  save("src/kinds/toy/kind.ts", edit(read("src/kinds/toy/kind.ts")));
  save("src/kinds/index.ts", textOf("src/kinds/index.ts").replace("register({", `$&${line}`));
}

symlinkSync(inProject("node_modules"), path("node_modules"), "junction");

test("a new kind is planned on, recorded, verified and compared", { tags: "slow" }, async () => {
  addKind('toy: () => import("./toy/kind.js"),');
  await runNode([TSC], options);
  const evaluation = { metric: "nearness", target: 0.9, seconds: 4 };
  save("bead.json", { kind: "toy", name: "Bead", target: 5, mass: 1, evaluation });
  expect(await worldfork("check bead.json")).toContain('valid toy scene "Bead"');

  const alone = await json("run bead.json --threads 1");
  const shared = await json("run bead.json --threads 2 --record bead.wfr");
  expect(shared).toMatchObject({ threads: 2, frames: 80, success: true, hash: alone.hash });
  expect(shared.gap).toBeLessThan(0.5);
  expect(await worldfork("run bead.json --planner none")).toMatch(/Gap +4\.\d m/);
  const verdict = { verified: true, fromSeed: true, frames: 80, hash: alone.hash };
  expect(await json("verify bead.wfr")).toMatchObject(verdict);

  const variants = ["spline", "cem", "none"].map((algorithm) => ({ algorithm }));
  save("study.json", { scenes: ["bead.json"], seeds: [1, 2], variants });
  await worldfork("experiment study.json --out study --jobs 2");
  const { results } = JSON.parse(read("study/report.json"));
  expect(results.map(({ success }) => success)).toEqual([true, true, true, true, false, false]);

  // Each world in turn is the one that fails, so that a worker meets some of the errors.
  const codes = `
    import { createBatch, loadScene } from "worldfork";
    const scene = await loadScene({ kind: "toy", target: 0, mass: 1 });
    const batch = await createBatch(scene, { worlds: 64, threads: 2 });
    for (let world = 0; world < 64; world++) {
      batch.reset();
      batch.command({ type: "push", body: 0, velocity: [200, 0] }, world);
      try { batch.step(new Float32Array(64), 2000); } catch ({ code }) { console.log(code); }
    }`;
  expect(await runNode([save("codes.js", codes)], options)).toBe("LIMIT_EXCEEDED\n".repeat(64));
});

test("the compiler reports what a kind leaves out or gets wrong", { tags: "slow" }, async () => {
  const omit = (code) => code.replace("streamEvents: undefined,", "").replace(/push: .*/, "");
  addKind('bead: () => import("./toy/kind.js"),', omit);
  const { output } = await launch(process.execPath, [TSC, "--noEmit"], options).ended;
  expect(output).toMatch(/'streamEvents' is missing/);
  expect(output).toMatch(/'push' is missing/);
  expect(output).toMatch(/src\/kinds\/index\.ts.*error/);
});
