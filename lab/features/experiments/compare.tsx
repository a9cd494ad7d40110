/** Variants × seeds on this scene or on all presets. */
import { Download, FolderOpen, Play } from "lucide-preact";
import { type ExperimentSpec, type Report, readJson, WorldforkError } from "worldfork";
import { isRecord, MAX_JSON_BYTES, number, readReport } from "#lab-support";
import { savedSource } from "../../state/model-files.js";
import type { ActiveRun } from "../../state/run.js";
import { Button } from "../../ui/button.js";
import { download, pickFile } from "../../ui/files.js";
import { report, warn } from "../../ui/notices.js";
import { lackOf, plannedPresets } from "./defaults.js";
import { type Form, formOf } from "./draft.js";
import { AddVariant, Launcher, Options, ResetForm, VariantCards } from "./forms.js";
import { createJob } from "./job.js";
import { Kept } from "./kept.js";
import { Latest } from "./latest.js";
import { Results } from "./results.js";
import { comparisonSpec } from "./spec.js";

/** The largest experiment writes a little over half of this. */
const MAX_REPORT_BYTES = 256 * 1024 * 1024;

const result = new Kept<Report>("experiments.report", readReport);
const job = createJob("The experiment could not run", result);

function start(run: ActiveRun, spec: () => ExperimentSpec): void {
  void job.start(
    async (tasks, onProgress) => tasks.experiment(spec(), run.spec, onProgress),
    ({ report, warnings }) => {
      void result.set(report);
      if (warnings.length > 0) warn("The experiment ran, with warnings", warnings.join("\n"));
    },
  );
}

/** Nobody edits a large report by hand, so the strict parser will do for one. */
async function readAnyJson(file: File): Promise<unknown> {
  if (file.size <= MAX_JSON_BYTES) return readJson(new Uint8Array(await file.arrayBuffer())).value;
  if (file.size <= MAX_REPORT_BYTES) return JSON.parse(await file.text());
  throw new WorldforkError("LIMIT_EXCEEDED", "It is larger than the limit of 256 MiB.");
}

/** Shows a report, or runs a specification. */
export async function openExperimentFile(run: ActiveRun, file: File | undefined): Promise<void> {
  if (!file) return;
  try {
    const data = await readAnyJson(file);
    if (!isRecord(data) || !("seeds" in data)) await result.set(readReport(data));
    // A page has no folder for recordings.
    else start(run, () => ({ ...(data as ExperimentSpec), record: false }));
  } catch (error) {
    report(`Cannot open ${file.name}`, error);
  }
}

/** The file includes the scene, so that the command line gives the same report. */
function saveSpec(run: ActiveRun, form: Form): void {
  try {
    const { scenes = [savedSource(run).source], ...spec } = comparisonSpec(form);
    download("experiment.json", `${JSON.stringify({ ...spec, scenes }, null, 2)}\n`);
  } catch (error) {
    report("Cannot save the specification", error);
  }
}

/** What the button is about to run. */
function describePlan({ scene, isForAll, option }: Form): string {
  if (isForAll) return `${plannedPresets().length} presets. This takes some minutes.`;
  const lack = lackOf(scene);
  if (lack) return `${scene.name} has ${lack}.`;
  const seconds = Number(option("maxFrames")) * scene.dt;
  return seconds > 0 ? `${scene.name}, for up to ${number(seconds)} s a trial` : scene.name;
}

export function Compare({ run }: { run: ActiveRun }) {
  const form = formOf(run);
  return (
    <>
      <div class="card-grid">
        <Options form={form} first={["scenes", "seeds"]} />
        <VariantCards form={form} />
      </div>
      <Launcher
        job={job}
        label="Run experiment"
        glyph={Play}
        start={() => start(run, () => comparisonSpec(form))}
      >
        <AddVariant form={form} />
        <p class="note intent">{describePlan(form)}</p>
        <ResetForm form={form} />
        <Button
          label="Import"
          title="Show a report.json, or run a specification"
          glyph={FolderOpen}
          look="quiet"
          onClick={async () => openExperimentFile(run, await pickFile(".json,.jsonc"))}
        />
        <Button
          label="Save specification"
          title="For worldfork experiment"
          glyph={Download}
          look="quiet"
          onClick={() => saveSpec(run, form)}
        />
      </Launcher>
      <Latest result={result}>{(shown) => <Results report={shown} />}</Latest>
    </>
  );
}
