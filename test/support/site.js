/** Builds a folder with Vite, as a user's project would be, and serves it on loopback. */
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import sirv from "sirv";
import { build } from "vite";

/** The example plugins lie beside the page. `before` sees each request first, and returns true if it has answered. */
export async function serveSite(root, before = () => false) {
  const outDir = await mkdtemp(join(tmpdir(), "worldfork-site-"));
  await build({
    root: fileURLToPath(root),
    publicDir: fileURLToPath(new URL("../../examples/plugins", import.meta.url)),
    configFile: false,
    logLevel: "error",
    worker: { format: "es" },
    build: { outDir },
  });
  const files = sirv(outDir);
  const server = createServer(
    (request, response) => before(request, response) || files(request, response),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    async close() {
      server.closeAllConnections();
      server.close();
      await rm(outDir, { recursive: true });
    },
  };
}
