/** Ways to go on from the frame on show. */
import { branchPath, type Futures, type SearchTree } from "worldfork";
import {
  backToLive,
  branch,
  lastFrame,
  openedRecording,
  playRecording,
  secondsAt,
  seek,
  shown,
  shownIndex,
  stateAt,
  track,
} from "../../state/playback.js";
import { active, callHost, command, feed, openRun } from "../../state/run.js";
import { openSavedRun } from "../../state/run-files.js";
import { figure } from "../../ui/format.js";
import { notify, report } from "../../ui/notices.js";

let isBusy = false;

/** Each takes a moment, in which a second press would do it again from the same frame. */
async function once(failure: string, work: () => Promise<void>): Promise<void> {
  if (isBusy) return;
  isBusy = true;
  await work().catch((error) => report(failure, error));
  isBusy = false;
}

const timeOf = (frame: number): string => `${figure(secondsAt(frame), 1)} s`;

export function continueHere(): Promise<void> {
  return once("Cannot continue from this frame", async () => {
    const from = shownIndex.peek();
    const state = await stateAt(from, true);
    const cut = { type: "restore", label: `Continued from ${timeOf(from)}`, from };
    feed.peek()?.advance(await callHost((host) => host.rewind(state, cut)));
    backToLive();
  });
}

async function startChild(frame: number): Promise<void> {
  const state = await stateAt(frame, true);
  const parent = active.peek();
  if (parent && !parent.opened)
    await openRun(parent.task, parent.changes, { file: state, fresh: true });
  else await openSavedRun(state, `${parent?.opened?.name}`, true);
}

export function createRunHere(): Promise<void> {
  return once("Cannot create a run from this frame", async () => {
    const frame = shownIndex.peek();
    const title = `A new run is ready at ${timeOf(frame)}`;
    await startChild(frame);
    notify({ title, text: "Its parent is under Save / Open, or in its file.", tone: "info" });
  });
}

/** Runs the moves down to the chosen node, as a labelled stretch of the recording, and plays them. */
export async function replayBranch(): Promise<void> {
  const decision = shown.peek()?.decision;
  const node = branch.peek();
  const tree = decision?.tree;
  if (!decision || !isSearchTree(tree) || node === undefined) return;
  await once("Cannot replay that branch", async () => {
    // An opened recording is read-only, so the branch grows in a child of it.
    const from = openedRecording.peek() ? 0 : decision.frame;
    if (openedRecording.peek()) await startChild(decision.frame);
    const state = await stateAt(from, true);
    const cut = {
      type: "branch",
      label: `Decision ${decision.index}, node ${tree.id[node]}`,
      from,
    };
    const way = { root: tree.root, path: branchPath(tree, tree.id[node]) };
    const start = lastFrame.peek() + 1;
    feed.peek()?.advance(await callHost((host) => host.rewind(state, cut, way)));
    track.value = "motion";
    await seek(start);
    if (start < lastFrame.peek()) void playRecording();
  });
}

export const isSearchTree = (tree: Futures | undefined): tree is SearchTree =>
  tree !== undefined && "id" in tree;

export function addNote(label: string): void {
  const frame = shownIndex.peek();
  void command((host) => host.note(label, frame));
}
