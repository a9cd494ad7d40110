/** The planner's futures as bodies. A node's trace holds x, y, the angle and the stage of each link. */
import type { Futures } from "worldfork";
import { TRACE_WIDTH } from "#lab-support";
import type { Drawing } from "../../../render/content.js";
import { SIGNALS } from "../../../render/theme.js";
import type { Figure } from "./figure.js";

/** Poses along the best future, and last poses of other futures. */
const ALONG_BEST = 3;
const OTHERS = 5;

export class Ghosts {
  private ghosts: { links: Float32Array; color: number; opacity: number }[] = [];

  /** Picks the poses to draw, and returns the torso's paths for the stage's lines. */
  take(futures: Futures | undefined, highlight?: number): Futures | undefined {
    this.ghosts = [];
    if (!futures) return undefined;
    const { parent, trace, reward, terminal } = futures;
    const width = trace.length / parent.length;
    const add = (node: number, color: number, opacity: number): void => {
      this.ghosts.push({ links: trace.subarray(node * width, (node + 1) * width), color, opacity });
    };

    const parents = new Set(parent);
    const leaves = [...parent.keys()].filter((node) => node > 0 && !parents.has(node));
    leaves.sort((a, b) => reward[b] - reward[a]);
    for (let i = 1; i <= Math.min(OTHERS, leaves.length - 1); i++) {
      const leaf = leaves[Math.ceil((i * (leaves.length - 1)) / OTHERS)];
      add(leaf, terminal[leaf] ? SIGNALS.bad : SIGNALS.other, 0.1);
    }
    const best: number[] = [];
    for (let node = highlight ?? leaves[0]; node > 0; node = parent[node]) best.push(node);
    for (let i = 0; i < Math.min(ALONG_BEST, best.length); i++) {
      add(best[Math.floor((i * best.length) / ALONG_BEST)], SIGNALS.good, 0.22 + 0.06 * i);
    }

    const torsos = new Float32Array(TRACE_WIDTH * parent.length);
    for (let node = 0; node < parent.length; node++) {
      // A path stops where its stage does, as the next body starts from 0 again.
      const [from, at] =
        trace[node * width + 3] === trace[3]
          ? [trace, node * width]
          : [torsos, parent[node] * TRACE_WIDTH];
      torsos.set(from.subarray(at, at + 2), node * TRACE_WIDTH);
    }
    return { parent, trace: torsos, reward, terminal };
  }

  draw(figure: Figure, stage: number, { lines, layers, pixelsPerMetre }: Drawing): void {
    if (!layers.futures) return;
    for (const { links, color, opacity } of this.ghosts) {
      for (let index = 0; links[3] === stage && index < figure.links.length; index++) {
        const { halfLength, radius } = figure.links[index];
        const at = TRACE_WIDTH * index;
        const endX = -halfLength * Math.sin(links[at + 2]);
        const endY = halfLength * Math.cos(links[at + 2]);
        lines.pen(color, 1.2 * radius * pixelsPerMetre, opacity);
        lines.segment(
          links[at] + endX,
          links[at + 1] + endY,
          0,
          links[at] - endX,
          links[at + 1] - endY,
          0,
        );
      }
    }
  }
}
