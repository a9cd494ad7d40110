/** The files of this checkout. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

export const ROOT = fileURLToPath(new URL("../../", import.meta.url));
export const inProject = (...names) => join(ROOT, ...names);
export const CLI = inProject("dist/cli/main.js");

export const textOf = (path) => readFileSync(inProject(path), "utf8");
export const jsonOf = (path) => JSON.parse(textOf(path));
/** The bytes of a file under test/fixtures. */
export const fixture = (path) => readFileSync(inProject("test/fixtures", path));
/** The URL of a file under examples/plugins. */
export const example = (name) => pathToFileURL(inProject("examples/plugins", name));
