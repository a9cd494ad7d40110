/** Seeking and playing. They change only what is shown, never the live world. */
import { batch, computed, effect, signal, untracked } from "@preact/signals";
import type { Futures, Marker, RecordedDecision, RecordedFrame, Recording } from "worldfork";
import { excerptOf } from "#lab-support";
import { report } from "../ui/notices.js";
import { Lineage } from "./lineage.js";
import {
  active,
  callHost,
  feed,
  frame as liveFrame,
  pause,
  running,
  syncRecording,
} from "./run.js";
import { liveTimeline, type TimelineSource } from "./timeline-source.js";
import { RecordedTotals } from "./totals.js";
import { replay } from "./view.js";
import type { Status } from "./worker/protocol.js";

/** After a stall, such as a hidden tab, playing goes on from where it was. */
const MAX_STEP_MS = 250;

export interface Shown {
  index: number;
  frame: RecordedFrame;
  totals: Awaited<ReturnType<RecordedTotals["at"]>>;
  /** The decision that was picked, or else the one that this frame carries out. */
  decision?: RecordedDecision & { index: number; tree?: Futures };
}

const recentTree: TimelineSource["tree"] = (decision) =>
  callHost((host) => host.recentTree(decision));
export const openedRecording = computed(() => active.value?.opened);
export const timeline = computed(
  () =>
    openedRecording.value ?? (feed.value && liveTimeline(feed.value, syncRecording, recentTree)),
);

export const track = signal<"motion" | "decisions">("motion");
/** The frame that was last asked for; undefined while the live world shows. */
export const position = signal<number | undefined>(undefined);
/** It follows `position` by a moment. */
export const shown = signal<Shown | undefined>(undefined);
export const playing = signal(false);
export const playSpeed = signal(1);
/** The chosen node's index in the tree on show. */
export const branch = signal<number | undefined>(undefined);
export const lastFrame = computed(() => (timeline.value?.frames.value ?? 1) - 1);

/** The frame on show, live or recorded. */
export const shownIndex = computed(() => position.value ?? lastFrame.value);
export const lineage = computed(
  () => new Lineage(timeline.value?.markers.value ?? [], timeline.value?.firstStep ?? 0),
);

/** The run's time in a frame of its recording. */
export function secondsAt(frame: number): number {
  return lineage.value.stepsAt(frame) * (active.value?.scene.dt ?? 0);
}

/** Counts requests, so that a slow answer does not overtake a later one. */
let asked = 0;

const totals = new WeakMap<Recording, RecordedTotals>();

async function loadFrame(recording: Recording, index: number): Promise<Shown> {
  const known = totals.get(recording) ?? new RecordedTotals(recording);
  totals.set(recording, known);
  return { index, totals: await known.at(index), frame: await recording.frame(index) };
}

async function loadDecision(
  from: TimelineSource,
  recording: Recording,
  index: number,
): Promise<Shown["decision"]> {
  const current = shown.peek()?.decision;
  if (index < 0 || current?.index === index) return index < 0 ? undefined : current;
  return { ...(await recording.decision(index)), index, tree: await from.tree(index) };
}

type Target = { frame: number; isSmooth?: boolean } | { decision: number };

async function load(from: TimelineSource, target: Target): Promise<Shown> {
  const recording = await from.read();
  if ("decision" in target) {
    const decision = await loadDecision(from, recording, target.decision);
    return { ...(await loadFrame(recording, decision?.frame ?? 0)), decision };
  }
  const next = await loadFrame(recording, target.frame);
  const decision = await loadDecision(from, recording, next.frame.decisions - 1);
  const end = decision?.path.reduce((sum, move) => sum + move.frames, decision.frame) ?? -1;
  const isCarriedOut =
    next.index <= end && lineage.peek().isUnbroken(decision?.frame ?? 0, next.index);
  return { ...next, decision: isCarriedOut ? decision : undefined };
}

function statusOf({ index, frame, totals }: Shown, markers: readonly Marker[]): Partial<Status> {
  const { keyframe, termTotals } = totals;
  const way = lineage.peek();
  const goal = markers.find((at) => at.type === "goal" && at.frame > keyframe && at.frame <= index);
  return {
    ...{ frames: way.stepsAt(index), reward: frame.totalReward, termTotals, hash: frame.hash },
    goalFrame: totals.goalFrame ?? (goal && way.stepsAt(goal.frame)),
  };
}

function present(next: Shown, markers: readonly Marker[], isSmooth: boolean): void {
  const before = shown.peek();
  const cut = !isSmooth || !lineage.peek().isUnbroken(before?.index ?? 0, next.index);
  const { world, action } = next.frame;
  batch(() => {
    if (next.decision !== before?.decision) branch.value = undefined;
    position.value = next.index;
    shown.value = next;
    replay.value = {
      frame: { world, action, cut },
      futures: next.decision?.tree,
      highlight: branch.peek(),
      status: statusOf(next, markers),
    };
  });
}

async function show(target: Target): Promise<void> {
  const from = timeline.peek();
  const ticket = ++asked;
  if (!from) return;
  try {
    const next = await load(from, target);
    if (ticket !== asked) return;
    present(next, from.markers.peek(), "frame" in target && target.isSmooth === true);
  } catch (error) {
    if (ticket !== asked) return;
    playing.value = false;
    report("Cannot show that frame", error);
  }
}

/** Stops the run and the replay alike. */
export function hold(): void {
  pause();
  playing.value = false;
}

export function seek(frame: number): Promise<void> {
  hold();
  position.value = Math.max(0, Math.min(frame, lastFrame.peek()));
  return show({ frame: position.peek() ?? 0 });
}

export function pickDecision(decision: number): Promise<void> {
  hold();
  return show({ decision });
}

export function backToLive(): void {
  asked++;
  batch(() => {
    playing.value = false;
    const live = liveFrame.peek();
    if (live && shown.peek()) liveFrame.value = { ...live, cut: true };
    position.value = shown.value = replay.value = branch.value = undefined;
  });
}

let plays = 0;

/** From the frame on show; at the end, from the start. */
export async function playRecording(): Promise<void> {
  const mine = ++plays;
  const now = position.peek() ?? Infinity;
  let at = now < lastFrame.peek() ? now : 0;
  const seeking = seek(at);
  playing.value = true;
  await seeking;
  const isMine = (): boolean => playing.peek() && mine === plays;
  for (let then = performance.now(); isMine() && at < lastFrame.peek(); ) {
    await new Promise(requestAnimationFrame);
    const ms = Math.min(performance.now() - then, MAX_STEP_MS);
    then = performance.now();
    at = Math.min(
      at + (playSpeed.peek() * ms) / 1000 / (active.peek()?.scene.dt ?? 1),
      lastFrame.peek(),
    );
    if (isMine() && Math.floor(at) !== position.peek())
      await show({ frame: Math.floor(at), isSmooth: true });
  }
  if (isMine()) playing.value = false;
}

export function togglePlayback(): void {
  if (playing.peek()) playing.value = false;
  else void playRecording();
}

export function chooseBranch(node: number | undefined): void {
  const now = replay.peek();
  branch.value = node;
  if (now) replay.value = { ...now, highlight: node };
}

/** The state file of a frame. Without `fresh` it takes a while, as the planner retraces its searches. */
export async function stateAt(frame: number, fresh: boolean): Promise<Uint8Array> {
  const recording = await timeline.peek()?.read();
  if (!recording) throw new Error("No run is open.");
  const excerpt = await excerptOf(recording, frame);
  return callHost((host) => host.stateAt(excerpt, fresh));
}

/** The state file of the world on show, live or recorded. */
export function shownState(fresh: boolean): Promise<Uint8Array> {
  const frame = position.peek();
  return frame === undefined ? callHost((host) => host.saveState()) : stateAt(frame, fresh);
}

effect(() => {
  if (running.value) untracked(backToLive);
});

timeline.subscribe(() => {
  backToLive();
  track.value = "motion";
  if (openedRecording.peek()) void seek(0);
});
