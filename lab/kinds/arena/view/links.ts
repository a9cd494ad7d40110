import { Matrix4, Vector3 } from "three";
import type { ArenaInspection, ArenaSpec } from "worldfork/arena";
import type { Drawing } from "../../../render/content.js";
import type { Instances } from "../../../render/models/instances.js";
import { Controls } from "../../../render/models/model.js";
import { alarmColor } from "../../../render/theme.js";
import type { LegendEntry } from "../../../render/view.js";
import { link } from "../models/props/cargo.js";
import type { Figure } from "./figures.js";
import type { SceneModels } from "./scene-models.js";

const LINK_LENGTH = 0.55;
const MAX_LINKS = 24;

/** Where tether `index` starts: a cable at its vehicle's tail, any other at its body's centre. */
export function anchorOf(spec: ArenaSpec, world: ArenaInspection, index: number, out: Vector3) {
  const { a, cable } = spec.tethers[index];
  const { x, y, angle } = world.bodies[a];
  const tail = cable ? spec.bodies[a].radius : 0;
  return out.set(x - tail * Math.cos(angle), y - tail * Math.sin(angle), 0);
}

export function isTied({ tethers, status }: ArenaInspection, index: number): boolean {
  const { a, b } = tethers[index];
  return b >= 0 && status[a] !== "gone" && status[b] !== "gone";
}

/** Tethers, and a dashed line for each pair of a formation. */
export class Links {
  private readonly instances: Instances;
  private readonly accent: number;
  private readonly pairs: { a: number; b: number; distance: number }[] = [];
  private readonly controls = new Controls();
  private readonly matrix = new Matrix4();
  private readonly start = new Vector3();
  private readonly end = new Vector3();
  private readonly from = new Vector3();
  private readonly along = new Vector3();
  private readonly across = new Vector3();
  private readonly upright = new Vector3(0, 0, LINK_LENGTH);

  constructor(
    private readonly spec: ArenaSpec,
    private readonly figures: readonly Figure[],
    models: SceneModels,
  ) {
    this.instances = models.add(link, MAX_LINKS * spec.tethers.length, spec.tethers.length <= 8);
    this.accent = models.theme.accent;
    if (spec.task !== "tandem") return;
    const written = new Map(
      spec.formationPairs.map(({ a, b, distance }) => [`${a} ${b}`, distance]),
    );
    for (const [i, { body: a }] of spec.vehicles.entries()) {
      for (const { body: b } of spec.vehicles.slice(i + 1)) {
        this.pairs.push({ a, b, distance: written.get(`${a} ${b}`) ?? spec.formationDistance });
      }
    }
  }

  legend(): LegendEntry[] {
    return this.pairs.length > 0 ? [["links", "Pair quality", ...[1, 0.5, 0].map(alarmColor)]] : [];
  }

  update(world: ArenaInspection, drawing: Drawing): void {
    if (!drawing.layers.links) return;
    for (let i = 0; i < world.tethers.length; i++) {
      if (isTied(world, i)) this.drawTether(world, i, drawing);
    }
    if (drawing.layers.clean) return;
    const opacity = Math.min(0.95, 6 / Math.sqrt(this.pairs.length));
    for (let i = 0; i < this.pairs.length; i++) {
      const { a, b, distance } = this.pairs[i];
      const from = world.bodies[a];
      const to = world.bodies[b];
      const actual = Math.sqrt((to.x - from.x) ** 2 + (to.y - from.y) ** 2);
      const quality = distance / (distance + Math.abs(distance - actual));
      drawing.lines.pen(alarmColor(1 - quality), 2, opacity, 9);
      drawing.lines.segment(
        from.x,
        from.y,
        this.figures[a].height,
        to.x,
        to.y,
        this.figures[b].height,
      );
    }
  }

  private drawTether(world: ArenaInspection, index: number, { marks, lines }: Drawing): void {
    const { start, end, from, along, across } = this;
    const { a, b, restLength } = world.tethers[index];
    const { cable, hangsFrom } = this.spec.tethers[index];
    anchorOf(this.spec, world, index, start).z = this.figures[a].height;
    end.set(world.bodies[b].x, world.bodies[b].y, this.figures[b].height);
    if (hangsFrom >= 0) {
      // A hook holds its rock at a distance, by a beam.
      lines.pen(this.accent, 1.5, 0.8, 5).segment(start.x, start.y, start.z, end.x, end.y, end.z);
      return;
    }
    const span = start.distanceTo(end);
    // A parabola of sag s over a span d is about d + 8s²/3d long.
    const sag = cable ? Math.sqrt((3 * span * Math.max(0, restLength - span)) / 8) : 0;
    const count = Math.min(MAX_LINKS, Math.ceil(Math.max(span, restLength) / LINK_LENGTH));
    const side = (end.x < start.x ? -4 : 4) * (sag / (span || 1));
    from.copy(start);
    for (let i = 1; i <= count; i++) {
      const bow = side * (i / count) * (1 - i / count);
      along.lerpVectors(start, end, i / count).sub(from);
      along.x += bow * (end.y - start.y);
      along.y -= bow * (end.x - start.x);
      across.set(-along.y, along.x, 0).setLength(LINK_LENGTH);
      this.matrix.makeBasis(along, across, this.upright).setPosition(from);
      this.instances.add(this.matrix, this.controls, marks);
      from.add(along);
    }
  }
}
