import { signal } from "@preact/signals";
import { active } from "../../state/run.js";
import { openDialog } from "../../state/shell.js";
import { Dialog } from "../../ui/dialog.js";
import { Segmented } from "../../ui/segmented.js";
import { Compare, openExperimentFile } from "./compare.js";
import { ForkAndCompare } from "./fork.js";
import { Probe } from "./probe.js";
import "./experiments.css";

const TABS = [
  {
    label: "Compare",
    lead: "Which planner is better, at what cost, and is the difference real?",
    Body: Compare,
  },
  {
    label: "Fork and compare",
    lead: "Two futures of the frame on show, side by side.",
    Body: ForkAndCompare,
  },
  {
    label: "Probe",
    lead: "How fast this browser steps and copies the scene's worlds.",
    Body: Probe,
  },
].map((entry, id) => ({ ...entry, id }));

const tab = signal(0);

export function ExperimentsDialog({ onClose }: { onClose(): void }) {
  const run = active.value;
  const { lead, Body } = TABS[tab.value];
  return (
    <Dialog title="Experiments" lead={lead} wide onClose={onClose}>
      <div class="experiments">
        <Segmented
          label="Kind of experiment"
          options={TABS}
          value={tab.value}
          onChange={(id) => (tab.value = id)}
        />
        {run ? <Body run={run} /> : <p class="note">Open a task first.</p>}
      </div>
    </Dialog>
  );
}

/** For a report or a specification that was dropped on the page. */
export async function openInExperiments(file: File): Promise<void> {
  tab.value = 0;
  openDialog(ExperimentsDialog);
  const run = active.peek();
  if (run) await openExperimentFile(run, file);
}
