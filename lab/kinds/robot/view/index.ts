/** The picture of a robot. */
import { Box3, Group, MathUtils, Vector3 } from "three";
import type { RobotInspection, RobotScene } from "worldfork";
import type { Content } from "../../../render/content.js";
import type { Materials } from "../../../render/materials.js";
import type { Theme } from "../../../render/theme.js";
import { COLLIDERS, TARGETS } from "../parts.js";
import { BodyMeshes } from "./bodies.js";
import { Floors } from "./floors.js";
import { boundsOf, framingOf } from "./framing.js";
import { drawPhysics, PHYSICS_LEGEND, readingsOf, weightOf } from "./physics.js";
import { SoftMeshes } from "./soft.js";
import { Surfaces } from "./surfaces.js";
import { TARGET_COLOR, TargetHandles } from "./targets.js";

/** A following camera lets its body bob by this share of its distance. */
const BOB = 0.1;
/** A body is slimmer than the sphere around it. */
const SHADOW_SIZE = 0.55;

export function createContent(
  scene: RobotScene,
  theme: Theme,
  materials: Materials,
): Content<RobotInspection> {
  const { looks } = scene;
  const surfaces = new Surfaces(materials);
  const bodies = new BodyMeshes(looks, theme, materials, surfaces);
  const floors = new Floors(looks, theme, materials, surfaces);
  const soft = new SoftMeshes(looks, theme, materials);
  const handles = new TargetHandles(scene.targets, bodies);
  const weight = weightOf(scene);
  const guess = new Box3().expandByPoint(new Vector3()).expandByScalar(looks.extent);
  const movers = [...looks.bodies.keys()].filter((body) => !looks.bodies[body].isFixed);
  const middle = new Vector3();
  let height = Number.NaN;
  let slack = 0;
  return {
    root: new Group().add(bodies.root, floors.root, soft.root),
    framing: framingOf(scene, guess),
    frameWorld(world) {
      const bounds = boundsOf(scene, world, bodies.boxes(world));
      height = bounds.getCenter(new Vector3()).z;
      return framingOf(scene, bounds);
    },
    lead: Math.max(0, scene.leadBody),
    fade: floors.sky?.fade,
    futuresOnTop: true,
    update({ world }, drawing) {
      slack = BOB * drawing.shot.distance;
      bodies.showColliders(drawing.layers[COLLIDERS.id] === true);
      bodies.update(world);
      floors.update(world, drawing);
      for (const body of movers) {
        const radius = bodies.locate(world, body, middle);
        floors.shade(middle, SHADOW_SIZE * radius, drawing);
      }
      soft.update(world);
      handles.draw(world, drawing);
      drawPhysics(world, weight, drawing);
    },
    locate: (world, body, centre) => bodies.locate(world, body, centre),
    steady(centre) {
      if (slack > 0) height = MathUtils.clamp(height, centre.z - slack, centre.z + slack);
      if (Number.isNaN(height)) height = centre.z;
      centre.z = height;
    },
    // Only what can move is picked, so that a drag on the scenery pans.
    pick: (world, ray) => bodies.pick(world, ray, (body) => !looks.bodies[body].isFixed),
    grab: (world, press) => handles.grab(world, press),
    legend: () => [[TARGETS.id, "Target: drag it", TARGET_COLOR], ...PHYSICS_LEGEND],
    readings: ({ world }, body) => readingsOf(scene, world, body),
  };
}
