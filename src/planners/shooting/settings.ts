import { FORMER_TIMING } from "../defaults.js";
import { choice, real, sequenceFields } from "../settings.js";

/** Of the shooting planners that sample from a Gaussian. */
export const gaussianFields = {
  ...sequenceFields,
  origin: choice(["neutral", "middle"], {
    title: "First plan",
    description: "The neutral action, or the middle of each channel's range.",
  }),
};

export const FORMER_GAUSSIAN = {
  ...FORMER_TIMING,
  discount: 1,
  pessimism: 0,
  tail: "repeat",
  origin: "middle",
};

export const colour = (beta: number) =>
  real(beta, 0, 4, {
    title: "Noise colour",
    description: "The noise's power falls as 1/f^β: 0 is white, and higher is smoother.",
  });
