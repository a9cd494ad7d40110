import { Color, type Matrix4 } from "three";
import type { ArenaInspection, ArenaSpec } from "worldfork/arena";
import type { Drawing } from "../../../render/content.js";
import type { Instances } from "../../../render/models/instances.js";
import { Controls } from "../../../render/models/model.js";
import { mixColors, SIGNALS } from "../../../render/theme.js";
import { gate } from "../models/props/stations.js";
import { vehicleInFocus } from "./commands.js";
import { overlayHeight, zoneMatrix } from "./places.js";
import type { SceneModels } from "./scene-models.js";

const FLASH_SECONDS = 0.6;

/** Checkpoints: the next one is amber, and one that has just been crossed flashes green. */
export class Gates {
  private readonly instances: Instances;
  private readonly matrices: Matrix4[];
  private readonly idle: number;
  /** Per vehicle: gates passed as of the last picture. Per gate: when it was last crossed. */
  private readonly passed: Int32Array;
  private readonly crossedAt: Float64Array;
  private readonly signs: string[];
  private readonly controls = new Controls();
  private readonly paint = new Color();

  /** Unless `modelled`, the environment shows the gates, and only their flashes are drawn here. */
  constructor(
    private readonly spec: ArenaSpec,
    models: SceneModels,
    private readonly modelled: boolean,
  ) {
    const { gates, vehicles } = spec;
    this.instances = models.add(gate, modelled ? gates.length : 0, gates.length <= 64);
    this.matrices = gates.map((zone) => zoneMatrix(spec, zone));
    this.idle = mixColors(models.theme.accent, models.theme.ground, 0.6);
    this.passed = new Int32Array(vehicles.length);
    this.crossedAt = new Float64Array(gates.length);
    this.signs = vehicles.map((_, crossed) => `${crossed}/${vehicles.length} crossed`);
  }

  update(world: ArenaInspection, drawing: Drawing): void {
    const { spec, paint } = this;
    const { marks, time } = drawing;
    if (spec.gates.length === 0) return;
    this.noteCrossings(world, drawing);
    // A formation shares one gate: that of its hindmost vehicle.
    let stage = this.passed[vehicleInFocus(spec, drawing.selected)] ?? 0;
    let crossed = 0;
    if (spec.task === "tandem") {
      for (let i = 0; i < this.passed.length; i++) stage = Math.min(stage, this.passed[i]);
      for (let i = 0; i < this.passed.length; i++) if (this.passed[i] > stage) crossed++;
    }
    const z = overlayHeight(spec);
    for (let i = 0; i < spec.gates.length; i++) {
      const { position, radius } = spec.gates[i];
      const x = position[0];
      const y = position[1];
      const active = i === stage % spec.gates.length;
      const age = (time - this.crossedAt[i]) / FLASH_SECONDS;
      const flash = age >= 0 && age < 1 ? 1 - age : 0;
      if (flash > 0) {
        marks.pool(x, y, z, 1.5 * radius, SIGNALS.good, 0.45 * flash);
        marks
          .disc(x, y, z, radius * (1.25 - 0.25 * flash), SIGNALS.good, flash)
          .ring(0.06 * radius);
      }
      if (!this.modelled) continue;
      const color = mixColors(active ? SIGNALS.middling : this.idle, SIGNALS.good, flash);
      this.instances.add(this.matrices[i], this.controls, marks, paint.setHex(color));
      marks.disc(x, y, z, radius, color, active ? 1 : 0.7).ring((active ? 0.05 : 0.02) * radius);
      if (!active) continue;
      marks.pool(x, y, z, 1.6 * radius, color, 0.16);
      if (spec.task === "tandem" && drawing.layers.checkpointSigns && this.signs.length > 0) {
        drawing.signs.add(x, y, z, 1.1 * radius, this.signs[crossed]);
      }
    }
  }

  private noteCrossings({ vehicles }: ArenaInspection, { cut, animations, time }: Drawing): void {
    const quiet = cut || !animations;
    if (quiet) this.crossedAt.fill(Number.NEGATIVE_INFINITY);
    for (let i = 0; i < vehicles.length; i++) {
      const { gates } = vehicles[i];
      if (!quiet && gates > this.passed[i])
        this.crossedAt[(gates - 1) % this.crossedAt.length] = time;
      this.passed[i] = gates;
    }
  }
}
