// Bundles the command line and the worker's script over tsc's output. Node takes longer to find and
// link some 250 small modules than a short run takes; each command still loads only when it runs.
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute, join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "rolldown";

const DIST = fileURLToPath(new URL("../dist/", import.meta.url));
const CHUNKS = "bundle";
/** What every run needs. Other packages stay imports. */
const BUNDLED = ["commander", "jsonc-parser", "zod"];

/** Each of these shares one file with all that it imports, less what an earlier one has taken. */
const groups = Object.entries({
  start: ["cli/output.js", "core/batch.js"],
  run: ["cli/run.js"],
  arena: ["arena/scene.js"],
}).map(([name, paths], index) => ({
  name,
  test: (id) => paths.some((path) => id === join(DIST, path)),
  priority: 9 - index,
}));

const isOurs = (id) => id.startsWith(".") || id.startsWith("#") || isAbsolute(id);

/** Keeps paths from `import.meta.url` true. Every output file lies one folder below dist/. */
const keepOwnUrl = {
  name: "keep-own-url",
  transform(code, id) {
    if (!id.startsWith(DIST) || !code.includes("import.meta.url")) return null;
    const path = JSON.stringify(`../${relative(DIST, id).replaceAll(sep, "/")}`);
    return code.replaceAll("import.meta.url", `new URL(${path}, import.meta.url).href`);
  },
};

function licenceOf(name) {
  const folder = join(dirname(DIST), "node_modules", name);
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  return `${name}\n\n${readFileSync(join(folder, file), "utf8")}`;
}

rmSync(join(DIST, CHUNKS), { recursive: true, force: true });
for (const entry of ["cli/main.js", "threads/worker.node.js"]) {
  await build({
    input: join(DIST, entry),
    platform: "node",
    resolve: { mainFields: ["module", "main"] },
    external: (id) => !isOurs(id) && !BUNDLED.includes(id),
    plugins: [keepOwnUrl],
    output: {
      dir: DIST,
      entryFileNames: entry,
      chunkFileNames: `${CHUNKS}/[name]-[hash].js`,
      codeSplitting: entry.startsWith("cli") && { groups },
      minify: { mangle: false, compress: false },
    },
  });
}
writeFileSync(join(DIST, CHUNKS, "LICENSES.txt"), BUNDLED.map(licenceOf).join("\n\n"));
