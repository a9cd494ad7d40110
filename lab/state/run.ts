/** The live run as signals, and the commands that steer it. */
import { batch, computed, signal } from "@preact/signals";
import { type Remote, transfer } from "comlink";
import { type Command, type Futures, type Inspection, loadScene, type Scene } from "worldfork";
import type { RunState } from "#lab-support";
import type { Velocity, ViewFrame } from "../render/view.js";
import type { Changes } from "../ui/field.js";
import { dismiss, notices, notify, report } from "../ui/notices.js";
import { specOf, type Task } from "./config.js";
import { HostConnection } from "./connection.js";
import { autosave } from "./storage/autosave.js";
import { Feed } from "./storage/feed.js";
import { RecordingFile } from "./storage/recording-file.js";
import { checkRoomFor, keepIfUnstored } from "./storage/unstored.js";
import type { OpenedRecording } from "./timeline-source.js";
import type { Host } from "./worker/host.js";
import {
  MAX_SAMPLES,
  type RunSpec,
  type Start,
  type Status,
  type Update,
} from "./worker/protocol.js";

export interface ActiveRun {
  task: Task;
  changes: Changes;
  /** The task's scene with the changes applied. */
  scene: Scene;
  spec: RunSpec;
  /** Whether it went on from the world of the run before it. */
  continued: boolean;
  /** The state or checkpoint that it started from, if it did. */
  from?: Pick<Start, "file" | "fresh">;
  /** Set while a recording is being viewed. The run then stays paused, and only supplies the scene. */
  opened?: OpenedRecording;
}

export type Origin = Start & Pick<ActiveRun, "opened">;

/** All that the page holds of a run, besides what each update brings. */
interface RunOnPage {
  run: ActiveRun;
  feed: Feed;
  samples: number[][];
  futures?: Futures;
}

/** Text that changes faster than this cannot be read. */
const READOUT_MS = 100;
const SILENT = "The simulation has stopped answering";

export const active = signal<ActiveRun | undefined>(undefined);
/** The live run's recording. */
export const feed = signal<Feed | undefined>(undefined);
/** The live run, while an opened recording is on show. */
const behind = signal<RunOnPage | undefined>(undefined);
/** Unlike `feed`, it stays that of the live run while a recording is open. */
export const liveFile = computed(() => (behind.value?.feed ?? feed.value)?.file);
export const running = signal(false);
/** Whether the worker has said that the run stands still, which it does a moment after a pause. */
const hasStopped = signal(true);
export const isAtRest = computed(() => hasStopped.value && !running.value);
export const speed = signal(1);
/** These two follow the run as closely as the screen can. */
export const frame = signal<ViewFrame | undefined>(undefined);
export const futures = signal<Futures | undefined>(undefined);
/** For text and plots: a few times a second, and at every pause. */
export const readout = signal<
  { status: Status; world: Inspection; samples: readonly number[][] } | undefined
>(undefined);

/** Commands that each new run of a task gets again, by their subjects. */
const settings = new WeakMap<Task, Map<string, Command>>();

let connection: HostConnection | undefined;
let runId = 0;
let samples: number[][] = [];
let recovery: RunState | undefined;
let readoutAt = 0;
/** Run and pause commands in flight. While there are any, an update's `running` may be stale. */
let steering = 0;
let opening: Promise<unknown> = Promise.resolve();

function receive(update: Update): void {
  if (update.run !== runId) return;
  const { status, world, action, cut } = update;
  recovery = update.recovery ?? recovery;
  if (update.hasRewound) samples = [];
  if (update.samples.length > 0) samples = [...samples, ...update.samples].slice(-MAX_SAMPLES);
  batch(() => {
    if (steering === 0) running.value = update.running;
    hasStopped.value = !update.running;
    if (cut || world.frame !== frame.peek()?.world.frame || !update.running) {
      frame.value = { world, action, cut };
    }
    feed.peek()?.advance(update.recorded);
    if (update.futures || update.hasRewound) futures.value = update.futures;
    if (!update.running || performance.now() - readoutAt > READOUT_MS) {
      readout.value = { status, world, samples };
      readoutAt = performance.now();
    }
    if (update.failure) report("The run had to stop", update.failure);
  });
}

async function pullUpdates(source: HostConnection): Promise<void> {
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
  connection?.close(reason);
  for (const live of [feed.peek(), behind.peek()?.feed]) live?.disconnect();
  running.value = false;
  dismiss(SILENT);
  if (!run) return;
  try {
    await openRun(run.task, run.changes, { recovery, opened: run.opened });
    const text = `${reason}\nThe run is paused at its last good world, and can go on from there.`;
    notify({ title: "The simulation worker crashed", text, tone: "error" });
  } catch (error) {
    report("The simulation worker crashed, and could not start again", error);
  }
}

function connect(): HostConnection {
  if (connection && !connection.closed) return connection;
  runId = 0;
  connection = new HostConnection({
    // A crash before the first run makes `openRun` fail. A new worker would only crash again.
    onCrash: (reason) => runId > 0 && recover(reason),
    onSilence(silent) {
      if (!silent) return dismiss(SILENT);
      const text = "A search may be very large, or a plugin may be stuck.";
      const actions = [{ label: "Stop it and recover", run: () => recover("It did not answer.") }];
      notify({ title: SILENT, text, tone: "warning", actions });
    },
  });
  return connection;
}

/** Brings the page's part of the live recording up to date. `withTrees` adds the latest decisions'. */
export async function syncRecording(withTrees = false): Promise<void> {
  const source = connection;
  if (!source || source.closed || runId === 0) return;
  await feed.peek()?.sync(() => source.call((host) => host.syncRecording(withTrees)));
}

/** Throws if the run cannot be stored and the user would rather keep it. */
async function storeLiveRun(): Promise<void> {
  const file = liveFile.peek();
  if (!file) return;
  running.value = false;
  if (connection && !connection.closed) await connection.call((host) => host.pause());
  await syncRecording(true);
  if (!(await autosave(file))) throw new Error("The present run has not been stored, so it stays.");
  checkRoomFor(file);
}

function retire(old: Feed | undefined): void {
  old?.close();
  if (old) keepIfUnstored(old.file);
}

function turnTo(next: RunOnPage, update: Update): void {
  const { opened } = active.peek() ?? {};
  if (opened !== next.run.opened) opened?.recording.close();
  runId = update.run;
  samples = next.samples;
  batch(() => {
    notices.value = [];
    // Real time needs deadlines, and full speed has none.
    if (update.status.clock === "real-time" && speed.peek() === Infinity) speed.value = 1;
    futures.value = next.futures;
    active.value = next.run;
    feed.value = next.feed;
    running.value = false;
    receive({ ...update, cut: true });
  });
}

async function replaceRun(
  task: Task,
  changes: Changes,
  { opened, ...start }: Origin,
): Promise<void> {
  const spec = specOf(task, changes);
  const scene = await loadScene(spec.source, { plugins: spec.plugins });
  await storeLiveRun();
  const source = connect();
  const isFirst = runId === 0;
  const next = new Feed(
    RecordingFile.blank({ name: scene.name, planner: spec.planner, seed: spec.seed, dt: scene.dt }),
  );
  const { score } = task.kind.presentation(scene);
  const to = transfer({ page: next.port, entry: next.file.entry, score }, [next.port]);
  const update = await source
    .call((host) => (opened ? host.openInFront(spec, to) : host.open(spec, to, start)))
    .catch((error) => {
      next.close();
      throw error;
    });
  next.firstStep = update.status.frames;

  const [before, old] = [active.peek(), feed.peek()];
  // A new worker has no live run behind the recording.
  if (!opened || isFirst) {
    retire(behind.peek()?.feed);
    behind.value = undefined;
  }
  if (opened && !isFirst && before && old && !before.opened)
    behind.value = { run: before, feed: old, samples, futures: futures.peek() };
  else retire(old);

  const continued = start.recovery !== undefined;
  const from = continued ? before?.from : start.file && start;
  const run = { task, changes, scene, spec, continued, opened, from };
  const kept = continued && {
    samples: samples.filter(([time]) => time <= update.status.frames * scene.dt),
    futures: futures.peek(),
  };
  turnTo({ run, feed: next, samples: [], ...kept }, update);
  if (isFirst) void pullUpdates(source);
  if (!opened && !start.file && !continued)
    for (const [subject, order] of settings.get(task) ?? []) send(subject, order);
}

/** Runs are opened and changed one at a time, in the order of the calls. */
function enqueue(job: () => Promise<void>): Promise<void> {
  const done = opening.then(job);
  opening = done.catch(() => {});
  return done;
}

/** The one way to a new run, which starts paused. If this throws, the old run is still in place. */
export function openRun(task: Task, changes: Changes, origin: Origin = {}): Promise<void> {
  return enqueue(() => replaceRun(task, changes, origin));
}

/** Returns to the live run that the recording stands in front of, or else starts the recording's scene. */
export function closeRecording(): Promise<void> {
  return enqueue(async () => {
    const [shown, live] = [active.peek(), behind.peek()];
    if (!shown?.opened) return;
    if (!live) return replaceRun(shown.task, shown.changes, {});
    const update = await connect().call((host) => host.returnToLive());
    feed.peek()?.close();
    behind.value = undefined;
    turnTo(live, update);
  });
}

/** The run goes on in its world. `changes` may differ from its own in reward weights only. */
export function changeRewards(task: Task, changes: Changes): Promise<void> {
  return enqueue(async () => {
    const spec = specOf(task, changes);
    const scene = await loadScene(spec.source, { plugins: spec.plugins });
    await connect().call((host) => host.changeRewards(spec.source));
    active.value = { ...active.peek(), task, changes, scene, spec, continued: true };
  });
}

/** Like `command`, but a failure is the caller's to handle. */
export async function callHost<T>(action: (host: Remote<Host>) => Promise<T>): Promise<T> {
  await opening;
  if (!connection) throw new Error("No run is open.");
  return connection.call(action);
}

/** Sends a command to the worker, after any run that is being opened, and reports its failure. */
export async function command<T>(
  action: (host: Remote<Host>) => Promise<T>,
): Promise<T | undefined> {
  try {
    return await callHost(action);
  } catch (error) {
    if (connection && !connection.closed) report("The command failed", error);
    return undefined;
  }
}

/** Sets `running` at once, so that the buttons respond; the worker's reply then corrects it. */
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
  if (!active.peek() || active.peek()?.opened || readout.peek()?.status.terminal) return;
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

/** Like `openRun`, but the new run goes on running if the old one was. */
export async function restartWith(task: Task, changes: Changes, from?: Start): Promise<void> {
  const wasRunning = running.peek();
  await openRun(task, changes, from);
  if (wasRunning) play();
}

export async function restart(): Promise<void> {
  const run = active.peek();
  if (!run || run.opened) return;
  await restartWith(run.task, run.changes, run.from).catch((error) =>
    report("Cannot restart", error),
  );
}

export async function push(body: number, velocity: Velocity): Promise<void> {
  const run = active.peek();
  if (!run || velocity.every((speed) => speed === 0)) return;
  const name = run.task.kind.bodyNames(run.scene)[body] ?? "A piece";
  if ((await command((host) => host.push(body, velocity, `${name} pushed`))) !== false) return;
  const text = readout.peek()?.status.terminal
    ? "The world has ended."
    : "It is fixed, or the scene moves it, or it cannot move that way.";
  notify({ title: `${name} cannot be pushed`, text, tone: "info" });
}

/** For a control that is being dragged. A command may be overtaken by a later one about its `subject`. */
export function send(subject: string, order: Command): void {
  void command((host) => host.send(subject, order));
}

/** Like `send`, for a setting, which also holds after a restart. */
export function sendSetting(subject: string, order: Command): void {
  const task = active.peek()?.task;
  if (task) settings.set(task, new Map(settings.get(task)).set(subject, order));
  send(subject, order);
}

export function advanceWave(): void {
  void steer(false, (host) => host.advanceWave());
}
