/** The figures that float over the picture. */
import { Check } from "lucide-preact";
import { backToLive, openedRecording } from "../../state/playback.js";
import { paying } from "../../state/reward-rows.js";
import { active, readout, restart, running } from "../../state/run.js";
import { compact, sheet } from "../../state/shell.js";
import { replay, shownReadout } from "../../state/view.js";
import { Button } from "../../ui/button.js";
import { figure } from "../../ui/format.js";
import { Figures } from "../../ui/section.js";
import "./scoreboard.css";

export function Scoreboard() {
  const run = active.value;
  if (!run || !shownReadout.value) return null;
  const { status, world } = shownReadout.value;
  const { scene } = run;
  const { Score } = run.task.kind;
  const { score, progress } = run.task.kind.presentation(scene);
  const metrics: Record<string, number> = {
    ...scene.derivedMetrics?.(world),
    ...world.metrics,
    reward: status.reward,
  };
  const measure = (name: string): number => (Object.hasOwn(metrics, name) ? metrics[name] : 0);
  // A scene that names no score has its reward for one.
  const isReward = score.metric === "reward" && score.label === "Reward";
  const rows = [
    !isReward && {
      label: score.label,
      value: figure(Math.floor(measure(score.metric) / score.divisor)),
    },
    progress && {
      label: progress.label,
      value: figure((measure(progress.metric) % progress.cycle) + 1),
      suffix: `/ ${progress.cycle}`,
    },
    { label: "Time", value: figure(status.frames * scene.dt, 1), suffix: "s" },
    paying.value.size > 0 && { label: "Reward", value: figure(status.reward) },
  ].filter((row) => !!row);
  return (
    <section class="scoreboard" aria-label="Score">
      {Score ? <Score scene={scene} world={world} /> : <Figures bare rows={rows} />}
      <p role="status">
        {status.goalFrame !== undefined && (
          <span>
            <Check size={14} aria-hidden="true" />
            Goal reached in {figure(status.goalFrame * scene.dt, 1)} s
          </span>
        )}
      </p>
    </section>
  );
}

/** Says why the picture stands still, where that is not plain. */
export function StateBanner() {
  const { status, world } = readout.value ?? {};
  const run = active.value;
  if (replay.value) return <ReplayBanner />;
  if (status?.terminal) {
    return (
      <div class="banner" role="status">
        The world has ended. {world && run?.task.kind.whyEnded?.(world, run.scene)}
        <Button label="Start again" onClick={restart} />
      </div>
    );
  }
  if (!status?.exploring || running.value) return null;
  return (
    <div class="banner" role="status">
      Walker 0 after iteration {status.decision?.wave?.iterations}. Run or Step returns to the
      world.
    </div>
  );
}

/** Where the timeline can be out of sight, this says that the picture is not the live world. */
function ReplayBanner() {
  if (!compact.value || sheet.value) return null;
  return (
    <div class="banner" role="status">
      {openedRecording.value ? "This recording is read-only." : "This is a recorded frame."}
      {!openedRecording.value && <Button label="Back to live" onClick={backToLive} />}
    </div>
  );
}
