import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { ROOT } from "../support/project.js";

const from = (path) => `export { x } from "${path}";`;

const BREACHES = {
  "src/core/up.ts": from("../threads/pool.js"),
  "src/threads/up.ts": from("../batch/batch.js"),
  "src/batch/up.ts": from("../kinds/toy/scene.js"),
  "src/planners/aside.ts": from("../batch/batch.js"),
  "src/runs/registry.ts": from("../kinds/index.js"),
  "src/experiments/host.ts": from("../load.js"),
  "src/kinds/toy/planner.ts": from("../../planners/planner.js"),
  "src/kinds/toy/sibling.ts": from("../toy2/scene.js"),
  "src/kinds/toy/registry.ts": from("../index.js"),
  "src/kinds/toy/entry.ts": from("worldfork"),
  "src/runs/bare.ts": 'import "../cli/main.js";',
  "src/runs/late.ts": 'export const x = () => import("../cli/main.js");',
  "src/runs/typed.ts": 'export type X = typeof import("../cli/main.js");',
  "src/runs/hen.ts": from("./egg.js"),
  "src/runs/egg.ts": from("./hen.js"),
  "lab/ui/up.ts": from("../state/run.js"),
  "lab/render/up.ts": from("../state/run.js"),
  "lab/state/up.ts": from("../features/files/open.js"),
  "lab/features/one/sibling.ts": from("../two/panel.js"),
  "lab/features/one/registry.ts": from("../../kinds/index.js"),
  "lab/kinds/toy/sibling.ts": from("../toy2/index.js"),
  "lab/kinds/toy/up.ts": from("../../app/app.js"),
  "lab/app/inner.ts": from("#lib/core/errors.js"),
  "lab/app/path.ts": from("../../src/core/errors.js"),
  "lab/state/hen.ts": 'export type { Egg } from "./egg.js";',
  "lab/state/egg.ts": 'export type Egg = 1;\nexport const x = () => import("./hen.js");',
  "src/threads/files.ts": 'export { readFileSync } from "node:fs";',
  "src/kinds/toy/sine.ts": "export const x = Math.sin(1);",
  "src/planners/power.ts": "export const x = 2 ** 0.5;",
};
const LAWFUL = {
  "src/kinds/toy/down.ts": from("../../batch/batch.js"),
  "src/kinds/toy/deep/own.ts": from("../runs/x.js"),
  "src/kinds/index.ts": from("./toy/scene.js"),
  "src/workers/host.ts": from("../kinds/index.js"),
  "lab/kinds/toy/down.ts": from("../../features/drive/controls.js"),
  "lab/state/library.ts": from("#lab-support"),
  "src/planners/root.ts": "export const x = Math.sqrt(2);",
};

test("the linter holds imports to one direction, and maths to what is the same everywhere", () => {
  const folder = mkdtempSync(join(tmpdir(), "worldfork-lint-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const file of ["biome.json", "scripts/layers.grit", "scripts/portable-maths.grit"]) {
    cpSync(join(ROOT, file), join(folder, file));
  }
  for (const [file, code] of Object.entries({ ...BREACHES, ...LAWFUL })) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), code);
  }
  const biome = join(ROOT, "node_modules/@biomejs/biome/bin/biome");
  const args = [biome, "lint", "--vcs-enabled=false", "--reporter=github", "src", "lab"];
  const { stdout } = spawnSync(process.execPath, args, { cwd: folder, encoding: "utf8" });
  const blamed = Array.from(stdout.matchAll(/^::error .*?((?:src|lab)[\\/][^,]+)/gm), ([, file]) =>
    file.replaceAll("\\", "/"),
  );
  expect(new Set(blamed)).toEqual(new Set(Object.keys(BREACHES)));
});
