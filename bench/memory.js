import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

export const MIB = 1024 * 1024;

setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc");

/** `process.memoryUsage()` after a full collection. */
export function memoryInUse() {
  collectGarbage();
  collectGarbage();
  return process.memoryUsage();
}
