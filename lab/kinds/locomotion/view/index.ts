import { MathUtils } from "three";
import type { LocomotionInspection, LocomotionScene } from "worldfork/locomotion";
import { ONE, placeBody } from "#lab-support";
import type { Content } from "../../../render/content.js";
import type { Framing } from "../../../render/framing.js";
import { GroundMarks } from "../../../render/ground-marks.js";
import type { Materials } from "../../../render/materials.js";
import { Sky } from "../../../render/sky.js";
import { SIGNALS, type Theme } from "../../../render/theme.js";
import type { Reading } from "../../../render/view.js";
import { Figure } from "./figure.js";
import { Ghosts } from "./ghosts.js";
import { buildTrack, drawRuler } from "./track.js";

/** Beyond the trees, m. */
const HORIZON = 36;

/** `size` is the height of the tallest body. */
function frameTrack(size: number): Framing {
  return {
    up: "y",
    planar: true,
    follows: true,
    outline: [
      [-1.1 * size, -0.35 * size, 0],
      [1.1 * size, 1.45 * size, 0],
    ],
    presets: [
      { id: "side", label: "Side", azimuth: 0, elevation: 7 },
      { id: "chase", label: "Chase", azimuth: -52, elevation: 11 },
    ],
    elevation: [0, 75],
    azimuth: [-80, 80],
    followSpan: 2 * size,
    sun: [0.25, 0.85, 0.45],
  };
}

function readings(world: LocomotionInspection, link: number): Reading[] {
  const { y, vx, vy, omega } = world.bodies[link];
  const joint = world.joints[link - 1];
  return [
    ["Height", y, "m"],
    ["Speed", Math.hypot(vx, vy), "m/s"],
    ["Spin", omega, "rad/s"],
    [joint ? "Joint angle" : "Pitch", MathUtils.radToDeg(joint?.angle ?? world.pitch), "°"],
    ...(joint ? [["Torque", joint.torque, "N·m"] as const] : []),
  ];
}

export function createContent(
  scene: LocomotionScene,
  theme: Theme,
  materials: Materials,
): Content<LocomotionInspection> {
  const { stages } = scene.spec;
  const figures = stages.map((body) => new Figure(body, theme, materials));
  const ground = new GroundMarks();
  const sky = new Sky(theme, materials, "y", HORIZON);
  const ghosts = new Ghosts();
  const size = Math.max(1, ...stages.map((body) => placeBody(body, () => 0)[0].y / ONE + 0.45));
  return {
    root: buildTrack(theme, materials).add(
      sky.root,
      ground.root,
      ...figures.map(({ root }) => root),
    ),
    framing: frameTrack(size),
    fade: sky.fade,
    lead: 0,
    update({ world }, drawing) {
      for (let i = 0; i < figures.length; i++) figures[i].root.visible = i === world.stage;
      drawRuler(drawing);
      ghosts.draw(figures[world.stage], world.stage, drawing);
      sky.update(drawing);
      ground.clear();
      figures[world.stage].update(world, ground, drawing);
      ground.commit();
    },
    takeFutures: (futures, highlight) => ghosts.take(futures, highlight),
    locate({ bodies, stage }, link, centre) {
      if (link >= bodies.length) return 0;
      const { halfLength, radius, z } = figures[stage].links[link];
      centre.set(bodies[link].x, bodies[link].y, z);
      return Math.max(radius, 0.6 * halfLength);
    },
    steady: (centre) => void centre.set(centre.x + 0.15 * size, 0.5 * size, 0),
    legend: () => [
      ["selection", "Torque", SIGNALS.good, SIGNALS.middling],
      ["selection", "Saturated", SIGNALS.bad],
      ["selection", "On the ground", SIGNALS.contact],
      ["physics", "Velocity", SIGNALS.velocity],
    ],
    readings: ({ world }, link) => readings(world, link),
  };
}
