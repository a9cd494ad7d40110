/** The level tester: a flood that stops for no prize, and reports every cell that it has reached. */
import type { Reach } from "../../core/planner.js";
import type { Random } from "../../core/random.js";
import type { Root } from "../search.js";
import type { Tools } from "./exploration.js";
import { Flood } from "./flood.js";

export function floodLevel(tools: Tools, root: Root, random: Random): Reach {
  const { history, settings, survey } = tools;
  history.reset(root.trace);
  const flood = new Flood({ ...tools, random }, root.snapshot);
  while (!flood.isOver && flood.simulatedFrames < settings.flood_frames) {
    flood.step();
    if (history.isOvergrown) history.prune([...flood.arrivals()]);
  }
  const cells = [...flood.cells.values()];
  history.prune(cells);
  const tree = { root: root.snapshot.slice(), ...history.tree.copy() };
  return {
    cellSize: [...survey.cellSize],
    cells: cells.map(({ node, frames, reward, place }) => ({
      place: Array.from(place, (cells, c) => cells * survey.cellSize[c]),
      id: tree.id[node],
      frames,
      reward,
    })),
    complete: flood.isDry,
    simulatedFrames: flood.simulatedFrames,
    tree,
  };
}
