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

export interface Reel {
  readonly source: ByteSource;
  readonly frames: ReadonlySignal<number>;
  readonly decisions: ReadonlySignal<number>;
  readonly markers: ReadonlySignal<readonly Marker[]>;
  /** Holds at least the frames and decisions that the signals count. */
  read(): Promise<Recording>;
  tree(decision: number): Promise<Futures | undefined>;
  /** The steps that the run had taken when its recording began. */
  stepsBefore(): Promise<number>;
}

/** A recording that is only looked at. The run behind it stands still, and lends the view its scene. */
export interface OpenedReel extends Reel {
  readonly recording: Recording;
  readonly name: string;
  /** If it came from a link: its address, from the Lab's. */
  readonly link?: string;
}

function stepCounter(read: Reel["read"]): Reel["stepsBefore"] {
  let steps: number | undefined;
  return async () => {
    steps ??= (await (await read()).keyframe(0)).totals.frames;
    return steps;
  };
}

export async function openReel(
  source: ByteSource,
  name: string,
  link?: string,
): Promise<OpenedReel> {
  const recording = await openRecording(source);
  return {
    ...{ source, recording, name, link },
    frames: signal(recording.frames),
    decisions: signal(recording.decisions),
    // The frames may be sound though a chunk of markers is not, and verifying reports the damage.
    markers: signal(await recording.markers().catch(() => [])),
    read: async () => recording,
    stepsBefore: stepCounter(async () => recording),
    tree: (decision) => recording.tree(decision),
  };
}

/** `sync` brings the tape up to date, and `recentTree` asks for a tree that is not on it. */
export function liveReel(
  { tape, frames, decisions, markers }: Feed,
  sync: () => Promise<void>,
  recentTree: Reel["tree"],
): Reel {
  let opened: Recording | undefined;
  async function read(): Promise<Recording> {
    if (opened && opened.frames >= frames.peek() && opened.decisions >= decisions.peek())
      return opened;
    await sync();
    opened ??= await openRecording(tape);
    await opened.refresh();
    return opened;
  }
  const tree = async (decision: number) =>
    (await recentTree(decision)) ?? (await read()).tree(decision);
  return { source: tape, frames, decisions, markers, read, tree, stepsBefore: stepCounter(read) };
}
