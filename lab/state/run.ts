/** The live run as signals, and the commands that steer it. */
import { batch, signal } from "@preact/signals";
import type { Remote } from "comlink";
import { type Futures, type Inspection, loadScene, type Scene } from "worldfork";
import type { ViewFrame } from "../views/view.js";
import type { Host } from "../worker/host.js";
import {
  type Bookmark,
  MAX_SAMPLES,
  type RunSpec,
  type Status,
  type Update,
  type Vector,
} from "../worker/protocol.js";
import { specOf, type Task } from "./config.js";
import type { Changes } from "./fields.js";
import { Link } from "./link.js";
import { dismiss, notices, notify, report } from "./notices.js";

export interface ActiveRun {
  task: Task;
  changes: Changes;
  /** With the changes made. */
  scene: Scene;
  spec: RunSpec;
  /** Whether it went on from the world of the run before it. */
  continued: boolean;
}

/** Text that changes faster than this cannot be read. */
const READOUT_MS = 100;
const SILENT = "The simulation has stopped answering";

export const active = signal<ActiveRun | undefined>(undefined);
export const running = signal(false);
export const speed = signal(1);
/** These two follow the run as closely as the screen can. */
export const frame = signal<ViewFrame | undefined>(undefined);
export const futures = signal<Futures | undefined>(undefined);
/** For text and plots: a few times a second, and at every pause. */
export const readout = signal<
  { status: Status; world: Inspection; samples: readonly number[][] } | undefined
>(undefined);

let link: Link | undefined;
let runId = 0;
let samples: number[][] = [];
let bookmark: Bookmark | undefined;
let readoutAt = 0;
/** Commands to run or pause that are on their way. An update may not know of them yet. */
let steering = 0;
let opening: Promise<unknown> = Promise.resolve();

function receive(update: Update): void {
  if (update.run !== runId) return;
  const { status, world, action, cut } = update;
  bookmark = update.bookmark ?? bookmark;
  if (update.samples.length > 0) samples = [...samples, ...update.samples].slice(-MAX_SAMPLES);
  batch(() => {
    if (steering === 0) running.value = update.running;
    if (cut || world.frame !== frame.peek()?.world.frame || !update.running) {
      frame.value = { world, action, cut };
    }
    if (update.futures) futures.value = update.futures;
    if (!update.running || performance.now() - readoutAt > READOUT_MS) {
      readout.value = { status, world, samples };
      readoutAt = performance.now();
    }
    if (update.failure) report("The run had to stop", update.failure);
  });
}

async function pullUpdates(source: Link): Promise<void> {
  while (!source.closed) {
    try {
      receive(await source.call((host) => host.next()));
    } catch (error) {
      if (!source.closed) report("The run had to stop", error);
      running.value = false;
    }
    await new Promise(requestAnimationFrame);
  }
}

/** Goes on in a new worker from the last world that the old one reported. */
async function recover(reason: string): Promise<void> {
  const run = active.peek();
  link?.close(reason);
  running.value = false;
  dismiss(SILENT);
  if (!run) return;
  try {
    await openRun(run.task, run.changes, bookmark);
    const text = `${reason}\nThe run is paused at its last good world, and can go on from there.`;
    notify({ title: "The simulation worker crashed", text, tone: "error" });
  } catch (error) {
    report("The simulation worker crashed, and could not start again", error);
  }
}

function connect(): Link {
  if (link && !link.closed) return link;
  runId = 0;
  link = new Link({
    // One that dies before its first run fails `openRun`, and would only die again.
    onCrash: (reason) => runId > 0 && recover(reason),
    onSilence(silent) {
      if (!silent) return dismiss(SILENT);
      const text = "A search may be very large, or a plugin may be stuck.";
      const actions = [{ label: "Stop it and recover", run: () => recover("It did not answer.") }];
      notify({ title: SILENT, text, tone: "warning", actions });
    },
  });
  return link;
}

async function replaceRun(task: Task, changes: Changes, from?: Bookmark): Promise<void> {
  const spec = specOf(task, changes);
  const scene = await loadScene(spec.source, { plugins: spec.plugins });
  const source = connect();
  const isFirst = runId === 0;
  const update = await source.call((host) => host.open(spec, from));
  runId = update.run;
  samples = from ? samples.filter(([time]) => time <= update.status.frames * scene.dt) : [];
  batch(() => {
    notices.value = [];
    // Real time needs deadlines, and full speed has none.
    if (update.status.clock === "real-time" && speed.peek() === Infinity) speed.value = 1;
    if (!from) futures.value = undefined;
    active.value = { task, changes, scene, spec, continued: from !== undefined };
    running.value = false;
    receive(update);
  });
  if (isFirst) void pullUpdates(source);
}

/** One at a time, in the order of asking. */
function inTurn(job: () => Promise<void>): Promise<void> {
  const done = opening.then(job);
  opening = done.catch(() => {});
  return done;
}

/** The one way to a new run, which starts paused. If this throws, the old run is still in place. */
export function openRun(task: Task, changes: Changes, from?: Bookmark): Promise<void> {
  return inTurn(() => replaceRun(task, changes, from));
}

/** The run goes on in its world. `changes` may differ from its own in reward weights only. */
export function changeRewards(task: Task, changes: Changes): Promise<void> {
  return inTurn(async () => {
    const spec = specOf(task, changes);
    const scene = await loadScene(spec.source, { plugins: spec.plugins });
    await connect().call((host) => host.changeRewards(spec.source));
    active.value = { task, changes, scene, spec, continued: true };
  });
}

/** Sends a command to the worker, after any run that is being opened, and reports its failure. */
export async function command<T>(
  action: (host: Remote<Host>) => Promise<T>,
): Promise<T | undefined> {
  try {
    await opening;
    return await link?.call(action);
  } catch (error) {
    if (!link?.closed) report("That did not work", error);
    return undefined;
  }
}

/** The controls answer at once. The worker's answer, whether it runs, then has the last word. */
async function steer(
  runs: boolean,
  action: (host: Remote<Host>) => Promise<boolean>,
): Promise<void> {
  running.value = runs;
  steering++;
  const answer = await command(action);
  if (--steering === 0) running.value = answer ?? false;
}

function start(step: boolean): void {
  if (!active.peek() || readout.peek()?.status.terminal) return;
  void steer(true, (host) => host.play({ speed: speed.peek(), step }));
}

export const play = (): void => start(false);

/** Runs until the next decision is due. */
export const step = (): void => start(true);

export function pause(): void {
  if (running.peek()) void steer(false, (host) => host.pause());
}

export const toggle = (): void => (running.peek() ? pause() : play());

export function setSpeed(value: number): void {
  speed.value = value;
  if (running.peek()) play();
}

export async function restart(): Promise<void> {
  const run = active.peek();
  if (run) await openRun(run.task, run.changes).catch((error) => report("Cannot restart", error));
}

export function push(body: number, velocity: Vector): void {
  void command((host) => host.push(body, velocity));
}

export function advanceWave(): void {
  void steer(false, (host) => host.advanceWave());
}
