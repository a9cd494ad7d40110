import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { continueRun, loadScene, openRecording, verifyRecording, WorldforkError } from "worldfork";
import { chunksOf, rewrite, sealChunk } from "../support/chunks.js";
import { failure } from "../support/errors.js";
import { fixture } from "../support/project.js";
import { batchOf, owned } from "../support/worlds.js";
import { drive, record, startRun } from "./support.js";

const stored = (name) => fixture(`files/${name}`);
const facts = (name) => JSON.parse(stored(`${name}.json`));
const RECORDING = "recording.v1.wfr";
const SAVED = ["state.v1.wfs", "snapshot.v1.wfs", "checkpoint.v1.wfc"];

async function open(name, bytes = stored(name)) {
  const { scene } = facts(name);
  return owned(await continueRun(bytes, { scene: scene && (await loadScene(scene)) }));
}

/** A flipped byte or a cut end, as often at the edge of a chunk as anywhere else. */
function harm(bytes) {
  const edges = chunksOf(bytes).map(({ start }) => start);
  const place = fc.oneof(
    fc.nat(bytes.length - 1),
    fc.constantFrom(...edges),
    fc.tuple(fc.constantFrom(0, ...edges), fc.nat(11)).map(([edge, more]) => edge + more),
  );
  return fc.oneof(
    place.map((at) => bytes.subarray(0, at)),
    fc
      .tuple(place, fc.integer({ min: 1, max: 255 }))
      .map(([at, bits]) => bytes.with(at, bytes[at] ^ bits)),
  );
}

describe("files of the first release", () => {
  test("the recording plays, and verifies unless the physics has changed", async () => {
    const recording = await openRecording(stored(RECORDING));
    expect(recording).toMatchObject({ frames: 293, decisions: 10, loss: undefined });
    expect((await recording.frame(292)).world).toEqual(facts(RECORDING).world);
    expect(await recording.markers()).toContainEqual({ frame: 100, type: "note", label: "A note" });
    expect(await recording.events()).toEqual([
      { frame: 270, event: { type: "say", text: "Again" } },
    ]);
    expect((await recording.decision(9)).frame).toBe(272);
    expect((await recording.tree(9)).parent[0]).toBe(-1);
    const { verified, changes } = await verifyRecording(recording);
    expect(verified || changes.some((change) => change.includes("physics version"))).toBe(true);
  });

  test.each(SAVED)("%s continues", async (name) => {
    const run = await open(name);
    expect(run.world.inspect(0)).toMatchObject(facts(name).world);
    run.step();
    expect(run.totals.frames).toBe(facts(name).frames + 1);
  });

  test("a stored batch opens", async () => {
    const { scene, world } = facts("batch.v1.wfs");
    const batch = await batchOf(await loadScene(scene), { worlds: 2 });
    batch.deserialize(stored("batch.v1.wfs"));
    expect(batch.inspect(1)).toMatchObject(world);
  });
});

describe("flipped or cut bytes", () => {
  test.each(SAVED)("in %s are refused", async (name) => {
    const isRefused = (bytes) => expect(open(name, bytes)).rejects.toEqual(failure("INVALID_FILE"));
    await fc.assert(
      fc.asyncProperty(harm(stored(name)), async (bytes) => void (await isRefused(bytes))),
      { seed: 11, numRuns: 150 },
    );
  });

  test("in a recording are refused or reported, and every frame that it gives is right", {
    tags: "slow",
  }, async () => {
    const run = await startRun({ planner: "fmc" });
    const script = async (recorder) => {
      for (let part = 0; part < 4; part++) {
        drive(run, 10);
        recorder.note("Note");
        await recorder.flush();
      }
    };
    const { bytes, recording: whole } = await record(run, script, { trees: true });
    const refusal = (error) => void expect(error).toEqual(failure("INVALID_FILE"));
    const isHonest = async (harmed) => {
      const recording = await openRecording(harmed).catch(refusal);
      if (!recording) return;
      for (let index = recording.frames - 1; index >= 0; index -= 5) {
        const frame = await recording.frame(index).catch(refusal);
        if (frame) expect(frame).toEqual(await whole.frame(index));
      }
      const verdict = await verifyRecording(recording).catch(refusal);
      if (!verdict) return;
      expect(verdict.loss.message).toContain(`after frame ${recording.frames - 1} is lost`);
      expect(verdict.verified).toBe(harmed.length < bytes.length);
    };
    await fc.assert(fc.asyncProperty(harm(bytes), isHonest), { seed: 12, numRuns: 300 });
  });

  test("under valid checksums still end in a verdict or one of our errors", async () => {
    const bytes = stored(RECORDING);
    const isOrderly = async (tag, at, bits) => {
      const edited = rewrite(bytes, tag, (_, arrays) => {
        arrays[at % arrays.length] ^= bits;
      });
      const outcome = await verifyRecording(await openRecording(edited)).catch((error) => error);
      expect(outcome instanceof WorldforkError || "verified" in outcome).toBe(true);
    };
    const edits = [fc.constantFrom("FRAM", "KEYF"), fc.nat(), fc.integer({ min: 1, max: 255 })];
    await fc.assert(fc.asyncProperty(...edits, isOrderly), { seed: 13, numRuns: 40 });
  });
});

test("a recording that states huge sizes is refused before they are allocated", async () => {
  const setShape = (shape) => (table) => {
    table.columns[0].shapes = [[1, shape]];
  };
  for (const edit of [
    () => ({ claimedLength: 0xfffffff0 }),
    setShape({ array: "f64", length: 2 ** 40 }),
    setShape({ list: [[2 ** 40, "null"]] }),
  ]) {
    const recording = await openRecording(rewrite(stored(RECORDING), "FRAM", edit));
    await expect(recording.frame(0)).rejects.toEqual(failure("INVALID_FILE", "FRAM"));
  }
});

test("a recording with a chunk from a later release still opens", async () => {
  const bytes = stored(RECORDING);
  const at = chunksOf(bytes)[1].start;
  const later = Buffer.concat([
    bytes.subarray(0, at),
    sealChunk("NEWS", 0, 0, Buffer.from("?")),
    bytes.subarray(at),
  ]);
  expect(await openRecording(later)).toMatchObject({ frames: 293, loss: undefined });
});

test.each([RECORDING, ...SAVED])("a newer version of %s says to upgrade", async (name) => {
  await expect(open(name, stored(name).with(8, 200))).rejects.toMatchObject({
    hint: "Upgrade Worldfork.",
  });
});

test.each([
  ["FGCS and so on", "Control Laboratory"],
  ['{"version":2,"scene":{}}', ".fgclab"],
  ["COWLDCCL and so on", "COWLDCCL"],
  ["", "only 0 bytes"],
  [stored(SAVED[0]), "it is a snapshot"],
])("stranger %# is refused by name", async (content, name) => {
  await expect(openRecording(Buffer.from(content))).rejects.toEqual(failure("INVALID_FILE", name));
});
