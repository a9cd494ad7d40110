// Bundles the engine, with all its dependencies, into the Python package: a wheel has no node_modules.
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "rolldown";
import { DIST, keepOwnUrl, licenceOf } from "./bundling.js";

const ENGINE = join(DIST, "../python/src/worldfork/engine");
/** The process, and the script of each kind of thread that it starts. */
const ENTRIES = ["bridge/main", "bridge/watchdog", "workers/pool.node", "workers/trial.node"];
const { version, peerDependencies } = JSON.parse(readFileSync(join(DIST, "../package.json")));

rmSync(ENGINE, { recursive: true, force: true });
const { output } = await build({
  input: Object.fromEntries(ENTRIES.map((entry) => [entry, join(DIST, `${entry}.js`)])),
  platform: "node",
  resolve: { mainFields: ["module", "main"] },
  // Only a queue needs these, and that is the command line's job.
  external: Object.keys(peerDependencies),
  plugins: [keepOwnUrl],
  output: {
    dir: ENGINE,
    chunkFileNames: "chunks/[name]-[hash].js",
    minify: { mangle: false, compress: false },
  },
});

// Each looks for its binary beside the chunk that its script has become.
for (const binary of ["manifold-3d/manifold.wasm", "@mujoco/mujoco/mujoco.wasm"]) {
  cpSync(fileURLToPath(import.meta.resolve(binary)), join(ENGINE, "chunks", basename(binary)));
}

const packages = output
  .flatMap(({ moduleIds = [] }) => moduleIds)
  .flatMap((id) => /.*node_modules\/((@[^/]+\/)?[^/]+)/.exec(id.replaceAll("\\", "/"))?.[1] ?? []);
const ours = readFileSync(join(DIST, "../LICENSE"), "utf8");
const licences = [`worldfork\n\n${ours}`, ...[...new Set(packages)].sort().map(licenceOf)];
writeFileSync(join(ENGINE, "LICENSES.txt"), licences.join("\n\n"));
writeFileSync(join(ENGINE, "package.json"), JSON.stringify({ type: "module", version }));
