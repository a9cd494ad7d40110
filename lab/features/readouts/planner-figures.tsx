import { computed } from "@preact/signals";
import { Waves } from "lucide-preact";
import { type ExplorerFigures, listPlanners, type PlannerInfo } from "worldfork";
import { offeredPlanners } from "../../state/config.js";
import { active, advanceWave, readout } from "../../state/run.js";
import { mode } from "../../state/shell.js";
import type { Status } from "../../state/worker/protocol.js";
import { Button } from "../../ui/button.js";
import { figure, NONE, percent } from "../../ui/format.js";
import { Figures, type Row, Section } from "../../ui/section.js";

const HELP = {
  Decisions: "Plans that the run has taken.",
  "Time per decision": "Wall time that the last search took.",
  "Frames simulated": "In all the forked worlds of the last search.",
  "Budget used": "The share of its iterations that the search completed.",
  "Action risk":
    "Of 16 worlds that take the chosen action and then random ones, the share that end.",
  "Dead walkers": "Walkers whose world has ended.",
  Cloned: "Walkers that cloned in the last iteration.",
  Evaporated: "Nodes that the last iteration pruned.",
  Stage: "Sweeping looks ahead, flooding seeks a prize, and shortening improves the way to it.",
  "Cells reached": "By this decision's flood, if it needed one.",
  "Time to prize": "Simulated time from this decision to the first prize on the best path.",
  "Missed deadlines": "Moves that began with no acceptable plan, and coasted.",
};

function row(label: keyof typeof HELP, value: number | undefined, format = figure): Row {
  return { label, value: value === undefined ? NONE : format(value), help: HELP[label] };
}

function explorerRows({ stage, cells, prizeFrames }: ExplorerFigures, dt: number): Row[] {
  return [
    { label: "Stage", value: stage, help: HELP.Stage },
    row("Cells reached", cells || undefined),
    row("Time to prize", prizeFrames, (frames) => `${figure(frames * dt, 1)} s`),
  ];
}

function rowsOf({ decision, decisions, exploring, ...status }: Status, dt: number): Row[] {
  const finished = exploring || decisions === 0 ? undefined : decision;
  const wave = [
    row("Dead walkers", decision?.wave?.deadRatio, percent),
    row("Cloned", decision?.wave?.cloned, percent),
    row("Evaporated", decision?.wave?.evaporated),
  ];
  return [
    row("Decisions", decisions),
    row("Time per decision", finished?.ms, (ms) => `${figure(ms, 1)} ms`),
    row("Frames simulated", finished?.simulatedFrames),
    row("Budget used", decision?.budget, percent),
    row("Action risk", decision?.risk, percent),
    ...(status.hasWave ? wave : []),
    ...(decision?.explorer ? explorerRows(decision.explorer, dt) : []),
    ...(status.clock === "real-time" ? [row("Missed deadlines", status.missedDeadlines)] : []),
  ];
}

const planner = computed(() => {
  const run = active.value;
  if (!run?.scene.channels.length || mode.value === "drive") return undefined;
  const isChosen = ({ id }: PlannerInfo) => id === run.spec.planner;
  const title = offeredPlanners(run.scene).find(isChosen)?.title;
  return title === undefined
    ? undefined
    : { title, searches: listPlanners(run.scene).some(isChosen) };
});

/** It is there only while a planner or a script steers. A script has no search to measure. */
export function PlannerFigures() {
  const status = readout.value?.status;
  if (!status || !planner.value) return null;
  const { title, searches } = planner.value;
  const rows = searches
    ? rowsOf(status, active.value?.scene.dt ?? 0)
    : [row("Decisions", status.decisions)];
  return (
    <Section title="Planner" aside={<span class="note">{title}</span>}>
      <Figures rows={rows} />
      {status.hasWave && (
        <Button
          label="Advance Wave"
          title="Grow the population by one iteration, and show walker 0"
          glyph={Waves}
          repeats
          disabled={status.terminal}
          onClick={advanceWave}
        />
      )}
    </Section>
  );
}
