/** Two recordings side by side, always at the same simulated time. */
import { useSignal, useSignalEffect } from "@preact/signals";
import { Pause, Play } from "lucide-preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { RecordedFrame, Recording, Scene } from "worldfork";
import { createView } from "../../render/create-view.js";
import type { StageView } from "../../render/stage-view.js";
import { FUTURES } from "../../render/view.js";
import { appearance } from "../../state/appearance.js";
import { loadKind } from "../../state/kind.js";
import { Button } from "../../ui/button.js";
import { describeError } from "../../ui/errors.js";
import { figure } from "../../ui/format.js";
import { replayTrail } from "./trail.js";
import type { Branch } from "./worker.js";

/** After a stall, playing goes on from where it was. */
const MAX_STEP_MS = 250;

interface SideProps {
  scene: Scene;
  recording: Recording;
  branch: Branch;
  hasGoal: boolean;
  /** Frames since the fork. A branch that has ended by then shows its last. */
  at: number;
  isPlaying: boolean;
}

function Side({ scene, recording, branch, hasGoal, at, isPlaying }: SideProps) {
  const { name, outcome } = branch;
  const trailTo = useMemo(() => replayTrail(branch.trail), [branch]);
  const host = useRef<HTMLDivElement>(null);
  const [view, setView] = useState<StageView>();
  const [failure, setFailure] = useState<string>();
  const [frame, setFrame] = useState<RecordedFrame>();
  const index = Math.min(at, outcome.frames);

  useEffect(() => {
    const made = loadKind(scene.kind).then(async (kind) => {
      const created = await createView(kind.view(), host.current as HTMLElement);
      created.setAppearance(appearance.peek());
      // The trail is drawn as a future, also in a scene that has no others.
      created.setLayers([...kind.layers(scene), FUTURES]);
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
      view?.showFutures(trailTo(index));
      setFrame(next);
    });
    return () => {
      isWanted = false;
    };
  }, [view, recording, index]);

  const goalSeconds = hasGoal ? outcome.completionSeconds : null;
  const isAtGoal = goalSeconds !== null && index * scene.dt >= goalSeconds;
  const hasEnded = outcome.terminal && index === outcome.frames;
  return (
    <figure class="twin" aria-label={name}>
      <div ref={host}>{failure && <p class="note">{failure}</p>}</div>
      <figcaption>
        <strong>{name}</strong>
        <span>
          Frame {figure(frame?.world.frame ?? 0)} · Reward {figure(frame?.totalReward ?? 0, 1)}
          {isAtGoal ? ` · Goal in ${figure(goalSeconds, 2)} s` : hasEnded && " · World ended"}
        </span>
      </figcaption>
    </figure>
  );
}

interface Props {
  scene: Scene;
  recordings: readonly Recording[];
  branches: readonly Branch[];
  hasGoal: boolean;
}

export function TwinViews({ scene, recordings, branches, hasGoal }: Props) {
  const last = Math.max(...branches.map(({ outcome }) => outcome.frames));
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
            key={branches[side].name}
            branch={branches[side]}
            isPlaying={playing.value}
            {...{ scene, recording, hasGoal, at }}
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
