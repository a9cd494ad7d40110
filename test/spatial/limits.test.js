import { crc32 } from "node:zlib";
import { expect, test } from "vitest";
import { loadScene, Random } from "worldfork";
import { openWorld } from "worldfork/spatial";
import { mutateContainer } from "../../fuzz/containers.js";
import { chunksOf } from "../support/chunks.js";
import { fixture } from "../support/project.js";
import { owned } from "../support/worlds.js";
import { box, flooredWorld } from "./support.js";

/** The solver's bytes count only in a file of its own version. */
async function currentFile() {
  const world = owned(await openWorld(fixture("spatial/world.v1")));
  world.step();
  return world.save();
}

const rope = { start: [0, 0, 0], end: [99, 0, 0], segments: 1024 };
const sheet = { shape: { kind: "grid", size: [9, 9], segments: [256, 256] } };
const wall = { shape: box(1), fracture: { pattern: { kind: "grid", cells: [16, 16, 16] } } };

test.each([
  ["ropes", rope, 33, "colliders to 33792"],
  ["cloth", sheet, 3, "cloth vertices to 198147"],
  ["destructibles", wall, 2, "chunks to 8192"],
])("%s that are too much together are refused", async (path, entry, count, total) => {
  await expect(
    loadScene({ kind: "spatial", [path]: Array(count).fill(entry) }),
  ).rejects.toMatchObject({
    path,
    message: expect.stringContaining(total),
  });
});

test("a file with sound checksums around a faulty world is refused, or else runs", {
  tags: "slow",
}, async () => {
  const files = [fixture("spatial/world.v1"), await currentFile()];
  const { world } = await flooredWorld();
  const messages = new Set();
  for (let seed = 0; seed < 300; seed++) {
    const before = world.hash();
    try {
      world.restore(mutateContainer(new Random(seed), files[seed % 2]));
    } catch (error) {
      expect([error.code, world.hash()]).toEqual(["INVALID_FILE", before]);
      messages.add(error.message);
    }
    world.step();
  }
  expect(messages).toContain("This file is damaged: its world cannot be run.");
});

test("a file that makes the solver panic leaves other worlds running", async () => {
  const { world } = await flooredWorld();
  const start = world.snapshot();
  const file = await currentFile();
  const solver = chunksOf(file).find(({ tag }) => tag === "ARRY");
  const random = new Random(1);
  let panics = 0;
  for (let tries = 0; tries < 500 && panics < 3; tries++) {
    const forged = Buffer.from(file);
    forged[solver.start + 8 + random.integer(solver.payload.length)] ^= 0x55;
    forged.writeUInt32LE(crc32(forged.subarray(solver.start, solver.end - 4)), solver.end - 4);
    try {
      world.restore(forged);
    } catch ({ code, cause }) {
      expect(code).toBe("INVALID_FILE");
      panics += Number(/borrowed/.test(cause?.message));
    }
    world.restore(start);
    world.step();
  }
  expect(panics).toBe(3);
});
