/** Where a branch's agents have been, in the form in which a view draws futures. */
import type { Futures, Run } from "worldfork";

/** Enough for a smooth line. */
const MOST_POINTS = 600;

export interface Trail {
  /** Frames from one point to the next. */
  stride: number;
  /** Each is a world's trace. */
  points: Float32Array[];
}

/** `watch` takes the run at its start and after each frame. */
export function recordTrail(maxFrames: number): { trail: Trail; watch(run: Run): void } {
  const trail: Trail = { stride: Math.ceil(maxFrames / MOST_POINTS), points: [] };
  function watch({ totals, world }: Run): void {
    if (totals.frames % trail.stride === 0) trail.points.push(world.trace());
  }
  return { trail, watch };
}

/** For each frame since the fork, the trail so far: a tree of one path. */
export function replayTrail({ stride, points }: Trail): (frame: number) => Futures {
  const width = points[0].length;
  const trace = new Float32Array(points.length * width);
  for (const [node, point] of points.entries()) trace.set(point, node * width);
  const parent = Int32Array.from(points, (_, node) => node - 1);
  const [reward, terminal] = [new Float64Array(points.length), new Uint8Array(points.length)];
  return (frame) => {
    const nodes = Math.floor(frame / stride) + 1;
    return {
      parent: parent.subarray(0, nodes),
      trace: trace.subarray(0, nodes * width),
      reward: reward.subarray(0, nodes),
      terminal: terminal.subarray(0, nodes),
    };
  };
}
