/** What is open, and how the page is laid out. */
import { signal } from "@preact/signals";
import type { ComponentType } from "preact";
import { mediaQuery } from "../ui/preferences.js";

/** Phones, and touch screens on their side. */
export const compact = mediaQuery("(max-width: 820px), (pointer: coarse) and (max-height: 520px)");
/** Whether the readouts fit beside the picture. */
export const roomy = mediaQuery("(min-width: 1120px)");

export const mode = signal("inspect");
export const panel = signal("setup");
/** What lies over the picture where there is no room beside it. */
export const sheet = signal<"menu" | "tools" | "settings" | "inspector" | "replay" | undefined>(
  undefined,
);

export type DialogComponent = ComponentType<{ onClose(): void }>;
export const dialog = signal<DialogComponent | undefined>(undefined);

export function openDialog(component: DialogComponent): void {
  sheet.value = undefined;
  dialog.value = component;
}
