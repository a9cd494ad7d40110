import { readFileSync } from "node:fs";
import { crc32 } from "node:zlib";
import { expect, test } from "vitest";
import { loadScene, Random } from "worldfork";
import { mutateContainer } from "../../fuzz/containers.js";
import { chunksOf } from "../support/chunks.js";
import { box, flooredWorld } from "./support.js";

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

test("a file with sound checksums around a faulty world is refused, or else runs", async () => {
  const file = readFileSync(new URL("../fixtures/spatial/world.v1", import.meta.url));
  const { world } = await flooredWorld();
  const messages = new Set();
  for (let seed = 0; seed < 300; seed++) {
    const before = world.hash();
    try {
      world.restore(mutateContainer(new Random(seed), file));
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
  const file = readFileSync(new URL("../fixtures/spatial/world.v1", import.meta.url));
  // The solver's bytes come first, and then its ids of bodies, colliders and joints.
  for (const { start, end, payload } of chunksOf(file)
    .filter(({ tag }) => tag === "ARRY")
    .slice(1, 4)) {
    const forged = Buffer.from(file);
    forged[start + 8 + payload.length - 8] = 200;
    forged.writeUInt32LE(crc32(forged.subarray(start, end - 4)), end - 4);
    expect(() => world.restore(forged)).toThrow("cannot be run");
    world.step();
  }
  expect(world.frame).toBe(3);
});
