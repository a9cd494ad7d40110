/** The locomotion kernel: copy four worlds' rows to the other bank, and run their ticks there. */
import { EXTEND, SENSE } from "../wide/group";
import { GATHER, Job, OBSERVE_SENSORS, OBSERVE_STATE, STEP, TRACE } from "../wide/job";
import {
  any,
  below,
  equals,
  hasLane,
  increment,
  ints,
  LANES,
  loadAcross,
  zero,
} from "../wide/lanes";
import { setTargets } from "./drive";
import { Game } from "./game";
import { observeSensors, observeState, trace } from "./observe";
import { runPlugins } from "./plugins";
import { World } from "./rows";
import { endTick, startTurn } from "./rules";
import { runPhysics } from "./tick";

/** Worlds in different stages have different bodies, so the physics runs once for each body. */
function runTick(game: Game): void {
  const onRig = game.onRig;
  for (let i = 0; i < game.bodies.length; i++) {
    onRig.length = 0;
    for (let lane = 0; lane < LANES; lane++) {
      const agent = game.agents.at(lane);
      if (!hasLane(game.live, lane) || agent.body !== game.bodies.at(i)) continue;
      startTurn(agent);
      setTargets(game, agent);
      onRig.set(onRig.length++, agent);
    }
    if (onRig.length > 0) runPhysics(game, game.bodies.at(i));
  }
  for (let lane = 0; lane < LANES; lane++) {
    if (hasLane(game.live, lane)) endTick(game, game.agents.at(lane));
  }
  game.framesRun = increment(game.framesRun, game.live);
  if (game.hasExtensions) runPlugins(EXTEND, game);
}

/** Writes each world's observations or trace, from `offset` bytes into its output. */
function writeOutput(job: Job, game: Game, first: i32, task: i32, offset: i32): void {
  if (task !== TRACE && game.pluginSensors.length > 0) runPlugins(SENSE, game);
  for (let lane = 0; lane < LANES; lane++) {
    const agent = game.agents.at(lane);
    game.output = job.output + (first + lane) * job.outputStride + offset;
    if (task === OBSERVE_STATE) observeState(game, agent);
    else if (task === OBSERVE_SENSORS) observeSensors(game, agent);
    else trace(game, agent);
  }
}

function runSteps(job: Job, game: Game, first: i32): void {
  const frames = job.beginCall(game, first);
  const terminals = job.to + first * job.rowBytes + offsetof<World>("terminal");
  for (let step = 0; step < job.steps; step++) {
    job.beginStep(game, first, step);
    for (let frame = 0; ; frame++) {
      game.terminal = loadAcross(terminals, job.rowBytes);
      game.live = below(ints(frame), frames) & equals(game.terminal, zero());
      if (!any(game.live)) break;
      game.beat();
      runTick(game);
    }
    job.endStep(game, first, step);
    const offset = step * (job.outputStride / job.steps);
    if (job.traces) writeOutput(job, game, first, TRACE, offset);
    const traced = job.traces ? 16 * game.maxLinks : 0;
    if (job.observes) writeOutput(job, game, first, job.observes, offset + traced);
  }
  job.endCall(game, first);
}

function runGroup(job: Job, game: Game, first: i32): void {
  for (let lane = 0; lane < LANES; lane++) {
    const agent = game.agents.at(lane);
    agent.world = changetype<World>(job.to + (first + lane) * job.rowBytes);
    game.bindStage(agent);
  }
  if (job.task === STEP) runSteps(job, game, first);
  else writeOutput(job, game, first, job.task, 0);
}

/** Does one chunk of a job on one thread, whose heartbeat is at `pulse`. */
export function run(job: Job, chunk: i32, thread: i32, pulse: usize): void {
  const game = changetype<Game>(job.workspaces + thread * job.workspaceBytes);
  game.pulse = pulse;
  const start = chunk * job.groupsPerChunk;
  const end = min(start + job.groupsPerChunk, job.groups);
  job.copyRows(start, end);
  for (let group = start; group < end && job.task !== GATHER; group++) {
    game.beat();
    runGroup(job, game, LANES * group);
  }
}
