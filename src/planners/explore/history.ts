/** The search tree of one decision, kept within bounds. */
import { Tree } from "../wave/tree.js";

const MAX_BYTES = 64 * 1024 * 1024;
/** A tree smaller than this is not worth pruning, and its dead branches show what was tried. */
const SMALL_TREE = 16_384;

export class History {
  readonly tree: Tree;
  private readonly maxNodes: number;
  /** The size of the tree after it was last pruned. */
  private pruned = 0;

  constructor(channels: number, traceWidth: number) {
    this.tree = new Tree(channels, traceWidth);
    this.maxNodes = Math.floor(MAX_BYTES / 2 / this.tree.nodeBytes);
  }

  /** Whether the nodes that are still needed take half of the memory allowed. */
  get isFull(): boolean {
    return this.pruned > this.maxNodes;
  }

  /** Whether the tree has doubled since it was last pruned. */
  get isOvergrown(): boolean {
    return this.tree.size > Math.max(2 * this.pruned, Math.min(SMALL_TREE, this.maxNodes));
  }

  reset(trace: Float32Array): void {
    this.tree.reset(trace);
    this.pruned = 0;
  }

  /** Drops the branches that lead to none of `tips`, and renumbers those. */
  prune(tips: readonly { node: number }[]): void {
    const nodes = Int32Array.from(tips, ({ node }) => node);
    this.tree.prune(nodes);
    for (const [i, tip] of tips.entries()) tip.node = nodes[i];
    this.pruned = this.tree.size;
  }
}
