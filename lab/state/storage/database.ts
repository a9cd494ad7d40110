/** Saved runs in IndexedDB. A run's pieces, in order, are its recording's file. */
import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import { WorldforkError } from "worldfork";
import { joinBytes, messageOf } from "#lab-support";

/** What a recording's file holds so far. The first release stored none of the optional fields. */
export interface Summary {
  frames: number;
  /** In bytes. */
  size: number;
  /** False if its tab closed while it ran, or if it runs still. */
  isComplete: boolean;
  /** The frames that are steps of the world, and not cuts. */
  steps?: number;
  /** As they stood in its last frame. */
  seconds?: number;
  reward?: number;
  score?: { label: string; value: number };
  goalSeconds?: number;
}

export interface StoredRun extends Summary {
  id: string;
  name: string;
  planner: string;
  seed: number;
  dt: number;
  savedAt: number;
}

export const stepsOf = ({ steps, frames }: Summary): number => steps ?? Math.max(0, frames - 1);

interface Schema extends DBSchema {
  runs: { key: string; value: StoredRun };
  /** By the run and the offset just past the piece, so that a range finds the piece around a byte. */
  pieces: { key: [string, number]; value: Uint8Array };
}

let connection: Promise<IDBPDatabase<Schema>> | undefined;

function connect(): Promise<IDBPDatabase<Schema>> {
  connection ??= openDB<Schema>("worldfork", 1, {
    upgrade(database) {
      database.createObjectStore("runs", { keyPath: "id" });
      database.createObjectStore("pieces");
    },
    // A later release in another tab needs the database to itself for its upgrade.
    blocking: () => void disconnect(),
  });
  return connection;
}

async function disconnect(): Promise<void> {
  const old = connection;
  connection = undefined;
  (await old?.catch(() => undefined))?.close();
}

/** After a failure the next call connects afresh, since the browser may have closed the database. */
async function use<T>(work: (database: IDBPDatabase<Schema>) => Promise<T>): Promise<T> {
  try {
    return await work(await connect());
  } catch (cause) {
    void disconnect();
    const isFull = cause instanceof DOMException && cause.name === "QuotaExceededError";
    const reason = isFull ? "This site's share of the device's storage is full." : messageOf(cause);
    throw new WorldforkError("STORAGE_FAILED", reason, { cause });
  }
}

const DELETED = "The saved run has been deleted from this device.";

/**
 * Stores the last bytes of a run together with the entry that counts them, or neither. Bytes that are
 * there already are skipped, since the page may try again what a crashed worker had all but stored.
 */
export function appendPiece(run: StoredRun, piece: Uint8Array): Promise<void> {
  return use(async (database) => {
    const transaction = database.transaction(["runs", "pieces"], "readwrite");
    const runs = transaction.objectStore("runs");
    const append = async (): Promise<void> => {
      const { size = 0, name = run.name } = (await runs.get(run.id)) ?? {};
      const missing = run.size - size;
      if (missing > piece.length) throw new Error(DELETED);
      if (missing <= 0) return;
      // No `commit()` here: in Chromium, a write that is past the quota then may never end.
      await Promise.all([
        transaction.objectStore("pieces").put(piece.subarray(-missing), [run.id, run.size]),
        runs.put({ ...run, name, savedAt: Date.now() }),
      ]);
    };
    // If the quota is the cause, only the transaction itself says so.
    for (const outcome of await Promise.allSettled([transaction.done, append()])) {
      if (outcome.status === "rejected") throw outcome.reason;
    }
  });
}

/** It asks for everything at once, so that a page that is busy drawing holds up no writer. */
export function readPieces(id: string, start: number, length: number): Promise<Uint8Array> {
  if (length === 0) return Promise.resolve(new Uint8Array());
  const end = start + length;
  return use(async (database) => {
    const transaction = database.transaction("pieces");
    const rest = IDBKeyRange.bound([id, end], [id, Infinity]);
    const reads = Promise.all([
      transaction.store.getAll(IDBKeyRange.bound([id, start + 1], [id, end])),
      transaction.store.get(rest),
      transaction.store.getKey(rest),
    ]);
    transaction.commit();
    const [inside, last, lastKey] = await reads;
    if (!last || !lastKey) throw new Error(DELETED);
    const surplus = lastKey[1] - end;
    const bytes = joinBytes(surplus > 0 ? [...inside, last.subarray(0, -surplus)] : inside);
    return bytes.subarray(-length);
  });
}

/** The latest first. The first release could leave an entry with nothing in it. */
export async function listRuns(): Promise<StoredRun[]> {
  const runs = await use((database) => database.getAll("runs"));
  return runs.filter((run) => stepsOf(run) > 0).sort((a, b) => b.savedAt - a.savedAt);
}

export function renameRun(id: string, name: string): Promise<void> {
  return use(async (database) => {
    const { store, done } = database.transaction("runs", "readwrite");
    const run = await store.get(id);
    await Promise.all([run && store.put({ ...run, name }), done]);
  });
}

const lockOf = (id: string): string => `worldfork run ${id}`;

/** Keeps every tab from deleting a run until the returned function is called, or this tab closes. */
export function holdRun(id: string): () => Promise<unknown> {
  let release = (): void => {};
  const held = new Promise<void>((resolve) => (release = resolve));
  // Pages without HTTPS have no locks; there `appendPiece` notices a deletion.
  const freed = navigator.locks
    ?.request(lockOf(id), { mode: "shared" }, () => held)
    .catch(() => {});
  return async () => {
    release();
    await freed;
  };
}

/** Returns false, and deletes nothing, if a tab has the run open. */
export async function deleteRun(id: string): Promise<boolean> {
  const erase = (): Promise<boolean> =>
    use(async (database) => {
      const transaction = database.transaction(["runs", "pieces"], "readwrite");
      await Promise.all([
        transaction.objectStore("runs").delete(id),
        transaction.objectStore("pieces").delete(IDBKeyRange.bound([id, 0], [id, Infinity])),
        transaction.done,
      ]);
      return true;
    });
  if (!navigator.locks) return erase();
  return navigator.locks.request(
    lockOf(id),
    { ifAvailable: true },
    async (lock) => lock !== null && erase(),
  );
}
