/** Gives each body of a scene its model, size and paint. */
import { Color, Matrix4 } from "three";
import type { ArenaScene } from "worldfork/arena";
import type { Instances } from "../../../render/models/instances.js";
import type { Model } from "../../../render/models/model.js";
import type { ModelBuilder } from "../../../render/models/modeller.js";
import { parseColor } from "../../../render/theme.js";
import { block, hook, rock } from "../models/props/cargo.js";
import type { VehicleSpec } from "./commands.js";
import { modelFor } from "./registry.js";
import type { SceneModels } from "./scene-models.js";

/** The radius that vehicles are modelled for. */
const MODEL_RADIUS = 0.8;
/** Each shape costs time and draw calls. Past these counts, new ones are simple, and then round. */
const MAX_DETAILED_DESIGNS = 32;
const MAX_DESIGNS = 512;

interface Design {
  readonly detailed: Instances;
  readonly simple: Instances;
  readonly count: number;
}

/** One body as it is drawn. */
export interface Figure {
  readonly design: Design;
  readonly model: Model;
  readonly scale: number;
  readonly paint: Color;
  /** The paint as 0xRRGGBB. */
  readonly color: number;
  /** The z of the model's origin, and of the body's middle. */
  readonly lift: number;
  readonly height: number;
  readonly vehicle: VehicleSpec | undefined;
  readonly firstChannel: number;
  /** From the model to the world, as of the last picture; and whether it was in that picture. */
  readonly matrix: Matrix4;
  visible: boolean;
}

/** Bodies with the same key share a design. */
function describe(scene: ArenaScene, body: number, round: boolean): [string, ModelBuilder] {
  const { role, visual } = scene.looks.bodies[body];
  const { vertices, radius } = scene.spec.bodies[body];
  if (role === "hook") return [role, hook];
  if (role === "vehicle") {
    const parts = visual.parts.map((part) => ({
      ...part,
      color: part.color !== visual.color && part.color,
    }));
    return [JSON.stringify([visual.model, parts]), modelFor(scene, visual)];
  }
  const build = role === "rock" ? rock : block;
  if (round || vertices.length === 0) return [role, build];
  const outline = vertices.map(([x, y]) => [x / radius, y / radius] as const);
  return [role + outline.flat().map((value) => value.toFixed(2)), (m) => build(m, outline)];
}

function designsOf(scene: ArenaScene, models: SceneModels): Design[] {
  const groups = new Map<string, { builder: ModelBuilder; bodies: number[] }>();
  for (const body of scene.spec.bodies.keys()) {
    const [key, builder] = describe(scene, body, groups.size >= MAX_DESIGNS);
    const group = groups.get(key) ?? { builder, bodies: [] };
    groups.set(key, group);
    group.bodies.push(body);
  }
  const designs: Design[] = [];
  for (const [i, { builder, bodies }] of [...groups.values()].entries()) {
    const count = bodies.length;
    const simple = models.add(builder, count, false);
    const plain = i >= MAX_DETAILED_DESIGNS && scene.looks.bodies[bodies[0]].role !== "vehicle";
    const design = { count, simple, detailed: plain ? simple : models.add(builder, count) };
    for (const body of bodies) designs[body] = design;
  }
  return designs;
}

export function createFigures(scene: ArenaScene, models: SceneModels): Figure[] {
  const { spec, looks, agents } = scene;
  const vehicles = new Map(spec.vehicles.map(({ body }, i) => [body, i]));
  return designsOf(scene, models).map((design, body) => {
    const { model } = design.detailed;
    const { visual } = looks.bodies[body];
    const index = vehicles.get(body) ?? -1;
    const { radius } = spec.bodies[body];
    const scale = index < 0 ? radius : (visual.scale * radius) / MODEL_RADIUS;
    const height = spec.flight ? 0 : Math.max(0.4, (model.hovers ? 0.65 : 0.35) * scale);
    const lift = model.hovers ? height : spec.flight ? -0.35 * scale : 0;
    const paint = new Color(visual.color ? parseColor(visual.color) : model.paint);
    const firstChannel = agents[index]?.firstChannel ?? 0;
    const vehicle = spec.vehicles[index];
    return {
      design,
      model,
      scale,
      paint,
      color: paint.getHex(),
      lift,
      height,
      vehicle,
      firstChannel,
      matrix: new Matrix4(),
      visible: false,
    };
  });
}
