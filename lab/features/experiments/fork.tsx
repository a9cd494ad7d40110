/** Two variants from the frame on show. */
import { signal } from "@preact/signals";
import { strToU8, zipSync } from "fflate";
import { Copy, Download, GitFork } from "lucide-preact";
import {
  type ExperimentSpec,
  type Outcome,
  openRecording,
  type Recording,
  type Scene,
} from "worldfork";
import { number, signed, type Table, type Trial } from "#lab-support";
import { shownState } from "../../state/playback.js";
import { type ActiveRun, pause } from "../../state/run.js";
import { shownReadout } from "../../state/view.js";
import { Button } from "../../ui/button.js";
import { download } from "../../ui/files.js";
import { figure, NONE, words } from "../../ui/format.js";
import { differences, forkSpec, letterOf, variants } from "./draft.js";
import { Launcher, Options, VariantCard } from "./forms.js";
import { createJob } from "./job.js";
import { DataTable, useReveal } from "./results.js";
import { TwinViews } from "./twin-views.js";

interface Fork {
  scene: Scene;
  spec: ExperimentSpec;
  /** The frame that both branches start from. */
  frame: number;
  trials: Trial[];
  recordings: Recording[];
}

const ALREADY_THERE = "It already meets the goal.\nSet a higher one, or turn off Stop at success.";

const job = createJob("Cannot fork this frame");
const result = signal<Fork | undefined>(undefined);

function start(run: ActiveRun): void {
  pause();
  void job.start(
    async (tasks, onProgress) => {
      const spec = forkSpec(run.scene);
      const trials = await tasks.fork(spec, await shownState(true), run.spec, onProgress);
      if (trials.every(({ outcome }) => outcome.frames === 0)) {
        throw new Error(trials[0].outcome.terminal ? "Its world has ended." : ALREADY_THERE);
      }
      const recordings = await Promise.all(
        trials.map((trial) => openRecording(trial.recording as Uint8Array)),
      );
      const { frame } = (await recordings[0].frame(0)).world;
      return { scene: run.scene, spec, frame, trials, recordings };
    },
    (fork) => (result.value = fork),
  );
}

function save({ scene, spec, frame, trials }: Fork): void {
  const branches = trials.map(({ outcome }, at) => ({
    recording: `${letterOf(at)}.wfr`,
    ...outcome,
  }));
  const summary = { version: 1, frame, spec, branches, scene: scene.source };
  const files = Object.fromEntries(
    branches.map(({ recording }, at) => [recording, trials[at].recording]),
  );
  download(
    "fork.zip",
    zipSync({ ...files, "fork.json": strToU8(JSON.stringify(summary, null, 2)) }),
  );
}

function outcomeTable([a, b]: readonly Outcome[]): Table {
  const measures: [string, (outcome: Outcome) => number | null][] = [
    ["Reward", (outcome) => outcome.reward],
    ["Time to goal (s)", (outcome) => outcome.completionSeconds],
    ...Object.keys(a.metrics).map((name): (typeof measures)[number] => [
      words(name),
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
    const change = first === null || second === null ? NONE : signed(second - first);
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
    columns: ["Measure", "A", "B", "B − A"],
    rows: [...rows, hashes].map((row) => row.map((text) => ({ text }))),
  };
}

function Branches({ fork }: { fork: Fork }) {
  const outcomes = fork.trials.map(({ outcome }) => outcome);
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
      <TwinViews scene={fork.scene} recordings={fork.recordings} outcomes={outcomes} />
      <DataTable table={outcomeTable(outcomes)} />
    </section>
  );
}

export function ForkAndCompare({ run }: { run: ActiveRun }) {
  const { scene } = run;
  const [a, b] = variants.value;
  const changes = differences(scene, a, b);
  const reveal = useReveal(result.value);
  return (
    <>
      <div class="card-grid">
        <Options keys={["seed", "maxFrames", "metric", "target", "stopAtSuccess", "equalWork"]} />
        {[0, 1].map((index) => (
          <VariantCard key={index} scene={scene} index={index}>
            <Button
              label={`Copy to ${letterOf(1 - index)}`}
              glyph={Copy}
              look="quiet"
              onClick={() =>
                (variants.value = variants.value.with(1 - index, variants.value[index]))
              }
            />
          </VariantCard>
        ))}
      </div>
      <Launcher
        job={job}
        label={`Fork frame ${figure(shownReadout.value?.world.frame ?? 0)}`}
        glyph={GitFork}
        start={() => start(run)}
      >
        <p class="note differences">
          {changes.length > 0
            ? `From A to B · ${changes.join(" · ")}`
            : "A and B are the same, so their branches will be too."}
        </p>
      </Launcher>
      <div ref={reveal}>{result.value && <Branches key={result.value} fork={result.value} />}</div>
    </>
  );
}
