/** The runs on this device. */
import { signal, useSignal } from "@preact/signals";
import { Download, Trash2 } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { feed, syncRecording } from "../../state/run.js";
import { openRecorded } from "../../state/run-files.js";
import { autosave, storageFailure } from "../../state/storage/autosave.js";
import { deleteRun, listRuns, type StoredRun } from "../../state/storage/database.js";
import { RecordingFile } from "../../state/storage/recording-file.js";
import { Button, IconButton } from "../../ui/button.js";
import { describeError } from "../../ui/errors.js";
import { figure } from "../../ui/format.js";
import { report, warn } from "../../ui/notices.js";
import { downloadSource } from "./save.js";

/** The stored runs, or the reason why they cannot be listed. */
const runs = signal<StoredRun[] | string | undefined>(undefined);
const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

async function refresh(): Promise<void> {
  runs.value = await listRuns().catch(describeError);
}

/** The present run belongs in the list as far as it has come. */
async function storeAndRefresh(): Promise<void> {
  await refresh();
  const file = feed.peek()?.file;
  if (!file || storageFailure.peek()) return;
  await syncRecording().catch(() => {});
  await autosave(file);
  await refresh();
}

const sizeOf = (bytes: number): string =>
  bytes < 1e6 ? `${figure(bytes / 1e3)} kB` : `${figure(bytes / 1e6, 1)} MB`;

async function remove(toDelete: readonly StoredRun[]): Promise<void> {
  try {
    const deleted = await Promise.all(toDelete.map(({ id }) => deleteRun(id)));
    if (deleted.includes(false)) {
      warn("A run that is open in a tab is not deleted", "Close it there first.");
    }
  } catch (error) {
    report("Cannot delete that", error);
  }
  await refresh();
}

/** A deletion cannot be undone, so it takes a second press. */
function DeleteButton({ label, toDelete }: { label?: string; toDelete: readonly StoredRun[] }) {
  const isAsking = useSignal(false);
  function onClick(): void {
    if (isAsking.value) void remove(toDelete);
    isAsking.value = !isAsking.value;
  }
  return (
    <Button
      label={isAsking.value ? "Really delete" : (label ?? "Delete")}
      glyph={Trash2}
      iconOnly={!label && !isAsking.value}
      look="quiet"
      data-asking={isAsking.value || undefined}
      onBlur={() => (isAsking.value = false)}
      onClick={onClick}
    />
  );
}

function Entry({ run, canOpen }: { run: StoredRun; canOpen: boolean }) {
  const isLive = run.id === feed.value?.file.stored.id;
  const facts = [
    `${figure((run.frames - 1) * run.dt, 1)} s`,
    `${run.planner}, seed ${run.seed}`,
    sizeOf(run.size),
    isLive ? "this run" : dates.format(run.savedAt),
    ...(run.isComplete || isLive ? [] : ["incomplete"]),
  ];
  const open = () =>
    openRecorded(new RecordingFile(run), run.name).catch((error) =>
      report(`Cannot open ${run.name}`, error),
    );
  async function save(): Promise<void> {
    const file = new RecordingFile(run);
    await downloadSource(run.name, file).finally(file.close);
  }
  return (
    <li>
      <button type="button" class="saved-run" disabled={isLive || !canOpen} onClick={open}>
        <strong>{run.name}</strong>
        <span class="note">{facts.join(" · ")}</span>
      </button>
      {!isLive && <DeleteButton toDelete={[run]} />}
      <IconButton label="Download" glyph={Download} onClick={save} />
    </li>
  );
}

/** While a failure to store waits for an answer, runs can be deleted to make room, but not opened. */
export function SavedRuns({ canOpen = true }) {
  useEffect(() => void storeAndRefresh(), []);
  const list = Array.isArray(runs.value) ? runs.value : [];
  const others = list.filter(({ id }) => id !== feed.value?.file.stored.id);
  if (!canOpen && others.length === 0) return null;
  return (
    <section class="saved-runs" aria-label="Saved runs">
      <header>
        <h3>Saved runs</h3>
        {others.length > 1 && <DeleteButton label="Delete all" toDelete={others} />}
      </header>
      {typeof runs.value === "string" && <p class="note error">{runs.value}</p>}
      {runs.value?.length === 0 && <p class="note">None yet. A run is stored once it has moved.</p>}
      <ul class="file-list scroll">
        {list.map((run) => (
          <Entry key={run.id} run={run} canOpen={canOpen} />
        ))}
      </ul>
    </section>
  );
}
