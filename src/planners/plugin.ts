/** Makes a plugin's planner look like one of ours, and checks all that it hands back. */
import * as z from "zod";
import { type Batch, MAX_FRAMES } from "../core/batch.js";
import { type ErrorCode, messageOf, WorldforkError } from "../core/errors.js";
import * as math from "../core/math.js";
import { sum } from "../core/numbers.js";
import type { Move, NumberArray, PluginPlanner, PluginSearch } from "../core/planner.js";
import { isStorable, pluginError } from "../core/plugin-parts.js";
import { show } from "../core/problems.js";
import { isRecord } from "../core/validate.js";
import type { ActionSpace } from "./actions.js";
import { type Algorithm, type Context, isWithin, type Search } from "./search.js";
import { fieldOf } from "./settings.js";

/** Errors that pass through a plugin's code without being its fault. */
const PASSED_THROUGH: ErrorCode[] = ["PLUGIN_FAILED", "WORKER_DIED", "LIMIT_EXCEEDED"];
const ARRAY_TYPES = [Float64Array, Float32Array, Int32Array, Uint8Array];

/** Makes errors that name one plugin's planner. */
class PluginErrors {
  constructor(
    private readonly plugin: string,
    private readonly id: string,
  ) {}

  fault(text: string, cause?: unknown): WorldforkError {
    return pluginError(this.plugin, `planner ${show(this.id)} ${text}`, cause);
  }

  thrown(call: string, error: unknown): WorldforkError {
    if (error instanceof WorldforkError && PASSED_THROUGH.includes(error.code)) return error;
    return this.fault(`threw in ${call}: ${messageOf(error)}`, error);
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
  const errors = new PluginErrors(plugin, id);
  if (typeof planner?.create !== "function") throw errors.fault("needs a create function.");
  const fields = Object.entries(planner.settings ?? {}).map(([key, setting]) => {
    if (key === "threads" || key === "seed" || key === "algorithm") {
      throw errors.fault(`cannot declare the setting "${key}", which every planner has.`);
    }
    const field = errors.guard("its settings", () => fieldOf(key, setting));
    if (z.safeParse(field.unwrap(), setting.default).success) return [key, field];
    throw errors.fault(`needs a default within the range of its setting ${show(key)}.`);
  });
  return {
    title: String(planner.title ?? id),
    description: String(planner.description ?? ""),
    settings: z.object(Object.fromEntries(fields)),
    create: (context, settings) => createSearch(errors, planner, context, settings),
  };
}

async function createSearch(
  errors: PluginErrors,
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
    throw errors.thrown("create", error);
  }
  const arrays = checkSearch(errors, search);
  const initial = structuredClone(arrays);
  return {
    get done() {
      return counters.done === 1;
    },
    progress: 0,
    carried: arrays,
    begin({ snapshot }, { warm }) {
      if (!warm) for (const name of Object.keys(arrays)) arrays[name].set(initial[name]);
      errors.guard("begin", () => search.begin?.(snapshot));
      counters.done = 0;
    },
    advance({ snapshot }) {
      const done: unknown = errors.guard("advance", () => search.advance(snapshot));
      if (typeof done !== "boolean") {
        throw errors.fault(`returned ${show(done)} from advance; expected true or false.`);
      }
      counters.done = Number(done);
      // This includes what `begin` simulated.
      const frames = simulated;
      simulated = 0;
      return frames;
    },
    result() {
      const moves = errors.guard("result", () => search.result());
      return { path: checkPath(errors, moves, context.space) };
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
function checkSearch(errors: PluginErrors, search: PluginSearch): Record<string, NumberArray> {
  if (typeof search?.advance !== "function" || typeof search.result !== "function") {
    throw errors.fault("must create an object with the functions advance and result.");
  }
  for (const [name, array] of Object.entries(search.state ?? {})) {
    if (ARRAY_TYPES.some((type) => array instanceof type)) continue;
    const types = ARRAY_TYPES.map((type) => type.name).join(", ");
    throw errors.fault(`has ${show(array)} as its state ${show(name)}; expected one of ${types}.`);
  }
  return { ...search.state };
}

function checkPath(errors: PluginErrors, moves: unknown, space: ActionSpace): Move[] {
  if (!Array.isArray(moves) || moves.length === 0 || !moves.every(isRecord)) {
    throw errors.fault(`returned ${show(moves)}; expected a list of { action, frames }.`);
  }
  return (moves as unknown as Move[]).map(({ action, frames }) => {
    if (action?.length !== space.size) {
      throw errors.fault(`returned an action that does not have ${space.size} numbers.`);
    }
    const bad = Array.from(action).findIndex((value) => !isStorable(value));
    if (bad >= 0) throw errors.fault(`returned ${show(action[bad])} for channel ${bad}.`);
    if (!isWithin(frames, 1, MAX_FRAMES)) {
      throw errors.fault(`returned ${show(frames)} as frames; expected 1 to ${MAX_FRAMES}.`);
    }
    return { action: space.clamp(action), frames };
  });
}
