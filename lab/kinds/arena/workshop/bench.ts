/** One exhibit on the stage. */
import { Box3, Color, Mesh, PlaneGeometry, Vector3 } from "three";
import type { ArenaInspection } from "worldfork/arena";
import type { Content } from "../../../render/content.js";
import { floorMaterial } from "../../../render/floor.js";
import { cornersOf, type Framing } from "../../../render/framing.js";
import type { Materials } from "../../../render/materials.js";
import { Controls, type Model } from "../../../render/models/model.js";
import { placeMatrix } from "../../../render/models/modeller.js";
import { SIGNALS, type Theme } from "../../../render/theme.js";
import type { ViewFrame } from "../../../render/view.js";
import { Bodies } from "../view/bodies.js";
import { boundsOf } from "../view/environments/rings.js";
import { surroundings } from "../view/environments/terrain.js";
import { Guides } from "../view/guides.js";
import { traceHull } from "../view/hulls.js";
import { SceneModels } from "../view/scene-models.js";
import type { Exhibit } from "./exhibits.js";

/** The speed at which wheels turn under full throttle, m/s. */
const ROLLING_SPEED = 3;
const ORIGIN = { x: 0, y: 0, angle: 0 };

export const isVehicle = ({ group }: Exhibit): boolean =>
  group === "Vehicles" || group === "Plugins";

/** A vehicle that stands at the origin and holds `action`. Nothing is simulated. */
export function standingFrame(action: number[]): ViewFrame {
  const pose = { ...ORIGIN, vx: ROLLING_SPEED * action[0], vy: 0, omega: 0 };
  const world = { frame: 0, terminal: false, metrics: {}, bodies: [pose], status: ["free"] };
  return { world, action };
}

function boxAround({ parts }: Model): Box3 {
  const box = new Box3();
  for (const { geometry, joints, surface } of parts) {
    geometry.computeBoundingBox();
    for (const joint of surface === "flame" ? [] : joints) {
      box.union(new Box3().copy(geometry.boundingBox as Box3).applyMatrix4(placeMatrix(joint)));
    }
  }
  return box;
}

function frameBox(box: Box3): Framing {
  return {
    up: "z",
    planar: false,
    outline: cornersOf(box),
    presets: [
      { id: "3d", label: "3D", azimuth: 38, elevation: 26 },
      { id: "side", label: "Side", azimuth: 0, elevation: 1 },
      { id: "top", label: "Top", azimuth: 0, elevation: 90 },
    ],
    elevation: [1, 90],
    followSpan: 4,
    sun: [0.5, -0.55, 0.75],
  };
}

/** The `physics` layer is the collision outline. */
export function createBench(
  exhibit: Exhibit,
  detailed: boolean,
  theme: Theme,
  materials: Materials,
): Content {
  const { scene, radius } = exhibit;
  const models = new SceneModels(theme, materials);
  const bodies = isVehicle(exhibit) ? new Bodies(scene, models, detailed) : undefined;
  const guides = bodies && new Guides(scene, bodies.figures);
  const instances = bodies ? undefined : models.add(exhibit.builder, 1, detailed);
  const figure = bodies?.figures[0];
  const model = (figure?.model ?? instances?.model) as Model;
  const box = boxAround(model);
  const lift = figure?.lift ?? (model.hovers ? 0.2 - box.min.z : 0.02);
  const matrix = placeMatrix({ at: [0, 0, lift], scale: figure?.scale });
  const walls = scene.source.boundary ? [scene.spec.boundary, ...scene.spec.holes] : [];
  if (walls.length > 0) {
    const { x, y, halfWidth, halfHeight } = boundsOf(scene.spec.boundary);
    box.set(
      new Vector3(x - halfWidth, y - halfHeight, 0),
      new Vector3(x + halfWidth, y + halfHeight, 2),
    );
  } else box.applyMatrix4(matrix).expandByVector(box.getSize(new Vector3()).multiplyScalar(0.1));
  const reach = box.getSize(new Vector3()).length() / 2;
  const { x, y } = box.getCenter(new Vector3());

  const floor = new Mesh(new PlaneGeometry(), floorMaterial(materials, theme));
  floor.geometry.scale(6 * reach, 6 * reach, 1).translate(x, y, 0);
  floor.geometry.setAttribute("uv", floor.geometry.attributes.position);
  floor.receiveShadow = true;
  models.root.add(floor);
  const shape = bodies ? scene.spec.bodies[0] : { vertices: [], radius: radius ?? 0 };
  const outlineHeight = figure?.height ?? lift;
  const controls = new Controls();
  const paint = new Color(theme.accent);

  return {
    root: models.root,
    framing: frameBox(box),
    fade:
      walls.length > 0
        ? surroundings(walls[0])
        : { x, y, halfWidth: 1.1 * reach, halfHeight: 1.1 * reach },
    lead: 0,
    idles: true,
    update({ world, action }, drawing) {
      const { lines, marks } = drawing;
      models.clear();
      controls.time = drawing.time;
      controls.smokes = drawing.animations;
      instances?.add(matrix, controls, marks, paint);
      bodies?.update(world as ArenaInspection, action, drawing);
      guides?.update(world as ArenaInspection, action, drawing);
      models.commit();
      if (!drawing.layers.physics) return;
      lines.pen(SIGNALS.contact, 2);
      traceHull(shape, ORIGIN, outlineHeight, lines);
      for (const vertices of walls) traceHull({ vertices, radius: 0 }, ORIGIN, 0, lines);
    },
    locate: () => 0,
    legend: () => [],
    readings: () => [],
  };
}
