/** Where features are wired into the shell. Load a large one with `lazy`. */
import { computed } from "@preact/signals";
import { BookOpen, FlaskConical, FolderOpen, type LucideIcon, Share2 } from "lucide-preact";
import type { ComponentType } from "preact";
import { Chooser } from "../features/chooser/chooser.js";
import { DrivePad, DriveSliders } from "../features/drive/drive.js";
import { FilesDialog } from "../features/files/files-dialog.js";
import { ConditionFigures } from "../features/readouts/conditions.js";
import { Inspector } from "../features/readouts/inspector.js";
import { PlannerFigures } from "../features/readouts/planner-figures.js";
import { ControllerPanel, RewardsPanel, SetupPanel } from "../features/settings/form.js";
import { ViewPanel } from "../features/settings/view-panel.js";
import { ShareDialog } from "../features/share/share.js";
import { active } from "../state/run.js";
import { type DialogComponent, mode, openDialog } from "../state/shell.js";
import { lazy } from "../ui/lazy.js";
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

/** The tabs on the left, with that of the scene's kind. */
export const panels = computed(() => {
  const own = active.value?.task.kind.panel;
  return own ? [...PANELS, { ...own, id: "kind" }] : PANELS;
});

/** What the pointer and the keys do. */
export interface Mode {
  id: string;
  label: string;
  /** In place of "Run". */
  runLabel?: string;
  /** Over the picture, for as long as the mode lasts. */
  Overlay?: ComponentType;
  /** Above the readouts. */
  Side?: ComponentType;
  /** For a mode that leaves the run aside: these take the place of all that shows or steers it. */
  workspace?: {
    Body: ComponentType;
    Transport: ComponentType;
    Share: DialogComponent;
    /** The name of what it works on, for the top bar. */
    Title: ComponentType;
    /** Makes what it works on the running scene. Reports a failure, and then returns false. */
    apply(): Promise<boolean>;
  };
}

const editor = () => import("../kinds/arena/editor/index.js");

export const MODES: Mode[] = [
  { id: "inspect", label: "Inspect" },
  { id: "drive", label: "Drive", runLabel: "Start driving", Overlay: DrivePad, Side: DriveSliders },
  {
    id: "edit",
    label: "Edit",
    workspace: {
      Body: lazy(async () => (await editor()).Editor),
      Transport: lazy(async () => (await editor()).EditorTransport),
      Share: lazy(async () => (await editor()).ShareDraft),
      Title: lazy(async () => (await editor()).DraftName),
      apply: async () => (await editor()).applyDraft(),
    },
  },
];

export const currentMode = computed(() => {
  const current = MODES.find(({ id }) => id === mode.value) ?? MODES[0];
  const run = active.value;
  const own = current.id === "drive" && run?.task.kind.drive?.(run.scene);
  return own ? { ...current, ...own } : current;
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

/** These dialogs work on the running scene, which must first become the one on screen. */
const catchUp = async (): Promise<boolean> => (await currentMode.peek().workspace?.apply()) ?? true;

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
