/** The draft, its history and its selection as signals, and the one way to change them. */
import { batch, computed, effect, signal } from "@preact/signals";
import type { Json } from "../../../state/fields.js";
import { readNoFile, withOpenModel } from "../../../state/model-files.js";
import { pluginAddresses } from "../../../state/plugins.js";
import { dismiss, report } from "../../../ui/notices.js";
import { blankArena } from "./model/additions.js";
import { checkDraft, type Draft, draftOf, draftText, type Verdict } from "./model/draft.js";
import type { Edit } from "./model/edits.js";
import { begin, type History, record, redo, undo } from "./model/history.js";
import { hasPlan, planOf } from "./model/plan.js";
import { readStored, store } from "./storage.js";

interface Step {
  readonly draft: Draft;
  readonly selection: readonly string[];
}

/** Typing is checked once it rests for this long. */
const REST_MS = 250;
const REFUSED = "Cannot do that";

const stored = readStored();
const first = stored === undefined ? { source: blankArena(), isCopy: true } : draftOf(stored);
const history = signal<History<Step>>(begin({ draft: first, selection: [] }));

export const draft = computed(() => history.value.present.draft);
export const text = computed(() => draftText(draft.value));
const selectedIds = computed(() => history.value.present.selection);
export const selection = computed((): ReadonlySet<string> => new Set(selectedIds.value));
export const canUndo = computed(() => history.value.past.length > 0);
export const canRedo = computed(() => history.value.future.length > 0);

/** The draft as shapes. Only an arena scene has a plan. */
export const plan = computed(() => {
  const { source } = draft.value;
  return source && hasPlan(source) ? planOf(source) : undefined;
});

export const wantedView = signal<"plan" | "json">("plan");
export const view = computed(() => (plan.value ? wantedView.value : "json"));
/** The problems found in the draft `of`, which lags behind `draft` while a check is under way. */
export const verdict = signal<Verdict & { of?: Draft }>({ errors: [], warnings: [] });

effect(() => {
  const of = draft.value;
  // Read here, so that the draft is checked again when its model arrives.
  const whole = { ...of, source: of.source && withOpenModel(of.source) };
  let isLatest = true;
  async function check(): Promise<void> {
    const found = await checkDraft(whole, {
      plugins: await pluginAddresses(),
      readFile: readNoFile,
    });
    if (isLatest) verdict.value = { ...found, of };
  }
  const timer = setTimeout(check, of.typed === undefined ? 0 : REST_MS);
  return () => {
    isLatest = false;
    clearTimeout(timer);
  };
});

function advance(next: History<Step>): void {
  if (next === history.peek()) return;
  batch(() => {
    history.value = next;
    dismiss(REFUSED);
    store(draft.peek().isCopy ? undefined : text.peek());
  });
}

export const undoEdit = (): void => advance(undo(history.peek()));
export const redoEdit = (): void => advance(redo(history.peek()));

export function select(ids: Iterable<string>): void {
  const { present, ...rest } = history.peek();
  history.value = { ...rest, present: { ...present, selection: [...ids] }, group: undefined };
}

/** One step of the history. Steps in a row with the same `group` are undone as one. */
export function replaceDraft(next: Draft, group?: unknown, ids: readonly string[] = []): void {
  const now = history.peek();
  const step = { draft: next, selection: ids };
  const holdsNothing = now.present.draft === first && first.isCopy && next.isCopy;
  advance(holdsNothing && !canRedo.peek() ? begin(step) : record(now, step, group));
}

/** An edit that throws is reported, and changes nothing. Returns whether it was made. */
export function edit(change: (source: Json) => Edit, group?: unknown): boolean {
  const { source } = draft.peek();
  if (!source) return false;
  try {
    const result = change(source);
    if (result.source === source) select(result.selection);
    else replaceDraft({ source: result.source }, group, result.selection);
    return true;
  } catch (error) {
    report(REFUSED, error);
    return false;
  }
}

/** An edit that keeps the selection. */
export function rewrite(change: (source: Json) => Json, group?: unknown): void {
  edit((source) => ({ source: change(source), selection: selectedIds.peek() }), group);
}
