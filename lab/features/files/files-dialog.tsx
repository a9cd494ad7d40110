import {
  Clapperboard,
  Download,
  FileUp,
  FolderOpen,
  Globe,
  type LucideIcon,
  Network,
} from "lucide-preact";
import { useEffect } from "preact/hooks";
import { NO_PLANNER } from "#lab-support";
import { hold, lastFrame, shownIndex } from "../../state/playback.js";
import { active } from "../../state/run.js";
import { keepsAllTrees, storesRuns } from "../../state/storage/autosave.js";
import { RECENT_TREES } from "../../state/worker/protocol.js";
import { Button } from "../../ui/button.js";
import { Dialog } from "../../ui/dialog.js";
import { SwitchRow } from "../../ui/setting.js";
import { downloadCheckpoint, downloadRecording, downloadState } from "./save.js";
import { SavedRuns } from "./saved-runs.js";
import "./files.css";

interface SaveEntryProps {
  name: string;
  glyph: LucideIcon;
  text: string;
  /** Why it cannot be saved now. */
  whyNot?: string;
  save(): void;
}

function SaveEntry({ name, glyph: Icon, text, whyNot, save }: SaveEntryProps) {
  return (
    <li>
      <Icon size={18} aria-hidden="true" />
      <div>
        <strong>{name}</strong>
        <p class="note">{whyNot ?? text}</p>
      </div>
      <Button
        label="Save"
        aria-label={`Save ${name.toLowerCase()}`}
        glyph={Download}
        disabled={whyNot !== undefined}
        onClick={save}
      />
    </li>
  );
}

function whyNoCheckpoint(): string | undefined {
  if (active.value?.opened) return "Off: a recording holds no search that could go on.";
  if (active.value?.spec.planner === NO_PLANNER) return "Off: this run has no planner.";
  return shownIndex.value < lastFrame.value
    ? "Off while an earlier frame is on show: only the live world has a search. Press Back to live."
    : undefined;
}

interface Props {
  onClose(): void;
  onOpenFile(): void;
  onOpenFolder(): void;
}

export function FilesDialog({ onClose, onOpenFile, onOpenFolder }: Props) {
  useEffect(hold, []);
  return (
    <Dialog title="Save and open" lead="The same files work on the command line." onClose={onClose}>
      <div class="files">
        {active.value && (
          <ul class="file-list">
            <SaveEntry
              name="Recording"
              glyph={Clapperboard}
              text="Every frame of the run, to replay, verify or export."
              save={downloadRecording}
            />
            <SaveEntry
              name="State"
              glyph={Globe}
              text="The world on show, to go on from."
              save={downloadState}
            />
            <SaveEntry
              name="Checkpoint"
              glyph={Network}
              text="The world and the planner's search, even one under way."
              whyNot={whyNoCheckpoint()}
              save={downloadCheckpoint}
            />
          </ul>
        )}
        <div class="row wrap">
          <Button label="Open a file" glyph={FileUp} look="primary" onClick={onOpenFile} />
          <Button label="Open a folder" glyph={FolderOpen} onClick={onOpenFolder} />
          <p class="note">
            Any of these, a scene, or a robot as MJCF, URDF or a zip. You can also drop one on the
            page.
          </p>
        </div>
        <SavedRuns />
        <div>
          <SwitchRow
            label="Store runs on this device"
            help="Each run is stored as it goes. Without this it stays in memory, stops at 64 MiB, and goes with this tab."
            on={storesRuns}
          />
          <SwitchRow
            label="Keep all decisions"
            help={`Records the tree of every decision, not only the latest ${RECENT_TREES}. Trees are far larger than the motion.`}
            on={keepsAllTrees}
          />
        </div>
      </div>
    </Dialog>
  );
}
