/** Things that outlive a reload, such as the latest report. A newer one replaces its namesake. */
import { type IDBPDatabase, openDB } from "idb";

async function use<T>(work: (database: IDBPDatabase) => Promise<T>): Promise<T> {
  const database = await openDB("worldfork.kept", 1, {
    upgrade: (created) => void created.createObjectStore("things"),
  });
  return work(database).finally(() => database.close());
}

/** Takes what `structuredClone` does. Returns false where the browser has no room, or stores nothing. */
export function keep(name: string, thing: unknown): Promise<boolean> {
  return use((database) => database.put("things", thing, name)).then(
    () => true,
    () => false,
  );
}

/** `undefined` if there is none. Another release may have kept it, so check what it holds. */
export function findKept(name: string): Promise<unknown> {
  return use((database) => database.get("things", name)).catch(() => undefined);
}

export async function forget(name: string): Promise<void> {
  await use((database) => database.delete("things", name)).catch(() => {});
}

export const newId = (): string => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** Nothing tells a page that another tab has closed for good, so only this many keep their things. */
const MAX_TABS = 8;

async function dropOldest(name: string): Promise<void> {
  const range = IDBKeyRange.bound(`${name} `, `${name}!`);
  const keys = await use((database) => database.getAllKeys("things", range)).catch(() => []);
  for (const key of keys.slice(0, -MAX_TABS)) await forget(String(key));
}

/** Keeps what this tab returns to, in place of its `former` one. Returns the key to find it by. */
export function keepForTab(name: string, thing: unknown, former?: string): string {
  const key = `${name} ${Date.now()} ${newId()}`;
  void keep(key, thing).then(async () => {
    if (former) await forget(former);
    await dropOldest(name);
  });
  return key;
}

export async function findForTab<T>(key: string): Promise<T> {
  const thing = await findKept(key);
  if (thing !== undefined) return thing as T;
  throw new Error("This browser has not kept it. Open it again.");
}
