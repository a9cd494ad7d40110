/** The locomotion kernel: copy four worlds' rows to the other bank, and run their ticks there. */
import { EXTEND, SENSE } from "../wide/group";
import {
  beginCall,
  beginStep,
  copyRows,
  endCall,
  endStep,
  GATHER,
  Job,
  OBSERVE_SENSORS,
  OBSERVE_STATE,
  STEP,
  TRACE,
} from "../wide/job";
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

/** Worlds in different stages have different bodies, so each body takes its own in turn. */
function runTick(game: Game): void {
  const team = game.team;
  for (let i = 0; i < game.bodies.length; i++) {
    team.length = 0;
    for (let lane = 0; lane < LANES; lane++) {
      const player = game.players.at(lane);
      if (!hasLane(game.live, lane) || player.body !== game.bodies.at(i)) continue;
      startTurn(player);
      setTargets(game, player);
      team.set(team.length++, player);
    }
    if (team.length > 0) runPhysics(game, game.bodies.at(i));
  }
  for (let lane = 0; lane < LANES; lane++) {
    if (hasLane(game.live, lane)) endTick(game, game.players.at(lane));
  }
  game.framesRun = increment(game.framesRun, game.live);
  if (game.hasExtensions) runPlugins(EXTEND, game);
}

/** Writes each world's output of one task, `skipped` bytes in. */
function measure(job: Job, game: Game, first: i32, task: i32, skipped: i32): void {
  if (task !== TRACE && game.pluginSensors.length > 0) runPlugins(SENSE, game);
  for (let lane = 0; lane < LANES; lane++) {
    const player = game.players.at(lane);
    game.output = job.output + (first + lane) * job.outputStride + skipped;
    if (task === OBSERVE_STATE) observeState(game, player);
    else if (task === OBSERVE_SENSORS) observeSensors(game, player);
    else trace(game, player);
  }
}

function runSteps(job: Job, game: Game, first: i32): void {
  const frames = beginCall(job, game, first);
  const terminals = job.to + first * job.rowBytes + offsetof<World>("terminal");
  for (let step = 0; step < job.steps; step++) {
    beginStep(job, game, first, step);
    for (let frame = 0; ; frame++) {
      game.terminal = loadAcross(terminals, job.rowBytes);
      game.live = below(ints(frame), frames) & equals(game.terminal, zero());
      if (!any(game.live)) break;
      game.beat();
      runTick(game);
    }
    endStep(job, game, first, step);
    if (job.outputStride > 0) measure(job, game, first, TRACE, 16 * game.mostLinks * step);
  }
  endCall(job, game, first);
}

function runGroup(job: Job, game: Game, first: i32): void {
  for (let lane = 0; lane < LANES; lane++) {
    const player = game.players.at(lane);
    player.world = changetype<World>(job.to + (first + lane) * job.rowBytes);
    game.seat(player);
  }
  if (job.task === STEP) runSteps(job, game, first);
  else measure(job, game, first, job.task, 0);
}

/** Does one chunk of a job on one thread, whose heartbeat is at `pulse`. */
export function run(job: Job, chunk: i32, thread: i32, pulse: usize): void {
  const game = changetype<Game>(job.workspaces + thread * job.workspaceBytes);
  game.pulse = pulse;
  const start = chunk * job.groupsPerChunk;
  const end = min(start + job.groupsPerChunk, job.groups);
  copyRows(job, start, end);
  for (let group = start; group < end && job.task !== GATHER; group++) {
    game.beat();
    runGroup(job, game, LANES * group);
  }
}
