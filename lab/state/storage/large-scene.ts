/** The latest scene that was too large for the address, kept on this device for a reload. */
import type { Json } from "../fields.js";

/** A cache of responses takes any size, and needs no change to the database of saved runs. */
const CACHE = "worldfork.large-scene.1";

const pathOf = (id: string): string => `large-scene/${id}`;

let writing = Promise.resolve();

async function replace(id: string, source: Json): Promise<void> {
  const cache = await caches.open(CACHE);
  const older = await cache.keys();
  await cache.put(pathOf(id), Response.json(source));
  for (const request of older) await cache.delete(request);
}

/** Returns the id to find it by. Where the browser stores nothing, only the reload is lost. */
export function keepLargeScene(source: Json): string {
  const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
  writing = writing.then(() => replace(id, source)).catch(() => {});
  return id;
}

/** `undefined` if it could not be stored, or another has taken its place. */
export async function findLargeScene(id: string): Promise<unknown> {
  try {
    return await (await caches.match(pathOf(id), { cacheName: CACHE }))?.json();
  } catch {
    return undefined;
  }
}
