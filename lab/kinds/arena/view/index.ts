import { Matrix4, Mesh, Path, Shape, ShapeGeometry, Vector2 } from "three";
import type { ArenaInspection, ArenaScene, ArenaSpec, Ring } from "worldfork/arena";
import type { Content } from "../../../render/content.js";
import { floorMaterial } from "../../../render/floor.js";
import type { Materials } from "../../../render/materials.js";
import { Controls } from "../../../render/models/model.js";
import type { Theme } from "../../../render/theme.js";
import { Bodies } from "./bodies.js";
import { Cargo } from "./cargo.js";
import type { Scenery } from "./environments/environment.js";
import { surroundings } from "./environments/terrain.js";
import { frameArena } from "./framing.js";
import { Gates } from "./gates.js";
import { Guides } from "./guides.js";
import { Links } from "./links.js";
import { PHYSICS_LEGEND, Physics } from "./physics.js";
import { Places } from "./places.js";
import { buildEnvironment } from "./registry.js";
import { SceneModels } from "./scene-models.js";

function freeSpace({ boundary, holes }: ArenaSpec): ShapeGeometry {
  const points = (ring: Ring) => ring.map((point) => new Vector2(...point));
  const shape = new Shape(points(boundary));
  shape.holes.push(...holes.map((hole) => new Path(points(hole))));
  return new ShapeGeometry(shape);
}

export function createContent(
  scene: ArenaScene,
  theme: Theme,
  materials: Materials,
): Content<ArenaInspection> {
  const { spec } = scene;
  const models = new SceneModels(theme, materials);
  const scenery: Scenery = {};
  const setting = models.add((m) => Object.assign(scenery, buildEnvironment(m, scene)), 1);
  if (scenery.floor) {
    const floor = new Mesh(freeSpace(spec), floorMaterial(materials, theme, scenery.floor));
    floor.receiveShadow = true;
    models.root.add(floor);
  }
  const bodies = new Bodies(scene, models);
  const { figures } = bodies;
  const places = new Places(scene, models, scenery.wallHeight ?? 0);
  const gates = new Gates(spec, models, !scenery.replacesGates);
  const links = new Links(spec, figures, models);
  const cargo = new Cargo(scene, figures, models);
  const guides = new Guides(scene, figures);
  const physics = new Physics(scene, figures);
  const origin = new Matrix4();
  const clock = new Controls();

  return {
    root: models.root,
    framing: frameArena(spec),
    fade: surroundings(spec.boundary),
    lead: spec.vehicles[0]?.body ?? 0,
    idles: true,
    futuresLift: spec.flight ? 0 : 0.15,
    update({ world, action }, drawing) {
      models.clear();
      clock.time = drawing.time;
      clock.smokes = drawing.animations;
      setting.add(origin, clock, drawing.marks);
      scenery.update?.(world, drawing);
      places.update(world, drawing);
      // Before the other signs, which give way to it.
      guides.update(world, action, drawing);
      gates.update(world, drawing);
      bodies.update(world, action, drawing);
      links.update(world, drawing);
      cargo.update(world, drawing);
      physics.update(world, drawing);
      models.commit();
    },
    locate({ bodies: poses, status }, body, centre) {
      centre.set(poses[body].x, poses[body].y, figures[body].height);
      return status[body] === "gone" ? 0 : spec.bodies[body].radius;
    },
    legend: () => [...links.legend(), ...PHYSICS_LEGEND],
    readings: ({ world }, body) => physics.readings(world, body),
  };
}
