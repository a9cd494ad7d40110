/**
 * A state file is a world's snapshot, and a checkpoint file a planner's checkpoint, with one more
 * chunk in front: the scene, the planner's settings and where the run stood. So `batch.restore` and
 * `planner.restore` read them too, and no truncation can leave a file that looks whole.
 */
import * as z from "zod";
import { usageError } from "../core/arguments.js";
import { joinBytes, readBundle, writeBundle } from "../core/bundle.js";
import {
  Container,
  describeStranger,
  HEADER_BYTES,
  typeOfFile,
  writeChunks,
} from "../core/container.js";
import { WorldforkError } from "../core/errors.js";
import { SNAPSHOT } from "../core/snapshot-file.js";
import { CHECKPOINT, describeCheckpoint } from "../planners/checkpoint.js";
import type { Run } from "./run.js";
import {
  type RunSetup,
  type RunState,
  setupOf,
  setupSchema,
  stateSchema,
  storeState,
} from "./state.js";

/** A snapshot or a checkpoint is read whole. */
export const MAX_SAVED_BYTES = 1024 * 1024 * 1024;

const FRESH = {
  totals: { frames: 0, reward: 0, contacts: 0, decisions: 0, simulatedFrames: 0 },
  moves: [],
};

const saveSchema = z.object({
  setup: setupSchema,
  state: stateSchema.partial({ world: true }),
  isUnderWay: z.boolean().optional(),
});

/** A bare snapshot has no setup, and a bare checkpoint only knows its planner. */
export interface SavedRun {
  setup?: RunSetup;
  driver?: Pick<RunSetup, "planner" | "settings"> & { seed?: number };
  state: RunState;
}

function withSave(file: Uint8Array, content: object): Uint8Array {
  const save = { tag: "SAVE", bytes: writeBundle(content) };
  const front = writeChunks([save], file.subarray(0, HEADER_BYTES));
  return joinBytes([front, file.subarray(HEADER_BYTES)]);
}

/** The world, with its scene and the rest of the plan. A search under way is not kept. */
export function saveState(run: Run): Uint8Array {
  return writeState(setupOf(run), run.state());
}

export function writeState(setup: RunSetup, state: RunState): Uint8Array {
  return withSave(state.world, { setup, state: { ...storeState(state), world: undefined } });
}

/** Like `saveState`, with the planner's whole search, even one under way. */
export function saveCheckpoint(run: Run): Uint8Array {
  if (!run.planner) {
    throw usageError(
      "A run without a planner has no checkpoint.",
      "Save a snapshot of its state instead.",
    );
  }
  const content = { setup: setupOf(run), state: storeState(run.state()) };
  return withSave(run.planner.checkpoint(), { ...content, isUnderWay: run.isThinking });
}

function readSave(file: Container): z.output<typeof saveSchema> | undefined {
  const [bytes] = file.all("SAVE");
  const reason = "its SAVE chunk does not describe a run";
  return bytes && file.interpret(reason, () => saveSchema.parse(readBundle(bytes)));
}

export function readSaved(bytes: Uint8Array): SavedRun {
  const type = typeOfFile(bytes);
  if (type !== SNAPSHOT.type && type !== CHECKPOINT.type) {
    const message = `This is not a Worldfork recording, snapshot or checkpoint: ${describeStranger(bytes)}.`;
    throw new WorldforkError("INVALID_FILE", message);
  }
  const file = new Container(type === SNAPSHOT.type ? SNAPSHOT : CHECKPOINT, bytes);
  if (file.chunks.length === 0) throw file.damaged("it is cut short after its header");
  const save = readSave(file);
  const setup = save?.setup;
  if (type === SNAPSHOT.type)
    return { setup, driver: setup, state: { ...FRESH, ...save?.state, world: bytes } };

  const { root, ...driver } = describeCheckpoint(bytes);
  const world = save?.state.world ?? root;
  if (!world) {
    const message = "This checkpoint holds no world: its planner had not begun.";
    throw new WorldforkError("INVALID_FILE", message);
  }
  const search = root && { checkpoint: bytes, isUnderWay: save?.isUnderWay ?? true };
  return { setup, driver: setup ?? driver, state: { ...FRESH, ...save?.state, world, search } };
}
