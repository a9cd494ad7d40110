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

/** For what one tab returns to. The id tells it from what another tab has put in its place since. */
export function keepLatest(name: string, thing: unknown): string {
  const id = newId();
  void keep(name, { id, thing });
  return id;
}

export async function findLatest<T>(name: string, id: string): Promise<T> {
  const latest = (await findKept(name)) as { id: string; thing: T } | undefined;
  if (latest?.id === id) return latest.thing;
  throw new Error("This browser has not kept it. Open it again.");
}
