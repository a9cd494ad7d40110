/** A thread that ends the process once the client has died, even in the middle of a long call. */
import { workerData } from "node:worker_threads";

const INTERVAL_MS = 250;
const client: number = workerData;
const parent = process.ppid;

/** Windows gives an orphan no new parent, and elsewhere a dead process can linger as a zombie. */
function isClientAlive(): boolean {
  try {
    return process.ppid === parent && process.kill(client, 0);
  } catch {
    return false;
  }
}

setInterval(() => {
  if (!isClientAlive()) process.kill(process.pid, "SIGKILL");
}, INTERVAL_MS);
