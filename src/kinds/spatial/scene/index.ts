/** The `spatial` kind of scene. */
import { hashJson } from "../../../core/hash.js";
import type { LoadedPlugin, PluginPart } from "../../../core/plugin.js";
import { problemsError } from "../../../core/problems.js";
import type { Scene } from "../../../core/scene.js";
import {
  compileAdvice,
  compileGoal,
  compilePart,
  compilePresentation,
} from "../../../core/scene-fields.js";
import { Findings, validate } from "../../../core/validate.js";
import { createWorld } from "../world/world.js";
import { createSpatialBatch, type SpatialBatch } from "./batch.js";
import { COUNTERS, Rig } from "./compile.js";
import { MAX_TOTALS, type Named, type Totals } from "./component.js";
import { componentList } from "./components/index.js";
import { looksOf, type SpatialLooks } from "./looks.js";
import type { Model } from "./model.js";
import { spatialSchema, type WrittenScene } from "./schema.js";

export { spatialSchema as schema };

const PHYSICS_VERSION = 1;
/** What the `events` command can look back on. */
const KEPT_EVENTS = 256;

export interface SpatialScene extends Scene<SpatialBatch> {
  readonly kind: "spatial";
  readonly looks: SpatialLooks;
}

function throwIfFaulty({ errors }: Findings): void {
  if (errors.length === 0) return;
  throw problemsError(
    "INVALID_SCENE",
    "The scene",
    errors,
    "docs/spatial-scenes.md describes the keys, and docs/spatial-features.md those of destructibles, characters, platforms, vehicles, roads and cloth.",
  );
}

function checkTotals(scene: WrittenScene, findings: Findings): void {
  for (const [what, most] of Object.entries(MAX_TOTALS) as [keyof Totals, number][]) {
    let total = 0;
    for (const [key, { weigh }] of componentList) {
      for (const entry of scene[key]) total += weigh?.(entry)[what] ?? 0;
      if (total <= most) continue;
      findings.error([key], `these bring the scene's ${what} to ${total}; the limit is ${most}`);
      break;
    }
  }
}

/** Stored worlds carry this, so a field that is added later must be left out at its default. */
function fingerprintOf(scene: WrittenScene, extensions: readonly PluginPart[]): string {
  const lists = componentList
    .filter(([key]) => scene[key].length > 0)
    .map(([key]) => [key, (scene[key] as Named[]).map(({ color, ...entry }) => entry)]);
  const { physics, agents, measures, endings } = scene;
  const parts = extensions.map(({ plugin, kind, options, state }) => ({
    plugin,
    kind,
    options,
    state,
  }));
  return hashJson({ ...Object.fromEntries(lists), physics, agents, measures, endings, parts });
}

/** @internal */
export async function compileModel(
  source: unknown,
  plugins: readonly LoadedPlugin[],
): Promise<Model & { scene: SpatialScene }> {
  const findings = new Findings();
  const written = validate(spatialSchema, source, findings).value;
  throwIfFaulty(findings);
  checkTotals(written, findings);
  throwIfFaulty(findings);
  for (const [key, component] of componentList) {
    if (written[key].length > 0) await component.prepare?.(written[key]);
  }
  const world = await createWorld({ ...written.physics, max_events: KEPT_EVENTS });
  try {
    const rig = new Rig(written, world, findings);
    const extensions = written.extensions.flatMap(
      (entry, index) =>
        compilePart("extensions", entry, ["extensions", index], plugins, findings) ?? [],
    );
    const counters = [...written.measures, ...COUNTERS].map(({ name }) => name);
    const goal = compileGoal(written.evaluation, counters, plugins, findings);
    const readout = { taskLabel: "3D world", metric: "reward", counters };
    const presentation = compilePresentation(written.presentation, readout, plugins, findings);
    throwIfFaulty(findings);

    const scene: SpatialScene = Object.freeze({
      kind: "spatial",
      name: written.name,
      description: written.description,
      dt: world.dt,
      channels: rig.channels,
      agents: rig.agents.map(({ firstChannel, channelCount }) => ({ firstChannel, channelCount })),
      rewardTerms: [...Object.keys(written.rewards), ...extensions.map(({ kind }) => kind)],
      goal,
      planner: compileAdvice(written.controller_defaults),
      fingerprint: fingerprintOf(written, extensions),
      physicsVersion: PHYSICS_VERSION,
      markers: Object.fromEntries(
        COUNTERS.flatMap(({ name, marker }) => (marker ? [[name, marker]] : [])),
      ),
      warnings: findings.warnings,
      plugins,
      source: JSON.parse(JSON.stringify(source)),
      looks: { ...looksOf(world, rig), camera: written.camera, presentation },
      createBatch: (options) => createSpatialBatch(model, options),
    } satisfies SpatialScene);
    const model = { scene, rig, extensions, first: world.core.save() };
    return model;
  } finally {
    world.dispose();
  }
}

export async function createScene(
  source: unknown,
  plugins: readonly LoadedPlugin[],
): Promise<SpatialScene> {
  return (await compileModel(source, plugins)).scene;
}
