import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig(({ mode }) => ({
  test: {
    // Installing takes minutes and a registry, so `npm run check:install` does it apart.
    include: [mode === "install" ? "test/install/*.check.js" : "test/**/*.test.js"],
    // The default leaves one core idle, and browser tests mostly wait.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    // A process for each file would load and warm up the engines a hundred times.
    isolate: false,
    testTimeout: 120_000,
    hookTimeout: 120_000,
    tags: [
      { name: "program", description: "Needs a browser or a server; set by systemProgram." },
      { name: "slow", description: "Takes well over a second on a quiet machine." },
    ],
    restoreMocks: true,
    unstubEnvs: true,
    // Tests import the built package as Node loads it for users, workers and all.
    server: { deps: { external: [/\/dist\//] } },
  },
}));
