/**
 * A world's row: a `World`, then for each stage a `Stage`, its links and its joints, then the fields
 * of plugins. Only the physics runs in lanes; the rules work on the rows, one world at a time.
 */

// Values of `Stage.outcome`: still running, reached the finish line, ran out of time, and three falls.
export const OPEN = 0;
export const LINED = 1;
export const RAN = 2;
export const FELL_LOW = 3;
export const FELL_HIGH = 4;
export const FELL_PITCHED = 5;

/** The value of `Stage.gait` that only damps the joints. */
export const BRAKE = 5;

@unmanaged
export class World {
  frame: i32;
  terminal: i32;
  stage: i32;
  /** 1 if a link has left the track's range. */
  fault: i32;

  /** Sums over the scored ticks of this turn, kept until the next one begins. */
  turnTicks: i32;
  turnDistance: i32;
  turnPhase: i32;
  turnPeakEffort: i32;
  turnSaturatedTicks: i32;
  turnAirborneTicks: i32;
  turnFalls: i32;
  turnScore: i32;
}

@unmanaged
export class Stage {
  /** Scored ticks, and unscored ones under the brake once the stage has an outcome. */
  tick: i32;
  held: i32;
  turns: i32;
  outcome: i32;

  gait: i32;
  cadence: i32;
  power: i32;
  lean: i32;
  strideBias: i32;
  phaseShift: i32;
  /** In millionths of a stride. */
  cycle: i32;
  strides: i32;

  distance: i32;
  bestX: i32;
  peakSpeed: i32;
  uprightTicks: i32;
  /** The sum of the squares of the joints' efforts. */
  effort: i32;
  saturatedTicks: i32;
  /** In millionths of a point. */
  score: i32;

  link(index: i32): LinkState {
    const links = changetype<usize>(this) + offsetof<Stage>();
    return changetype<LinkState>(links + <usize>index * offsetof<LinkState>());
  }

  joint(links: i32, index: i32): JointState {
    const joints = changetype<usize>(this.link(links));
    return changetype<JointState>(joints + <usize>index * offsetof<JointState>());
  }
}

@unmanaged
export class LinkState {
  x: i32;
  y: i32;
  vx: i32;
  vy: i32;
  angle: i32;
  omega: i32;
  /** Bit 0 is set while the near end is on the ground, bit 1 for the far end. */
  grounded: i32;
}

@unmanaged
export class JointState {
  /** The angle that the servo seeks; under direct torques, the torque. */
  target: i32;
  /** The most torque that the order's power allows. */
  cap: i32;
  /** In the tick's first substep: the torque, and its percentage of the cap. */
  torque: i32;
  effort: i32;
}
