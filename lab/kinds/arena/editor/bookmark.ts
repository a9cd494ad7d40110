/** What this tab was editing, for it to come back to after a reload. */
import { attempt } from "./storage.js";

interface Bookmark {
  /** Of one of the user's scenes. */
  id?: string;
  /** The hash of the scene that was running when the draft was last opened or run. */
  beside?: string;
}

const KEY = "worldfork.editing.1";

export const bookmark: Bookmark = {
  ...attempt(() => JSON.parse(sessionStorage.getItem(KEY) ?? "")),
};

export function moveBookmark(changes: Bookmark): void {
  Object.assign(bookmark, changes);
  attempt(() => sessionStorage.setItem(KEY, JSON.stringify(bookmark)));
}
