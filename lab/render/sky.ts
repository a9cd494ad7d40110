/** Dusk, and a far country that rises out of the haze into which the ground fades. */
import { BufferGeometry, Color, Float32BufferAttribute, Mesh } from "three";
import { Random } from "worldfork";
import type { Drawing } from "./content.js";
import type { FadeArea, Materials } from "./materials.js";
import { mixColors, type Theme } from "./theme.js";

/** What stands on the horizon, in front of the mountains. */
export type Skyline = "town" | "forest";

/** The horizon's distance from what the camera looks at, in distances of the camera. */
const REACH = 3.2;
const TURN = 2 * Math.PI;

/** From behind the ridges' feet up. The camera's view is narrow, so the colours lie close together. */
const BANDS = [0.005, 0.05, 0.11, 0.22, 0.6, 1];
const COLORS = {
  futuristic: { sky: [0xffc9a0, 0xf0a09a, 0x9a7cc4, 0x4653a8, 0x1a2456, 0x10163a], wood: 0x173a4a },
  steampunk: { sky: [0xffe2a4, 0xf7bc72, 0xcf8a56, 0x7d7268, 0x39424a, 0x232a30], wood: 0x33361f },
};

/** A place on the backdrop: an angle about the vertical, a height in radii, and a colour. */
type Corner = readonly [angle: number, height: number, color: number];

/** Flat shapes on a dome of radius 1, with y up. A later one covers an earlier. */
class Backdrop {
  private readonly positions: number[] = [];
  private readonly colors: number[] = [];
  private readonly color = new Color();

  /** A convex shape. */
  add(...[first, ...rest]: Corner[]): void {
    for (let i = 1; i < rest.length; i++) {
      for (const [angle, height, color] of [first, rest[i - 1], rest[i]]) {
        const radius = Math.sqrt(1 - height * height);
        this.positions.push(radius * Math.sin(angle), height, radius * Math.cos(angle));
        this.colors.push(...this.color.set(color));
      }
    }
  }

  /** Between two angles and two heights, with a colour for each height. */
  panel(from: number, to: number, low: number, high: number, below: number, above = below): void {
    this.add([from, low, below], [to, low, below], [to, high, above], [from, high, above]);
  }

  toGeometry(): BufferGeometry {
    return new BufferGeometry()
      .setAttribute("position", new Float32BufferAttribute(this.positions, 3))
      .setAttribute("color", new Float32BufferAttribute(this.colors, 3));
  }
}

function addAir(backdrop: Backdrop, { style }: Theme, random: Random): void {
  const { sky } = COLORS[style];
  const step = TURN / 48;
  for (let i = 0; i < 48; i++) {
    for (let band = 1; band < BANDS.length; band++) {
      const [low, high] = [BANDS[band - 1], BANDS[band]];
      backdrop.panel(i * step, (i + 1) * step, low, high, sky[band - 1], sky[band]);
    }
  }
  for (let cloud = 0; cloud < 60; cloud++) {
    const [angle, lift] = [TURN * random.uniform(), random.uniform()];
    const [height, half] = [BANDS[2] + lift * (BANDS[3] - BANDS[2]), 0.04 + 0.1 * random.uniform()];
    const air = mixColors(sky[2], sky[3], lift);
    const lit = mixColors(air, sky[0], 0.4);
    backdrop.add(
      [angle - half, height, air],
      [angle + 0.2 * half, height - 0.025 * half, lit],
      [angle + half, height, air],
      [angle - 0.2 * half, height + 0.06 * half, air],
    );
  }
}

/** Whole numbers of waves, so that the ridge closes. */
function addRidge(backdrop: Backdrop, haze: number, color: number, size: number, random: Random) {
  const waves = [7, 17, 41, 89].map((count) => [count, TURN * random.uniform()]);
  const peak = (angle: number): Corner => {
    const share = waves.reduce(
      (sum, [count, phase], i) =>
        sum + (1 - Math.abs(Math.sin((count * angle) / 2 + phase))) / 2 ** i,
      0.2,
    );
    return [angle, size * share, color];
  };
  const step = TURN / 240;
  for (let i = 0; i < 240; i++) {
    const [from, to] = [i * step, (i + 1) * step];
    backdrop.add([from, 0, haze], [to, 0, haze], peak(to), peak(from));
  }
}

function addForest(backdrop: Backdrop, { style, haze }: Theme, random: Random): void {
  for (const depth of [0.4, 0.85]) {
    const color = mixColors(haze, COLORS[style].wood, depth);
    for (let tree = 0; tree < 900; tree++) {
      const angle = TURN * random.uniform();
      const stand = 1 + 0.35 * Math.sin(11 * angle + 9 * depth);
      const height = (0.05 - 0.022 * depth) * stand * (0.6 + 0.4 * random.uniform());
      const half = 0.24 * height;
      backdrop.add([angle - half, 0, haze], [angle + half, 0, haze], [angle, height, color]);
    }
  }
}

/** Towers with lit floors, or works with chimneys. */
function addTown(backdrop: Backdrop, { style, haze, background, accent }: Theme, random: Random) {
  const isWorks = style === "steampunk";
  for (let building = 0; building < 340; building++) {
    const angle = TURN * random.uniform();
    const density = Math.max(0.15, Math.sin(7 * angle + 1));
    const height = 0.008 + (isWorks ? 0.025 : 0.06) * density * random.uniform() ** 1.5;
    const width = (isWorks ? 0.012 : 0.006) + 0.008 * random.uniform();
    const color = mixColors(haze, background, 0.15 + 0.001 * building);
    const [middle, end] = [angle + width / 2, angle + width];
    backdrop.panel(angle, end, 0, height, haze, color);
    if (isWorks)
      backdrop.add(
        [angle, height, color],
        [end, height, color],
        [middle, height + 0.3 * width, color],
      );
    if (building % 4 === 0) {
      const half = isWorks ? 0.0012 : 0.0004;
      backdrop.panel(
        middle - half,
        middle + half,
        height,
        1.3 * height + (isWorks ? 0.02 : 0.004),
        color,
      );
    }
    for (let floor = height - 0.004; floor > 0.01; floor -= 0.005) {
      const lamp = mixColors(color, accent, 0.7 * random.uniform() ** 2);
      backdrop.panel(
        angle + 0.2 * width,
        end - 0.5 * width * random.uniform() - 0.1 * width,
        floor,
        floor + 0.0011,
        lamp,
      );
    }
  }
}

/** It keeps its distance from the camera, so nothing can reach it, and it is never taken for a collider. */
export class Sky {
  readonly root: Mesh;
  /** For `Content.fade`. */
  readonly fade: FadeArea;

  /** The horizon is at least `nearest` metres away, so that the haze hides nothing that matters. */
  constructor(
    theme: Theme,
    private readonly materials: Materials,
    private readonly up: "y" | "z",
    private readonly nearest: number,
    skyline: Skyline = "town",
  ) {
    const [backdrop, random, { haze }] = [new Backdrop(), new Random(4), theme];
    addAir(backdrop, theme, random);
    addRidge(backdrop, haze, mixColors(haze, COLORS[theme.style].sky[2], 0.6), 0.046, random);
    addRidge(backdrop, haze, mixColors(haze, COLORS[theme.style].sky[3], 0.4), 0.028, random);
    (skyline === "town" ? addTown : addForest)(backdrop, theme, random);
    const geometry = backdrop.toGeometry();
    this.root = new Mesh(up === "z" ? geometry.rotateX(Math.PI / 2) : geometry, materials.backdrop);
    // After all that is solid: it covers only what lies beyond it.
    Object.assign(this.root, { renderOrder: 0.5, frustumCulled: false });
    this.fade = {
      x: 0,
      y: 0,
      halfWidth: nearest,
      halfHeight: nearest,
      isLevel: up === "y",
      isHaze: true,
    };
  }

  /** `level` is the height of the ground. */
  update({ shot: { target, distance } }: Drawing, level = 0): void {
    const { up, root } = this;
    const radius = Math.max(this.nearest, REACH * distance + Math.abs(target[up] - level));
    root.position.copy(target)[up] = level;
    root.scale.setScalar(radius);
    this.materials.fadeAround(target.x, up === "y" ? target.z : target.y, radius);
  }
}
