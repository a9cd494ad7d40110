/** What is open, and how the page is laid out. */
import { computed, signal } from "@preact/signals";
import type { ComponentType } from "preact";
import { mediaQuery, preference } from "../ui/preferences.js";

/** Phones, and touch screens on their side. */
export const compact = mediaQuery("(max-width: 820px), (pointer: coarse) and (max-height: 520px)");
/** Whether the readouts fit beside the picture. */
export const roomy = mediaQuery("(min-width: 1120px)");

const upright = mediaQuery("(min-height: 900px)");
/** A tablet held upright: the panels fit under the picture, which takes the whole width. */
export const stacked = computed(() => upright.value && !roomy.value && !compact.value);
/** Whether the main pointer is a finger. */
export const touch = mediaQuery("(pointer: coarse)");

/** Fingers orbit, zoom and pan on the picture itself, and the gizmo's balls are too small for them. */
const gizmoForMouse = preference<boolean>("gizmo", true);
const gizmoForTouch = preference<boolean>("touchGizmo", false);
export const gizmoSwitch = computed(() => (touch.value ? gizmoForTouch : gizmoForMouse));
export const showsDrawFigures = preference<boolean>("drawFigures", false);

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
