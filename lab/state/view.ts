/** The picture of the world, as far as the rest of the Lab needs to know it. */
import { computed, type Signal, signal } from "@preact/signals";
import type { Futures } from "worldfork";
import type { StageView } from "../render/stage-view.js";
import type { CameraState, Layer, ViewFrame } from "../render/view.js";
import { preference } from "../ui/preferences.js";
import { type ActiveRun, active, frame, futures, readout } from "./run.js";
import type { Status } from "./worker/protocol.js";

/** Undefined until it shows the run's scene, and for good where WebGL is missing. */
export const view = signal<StageView | undefined>(undefined);
/** The run whose scene the view holds. It follows `active` by a moment. */
export const drawnRun = signal<ActiveRun | undefined>(undefined);
export const camera = signal<CameraState | undefined>(undefined);
/** While set, the picture shows this in place of the live run. */
export const replay = signal<
  { frame: ViewFrame; futures?: Futures; highlight?: number; status?: Partial<Status> } | undefined
>(undefined);
export const shownFrame = computed(() => replay.value?.frame ?? frame.value);
export const shownFutures = computed(() => (replay.value ? replay.value.futures : futures.value));
/** The run's figures, as they were at the frame on show. */
export const shownReadout = computed(() => {
  const [live, past] = [readout.value, replay.value];
  return live && past
    ? { ...live, world: past.frame.world, status: { ...live.status, ...past.status } }
    : live;
});
export const selected = signal<number | undefined>(undefined);
/** The selected body's agent, or else the first. */
export const agent = computed(() => {
  const run = active.value;
  const bodies = run?.task.kind.agentBodies?.(run.scene) ?? [];
  return selected.value === undefined ? 0 : Math.max(0, bodies.indexOf(selected.value));
});

export const clean = signal(false);

const switches = new Map<string, Signal<boolean>>();

export function switchOf({ id, isOnAtFirst = false }: Layer): Signal<boolean> {
  const on = switches.get(id) ?? preference<boolean>(`layer.${id}`, isOnAtFirst);
  switches.set(id, on);
  return on;
}

/** The layers of the run's scene, and the states of their switches. */
export const layers = computed(() => {
  const offered = active.value?.task.kind.layers(active.value.scene) ?? [];
  const states = offered.map((layer) => [layer.id, switchOf(layer).value]);
  return { offered, switches: { ...Object.fromEntries(states), clean: clean.value } };
});

export function select(body: number | undefined): void {
  view.peek()?.select(body);
  selected.value = body;
}
