import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { ROOT } from "../support/script.js";

const BREACHES = {
  "src/core/up.ts": 'export { x } from "../threads/pool.js";',
  "src/planners/kind.ts": 'export { x } from "../arena/scene.js";',
  "src/runs/kinds.ts": 'export { x } from "../kinds.js";',
  "src/arena/planner.ts": 'export { x } from "../planners/planner.js";',
  "src/threads/files.ts": 'export { readFileSync } from "node:fs";',
  "src/arena/sine.ts": "export const x = Math.sin(1);",
  "src/planners/power.ts": "export const x = 2 ** 0.5;",
};
const LAWFUL = {
  "src/arena/down.ts": 'export { x } from "../threads/pool.js";',
  "src/planners/root.ts": "export const x = Math.sqrt(2);",
};

test("the linter holds imports to one direction, and maths to what is the same everywhere", () => {
  const folder = mkdtempSync(join(tmpdir(), "worldfork-lint-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const file of ["biome.json", "scripts/portable-maths.grit"]) {
    cpSync(join(ROOT, file), join(folder, file));
  }
  for (const [file, code] of Object.entries({ ...BREACHES, ...LAWFUL })) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), code);
  }
  const biome = join(ROOT, "node_modules/@biomejs/biome/bin/biome");
  const args = [biome, "lint", "--vcs-enabled=false", "--reporter=github", "src"];
  const { stdout } = spawnSync(process.execPath, args, { cwd: folder, encoding: "utf8" });
  const blamed = Array.from(stdout.matchAll(/^::error .*?(src[\\/][^,]+)/gm), ([, file]) =>
    file.replaceAll("\\", "/"),
  );
  expect(new Set(blamed)).toEqual(new Set(Object.keys(BREACHES)));
});
