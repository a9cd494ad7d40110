/** The snapshot of one world of a 3D scene: HEAD and TASK chunks, the world's, and a SLOT per slot. */
import * as z from "zod";
import { type Chunk, type Container, jsonChunk, writeContainer } from "../../../core/container.js";
import { openSnapshot, SNAPSHOT } from "../../../core/snapshot-file.js";
import { type PlainMotion, readWorld, worldChunks } from "../world/world-file.js";
import type { Model, SceneState, Task } from "./model.js";

export const headSchema = z.object({ kind: z.string(), fingerprint: z.string() });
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
  extra: readonly Chunk[] = [],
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
    ...extra,
  ]);
}

/** With the snapshot that each slot holds. */
export function readTask(file: Container): {
  task: Task;
  slots: { name: string; bytes: Uint8Array }[];
} {
  const stored = taskSchema.safeParse(file.json("TASK")).data;
  if (!stored) throw file.damaged("its TASK chunk does not fit the scene");
  const { slots, ...task } = stored;
  const kept = file.all("SLOT");
  if (kept.length !== slots.length) throw file.damaged("it is cut short before its last slot");
  return { task, slots: slots.map(({ name }, index) => ({ name, bytes: kept[index] })) };
}

export function readState(model: Model, bytes: Uint8Array): SceneState {
  const { scene, first, rig, extensions } = model;
  const { file } = openSnapshot(bytes, scene, headSchema);
  const { task, slots } = readTask(file);
  if (task.values.length !== rig.measures.length || task.extensions.length !== extensions.length) {
    throw file.damaged("its TASK chunk does not fit the scene");
  }
  return {
    world: readWorld(file, Object.keys(first.tables), first),
    task,
    slots: slots.map((slot) => ({ name: slot.name, state: readState(model, slot.bytes) })),
  };
}
