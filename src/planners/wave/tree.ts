import { checkMemory } from "../../core/arguments.js";
import { WorldforkError } from "../../core/errors.js";
import type { Move, NumberArray, SearchTree } from "../../core/planner.js";
import { copyRecord, isWithin } from "../search.js";

type Columns = Omit<SearchTree, "root">;

/** What a step did in each world of a batch. */
export type TreeStep = Pick<Columns, "actions" | "frames" | "terminal" | "trace">;

/** Bytes per node in the columns that hold one number each, and in the scratch for pruning. */
const NODE_BYTES = 33;

function mapColumns(nodes: Columns, change: (column: NumberArray) => NumberArray): Columns {
  const entries = Object.entries(nodes).map(([name, column]) => [name, change(column)]);
  return Object.fromEntries(entries) as Columns;
}

function pathTo(nodes: Columns, node: number): Move[] {
  const channels = nodes.actions.length / nodes.id.length;
  const path: Move[] = [];
  for (let at = node; at > 0; at = nodes.parent[at]) {
    const action = nodes.actions.slice(at * channels, (at + 1) * channels);
    if (nodes.frames[at] > 0) path.push({ action, frames: nodes.frames[at] });
  }
  return path.reverse();
}

/** The moves that lead from `tree.root` to the node with this id. */
export function branchPath(tree: SearchTree, id: number): Move[] {
  const node = tree.id.indexOf(id);
  if (node >= 0) return pathTo(tree, node);
  throw new WorldforkError("NOT_FOUND", `This search tree has no node ${id}.`);
}

/** A growing tree in flat columns. A parent's index is always lower than its children's. */
export class Tree {
  size = 0;
  /** The first `size` entries are in use. */
  private nodes: Columns;
  private newIndex = new Int32Array(0);

  constructor(
    private readonly channels: number,
    private readonly traceWidth: number,
  ) {
    this.nodes = this.allocate(0);
  }

  get nodeBytes(): number {
    return NODE_BYTES + 4 * (this.channels + this.traceWidth);
  }

  checkRoom(count: number): void {
    const bytes = count * this.nodeBytes;
    const hint = "Lower walkers or horizon, or lower recording.";
    checkMemory(`A search tree of ${count} nodes`, bytes, hint);
  }

  /** Makes room for `count` nodes in all. */
  reserve(count: number): void {
    if (count <= this.nodes.id.length) return;
    this.checkRoom(count);
    const kept = this.columns();
    this.nodes = this.allocate(Math.ceil(1.5 * count));
    for (const name of Object.keys(kept) as (keyof Columns)[]) this.nodes[name].set(kept[name]);
    this.newIndex = new Int32Array(this.nodes.id.length);
  }

  /** Leaves only a root. Its other columns are never written, so they stay 0. */
  reset(trace: Float32Array): void {
    this.reserve(1);
    this.size = 1;
    this.nodes.parent[0] = -1;
    this.nodes.trace.set(trace);
  }

  /** Before a checkpoint is written into `columns()`. A size that no tree can have is ignored. */
  resize(size: number): void {
    if (!isWithin(size, 1, Infinity)) return;
    this.reserve(size);
    this.size = size;
  }

  /** Adds `count` nodes from `moves`, after a `reserve`. Returns the index of the first. */
  append(count: number, firstId: number, moves: Omit<Columns, "id">): number {
    const { nodes, size: first, channels, traceWidth } = this;
    for (let i = 0; i < count; i++) {
      nodes.id[first + i] = firstId + i;
      nodes.parent[first + i] = moves.parent[i];
      nodes.frames[first + i] = moves.frames[i];
      nodes.reward[first + i] = moves.reward[i];
      nodes.fitness[first + i] = moves.fitness[i];
      nodes.terminal[first + i] = moves.terminal[i];
    }
    nodes.actions.set(moves.actions.subarray(0, count * channels), first * channels);
    nodes.trace.set(moves.trace.subarray(0, count * traceWidth), first * traceWidth);
    this.size += count;
    return first;
  }

  /** Adds the move that one world of a step has made, and returns its index. */
  add(parent: number, reward: number, step: TreeStep, world: number): number {
    this.reserve(this.size + 1);
    const { nodes, size: node } = this;
    nodes.id[node] = nodes.id[node - 1] + 1;
    nodes.parent[node] = parent;
    nodes.reward[node] = reward;
    nodes.frames[node] = step.frames[world];
    nodes.terminal[node] = step.terminal[world];
    copyRecord(step.actions, world, nodes.actions, node, this.channels);
    copyRecord(step.trace, world, nodes.trace, node, this.traceWidth);
    return this.size++;
  }

  path(node: number): Move[] {
    return pathTo(this.nodes, node);
  }

  /** The deepest node on the paths to both. */
  commonAncestor(first: number, second: number): number {
    let a = first;
    let b = second;
    while (a !== b && a > 0 && b > 0) {
      if (a > b) a = this.nodes.parent[a];
      else b = this.nodes.parent[b];
    }
    return Math.min(a, b);
  }

  /** Drops the nodes that lead to none of `tips`, and renumbers `tips`. Returns how many went. */
  prune(tips: Int32Array): number {
    const { size, newIndex } = this;
    const { id, parent, frames, reward, fitness, terminal, actions, trace } = this.nodes;
    // First mark the tips and their ancestors with 1, and then move those down over the gaps.
    newIndex.fill(0, 0, size);
    for (let i = 0; i < tips.length; i++) newIndex[tips[i]] = 1;
    for (let at = size - 1; at > 0; at--) if (newIndex[at]) newIndex[parent[at]] = 1;
    newIndex[0] = 0;
    let to = 1;
    for (let from = 1; from < size; from++) {
      if (!newIndex[from]) continue;
      if (to < from) {
        id[to] = id[from];
        parent[to] = newIndex[parent[from]];
        frames[to] = frames[from];
        reward[to] = reward[from];
        fitness[to] = fitness[from];
        terminal[to] = terminal[from];
        copyRecord(actions, from, actions, to, this.channels);
        copyRecord(trace, from, trace, to, this.traceWidth);
      }
      newIndex[from] = to++;
    }
    for (let i = 0; i < tips.length; i++) tips[i] = newIndex[tips[i]];
    this.size = to;
    return size - to;
  }

  /** Views of the part in use. */
  columns(): Columns {
    const used = (column: NumberArray): NumberArray =>
      column.subarray(0, this.size && (column.length / this.nodes.id.length) * this.size);
    return mapColumns(this.nodes, used);
  }

  copy(): Columns {
    return mapColumns(this.columns(), (column) => column.slice());
  }

  isSound(): boolean {
    return this.columns().parent.every((parent, at) => at === 0 || isWithin(parent, 0, at - 1));
  }

  private allocate(count: number): Columns {
    return {
      id: new Int32Array(count),
      parent: new Int32Array(count),
      frames: new Int32Array(count),
      reward: new Float64Array(count),
      fitness: new Float64Array(count),
      terminal: new Uint8Array(count),
      actions: new Float32Array(count * this.channels),
      trace: new Float32Array(count * this.traceWidth),
    };
  }
}
