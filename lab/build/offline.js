import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, sep } from "node:path";

/** Larger than all the rest together, so it is stored only once a robot has needed it. */
const ON_DEMAND = /^assets\/mujoco/;

/** A Vite plugin that writes the service worker, with the list of the files to store. */
export function offline() {
  return {
    name: "offline",
    writeBundle({ dir }) {
      const files = readdirSync(dir, { recursive: true })
        .filter((file) => statSync(join(dir, file)).isFile())
        .map((file) => file.replaceAll(sep, "/"))
        .sort();
      const hash = createHash("sha256");
      for (const file of files) hash.update(readFileSync(join(dir, file)));
      const version = hash.digest("hex").slice(0, 16);
      const build = { version, files: files.filter((file) => !ON_DEMAND.test(file)) };
      const code = readFileSync(
        new URL("../app/offline/service-worker.js", import.meta.url),
        "utf8",
      );
      writeFileSync(
        join(dir, "service-worker.js"),
        `const BUILD = ${JSON.stringify(build)};\n${code}`,
      );
    },
  };
}
