/** The clocks, the score, and the ends of stages and of worlds. */
import { Term } from "../wide/group";
import { Agent, Body, Game, laneOf, TURN_TICKS, toFloat } from "./game";
import { ONE, wrapped } from "./physics/q16";
import { FELL_HIGH, FELL_LOW, FELL_PITCHED, LINED, OPEN, RAN, Stage } from "./rows";

// As REWARD_TERMS in src/kinds/locomotion/spec.ts.
const PROGRESS = 0;
const UPRIGHT = 1;
const CONTROL = 2;
const FALL = 3;
const PITCH = 4;
const HEIGHT = 5;
const BALANCE = 6;
const SPEED = 7;

const LINE = 60 * ONE;
const MICRO = 1000000;

function earn(game: Game, agent: Agent, term: i32, amount: f32): void {
  const earned = laneOf(game.terms.at(term), offsetof<Term>("amount"), agent.lane);
  store<f32>(earned, load<f32>(earned) + amount);
}

export function pitchOf(stage: Stage, body: Body): i32 {
  return wrapped(stage.link(0).angle - body.rootAngle);
}

export function startTurn(agent: Agent): void {
  const world = agent.world;
  if (world.frame % TURN_TICKS !== 0) return;
  if (agent.stage.outcome === OPEN) agent.stage.turns++;
  world.turnTicks = 0;
  world.turnDistance = 0;
  world.turnPhase = 0;
  world.turnPeakEffort = 0;
  world.turnSaturatedTicks = 0;
  world.turnAirborneTicks = 0;
  world.turnFalls = 0;
  world.turnScore = 0;
}

function isOutOfRange(stage: Stage, body: Body): bool {
  for (let i = 0; i < body.links; i++) {
    const link = stage.link(i);
    if (link.x < -20 * ONE || link.x > 80 * ONE || link.y < -2 * ONE || link.y > 20 * ONE) {
      return true;
    }
  }
  return false;
}

function outcomeOf(game: Game, stage: Stage, body: Body): i32 {
  const torso = stage.link(0);
  if (torso.x >= LINE) return LINED;
  if (torso.y < body.lowest) return FELL_LOW;
  if (torso.y > body.highest) return FELL_HIGH;
  if (abs(pitchOf(stage, body)) > body.maxPitch) return FELL_PITCHED;
  return stage.tick >= game.stageTicks ? RAN : OPEN;
}

function progressScore(stage: Stage, body: Body): i32 {
  const micrometres = (<i64>stage.distance * MICRO) / ONE;
  return <i32>((micrometres * body.pointsPerMetre) / ONE);
}

function countEffort(agent: Agent): void {
  const world = agent.world;
  const stage = agent.stage;
  const body = agent.body;
  let peak = 0;
  for (let i = 0; i < body.joints.length; i++) {
    const effort = stage.joint(body.links, i).effort;
    stage.effort += effort * effort;
    peak = max(peak, effort);
  }
  let isAirborne = true;
  for (let i = 0; i < body.links; i++) {
    if ((body.feet >> i) & 1 && stage.link(i).grounded !== 0) isAirborne = false;
  }
  stage.saturatedTicks += <i32>(peak === 100);
  world.turnSaturatedTicks += <i32>(peak === 100);
  world.turnAirborneTicks += <i32>isAirborne;
  world.turnPeakEffort = max(world.turnPeakEffort, peak);
}

function squared(value: i32): f32 {
  return toFloat(value) * toFloat(value);
}

/** How far the torso is ahead of the middle of the feet. It foretells a fall sooner than height does. */
function overhang(stage: Stage, body: Body): i32 {
  let sum = 0;
  for (let i = 0; i < body.links; i++) {
    if ((body.feet >> i) & 1) sum += stage.link(0).x - stage.link(i).x;
  }
  return sum / max(popcnt(body.feet), 1);
}

/** Penalties that guide a planner. They are no part of the score. */
function earnShaping(game: Game, agent: Agent): void {
  const torso = agent.stage.link(0);
  earn(game, agent, FALL, <f32>(agent.stage.outcome >= FELL_LOW));
  earn(game, agent, PITCH, squared(pitchOf(agent.stage, agent.body) - game.easyPitch));
  earn(game, agent, HEIGHT, squared(max(agent.body.easyHeight - torso.y, 0)));
  earn(game, agent, BALANCE, squared(overhang(agent.stage, agent.body)));
  earn(game, agent, SPEED, squared(max(torso.vx - game.easySpeed, 0)));
}

/** score = distance · points per metre + upright ticks · their rate − ⌊Σ effort² / 64⌋ */
function scoreTick(game: Game, agent: Agent): void {
  const world = agent.world;
  const stage = agent.stage;
  const body = agent.body;
  const torso = stage.link(0);
  const progressBefore = progressScore(stage, body);
  const uprightBefore = stage.uprightTicks * body.uprightRate;
  const controlBefore = stage.effort / 64;

  stage.tick++;
  stage.outcome = outcomeOf(game, stage, body);
  countEffort(agent);
  const distance = min(torso.x, LINE);
  world.turnTicks++;
  world.turnDistance += distance - stage.distance;
  stage.distance = distance;
  stage.bestX = max(stage.bestX, distance);
  stage.peakSpeed = max(stage.peakSpeed, torso.vx);
  // Reaching the line early must not cost the points for staying up.
  if (stage.outcome === LINED) stage.uprightTicks = game.stageTicks;
  else if (stage.outcome < FELL_LOW) stage.uprightTicks++;
  else world.turnFalls++;

  const progress = progressScore(stage, body);
  const upright = stage.uprightTicks * body.uprightRate;
  const control = stage.effort / 64;
  world.turnScore += progress + upright - control - stage.score;
  stage.score = progress + upright - control;
  earn(game, agent, PROGRESS, <f32>(progress - progressBefore) / <f32>MICRO);
  earn(game, agent, UPRIGHT, <f32>(upright - uprightBefore) / <f32>MICRO);
  earn(game, agent, CONTROL, <f32>(control - controlBefore) / <f32>MICRO);
  earnShaping(game, agent);
}

/** All that follows a tick's physics. */
export function endTick(game: Game, agent: Agent): void {
  const world = agent.world;
  const stage = agent.stage;
  world.frame++;
  if (stage.outcome === OPEN) scoreTick(game, agent);
  else stage.held++;

  if (isOutOfRange(stage, agent.body)) {
    if (stage.outcome === OPEN) stage.outcome = RAN;
    world.fault = 1;
    world.terminal = 1;
  } else if (stage.outcome !== OPEN && stage.held >= game.holdTicks) {
    if (world.stage + 1 < game.stages.length) world.stage++;
    else world.terminal = 1;
    game.bindStage(agent);
  }
}
