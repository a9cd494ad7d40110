import { crc32, deflateRawSync, inflateRawSync } from "node:zlib";
import { createRun, loadScene, MemoryStore, openRecording, recordRun } from "worldfork";
import { COURSE, owned } from "../planners/support.js";

export const TINY = { walkers: 8, horizon: 4, frames: 7 };

export async function startRun(options = {}, source = COURSE, plugins = []) {
  const settings = options.planner === "none" ? {} : TINY;
  const scene = await loadScene(source, { plugins });
  return owned(await createRun(scene, { planner: "spline", settings, ...options }));
}

/** Returns what each frame should read back as. */
export function drive(run, frames, act = () => undefined) {
  return Array.from({ length: frames }, (_, frame) => {
    const { terminal, ...step } = run.step(act(frame));
    return { ...step, world: run.world.inspect(0), hash: run.world.hash(0) };
  });
}

/** Records what `script` does with a run. */
export async function record(run, script, options) {
  const store = new MemoryStore();
  const recorder = recordRun(run, store, options);
  const result = await script(recorder);
  await recorder.close();
  return { bytes: store.bytes(), recording: await openRecording(store), result };
}

/** The chunks of a container, found as docs/formats.md says and with none of the library's code. */
export function chunksOf(bytes) {
  const file = Buffer.from(bytes);
  const chunks = [];
  for (let at = 12; at < file.length; at = chunks.at(-1).end) {
    const length = file.readUInt32LE(at + 4);
    const payload = file.subarray(at + 8, at + 8 + length);
    const end = at + 12 + 4 * Math.ceil(length / 4);
    chunks.push({ tag: file.toString("latin1", at, at + 4), start: at, end, payload });
  }
  return chunks;
}

const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);

/** A recording's chunk with valid checksums, whatever it holds. */
export function sealChunk(tag, first, count, bundle, claimedLength = bundle.length) {
  const deflated = deflateRawSync(bundle);
  const label = Buffer.concat([
    Buffer.from(tag),
    words(16 + deflated.length, first, count, claimedLength),
  ]);
  const chunk = Buffer.concat([
    label,
    words(crc32(label)),
    deflated,
    Buffer.alloc(-deflated.length & 3),
  ]);
  return Buffer.concat([chunk, words(crc32(chunk))]);
}

/** Rewrites the `nth` chunk with a tag. `edit` may change its bundle's `data` and `arrays` bytes. */
export function rewrite(bytes, tag, edit, nth = 0) {
  const { start, end, payload } = chunksOf(bytes).filter((chunk) => chunk.tag === tag)[nth];
  const bundle = inflateRawSync(payload.subarray(16));
  const split = 4 + bundle.readUInt32LE(0);
  const json = JSON.parse(bundle.toString("utf8", 4, split));
  const claimedLength = edit(json.data, bundle.subarray(split))?.claimedLength;
  const text = Buffer.from(JSON.stringify(json));
  const edited = Buffer.concat([words(text.length), text, bundle.subarray(split)]);
  const chunk = sealChunk(
    tag,
    payload.readUInt32LE(0),
    payload.readUInt32LE(4),
    edited,
    claimedLength,
  );
  return Buffer.concat([bytes.subarray(0, start), chunk, bytes.subarray(end)]);
}
