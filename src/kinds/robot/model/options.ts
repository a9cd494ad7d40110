/** The scene's `options`: the attributes of MJCF's `<option>` and `<flag>`, under their own names. */
import * as z from "zod";
import { type About, numberField, section, wholeField } from "../../../core/fields.js";
import { childOf, childrenOf, createElement, type Element } from "./element.js";

const HUGE = 1e9;
const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

const about = (title: string, description: string, unit?: string): About =>
  unit ? { title, description, unit } : { title, description };

/** A list, or the numbers in one text as MJCF has them. */
function vector(least: number, most: number, meta: About, item = z.number().min(-HUGE).max(HUGE)) {
  const list = z.array(item).min(least).max(most);
  const fits = (text: string): boolean => {
    const words = text.split(/\s+/).filter(Boolean);
    return words.every((word) => NUMBER.test(word)) && list.safeParse(words.map(Number)).success;
  };
  const count = least === most ? most : `${least} to ${most}`;
  return z.union([list, z.string().refine(fits, `expected ${count} numbers`)]).meta(meta);
}

const choice = <const Names extends readonly string[]>(names: Names, meta: About) =>
  z.enum(names).meta(meta);
const amount = (meta: About) => numberField(0, HUGE, meta);
const iterations = (meta: About) => wholeField(0, 100_000, meta);

const FLAGS =
  `constraint equality frictionloss limit contact spring damper gravity clampctrl warmstart
  filterparent actuation refsafe sensor midphase eulerdamp autoreset nativeccd island multiccd
  override energy fwdinv invdiscrete sleep diagexact ipc speculative`.split(/\s+/);

const switchOf = (name: string) =>
  choice(["enable", "disable"], about(name, `MuJoCo's flag \`${name}\`.`)).optional();

const fields = z.object({
  timestep: numberField(1e-6, 1, about("Time step", "The length of one substep.", "s")),
  integrator: choice(
    ["Euler", "RK4", "implicit", "implicitfast", "discrete"],
    about("Integrator", "How a time step is integrated."),
  ),
  gravity: vector(3, 3, about("Gravity", "The acceleration of free fall.", "m/s²")),
  wind: vector(3, 3, about("Wind", "The velocity of the medium.", "m/s")),
  magnetic: vector(3, 3, about("Magnetic flux", "What magnetometers measure.")),
  density: amount(about("Density", "Of the medium, for drag and lift.", "kg/m³")),
  viscosity: amount(about("Viscosity", "Of the medium.", "Pa·s")),
  cone: choice(["pyramidal", "elliptic"], about("Friction cone", "The shape of friction's limit.")),
  impratio: numberField(1e-6, HUGE, about("Impedance ratio", "Of friction to the normal force.")),
  solmix: choice(["average", "series"], about("Softness mix", "How two geoms' softness combines.")),
  fricmix: choice(
    ["max", "geometric", "min"],
    about("Friction mix", "How two geoms' friction combines."),
  ),
  jacobian: choice(["dense", "sparse", "auto"], about("Jacobian", "How its matrices are stored.")),
  solver: choice(["PGS", "CG", "Newton"], about("Solver", "The algorithm for constraints.")),
  iterations: iterations(about("Iterations", "The most that the solver takes.")),
  tolerance: amount(about("Tolerance", "At which the solver stops early.")),
  ls_iterations: iterations(about("Line search iterations", "The most that one search takes.")),
  ls_tolerance: amount(about("Line search tolerance", "At which a search stops early.")),
  noslip_iterations: iterations(about("No-slip iterations", "Of the pass that removes slip.")),
  noslip_tolerance: amount(about("No-slip tolerance", "At which that pass stops early.")),
  ccd_iterations: iterations(about("Collision iterations", "The most for two convex shapes.")),
  ccd_tolerance: amount(about("Collision tolerance", "At which that search stops early.")),
  sdf_iterations: iterations(about("SDF iterations", "For a signed distance field's contacts.")),
  sdf_initpoints: iterations(about("SDF starting points", "From which those are searched.")),
  sleep_tolerance: amount(about("Sleep tolerance", "Has no effect, since bodies never sleep.")),
  o_margin: amount(about("Override margin", "Of all contacts, with the flag `override`.", "m")),
  o_solref: vector(1, 2, about("Override solref", "Of all contacts, with that flag.")),
  o_solimp: vector(1, 5, about("Override solimp", "Of all contacts, with that flag.")),
  o_friction: vector(1, 5, about("Override friction", "Of all contacts, with that flag.")),
  actuatorgroupdisable: vector(
    0,
    31,
    about("Disabled actuator groups", "Their actuators give no force."),
    z.int().min(0).max(30),
  ),
  flag: section(
    "Flags",
    'Each attribute of `<flag>` is "enable" or "disable".',
    Object.fromEntries(FLAGS.map((name) => [name, switchOf(name)])),
  ),
});

export const optionsField = section(
  "Options",
  "Overrides the attributes of the model's `<option>`.",
  fields.partial().shape,
);

/** Appends an `<option>`, since the last one counts. */
export function applyOptions(root: Element, options: z.output<typeof optionsField> = {}): void {
  const { flag = {}, ...values } = options;
  // MuJoCo would add these groups to the model's own.
  if (values.actuatorgroupdisable !== undefined) {
    for (const own of childrenOf(root, "option")) own.attributes.actuatorgroupdisable = undefined;
  }
  const subject = childOf(root, "option") ?? root;
  const flags = createElement("flag", subject, flag);
  root.children.push(createElement("option", subject, values, [flags]));
}
