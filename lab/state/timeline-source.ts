/** What the timeline shows: the live run's recording, or an opened one. */
import { type ReadonlySignal, signal } from "@preact/signals";
import {
  type ByteSource,
  type Futures,
  type Marker,
  openRecording,
  type Recording,
} from "worldfork";
import type { Feed } from "./storage/feed.js";

export interface TimelineSource {
  readonly source: ByteSource;
  readonly frames: ReadonlySignal<number>;
  readonly decisions: ReadonlySignal<number>;
  readonly markers: ReadonlySignal<readonly Marker[]>;
  /** The steps that the run had taken when its recording began. */
  readonly firstStep: number;
  /** Holds at least the frames and decisions that the signals count. */
  read(): Promise<Recording>;
  tree(decision: number): Promise<Futures | undefined>;
}

/** A recording that was opened read-only, from a file, a link or this device. */
export interface OpenedRecording extends TimelineSource {
  readonly recording: Recording;
  readonly name: string;
  /** If it came from a link: its address, from the Lab's. */
  readonly link?: string;
  /** If it came from a file. */
  readonly file?: File;
}

export async function openForTimeline(
  source: ByteSource,
  name: string,
  origin: Pick<OpenedRecording, "link" | "file">,
): Promise<OpenedRecording> {
  const recording = await openRecording(source);
  return {
    ...{ source, recording, name, ...origin },
    firstStep: (await recording.keyframe(0)).totals.frames,
    frames: signal(recording.frames),
    decisions: signal(recording.decisions),
    // The frames may be valid though a chunk of markers is not, and verifying reports the damage.
    markers: signal(await recording.markers().catch(() => [])),
    read: async () => recording,

    tree: (decision) => recording.tree(decision),
  };
}

/** `sync` brings the file up to date, and `recentTree` asks for a tree that is not in it. */
export function liveTimeline(
  { file, frames, decisions, markers, firstStep }: Feed,
  sync: () => Promise<void>,
  recentTree: TimelineSource["tree"],
): TimelineSource {
  let opened: Recording | undefined;
  async function read(): Promise<Recording> {
    if (opened && opened.frames >= frames.peek() && opened.decisions >= decisions.peek())
      return opened;
    await sync();
    opened ??= await openRecording(file);
    await opened.refresh();
    return opened;
  }
  const tree = async (decision: number) =>
    (await recentTree(decision)) ?? (await read()).tree(decision);
  return { source: file, frames, decisions, markers, firstStep, read, tree };
}
