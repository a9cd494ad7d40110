/** The picture of a 3D scene. */
import { type Box3, Vector3 } from "three";
import type { SpatialInspection, SpatialLooks, SpatialScene } from "worldfork";
import type { Content } from "../../../render/content.js";
import { type Angles, cornersOf, type Framing, type Triple } from "../../../render/framing.js";
import { GroundMarks } from "../../../render/ground-marks.js";
import type { Materials } from "../../../render/materials.js";
import type { Theme } from "../../../render/theme.js";
import { BodyMeshes } from "./bodies.js";
import { FeatureMeshes } from "./features.js";
import { Land } from "./land.js";
import { drawPhysics, legendOf, readingsOf } from "./physics.js";
import { roleOf } from "./shapes.js";

const DEGREES = 180 / Math.PI;
/** The share of a camera's distance that the first view spans to each side of its target. */
const HALF_VIEW = 0.29;
/** Over the left shoulder of the first view. */
const SUN = { azimuth: -45, slope: 1.1 };

function firstView(
  { camera }: SpatialLooks,
  bounds: Box3,
  followSpan: number,
): Angles & { outline: Triple[] } {
  if (!camera) return { azimuth: 30, elevation: 13, outline: cornersOf(bounds) };
  const target = new Vector3(...camera.target);
  const back = new Vector3(...camera.position).sub(target);
  const [azimuth, elevation] = [
    Math.atan2(back.x, back.z),
    Math.atan2(back.y, Math.hypot(back.x, back.z)),
  ];
  const half = camera.follow ? followSpan / 2 : HALF_VIEW * back.length() || 1;
  const right = new Vector3(Math.cos(azimuth), 0, -Math.sin(azimuth)).multiplyScalar(1.4 * half);
  const outline = [-1, 1].flatMap((side) =>
    [-half, half].map((up) =>
      target
        .clone()
        .addScaledVector(right, side)
        .setY(target.y + up)
        .toArray(),
    ),
  );
  return { azimuth: DEGREES * azimuth, elevation: DEGREES * elevation, outline };
}

const CHASE = { id: "chase", label: "Chase", azimuth: 0, elevation: 14, chases: true };

function framingOf(looks: SpatialLooks, bounds: Box3, isAgentCar: boolean): Framing {
  const followSpan = looks.things.vehicles.length > 0 ? 12 : 7;
  const { outline, ...angles } = firstView(looks, bounds, followSpan);
  const sun = (angles.azimuth + SUN.azimuth) / DEGREES;
  return {
    up: "y",
    planar: false,
    outline,
    presets: [
      { id: "3d", label: "3D", ...angles },
      ...(isAgentCar ? [CHASE] : []),
      { id: "side", label: "Side", azimuth: 0, elevation: 3 },
      { id: "top", label: "Top", azimuth: 0, elevation: 89 },
    ],
    elevation: [2, 89],
    sun: [Math.sin(sun), SUN.slope, Math.cos(sun)],
    followSpan,
    follows: looks.camera?.follow,
  };
}

export function createContent(
  scene: SpatialScene,
  theme: Theme,
  materials: Materials,
): Content<SpatialInspection> {
  const { looks } = scene;
  const meshes = new BodyMeshes(looks, theme, materials);
  const ground = new GroundMarks();
  const features = new FeatureMeshes(scene, theme, materials, ground);
  const bounds = meshes.bounds.clone().union(features.bounds);
  if (bounds.isEmpty()) bounds.expandByPoint(new Vector3()).expandByScalar(2);
  const land = new Land(looks, bounds, ground, theme, materials);
  const cars = looks.bodies.map((body) => roleOf(looks, body) === "chassis");
  return {
    root: meshes.root.add(features.root, land.root),
    framing: framingOf(looks, bounds, cars[looks.agentBodies[0]] ?? false),
    lead:
      looks.agentBodies[0] ??
      Math.max(
        0,
        looks.bodies.findIndex(({ type }) => type !== "fixed"),
      ),
    fade: land.sky.fade,
    update({ world }, drawing) {
      ground.clear();
      meshes.update(world);
      features.update(world, drawing);
      land.update(world, meshes, drawing);
      ground.commit();
      drawPhysics(looks, world, drawing);
    },
    locate: (world, body, middle) => meshes.locate(world, body, middle),
    behind({ bodies }, body) {
      if (!cars[body]) return undefined;
      // A car faces along its own +Z.
      const { qx, qy, qz, qw } = bodies[body];
      return DEGREES * Math.atan2(-2 * (qx * qz + qw * qy), 2 * (qx * qx + qy * qy) - 1);
    },
    pick: (world, ray) => meshes.pick(world, ray),
    legend: () => legendOf(looks),
    readings: ({ world }, body) => readingsOf(looks, world, body),
  };
}
