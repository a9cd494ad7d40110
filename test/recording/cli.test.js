import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { openRecording } from "worldfork";
import { fileSource } from "worldfork/node";
import { drive, record, startRun } from "./support.js";

const MAIN = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));
const RUN = "run racing --set walkers=8 --set horizon=4 --threads 1";
const folder = mkdtempSync(join(tmpdir(), "worldfork-files-"));
const path = (name) => join(folder, name);
afterAll(() => rmSync(folder, { recursive: true }));

/** With `blocks`, no file may grow beyond so many: to the program, that is a full disk. */
function worldfork(line, blocks) {
  const limit = blocks === undefined ? [] : ["sh", "-c", `ulimit -f ${blocks}; exec "$@"`, "sh"];
  const [program, ...args] = [...limit, process.execPath, MAIN, ...line.split(" ")];
  const result = spawnSync(program, args, { cwd: folder, encoding: "utf8" });
  expect(result.stderr).not.toMatch(/^\s+at /m);
  return result;
}

function json(line) {
  const { planningMs, ...result } = JSON.parse(worldfork(`${line} --json`).stdout);
  return result;
}

let whole;
beforeAll(() => {
  whole = json(`${RUN} --seconds 2 --record whole.wfr --trees`);
});

test("a recorded run verifies and exports", () => {
  const { frames, reward, hash } = whole;
  expect(json("verify whole.wfr")).toMatchObject({ verified: true, frames, reward, hash });
  expect(worldfork("export whole.wfr --out steps.csv").stdout).toBe("steps.csv: 120 rows\n");
  expect(readFileSync(path("steps.csv"), "utf8").split("\n")).toHaveLength(122);
  expect(worldfork("export whole.wfr --out tree.graphml --decision 3").stdout).toMatch(/\d+ nodes/);
});

test("--from a snapshot, a checkpoint or a frame ends where the whole run did", () => {
  worldfork(`${RUN} --seconds 0.75 --snapshot part.wfs --checkpoint part.wfc`);
  for (const start of [
    "--from part.wfs",
    "racing --from part.wfc",
    "--from whole.wfr --frame 45",
  ]) {
    expect(json(`run ${start} --seconds 1.25 --threads 1`)).toEqual(whole);
  }
});

test("verify exits 1 for a frame that differs and for a damaged chunk", async () => {
  const run = await startRun({ planner: "none" });
  const { bytes } = await record(run, () => {
    drive(run, 4);
    run.world.step([1, 1, 0]);
    drive(run, 4);
  });
  writeFileSync(path("wrong.wfr"), bytes);
  expect(worldfork("verify wrong.wfr")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("differs at frame 5"),
  });
  writeFileSync(path("flipped.wfr"), bytes.with(-100, ~bytes.at(-100)));
  expect(worldfork("verify flipped.wfr")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("checksum"),
  });
});

test.each([
  [`${RUN} --seconds 1e6 --record nowhere/a.wfr`, "folder does not exist"],
  [`${RUN} --seconds 1e6 --record whole.wfr --snapshot .`, "it is a folder"],
  ["run --from whole.wfr --record ./whole.wfr", "the same file"],
  ["run harvest --from whole.wfr", "another scene"],
  ["run", "Name a scene"],
  ["verify gone.wfr", "no file"],
  ["export whole.wfr --out steps.txt", ".npz"],
])("%s exits 2 at once, and spares the recording", (line, message) => {
  const before = readFileSync(path("whole.wfr"));
  expect(worldfork(line)).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
  expect(readFileSync(path("whole.wfr"))).toEqual(before);
});

describe.skipIf(process.platform === "win32")("a recording run", () => {
  /** Signals a run once it has flushed some frames. */
  async function stop(name, signal) {
    const args = `${RUN} --seconds 1e6 --json --record ${name}`.split(" ");
    const child = spawn(process.execPath, [MAIN, ...args], { cwd: folder });
    onTestFinished(() => child.kill("SIGKILL"));
    const size = () => statSync(path(name), { throwIfNoEntry: false })?.size ?? 0;
    await expect.poll(size, { timeout: 60_000, interval: 10 }).toBeGreaterThan(20_000);
    const growing = await openRecording(fileSource(path(name)));
    growing.close();
    child.kill(signal);
    const [stdout, [status]] = await Promise.all([text(child.stdout), once(child, "exit")]);
    return { stdout, status, flushed: growing.frames - 1 };
  }

  test("leaves a complete file on Ctrl-C", async () => {
    const { stdout, status } = await stop("stopped.wfr", "SIGINT");
    const { frames, hash } = JSON.parse(stdout);
    expect(status).toBe(130);
    const verdict = json("verify stopped.wfr");
    expect(verdict).toMatchObject({ verified: true, frames, hash });
    expect(verdict.loss).toBeUndefined();
  });

  test("keeps every flushed chunk after kill -9, and the loss is reported", async () => {
    const { flushed } = await stop("killed.wfr", "SIGKILL");
    const { stdout, stderr } = worldfork("verify killed.wfr --json");
    const verdict = JSON.parse(stdout);
    expect(verdict).toMatchObject({ verified: true, loss: { type: "unfinished" } });
    expect(verdict.frames).toBeGreaterThanOrEqual(flushed);
    expect(stderr).toContain(`after frame ${verdict.frames} is lost`);
  });

  test("that fills the disk exits 1, and loses nothing already saved", () => {
    expect(worldfork(`${RUN} --seconds 1e6 --record full.wfr`, 100)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("Cannot write full.wfr"),
    });
    const verdict = json("verify full.wfr");
    expect(verdict).toMatchObject({ verified: true, loss: { bytes: 0 } });
    expect(verdict.frames).toBeGreaterThan(100);

    writeFileSync(path("old.csv"), "old");
    const before = readFileSync(path("full.wfr"));
    expect(worldfork(`${RUN} --record full.wfr`, 1).status).toBe(1);
    expect(worldfork("export full.wfr --out old.csv", 1).status).toBe(1);
    expect(readFileSync(path("full.wfr"))).toEqual(before);
    expect(readFileSync(path("old.csv"), "utf8")).toBe("old");
    expect(readdirSync(folder).filter((name) => name.endsWith(".part"))).toEqual([]);
  });
});
