/** Velocities and contact forces: drawn over the bodies, and read out for the inspector. */
import { Vector3 } from "three";
import type { RobotInspection, RobotScene } from "worldfork";
import type { Drawing } from "../../../render/content.js";
import { SIGNALS } from "../../../render/theme.js";
import type { LegendEntry, Reading } from "../../../render/view.js";

/** An arrow reaches where its body will be in this time, s. */
const ARROW_SECONDS = 0.25;
const HEAD_PIXELS = 9;
const MARK_PIXELS = 4;
/** The length of a force that would carry all that moves, and of the longest arrow, in pixels. */
const WEIGHT_PIXELS = 180;
const MOST_PIXELS = 300;
const GRAVITY = 9.81;

export const PHYSICS_LEGEND: LegendEntry[] = [
  ["physics", "Velocity", SIGNALS.velocity],
  ["physics", "Contact force", SIGNALS.force],
];

/** Of all that can move, N. */
export function weightOf({ looks }: RobotScene): number {
  return GRAVITY * looks.bodies.reduce((sum, { mass, isFixed }) => sum + (isFixed ? 0 : mass), 0);
}

export function drawPhysics(world: RobotInspection, weight: number, drawing: Drawing): void {
  const { lines, marks, layers, pixelsPerMetre } = drawing;
  if (!layers.physics) return;
  const head = HEAD_PIXELS / pixelsPerMetre;
  lines.pen(SIGNALS.velocity, 1.5);
  for (const { x, y, z, vx, vy, vz } of world.bodies)
    lines.arrow(x, y, z, ARROW_SECONDS * vx, ARROW_SECONDS * vy, ARROW_SECONDS * vz, head);
  lines.pen(SIGNALS.force, 2.5);
  for (const { bodies, position: at, force } of world.contacts) {
    const newtons = Math.hypot(force[0], force[1], force[2]);
    if (!(newtons > 0)) continue;
    // The root keeps a light touch in sight beside a heavy one.
    const pixels = Math.min(WEIGHT_PIXELS * Math.sqrt(newtons / weight), MOST_PIXELS);
    // It is the force on the robot that matters, not that on the floor.
    const scale = ((bodies[1] < 0 ? -1 : 1) * pixels) / pixelsPerMetre / newtons;
    lines.arrow(at[0], at[1], at[2], scale * force[0], scale * force[1], scale * force[2], head);
    marks.disc(at[0], at[1], at[2], MARK_PIXELS / pixelsPerMetre, SIGNALS.force, 1).facing();
  }
}

/** The force on a body from each body that touches it; −1 is the world. */
function forcesOn(body: number, { contacts }: RobotInspection): Map<number, Vector3> {
  const forces = new Map<number, Vector3>();
  for (const { bodies, force } of contacts) {
    const side = bodies.indexOf(body);
    if (side < 0) continue;
    const other = bodies[1 - side];
    const sum = forces.get(other) ?? new Vector3();
    forces.set(other, sum.addScaledVector(new Vector3(...force), side === 1 ? 1 : -1));
  }
  return forces;
}

function totalOn(body: number, world: RobotInspection): number {
  return [...forcesOn(body, world).values()]
    .reduce((sum, force) => sum.add(force), new Vector3())
    .length();
}

/** The other parts of a body's robot that touch something, as the feet do when it is the trunk. */
function touchingParts(
  { looks: { bodies } }: RobotScene,
  { contacts }: RobotInspection,
  body: number,
) {
  return [...new Set(contacts.flatMap((contact) => contact.bodies))]
    .filter((part) => part !== body && bodies[part]?.root === bodies[body].root)
    .sort((a, b) => a - b);
}

export function readingsOf(scene: RobotScene, world: RobotInspection, body: number): Reading[] {
  const state = world.bodies[body];
  if (!state) return [];
  return [
    ["Mass", scene.looks.bodies[body].mass, "kg"],
    ["x", state.x, "m"],
    ["y", state.y, "m"],
    ["Height", state.z, "m"],
    ["Speed", Math.hypot(state.vx, state.vy, state.vz), "m/s"],
    ["Spin", Math.hypot(state.wx, state.wy, state.wz), "rad/s"],
    ["Contact force", totalOn(body, world), "N"],
    ...[...forcesOn(body, world)].map(
      ([other, force]): Reading => [
        `From ${scene.bodyNames[other] ?? "the world"}`,
        force.length(),
        "N",
      ],
    ),
    ...touchingParts(scene, world, body).map(
      (part): Reading => [`On ${scene.bodyNames[part]}`, totalOn(part, world), "N"],
    ),
  ];
}
