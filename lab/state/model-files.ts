/** A scene may carry its model's files, which are too large to edit, and often to save as JSON. */
import { effect, signal } from "@preact/signals";
import { WorldforkError } from "worldfork";
import { MAX_JSON_BYTES } from "#lab-support";
import type { Task } from "./config.js";
import type { Json } from "./fields.js";
import { type ActiveRun, active } from "./run.js";

/** The latest task with a model. A draft for it still runs after a visit to another kind. */
const lender = signal<Task | undefined>(undefined);

effect(() => {
  const task = active.value?.task;
  if (task?.kind.models) lender.value = task;
});

/** The scene as a person writes it: it names its files, and does not hold them. */
export function writtenSource({ task, scene }: ActiveRun): Json {
  return task.kind.models?.strip(scene.source) ?? scene.source;
}

/** A scene that names the model which is open gets that model's files. Any other stays as it is. */
export function withOpenModel(source: Json): Json {
  const task = lender.value;
  return task?.kind.models?.lend(task.scene.source, source) ?? source;
}

/** The `readFile` of a scene that came with no files. */
export async function readNoFile(): Promise<never> {
  throw new WorldforkError(
    "NOT_FOUND",
    "it is not open; drop the model, or its folder, on this page",
  );
}

/** For a JSON file: with the model's files, unless nothing would then read it. */
export function savedSource(run: ActiveRun): { source: Json; isWhole: boolean } {
  const { source } = run.scene;
  const isWhole = !run.task.kind.models || JSON.stringify(source).length < 0.9 * MAX_JSON_BYTES;
  return { source: isWhole ? source : writtenSource(run), isWhole };
}
