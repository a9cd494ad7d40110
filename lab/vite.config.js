import { fileURLToPath } from "node:url";
import { defineConfig, normalizePath } from "vite";
import { guide } from "./build/guide.js";
import { offline } from "./build/offline.js";
import { workerEntry } from "./build/worker-entry.js";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

const LIBRARY = normalizePath(here("../dist/"));
/** Manifold and MuJoCo import these only where they run in Node. */
const NODE_ONLY = ["node:module", "module"];

export default defineConfig({
  // Relative addresses let the built folder work under any path.
  base: "./",
  logLevel: "warn",
  plugins: [workerEntry(), guide(), offline()],
  worker: { format: "es", rolldownOptions: { external: NODE_ONLY } },
  build: {
    outDir: "../dist/lab",
    emptyOutDir: true,
    target: "es2023",
    // Preloading needs a document, and the worker shares chunks with the page.
    modulePreload: false,
    // The size that matters is the compressed first load, which a benchmark watches.
    chunkSizeWarningLimit: Infinity,
    reportCompressedSize: false,
    rolldownOptions: {
      external: NODE_ONLY,
      // The library does nothing on import, so a name from an entry point brings only its own module.
      treeshake: { moduleSideEffects: (id) => !id.startsWith(LIBRARY) },
      // This check counts a re-export as a use, though the module does stay in a chunk of its own.
      checks: { ineffectiveDynamicImport: false },
      input: {
        lab: here("index.html"),
        workshop: here("workshop.html"),
        guide: here("ui/styles/guide.css"),
      },
    },
  },
});
