/** Where features are wired into the shell. Load a large one with `lazy`. */
import { computed } from "@preact/signals";
import { BookOpen, FlaskConical, FolderOpen, type LucideIcon, Share2 } from "lucide-preact";
import type { ComponentType } from "preact";
import { Chooser } from "../features/chooser/chooser.js";
import { FilesDialog } from "../features/files/files-dialog.js";
import { ConditionFigures } from "../features/readouts/conditions.js";
import { Inspector } from "../features/readouts/inspector.js";
import { PlannerFigures } from "../features/readouts/planner-figures.js";
import { ControllerPanel, RewardsPanel, SetupPanel } from "../features/settings/form.js";
import { ViewPanel } from "../features/settings/view-panel.js";
import { ShareDialog } from "../features/share/share.js";
import { fields } from "../state/draft.js";
import { active } from "../state/run.js";
import { type DialogComponent, openDialog } from "../state/shell.js";
import { lazy } from "../ui/lazy.js";
import { catchUp, currentMode, editor } from "./modes.js";
import { chooseFile, chooseFolder } from "./open-file.js";

export interface Panel {
  id: string;
  label: string;
  Body: ComponentType;
}

const PANELS: Panel[] = [
  { id: "setup", label: "Setup", Body: SetupPanel },
  { id: "controller", label: "Controller", Body: ControllerPanel },
  { id: "rewards", label: "Rewards", Body: RewardsPanel },
  { id: "view", label: "View", Body: ViewPanel },
];

const hasWeights = computed(() => fields.value.some(({ panel }) => panel === "rewards"));

/** The tabs on the left that apply, with that of the scene's kind. */
export const panels = computed(() => {
  const own = active.value?.task.kind.panel;
  const common = PANELS.filter(({ id }) => id !== "rewards" || hasWeights.value);
  return own ? [...common, { ...own, id: "kind" }] : common;
});

/** The column on the right. */
export const READOUTS: ComponentType[] = [
  ConditionFigures,
  PlannerFigures,
  lazy(async () => (await import("../features/readouts/reward-plots.js")).RewardPlots),
  Inspector,
];

const build = async () => (await editor()).startBuilding();
const OPENERS = { onOpenFile: chooseFile, onOpenFolder: chooseFolder };
export const Tasks: DialogComponent = (props) => (
  <Chooser {...props} {...OPENERS} onBuild={build} />
);
const Files: DialogComponent = (props) => <FilesDialog {...props} {...OPENERS} />;
const Experiments = lazy(
  async () => (await import("../features/experiments/dialog.js")).ExperimentsDialog,
);

async function openExperiments(): Promise<void> {
  if (await catchUp()) openDialog(Experiments);
}

/** A faulty draft does not keep anyone from opening a file. */
async function openFiles(): Promise<void> {
  await catchUp();
  openDialog(Files);
}

/** The end of the toolbar, and the menu on a phone. */
export const ACTIONS: { label: string; glyph: LucideIcon; run(): void }[] = [
  { label: "Experiments", glyph: FlaskConical, run: openExperiments },
  { label: "Save / Open", glyph: FolderOpen, run: openFiles },
  {
    label: "Share",
    glyph: Share2,
    run: () => openDialog(currentMode.peek().workspace?.Share ?? ShareDialog),
  },
  { label: "Guide", glyph: BookOpen, run: () => open("guide/lab.html", "_blank", "noopener") },
];
