import { MathUtils } from "three";
import type { Triple } from "../../../../render/framing.js";
import type { Modeller } from "../../../../render/models/modeller.js";
import type { Pair } from "../../../../render/models/shapes.js";
import { type Finish, mixColors } from "../../../../render/theme.js";
import { gear, glow } from "../../models/parts.js";
import { outcrop } from "../../models/props/scenery.js";
import type { Environment } from "./environment.js";
import { beside, pipeProfile, spaced, sweep } from "./rings.js";
import { noise, type Site, Terrain } from "./terrain.js";

const { clamp, smoothstep } = MathUtils;

const ROCK = {
  futuristic: { low: 0x2c3756, high: 0x56648a, cliff: 0x465688, shade: 0x0a1124, haze: 0x1c3a6b },
  steampunk: { low: 0x4a3629, high: 0x85654a, cliff: 0x74523a, shade: 0x0c1314, haze: 0x21484a },
};

/** A strip of light, or a brass pipe, exactly where bodies meet the wall. */
function addRim(m: Modeller, terrain: Terrain, z: number, unit: number): void {
  const { frame, shell, metal, light } = m.finishes;
  const futuristic = m.style === "futuristic";
  for (const [i, wall] of terrain.walls.entries()) {
    /** The profile is in units, from the rim. */
    const strip = (finish: Finish, profile: Pair[]) =>
      sweep(
        m,
        finish,
        wall,
        profile.map(([left, up]) => [left * unit, z + up * unit]),
      );
    if (futuristic) {
      strip(frame, [
        [0, -0.3],
        [0, 0.12],
        [-0.4, 0.16],
        [-0.55, -0.1],
      ]);
      strip({ ...light, glow: 1 }, [
        [0.01, 0.02],
        [0.01, 0.14],
        [-0.09, 0.15],
      ]);
    } else sweep(m, shell, wall, pipeProfile(-0.2 * unit, z + 0.05 * unit, 0.2 * unit));
    for (const [k, station] of spaced(terrain.rings[i], 4.5 * unit).entries()) {
      const turn = [0, 0, station.heading - station.bend / 2] as const;
      m.group({ at: beside(station, -0.3 * unit, z), turn, scale: unit }, () => {
        if (futuristic) m.box(m.finishes.trim, [0.7, 0.55, 0.45], { at: [0, -0.08, 0.05] });
        else m.cylinder(metal, 0.3, 0.35, { axis: "x", at: [0, 0.08, 0.05] });
        if (k % 2) return;
        if (futuristic) m.box(light, [0.4, 0.14, 0.1], { at: [0, -0.08, 0.27] });
        else m.sphere(light, 0.2, { at: [0, 0.08, 0.42] });
        glow(m, [0, 0, 0.4], futuristic ? 1 : 1.7, light.color);
      });
    }
  }
}

/** Spires that hang from the roof and rise from the floor, far behind the plane. */
function addSpires(m: Modeller, { walls: [boundary], step, random }: Terrain, near: number): void {
  const { shade, haze } = ROCK[m.style];
  for (const { x, y, heading } of boundary) {
    const up = Math.cos(heading);
    if (Math.abs(up) < 0.7 || random.uniform() > 0.6) continue;
    const far = random.uniform();
    const length = Math.sign(up) * step * (1 + 2 * far + 2.5 * random.uniform() ** 3);
    const width = step * (0.3 + 0.12 * Math.abs(length / step));
    const z = near - step * (0.3 + 0.7 * far);
    const tip = [x + width * (random.uniform() - 0.5), y + length, z - 0.3 * step] as const;
    const root = y - 0.5 * step * Math.sign(up);
    for (const side of [-1, 1]) {
      const color = mixColors(shade, haze, 0.12 + 0.25 * far - 0.05 * side);
      const base: Triple[] = [
        [x + side * width, root, z],
        [x, root, z + 0.2 * step],
      ];
      m.face({ color, glow: 0.9 }, [tip, ...(side * up < 0 ? base : base.reverse())]);
    }
  }
}

/** The far side of a cave, in a dim haze before which all that flies stands out. */
function addBackdrop(m: Modeller, terrain: Terrain, near: number): void {
  const { step, random } = terrain;
  const { shade, haze } = ROCK[m.style];
  const depth = ({ x, y, distance }: Site) =>
    near - step * Math.min(1, distance / step) * (2.2 + 1.3 * noise(x, y, 1.7 * step));
  terrain.cover(m, true, depth, ({ x, y, distance }) => {
    const share = 0.2 + 0.45 * smoothstep(distance, 0, 6 * step) + 0.3 * noise(x, y, 5 * step);
    return { color: mixColors(shade, haze, clamp(share, 0, 1)), glow: 0.75 };
  });
  addSpires(m, terrain, near);
  const gears: Site[] = [];
  for (const site of terrain.sites.filter(({ free, distance }) => free && distance > step)) {
    const luck = random.uniform();
    const at = [site.x, site.y, near - 1.8 * step] as const;
    if (luck < 0.25) {
      const radius = step * (0.06 + 0.3 * luck);
      m.effect({ type: "glow", at, radius, color: m.theme.rim, opacity: 0.5 });
    }
    const crowded = gears.some(({ x, y }) => Math.hypot(x - site.x, y - site.y) < 6 * step);
    if (m.style !== "steampunk" || luck > 0.08 || site.distance < 2 * step || crowded) continue;
    const iron = { color: mixColors(shade, haze, 0.45), glow: 0.7 };
    gears.push(site);
    m.group({ at, turn: [0, 0, 99 * luck], scale: step }, () => {
      gear(m, iron, 1.8, 18);
      gear(m, iron, 1, 10, { at: [2.6, 0, 0] });
    });
  }
}

/** Rock around the free space: a cave seen from the side in flight, a walled yard on the ground. */
export const cavern: Environment = (m, scene) => {
  const { flight, refineries } = scene.spec;
  const terrain = new Terrain(scene);
  const { step, random } = terrain;
  const unit = Math.max(0.4, step / 2.3);
  const rock = ROCK[m.style];
  const [foot, rim] = flight ? [-2.2 * unit, 0.5 * unit] : [0, 0.8];
  // The rock stays low around a refinery's machinery.
  const clear = ({ x, y }: Site) =>
    Math.min(
      1,
      ...refineries.map(({ position: [zoneX, zoneY], radius }) =>
        smoothstep(Math.hypot(x - zoneX, y - zoneY - 1.35 * radius), 1.1 * radius, 1.8 * radius),
      ),
    );
  const height = (site: Site) => {
    const { x, y, distance } = site;
    const relief = 0.3 + 1.9 * noise(x, y, 1.3 * step) * noise(y, x, 5 * step);
    return rim + step * Math.min(1, distance / (1.3 * step)) * relief * clear(site);
  };
  terrain.cover(m, false, height, (site) => {
    const share = (height(site) - rim) / (1.5 * step) + 0.15 * random.uniform();
    return { color: mixColors(rock.low, rock.high, clamp(share, 0, 1)), roughness: 0.85 };
  });
  for (const wall of terrain.walls) {
    const shade = () => ({ color: mixColors(rock.cliff, rock.low, random.uniform()) });
    sweep(m, shade, wall, [
      [0, foot],
      [0, rim],
    ]);
  }
  if (flight) addBackdrop(m, terrain, foot);
  m.detailed = false;
  addRim(m, terrain, rim, unit);
  for (const site of terrain.sites) {
    if (site.free || site.distance < 1.8 * unit || site.distance > 3 * step) continue;
    if (random.uniform() > 0.075 || clear(site) < 1) continue;
    const place = {
      at: [site.x, site.y, height(site)] as const,
      scale: unit * (0.7 + 0.6 * random.uniform()),
    };
    m.group({ ...place, turn: [0, 0, 7 * random.uniform()] }, () => outcrop(m, random.uniform()));
  }
  return { floor: flight ? undefined : "tiles", wallHeight: rim + 0.4 * step };
};
