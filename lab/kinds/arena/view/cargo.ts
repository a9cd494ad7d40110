import { Matrix4, Vector3 } from "three";
import type { ArenaInspection, ArenaScene, ArenaSpec } from "worldfork/arena";
import type { Drawing } from "../../../render/content.js";
import type { Triple } from "../../../render/framing.js";
import type { Instances } from "../../../render/models/instances.js";
import { Controls } from "../../../render/models/model.js";
import { SIGNALS } from "../../../render/theme.js";
import { EVERY_AGENT } from "../../../render/view.js";
import { dropColor, nugget } from "../models/props/cargo.js";
import { REFINERY_INLET } from "../models/props/stations.js";
import { vehicleInFocus } from "./commands.js";
import type { Figure } from "./figures.js";
import { overlayHeight, zoneMatrix } from "./places.js";
import type { SceneModels } from "./scene-models.js";

/** Where the pieces of a full load lie, from the floor of the hold. */
const PILE: readonly Triple[] = [
  [-0.15, -0.15, 0.14],
  [0.15, 0.15, 0.14],
  [0.15, -0.15, 0.16],
  [-0.15, 0.15, 0.16],
  [0, 0, 0.24],
  [-0.19, 0, 0.3],
  [0.17, 0.03, 0.31],
  [0, -0.17, 0.32],
  [-0.02, 0.17, 0.33],
  [0, 0, 0.43],
];
const PIECE_SIZE = 0.16;
const STREAM_PIECES = 2;
const LOADING_SECONDS = 0.45;
/** A longer step between pictures is a jump, and shows no loading. */
const MAX_STEP_SECONDS = 1;
const MAX_METER_SEGMENTS = 20;
const ON_TOP: Triple = [0, 0, 0.6];

type Activity = "" | "Loading" | "Full" | "Unloading";

/** What was last seen of one tank. */
class Tank {
  picked = 0;
  gain = 0;
  gainedAt = Number.NEGATIVE_INFINITY;
  private readonly written = { held: -1, picked: 0, activity: "", text: "" };

  /** Written anew only when a figure has changed. */
  sign(held: number, capacity: number, activity: Activity): string {
    const { written, picked } = this;
    if (held !== written.held || picked !== written.picked || activity !== written.activity) {
      const doing = activity === "Loading" ? `Loading +${this.gain}` : activity;
      const text = `${held}/${capacity}${doing && ` · ${doing}`}\n${picked} picked · ${picked - held} delivered`;
      Object.assign(written, { held, picked, activity, text });
    }
    return written.text;
  }
}

/** Each vehicle's load: a pile, a meter and a sign, and pieces on their way in or out. */
export class Cargo {
  private readonly spec: ArenaSpec;
  private readonly capacity: number;
  private readonly color: number;
  private readonly pieces: Instances;
  private readonly tanks: Tank[];
  private readonly inlets: Vector3[];
  private seenAt = 0;
  private readonly controls = new Controls();
  private readonly matrix = new Matrix4();
  private readonly step = new Matrix4();
  private readonly from = new Vector3();
  private readonly to = new Vector3();

  constructor(
    { spec }: ArenaScene,
    private readonly figures: readonly Figure[],
    models: SceneModels,
  ) {
    this.spec = spec;
    this.capacity = spec.tanks?.capacity ?? 0;
    this.color = dropColor(models.theme);
    this.tanks = spec.tanks ? spec.vehicles.map(() => new Tank()) : [];
    this.pieces = models.add(nugget, this.tanks.length * (PILE.length + STREAM_PIECES));
    this.inlets = spec.refineries.map((zone) =>
      new Vector3(...REFINERY_INLET).applyMatrix4(zoneMatrix(spec, zone)),
    );
  }

  update(world: ArenaInspection, drawing: Drawing): void {
    // Transfers keep to the world's own time, so a pause holds them still.
    const now = world.frame * this.spec.dt;
    const jumped = drawing.cut || now < this.seenAt || now - this.seenAt > MAX_STEP_SECONDS;
    this.seenAt = now;
    const first = vehicleInFocus(this.spec, drawing.selected);
    for (let k = 0; k < this.tanks.length; k++) {
      const i = (first + k) % this.tanks.length;
      const tank = this.tanks[i];
      const { body, load, delivered } = world.vehicles[i];
      const picked = Math.round(load + delivered);
      if (jumped) tank.gainedAt = Number.NEGATIVE_INFINITY;
      else if (picked > tank.picked) {
        tank.gain = picked - tank.picked;
        tank.gainedAt = now;
      }
      tank.picked = picked;
      if (this.figures[body].visible) this.draw(world, i, drawing);
    }
  }

  private draw(world: ArenaInspection, index: number, drawing: Drawing): void {
    const { capacity, from, to, spec } = this;
    const { marks, animations } = drawing;
    const tank = this.tanks[index];
    const { body, load, returning } = world.vehicles[index];
    const { model, matrix, scale, height } = this.figures[body];
    const { x, y } = world.bodies[body];
    const hold = model.hold ?? ON_TOP;
    const arrived = (this.seenAt - tank.gainedAt) / LOADING_SECONDS;
    const inlet = returning ? this.inletAt(x, y) : undefined;

    const settled = animations && arrived < 1 ? load - tank.gain : load;
    const count = Math.min(PILE.length, Math.ceil((PILE.length * load) / capacity - 1e-3));
    for (let i = 0; i < count; i++) {
      to.fromArray(hold).add(from.fromArray(PILE[i])).applyMatrix4(matrix);
      from.fromArray(model.intake ?? ON_TOP).applyMatrix4(matrix);
      const travelling = i >= (PILE.length * settled) / capacity;
      this.throwPiece(travelling ? arrived : 1, scale, i + world.bodies[body].angle, drawing);
    }
    for (let i = 0; inlet && animations && i < STREAM_PIECES; i++) {
      from.fromArray(hold).applyMatrix4(matrix);
      to.copy(inlet);
      this.throwPiece((1.4 * this.seenAt + i / STREAM_PIECES) % 1, 1.4 * scale, i, drawing);
    }

    const radius = 1.5 * spec.bodies[body].radius;
    const segments = capacity > 1 && capacity <= MAX_METER_SEGMENTS ? capacity : 0;
    const z = overlayHeight(spec);
    marks
      .disc(x, y, z, radius, SIGNALS.chosen, 0.13)
      .ring(0.1 * radius)
      .dashed(segments);
    marks.disc(x, y, z, radius, returning ? SIGNALS.middling : this.color, 0.9);
    marks
      .ring(0.1 * radius)
      .dashed(segments)
      .arc(load / capacity);
    if (!drawing.layers.cargoSigns || drawing.signs.full) return;
    const isThinned = drawing.layers[EVERY_AGENT.id] === false;
    if (isThinned && index !== vehicleInFocus(spec, drawing.selected)) return;
    const activity = inlet ? "Unloading" : returning ? "Full" : arrived < 2 ? "Loading" : "";
    drawing.signs.add(x, y, height, radius, tank.sign(Math.ceil(load - 1e-3), capacity, activity));
  }

  private inletAt(x: number, y: number): Vector3 | undefined {
    for (let i = 0; i < this.inlets.length; i++) {
      const { position, radius } = this.spec.refineries[i];
      if ((x - position[0]) ** 2 + (y - position[1]) ** 2 <= radius ** 2) return this.inlets[i];
    }
    return undefined;
  }

  /** Draws a piece that has come `share` of the way along an arc from `from` to `to`. */
  private throwPiece(share: number, scale: number, turn: number, { marks }: Drawing): void {
    const { from, to, matrix, step } = this;
    const rise = (1.5 * scale + from.distanceTo(to)) * share * (1 - share);
    const size = PIECE_SIZE * scale;
    from.lerp(to, share).z += rise;
    matrix
      .makeRotationZ(turn)
      .multiply(step.makeScale(size, size, size))
      .setPosition(from);
    this.pieces.add(matrix, this.controls, marks);
    if (share < 1) marks.glow(from.x, from.y, from.z, 4 * size, this.color, 0.6);
  }
}
