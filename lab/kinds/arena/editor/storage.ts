/** The user's scenes on this device, each under a key of its own. docs/formats.md fixes the format. */
import { signal } from "@preact/signals";
import { hashJson } from "#lab-support";
import { newId } from "../../../state/storage/kept.js";
import { warnBeforeLeaving } from "../../../state/unsaved.js";
import { dismiss, notify, warn } from "../../../ui/notices.js";

export interface OwnScene {
  readonly id: string;
  readonly text: string;
  /** Milliseconds since 1970. */
  readonly savedAt: number;
}

/** Where a draft is saved. `text` is what this tab last read or wrote there, if it has. */
export interface Slot {
  id: string;
  text?: string;
}

/** The version is in the key, so that no release writes over a scene that it cannot read. */
const PREFIX = "worldfork.scene.1.";
/** The first release kept a single draft, as bare text. */
const OLD_KEY = "worldfork.draft.1";
const UNSTORED = "A scene could not be stored";

/** Scenes that the browser has refused. They last as long as the page. */
const unstored = new Map<string, OwnScene>();
/** Rises with each change, in any tab. */
const revision = signal(0);

export const newSlot = (): Slot => ({ id: newId() });

/** Storage throws when it is full, and on any use where it is switched off. */
export function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

function write({ id, text, savedAt }: OwnScene): boolean {
  const isStored = attempt(() => {
    localStorage.setItem(PREFIX + id, JSON.stringify({ savedAt, text }));
    return true;
  });
  if (isStored) unstored.delete(id);
  else unstored.set(id, { id, text, savedAt });
  revision.value = revision.peek() + 1;
  return isStored === true;
}

/** The id comes from the text, so two tabs that move the same draft make one scene of it. */
function migrate(): void {
  const text = attempt(() => localStorage.getItem(OLD_KEY));
  if (text && write({ id: hashJson(text), text, savedAt: Date.now() }))
    localStorage.removeItem(OLD_KEY);
}

export function findScene(id: string): OwnScene | undefined {
  const stored = attempt(() => JSON.parse(localStorage.getItem(PREFIX + id) ?? ""));
  const isSound = typeof stored?.text === "string";
  const savedAt = new Date(stored?.savedAt).getTime() || 0;
  return unstored.get(id) ?? (isSound ? { id, text: stored.text, savedAt } : undefined);
}

export const isUnstored = (id: string): boolean => unstored.has(id);

/** The latest first. A component or a computed signal that calls it follows every change. */
export function listScenes(): OwnScene[] {
  revision.value;
  const keys = attempt(() => Object.keys(localStorage)) ?? [];
  const ids = keys.filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
  return [...new Set([...ids, ...unstored.keys()])]
    .flatMap((id) => findScene(id) ?? [])
    .sort((a, b) => b.savedAt - a.savedAt);
}

/** If another tab has changed the scene meanwhile, both versions are kept, and `slot` moves to this one. */
export function saveScene(slot: Slot, text: string): void {
  const present = findScene(slot.id)?.text;
  if (present !== undefined && present !== slot.text && present !== text) {
    slot.id = newId();
    const advice = "Both versions are kept under My scenes.";
    notify({ title: "Another tab has changed this scene", text: advice, tone: "warning" });
  }
  slot.text = text;
  if (present === text && !isUnstored(slot.id)) return;
  if (!write({ id: slot.id, text, savedAt: Date.now() })) {
    const cause = "This browser has no room for it, or stores nothing.";
    warn(UNSTORED, `${cause} Export it, or delete others under My scenes.`);
  } else if (unstored.size === 0) dismiss(UNSTORED);
}

/** Returns the function that brings it back. */
export function deleteScene(scene: OwnScene): () => void {
  unstored.delete(scene.id);
  attempt(() => {
    localStorage.removeItem(PREFIX + scene.id);
    if (localStorage.getItem(OLD_KEY) === scene.text) localStorage.removeItem(OLD_KEY);
  });
  // There may be room now.
  if ([...unstored.values()].filter((waiting) => !write(waiting)).length === 0) dismiss(UNSTORED);
  revision.value++;
  return () => void write(findScene(scene.id) ? { ...scene, id: newId() } : scene);
}

migrate();
addEventListener("storage", () => revision.value++);
warnBeforeLeaving(() => unstored.size > 0);
