/** Builds a folder with Vite, as a user's project would be, and serves it on loopback. */
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import sirv from "sirv";
import { build } from "vite";
import { inProject } from "./project.js";
import { serve } from "./server.js";

/** The example plugins lie beside the page. `before` sees each request first, and returns true if it has answered. */
export async function serveSite(root, before = () => false) {
  const outDir = await mkdtemp(join(tmpdir(), "worldfork-site-"));
  await build({
    root: fileURLToPath(root),
    publicDir: inProject("examples/plugins"),
    configFile: false,
    logLevel: "error",
    worker: { format: "es" },
    build: { outDir },
  });
  const files = sirv(outDir);
  const server = await serve(
    (request, response) => before(request, response) || files(request, response),
  );
  return {
    url: server.url,
    async close() {
      server.close();
      await rm(outDir, { recursive: true });
    },
  };
}
