import type * as z from "zod";
import type { Batch } from "../../core/batch.js";
import type { Move } from "../../core/planner.js";
import { FORMER_TIMING } from "../defaults.js";
import {
  type Context,
  type Decision,
  defineAlgorithm,
  remakeable,
  type Search,
} from "../search.js";
import { flag, MAX_HORIZON, whole } from "../settings.js";
import { randomWalk } from "./random-walk.js";
import { waveSearch } from "./search.js";
import { keepHorizonShort, waveSettings } from "./settings.js";
import type { Tree } from "./tree.js";
import { Walkers } from "./walkers.js";

const schema = waveSettings
  .safeExtend({
    consensus_prefix: flag(true, {
      title: "Shared prefix",
      description: "Execute only the moves that all living walkers share, not the best one's path.",
      common: true,
    }),
    max_horizon: whole(0, 0, MAX_HORIZON, {
      title: "Longest horizon",
      description: "Iterations allowed while the walkers share no move. 0 is twice the horizon.",
    }),
  })
  .superRefine(({ max_horizon, horizon }, context) => {
    if (max_horizon === 0 || max_horizon >= horizon) return;
    const message = `found ${max_horizon}; expected 0 or at least horizon, which is ${horizon}`;
    context.addIssue({ code: "custom", path: ["max_horizon"], message });
  });

type JumpSettings = z.output<typeof schema>;

/** The deepest node that all walkers which have not ended descend from; −1 if all have. */
function sharedNode({ now, count }: Walkers, tree: Tree): number {
  let shared = -1;
  for (let i = 0; i < count && shared !== 0; i++) {
    if (now.terminal[i]) continue;
    shared = shared < 0 ? now.node[i] : tree.commonAncestor(shared, now.node[i]);
  }
  return shared;
}

/** The most iterations that one decision takes. */
function depthOf({ horizon, max_horizon, consensus_prefix }: JumpSettings): number {
  return consensus_prefix ? max_horizon || Math.min(2 * horizon, MAX_HORIZON) : horizon;
}

/** The path is read from the tree, so there must be one. */
const withTree = (given: JumpSettings) => ({ ...given, recording: Math.max(1, given.recording) });

function jumpSearch(context: Context, settings: JumpSettings, batch: Batch): Search {
  const { horizon, frames, consensus_prefix: consensus } = settings;
  const wave = new Walkers(context, withTree(settings), batch, randomWalk(context, settings));
  const tree = wave.tree as Tree;

  function choose(): [Move[], Decision["executionMode"]] {
    const best = tree.path(wave.now.node[wave.best()]);
    if (wave.terminalCount === wave.count) return [best.slice(0, 1), "all-dead fallback"];
    if (!consensus) return [best, "full path"];
    const shared = sharedNode(wave, tree);
    if (shared > 0) return [tree.path(shared), "shared prefix"];
    return [best.slice(0, 1), "horizon fallback"];
  }

  const search = waveSearch(wave, {
    horizon,
    isUndecided: () => wave.counters.iterations < depthOf(settings) && sharedNode(wave, tree) === 0,
    decide() {
      const [path, executionMode] = choose();
      // Before the first iteration, or from a world that has ended, there is no move to take.
      if (path.length === 0) path.push({ action: context.space.neutral(), frames });
      return { path, executionMode };
    },
  });
  // Its plans last for any number of moves.
  return Object.assign(search, { waitsForPlan: true });
}

export const waveJump = defineAlgorithm({
  title: "Wave Jump",
  description: "Grows the same wave as FMC, then executes the path that its walkers agree on.",
  settings: schema,
  suit: keepHorizonShort,
  formerDefaults: FORMER_TIMING,
  async create(context, given) {
    const batch = await Walkers.createBatch(context, withTree(given), depthOf(given));
    return remakeable(given, (settings) => jumpSearch(context, settings, batch));
  },
});
