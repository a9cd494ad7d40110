/** What files keep of a run: what it is a run of, and where it stands. */
import * as z from "zod";
import { isTypedAs } from "../core/arguments.js";
import { MAX_FRAMES } from "../core/batch.js";
import { messageOf, WorldforkError } from "../core/errors.js";
import type { Move, NumberArray, WarmStart } from "../core/planner.js";
import { show } from "../core/problems.js";
import type { Scene } from "../core/scene.js";
import { settingsSchema } from "../planners/checkpoint.js";
import { MAX_MODELS } from "../planners/objective/settings.js";
import { changesOf } from "./models.js";
import type { Run } from "./run.js";

export const count = z.int().min(0);
export const sceneSchema = z.record(z.string(), z.unknown());
export const arrayOf = <T extends NumberArray>(type: new (length: number) => T) =>
  z.custom<T>((value) => isTypedAs(value, type));

export const setupSchema = z.object({
  kind: z.string(),
  name: z.string(),
  fingerprint: z.string(),
  physicsVersion: count,
  hashVersion: count.optional(),
  dt: z.number().positive(),
  channels: z.array(z.object({ name: z.string(), low: z.number(), high: z.number() })),
  rewardTerms: z.array(z.string()),
  plugins: z.array(z.object({ name: z.string(), hash: z.string().optional() })),
  planner: z.string(),
  settings: settingsSchema,
  seed: count.max(0xffffffff),
  goal: z
    .object({ metric: z.string(), target: z.number(), seconds: z.number().optional() })
    .optional(),
  scene: sceneSchema,
  conditions: settingsSchema.optional(),
  /** Those that the run was given, each as the keys in which it differs from `scene`. */
  models: z.array(sceneSchema).max(MAX_MODELS).optional(),
  /** Whether its planner followed a cost function. A file holds no code. */
  hasCost: z.boolean().optional(),
  costSettings: settingsSchema.optional(),
});

/** `scene` is the JSON to load; the fields beside it let a file be read without loading that. */
export type RunSetup = z.output<typeof setupSchema>;

/** With the engine spelt out, as a later release might choose another and get other bits. */
export function storedSource({ source, engine }: Scene): Scene["source"] {
  return engine === undefined ? source : { ...source, engine };
}

export function setupOf(run: Run): RunSetup {
  const { scene, planner, driver, seed, goal, conditions, models, hasCost } = run;
  const source = storedSource(scene);
  const { kind, name, fingerprint, physicsVersion = 1, hashVersion, dt } = scene;
  return {
    ...{ kind, name, fingerprint, physicsVersion, hashVersion, dt, seed, goal },
    channels: scene.channels.map(({ name, low, high }) => ({ name, low, high })),
    rewardTerms: [...scene.rewardTerms],
    plugins: scene.plugins.map(({ name, hash }) => ({ name, hash })),
    planner: driver,
    settings: { ...planner?.settings },
    scene: source,
    ...(Object.keys(conditions).length > 0 && { conditions }),
    ...(models.length > 0 && { models: models.map((one) => changesOf(source, storedSource(one))) }),
    ...(hasCost && { hasCost, costSettings: run.costSettings }),
  };
}

/** Leaves out its description and labels. They change no result, and a release may reword a preset's. */
export const withoutWording = (scene: object): object => ({
  ...scene,
  description: null,
  presentation: null,
});

/** Also leaves out the planner that it recommends. */
export const withoutAdvice = (scene: object): object => ({
  ...withoutWording(scene),
  controller_defaults: null,
});

/** Compiles a scene with the plugins that the user has chosen. A file never chooses code. */
export type SceneLoader = (source: object) => Promise<Scene>;

export async function loadStoredScene<Loaded>(
  { plugins }: RunSetup,
  source: object,
  load: (source: object) => Promise<Loaded>,
): Promise<Loaded> {
  try {
    return await load(source);
  } catch (cause) {
    if (!(cause instanceof WorldforkError) || cause.code !== "INVALID_SCENE") throw cause;
    const names = plugins.map(({ name }) => show(name)).join(" and ");
    const message = `The file's scene does not load. ${messageOf(cause)}`;
    const hint = names
      ? `It was made with the plugin ${names}: name it with --plugin.`
      : cause.hint;
    throw new WorldforkError("INVALID_SCENE", message, { hint, cause });
  }
}

/** If not, a file's hashes prove nothing, and its worlds are compared by their motion alone. */
export function hasSameHashes(setup: RunSetup, scene: Scene): boolean {
  return (setup.hashVersion ?? 1) === (scene.hashVersion ?? 1);
}

export function hasSamePhysics(setup: RunSetup, scene: Scene): boolean {
  return setup.physicsVersion === (scene.physicsVersion ?? 1);
}

/** What differs between the engine that wrote a file and the one that has loaded its scene. */
export function engineChanges(setup: RunSetup, { physicsVersion = 1, plugins }: Scene): string[] {
  const changes = setup.plugins.flatMap(({ name, hash }) => {
    const loaded = plugins.find((plugin) => plugin.name === name);
    if (!loaded) return `It was made with the plugin ${show(name)}, which is not loaded.`;
    return loaded.hash === hash ? [] : `The plugin ${show(name)} has changed since it was made.`;
  });
  if (physicsVersion === setup.physicsVersion) return changes;
  const versions = `${setup.physicsVersion} of the ${setup.kind} physics; this release has ${physicsVersion}`;
  return [`It was made by another physics version: version ${versions}.`, ...changes];
}

const totalsSchema = z.object({
  frames: count,
  reward: z.number(),
  contacts: count,
  decisions: count,
  simulatedFrames: count,
});

export interface RunState {
  /** A snapshot. */
  world: Uint8Array;
  totals: z.output<typeof totalsSchema>;
  termTotals?: readonly number[];
  goalFrame?: number;
  /** What is left of the plan. */
  moves: Move[];
  warmStart?: WarmStart;
  /** Actions that a delay has not yet let through, [frame][channel]. */
  delayed?: Float32Array;
  /** Stands in for the warm start. */
  search?: { checkpoint: Uint8Array; isUnderWay: boolean };
}

type Terms = Pick<Scene, "rewardTerms">;

/** The totals of one scene's terms as those of another's. A new term starts at 0. */
export function carryTerms(totals: readonly number[], from: Terms, to: Terms): number[] {
  return to.rewardTerms.map((name, term) => {
    // Two extensions of one kind have one name, so the same place comes first.
    const before = from.rewardTerms[term] === name ? term : from.rewardTerms.indexOf(name);
    return totals[before] ?? 0;
  });
}

export const movesSchema = z.array(
  z.object({
    action: z
      .array(z.union([z.number(), z.literal("-0")]))
      .transform((values): Float32Array => Float32Array.from(values, Number)),
    frames: count.min(1).max(MAX_FRAMES),
  }),
);

/** JSON would turn −0 into 0, which can change the bits of a world. */
export const storeMoves = (moves: readonly Move[]): object[] =>
  moves.map(({ action, frames }) => ({
    action: Array.from(action, (value) => (Object.is(value, -0) ? "-0" : value)),
    frames,
  }));

export const stateSchema = z.object({
  world: arrayOf<Uint8Array>(Uint8Array),
  totals: totalsSchema,
  termTotals: z.array(z.number()).optional(),
  goalFrame: count.optional(),
  moves: movesSchema,
  warmStart: z.record(z.string(), z.custom<NumberArray>(ArrayBuffer.isView)).optional(),
  delayed: arrayOf<Float32Array>(Float32Array).optional(),
});

export const storeState = (state: RunState): object => ({
  ...state,
  moves: storeMoves(state.moves),
});
