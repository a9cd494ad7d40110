/**
 * A policy: it crouches to settle, then runs, and eases off when the body tilts.
 *
 *   worldfork run ladder --planner examples/locomotion/steady.js
 *
 * @param {import("worldfork").TurnObservation} observation
 */
export default function steady({ stage, body }) {
  if (stage.tick === 0) return { gait: "crouch", power: 40, say: `A ${stage.morph}. Easy now.` };
  const isTilted = stage.terminates_on_fall && Math.abs(body.torso.pitch_deg) > 12;
  return { gait: "run", cadence: 60, power: isTilted ? 60 : 80 };
}
