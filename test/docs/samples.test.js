/**
 * Runs the `js` samples of the README and the docs, as a user's own files. A sample with an import of
 * its own starts a program, and one without goes on with the last. A comment after `console.log` is
 * what that line must print. A sample that needs a page says `js browser`.
 */
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { runNode, useFolder } from "../support/processes.js";
import { inProject, ROOT, textOf } from "../support/project.js";

const PAGES = ["README.md", ...readdirSync(inProject("docs")).map((name) => `docs/${name}`)];
const { path } = useFolder();

function programsOf(page) {
  const programs = [];
  for (const [, code] of textOf(page).matchAll(/^```js\n(.*?)^```/gms)) {
    if (programs.length === 0 || /^import |^export default/m.test(code)) programs.push("");
    programs[programs.length - 1] += code;
  }
  return programs;
}

function userProject() {
  const folder = mkdtempSync(path("project-"));
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(ROOT, join(folder, "node_modules/worldfork"), "junction");
  symlinkSync(inProject("node_modules/three"), join(folder, "node_modules/three"), "junction");
  cpSync(inProject("examples"), join(folder, "examples"), { recursive: true });
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  return folder;
}

/** As GitHub names them. */
function anchorsOf(page) {
  return Array.from(textOf(page).matchAll(/^#+ (.*)/gm), ([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );
}

describe.each(PAGES.filter((page) => page.endsWith(".md")))("%s", (page) => {
  test.each(programsOf(page))("runs sample %$", { tags: "slow" }, async (code) => {
    const cwd = userProject();
    writeFileSync(join(cwd, "sample.js"), code);
    const stdout = await runNode(["sample.js"], { cwd });
    const promised = Array.from(code.matchAll(/console\.log\(.*; \/\/ (.*)/g), ([, line]) => line);
    expect(stdout.split("\n")).toEqual(expect.arrayContaining(promised));
  });

  test("has no broken link", () => {
    const links = textOf(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g);
    const broken = [...links].filter(([, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      return !existsSync(inProject(target)) || (anchor && !anchorsOf(target).includes(anchor));
    });
    expect(broken.map(([link]) => link)).toEqual([]);
  });
});
