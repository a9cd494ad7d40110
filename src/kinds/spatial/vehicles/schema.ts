/** The description of a vehicle. Its defaults are a rear-driven sedan. It faces +Z, so its left is +X. */
import * as z from "zod";
import { flagField, numberField, section, textField, wholeField } from "../../../core/fields.js";
import { magnitudeField, vectorField } from "../fields.js";
import type { Vec3 } from "../vector.js";
import { bodySchema, frictionField } from "../world/body-schema.js";
import { collisionLayers } from "../world/layers.js";

export const WHEEL_NAMES = ["front_left", "front_right", "rear_left", "rear_right"] as const;
const MAX_GEARS = 12;

/** Short for a `numberField` with a default, where that fits on a line. */
function setting(
  low: number,
  high: number,
  fallback: number,
  title: string,
  description: string,
  unit?: string,
) {
  return numberField(low, high, { title, description, ...(unit && { unit }) }).default(fallback);
}

function sizeField(description: string): z.ZodType<Vec3, Vec3> {
  const side = z.number().min(0.01).max(100);
  return z
    .tuple([side, side, side])
    .meta({ title: "Size", description, unit: "m", expected: "[x, y, z], each from 0.01 to 100" });
}

const differential = (title: string, description: string) =>
  z.enum(["open", "limited_slip", "locked"]).meta({ title, description }).default("open");

function axle(title: string, offset: number, brake: number, handbrake: number, roll: number) {
  return section(title, "Two wheels and their suspension.", {
    offset: setting(-50, 50, offset, "Offset", "Along Z, from the middle of the chassis.", "m"),
    track: setting(0.1, 50, 1.56, "Track", "Between the two wheels.", "m"),
    mount: setting(-50, 50, -0.15, "Mount", "The Y of a wheel's hub at full compression.", "m"),
    radius: setting(0.05, 5, 0.33, "Wheel radius", "With the tyre.", "m"),
    width: setting(0.02, 5, 0.24, "Wheel width", "For drawing, and once it is torn off.", "m"),
    inertia: setting(0.01, 1e4, 1.2, "Wheel inertia", "About the axle.", "kg·m²"),
    travel: setting(0.02, 5, 0.26, "Travel", "Of the suspension.", "m"),
    frequency: numberField(0.3, 4, {
      title: "Spring frequency",
      description: "Of the mass on this axle, which sets the spring rate.",
      unit: "Hz",
    }).default(1.5),
    bump_damping: numberField(0, 2, {
      title: "Bump damping",
      description: "In compression, as a share of critical damping.",
    }).default(0.3),
    rebound_damping: numberField(0, 2, {
      title: "Rebound damping",
      description: "In extension, as a share of critical damping.",
    }).default(0.5),
    bump_stop: numberField(0, 50, {
      title: "Bump stop",
      description: "Adds this many spring rates in the last fifth of the travel.",
    }).default(10),
    anti_roll: numberField(0, 5, {
      title: "Anti-roll bar",
      description: "Its rate between the two sides, in spring rates.",
    }).default(roll),
    grip: setting(0, 10, 1, "Grip", "A factor on the grip of these two tyres."),
    brake_torque: setting(0, 1e6, brake, "Brake torque", "Per wheel.", "N·m"),
    handbrake_torque: numberField(0, 1e6, {
      title: "Handbrake torque",
      description: "Per wheel. ABS leaves it alone.",
      unit: "N·m",
    }).default(handbrake),
    differential: differential("Differential", "Between the two wheels."),
  }).prefault({});
}

const tyres = section("Tyres", "Pacejka's magic formula, on a friction ellipse.", {
  grip: setting(0, 10, 0.95, "Grip", "The peak friction along the wheel, at the mean rest load."),
  lateral_grip: setting(0, 10, 0.95, "Lateral grip", "The peak friction across the wheel."),
  peak_slip: setting(0.01, 1, 0.12, "Peak slip", "The slip ratio at which the force peaks."),
  peak_angle: numberField(0.01, 1, {
    title: "Peak slip angle",
    description: "The slip angle at which the force peaks.",
    unit: "rad",
  }).default(0.14),
  shape: numberField(1.1, 1.9, {
    title: "Shape",
    description: "Pacejka's C. A sliding tyre keeps sin(C·π/2) of its grip.",
  }).default(1.45),
  curvature: setting(-5, 0.9, 0, "Curvature", "Pacejka's E. More makes the peak broader."),
  load_sensitivity: numberField(0, 0.4, {
    title: "Load sensitivity",
    description: "The share of its friction lost at twice the load.",
  }).default(0.1),
});

const engine = section("Engine", "It never stalls.", {
  torque_curve: z
    .array(z.tuple([z.number().min(0).max(1e5), z.number().min(0).max(1e6)]))
    .min(1)
    .max(32)
    .refine(
      (points) => points.every(([rpm], at) => at === 0 || rpm > points[at - 1][0]),
      "expected rising rpm",
    )
    .meta({
      title: "Torque curve",
      description: "At full throttle.",
      expected: "a list of [rpm, N·m]",
    })
    .default([
      [1000, 130],
      [2500, 190],
      [4500, 215],
      [6500, 175],
    ]),
  idle_rpm: setting(100, 2e4, 900, "Idle", "Its lowest speed.", "rpm"),
  max_rpm: setting(500, 1e5, 6500, "Limiter", "It gives no torque beyond this.", "rpm"),
  inertia: setting(0.001, 100, 0.2, "Inertia", "With the flywheel.", "kg·m²"),
  braking: setting(0, 1e5, 50, "Engine braking", "Off the throttle, at the limiter.", "N·m"),
}).refine(({ idle_rpm, max_rpm }) => max_rpm >= 2 * idle_rpm, {
  path: ["max_rpm"],
  message: "expected at least twice `idle_rpm`",
});

const gearbox = section("Gearbox", "With the clutch, which opens by itself towards idle.", {
  automatic: flagField({
    title: "Automatic",
    description: "It picks its forward gears itself.",
  }).default(true),
  ratios: z
    .array(z.number().min(0.05).max(100))
    .min(1)
    .max(MAX_GEARS)
    .refine(
      (ratios) => ratios.every((ratio, at) => at === 0 || ratio < ratios[at - 1]),
      "expected falling ratios",
    )
    .meta({ title: "Ratios", description: "Of the forward gears." })
    .default([3.4, 2.05, 1.42, 1.08, 0.85]),
  reverse: setting(0.05, 100, 3.3, "Reverse", "Its ratio."),
  final_drive: setting(0.05, 100, 3.7, "Final drive", "A factor on every ratio."),
  efficiency: numberField(0.1, 1, {
    title: "Efficiency",
    description: "The share of the torque that reaches the wheels.",
  }).default(0.88),
  shift_time: setting(0, 5, 0.25, "Shift time", "How long a shift keeps the clutch open.", "s"),
  shift_up: setting(0.3, 1, 0.95, "Shift point", "As a share of the limiter, at full throttle."),
  clutch_torque: numberField(1, 1e7, {
    title: "Clutch torque",
    description: "The most that the clutch transmits.",
    unit: "N·m",
  }).default(420),
  brake_reverses: flagField({
    title: "Brake reverses",
    description:
      "At a standstill the brake selects reverse and the two pedals swap, as on a keyboard.",
  }).default(false),
});

const drive = section("Drive", "Which wheels the engine turns.", {
  front_share: numberField(0, 1, {
    title: "Front share",
    description: "Of the torque: 0 is rear drive, and 1 front drive.",
  }).default(0),
  differential: differential("Centre differential", "Between the axles, if both are driven."),
  preload: numberField(0, 1e6, {
    title: "Preload",
    description: "What a limited-slip differential holds at no load.",
    unit: "N·m",
  }).default(60),
  locking: setting(0, 1, 0.35, "Locking", "The share of its input torque that it holds on top."),
});

const controls = section("Controls", "How input reaches the pedals and the wheels.", {
  abs: flagField({
    title: "ABS",
    description: "The brakes hold each tyre at its peak slip.",
  }).default(true),
  traction_control: flagField({
    title: "Traction control",
    description: "Cuts the torque while a driven wheel spins.",
  }).default(true),
  max_steer: setting(0, 1.2, 0.6, "Lock", "The greatest angle of the front wheels.", "rad"),
  steer_fade_speed: numberField(1, 1e4, {
    title: "Lock fade",
    description: "The lock is divided by 1 + (speed / this)².",
    unit: "m/s",
  }).default(16),
  steer_rate: numberField(0.1, 1e4, {
    title: "Steering rate",
    description: "For keys: locks per second. It centres twice as fast.",
    unit: "1/s",
  }).default(4),
  pedal_rate: setting(0.1, 1e4, 8, "Pedal rate", "For keys: full presses per second.", "1/s"),
  dead_zone: setting(0, 0.9, 0.05, "Dead zone", "For a stick: steering below this is none."),
  steer_exponent: numberField(1, 5, {
    title: "Stick curve",
    description: "For a stick: more gives finer control near the centre.",
  }).default(1.5),
});

const aero = section("Air", "Each force is ½ρ × area × speed².", {
  drag_area: numberField(0, 1000, {
    title: "Drag area",
    description: "The drag coefficient times the frontal area.",
    unit: "m²",
  }).default(0.68),
  downforce_area: numberField(0, 1000, {
    title: "Downforce area",
    description: "The downforce coefficient times its area.",
    unit: "m²",
  }).default(0.1),
});

const part = z.object({
  name: textField({ title: "Name", description: "For its event." }),
  size: sizeField("Of its box."),
  position: vectorField({ title: "Position", description: "Within the chassis.", unit: "m" }, 100),
  mass: setting(0.01, 1e5, 8, "Mass", "Once it is loose. The vehicle's own does not change.", "kg"),
  strength: numberField(0.01, 1000, {
    title: "Strength",
    description: "It tears off once the impacts near it add up to this.",
    unit: "m/s",
  }).default(5),
});

const damage = section(
  "Damage",
  "An impact is measured by the change of speed that it causes. If omitted: it takes no damage.",
  {
    threshold: magnitudeField({
      title: "Threshold",
      description: "Lesser forces do no harm.",
      unit: "N",
    }).default(60_000),
    radius: setting(0.05, 100, 1.1, "Radius", "How far the damage of an impact reaches.", "m"),
    dent_depth: setting(0, 1, 0.025, "Dent depth", "Metres of dent per m/s of an impact.", "s"),
    max_dent: setting(0, 10, 0.45, "Deepest dent", "Dents are only drawn.", "m"),
    engine_strength: numberField(0.01, 1e6, {
      title: "Engine strength",
      description: "Impacts on the nose that add up to this leave a fifth of the power.",
      unit: "m/s",
    }).default(30),
    steering_strength: numberField(0.01, 1e6, {
      title: "Steering strength",
      description: "Impacts on a front corner that add up to this bend it fully.",
      unit: "m/s",
    }).default(25),
    wheel_strength: numberField(0.01, 1e6, {
      title: "Wheel strength",
      description: "Impacts on a wheel that add up to this tear it off. Less costs grip.",
      unit: "m/s",
    }).default(18),
    parts: z
      .array(part)
      .max(32)
      .refine(
        (parts) =>
          new Set([...WHEEL_NAMES, ...parts.map(({ name }) => name)]).size === parts.length + 4,
        "expected a name of its own for each part, and not that of a wheel",
      )
      .meta({ title: "Parts", description: "Bumpers, doors and such, which can be torn off." })
      .default([]),
  },
);

/** What `tune` can change. */
export const tuningSchema = z.object({
  front: axle("Front axle", 1.3, 1900, 0, 0.7),
  rear: axle("Rear axle", -1.4, 900, 2500, 0.3),
  tyres: tyres.prefault({}),
  engine: engine.prefault({}),
  gearbox: gearbox.prefault({}),
  drive: drive.prefault({}),
  controls: controls.prefault({}),
  aero: aero.prefault({}),
});

const { position, rotation, velocity } = bodySchema.shape;

export const vehicleSchema = z.object({
  position,
  rotation,
  velocity,
  mass: setting(10, 1e6, 1200, "Mass", "Of the whole vehicle.", "kg"),
  size: sizeField("Of the chassis, which collides as one box.").default([1.8, 0.8, 4.3]),
  center_of_mass: vectorField(
    { title: "Centre of mass", description: "Within the chassis.", unit: "m" },
    100,
  ).default([0, -0.15, 0]),
  friction: frictionField.default(0.3),
  layers: collisionLayers.prefault({}),
  ...tuningSchema.shape,
  damage: damage.optional(),
});

export type VehicleDescription = z.input<typeof vehicleSchema>;
export type VehicleTuning = z.input<typeof tuningSchema>;
export type Design = z.output<typeof vehicleSchema>;
export type Axle = Design["front"];

const pedal = (title: string, description: string) => setting(0, 1, 0, title, description);

export const vehicleInputSchema = z.object({
  throttle: pedal("Throttle", "1 is full."),
  brake: pedal("Brake", "1 is full."),
  steer: setting(-1, 1, 0, "Steer", "1 is full lock to the right."),
  handbrake: pedal("Handbrake", "It also opens the clutch if it holds driven wheels."),
  clutch: pedal("Clutch", "1 is open."),
  shift: wholeField(-1, 1, { title: "Shift", description: "One gear up or down, once." }).default(
    0,
  ),
  gear: wholeField(-1, MAX_GEARS, {
    title: "Gear",
    description: "To select: −1 is reverse, and 0 neutral.",
  }).optional(),
  analog: flagField({
    title: "Analog",
    description: "True for a stick, which acts at once. False for keys, which are eased in.",
  }).default(false),
});

export type VehicleInput = z.input<typeof vehicleInputSchema>;
