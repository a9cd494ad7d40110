import { MathUtils } from "three";
import type { ArenaScene } from "worldfork/arena";
import type { Modeller } from "../../../../render/models/modeller.js";
import { mixColors } from "../../../../render/theme.js";
import {
  emblem,
  gantry,
  grandstand,
  lampPost,
  tree,
  WHITE_PAINT,
} from "../../models/props/scenery.js";
import { vehicleInFocus } from "../commands.js";
import type { Environment, Scenery } from "./environment.js";
import { beside, pipeProfile, type Station, spaced, stations, sweep } from "./rings.js";
import { noise, type Site, Terrain } from "./terrain.js";

const { clamp, smoothstep } = MathUtils;

const COLORS = {
  futuristic: { grass: [0x16343c, 0x224d4e], verge: 0x27404f, kerb: 0xf0445c, pale: 0xdfe4ec },
  steampunk: { grass: [0x2c3a26, 0x4a5230], verge: 0x66503a, kerb: 0x9c3a26, pale: 0xe3d2ac },
};
/** Paint lies this far above the road. */
const PAINT = 0.02;

/** A circle that trees keep out of, and where the land stays level. */
type Plot = { x: number; y: number; radius: number };

/** Whether a wall turns within a few stations of this one. */
function inCorner(wall: readonly Station[], i: number): boolean {
  let turned = 0;
  for (let k = -3; k <= 4; k++)
    turned += Math.abs(wall[(i + k + 4 * wall.length) % wall.length].bend);
  return turned > 0.12;
}

function addEdges(m: Modeller, terrain: Terrain, width: number): void {
  const { kerb, pale, verge } = COLORS[m.style];
  const { shell, trim, frame, metal, light } = m.finishes;
  const band = Math.min(0.75, width / 10);
  for (const ring of terrain.rings) {
    const wall = stations(ring, Math.max(1.1, terrain.step / 5));
    const kerbs = (i: number) =>
      inCorner(wall, i) ? { color: i % 2 ? kerb : pale, roughness: 0.6 } : undefined;
    sweep(m, kerbs, wall, [
      [band, PAINT],
      [0.7 * band, 0.06],
      [0, 0.06],
    ]);
    const edgeLine = (i: number) => (inCorner(wall, i) ? undefined : { color: pale });
    sweep(m, edgeLine, wall, [
      [0.6 * band, PAINT],
      [0.4 * band, PAINT],
    ]);
    sweep(m, { color: verge }, wall, [
      [-0.3, PAINT],
      [-1.1, PAINT],
    ]);
    if (m.style === "futuristic") {
      const barrier = (i: number) => (i % 4 ? trim : shell);
      sweep(m, barrier, wall, [
        [0, 0],
        [-0.06, 0.45],
        [-0.34, 0.45],
        [-0.42, 0],
      ]);
      sweep(m, { ...light, glow: 1 }, wall, [
        [-0.01, 0.34],
        [-0.05, 0.46],
        [-0.14, 0.46],
      ]);
    } else {
      const bricks = (i: number) => ({ color: i % 2 ? 0x7d4530 : 0x8f5238 });
      sweep(m, bricks, wall, [
        [0, 0],
        [0, 0.25],
        [-0.4, 0.25],
        [-0.4, 0],
      ]);
      sweep(m, metal, wall, pipeProfile(-0.2, 0.6, 0.09));
      for (let i = 0; i < wall.length; i += 2)
        m.box(frame, [0.18, 0.18, 0.75], { at: beside(wall[i], -0.2, 0.38) });
    }
  }
}

/** The chequered line, the grid behind it and the gantry over it. */
function addStart(m: Modeller, width: number): void {
  const squares = 2 * Math.round(width / 1.3);
  const side = width / squares;
  for (let i = 0; i < 3 * squares; i++) {
    const [row, column] = [Math.floor(i / squares), i % squares];
    const at = [(row - 1) * side, (column + 0.5) * side - width / 2, PAINT] as const;
    m.box((row + column) % 2 ? WHITE_PAINT : m.finishes.rubber, [side, side, 0.01], { at });
  }
  for (let slot = 0; slot < 4; slot++) {
    m.group({ at: [-3.5 - 2 * slot, (slot % 2 ? 0.25 : -0.25) * width, PAINT] }, () => {
      m.box(WHITE_PAINT, [0.1, 1.7, 0.01]);
      m.box(WHITE_PAINT, [0.7, 0.1, 0.01], { at: [-0.3, 0.85, 0], mirror: true });
    });
  }
  gantry(m, width);
}

/** Puts stands beside the walls wherever there is room, and adds their plots to `taken`. */
function addStands(m: Modeller, { spec, walls }: ArenaScene, taken: Plot[]): void {
  let built = 0;
  // Those on the far side come first, since the first view sees their crowds.
  const spots = spaced(spec.boundary, 5).sort((a, b) => Math.cos(a.heading) - Math.cos(b.heading));
  for (const spot of spots) {
    const [x, y] = beside(
      { ...spot, left: [-Math.sin(spot.heading), Math.cos(spot.heading)] },
      -4.2,
      0,
    );
    const roomy = [-7, -3.5, 0, 3.5, 7].every((along) => {
      const point = [
        x + along * Math.cos(spot.heading),
        y + along * Math.sin(spot.heading),
      ] as const;
      return !walls.contains(point) && walls.distance(point) > 3;
    });
    if (!roomy || taken.some((plot) => Math.hypot(plot.x - x, plot.y - y) < plot.radius + 14))
      continue;
    m.group({ at: [x, y, 0], turn: [0, 0, spot.heading] }, () => grandstand(m));
    taken.push({ x, y, radius: 8 });
    if (++built === 3) return;
  }
}

/** Lights the gate that the selected vehicle, or else the first, must reach next. */
function markGates({ spec }: ArenaScene, accent: number): Scenery["update"] {
  return (world, { marks, selected, time }) => {
    const passed = world.vehicles[vehicleInFocus(spec, selected)]?.gates ?? 0;
    for (let i = 0; i < spec.gates.length; i++) {
      const { position, radius } = spec.gates[i];
      const x = position[0];
      const y = position[1];
      if (i !== passed % spec.gates.length) {
        marks.disc(x, y, 0.07, 0.09 * radius, accent, 0.45).ring(0.1);
        continue;
      }
      marks.pool(x, y, 0.07, 1.3 * radius, accent, 0.2);
      marks
        .disc(x, y, 0.07, radius, accent, 0.85)
        .ring(0.16)
        .dashed(12, time / 20);
      marks.disc(x, y, 0.07, 0.09 * radius, accent, 0.9);
    }
  };
}

/** A road between barriers, with kerbs, paint, lamps, stands and woods. */
export const circuit: Environment = (m, scene) => {
  const { centerline = [], width = 8, start, sponsor } = scene.looks.environment;
  const terrain = new Terrain(scene);
  const { step, random } = terrain;
  const { grass, pale } = COLORS[m.style];
  const plots: Plot[] = [];
  if (start) {
    m.group({ at: [...start.position, 0], turn: [0, 0, start.angle] }, () => addStart(m, width));
  }
  if (sponsor) {
    const [x, y] = sponsor.position;
    m.group({ at: [x, y, 0], scale: sponsor.size }, () => emblem(m));
    plots.push({ x, y, radius: 0.6 * sponsor.size });
  }
  m.detailed = false;
  addEdges(m, terrain, width);
  addStands(m, scene, plots);
  const lane = stations(centerline, Math.max(1.4, step / 4));
  const dashes = (i: number) => (i % 3 ? undefined : { color: mixColors(pale, 0, 0.45) });
  sweep(m, dashes, lane, [
    [0.06, PAINT],
    [-0.06, PAINT],
  ]);
  for (const spot of spaced(scene.spec.boundary, Math.max(15, 3 * step))) {
    const at = beside(spot, -0.9, 0);
    if (!scene.walls.contains([at[0], at[1]]))
      m.group({ at, turn: [0, 0, spot.heading] }, () => lampPost(m));
  }

  const room = ({ x, y, distance }: Site) =>
    Math.min(
      distance - 2,
      ...plots.map((plot) => Math.hypot(plot.x - x, plot.y - y) - plot.radius),
    );
  const height = (site: Site) =>
    step * smoothstep(room(site), 0.8 * step, 4 * step) * 1.2 * noise(site.x, site.y, 2.5 * step) -
    0.01;
  terrain.cover(m, false, height, ({ x, y }) => {
    const share = clamp(0.8 * noise(x, y, 4 * step) + 0.25 * random.uniform(), 0, 1);
    return { color: mixColors(grass[0], grass[1], share), roughness: 1 };
  });
  for (const site of terrain.sites) {
    const wooded = noise(site.y, site.x, 4 * step) + 0.5 * random.uniform() > 0.84;
    if (site.free || room(site) < 1.2 || site.distance > 6 * step || !wooded) continue;
    const place = {
      at: [site.x, site.y, height(site)] as const,
      scale: 0.8 + 0.6 * random.uniform(),
    };
    m.group({ ...place, turn: [0, 0, site.x] }, () => tree(m, random.uniform()));
  }
  if (scene.spec.task === "tandem") return { floor: "road" };
  return { floor: "road", replacesGates: true, update: markGates(scene, m.theme.accent) };
};
