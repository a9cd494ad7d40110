/** Damage to binary files that gets past their checksums, and so reaches the code behind them. */
import { crc32, inflateRawSync } from "node:zlib";
import { chunksOf, sealChunk, words } from "../test/support/chunks.js";
import { below, mutateBytes, mutateData, pick } from "./mutations.js";

const mutateJson = (random, bytes) =>
  Buffer.from(JSON.stringify(mutateData(random, JSON.parse(bytes))) ?? "");

function mutateBundle(random, bundle) {
  const split = 4 + bundle.readUInt32LE(0);
  if (below(random, 3) === 0)
    return Buffer.concat([bundle.subarray(0, split), mutateBytes(random, bundle.subarray(split))]);
  const text = mutateJson(random, bundle.subarray(4, split));
  return Buffer.concat([words(text.length), text, bundle.subarray(split)]);
}

function reseal(random, { tag, payload }) {
  let bytes;
  if (tag === "SAVE") bytes = mutateBundle(random, payload);
  else if (payload.toString("latin1", 0, 2) === '{"') bytes = mutateJson(random, payload);
  else if (payload.toString("latin1", 0, 4) === "WFRK") bytes = mutateContainer(random, payload);
  else bytes = mutateBytes(random, payload);
  const padding = Buffer.alloc(-bytes.length & 3);
  const chunk = Buffer.concat([Buffer.from(tag), words(bytes.length), bytes, padding]);
  return Buffer.concat([chunk, words(crc32(chunk))]);
}

function resealRecorded(random, { tag, payload }) {
  const label = [payload.readUInt32LE(0), payload.readUInt32LE(4)];
  const bundle = inflateRawSync(payload.subarray(16));
  if (below(random, 6) > 0) return sealChunk(tag, ...label, mutateBundle(random, bundle));
  label[below(random, 2)] = pick(random, [0, 1, 7, 256, 2 ** 31, 2 ** 32 - 1]);
  return sealChunk(tag, ...label, bundle);
}

export function mutateContainer(random, original) {
  const file = Buffer.from(original);
  const chunks = chunksOf(file);
  // A 3D world's longest array is the solver's own bytes, which no reader of ours parses.
  const [solver] = chunks
    .filter(({ tag }) => tag === "ARRY")
    .sort((a, b) => b.payload.length - a.payload.length);
  const ours = chunks.filter((each) => each !== solver);
  const [chunk, other] = [pick(random, ours), pick(random, ours)];
  const choice = below(random, 12);
  if (choice === 0) return mutateBytes(random, file);
  const seal = file.toString("latin1", 4, 8) === "RECD" ? resealRecorded : reseal;
  const stranger = choice === 1 ? Buffer.alloc(0) : file.subarray(other.start, other.end);
  const middle = choice < 3 ? stranger : seal(random, chunk);
  return Buffer.concat([file.subarray(0, chunk.start), middle, file.subarray(chunk.end)]);
}
