/** Inspect, Drive and Edit. */
import { computed } from "@preact/signals";
import type { ComponentType } from "preact";
import { DrivePad, DriveSliders } from "../features/drive/drive.js";
import { changesScene } from "../state/fields.js";
import { active } from "../state/run.js";
import { type DialogComponent, mode, sheet } from "../state/shell.js";
import { lazy } from "../ui/lazy.js";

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

export const editor = () => import("../kinds/arena/editor/index.js");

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

/** For what works on the running scene, which must first become the one on screen. */
export const catchUp = async (): Promise<boolean> =>
  (await currentMode.peek().workspace?.apply()) ?? true;

// Only the editor knows the user's scenes. It hears of a change to one, and of its taking back.
let wasChanged = false;
active.subscribe((run) => {
  const isOwn = run && !run.task.preset && !run.opened;
  const isChanged = Boolean(isOwn && Object.keys(run.changes).some(changesScene));
  if (isOwn && (isChanged || wasChanged)) void editor().then(({ keepChanges }) => keepChanges());
  wasChanged = isChanged;
});

// On a phone the modes are in a sheet, which would cover the editor's own tools.
mode.subscribe(() => {
  if (currentMode.peek().workspace) sheet.value = undefined;
});
