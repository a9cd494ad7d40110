import { fileURLToPath } from "node:url";
import { defineConfig } from "vite";
import { guide } from "./build/guide.js";
import { offline } from "./build/offline.js";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

export default defineConfig({
  // Relative addresses let the built folder work under any path.
  base: "./",
  logLevel: "warn",
  plugins: [guide(), offline()],
  worker: { format: "es" },
  build: {
    outDir: "../dist/lab",
    emptyOutDir: true,
    target: "es2023",
    // The size that matters is the compressed first load, which a test watches.
    chunkSizeWarningLimit: Infinity,
    reportCompressedSize: false,
    rolldownOptions: {
      input: {
        lab: here("index.html"),
        workshop: here("workshop.html"),
        guide: here("styles/guide.css"),
      },
    },
  },
});
