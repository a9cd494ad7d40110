/** The snapshot of one world of a 3D scene: a HEAD chunk, the world's chunks, and a SLOT per slot. */
import * as z from "zod";
import { jsonChunk, writeContainer } from "../../../core/container.js";
import { openSnapshot, SNAPSHOT } from "../../../core/snapshot-file.js";
import { type PlainMotion, readWorld, worldChunks } from "../world/world-file.js";
import type { Model, SceneState } from "./model.js";

const headSchema = z.object({ kind: z.string(), fingerprint: z.string() });
const taskSchema = z.object({
  terminal: z.boolean(),
  values: z.array(z.number()),
  counts: z.record(z.string(), z.number()),
  extensions: z.array(z.record(z.string(), z.number())),
  slots: z.array(z.object({ name: z.string() })),
});

/** Without `plainMotion`, only this very solver can read the result. */
export function writeState(
  model: Model,
  state: SceneState,
  plainMotion?: (state: SceneState) => PlainMotion,
): Uint8Array {
  const { kind, fingerprint, physicsVersion } = model.scene;
  // The format has a hash for each slot. It could be of another version, so no reader trusts it.
  const slots = state.slots.map(({ name }) => ({ name, hash: "" }));
  return writeContainer(SNAPSHOT, [
    jsonChunk("HEAD", { kind, fingerprint, physicsVersion, worlds: 1 }),
    jsonChunk("TASK", { ...state.task, slots }),
    ...worldChunks(state.world, plainMotion?.(state), model.first),
    ...state.slots.map((slot) => ({
      tag: "SLOT",
      bytes: writeState(model, slot.state, plainMotion),
    })),
  ]);
}

export function readState(model: Model, bytes: Uint8Array): SceneState {
  const { scene, first, rig, extensions } = model;
  const { file } = openSnapshot(bytes, scene, headSchema);
  const stored = taskSchema.safeParse(file.json("TASK")).data;
  if (
    stored?.values.length !== rig.measures.length ||
    stored.extensions.length !== extensions.length
  ) {
    throw file.damaged("its TASK chunk does not fit the scene");
  }
  const { slots, ...task } = stored;
  const kept = file.all("SLOT");
  if (kept.length !== slots.length) throw file.damaged("it is cut short before its last slot");
  return {
    world: readWorld(file, Object.keys(first.tables), first),
    task,
    slots: slots.map((slot, index) => ({ ...slot, state: readState(model, kept[index]) })),
  };
}
