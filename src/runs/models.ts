/** Models of a scene that are somewhat wrong, drawn from ranges. It works alike for every kind. */
import { argumentError, checkInteger, MAX_SEED } from "../core/arguments.js";
import { type Factors, MAX_FACTOR, MIN_FACTOR, type Quantity } from "../core/factors.js";
import { show } from "../core/problems.js";
import { Random } from "../core/random.js";
import { isScene, type Scene } from "../core/scene.js";
import { isRecord } from "../core/validate.js";
import { MAX_MODELS } from "../planners/objective/settings.js";

export type FactorRange = readonly [low: number, high: number];

/** For each quantity to change: a factor on the scene's own, or the range to draw one from. */
export type ModelRanges = Partial<Record<Quantity, number | FactorRange>>;

export interface DrawOptions {
  /** Default 4, or 1 if there is no range to draw from. */
  count?: number;
  /** Default 7. */
  seed?: number;
}

const USUAL_COUNT = 4;

/** What is wrong with scaling this quantity of this scene by this range, if anything is. */
export function rangeFault(scene: Scene, name: string, range: unknown): string | undefined {
  const known: readonly string[] = scene.quantities ?? [];
  if (!known.includes(name)) {
    return `${scene.kind} scenes can scale ${known.join(", ") || "nothing"}, but not ${show(name)}`;
  }
  const [low, high, ...rest] = Array.isArray(range) ? range : [range, range];
  const isPair = typeof low === "number" && typeof high === "number" && rest.length === 0;
  if (isPair && MIN_FACTOR <= low && low <= high && high <= MAX_FACTOR) return undefined;
  return `found ${show(range)}; expected a factor or a rising range, within ${MIN_FACTOR} to ${MAX_FACTOR}`;
}

/**
 * A Latin hypercube (McKay, Beckman and Conover, 1979): each range is cut into `count` equal parts, and
 * each model draws from another part. So even a few models cover every range from end to end.
 */
export function drawFactors(
  scene: Scene,
  ranges: ModelRanges,
  options: DrawOptions = {},
): Factors[] {
  if (!isScene(scene)) {
    throw argumentError("scene", `found ${show(scene)}; expected a scene from loadScene`);
  }
  if (!isRecord(ranges) || Object.keys(ranges).length === 0) {
    const expected = "an object such as { mass: [0.7, 1.3] }";
    throw argumentError("ranges", `found ${show(ranges)}; expected ${expected}`);
  }
  // In a fixed order, so that the order of the keys changes no draw.
  const entries = (Object.keys(ranges).sort() as Quantity[]).map((name) => {
    const range = ranges[name] as number | FactorRange;
    const fault = rangeFault(scene, name, range);
    if (fault) throw argumentError(`ranges.${name}`, fault);
    return [name, typeof range === "number" ? [range, range] : range] as const;
  });
  const hasRange = entries.some(([, [low, high]]) => low < high);
  const { count = hasRange ? USUAL_COUNT : 1, seed = 7 } = options;
  checkInteger("count", count, 1, MAX_MODELS);
  const random = new Random(checkInteger("seed", seed, 0, MAX_SEED));
  const own = (scene.source.factors ?? {}) as Factors;
  const drawn = Array.from({ length: count }, () => ({ ...own }));
  for (const [name, [low, high]] of entries) {
    const parts = drawn.map((_, part) => part);
    for (const factors of drawn) {
      const [part] = parts.splice(random.integer(parts.length), 1);
      const share = (part + random.uniform()) / count;
      factors[name] = (own[name] ?? 1) * (low + share * (high - low));
    }
  }
  return drawn;
}

/** The scene with factors drawn from `ranges`, such as `{ mass: [0.7, 1.3], friction: 0.5 }`. */
export async function drawModels<S extends Scene>(
  scene: S,
  ranges: ModelRanges,
  options?: DrawOptions,
): Promise<S[]> {
  const models: S[] = [];
  for (const factors of drawFactors(scene, ranges, options)) {
    models.push((await scene.derive?.({ factors })) as S);
  }
  return models;
}

/** The keys of a model's source that are not the scene's, which may hold megabytes of meshes. */
export function changesOf(scene: object, model: object): Record<string, unknown> {
  const [ours, theirs] = [scene, model] as Record<string, unknown>[];
  const changed = Object.keys({ ...ours, ...theirs }).filter(
    (key) => JSON.stringify(ours[key]) !== JSON.stringify(theirs[key]),
  );
  // In a scene, null counts as left out.
  return Object.fromEntries(changed.map((key) => [key, theirs[key] ?? null]));
}
