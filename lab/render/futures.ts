import { type Vector2, Vector3 } from "three";
import type { Futures } from "worldfork";
import { TRACE_WIDTH } from "#lab-support";
import type { CameraRig } from "./camera.js";
import { Lines } from "./lines.js";
import { SIGNALS } from "./theme.js";
import { type LegendEntry, MAX_SEGMENTS } from "./view.js";

/** How near a click must be to a node, in pixels. */
const PICK_PIXELS = 12;

const LEGEND: readonly LegendEntry[] = [
  ["futures", "Best", SIGNALS.chosen],
  ["futures", "Above average", SIGNALS.good],
  ["futures", "Alternative", SIGNALS.other],
  ["futures", "Carrying", SIGNALS.carrying],
  ["futures", "Ends", SIGNALS.bad],
];

/** Sampled futures or a search tree, as one line for each agent from each node to its parent. */
export class FuturesLayer {
  readonly lines: Lines;
  segments = 0;
  totalSegments = 0;
  /** As the scene says. A future that has ended pays no more costs, so its reward would look best. */
  avoidsEndings = false;
  /** All that have been drawn in this scene. A legend of the last tree's alone would flicker. */
  readonly colors = new Set<number>();
  private futures: Futures | undefined;
  private highlight: number | undefined;
  private focus: number | undefined;
  private lift = 0;
  private stale = false;
  /** Per node: whether it is drawn, its depth. Per depth: the sum of rewards, the count of nodes. */
  private kept = new Uint8Array(0);
  private depth = new Int32Array(0);
  private sums = new Float64Array(0);
  private counts = new Int32Array(0);

  constructor(viewport: Vector2) {
    this.lines = new Lines(viewport);
  }

  /** With `focus`, only that agent has all its lines, and the others have the chosen path. */
  set(futures: Futures | undefined, highlight?: number, focus?: number): void {
    this.futures = futures;
    this.highlight = highlight;
    this.focus = focus;
    this.stale = true;
  }

  legend(): LegendEntry[] {
    return LEGEND.filter(([, , color]) => this.colors.has(color));
  }

  update(visible: boolean, lift: number): void {
    if (visible && (this.stale || lift !== this.lift)) {
      this.lift = lift;
      this.stale = false;
      this.segments = this.totalSegments = 0;
      this.lines.clear();
      if (this.futures) this.build(this.futures);
      this.lines.commit();
    }
    this.lines.mesh.visible = visible && this.segments > 0;
  }

  /** The drawn node nearest to a screen position. */
  pick(rig: CameraRig, x: number, y: number): number | undefined {
    if (!this.futures || this.stale || !this.lines.mesh.visible) return undefined;
    const { trace, parent } = this.futures;
    const width = trace.length / parent.length;
    const point = new Vector3();
    let nearest: number | undefined;
    let least = PICK_PIXELS;
    for (let at = width; at < trace.length; at += TRACE_WIDTH) {
      const node = Math.floor(at / width);
      if (!this.kept[node] || !this.isInFocus(at % width)) continue;
      point.set(trace[at], trace[at + 1], trace[at + 2] + this.lift);
      const inFront = rig.toScreen(point) > 0;
      const distance = Math.hypot(point.x - x, point.y - y);
      if (inFront && distance < least) [nearest, least] = [node, distance];
    }
    return nearest;
  }

  private build(futures: Futures): void {
    const { parent, trace, reward, terminal } = futures;
    const nodes = parent.length;
    const width = trace.length / nodes;
    const agents = width / TRACE_WIDTH;
    if (!(agents >= 1)) return;
    this.totalSegments = (nodes - 1) * agents;
    this.rank(futures);
    const inFocus = this.focus === undefined ? agents : 1;
    const budget = Math.floor(MAX_SEGMENTS / inFocus);
    const asked = this.highlight !== undefined && this.highlight < nodes;
    const chosen = asked ? Number(this.highlight) : this.best(futures);
    const drawn = this.thin(parent, chosen, budget);
    // The more lines there are to an agent, the fainter each, so that a dense cloud keeps its shape.
    const opacity = Math.min(0.8, Math.max(0.12, 22 / Math.sqrt(drawn * Math.sqrt(inFocus))));
    for (let pass = 0; pass < 2; pass++) {
      for (let node = 1; node < nodes; node++) {
        const level = this.depth[node];
        const average = this.sums[level] / this.counts[level];
        const good = !this.hasFailed(futures, node) && reward[node] > average + 1e-9;
        if (!this.kept[node] || Number(good) !== pass) continue;
        for (let at = 0; at < width; at += TRACE_WIDTH) {
          if (!this.isInFocus(at)) continue;
          let color: number = good ? SIGNALS.good : SIGNALS.other;
          if (trace[node * width + at + 3] > 0 && !good) color = SIGNALS.carrying;
          if (terminal[node]) color = SIGNALS.bad;
          this.colors.add(color);
          this.lines.pen(color, 1.4, good || terminal[node] ? opacity : 0.75 * opacity);
          this.edge(trace, parent[node] * width + at, node * width + at);
        }
      }
    }
    this.segments = drawn * inFocus;
    this.lines.pen(SIGNALS.chosen, asked ? 3 : 1.8, asked ? 1 : 0.85);
    for (let node = chosen; node > 0 && this.kept[node]; node = parent[node]) {
      this.colors.add(SIGNALS.chosen);
      this.segments += agents - inFocus;
      for (let at = 0; at < width; at += TRACE_WIDTH) {
        this.edge(trace, parent[node] * width + at, node * width + at);
      }
    }
  }

  /** `at` is an offset into a node's traces. */
  private isInFocus(at: number): boolean {
    return this.focus === undefined || at === this.focus * TRACE_WIDTH;
  }

  private edge(trace: Float32Array, from: number, to: number): void {
    const z0 = trace[from + 2] + this.lift;
    const z1 = trace[to + 2] + this.lift;
    this.lines.segment(trace[from], trace[from + 1], z0, trace[to], trace[to + 1], z1);
  }

  private hasFailed({ terminal }: Futures, node: number): boolean {
    return this.avoidsEndings && terminal[node] > 0;
  }

  /** Of the deepest nodes that have not failed, the one with the highest reward. */
  private best(futures: Futures): number {
    const { reward } = futures;
    let best = 0;
    for (let node = 1; node < reward.length; node++) {
      if (this.hasFailed(futures, node)) continue;
      if ((this.depth[node] - this.depth[best] || reward[node] - reward[best]) > 0) best = node;
    }
    return best;
  }

  /** Rewards add up along a path, so a node is compared with the others of its depth. */
  private rank(futures: Futures): void {
    const { parent, reward } = futures;
    const nodes = parent.length;
    if (this.kept.length < nodes) {
      this.kept = new Uint8Array(2 * nodes);
      this.depth = new Int32Array(2 * nodes);
      this.sums = new Float64Array(2 * nodes);
      this.counts = new Int32Array(2 * nodes);
    }
    this.sums.fill(0, 0, nodes);
    this.counts.fill(0, 0, nodes);
    for (let node = 1; node < nodes; node++) {
      const level = this.depth[parent[node]] + 1;
      this.depth[node] = level;
      if (this.hasFailed(futures, node)) continue;
      this.sums[level] += reward[node];
      this.counts[level]++;
    }
  }

  /** Keeps up to `budget` nodes, as whole paths from the root spread over the tree. Returns how many. */
  private thin(parent: Int32Array, chosen: number, budget: number): number {
    const nodes = parent.length;
    this.kept.fill(nodes - 1 <= budget ? 1 : 0, 0, nodes);
    if (nodes - 1 <= budget) return nodes - 1;
    let count = 0;
    // Steps of the golden ratio visit the nodes evenly, however soon the budget runs out.
    for (let i = 0; i < nodes && count < budget; i++) {
      let node = i === 0 ? chosen : Math.floor(((i * 0.6180339887) % 1) * nodes);
      let missing = 0;
      for (let at = node; at > 0 && !this.kept[at]; at = parent[at]) missing++;
      for (; missing > budget - count; missing--) node = parent[node];
      for (; node > 0 && !this.kept[node]; node = parent[node]) this.kept[node] = 1;
      count += missing;
    }
    return count;
  }
}
