import { MathUtils, Matrix4, Sphere } from "three";
import type { ArenaInspection, ArenaScene, Pose } from "worldfork/arena";
import type { Drawing } from "../../../render/content.js";
import type { Instances } from "../../../render/models/instances.js";
import { Controls } from "../../../render/models/model.js";
import { thruster } from "../models/parts.js";
import { readCommands, shareOf, type VehicleSpec } from "./commands.js";
import { createFigures, type Figure } from "./figures.js";
import type { SceneModels } from "./scene-models.js";

const { clamp } = MathUtils;

/** More bodies of one model than this are a crowd. */
const CROWD = 16;
/** The least pixels to a model's unit at which it is drawn in detail: alone, and in a crowd. */
const DETAIL_PIXELS = 7;
const CROWD_DETAIL_PIXELS = 28;

/** A vehicle that is smaller on the screen than this gets a halo of this radius, to be found by. */
const BEACON_PIXELS = 15;

/** Vehicles, rocks, hooks and loose bodies. */
export class Bodies {
  readonly figures: readonly Figure[];
  private readonly jets: Instances;
  private readonly controls = new Controls();
  private readonly chassis = new Matrix4();
  private readonly step = new Matrix4();
  private readonly bounds = new Sphere();

  /** Unless `detailed` is given, a body's size on the screen decides. */
  constructor(
    private readonly scene: ArenaScene,
    models: SceneModels,
    private readonly detailed?: boolean,
  ) {
    const { spec } = scene;
    this.figures = createFigures(scene, models);
    const jets = spec.vehicles.flatMap(({ actuator }) =>
      actuator.kind === "thrusters" ? actuator.thrusters : [],
    );
    this.jets = models.add(thruster, jets.length);
  }

  update(world: ArenaInspection, action: ArrayLike<number>, drawing: Drawing): void {
    const { controls, chassis, bounds } = this;
    const { marks } = drawing;
    for (let body = 0; body < this.figures.length; body++) {
      const figure = this.figures[body];
      const { design, scale, vehicle, matrix } = figure;
      const pose = world.bodies[body];
      bounds.center.set(pose.x, pose.y, 0);
      bounds.radius = 5 * scale;
      figure.visible = world.status[body] !== "gone" && drawing.frustum.intersectsSphere(bounds);
      if (!figure.visible) continue;
      chassis.makeRotationZ(pose.angle).multiply(this.step.makeScale(scale, scale, scale));
      matrix.copy(chassis.setPosition(pose.x, pose.y, figure.lift));
      // Each body has its own phase, or a crowd would flicker as one.
      controls.time = drawing.animations ? drawing.time + 0.37 * body : 0;
      controls.smokes = drawing.animations && design.count <= CROWD;
      if (vehicle) this.drive(figure, vehicle, pose, action, drawing);
      if (vehicle && design.count <= CROWD) this.markIfSmall(figure, drawing);
      const needed = design.count > CROWD ? CROWD_DETAIL_PIXELS : DETAIL_PIXELS;
      const detailed = this.detailed ?? scale * drawing.pixelsPerMetre >= needed;
      const instances = detailed ? design.detailed : design.simple;
      if (!this.scene.spec.flight) marks.blot(pose.x, pose.y, 0.065, 1.5 * scale, 0, 0.5);
      instances.add(matrix, controls, marks, figure.paint, chassis);
    }
  }

  private markIfSmall({ scale, color, height }: Figure, { marks, pixelsPerMetre }: Drawing): void {
    const radius = BEACON_PIXELS / pixelsPerMetre;
    const strength = clamp(2.6 - (3.6 * scale) / radius, 0, 1);
    const { x, y } = this.bounds.center;
    if (strength > 0) marks.glow(x, y, height, 2.2 * radius, color, 0.55 * strength);
  }

  /** Sets `controls` for a vehicle, and leans it on its springs or into its turn. */
  private drive(
    { model, matrix, scale, firstChannel }: Figure,
    vehicle: VehicleSpec,
    pose: Pose,
    action: ArrayLike<number>,
    drawing: Drawing,
  ): void {
    const { controls, step } = this;
    const speed = pose.vx * Math.cos(pose.angle) + pose.vy * Math.sin(pose.angle);
    controls.speed = speed / scale;
    readCommands(vehicle, action, firstChannel, controls);
    if (vehicle.actuator.kind === "thrusters")
      this.fireThrusters(vehicle, firstChannel, scale, action, drawing);
    if (!drawing.animations) return;
    if (model.hovers) {
      const bank = clamp(-0.14 * pose.omega, -0.6, 0.6) + 0.07 * Math.sin(1.7 * controls.time);
      matrix.multiply(step.makeRotationX(bank));
    } else {
      const lean = clamp(0.006 * speed * pose.omega, -0.09, 0.09);
      const dive = 0.04 * controls.brake * clamp(speed, -1, 1) - 0.025 * controls.drive;
      matrix.multiply(step.makeRotationX(lean)).multiply(step.makeRotationY(dive));
      matrix.elements[14] += 0.006 * scale * Math.sin(19 * controls.time);
    }
  }

  private fireThrusters(
    { actuator, channels }: VehicleSpec,
    first: number,
    scale: number,
    action: ArrayLike<number>,
    { marks }: Drawing,
  ): void {
    if (actuator.kind !== "thrusters") return;
    const { controls, step } = this;
    for (let i = 0; i < channels.length; i++) {
      const { position, direction } = actuator.thrusters[i];
      controls.drive = shareOf(channels[i], action[first + i]);
      step.makeRotationZ(Math.atan2(direction[1], direction[0]));
      step.setPosition(position[0] / scale, position[1] / scale, 0);
      this.jets.add(step.premultiply(this.chassis), controls, marks);
    }
    controls.drive = 0;
  }
}
