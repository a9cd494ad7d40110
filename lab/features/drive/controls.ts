/** Turns keys, buttons, a gamepad and sliders into the action that the world holds. */
import { computed, effect, signal } from "@preact/signals";
import { ActionSpace } from "#lab-support";
import { active, command, futures, pause, running, toggle } from "../../state/run.js";
import { agent } from "../../state/view.js";
import { openDialogs } from "../../ui/dialog.js";
import { isForControl, isInText } from "../../ui/keys.js";
import { type Pressures, watchGamepad } from "./gamepad.js";
import { type DriveKey, keysOf } from "./keys.js";

export const keys = computed(() =>
  active.value ? keysOf(active.value.task.kind, active.value.scene, agent.value) : [],
);

/** Key codes that are down, on the keyboard or on the screen. */
const pressed = signal<ReadonlySet<string>>(new Set());
const gamepad = signal<Pressures>({});
/** Where the sliders stand, by channel. A key overrules its channel's slider while it is down. */
export const sliders = signal<Readonly<Record<number, number>>>({});

/** How far a key is down, from 0 to 1. */
export function pressureOn(codes: DriveKey["codes"]): number {
  return Math.max(
    ...codes.map((code) => (pressed.value.has(code) ? 1 : (gamepad.value[code] ?? 0))),
  );
}

export const action = computed(() => {
  const { channels = [], neutralAction } = active.value?.scene ?? {};
  const down = keys.value.filter(({ codes }) => pressureOn(codes) > 0);
  const values = channels.map((bounds, channel) => {
    const own = down.filter((key) => key.channel === channel);
    if (own.length === 0) return sliders.value[channel] ?? neutralAction?.[channel] ?? 0;
    return own.reduce((sum, key) => sum + pressureOn(key.codes) * bounds[key.towards], 0);
  });
  return new ActionSpace(channels).clamp(values);
});

export function press(code: string, down: boolean): void {
  if (pressed.peek().has(code) === down) return;
  const others = [...pressed.peek()].filter((other) => other !== code);
  pressed.value = new Set(down ? [...others, code] : others);
}

function onKey(event: KeyboardEvent): void {
  const isDown = event.type === "keydown";
  if (!isDown) press(event.code, false);
  if (openDialogs.peek() > 0) return;
  if (!keys.peek().some(({ codes }) => codes.includes(event.code))) return;
  if (isInText(event) || event.ctrlKey || event.metaKey || event.altKey) return;
  // While paused, Space and the arrows keep their usual jobs. So do the arrows in a slider or a list.
  const isChoosing = event.code.startsWith("Arrow") && isForControl(event);
  if (isChoosing || (!running.peek() && !event.code.startsWith("Key"))) return;
  event.preventDefault();
  event.stopPropagation();
  press(event.code, isDown);
}

/** A key that is let go out of sight sends no event. */
function letGo(): void {
  pressed.value = new Set();
  pause();
}

/** Takes the world from the planner. Returns the function that gives it back. */
export function takeControl(): () => void {
  const listening = new AbortController();
  const options = { signal: listening.signal };
  addEventListener("keydown", onKey, { ...options, capture: true });
  addEventListener("keyup", onKey, { ...options, capture: true });
  addEventListener("blur", letGo, options);
  document.addEventListener("visibilitychange", letGo, options);
  letGo();
  futures.value = undefined;
  gamepad.value = {};
  const stops = [
    watchGamepad(
      (now) => (gamepad.value = now),
      () => openDialogs.peek() === 0 && toggle(),
    ),
    openDialogs.subscribe((count) => count > 0 && letGo()),
    active.subscribe(() => (sliders.value = {})),
    effect(() => {
      const held = action.value;
      void command((host) => host.hold(held));
    }),
  ];
  return () => {
    listening.abort();
    for (const stop of stops) stop();
    letGo();
    void command((host) => host.hold(undefined));
  };
}
