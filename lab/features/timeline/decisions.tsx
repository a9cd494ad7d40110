/** The track of the planner's decisions. */
import { useSignal, useSignalEffect } from "@preact/signals";
import { Route } from "lucide-preact";
import {
  branch,
  chooseBranch,
  openedRecording,
  pickDecision,
  shown,
  timeline,
} from "../../state/playback.js";
import { keepsAllTrees } from "../../state/storage/autosave.js";
import { RECENT_TREES } from "../../state/worker/protocol.js";
import { Button } from "../../ui/button.js";
import { figure } from "../../ui/format.js";
import { notify } from "../../ui/notices.js";
import { isSearchTree, replayBranch } from "./branching.js";
import { Scrubber } from "./scrubber.js";

/** The node is chosen by a click in the picture, or by its id. */
function NodePicker() {
  const tree = shown.value?.decision?.tree;
  const typed = useSignal("");
  useSignalEffect(() => {
    const now = shown.value?.decision?.tree;
    if (isSearchTree(now) && branch.value !== undefined) typed.value = String(now.id[branch.value]);
  });
  if (!isSearchTree(tree)) return null;
  function onInput(text: string): void {
    const node =
      isSearchTree(tree) && /^\d+$/.test(text.trim()) ? tree.id.indexOf(Number(text)) : -1;
    typed.value = text;
    chooseBranch(node < 0 ? undefined : node);
  }
  const node = branch.value;
  function submit(event: Event): void {
    event.preventDefault();
    if (node !== undefined || !isSearchTree(tree)) return void replayBranch();
    const text = `Its nodes have some of the numbers up to ${tree.id.at(-1)}; the rest were pruned.`;
    notify({ title: "This tree has no such node", text, tone: "info" });
  }
  return (
    <form class="row" onSubmit={submit}>
      <input
        type="text"
        class="node"
        inputMode="numeric"
        aria-label="Node"
        placeholder="Node"
        aria-invalid={typed.value !== "" && node === undefined}
        value={typed}
        onInput={(event) => onInput(event.currentTarget.value)}
      />
      <Button
        label="Replay branch"
        glyph={Route}
        disabled={node === undefined}
        onClick={replayBranch}
      />
    </form>
  );
}

/** How to choose a branch, and then what the chosen one is worth. */
function BranchHint() {
  const [tree, node] = [shown.value?.decision?.tree, branch.value];
  if (!isSearchTree(tree)) return null;
  return (
    <p class="note branch-hint" role="status">
      {node === undefined
        ? "Click a branch in the picture, or type a node."
        : `Node ${tree.id[node]} earns ${figure(tree.reward[node], 2)}${tree.terminal[node] ? ", and its world ends" : ""}.`}
    </p>
  );
}

function Tools() {
  const decision = shown.value?.decision;
  if (!decision) return null;
  if (isSearchTree(decision.tree)) return <NodePicker key={decision.index} />;
  if (decision.tree) return <p class="note">Branches replay with the Wave planners and explore.</p>;
  if (openedRecording.value || keepsAllTrees.value)
    return <p class="note">It has no recorded tree.</p>;
  return (
    <Button
      label="Keep all decisions"
      title={`Only the latest ${RECENT_TREES} trees are kept. This keeps every one from now on.`}
      onClick={() => (keepsAllTrees.value = true)}
    />
  );
}

export function Decisions() {
  const count = timeline.value?.decisions.value ?? 0;
  /** The slider leads, and the picture follows. */
  const dragged = useSignal<number | undefined>(undefined);
  if (count === 0)
    return <p class="row timeline-track note">No planner has made a decision in this run.</p>;
  const at = dragged.value ?? shown.value?.decision?.index ?? count - 1;
  async function onSeek(index: number): Promise<void> {
    dragged.value = index;
    await pickDecision(index);
    if (dragged.peek() === index) dragged.value = undefined;
  }
  return (
    <div class="row timeline-track">
      <Scrubber
        label="Decision"
        value={at}
        max={count - 1}
        text={`Decision ${at}`}
        isLive={!shown.value}
        onSeek={onSeek}
      />
      <span class="place">
        {figure(at)} <small>/ {figure(count - 1)}</small>
      </span>
      <BranchHint />
      <div class="row track-tools">
        <Tools />
      </div>
    </div>
  );
}
