/** A page that holds a view and nothing else, built from source and served on loopback. */
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import sirv from "sirv";
import { build } from "vite";
import { workerEntry } from "../../lab/build/worker-entry.js";

export async function serveViewPage() {
  const outDir = await mkdtemp(join(tmpdir(), "worldfork-view-"));
  await build({
    root: fileURLToPath(new URL("page", import.meta.url)),
    publicDir: fileURLToPath(new URL("../../examples/plugins", import.meta.url)),
    configFile: false,
    plugins: [workerEntry()],
    logLevel: "error",
    worker: { format: "es" },
    build: { outDir, minify: false },
  });
  const server = createServer(sirv(outDir)).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    async close() {
      server.closeAllConnections();
      server.close();
      await rm(outDir, { recursive: true });
    },
  };
}
