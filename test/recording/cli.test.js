import { readdirSync, statSync } from "node:fs";
import { beforeEach, describe, expect, test } from "vitest";
import { openRecording } from "worldfork";
import { fileSource } from "worldfork/node";
import { eventually, launch, outcomeOf, useFolder } from "../support/processes.js";
import { CLI } from "../support/project.js";
import { drive, record, startRun } from "./support.js";

const RUN = "run racing --set walkers=8 --set horizon=4 --threads 1";
const { path, read, bytesOf, save, start, worldfork, json } = useFolder();

async function summaryOf(line) {
  const { planningMs, ...result } = await json(line);
  return result;
}

let whole;
beforeEach(async () => {
  whole ??= await summaryOf(`${RUN} --seconds 2 --record whole.wfr --trees`);
});

test("a recorded run verifies and exports", async () => {
  const { frames, reward, hash } = whole;
  expect(await json("verify whole.wfr")).toMatchObject({ verified: true, frames, reward, hash });
  expect((await worldfork("export whole.wfr --out steps.csv")).stdout).toBe(
    "steps.csv: 120 rows\n",
  );
  expect(read("steps.csv").split("\n")).toHaveLength(122);
  expect((await worldfork("export whole.wfr --out tree.graphml --decision 3")).stdout).toMatch(
    /\d+ nodes/,
  );
});

test("--from a snapshot, a checkpoint or a frame ends where the whole run did", async () => {
  await worldfork(`${RUN} --seconds 0.75 --snapshot part.wfs --checkpoint part.wfc`);
  for (const from of ["--from part.wfs", "racing --from part.wfc", "--from whole.wfr --frame 45"]) {
    expect(await summaryOf(`run ${from} --seconds 1.25 --threads 1`)).toEqual(whole);
  }
});

test("verify exits 1 for a frame that differs and for a damaged chunk", async () => {
  const run = await startRun({ planner: "none" });
  const { bytes } = await record(run, () => {
    drive(run, 4);
    run.world.step([1, 1, 0]);
    drive(run, 4);
  });
  save("wrong.wfr", bytes);
  expect(await worldfork("verify wrong.wfr")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("differs at frame 5"),
  });
  save("flipped.wfr", bytes.with(-100, ~bytes.at(-100)));
  expect(await worldfork("verify flipped.wfr")).toMatchObject({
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
])("%s exits 2 at once, and spares the recording", async (line, message) => {
  const before = bytesOf("whole.wfr");
  expect(await worldfork(line)).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
  expect(bytesOf("whole.wfr")).toEqual(before);
});

describe.skipIf(process.platform === "win32")("a recording run", { tags: "slow" }, () => {
  /** Signals a run once it has flushed some frames. */
  async function stop(name, signal) {
    const running = start(`${RUN} --seconds 1e6 --json --record ${name}`.split(" "));
    const size = () => statSync(path(name), { throwIfNoEntry: false })?.size ?? 0;
    await eventually(size).toBeGreaterThan(20_000);
    const growing = await openRecording(fileSource(path(name)));
    growing.close();
    return { ...(await running.kill(signal)), flushed: growing.frames - 1 };
  }

  /** No file may grow beyond so many blocks: to the program, that is a full disk. */
  function onSmallDisk(line, blocks) {
    const limit = ["-c", `ulimit -f ${blocks}; exec "$@"`, "sh", process.execPath, CLI];
    return outcomeOf(launch("sh", [...limit, ...line.split(" ")], { cwd: path() }));
  }

  test("leaves a complete file on Ctrl-C", async () => {
    const { stdout, status } = await stop("stopped.wfr", "SIGINT");
    const { frames, hash } = JSON.parse(stdout);
    expect(status).toBe(130);
    const verdict = await json("verify stopped.wfr");
    expect(verdict).toMatchObject({ verified: true, frames, hash });
    expect(verdict.loss).toBeUndefined();
  });

  test("keeps every flushed chunk after kill -9, and the loss is reported", async () => {
    const { flushed } = await stop("killed.wfr", "SIGKILL");
    const { stdout, stderr } = await worldfork("verify killed.wfr --json");
    const verdict = JSON.parse(stdout);
    expect(verdict).toMatchObject({ verified: true, loss: { type: "unfinished" } });
    expect(verdict.frames).toBeGreaterThanOrEqual(flushed);
    expect(stderr).toContain(`after frame ${verdict.frames} is lost`);
  });

  test("that fills the disk exits 1, and loses nothing already saved", async () => {
    expect(await onSmallDisk(`${RUN} --seconds 1e6 --record full.wfr`, 100)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("Cannot write full.wfr"),
    });
    const verdict = await json("verify full.wfr");
    expect(verdict).toMatchObject({ verified: true, loss: { bytes: 0 } });
    expect(verdict.frames).toBeGreaterThan(100);

    save("old.csv", "old");
    const before = bytesOf("full.wfr");
    expect((await onSmallDisk(`${RUN} --record full.wfr`, 1)).status).toBe(1);
    expect((await onSmallDisk("export full.wfr --out old.csv", 1)).status).toBe(1);
    expect(bytesOf("full.wfr")).toEqual(before);
    expect(read("old.csv")).toBe("old");
    expect(readdirSync(path()).filter((name) => name.endsWith(".part"))).toEqual([]);
  });
});
