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
