/** Makes a plugin's planner look like one of ours, and checks all that it hands back. */
import * as z from "zod";
import { type Batch, MAX_FRAMES } from "../core/batch.js";
import { type ErrorCode, messageOf, WorldforkError } from "../core/errors.js";
import * as math from "../core/math.js";
import type { Move, NumberArray, PluginPlanner, PluginSearch } from "../core/planner.js";
import { isStorable, pluginError } from "../core/plugin-parts.js";
import { show } from "../core/problems.js";
import { isRecord } from "../core/validate.js";
import type { ActionSpace } from "./actions.js";
import { type Algorithm, type Context, isWithin, type Search, sum } from "./search.js";
import { fieldOf } from "./settings.js";

/** Errors that pass through a plugin's code without being its fault. */
const NOT_ITS_FAULT: ErrorCode[] = ["PLUGIN_FAILED", "WORKER_DIED", "LIMIT_EXCEEDED"];
const ARRAY_TYPES = [Float64Array, Float32Array, Int32Array, Uint8Array];

/** Words errors in the name of one plugin's planner. */
class Blame {
  constructor(
    private readonly plugin: string,
    private readonly id: string,
  ) {}

  error(fault: string, cause?: unknown): WorldforkError {
    return pluginError(this.plugin, `planner ${show(this.id)} ${fault}`, cause);
  }

  thrown(call: string, error: unknown): WorldforkError {
    if (error instanceof WorldforkError && NOT_ITS_FAULT.includes(error.code)) return error;
    return this.error(`threw in ${call}: ${messageOf(error)}`, error);
  }

  guard<T>(call: string, action: () => T): T {
    try {
      return action();
    } catch (error) {
      throw this.thrown(call, error);
    }
  }
}

export function pluginAlgorithm(plugin: string, id: string, planner: PluginPlanner): Algorithm {
  const blame = new Blame(plugin, id);
  if (typeof planner?.create !== "function") throw blame.error("needs a create function.");
  const fields = Object.entries(planner.settings ?? {}).map(([key, setting]) => {
    if (key === "threads" || key === "seed" || key === "algorithm") {
      throw blame.error(`cannot declare the setting "${key}", which every planner has.`);
    }
    const field = blame.guard("its settings", () => fieldOf(key, setting));
    if (z.safeParse(field.unwrap(), setting.default).success) return [key, field];
    throw blame.error(`needs a default within the range of its setting ${show(key)}.`);
  });
  return {
    title: String(planner.title ?? id),
    description: String(planner.description ?? ""),
    settings: z.object(Object.fromEntries(fields)),
    create: (context, settings) => createSearch(blame, planner, context, settings),
  };
}

async function createSearch(
  blame: Blame,
  planner: PluginPlanner,
  context: Context,
  settings: Record<string, unknown>,
): Promise<Search> {
  const batches: Batch[] = [];
  const counters = { done: 0 };
  let simulated = 0;
  let search: PluginSearch;
  try {
    search = await planner.create({
      scene: context.scene,
      settings: { ...settings } as Record<string, number>,
      random: context.random,
      math,
      async createBatch({ worlds }) {
        const batch = await context.createBatch(worlds);
        batches.push(batch);
        return counting(batch, (frames) => {
          simulated += frames;
        });
      },
    });
  } catch (error) {
    throw blame.thrown("create", error);
  }
  const arrays = checkSearch(blame, search);
  const initial = structuredClone(arrays);
  return {
    get done() {
      return counters.done === 1;
    },
    progress: 0,
    carried: arrays,
    begin({ snapshot }, { warm }) {
      if (!warm) for (const name of Object.keys(arrays)) arrays[name].set(initial[name]);
      blame.guard("begin", () => search.begin?.(snapshot));
      counters.done = 0;
    },
    advance({ snapshot }) {
      const done: unknown = blame.guard("advance", () => search.advance(snapshot));
      if (typeof done !== "boolean") {
        throw blame.error(`returned ${show(done)} from advance; expected true or false.`);
      }
      counters.done = Number(done);
      // This takes in what `begin` simulated, too.
      const frames = simulated;
      simulated = 0;
      return frames;
    },
    result() {
      const moves = blame.guard("result", () => search.result());
      return { path: checkPath(blame, moves, context.space) };
    },
    state: () => ({ counters, arrays, batches }),
  };
}

/** The same batch, reporting the frames of each step and rollout. */
function counting(batch: Batch, report: (frames: number) => void): Batch {
  return new Proxy(batch, {
    get(target, key) {
      const member = Reflect.get(target, key);
      if (typeof member !== "function") return member;
      return (...args: unknown[]) => {
        const result = member.apply(target, args);
        if (key === "step" || key === "rollout") report(sum(result.frames));
        return result;
      };
    },
  });
}

/** Returns the search's state. */
function checkSearch(blame: Blame, search: PluginSearch): Record<string, NumberArray> {
  if (typeof search?.advance !== "function" || typeof search.result !== "function") {
    throw blame.error("must create an object with the functions advance and result.");
  }
  for (const [name, array] of Object.entries(search.state ?? {})) {
    if (ARRAY_TYPES.some((type) => array instanceof type)) continue;
    const types = ARRAY_TYPES.map((type) => type.name).join(", ");
    throw blame.error(`has ${show(array)} as its state ${show(name)}; expected one of ${types}.`);
  }
  return { ...search.state };
}

function checkPath(blame: Blame, moves: unknown, space: ActionSpace): Move[] {
  if (!Array.isArray(moves) || moves.length === 0 || !moves.every(isRecord)) {
    throw blame.error(`returned ${show(moves)}; expected a list of { action, frames }.`);
  }
  return (moves as unknown as Move[]).map(({ action, frames }) => {
    if (action?.length !== space.size) {
      throw blame.error(`returned an action that does not have ${space.size} numbers.`);
    }
    const bad = Array.from(action).findIndex((value) => !isStorable(value));
    if (bad >= 0) throw blame.error(`returned ${show(action[bad])} for channel ${bad}.`);
    if (!isWithin(frames, 1, MAX_FRAMES)) {
      throw blame.error(`returned ${show(frames)} as frames; expected 1 to ${MAX_FRAMES}.`);
    }
    return { action: space.clamp(action), frames };
  });
}
