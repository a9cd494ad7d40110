/** A Python process that has Gymnasium and native MuJoCo, and runs the workloads of python/bench.py. */
import { spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { FOLDER, install, PYTHON, prepareEnvironment } from "../../scripts/python.js";

/** Undefined where there is no Python. */
export function startPython() {
  if (!prepareEnvironment()) return undefined;
  install("gymnasium[mujoco]", "mujoco==4.1.0");
  const child = spawn(PYTHON, [join(FOLDER, "bench.py")], { stdio: ["pipe", "pipe", "inherit"] });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  return {
    sampler: (workload) => async (milliseconds) => {
      child.stdin.write(`${JSON.stringify([milliseconds, ...workload])}\n`);
      const { value, done } = await lines.next();
      if (done) throw new Error("python/bench.py failed.");
      return Number(value);
    },
    stop: () => child.stdin.end(),
  };
}
