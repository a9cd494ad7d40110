/** Where features are wired into the shell. Load a large one with `lazy`. */
import { computed } from "@preact/signals";
import { BookOpen, FlaskConical, FolderOpen, type LucideIcon, Share2 } from "lucide-preact";
import type { ComponentType } from "preact";
import { DrivePad, DriveSliders } from "../drive/drive.js";
import { FilesDialog } from "../files/files-dialog.js";
import { ControllerPanel, RewardsPanel, SetupPanel } from "../forms/form.js";
import { PlannerFigures } from "../hud/planner-figures.js";
import { Inspector } from "../inspector/inspector.js";
import { ShareDialog } from "../share/share.js";
import { ViewPanel } from "../stage/view-panel.js";
import { active } from "../state/run.js";
import { type DialogComponent, mode, openDialog } from "../state/shell.js";
import { lazy } from "../ui/lazy.js";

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
  workspace?: { Body: ComponentType; Transport: ComponentType; Share: DialogComponent };
}

const editor = () => import("../editor/index.js");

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
  PlannerFigures,
  lazy(async () => (await import("../plots/reward-plots.js")).RewardPlots),
  Inspector,
];

const Experiments = lazy(async () => (await import("../experiments/dialog.js")).ExperimentsDialog);

/** The end of the toolbar, and the menu on a phone. */
export const ACTIONS: { label: string; glyph: LucideIcon; run(): void }[] = [
  { label: "Experiments", glyph: FlaskConical, run: () => openDialog(Experiments) },
  { label: "Save / Open", glyph: FolderOpen, run: () => openDialog(FilesDialog) },
  {
    label: "Share",
    glyph: Share2,
    run: () => openDialog(currentMode.peek().workspace?.Share ?? ShareDialog),
  },
  { label: "Guide", glyph: BookOpen, run: () => open("guide/lab.html", "_blank", "noopener") },
];
