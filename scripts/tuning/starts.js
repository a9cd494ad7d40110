/**
 * Where the sweep of each built-in body starts, so that it never depends on its own last result.
 * `ceiling` is the distance that the trotter should not pass, in metres.
 */
const bothLegs = (leg) => [...leg, ...leg];

export const STARTS = {
  hopper: {
    ceiling: 10,
    // It is the hardest to tune and the cheapest to try.
    effort: 2,
    servo: { kp: 573, kd: 13.828 },
    gait: {
      crouch: [-0.036, -0.365, 0.365],
      lean: [-0.084, 0.036, -0.024],
      run: [0.156, 0.421, 0.218],
      trim: [-0.128, -0.428, 0.48],
      phase: [0.93, 0.65, 0.936],
    },
    trotter: { speed: 0, start_cadence: 54, cadence: 58, power: 84 },
  },
  cheetah: {
    ceiling: 50,
    servo: { kp: 373, kd: 14.442 },
    gait: {
      crouch: bothLegs([-0.2, -0.3, 0.2]),
      lean: [-0.3, 0.12, -0.14, 0.3, -0.18, 0.09],
      run: [1.396, 0.033, 0.129, 0.312, 0.373, 0.28],
      trim: [0.059, -0.617, 0.597, 0.219, 0.047, 1.083],
      phase: [0, 0.974, 0.77, 0.33, 0.382, 0.379],
    },
    trotter: { speed: 3.214, start_cadence: 45, cadence: 60, power: 80 },
  },
  walker: {
    ceiling: 22,
    isMirrored: true,
    servo: { kp: 575, kd: 6.817 },
    gait: {
      crouch: bothLegs([0, -0.2, 0.2]),
      lean: bothLegs([-0.42, 0.18, -0.12]),
      run: [0.643, 0.197, 0.181],
      trim: [0.06, -0.748, 0.562],
      phase: [0, 0.22, 0.918],
    },
    trotter: { speed: 1.741, start_cadence: 72, cadence: 65, power: 80 },
  },
};
