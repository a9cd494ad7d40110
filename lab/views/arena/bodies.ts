import { Color, MathUtils, Matrix4, Sphere } from "three";
import type { ArenaInspection, ArenaScene } from "worldfork";
import type { Fleet } from "../models/fleet.js";
import { Controls, type Model } from "../models/model.js";
import type { ModelBuilder } from "../models/modeller.js";
import { thruster } from "../models/parts.js";
import { block, hook, rock } from "../models/props/cargo.js";
import type { Drawing } from "../stage/content.js";
import { parseColor } from "../stage/theme.js";
import { readCommands, shareOf, type VehicleSpec } from "./commands.js";
import type { Depot } from "./depot.js";
import { modelFor } from "./registry.js";

const { clamp } = MathUtils;

/** The radius that vehicles are modelled for. */
const MODEL_RADIUS = 0.8;
/** More bodies of one model than this are a crowd. */
const CROWD = 16;
/** The least pixels to a model's unit at which it is drawn in detail: alone, and in a crowd. */
const DETAIL_PIXELS = 7;
const CROWD_DETAIL_PIXELS = 28;

/** A vehicle that is smaller on the screen than this gets a halo of this radius, to be found by. */
const BEACON_PIXELS = 15;

interface Design {
  readonly detailed: Fleet;
  readonly simple: Fleet;
  readonly count: number;
}

/** One body as it is drawn. */
export interface Figure {
  readonly design: Design;
  readonly model: Model;
  readonly scale: number;
  readonly paint: Color;
  /** The paint as 0xRRGGBB. */
  readonly color: number;
  /** The z of the model's origin, and of the body's middle. */
  readonly lift: number;
  readonly height: number;
  readonly vehicle: VehicleSpec | undefined;
  readonly firstChannel: number;
  /** From the model to the world, as of the last picture; and whether it was in that picture. */
  readonly matrix: Matrix4;
  visible: boolean;
}

/** Bodies with the same key share a design. */
function describe(scene: ArenaScene, body: number): { key: string; builder: ModelBuilder } {
  const { role, visual } = scene.looks.bodies[body];
  const { vertices, radius } = scene.spec.bodies[body];
  if (role === "hook") return { key: role, builder: hook };
  if (role === "vehicle") {
    const parts = visual.parts.map((part) => ({
      ...part,
      color: part.color !== visual.color && part.color,
    }));
    return { key: JSON.stringify([visual.model, parts]), builder: modelFor(scene, visual) };
  }
  const outline =
    vertices.length > 0 ? vertices.map(([x, y]) => [x / radius, y / radius] as const) : undefined;
  const key = role + outline?.flat().map((value) => value.toFixed(2));
  return { key, builder: (m) => (role === "rock" ? rock : block)(m, outline) };
}

/** Vehicles, rocks, hooks and loose bodies. */
export class Bodies {
  readonly figures: readonly Figure[];
  private readonly jets: Fleet;
  private readonly controls = new Controls();
  private readonly chassis = new Matrix4();
  private readonly step = new Matrix4();
  private readonly bounds = new Sphere();

  /** Unless `detailed` is given, a body's size on the screen decides. */
  constructor(
    private readonly scene: ArenaScene,
    depot: Depot,
    private readonly detailed?: boolean,
  ) {
    const { spec, looks, agents } = scene;
    const described = spec.bodies.map((_, body) => describe(scene, body));
    const designs = new Map<string, Design>();
    const vehicles = new Map(spec.vehicles.map(({ body }, i) => [body, i]));
    this.figures = described.map(({ key, builder }, body) => {
      let design = designs.get(key);
      if (!design) {
        const count = described.filter((other) => other.key === key).length;
        design = {
          count,
          detailed: depot.fleet(builder, count),
          simple: depot.fleet(builder, count, false),
        };
        designs.set(key, design);
      }
      const { model } = design.detailed;
      const { visual } = looks.bodies[body];
      const index = vehicles.get(body) ?? -1;
      const { radius } = spec.bodies[body];
      const scale = index < 0 ? radius : (visual.scale * radius) / MODEL_RADIUS;
      const height = spec.flight ? 0 : Math.max(0.4, (model.hovers ? 0.65 : 0.35) * scale);
      const lift = model.hovers ? height : spec.flight ? -0.35 * scale : 0;
      const paint = new Color(visual.color ? parseColor(visual.color) : model.paint);
      const firstChannel = agents[index]?.firstChannel ?? 0;
      const vehicle = spec.vehicles[index];
      return {
        design,
        model,
        scale,
        paint,
        color: paint.getHex(),
        lift,
        height,
        vehicle,
        firstChannel,
        matrix: new Matrix4(),
        visible: false,
      };
    });
    const jets = spec.vehicles.flatMap(({ actuator }) =>
      actuator.kind === "thrusters" ? actuator.thrusters : [],
    );
    this.jets = depot.fleet(thruster, jets.length);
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
      const fleet = detailed ? design.detailed : design.simple;
      if (!this.scene.spec.flight) marks.blot(pose.x, pose.y, 0.065, 1.5 * scale, 0, 0.5);
      fleet.add(matrix, controls, marks, figure.paint, chassis);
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
    pose: ArenaInspection["bodies"][number],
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
