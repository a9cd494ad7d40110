import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, onTestFinished } from "vitest";
import { COURSE } from "../planners/support.js";
import { ROOT } from "../support/script.js";

/** A task of a user's own: a scene, and a plugin with its reward. */
export const TASK = join(ROOT, "examples/plugins/speed-limit.json");
export const TASK_PLUGIN = join(ROOT, "examples/plugins/speed-limit.js");

export const SMALL = { walkers: 8, horizon: 4, frames: 4 };
export const SPEC = {
  seeds: [3, 1, 2],
  maxFrames: 40,
  variants: [{ algorithm: ["fmc", "cem"], ...SMALL }],
};

export const TRAP_PLUGIN = join(ROOT, "test/experiments/trap.js");

export const TRAPPED = { ...COURSE, evaluation: { metric: "trap", target: 1 } };

export const eventually = (read) => expect.poll(read, { timeout: 60_000 });

export const withoutTimings = (report) =>
  JSON.parse(
    JSON.stringify(report, (key, value) => (/planningMs$/i.test(key) ? undefined : value)),
  );

/** A folder for one test file, and the command line as it runs there. */
export function useFolder() {
  const folder = mkdtempSync(join(tmpdir(), "worldfork-experiment-"));
  afterAll(() => rmSync(folder, { recursive: true }));
  const path = (...names) => join(folder, ...names);
  const read = (...names) => readFileSync(path(...names), "utf8");

  /** `output` grows as the process prints, and `ended` resolves to its exit code. */
  function start(args, env) {
    const options = { cwd: folder, env: { ...process.env, ...env } };
    const child = spawn(process.execPath, [join(ROOT, "dist/cli/main.js"), ...args], options);
    const running = {
      output: "",
      ended: once(child, "close").then(([code]) => code),
      kill(signal = "SIGKILL") {
        child.kill(signal);
        return running.ended;
      },
    };
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (text) => (running.output += text));
    }
    onTestFinished(() => running.kill());
    return running;
  }

  return {
    path,
    read,
    start,
    report: (out) => JSON.parse(read(out, "report.json")),
    /** The numbers of the trials on disk. */
    journal(out) {
      const lines = read(out, "journal.jsonl").split("\n").slice(1);
      return lines.map((line) => JSON.parse(line).index).sort((a, b) => a - b);
    },
    save(name, content) {
      const isRaw = typeof content === "string" || Buffer.isBuffer(content);
      writeFileSync(path(name), isRaw ? content : JSON.stringify(content, null, 2));
      return name;
    },
    async worldfork(...args) {
      const running = start(args);
      const code = await running.ended;
      expect(running.output).not.toMatch(/^\s+at /m);
      return { code, output: running.output };
    },
  };
}
