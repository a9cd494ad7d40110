/**
 * Builds after `npm ci` and before `npm pack`. In a clone, `npx worldfork` links the package into npm's
 * cache and so comes here too, where a build would be slow and would pull files from under a running Lab.
 */
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

const isBuilt = existsSync(new URL("../dist/lab/index.html", import.meta.url));
if (process.env.npm_command !== "exec" || !isBuilt) execSync("npm run build", { stdio: "inherit" });
