/** A command that every kind takes. It disturbs a world's state as a sensor's errors would. */
import { argumentError, checkInteger, invalidArgument, MAX_SEED } from "../core/arguments.js";
import { type Command, MAX_NOISE } from "../core/batch.js";
import { Random } from "../core/random.js";

/**
 * Returns the source of the errors: normal, with the standard deviation `sigma`. At a sigma of 0 there
 * is none, as nothing may then change: not by rounding, and not by waking a body.
 */
export function readNoise(command: Command): (() => number) | undefined {
  const { type, sigma, seed = 7, ...rest } = command;
  for (const key of Object.keys(rest)) {
    throw argumentError(key, "noise has only a sigma and a seed");
  }
  if (typeof sigma !== "number" || !(sigma >= 0 && sigma <= MAX_NOISE)) {
    throw invalidArgument("sigma", sigma, `a number from 0 to ${MAX_NOISE}`);
  }
  const random = new Random(checkInteger("seed", seed as number, 0, MAX_SEED));
  const draw = () => sigma * random.normal();
  return draw() === 0 ? undefined : draw;
}
