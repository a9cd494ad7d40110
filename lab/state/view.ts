/** The picture of the world, as far as the rest of the Lab needs to know it. */
import { computed, signal } from "@preact/signals";
import type { Futures } from "worldfork";
import {
  type CameraState,
  DEFAULT_LAYERS,
  type Layers,
  type View,
  type ViewFrame,
} from "../render/view.js";
import { preference } from "../ui/preferences.js";
import { type ActiveRun, frame, readout } from "./run.js";
import type { Status } from "./worker/protocol.js";

/** Undefined until it shows the run's scene, and for good where WebGL is missing. */
export const view = signal<View | undefined>(undefined);
/** The run whose scene the view holds. It follows `active` by a moment. */
export const drawnRun = signal<ActiveRun | undefined>(undefined);
export const camera = signal<CameraState | undefined>(undefined);
/** While set, the picture shows this in place of the live run. */
export const replay = signal<
  { frame: ViewFrame; futures?: Futures; highlight?: number; status?: Partial<Status> } | undefined
>(undefined);
export const shownFrame = computed(() => replay.value?.frame ?? frame.value);
/** The run's figures, as they were at the frame on show. */
export const shownReadout = computed(() => {
  const [live, past] = [readout.value, replay.value];
  return live && past
    ? { ...live, world: past.frame.world, status: { ...live.status, ...past.status } }
    : live;
});
export const selected = signal<number | undefined>(undefined);

const remembered = (layer: keyof Layers) => preference(`layer.${layer}`, DEFAULT_LAYERS[layer]);

export const layerSwitches = {
  futures: remembered("futures"),
  links: remembered("links"),
  physics: remembered("physics"),
  cargoSigns: remembered("cargoSigns"),
  checkpointSigns: remembered("checkpointSigns"),
  selection: remembered("selection"),
  guides: remembered("guides"),
  clean: signal(false),
};

export const layers = computed(
  (): Partial<Layers> =>
    Object.fromEntries(Object.entries(layerSwitches).map(([layer, on]) => [layer, on.value])),
);

export function select(body: number | undefined): void {
  view.peek()?.select(body);
  selected.value = body;
}
