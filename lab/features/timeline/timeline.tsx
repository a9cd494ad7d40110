import {
  CircleAlert,
  CircleCheck,
  GitBranch,
  History,
  LoaderCircle,
  Radio,
  TriangleAlert,
  X,
} from "lucide-preact";
import {
  backToLive,
  openedRecording,
  pickDecision,
  position,
  seek,
  shown,
  timeline,
  track,
} from "../../state/playback.js";
import { closeRecording } from "../../state/run.js";
import { Button } from "../../ui/button.js";
import { notify, report } from "../../ui/notices.js";
import { Segmented } from "../../ui/segmented.js";
import { continueHere, createRunHere } from "./branching.js";
import { Decisions } from "./decisions.js";
import { Motion } from "./motion.js";
import { verifyStatus } from "./verification.js";
import "./timeline.css";

const TRACKS = [
  { id: "motion", label: "World motion" },
  { id: "decisions", label: "Planner decisions" },
] as const;

const ICONS = { busy: LoaderCircle, good: CircleCheck, warning: TriangleAlert, bad: CircleAlert };

/** The decisions open at the one behind the frame on show. */
function chooseTrack(id: typeof track.value): void {
  track.value = id;
  const count = timeline.peek()?.decisions.peek() ?? 0;
  const made = shown.peek()?.frame.decisions ?? count;
  if (id === "decisions" && count > 0) void pickDecision(Math.max(0, made - 1));
}

function Verdict() {
  if (!verifyStatus.value) return null;
  const { tone, title, text, frame } = verifyStatus.value;
  const Icon = ICONS[tone];
  function explain(): void {
    if (frame !== undefined) void seek(frame);
    notify({ title, text, tone: tone === "bad" ? "error" : tone === "warning" ? tone : "info" });
  }
  return (
    <button
      type="button"
      class={`verdict ${tone}`}
      title={text}
      aria-live="polite"
      onClick={explain}
    >
      <Icon size={14} aria-hidden="true" />
      <span>{title}</span>
    </button>
  );
}

const close = () => closeRecording().catch((error) => report("Cannot close the recording", error));

function Actions() {
  const isLive = position.value === undefined;
  const action = (label: string) => ({
    label,
    title: label,
    "aria-label": label,
    disabled: isLive,
    look: "quiet" as const,
  });
  return (
    <div class="row timeline-actions">
      {!openedRecording.value && (
        <Button {...action("Back to live")} glyph={Radio} onClick={backToLive} />
      )}
      {!openedRecording.value && (
        <Button {...action("Continue here")} glyph={History} onClick={continueHere} />
      )}
      <Button {...action("Create run from this frame")} glyph={GitBranch} onClick={createRunHere} />
      {openedRecording.value && (
        <Button {...action("Close recording")} glyph={X} disabled={false} onClick={close} />
      )}
    </div>
  );
}

export function Timeline() {
  if (!timeline.value) return <section class="timeline" />;
  return (
    <section class="timeline" aria-label="Timeline">
      <div class="row timeline-head">
        <Segmented label="Track" options={TRACKS} value={track.value} onChange={chooseTrack} />
        <Verdict />
        <Actions />
      </div>
      {track.value === "motion" ? <Motion /> : <Decisions />}
    </section>
  );
}
