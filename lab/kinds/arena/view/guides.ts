import type { ArenaInspection, ArenaScene } from "worldfork/arena";
import type { Drawing } from "../../../render/content.js";
import { Controls } from "../../../render/models/model.js";
import { SIGNALS } from "../../../render/theme.js";
import { readCommands, shareOf, vehicleInFocus } from "./commands.js";
import type { Figure } from "./figures.js";

/** The length of a full command's arrow, in pixels. */
const ARROW_PIXELS = 56;
const ARC_STEPS = 10;

/** Arrows and a readout for one vehicle's commands, as shares of their limits. */
export class Guides {
  private readonly controls = new Controls();
  private readonly percents: Int8Array;
  private vehicle = -1;
  private text = "";

  constructor(
    private readonly scene: ArenaScene,
    private readonly figures: readonly Figure[],
  ) {
    this.percents = new Int8Array(scene.channels.length);
  }

  update(world: ArenaInspection, action: ArrayLike<number>, drawing: Drawing): void {
    const { controls } = this;
    const { spec } = this.scene;
    const { lines, pixelsPerMetre } = drawing;
    const index = vehicleInFocus(spec, drawing.selected);
    const vehicle = spec.vehicles[index];
    if (!vehicle || !drawing.layers.guides) return;
    const { firstChannel, height: z } = this.figures[vehicle.body];
    const { x, y, angle } = world.bodies[vehicle.body];
    const gap = 1.6 * spec.bodies[vehicle.body].radius;
    const full = ARROW_PIXELS / pixelsPerMetre;
    readCommands(vehicle, action, firstChannel, controls);
    lines.pen(SIGNALS.middling, 2.5);
    this.push(drawing, x, y, z, angle, gap, full * controls.drive);
    this.push(drawing, x, y, z, angle + Math.PI / 2, gap, full * controls.slide);
    if (vehicle.actuator.kind === "thrusters") {
      for (let i = 0; i < vehicle.channels.length; i++) {
        const { position, direction } = vehicle.actuator.thrusters[i];
        const atX = x + position[0] * Math.cos(angle) - position[1] * Math.sin(angle);
        const atY = y + position[0] * Math.sin(angle) + position[1] * Math.cos(angle);
        const length = full * shareOf(vehicle.channels[i], action[firstChannel + i]);
        this.push(drawing, atX, atY, z, angle + Math.atan2(direction[1], direction[0]), 0, length);
      }
    }
    const reach = gap + 0.3 * full;
    const step = (1.5 * controls.turn) / ARC_STEPS;
    for (let i = 0; i < ARC_STEPS && Math.abs(controls.turn) > 0.02; i++) {
      const from = angle + i * step;
      const atX = x + reach * Math.cos(from);
      const atY = y + reach * Math.sin(from);
      if (i === ARC_STEPS - 1)
        this.push(drawing, atX, atY, z, from + Math.PI / 2, 0, 0.22 * full * Math.sign(step));
      else
        lines.segment(
          atX,
          atY,
          z,
          x + reach * Math.cos(from + step),
          y + reach * Math.sin(from + step),
          z,
        );
    }
    lines.pen(SIGNALS.bad, 2.5);
    this.push(drawing, x, y, z, angle, gap, -full * controls.brake);
    if (this.changed(index, action)) this.write(index);
    drawing.signs.add(x, y, z, gap + full, this.text);
  }

  /** An arrow along `angle` that starts `gap` from x, y; backwards if `length` is negative. */
  private push(
    drawing: Drawing,
    x: number,
    y: number,
    z: number,
    angle: number,
    gap: number,
    length: number,
  ): void {
    const cos = Math.cos(angle);
    const sin = Math.sin(angle);
    const start = gap * Math.sign(length);
    drawing.lines.arrow(
      x + start * cos,
      y + start * sin,
      z,
      length * cos,
      length * sin,
      0,
      10 / drawing.pixelsPerMetre,
    );
  }

  private changed(index: number, action: ArrayLike<number>): boolean {
    const { firstChannel, channelCount } = this.scene.agents[index];
    let changed = index !== this.vehicle;
    for (let i = firstChannel; i < firstChannel + channelCount; i++) {
      const percent = Math.round(100 * shareOf(this.scene.channels[i], action[i]));
      changed ||= percent !== this.percents[i];
      this.percents[i] = percent;
    }
    return changed;
  }

  private write(index: number): void {
    const { body, channels } = this.scene.spec.vehicles[index];
    const { firstChannel } = this.scene.agents[index];
    const lines = channels.map(({ name }, i) => `${name} ${this.percents[firstChannel + i]}%`);
    this.vehicle = index;
    this.text = [this.scene.looks.bodies[body].label, ...lines].join("\n");
  }
}
