/** The quantities that can be scaled in a scene of any kind, to make a model that is somewhat wrong. */
import type * as z from "zod";
import { numberField, section } from "./fields.js";

export const QUANTITIES = ["mass", "friction", "thrust", "damping", "gravity"] as const;
export type Quantity = (typeof QUANTITIES)[number];
export type Factors = Partial<Record<Quantity, number>>;

export const MIN_FACTOR = 0.01;
export const MAX_FACTOR = 100;

export const hasFactors = (factors: Factors): boolean =>
  Object.values(factors).some((factor) => factor !== 1);

/** The scene key `factors`, from what each quantity means in one kind. */
export function factorsField<Name extends Quantity>(meanings: Record<Name, string>) {
  const fields = Object.entries<string>(meanings).map(([name, description]) => {
    const title = name[0].toUpperCase() + name.slice(1);
    return [name, numberField(MIN_FACTOR, MAX_FACTOR, { title, description }).default(1)];
  });
  const shape = Object.fromEntries(fields) as Record<Name, z.ZodDefault<z.ZodNumber>>;
  const description = "Multiply the numbers of the whole scene, as for a model that is off.";
  return section("Factors", description, shape).prefault({} as never);
}
