/** The result of a fork: both branches as pictures, and their figures side by side. */
import { strToU8, zipSync } from "fflate";
import { Download } from "lucide-preact";
import {
  type ExperimentSpec,
  type Outcome,
  openRecording,
  type Recording,
  type Scene,
} from "worldfork";
import { metricName, number, signed, type Table } from "#lab-support";
import { Button } from "../../ui/button.js";
import { download } from "../../ui/files.js";
import { figure, NONE, words } from "../../ui/format.js";
import { letterOf } from "./forms.js";
import { DataTable } from "./results.js";
import { TwinViews } from "./twin-views.js";
import type { Branch } from "./worker.js";

export interface Fork {
  scene: Scene;
  spec: ExperimentSpec;
  /** The frame that both branches start from. */
  frame: number;
  hasGoal: boolean;
  branches: Branch[];
  recordings: Recording[];
}

export async function openFork(
  scene: Scene,
  spec: ExperimentSpec,
  branches: Branch[],
): Promise<Fork> {
  const recordings = await Promise.all(branches.map(({ recording }) => openRecording(recording)));
  const { frame } = (await recordings[0].frame(0)).world;
  const hasGoal = (spec.goal ?? scene.goal) !== undefined;
  return { scene, spec, frame, hasGoal, branches, recordings };
}

function save({ scene, spec, frame, branches }: Fork): void {
  const fileOf = (at: number): string => `${letterOf(at)}.wfr`;
  const outcomes = branches.map(({ outcome }, at) => ({ recording: fileOf(at), ...outcome }));
  const summary = { version: 1, frame, spec, branches: outcomes, scene: scene.source };
  const files = Object.fromEntries(branches.map(({ recording }, at) => [fileOf(at), recording]));
  download(
    "fork.zip",
    zipSync({ ...files, "fork.json": strToU8(JSON.stringify(summary, null, 2)) }),
  );
}

function outcomeTable({ branches, hasGoal }: Fork): Table {
  const [a, b] = branches.map(({ outcome }) => outcome);
  const measures: [string, (outcome: Outcome) => number | null][] = [
    ["Time to goal (s)", (outcome) => (hasGoal ? outcome.completionSeconds : 0)],
    ["Reward", (outcome) => outcome.reward],
    ...Object.keys(a.metrics).map((name): (typeof measures)[number] => [
      words(metricName(name)),
      ({ metrics }) => metrics[name],
    ]),
    ["Contacts", (outcome) => outcome.contacts],
    ["Effort", (outcome) => outcome.controlEffort],
    ["Work", (outcome) => outcome.work],
    ["Decision (ms)", (outcome) => outcome.meanPlanningMs],
  ];
  const rows = measures.flatMap(([name, measure]) => {
    const [first, second] = [measure(a), measure(b)];
    if (name !== "Reward" && first === 0 && second === 0) return [];
    const change = first === null || second === null ? NONE : signed(first - second);
    return [[name, number(first), number(second), change]];
  });
  const hashes = [
    "Final world",
    a.hash.slice(0, 8),
    b.hash.slice(0, 8),
    a.hash === b.hash ? "same" : "differs",
  ];
  return {
    title: "Outcomes",
    columns: ["Measure", ...branches.map(({ name }) => name), "First − second"],
    rows: [...rows, hashes].map((row) => row.map((text) => ({ text }))),
  };
}

export function Branches({ fork }: { fork: Fork }) {
  return (
    <section class="results" aria-label="Branches">
      <header class="row wrap">
        <div>
          <h3>
            {fork.scene.name}, from frame {figure(fork.frame)}
          </h3>
          <p class="note">One seed shows what can happen. Compare planners to see what is usual.</p>
        </div>
        <Button
          label="Export"
          title="Both recordings, with their settings"
          glyph={Download}
          onClick={() => save(fork)}
        />
      </header>
      <TwinViews {...fork} />
      <DataTable table={outcomeTable(fork)} />
    </section>
  );
}
