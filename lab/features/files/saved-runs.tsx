/** The runs on this device, and those that only this tab holds. */
import { computed, signal, useSignal } from "@preact/signals";
import { Clapperboard, Download, Pencil, Trash2 } from "lucide-preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { listPlanners } from "worldfork";
import { NO_PLANNER } from "#lab-support";
import { openedRecording } from "../../state/playback.js";
import { closeRecording, liveFile, syncRecording } from "../../state/run.js";
import { fileOf, openStored } from "../../state/run-files.js";
import { autosave, storageFailure } from "../../state/storage/autosave.js";
import {
  deleteRun,
  listRuns,
  renameRun,
  type StoredRun,
  stepsOf,
} from "../../state/storage/database.js";
import { RecordingFile } from "../../state/storage/recording-file.js";
import { dropUnstored, unstored } from "../../state/storage/unstored.js";
import { Button, IconButton } from "../../ui/button.js";
import { describeError } from "../../ui/errors.js";
import { figure, words } from "../../ui/format.js";
import { report, warn } from "../../ui/notices.js";
import { forgetPicture, loadPicture, pictures } from "./pictures.js";
import { downloadSource } from "./save.js";

const MAX_NAME = 80;

/** The stored runs, or the reason why they cannot be listed. */
const stored = signal<StoredRun[] | string | undefined>(undefined);
const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "short", timeStyle: "short" });

const runs = computed(() => {
  const inMemory = unstored.value.map(({ entry }) => entry);
  const onDevice = Array.isArray(stored.value) ? stored.value : [];
  return [...inMemory, ...onDevice.filter(({ id }) => !inMemory.some((run) => run.id === id))];
});

async function refresh(): Promise<void> {
  stored.value = await listRuns().catch(describeError);
}

/** The present run belongs in the list as far as it has come. */
async function storeAndRefresh(): Promise<void> {
  await refresh();
  const file = liveFile.peek();
  if (!file || storageFailure.peek()) return;
  await syncRecording().catch(() => {});
  await autosave(file);
  await refresh();
}

const isLive = ({ id }: StoredRun): boolean => id === liveFile.value?.stored.id;
const isInMemory = ({ id }: StoredRun): boolean =>
  unstored.value.some((file) => file.stored.id === id);
/** A run that is held in memory may have been stored in part. */
const isOnDevice = (run: StoredRun): boolean => !isInMemory(run) || fileOf(run).stored.size > 0;

function openedFile({ id }: StoredRun): RecordingFile | undefined {
  const source = openedRecording.value?.source;
  return source instanceof RecordingFile && source.stored.id === id ? source : undefined;
}

/** Returns false if another tab has it open. */
async function removeOne(run: StoredRun): Promise<boolean> {
  const opened = openedFile(run);
  if (opened) await closeRecording().then(opened.release);
  if (isOnDevice(run) && !(await deleteRun(run.id))) return false;
  dropUnstored(run.id);
  await forgetPicture(run.id);
  return true;
}

async function remove(toDelete: readonly StoredRun[]): Promise<void> {
  try {
    const deleted = await Promise.all(toDelete.map(removeOne));
    if (deleted.includes(false)) {
      warn("A run that is open in a tab is not deleted", "Close it there first.");
    }
  } catch (error) {
    report("Cannot delete that", error);
  }
  await refresh();
}

async function rename(run: StoredRun, name: string): Promise<void> {
  for (const file of [liveFile.peek(), ...unstored.peek()])
    if (file?.stored.id === run.id) file.stored = { ...file.stored, name };
  unstored.value = [...unstored.peek()];
  try {
    if (isOnDevice(run)) await renameRun(run.id, name);
  } catch (error) {
    report("Cannot rename that", error);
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

/** Enter or leaving the box takes the name, and Escape drops it. */
function NameBox({ run, onDone }: { run: StoredRun; onDone(): void }) {
  const box = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => box.current?.select(), []);
  function finish(text: string): void {
    if (text.trim() && text.trim() !== run.name) void rename(run, text.trim());
    onDone();
  }
  return (
    <input
      ref={box}
      type="text"
      aria-label="Name of the run"
      maxLength={MAX_NAME}
      defaultValue={run.name}
      onBlur={({ currentTarget }) => finish(currentTarget.value)}
      onKeyDown={(event) => {
        if (event.key === "Escape") event.currentTarget.value = run.name;
        else if (event.key !== "Enter") return;
        event.preventDefault();
        event.currentTarget.blur();
      }}
    />
  );
}

function resultOf(run: StoredRun): string {
  const { score, reward, goalSeconds, seconds = stepsOf(run) * run.dt } = run;
  return [
    `${figure(seconds, seconds < 0.1 ? 3 : 1)} s`,
    score && `${score.label} ${figure(score.value)}`,
    reward && `Reward ${figure(reward)}`,
    goalSeconds !== undefined && `Goal in ${figure(goalSeconds, 1)} s`,
  ]
    .filter(Boolean)
    .join(" · ");
}

function factsOf(run: StoredRun): string {
  const { planner, seed, size, savedAt, isComplete } = run;
  const title = listPlanners().find(({ id }) => id === planner)?.title ?? words(planner);
  return [
    `${planner === NO_PLANNER ? "No planner" : title}, seed ${seed}`,
    size < 1e6 ? `${figure(size / 1e3)}\u00a0kB` : `${figure(size / 1e6, 1)}\u00a0MB`,
    isLive(run) ? "this run" : isInMemory(run) ? "only in this tab" : dates.format(savedAt),
    openedFile(run) && "on show",
    !isComplete && !isLive(run) && "incomplete",
  ]
    .filter(Boolean)
    .join(" · ");
}

function Picture({ id }: { id: string }) {
  useEffect(() => void loadPicture(id), [id]);
  const picture = pictures.value[id];
  return (
    <span class="run-picture">
      {picture ? <img src={picture} alt="" /> : <Clapperboard size={20} aria-hidden="true" />}
    </span>
  );
}

function Entry({ run, canOpen }: { run: StoredRun; canOpen: boolean }) {
  const isRenaming = useSignal(false);
  const open = () => openStored(run).catch((error) => report(`Cannot open ${run.name}`, error));
  async function save(): Promise<void> {
    const file = fileOf(run);
    await downloadSource(run.name, file).finally(file.release);
  }
  return (
    <li>
      {isRenaming.value ? (
        <div class="saved-run">
          <Picture id={run.id} />
          <NameBox run={run} onDone={() => (isRenaming.value = false)} />
        </div>
      ) : (
        <button type="button" class="saved-run" disabled={isLive(run) || !canOpen} onClick={open}>
          <Picture id={run.id} />
          <span>
            <strong>{run.name}</strong>
            <span>{resultOf(run)}</span>
            <span class="note">{factsOf(run)}</span>
          </span>
        </button>
      )}
      <div class="run-actions">
        {!isLive(run) && <DeleteButton toDelete={[run]} />}
        <IconButton label="Rename" glyph={Pencil} onClick={() => (isRenaming.value = true)} />
        <IconButton label="Download" glyph={Download} onClick={save} />
      </div>
    </li>
  );
}

/** While a failure to store waits for an answer, runs can be deleted to make room, but not opened. */
export function SavedRuns({ canOpen = true }) {
  useEffect(() => void storeAndRefresh(), []);
  const others = runs.value.filter((run) => !isLive(run));
  if (!canOpen && others.length === 0) return null;
  return (
    <section class="saved-runs" aria-label="Saved runs">
      <header>
        <h3>Saved runs</h3>
        {others.length > 1 && <DeleteButton label="Delete all" toDelete={others} />}
      </header>
      {typeof stored.value === "string" && <p class="note error">{stored.value}</p>}
      {Array.isArray(stored.value) && runs.value.length === 0 && (
        <p class="note">None yet. A run is stored once it has moved.</p>
      )}
      <ul class="file-list scroll">
        {runs.value.map((run) => (
          <Entry key={run.id} run={run} canOpen={canOpen} />
        ))}
      </ul>
    </section>
  );
}
