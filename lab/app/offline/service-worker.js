/**
 * Isolates the Lab on a host that sends no headers for that, and keeps its files for offline use.
 * The build puts `BUILD` above this: `{ version, files }`, with paths from the Lab's folder.
 */
const { scope } = self.registration;
const PREFIX = `worldfork ${scope} `;
const CACHE = PREFIX + BUILD.version;
const FILES = new Set(BUILD.files);

/** Undefined for all that is not the Lab's own, which is left alone. */
function pathOf({ url, method }) {
  if (method !== "GET" || !url.startsWith(scope)) return undefined;
  const path = url.slice(scope.length).replace(/[?#].*/, "") || "index.html";
  return FILES.has(path) || /^(assets|plugins)\//.test(path) ? path : undefined;
}

/** An asset's name holds its hash, so a stored one is never stale. Other files are asked for first. */
async function load(path) {
  const cache = await caches.open(CACHE).catch(() => undefined);
  const stored = await cache?.match(path);
  if (stored && path.startsWith("assets/")) return stored;
  try {
    const response = await fetch(path);
    // A full disk costs the offline copy, and nothing else.
    if (response.ok) await cache?.put(path, response.clone()).catch(() => {});
    return response;
  } catch (error) {
    if (stored) return stored;
    throw error;
  }
}

function isolated(response) {
  const headers = new Headers(response.headers);
  headers.set("Cross-Origin-Opener-Policy", "same-origin");
  headers.set("Cross-Origin-Embedder-Policy", "require-corp");
  return new Response(response.body, { status: response.status, headers });
}

async function storeAll() {
  const cache = await caches.open(CACHE);
  const plugins = await (await load("plugins.json")).json();
  for (const path of [...FILES, ...plugins]) if (!(await cache.match(path))) await load(path);
  const older = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(older.map((name) => caches.delete(name)));
}

self.addEventListener("install", () => self.skipWaiting());
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));
// If the network goes meanwhile, the next visit fetches the rest.
self.addEventListener("message", (event) => event.waitUntil(storeAll().catch(() => {})));
self.addEventListener("fetch", (event) => {
  const path = pathOf(event.request);
  if (path) event.respondWith(load(path).then(isolated));
});
