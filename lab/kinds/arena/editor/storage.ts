/** The draft on this device. docs/formats.md fixes the format. */
import { dismiss, warn } from "../../../ui/notices.js";

/** The version is in the key, so that no release writes over a draft that it cannot read. */
const KEY = "worldfork.draft.1";
const UNSAVED = "The draft will not survive a reload";

/** What this tab last read or wrote. */
let known: string | null = null;

export function readStored(): string | undefined {
  try {
    known = localStorage.getItem(KEY);
  } catch {
    // Storage is switched off, which the first edit will report.
  }
  return known ?? undefined;
}

/** `undefined` clears it, unless another tab has stored its own since. */
export function store(text: string | undefined): void {
  try {
    if (text !== undefined) localStorage.setItem(KEY, text);
    else if (localStorage.getItem(KEY) === known) localStorage.removeItem(KEY);
    known = text ?? null;
    dismiss(UNSAVED);
  } catch {
    if (text === undefined) return;
    const cause = "This browser has no room for it, or stores nothing. Export it to keep it.";
    warn(UNSAVED, cause);
  }
}
