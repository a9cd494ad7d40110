import { signal } from "@preact/signals";
import { Gauge } from "lucide-preact";
import { MAX_THREADS, MAX_WORLDS, number } from "#lab-support";
import { shownState } from "../../state/playback.js";
import { type ActiveRun, pause, readout } from "../../state/run.js";
import type { Changes, Field } from "../../ui/field.js";
import { FieldRow } from "../../ui/field-input.js";
import { Figures, type Row } from "../../ui/section.js";
import { Card, Launcher } from "./forms.js";
import { createJob } from "./job.js";
import type { Measurement } from "./measure.js";
import { readTyped } from "./spec.js";

const job = createJob("The probe could not run");
const typed = signal<Changes>({});
const result = signal<(Measurement & { name: string; dt: number }) | undefined>(undefined);

function fieldsOf({ spec }: ActiveRun): Field[] {
  // A world that is not a row of a kernel costs about a hundred times as much.
  const worlds = readout.peek()?.status.hasRows ? 256 : 8;
  const whole = { min: 1, integer: true };

  return [
    { ...whole, key: "worlds", title: "Worlds", default: worlds, max: MAX_WORLDS },
    { ...whole, key: "threads", title: "Threads", default: spec.threads, max: MAX_THREADS },
  ];
}

function start(run: ActiveRun): void {
  pause();
  void job.start(
    async (tasks, onProgress) => {
      const fields = fieldsOf(run);
      const values = readTyped(fields, typed.value);
      const [worlds, threads] = fields.map((field) => Number(values[field.key] ?? field.default));
      return tasks.probe(await shownState(true), { worlds, threads }, run.spec, onProgress);
    },
    (measured) => (result.value = { ...measured, name: run.scene.name, dt: run.scene.dt }),
  );
}

function rowsOf({ rates, bytes, worlds, threads }: Measurement, dt: number): Row[] {
  const rough = (value: number): string => number(Number(value.toPrecision(3)));
  return [
    ...rates.map(({ label, unit, perSecond }) => ({
      label,
      value: `${rough(perSecond)} ${unit}/s`,
    })),
    { label: "Simulated time", value: `${rough(rates[0].perSecond * dt)}× real time` },
    { label: "One world", value: `${number(bytes)} bytes` },
    { label: "Worlds × threads in use", value: `${number(worlds)} × ${threads}` },
  ];
}

export function Probe({ run }: { run: ActiveRun }) {
  const edit = ({ key }: Field, text: string) => (typed.value = { ...typed.value, [key]: text });
  const measured = result.value;
  return (
    <>
      <div class="card-grid">
        <Card title="Batch">
          {fieldsOf(run).map((field) => (
            <FieldRow key={field.key} field={field} changes={typed.value} edit={edit} />
          ))}
          <p class="note">
            Copies of the frame on show take random actions, in a batch of their own. The run pauses
            and keeps its world. It takes about three seconds.
          </p>
        </Card>
        {measured && (
          <Card title={measured.name}>
            <Figures rows={rowsOf(measured, measured.dt)} />
          </Card>
        )}
      </div>
      <Launcher job={job} label="Measure" glyph={Gauge} start={() => start(run)} />
    </>
  );
}
