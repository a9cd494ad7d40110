import { availableParallelism } from "node:os";
import { createRun, type Run } from "../runs/run.js";
import {
  BAD_INPUT,
  count,
  FAILED,
  harmless,
  oneLine,
  print,
  printJson,
  reportFailure,
  table,
} from "./output.js";
import { startProgress } from "./progress.js";
import { openScene, reportFindings } from "./scene-file.js";

/** For a scene that allows no particular time. */
const DEFAULT_SECONDS = 20;
/** A decision is a few milliseconds of work, which more threads than this do not share well. */
const MOST_THREADS = 8;

interface RunFlags {
  planner?: string;
  set?: Record<string, string>;
  seconds?: number;
  seed?: number;
  threads?: number;
  plugin?: string[];
  json?: boolean;
}

export async function run(name: string, flags: RunFlags): Promise<void> {
  const opened = await openScene(name, flags.plugin);
  reportFindings(name, opened);
  const { scene } = opened;
  if (!scene) {
    process.exitCode = BAD_INPUT;
    return;
  }
  const { planner, seed, threads } = flags;
  const settings = { threads: Math.min(availableParallelism(), MOST_THREADS), ...flags.set };
  const run = await createRun(scene, { planner, settings, seed, threads });
  try {
    await drive(run, flags.seconds === undefined ? allowedFrames(run) : flags.seconds / scene.dt);
    if (flags.json) printJson(run.summary());
    else print(describeRun(run));
  } catch (error) {
    reportFailure(error, FAILED);
  } finally {
    run.dispose();
  }
}

function allowedFrames({ goal, scene }: Run): number {
  if (goal?.seconds) return goal.seconds / scene.dt;
  return goal?.metric === "survival" ? Math.ceil(goal.target) : DEFAULT_SECONDS / scene.dt;
}

async function drive(run: Run, length: number): Promise<void> {
  const frames = Math.max(1, Math.round(length));
  const { totals, scene } = run;
  const status = (): string => {
    const time = `${(totals.frames * scene.dt).toFixed(1)} of ${seconds(frames * scene.dt)}`;
    return harmless(oneLine(`${time}  ${describeMetrics(run.world.inspect(0).metrics)}`));
  };
  const progress = await startProgress();
  try {
    while (totals.frames < frames && !run.terminal) {
      run.step();
      progress.update(totals.frames / frames, status);
    }
  } finally {
    progress.stop();
  }
}

const figure = (value: number): string =>
  value.toLocaleString("en-US", { maximumFractionDigits: 2 });

const seconds = (value: number): string => `${figure(value)} s`;

/** Those that are not 0. */
function describeMetrics(metrics: Record<string, number>): string {
  const counted = Object.entries(metrics).filter(([, value]) => value !== 0);
  return counted.map(([name, value]) => `${name} ${figure(value)}`).join(", ");
}

function describeRun(run: Run): string {
  const { goal, goalFrame, scene } = run;
  const result = run.summary();
  const simulated = result.frames * scene.dt;
  const ending = result.terminal ? ", when the world ended" : "";
  const rows = [["Ran", `${seconds(simulated)} (${count(result.frames, "frame")})${ending}`]];
  if (goal) {
    const outcome =
      goalFrame === undefined ? "not reached" : `reached after ${seconds(goalFrame * scene.dt)}`;
    rows.push(["Goal", `${goal.metric} ≥ ${figure(goal.target)}: ${outcome}`]);
  }
  rows.push(["Totals", describeMetrics(result.metrics) || "all 0"]);
  rows.push(["Reward", figure(result.reward)]);
  if (result.decisions > 0) {
    const wall = result.planningMs / 1000;
    const work = `${count(result.decisions, "decision")}, ${count(result.simulatedFrames, "frame")}`;
    const speed = `${seconds(wall)} on ${count(result.threads, "thread")}`;
    rows.push(["Planning", `${work} in ${speed}: ${figure(simulated / wall)}× real time`]);
  }
  rows.push(["Hash", result.hash]);
  const title = `${result.scene} (planner ${result.planner}, seed ${result.seed})`;
  return `${oneLine(title)}\n${table(rows)}`;
}
