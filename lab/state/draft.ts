/** The forms edit a draft. The run changes only when the draft is applied. */
import { batch, computed, signal } from "@preact/signals";
import { describeError } from "../ui/errors.js";
import { type Changes, changedKeys, type Field, pick, readField } from "../ui/field.js";
import { familyOf, fieldsOf, type Task } from "./config.js";
import { changesScene } from "./fields.js";
import { type ActiveRun, active, changeRewards, restartWith } from "./run.js";

export const draft = signal<Changes>({});
/** Why the last attempt to apply it failed. */
export const refusal = signal<string | undefined>(undefined);
export const applying = signal(false);

export const fields = computed(() =>
  active.value ? fieldsOf(active.value.task, draft.value) : [],
);
export const editedKeys = computed(() => changedKeys(draft.value, active.value?.changes ?? {}));
export const faultyFields = computed(() =>
  fields.value.filter((field) => readField(field, draft.value).error),
);
/** New reward weights leave the world as it is. */
export const keepsWorld = computed(
  () => !active.value?.opened && editedKeys.value.every((key) => /^reward\./.test(key)),
);

export function discard(): void {
  batch(() => {
    draft.value = active.peek()?.changes ?? {};
    refusal.value = undefined;
  });
}

/** Without the changes that have no field, such as the settings of another planner. */
export function withFields(task: Task, changes: Changes): Changes {
  const keys = new Set(fieldsOf(task, changes).map(({ key }) => key));
  return pick(changes, (key) => keys.has(key));
}

/** Edits not yet applied, by key. `undefined` stands for a return to the default. */
type Edits = Record<string, string | undefined>;

/** Edits of a scene wait with its family of tasks, as the changes that were applied do. */
const sceneEdits = new Map<string, Edits>();
let previous: ActiveRun | undefined;

function carryEdits(from: ActiveRun | undefined, to: ActiveRun): Changes {
  const keys = from ? changedKeys(draft.peek(), from.changes) : [];
  const editsOf = (some: string[]): Edits =>
    Object.fromEntries(some.map((key) => [key, draft.peek()[key]]));
  const homeOf = ({ task }: ActiveRun) => familyOf(task) ?? `file ${task.file}`;
  if (from && keys.some(changesScene))
    sceneEdits.set(homeOf(from), editsOf(keys.filter(changesScene)));
  const edits = {
    ...editsOf(keys.filter((key) => !changesScene(key))),
    ...sceneEdits.get(homeOf(to)),
  };
  sceneEdits.delete(homeOf(to));
  const all = pick({ ...to.changes, ...edits } as Changes, (_, text) => text !== undefined);
  return withFields(to.task, all);
}

active.subscribe((run) => {
  if (run && run.task !== previous?.task) {
    draft.value = carryEdits(previous, run);
    refusal.value = undefined;
  }
  previous = run;
});

export function edit(field: Field, text: string): void {
  const run = active.peek();
  if (!run) return;
  const changes = { ...draft.peek(), [field.key]: text };
  if (text === String(field.default)) delete changes[field.key];
  batch(() => {
    draft.value = withFields(run.task, changes);
    refusal.value = undefined;
  });
}

export async function apply(): Promise<void> {
  const run = active.peek();
  if (!run || applying.peek() || faultyFields.peek().length > 0) return;
  if (editedKeys.peek().length === 0) return;
  applying.value = true;
  try {
    await (keepsWorld.peek() ? changeRewards : restartWith)(run.task, draft.peek());
  } catch (error) {
    refusal.value = describeError(error);
  } finally {
    applying.value = false;
  }
}

let liveChanges = Promise.resolve();

/** Applies the draft if that keeps the world. A slider may be let go again before it is done. */
export function applyIfLive(): void {
  liveChanges = liveChanges.then(() => (keepsWorld.peek() ? apply() : undefined));
}
