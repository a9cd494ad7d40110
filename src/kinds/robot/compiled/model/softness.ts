/** From `solref` and `solimp` to the numbers that a soft constraint needs. */
import { clamp, pow } from "../../../../core/math.js";
import type { ModelArrays } from "./arrays.js";
import type { Softness } from "./mechanism.js";

/** MuJoCo's bounds on an impedance, and its least divisor. */
const bounded = (value: number): number => clamp(value, 1e-4, 0.9999);
const LEAST = 1e-15;
/** It takes the place of one that is half direct. */
const DEFAULT_SOLREF = [0.02, 1];

/** Stiffness and damping per unit of mass. `solref` is a time constant and a damping ratio, or minus those two. */
export function springOf([first, second]: readonly number[], shortest = 0): [number, number] {
  if (first <= 0) return [-first, -second];
  const time = Math.max(first, shortest);
  return [1 / Math.max(LEAST, time * time * second * second), 2 / time];
}

/** @internal */
export function softnessOf(
  arrays: ModelArrays,
  solref: readonly number[],
  solimp: readonly number[],
  mobility: number,
): Softness {
  const [stiffness, damping] = springOf(
    solref[0] > 0 === solref[1] > 0 ? solref : DEFAULT_SOLREF,
    arrays.has("REFSAFE") ? 2 * arrays.model.opt.timestep : 0,
  );
  const [first, last] = solimp.map(bounded);
  const [width, midpoint, power] = [solimp[2], bounded(solimp[3]), Math.max(1, solimp[4])];
  const isFlat = width <= LEAST;
  const impedance = isFlat ? (first + last) / 2 : last;
  return {
    stiffness: stiffness / (last * last),
    damping: damping / last,
    ...{ impedance, slack: 1 - impedance, rise: isFlat ? 0 : last - first },
    ...{ inverseWidth: isFlat ? 0 : 1 / width, midpoint, power },
    scales: [pow(midpoint, 1 - power), pow(1 - midpoint, 1 - power)],
    mobility: Math.max(mobility, LEAST),
  };
}
