import { computed } from "@preact/signals";
import { Waves } from "lucide-preact";
import { offeredPlanners } from "../../state/config.js";
import { active, advanceWave, readout } from "../../state/run.js";
import type { Status } from "../../state/worker/protocol.js";
import { Button } from "../../ui/button.js";
import { figure, NONE, percent } from "../../ui/format.js";
import { Figures, type Row, Section } from "../../ui/section.js";

const shown = (value: number | undefined, format: (value: number) => string): string =>
  value === undefined ? NONE : format(value);

function searchRows({ decision, decisions, exploring }: Status): Row[] {
  const finished = exploring || decisions === 0 ? undefined : decision;
  return [
    { label: "Decisions", value: figure(decisions), help: "Plans that the run has taken." },
    {
      label: "Time per decision",
      value: shown(finished?.ms, (ms) => `${figure(ms, 1)} ms`),
      help: "Wall time that the last search took.",
    },
    {
      label: "Frames simulated",
      value: shown(finished?.simulatedFrames, figure),
      help: "In all the forked worlds of the last search.",
    },
    {
      label: "Budget used",
      value: shown(decision?.budget, percent),
      help: "The share of its iterations that the search completed.",
    },
    {
      label: "Action risk",
      value: shown(decision?.risk, percent),
      help: "Of 16 worlds that take the chosen action and then random ones, the share that end.",
    },
  ];
}

function waveRows({ decision }: Status): Row[] {
  const wave = decision?.wave;
  return [
    {
      label: "Dead walkers",
      value: shown(wave?.deadRatio, percent),
      help: "Walkers whose world has ended.",
    },
    {
      label: "Cloned",
      value: shown(wave?.cloned, percent),
      help: "Walkers that cloned in the last iteration.",
    },
    {
      label: "Evaporated",
      value: shown(wave?.evaporated, figure),
      help: "Nodes that the last iteration pruned.",
    },
  ];
}

const plannerTitle = computed(() => {
  const run = active.value;
  return run && offeredPlanners(run.scene).find(({ id }) => id === run.spec.planner)?.title;
});

export function PlannerFigures() {
  const status = readout.value?.status;
  if (!status) return null;
  const missed = {
    label: "Missed deadlines",
    value: figure(status.missedDeadlines),
    help: "Moves that began with no acceptable plan, and coasted.",
  };
  const rows = [
    ...searchRows(status),
    ...(status.hasWave ? waveRows(status) : []),
    ...(status.clock === "real-time" ? [missed] : []),
  ];
  return (
    <Section title="Planner" aside={<span class="note">{plannerTitle.value ?? "None"}</span>}>
      <Figures rows={rows} />
      {status.hasWave && (
        <Button
          label="Advance Wave"
          title="Grow the population by one iteration, and show walker 0"
          glyph={Waves}
          disabled={status.terminal}
          onClick={advanceWave}
        />
      )}
    </Section>
  );
}
