/** A scene may carry its model's files, which are too large to edit, and often to save as JSON. */
import { effect } from "@preact/signals";
import { MAX_JSON_BYTES } from "#lab-support";
import type { Task } from "./config.js";
import type { Json } from "./fields.js";
import { type ActiveRun, active } from "./run.js";

/** The latest task with a model. A draft for it still runs after a visit to another kind. */
let lender: Task | undefined;

effect(() => {
  const task = active.value?.task;
  if (task?.kind.models) lender = task;
});

/** The scene as a person writes it: it names its files, and does not hold them. */
export function writtenSource({ task, scene }: ActiveRun): Json {
  return task.kind.models?.strip(scene.source) ?? scene.source;
}

/** A scene that names the model which is open gets that model's files. Any other stays as it is. */
export function withOpenModel(source: Json): Json {
  return lender?.kind.models?.lend(lender.scene.source, source) ?? source;
}

/** For a JSON file: with the model's files, unless nothing would then read it. */
export function savedSource(run: ActiveRun): { source: Json; isWhole: boolean } {
  const { source } = run.scene;
  const isWhole = !run.task.kind.models || JSON.stringify(source).length < 0.9 * MAX_JSON_BYTES;
  return { source: isWhole ? source : writtenSource(run), isWhole };
}
