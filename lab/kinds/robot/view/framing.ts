/** The first view of a robot, which may be as small as a finger or about to walk away. */
import { Box3, MathUtils, Vector3 } from "three";
import type { RobotInspection, RobotScene } from "worldfork";
import { cornersOf, type Framing } from "../../../render/framing.js";

/** Room to move on every side, as a share of the model's size. */
const ROOM = { fixed: 0.03, travelling: 0.2 };
/** Scenery that is this many times as large as the robot, such as a terrain, need not fit. */
const SCENERY = 5;
/** What MJCF gives a model that names no angles. A three-quarter view from lower down shows more. */
const UNNAMED = { azimuth: 90, elevation: -45 };
/** Over the left shoulder of the first view, so that whichever side a model asks to show is lit. */
const SUN = { azimuth: -50, slope: 1.4 };

const sizeOf = (box: Box3): number => box.getSize(new Vector3()).length();

/** As a walker or a flyer does, but not a block that an arm pushes about. */
function travels({ looks: { bodies }, leadBody }: RobotScene): boolean {
  const root = bodies[leadBody]?.root;
  const own = bodies.filter((body) => body.root === root);
  const isAlone = bodies.every((body) => body.isFixed || body.root === root);
  return own.some(({ roams }) => roams) && (isAlone || own.length > 2);
}

function anglesOf({ looks: { azimuth, elevation } }: RobotScene) {
  if (azimuth === UNNAMED.azimuth && elevation === UNNAMED.elevation)
    return { azimuth: 25, elevation: 22 };
  return { azimuth: azimuth - 90, elevation: MathUtils.clamp(-elevation, 5, 89) };
}

export function framingOf(scene: RobotScene, bounds: Box3): Framing {
  const size = sizeOf(bounds);
  const angles = anglesOf(scene);
  const sun = MathUtils.degToRad(angles.azimuth + SUN.azimuth);
  return {
    up: "z",
    sun: [Math.sin(sun), -Math.cos(sun), SUN.slope],
    planar: false,
    outline: cornersOf(bounds),
    presets: [
      { id: "3d", label: "3D", ...angles },
      { id: "side", label: "Side", azimuth: 0, elevation: 4 },
      { id: "top", label: "Top", azimuth: 0, elevation: 89 },
    ],
    elevation: [-20, 89],
    followSpan: size,
    // A target tells where it is going, and is easier to drag under a camera that stands still.
    follows: travels(scene) && scene.targets.length === 0,
    isClose: true,
    scale: size / 20,
  };
}

/** The box of a geom, in the world's axes. */
interface Part {
  body: number;
  box: Box3;
}

/** How far up and down each mounted mechanism could swing, as a pendulum will from its first pose. */
function swingsOf(
  { looks: { bodies } }: RobotScene,
  world: RobotInspection,
  parts: readonly Part[],
) {
  const moving = parts.filter(({ body }) => bodies[body]?.isFixed === false);
  return [...new Set(moving.map(({ body }) => bodies[body].root))].flatMap((tree) => {
    if (bodies.some(({ root, roams }) => root === tree && roams)) return [];
    const { x, y, z } =
      world.bodies[bodies.findIndex(({ root, isFixed }) => root === tree && !isFixed)];
    const own = new Box3();
    for (const { body, box } of moving) if (bodies[body].root === tree) own.union(box);
    own.translate(new Vector3(-x, -y, -z));
    const reach = Math.max(...own.min.negate(), ...own.max);
    // What stands on the ground does not swing into it.
    const lowest = z >= 0 ? Math.max(0, z - reach) : z - reach;
    return [new Vector3(x, y, lowest), new Vector3(x, y, z + reach)];
  });
}

/** Around all that moves, the targets, and the scenery near them. */
export function boundsOf(scene: RobotScene, world: RobotInspection, parts: readonly Part[]): Box3 {
  const { bodies, extent } = scene.looks;
  const bounds = new Box3().setFromArray(world.flexes);
  for (const { body, box } of parts) if (bodies[body]?.isFixed === false) bounds.union(box);
  const robot = sizeOf(bounds) || extent;
  const near = bounds.clone().expandByScalar(2 * robot);
  for (const { box } of parts) {
    if (sizeOf(box) < SCENERY * robot && (near.isEmpty() || near.intersectsBox(box)))
      bounds.union(box);
  }
  for (const point of swingsOf(scene, world, parts)) bounds.expandByPoint(point);
  for (const { position } of Object.values(world.targets))
    bounds.expandByPoint(new Vector3(...position));
  if (bounds.isEmpty()) bounds.expandByPoint(new Vector3());
  return bounds.expandByScalar(robot * (travels(scene) ? ROOM.travelling : ROOM.fixed));
}
