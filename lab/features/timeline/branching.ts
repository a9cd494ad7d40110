/** Ways to go on from the frame on show. */
import { branchPath, type Futures, type SearchTree } from "worldfork";
import {
  backToLive,
  branch,
  lastFrame,
  openedRecording,
  playRecording,
  position,
  seek,
  shown,
  stateAt,
  track,
} from "../../state/playback.js";
import { active, callHost, command, feed, openRun } from "../../state/run.js";
import { openSavedRun } from "../../state/run-files.js";
import { notify, report } from "../../ui/notices.js";

export async function continueHere(): Promise<void> {
  const frame = position.peek() ?? lastFrame.peek();
  try {
    const state = await stateAt(frame, true);
    await callHost((host) => host.restore(state, `Continued from frame ${frame}`));
    backToLive();
  } catch (error) {
    report("Cannot continue from this frame", error);
  }
}

async function startChild(frame: number): Promise<void> {
  const state = await stateAt(frame, true);
  const parent = active.peek();
  if (parent && !parent.opened)
    await openRun(parent.task, parent.changes, { file: state, fresh: true });
  else await openSavedRun(state, `${parent?.opened?.name}`, true);
}

export async function createRunHere(): Promise<void> {
  const frame = position.peek() ?? lastFrame.peek();
  try {
    await startChild(frame);
    notify({ title: `A new run is ready at frame ${frame} of its parent`, tone: "info" });
  } catch (error) {
    report("Cannot create a run from this frame", error);
  }
}

/** Runs the moves down to the chosen node, as a labelled stretch of the recording, and plays them. */
export async function replayBranch(): Promise<void> {
  const decision = shown.peek()?.decision;
  const node = branch.peek();
  const tree = decision?.tree;
  if (!decision || !isSearchTree(tree) || node === undefined) return;
  try {
    // An opened recording is read-only, so the branch grows in a child of it.
    if (openedRecording.peek()) await startChild(decision.frame);
    const label = `Decision ${decision.index}, node ${tree.id[node]}`;
    const path = branchPath(tree, tree.id[node]);
    const { start, ...progress } = await callHost((host) =>
      host.replayBranch(tree.root, path, label),
    );
    feed.peek()?.advance(progress);
    track.value = "motion";
    await seek(start);
    if (start < lastFrame.peek()) await playRecording();
  } catch (error) {
    report("Cannot replay that branch", error);
  }
}

export const isSearchTree = (tree: Futures | undefined): tree is SearchTree =>
  tree !== undefined && "id" in tree;

export function addNote(label: string): void {
  const frame = position.peek() ?? lastFrame.peek();
  void command((host) => host.note(label, frame));
}
