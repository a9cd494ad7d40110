/** Saved runs in IndexedDB. A run's pieces, in order, are its recording's file. */
import { type DBSchema, type IDBPDatabase, openDB } from "idb";
import { WorldforkError } from "worldfork";
import { joinBytes, messageOf } from "#lab-support";

export interface StoredRun {
  id: string;
  name: string;
  planner: string;
  seed: number;
  dt: number;
  frames: number;
  /** Bytes stored. */
  size: number;
  /** False if its tab closed while it ran, or if it runs still. */
  isComplete: boolean;
  savedAt: number;
}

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

/** Stores a piece together with the entry that counts it, or neither. */
export function appendPiece(run: StoredRun, piece: Uint8Array): Promise<void> {
  return use(async (database) => {
    const transaction = database.transaction(["runs", "pieces"], "readwrite");
    const runs = transaction.objectStore("runs");
    const append = async (): Promise<void> => {
      if (((await runs.get(run.id))?.size ?? 0) !== run.size - piece.length)
        throw new Error(DELETED);
      await transaction.objectStore("pieces").put(piece, [run.id, run.size]);
      await runs.put(run);
    };
    // If the quota is the cause, only the transaction itself says so.
    for (const outcome of await Promise.allSettled([transaction.done, append()])) {
      if (outcome.status === "rejected") throw outcome.reason;
    }
  });
}

export function readPieces(id: string, start: number, length: number): Promise<Uint8Array> {
  return use(async (database) => {
    const parts: Uint8Array[] = [];
    const range = IDBKeyRange.bound([id, start + 1], [id, Infinity]);
    let cursor = await database.transaction("pieces").store.openCursor(range);
    for (; cursor; cursor = await cursor.continue()) {
      const [, end] = cursor.key;
      const offset = end - cursor.value.length;
      parts.push(cursor.value.subarray(Math.max(0, start - offset), start + length - offset));
      if (end >= start + length) return joinBytes(parts);
    }
    throw new Error(DELETED);
  });
}

/** The latest first. */
export async function listRuns(): Promise<StoredRun[]> {
  const runs = await use((database) => database.getAll("runs"));
  return runs.sort((a, b) => b.savedAt - a.savedAt);
}

const lockOf = (id: string): string => `worldfork run ${id}`;

/** Keeps every tab from deleting a run until the returned function is called, or this tab closes. */
export function holdRun(id: string): () => void {
  let release = (): void => {};
  const held = new Promise<void>((resolve) => (release = resolve));
  // Pages without HTTPS have no locks; there `appendPiece` notices a deletion.
  navigator.locks?.request(lockOf(id), { mode: "shared" }, () => held).catch(() => {});
  return release;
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
