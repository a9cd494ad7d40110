import * as z from "zod";
import { numberField } from "../../../core/fields.js";
import { isRecord } from "../../../core/validate.js";
import { checkPose, describe, directionField, documented, fault, vectorField } from "../fields.js";
import { inputChecker } from "../input.js";
import type { Wrench } from "../rapier/joint-impulses.js";
import { normalize, type Pose, scale, subtract, unitQuat, ZERO } from "../vector.js";
import { Collection } from "../world/collection.js";
import type { WorldEvent } from "../world/events.js";
import type { Body } from "../world/handles.js";
import { masksOf } from "../world/layers.js";
import { clone } from "../world/plain.js";
import type { Table } from "../world/table.js";
import type { World } from "../world/world.js";
import { applyImpact, type VehicleEntry } from "./crash.js";
import { selectGear } from "./driver.js";
import { driveStep } from "./dynamics.js";
import {
  type Controls,
  inertiaOf,
  noWear,
  startingState,
  type Vehicle,
  type VehicleSpec,
  type VehicleState,
} from "./model.js";
import {
  type Design,
  tuningSchema,
  type VehicleDescription,
  type VehicleInput,
  type VehicleTuning,
  vehicleInputSchema,
  vehicleSchema,
} from "./schema.js";
import { forwardSpeed, type Telemetry, telemetryOf } from "./telemetry.js";

const VEHICLE = documented("The vehicle", "spatial-features.md#vehicles", "INVALID_VEHICLE");
const INPUT = documented("The input", "spatial-features.md#vehicles");
const BLOW = documented("The crash", "spatial-features.md#vehicles");
const checkInput = inputChecker(vehicleInputSchema, INPUT);

export const blowSchema = z.object({
  point: vectorField({ title: "Point", description: "In the world.", unit: "m" }),
  speed: numberField(0, 1000, {
    title: "Speed",
    description: "The change of speed in a crash that does as much damage.",
    unit: "m/s",
  }),
  direction: directionField({
    title: "Direction",
    description: "If omitted: towards the middle of the chassis.",
  }).optional(),
});

export type VehicleBlow = z.input<typeof blowSchema>;

function checkBalance({ front, rear, center_of_mass: [, , z] }: Design): void {
  if (rear.offset < z && z < front.offset) return;
  const message = `its Z is ${z}; expected it between the rear axle at ${rear.offset} and the front axle at ${front.offset}`;
  throw fault(VEHICLE, ["center_of_mass"], message);
}

/** Cars on four ray-cast wheels: `world.vehicles`. */
export class Vehicles extends Collection<Vehicle> {
  /** @internal */
  protected readonly table: Table<Vehicle, VehicleSpec, VehicleState>;
  /** The forces that users had added to each chassis. They are put back once a step has cleared ours. */
  private readonly userForces = new Map<Body, Wrench>();

  /** @internal */
  constructor(private readonly world: World) {
    super();
    this.table = world.core.addFeature({
      noun: "vehicle",
      beforeStep: (entry) => this.drive(entry),
      afterStep: (entry, events) => this.afterStep(entry, events),
    });
  }

  create(description: VehicleDescription = {}): Vehicle {
    const { core, bodies } = this.world;
    const design = describe(vehicleSchema, description, VEHICLE);
    checkBalance(design);
    const { position, rotation, velocity, size, friction, mass } = design;
    const layers = masksOf(design.layers, core.settings.layers, VEHICLE, ["layers"]);
    const contact_force_threshold = design.damage?.threshold;
    const body = bodies.create({
      position,
      rotation,
      velocity,
      colliders: [
        { shape: { kind: "box", size }, density: 0, friction, layers, contact_force_threshold },
      ],
      ballast: { mass, center: design.center_of_mass, inertia: [...inertiaOf(design)] },
    });
    const [collider] = bodies.colliders(body);
    const spec = { ...design, body, collider };
    const state = startingState(spec, forwardSpeed(this.world, spec), noWear(spec));
    const handle = this.table.add(position, spec, state);
    core.own(body, handle);
    core.own(collider, handle);
    return handle;
  }

  /** With the parts that it has lost. */
  remove(vehicle: Vehicle): void {
    const body = this.body(vehicle);
    this.repair(vehicle);
    this.table.delete(vehicle);
    this.world.bodies.remove(body);
  }

  /** Its chassis. */
  body(vehicle: Vehicle): Body {
    return this.table.get(vehicle).spec.body;
  }

  /** A copy of its description, with the defaults filled in. */
  describe(vehicle: Vehicle): Design {
    const { body, collider, ...design } = this.table.get(vehicle).spec;
    return clone(design);
  }

  /** Holds until the next call. What it leaves out is released. */
  setInput(vehicle: Vehicle, input: VehicleInput): void {
    const { spec, state } = this.table.get(vehicle);
    const { gear = state.gear, shift, ...held } = checkInput(input);
    const { length } = spec.gearbox.ratios;
    if (gear > length) throw fault(INPUT, ["gear"], `found ${gear}; this gearbox has ${length}`);
    this.hold(vehicle, held);
    selectGear(spec, state, gear + shift);
  }

  /** @internal As `setInput`, for input that has been checked. */
  hold(vehicle: Vehicle, input: Controls): void {
    this.table.get(vehicle).state.input = input;
  }

  telemetry(vehicle: Vehicle): Telemetry {
    const { spec, state } = this.table.get(vehicle);
    return telemetryOf(this.world, spec, state);
  }

  /** @internal Its state itself, for a reader that changes nothing. */
  peek(vehicle: Vehicle): Readonly<VehicleState> {
    return this.table.get(vehicle).state;
  }

  /** Damages it as a crash would, without pushing it. */
  damage(vehicle: Vehicle, blow: VehicleBlow): void {
    const entry = this.table.get(vehicle);
    const { point, speed, direction } = describe(blowSchema, blow, BLOW);
    const { damage, body } = entry.spec;
    if (!damage) {
      const subject = { ...BLOW, hint: 'Give it "damage": {} when you create it.' };
      throw fault(subject, ["vehicle"], "it was made without `damage`, so it cannot be damaged");
    }
    const inward = normalize(direction ?? subtract(this.world.bodies.position(body), point));
    applyImpact(this.world, entry, damage, { point, speed, direction: inward });
  }

  /** Undoes all damage, and removes the parts that it has lost. */
  repair(vehicle: Vehicle): void {
    const { spec, state } = this.table.get(vehicle);
    for (const { body } of state.wear.loose) {
      this.world.core.own(body, undefined);
      this.world.bodies.remove(body);
    }
    state.wear = noWear(spec);
  }

  /** Changes some settings, such as `{ rear: { anti_roll: 0.6 } }`, and keeps all the others. */
  tune(vehicle: Vehicle, changes: VehicleTuning): void {
    const { spec, state } = this.table.get(vehicle);
    const merged: Record<string, unknown> = { ...changes };
    for (const key of Object.keys(tuningSchema.shape) as (keyof VehicleTuning)[]) {
      const change = merged[key] ?? {};
      merged[key] = isRecord(change) ? { ...spec[key], ...change } : change;
    }
    const tuning = describe(tuningSchema, isRecord(changes) ? merged : changes, VEHICLE);
    checkBalance({ ...spec, ...tuning });
    this.table.amend(vehicle, tuning);
    state.gear = Math.min(state.gear, tuning.gearbox.ratios.length);
  }

  /** Puts it at rest at `pose`, or else where it started. It keeps its damage. */
  reset(vehicle: Vehicle, pose?: Partial<Pose>): void {
    const { bodies } = this.world;
    const { spec, state } = this.table.get(vehicle);
    const start = { position: spec.position, rotation: unitQuat(spec.rotation) };
    bodies.setPose(spec.body, pose === undefined ? start : checkPose("pose", pose, start));
    bodies.setVelocity(spec.body, ZERO);
    bodies.setAngularVelocity(spec.body, ZERO);
    Object.assign(state, startingState(spec, 0, state.wear));
  }

  /** The wheels push with forces, not impulses, so that they act in every substep, as gravity does. */
  private drive({ spec, state }: VehicleEntry): void {
    const { bodies } = this.world.core.engine;
    this.userForces.set(spec.body, {
      force: bodies.read("force", spec.body),
      torque: bodies.read("torque", spec.body),
    });
    this.addWrench(spec.body, driveStep(this.world, spec, state));
  }

  private addWrench(body: Body, { force, torque }: Wrench): void {
    const { bodies } = this.world.core.engine;
    bodies.push("force", body, force);
    bodies.push("torque", body, torque);
  }

  private afterStep(entry: VehicleEntry, events: readonly WorldEvent[]): void {
    const { body, damage, mass } = entry.spec;
    this.world.core.engine.bodies.resetForces(body);
    this.addWrench(body, this.userForces.get(body) as Wrench);
    this.userForces.delete(body);
    for (const event of events) {
      if (!damage || event.type !== "contactForce" || !event.bodies.includes(body)) continue;
      const speed = ((event.force - damage.threshold) * this.world.dt) / mass;
      const direction = scale(event.normal, event.bodies[0] === body ? -1 : 1);
      if (speed > 0)
        applyImpact(this.world, entry, damage, { point: event.point, direction, speed });
    }
  }
}
