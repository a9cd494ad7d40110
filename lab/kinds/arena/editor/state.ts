/** The draft, its history and its selection as signals, and the one way to change them. */
import { batch, computed, effect, signal } from "@preact/signals";
import type { Json } from "../../../state/fields.js";
import { readNoFile, withOpenModel } from "../../../state/model-files.js";
import { pluginAddresses } from "../../../state/plugins.js";
import { dismiss, report } from "../../../ui/notices.js";
import { bookmark, moveBookmark } from "./bookmark.js";
import { blankArena } from "./model/additions.js";
import { checkDraft, type Draft, draftOf, draftText, type Verdict } from "./model/draft.js";
import type { Edit } from "./model/edits.js";
import { begin, type History, record, redo, retract, undo } from "./model/history.js";
import { withIntent } from "./model/intent.js";
import { hasPlan, planOf } from "./model/plan.js";
import { asWritten, remarksOn } from "./model/wording.js";
import { findScene, newSlot, type Slot, saveScene } from "./storage.js";

interface Step {
  readonly draft: Draft;
  /** The steps of one scene share it. */
  readonly slot: Slot;
  readonly selection: readonly string[];
}

/** Typing is checked once it rests for this long. */
const REST_MS = 250;
const REFUSED = "Cannot do that";
export const MAX_REMARKS = 50;

const stored = findScene(bookmark.id ?? "");
const first: Step = stored
  ? { draft: draftOf(stored.text), slot: { id: stored.id, text: stored.text }, selection: [] }
  : { draft: { source: blankArena(), isCopy: true }, slot: newSlot(), selection: [] };
const history = signal<History<Step>>(begin(first));

export const draft = computed(() => history.value.present.draft);
export const slot = computed(() => history.value.present.slot);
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

/** The verdict's errors, and then its warnings, in the terms of the view on show. */
export const remarks = computed(() => {
  const { errors, warnings, of } = verdict.value;
  const all = [...errors, ...warnings];
  if (view.value === "plan" && of?.source && hasPlan(of.source))
    return remarksOn(of.source, all, MAX_REMARKS);
  return all.slice(0, MAX_REMARKS).map(asWritten);
});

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
    const { draft, slot } = next.present;
    if (!draft.isCopy || slot.text !== undefined) saveScene(slot, text.peek());
    moveBookmark({ id: slot.id });
  });
}

export const undoEdit = (): void => advance(undo(history.peek()));
export const redoEdit = (): void => advance(redo(history.peek()));
export const retractEdit = (group: unknown): void => advance(retract(history.peek(), group));

export function select(ids: Iterable<string>): void {
  const { present, ...rest } = history.peek();
  history.value = { ...rest, present: { ...present, selection: [...ids] }, group: undefined };
}

/** One step of the history. Steps in a row with the same `group` are undone as one. */
export function replaceDraft(next: Draft, group?: unknown, ids: readonly string[] = []): void {
  advance(record(history.peek(), { draft: next, slot: slot.peek(), selection: ids }, group));
}

/** Turns to another scene. That is a step of the history too, unless no work lies behind it. */
export function openDraft(next: Draft, into: Slot): void {
  const step = { draft: next, slot: into, selection: [] };
  const holdsNothing = draft.peek().isCopy && !canUndo.peek() && !canRedo.peek();
  advance(holdsNothing ? begin(step) : record(history.peek(), step));
}

/** An edit that throws is reported, and changes nothing. Returns whether it was made. */
export function edit(change: (source: Json) => Edit, group?: unknown): boolean {
  const { source } = draft.peek();
  if (!source) return false;
  try {
    const result = change(source);
    if (result.source === source) select(result.selection);
    else replaceDraft({ source: withIntent(source, result.source) }, group, result.selection);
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
