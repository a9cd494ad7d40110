/** Keeps a view of the run's kind on the page, and feeds it. */
import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { createView } from "../../render/create-view.js";
import type { StageView } from "../../render/stage-view.js";
import { EVERY_AGENT, type Following, type ViewEvents } from "../../render/view.js";
import { appearance } from "../../state/appearance.js";
import type { LabKind } from "../../state/kind.js";
import { chooseBranch, track } from "../../state/playback.js";
import { type ActiveRun, active, push, send } from "../../state/run.js";
import { compact, mode } from "../../state/shell.js";
import {
  agent,
  camera,
  drawnRun,
  layers,
  replay,
  selected,
  shownFrame,
  shownFutures,
  view,
} from "../../state/view.js";
import { describeError } from "../../ui/errors.js";
import { insets } from "./insets.js";
import { renewLegend } from "./legend.js";

const EVENTS: ViewEvents = {
  onSelect: (body) => (selected.value = body),
  onCamera: (state) => (camera.value = state),
  onLegend: renewLegend,
  // A recorded world is only a picture.
  get onPush() {
    return replay.peek() ? undefined : push;
  },
  get onCommand() {
    return replay.peek() ? undefined : send;
  },
  get onBranch() {
    return replay.peek() && track.peek() === "decisions" ? chooseBranch : undefined;
  },
};

const highlight = computed(() => replay.value?.highlight);

const following = computed((): Following => {
  const run = active.value;
  if (!run?.scene.agents.length) return "never";
  if (mode.value === "drive") return "driven";
  if (compact.value || run.task.kind.startsFollowing?.(run.scene)) return "always";
  // Its tree fills the whole scene, and is what there is to see.
  return run.spec.planner === "explore" ? "ifLost" : "ifSmall";
});

/** In a crowd, the one agent whose futures are drawn. */
const agentInFocus = computed(() =>
  layers.value.switches[EVERY_AGENT.id] === false ? agent.value : undefined,
);

const failure = signal<string | undefined>(undefined);

function mount(element: HTMLElement): () => void {
  let made: { kind: LabKind; view: Promise<StageView> } | undefined;

  function release(): void {
    made?.view.then(
      (old) => old.dispose(),
      () => {},
    );
    made = view.value = undefined;
  }

  async function load(run: ActiveRun): Promise<void> {
    const { kind } = run.task;
    if (made?.kind !== kind) release();
    made ??= { kind, view: createView(kind.view(), element, EVENTS) };
    try {
      const loaded = await made.view;
      if (run !== active.peek()) return;
      loaded.setAppearance(appearance.peek());
      loaded.setInsets(insets.peek());
      loaded.setFollowing(following.peek());
      loaded.load(run.scene, { keepCamera: run.continued });
      batch(() => {
        if (!run.continued) selected.value = undefined;
        view.value = loaded;
        drawnRun.value = run;
        failure.value = undefined;
      });
    } catch (error) {
      release();
      failure.value = describeError(error);
    }
  }

  // A frame of another run would not fit the view's scene.
  const ready = () => (drawnRun.value === active.value ? view.value : undefined);
  const stops = [
    effect(() => {
      const run = active.value;
      if (run) untracked(() => void load(run));
    }),
    effect(() => view.value?.setAppearance(appearance.value)),
    effect(() => view.value?.setLayers(layers.value.offered, layers.value.switches)),
    effect(() => view.value?.setInsets(insets.value)),
    effect(() => ready()?.setFollowing(following.value)),
    effect(() => shownFrame.value && ready()?.show(shownFrame.value)),
    effect(() => ready()?.showFutures(shownFutures.value, highlight.value, agentInFocus.value)),
  ];
  return () => {
    for (const stop of stops) stop();
    release();
  };
}

export function Canvas() {
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => mount(element.current as HTMLElement), []);
  return (
    <>
      <div class="canvas" ref={element} />
      {failure.value && (
        <div class="viewport-message" role="alert">
          <h2>The world cannot be drawn</h2>
          <p>{failure.value}</p>
          <p>The run itself works, and so do its figures and plots.</p>
        </div>
      )}
    </>
  );
}
