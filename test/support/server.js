import { once } from "node:events";
import { createServer } from "node:http";

/** Serves HTTP on a free port of loopback. */
export async function serve(handle) {
  const server = createServer(handle);
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    close: () => server.close().closeAllConnections(),
  };
}
