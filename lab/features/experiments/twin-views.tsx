/** Two recordings side by side, always at the same simulated time. */
import { useSignal, useSignalEffect } from "@preact/signals";
import { Pause, Play } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Outcome, RecordedFrame, Recording, Scene } from "worldfork";
import { createView } from "../../render/create-view.js";
import type { StageView } from "../../render/stage-view.js";
import { appearance } from "../../state/appearance.js";
import { loadKind } from "../../state/kind.js";
import { Button } from "../../ui/button.js";
import { describeError } from "../../ui/errors.js";
import { figure } from "../../ui/format.js";
import { letterOf } from "./draft.js";

/** After a stall, playing goes on from where it was. */
const MAX_STEP_MS = 250;

interface SideProps {
  scene: Scene;
  recording: Recording;
  outcome: Outcome;
  name: string;
  /** Frames since the fork. A branch that has ended by then shows its last. */
  at: number;
  isPlaying: boolean;
}

function Side({ scene, recording, outcome, name, at, isPlaying }: SideProps) {
  const host = useRef<HTMLDivElement>(null);
  const [view, setView] = useState<StageView>();
  const [failure, setFailure] = useState<string>();
  const [frame, setFrame] = useState<RecordedFrame>();
  const index = Math.min(at, outcome.frames);

  useEffect(() => {
    const made = loadKind(scene.kind).then(async (kind) => {
      const created = await createView(kind.view(), host.current as HTMLElement);
      created.setAppearance(appearance.peek());
      created.setLayers(kind.layers(scene));
      created.load(scene);
      return created;
    });
    made.then(setView, (error) => setFailure(describeError(error)));
    return () =>
      void made.then(
        (old) => old.dispose(),
        () => {},
      );
  }, [scene]);

  useEffect(() => {
    let isWanted = true;
    void recording.frame(index).then((next) => {
      if (!isWanted) return;
      view?.show({ world: next.world, action: next.action, cut: !isPlaying });
      setFrame(next);
    });
    return () => {
      isWanted = false;
    };
  }, [view, recording, index]);

  const ending = outcome.success ? "Goal reached" : outcome.terminal ? "World ended" : "";
  return (
    <figure class="twin" aria-label={`Branch ${name}`}>
      <div ref={host}>{failure && <p class="note">{failure}</p>}</div>
      <figcaption>
        <strong>
          {name} · {outcome.settings.algorithm}
        </strong>
        <span>{index === outcome.frames && ending}</span>
        <span>
          Frame {figure(frame?.world.frame ?? 0)} · Reward {figure(frame?.totalReward ?? 0, 1)}
        </span>
      </figcaption>
    </figure>
  );
}

interface Props {
  scene: Scene;
  recordings: readonly Recording[];
  outcomes: readonly Outcome[];
}

export function TwinViews({ scene, recordings, outcomes }: Props) {
  const last = Math.max(...outcomes.map(({ frames }) => frames));
  /** In frames, and between two of them while it plays. */
  const time = useSignal(0);
  const playing = useSignal(!matchMedia("(prefers-reduced-motion: reduce)").matches);

  useSignalEffect(() => {
    if (!playing.value) return undefined;
    if (time.peek() >= last) time.value = 0;
    let then = performance.now();
    let request = requestAnimationFrame(function tick() {
      const seconds = Math.min(performance.now() - then, MAX_STEP_MS) / 1000;
      then = performance.now();
      request = requestAnimationFrame(tick);
      time.value = Math.min(last, time.peek() + seconds / scene.dt);
      if (time.peek() === last) playing.value = false;
    });
    return () => cancelAnimationFrame(request);
  });

  const at = Math.floor(time.value);
  return (
    <>
      <div class="twins">
        {recordings.map((recording, side) => (
          <Side
            key={letterOf(side)}
            name={letterOf(side)}
            outcome={outcomes[side]}
            isPlaying={playing.value}
            {...{ scene, recording, at }}
          />
        ))}
      </div>
      <div class="row wrap launcher clock">
        <Button
          label={playing.value ? "Pause both" : "Play both"}
          glyph={playing.value ? Pause : Play}
          iconOnly
          onClick={() => (playing.value = !playing.value)}
        />
        <input
          type="range"
          aria-label="Time since the fork"
          max={last}
          value={at}
          onInput={(event) => {
            playing.value = false;
            time.value = Number(event.currentTarget.value);
          }}
        />
        <span class="note">
          {figure(at * scene.dt, 2)} of {figure(last * scene.dt, 2)} s
        </span>
      </div>
    </>
  );
}
