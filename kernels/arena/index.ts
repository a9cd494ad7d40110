/** The arena kernel: load four worlds into lanes, run all their frames, store them. */
import { callPlugins, EXTEND } from "../wide/group";
import { GATHER, Job, OBSERVE_STATE, STEP, TRACE } from "../wide/job";
import { any, below, equals, increment, ints, LANES, zero } from "../wide/lanes";
import { Arena } from "./arena";
import { accelerate, holdAction } from "./forces";
import { moveBodies } from "./motion";
import { observeSensors, observeState, trace } from "./observe";
import { runEvents } from "./task/events";
import { afterMotion, beforeMotion } from "./task/rewards";
import { lookUpGate } from "./task/targets";

/** Rebuilds all that is derived from the state, so that nothing outlives a call but the rows. */
function unpack(arena: Arena): void {
  arena.paired.length = 0;
  for (let i = 0; i < arena.bodies.length; i++) {
    arena.bodies.at(i).resetDerived();
    arena.bodies.at(i).clearRound();
  }
  for (let i = 0; i < arena.vehicles.length && arena.gates.length > 0; i++) {
    const vehicle = arena.vehicles.at(i);
    lookUpGate(vehicle.gatesPassed, vehicle.gate, arena);
  }
}

function runFrame(arena: Arena): void {
  for (let i = 0; i < arena.bodies.length; i++) {
    const body = arena.bodies.at(i);
    body.active = arena.live & body.inPlay;
    body.startX = body.x;
    body.startY = body.y;
    body.flushTinySpeeds();
  }
  const distanceBefore = beforeMotion(arena);
  for (let substep = 0; substep < arena.substeps; substep++) {
    accelerate(arena);
    moveBodies(arena);
  }
  afterMotion(arena, distanceBefore);
  runEvents(arena);
  arena.frame = increment(arena.frame, arena.live);
  arena.framesRun = increment(arena.framesRun, arena.live);
  if (arena.hasExtensions) callPlugins(EXTEND, arena);
}

function observe(arena: Arena, task: i32): void {
  if (task === OBSERVE_STATE) observeState(arena);
  else observeSensors(arena);
}

function runSteps(job: Job, arena: Arena, first: i32): void {
  const frames = job.beginCall(arena, first);
  for (let step = 0; step < job.steps; step++) {
    job.beginStep(arena, first, step);
    for (let i = 0; i < arena.vehicles.length; i++) holdAction(arena.vehicles.at(i), arena);
    for (let frame = 0; ; frame++) {
      arena.live = below(ints(frame), frames) & equals(arena.terminal, zero());
      if (!any(arena.live)) break;
      runFrame(arena);
    }
    job.endStep(arena, first, step);
    if (job.traces) trace(arena);
    if (!job.observes) continue;
    for (let i = 0; i < arena.bodies.length; i++) arena.bodies.at(i).resetRotation();
    observe(arena, job.observes);
  }
  job.endCall(arena, first);
  job.storeRows(arena, first);
}

function runGroup(job: Job, arena: Arena, first: i32): void {
  job.loadRows(arena, first);
  unpack(arena);
  if (job.task === STEP) runSteps(job, arena, first);
  else if (job.task === TRACE) trace(arena);
  else observe(arena, job.task);
}

/** Does one chunk of a job on one thread, whose heartbeat is at `pulse`. */
export function run(job: Job, chunk: i32, thread: i32, pulse: usize): void {
  const arena = changetype<Arena>(job.workspaces + thread * job.workspaceBytes);
  arena.pulse = pulse;
  const start = chunk * job.groupsPerChunk;
  const end = min(start + job.groupsPerChunk, job.groups);
  if (job.task === GATHER) job.copyRows(start, end);
  for (let group = start; group < end && job.task !== GATHER; group++) {
    arena.beat();
    runGroup(job, arena, LANES * group);
  }
}
