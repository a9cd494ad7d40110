/** Runs the command line and other programs, as a user would. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, onTestFinished } from "vitest";
import { CLI, ROOT } from "./project.js";

/** `expect.poll`. The time only bounds a failure, so it allows for a very busy machine. */
export const eventually = (read) => expect.poll(read, { timeout: 100_000 });

/**
 * Starts a program, for the length of a test at most. `printed` has its `stdout`, `stderr` and
 * `output` (the two together) so far. `ended` resolves to those and its exit `status`.
 */
export function launch(program, args, { cwd = ROOT, env } = {}) {
  const child = spawn(program, args, { cwd, env: { ...process.env, ...env } });
  const printed = { stdout: "", stderr: "", output: "" };
  for (const stream of ["stdout", "stderr"]) {
    child[stream].setEncoding("utf8").on("data", (text) => {
      printed[stream] += text;
      printed.output += text;
    });
  }
  const ended = once(child, "close").then(([status]) => ({ ...printed, status }));
  const kill = (signal = "SIGKILL") => {
    child.kill(signal);
    return ended;
  };
  onTestFinished(() => kill());
  return { child, printed, ended, kill };
}

/** What Node prints. It must succeed. */
export async function runNode(args, options) {
  const { status, stdout, output } = await launch(process.execPath, args, options).ended;
  expect(status, output).toBe(0);
  return stdout;
}

/** Runs a module's code in a process of its own, and parses the JSON that it prints. */
export const runScript = async (code) =>
  JSON.parse(await runNode(["--expose-gc", "--input-type=module", "--eval", code]));

/** Waits for the command line's end. However it fails, it must print no stack. */
export async function outcomeOf({ ended }) {
  const outcome = await ended;
  expect(outcome.output).not.toMatch(/^\s+at /m);
  return outcome;
}

/**
 * A folder that lasts for the test file, and the command line as it runs there. The first argument
 * of `worldfork` and `json` is split at its spaces, and the others are not.
 */
export function useFolder() {
  const cwd = mkdtempSync(join(tmpdir(), "worldfork-"));
  afterAll(() => rmSync(cwd, { recursive: true, maxRetries: 10 }));
  const path = (...names) => join(cwd, ...names);
  const start = (args, env) => launch(process.execPath, [CLI, ...args], { cwd, env });
  const worldfork = (line, ...args) => outcomeOf(start([...(line?.split(" ") ?? []), ...args]));
  return {
    path,
    start,
    worldfork,
    json: async (...args) => JSON.parse((await worldfork(...args, "--json")).stdout),
    read: (...names) => readFileSync(path(...names), "utf8"),
    bytesOf: (...names) => readFileSync(path(...names)),
    /** Writes text or bytes as they are, and anything else as JSON. Returns the name. */
    save(name, content) {
      const isRaw = typeof content === "string" || content instanceof Uint8Array;
      writeFileSync(path(name), isRaw ? content : JSON.stringify(content, null, 2));
      return name;
    },
  };
}
