/** A body, as a scene describes it. */
import * as z from "zod";
import { flagField, numberField, section, wholeField } from "../../core/fields.js";

const MAX_LIMBS = 15;
/** What the kernel's Q16 arithmetic holds: kg, N·m, N·m/rad and N·m·s/rad. */
export const RANGES = {
  mass: [0.1, 50],
  torque: [1, 2000],
  kp: [0, 5000],
  kd: [0.5, 200],
} as const;

const name = (title: string, description: string) =>
  z.string().min(1).max(40).meta({ title, description });

const degrees = (limit: number, title: string, description: string) =>
  numberField(-limit, limit, { title, description, unit: "°" });

const capsule = {
  half_length: numberField(0.02, 1.5, {
    title: "Half length",
    description: "From the centre to the centre of either round end.",
    unit: "m",
  }),
  radius: numberField(0.01, 0.5, { title: "Radius", description: "Of the capsule.", unit: "m" }),
  mass: numberField(...RANGES.mass, { title: "Mass", description: "Of the capsule.", unit: "kg" }),
};

const limb = z.object({
  name: name("Name", "What other limbs call it."),
  ...capsule,
  foot: flagField({
    title: "Foot",
    description: "Whether it counts as a foot. Every link meets the ground either way.",
  }).default(false),
  joint: name("Joint", "The name of the joint at its near end."),
  parent: name("Parent", "`torso` or an earlier limb."),
  end: z
    .literal(["far", "near"])
    .meta({ title: "End", description: "The end of the parent that it is pinned to." })
    .default("far"),
  mount: degrees(180, "Mount", "Its angle from the parent when the joint is at 0.").default(0),
  limits: z
    .tuple([degrees(170, "Low", "The least angle."), degrees(170, "High", "The greatest angle.")])
    .meta({ title: "Limits", description: "The joint's range, low then high.", unit: "°" }),
  torque: numberField(...RANGES.torque, {
    title: "Torque",
    description: "The most that the joint gives.",
    unit: "N·m",
  }),
  side: wholeField(-1, 1, {
    title: "Side",
    description: "−1 for back or right, 1 for front or left. An order's `stride_bias` uses it.",
  }).default(0),
});

const perJoint = (low: number, high: number, title: string, description: string, unit?: string) =>
  z
    .array(numberField(low, high, { title, description, unit }))
    .max(MAX_LIMBS)
    .meta({ title, description, unit })
    .optional();

const angles = (title: string, description: string) => perJoint(-3, 3, title, description, "rad");

const gait = z
  .object({
    stand: angles("Standing pose", "The pose of `stand`."),
    crouch: angles("Crouch", "The pose of `crouch`."),
    trim: angles("Trim", "The centre of the swing in `walk`, `run` and `bound`."),
    lean: angles("Lean", "Added at a `lean` of 50."),
    phase: perJoint(0, 1, "Phase", "The joint's lead, as a share of a stride."),
    walk: angles("Walk", "Amplitude at full power."),
    run: angles("Run", "Amplitude at full power."),
    bound: angles("Bound", "Amplitude at full power."),
  })
  .meta({
    title: "Gait table",
    description: "Lists with a number for each limb; one that is left out is all 0.",
  });

const percent = (value: number, title: string, description: string) =>
  wholeField(0, 100, { title, description }).default(value);

const trotter = section("Trotter", "How the `trotter` policy runs this body.", {
  speed: numberField(0, 12, {
    title: "Speed",
    description: "Below half of this, it gathers speed.",
    unit: "m/s",
  }).default(2),
  start_cadence: percent(45, "Starting cadence", "While it gathers speed."),
  cadence: percent(60, "Cadence", "Once it is under way."),
  power: percent(70, "Power", "Once it is under way."),
  stride_bias: wholeField(-50, 50, {
    title: "Stride bias",
    description: "While it runs.",
  }).default(0),
});

const height = (title: string, description: string) =>
  numberField(0, 20, { title, description, unit: "m" });

export const bodySchema = z.object({
  torso: section("Torso", "The first link. Its x is the body's distance.", {
    ...capsule,
    angle: degrees(180, "Angle", "At rest: 0 is upright, 90 is level.").default(0),
  }),
  limbs: z
    .array(limb)
    .min(1)
    .max(MAX_LIMBS)
    .meta({ title: "Limbs", description: "The other links, each with its joint." }),
  fall: section("Fall", "What ends a stage. Without it, the body cannot fall.", {
    low: height("Lowest", "A fall if the torso's centre is below this.").default(0),
    high: height("Highest", "A fall if it is above this.").default(20),
    pitch: numberField(0, 180, {
      title: "Pitch",
      description: "A fall if the torso tilts further, either way.",
      unit: "°",
    }).default(180),
  }).optional(),
  points_per_metre: numberField(0, 10, {
    title: "Points per metre",
    description: "For the torso's distance.",
  }).default(1),
  upright_points: numberField(0, 1, {
    title: "Upright points",
    description: "For each second without a fall.",
  }).default(0),
  servo: section("Servo", "The gains of every joint.", {
    kp: numberField(...RANGES.kp, {
      title: "Stiffness",
      description: "Torque per radian of error.",
      unit: "N·m/rad",
    }).default(400),
    kd: numberField(...RANGES.kd, {
      title: "Damping",
      description: "Torque against the joint's rate.",
      unit: "N·m·s/rad",
    }).default(12),
  }).prefault({}),
  gait: gait.optional(),
  trotter: trotter.prefault({}),
});

export type BodySource = z.input<typeof bodySchema>;
export type WrittenBody = z.output<typeof bodySchema>;
