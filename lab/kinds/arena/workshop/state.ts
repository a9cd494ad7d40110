/** What the workshop's controls hold, and the view that follows them. */
import { computed, effect, signal } from "@preact/signals";
import { Color } from "three";
import type { Model } from "../../../render/models/model.js";
import { buildModel } from "../../../render/models/modeller.js";
import { StageView } from "../../../render/stage-view.js";
import { THEMES } from "../../../render/theme.js";
import { type CameraState, PHYSICS } from "../../../render/view.js";
import { appearance } from "../../../state/appearance.js";
import { describeError } from "../../../ui/errors.js";
import { download } from "../../../ui/files.js";
import { preference } from "../../../ui/preferences.js";
import { GUIDES } from "../layers.js";
import { createBench, standingFrame } from "./bench.js";
import { type Exhibit, loadExhibits } from "./exhibits.js";

export const exhibits = signal<Exhibit[]>([]);
const startFailure = signal<string | undefined>(undefined);
export const detailed = signal(true);
export const outlined = signal(false);
export const guided = preference<boolean>(`layer.${GUIDES.id}`, false);
export const playing = signal(false);
/** By channel name, so that a value carries over to the next vehicle that has the channel. */
export const commands = signal<Record<string, number>>({});
export const camera = signal<CameraState | undefined>(undefined);

const address = signal(location.hash.slice(1));
addEventListener("hashchange", () => (address.value = location.hash.slice(1)));

export const exhibit = computed<Exhibit | undefined>(
  () => exhibits.value.find(({ id }) => encodeURI(id) === address.value) ?? exhibits.value[0],
);

const style = computed(() => appearance.value.style);
const built = computed((): { model?: Model; error?: string } => {
  try {
    const theme = THEMES[style.value];
    return { model: exhibit.value && buildModel(exhibit.value.builder, theme, detailed.value) };
  } catch (error) {
    return { error: describeError(error) };
  }
});
export const model = computed(() => built.value.model);
/** Why there is nothing to see: no WebGL, or a plugin at fault. */
export const failure = computed(() => startFailure.value ?? built.value.error);

let view: StageView | undefined;

export function lookFrom(id: string): void {
  playing.value = false;
  view?.camera({ type: "reset" });
  view?.camera({ type: "preset", id });
}

export async function downloadModel(): Promise<void> {
  if (!exhibit.value || !model.value) return;
  const { id, title } = exhibit.value;
  const name = `${id}-${style.value}${detailed.value ? "" : "-simple"}.glb`;
  const paint = new Color(model.value.paint ?? THEMES[style.value].accent);
  const chosen = model.value;
  const { toGlb } = await import("./glb.js");
  download(name, await toGlb(chosen, title, paint));
}

function drive(stage: StageView): void {
  let shown: Exhibit | undefined;
  effect(() => {
    const animations = appearance.value.animations && playing.value;
    if (model.value) stage.setAppearance({ style: style.value, animations });
  });
  effect(() =>
    stage.setLayers([PHYSICS, GUIDES], { physics: outlined.value, guides: guided.value }),
  );
  effect(() => {
    const next = exhibit.value;
    if (!next || !model.value) return;
    stage.load(next.scene, { keepCamera: next === shown });
    shown = next;
  });
  effect(() => {
    // Showing a frame also rewinds the motion.
    void playing.value;
    const channels = exhibit.value?.scene.channels;
    if (channels) stage.show(standingFrame(channels.map(({ name }) => commands.value[name] ?? 0)));
  });
}

export async function mount(host: HTMLElement): Promise<void> {
  try {
    exhibits.value = await loadExhibits();
    view = new StageView(
      host,
      (_, theme, materials) =>
        createBench(exhibit.peek() as Exhibit, detailed.peek(), theme, materials),
      { onCamera: (state) => (camera.value = state) },
    );
    drive(view);
  } catch (error) {
    startFailure.value = describeError(error);
  }
}
