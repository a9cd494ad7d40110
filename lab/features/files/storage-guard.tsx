/** Keeps the worker in step with storage, and asks the user when storage fails. */
import { effect, untracked } from "@preact/signals";
import { Download } from "lucide-preact";
import { command, feed, isAtRest, liveFile, pause, syncRecording } from "../../state/run.js";
import {
  isMemoryFull,
  isStoringBehind,
  keepsAllTrees,
  storageFailure,
  storesRuns,
  storeWithinBudget,
} from "../../state/storage/autosave.js";
import { dropUnstored, unstored } from "../../state/storage/unstored.js";
import { warnBeforeLeaving } from "../../state/unsaved.js";
import { Button } from "../../ui/button.js";
import { Dialog } from "../../ui/dialog.js";
import { dismiss, notify, warn } from "../../ui/notices.js";
import { downloadRecording, downloadSource } from "./save.js";
import { SavedRuns } from "./saved-runs.js";
import "./files.css";

const FULL = "The recording has filled its 64 MiB of memory";
const BEHIND = "Storing this run has fallen behind";

function storeHere(): void {
  const file = liveFile.peek();
  if (!file) return;
  file.isAbandoned = false;
  storesRuns.value = true;
  void storeWithinBudget(file);
  // One that finds no room stays where it is, and the list says so.
  for (const earlier of unstored.peek())
    earlier.store().then(
      () => dropUnstored(earlier.stored.id),
      () => {},
    );
}

effect(() => {
  const options = {
    keepsTrees: keepsAllTrees.value,
    stores: storesRuns.value,
    isBlocked: isMemoryFull.value,
  };
  if (feed.value) void command((host) => host.setRecording(options));
});

storesRuns.subscribe((on) => on && storeHere());

effect(() => {
  if (storageFailure.value || isMemoryFull.value) untracked(pause);
});

isMemoryFull.subscribe((isFull) => {
  if (!isFull) return dismiss(FULL);
  notify({
    title: FULL,
    text: "The run has stopped, and nothing is lost. Export it and restart, or store it on this device to go on.",
    tone: "warning",
    actions: [
      { label: "Export", run: downloadRecording },
      { label: "Store on this device", run: storeHere },
    ],
  });
});

isStoringBehind.subscribe((isBehind) => {
  if (!isBehind) return dismiss(BEHIND);
  warn(BEHIND, "Its last seconds are only in memory. Keep this tab open until this note goes.");
});

warnBeforeLeaving(() => {
  const live = liveFile.peek();
  return !isAtRest.peek() || [live, ...unstored.peek()].some((file) => file?.isUnsaved);
});

export function StorageGuard() {
  if (!storageFailure.value) return null;
  const { file, message, choose } = storageFailure.value;
  async function save(): Promise<void> {
    await syncRecording(true).catch(() => {});
    await downloadSource(file.stored.name, file);
  }
  return (
    <Dialog title="This run cannot be stored" lead={message} onClose={() => choose("cancel")}>
      <div class="files">
        <p>
          Nothing is lost so far: what has not been stored is still in memory, and Export saves the
          whole run as a file.
        </p>
        <SavedRuns canOpen={false} />
        <footer class="row wrap">
          <Button label="Retry" look="primary" onClick={() => choose("retry")} />
          <Button label="Export" glyph={Download} onClick={save} />
          <Button label="Continue without saving" onClick={() => choose("continue")} />
          <Button label="Cancel" look="quiet" onClick={() => choose("cancel")} />
        </footer>
      </div>
    </Dialog>
  );
}
