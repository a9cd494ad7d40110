/** From an action to each joint's target for one tick. */
import { Agent, BY_GAITS, BY_TORQUES, Game, JointSpec, laneOf, TURN_TICKS } from "./game";
import { bounded, ONE, times } from "./physics/q16";
import { TURN } from "./physics/sine";
import { BRAKE, OPEN, Stage } from "./rows";

/** One stride, in the units of `Stage.cycle`. */
const CYCLE = 1000000;
const TICK_RATE = 24;

function channel(game: Game, agent: Agent, index: i32): f32 {
  return load<f32>(laneOf(game.channels.at(index), 0, agent.lane));
}

/** Halves round away from zero. */
function rounded(value: f64): i32 {
  return <i32>(value + copysign(0.5, value));
}

function takeOrder(game: Game, agent: Agent): void {
  const stage = agent.stage;
  stage.gait = rounded(channel(game, agent, 0));
  stage.cadence = rounded(channel(game, agent, 1));
  stage.power = rounded(channel(game, agent, 2));
  stage.lean = rounded(channel(game, agent, 3));
  stage.strideBias = rounded(channel(game, agent, 4));
  stage.phaseShift = rounded(channel(game, agent, 5));
}

/** A stride's frequency is 0.8 Hz, and 0.032 Hz more for each point of cadence. */
function advanceCycle(agent: Agent): void {
  const stage = agent.stage;
  const step = (1000 * (800 + 32 * stage.cadence)) / TICK_RATE;
  agent.world.turnPhase += step;
  stage.cycle += step;
  if (stage.cycle < CYCLE) return;
  stage.cycle -= CYCLE;
  stage.strides++;
}

/** The pattern generator: trim + lean + amplitude·sin(2π·phase). */
function patternTarget(game: Game, stage: Stage, joint: JointSpec): i32 {
  const swing = joint.swings.at(stage.gait);
  const phase = (CYCLE + stage.cycle + 10000 * stage.phaseShift + joint.phase) % CYCLE;
  const powered = (swing.amplitude * stage.power) / 100;
  const amplitude = (powered * (100 + stage.strideBias * joint.side)) / 100;
  const wave = game.sines.at(<i32>((<i64>phase * TURN) / CYCLE));
  return swing.trim + (joint.lean * stage.lean) / 50 + times(amplitude, wave);
}

/** Power 0 leaves 40% of a joint's torque. */
function capOf(joint: JointSpec, power: i32): i32 {
  return <i32>((<i64>joint.maxTorque * (40 + (60 * power) / 100)) / 100);
}

export function setTargets(game: Game, agent: Agent): void {
  const stage = agent.stage;
  const body = agent.body;
  const isOver = stage.outcome !== OPEN;
  const isOrdered = game.drive === BY_GAITS && !isOver;
  if (isOrdered) {
    if (agent.world.frame % TURN_TICKS === 0) takeOrder(game, agent);
    advanceCycle(agent);
  }
  const isBraking = isOver || (isOrdered && stage.gait === BRAKE);
  const power = isOver ? 0 : isOrdered ? stage.power : 100;
  agent.gains = isBraking ? body.brake : body.servo;
  agent.isDirect = game.drive === BY_TORQUES && !isOver;

  for (let i = 0; i < body.joints.length; i++) {
    const joint = body.joints.at(i);
    const state = stage.joint(body.links, i);
    state.cap = capOf(joint, power);
    if (isBraking) state.target = 0;
    else if (isOrdered) state.target = patternTarget(game, stage, joint);
    else state.target = rounded(<f64>channel(game, agent, i) * ONE);
    state.target = agent.isDirect
      ? times(state.target, joint.maxTorque)
      : bounded(state.target, joint.low, joint.high);
  }
}
