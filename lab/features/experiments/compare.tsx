/** Variants × seeds on this scene or on all presets. */
import { signal } from "@preact/signals";
import { Download, FolderOpen, Play } from "lucide-preact";
import { type ExperimentSpec, type Report, readJson, WorldforkError } from "worldfork";
import { isRecord, MAX_JSON_BYTES, readReport } from "#lab-support";
import { savedSource } from "../../state/model-files.js";
import type { ActiveRun } from "../../state/run.js";
import { Button } from "../../ui/button.js";
import { download, pickFile } from "../../ui/files.js";
import { report, warn } from "../../ui/notices.js";
import { comparisonSpec } from "./draft.js";
import { AddVariant, Launcher, Options, VariantCards } from "./forms.js";
import { createJob } from "./job.js";
import { Results, useReveal } from "./results.js";

/** The largest experiment writes a little over half of this. */
const MAX_REPORT_BYTES = 256 * 1024 * 1024;

const job = createJob("The experiment could not run");
const result = signal<Report | undefined>(undefined);

function start(run: ActiveRun, spec: () => ExperimentSpec): void {
  void job.start(
    async (tasks, onProgress) => tasks.experiment(spec(), run.spec, onProgress),
    ({ report, warnings }) => {
      result.value = report;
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
    if (!isRecord(data) || !("seeds" in data)) result.value = readReport(data);
    // A page has no folder for recordings.
    else start(run, () => ({ ...(data as ExperimentSpec), record: false }));
  } catch (error) {
    report(`Cannot open ${file.name}`, error);
  }
}

/** The file includes the scene, so that the command line gives the same report. */
function saveSpec(run: ActiveRun): void {
  try {
    const { scenes = [savedSource(run).source], ...spec } = comparisonSpec(run.scene);
    download("experiment.json", `${JSON.stringify({ ...spec, scenes }, null, 2)}\n`);
  } catch (error) {
    report("Cannot save the specification", error);
  }
}

export function Compare({ run }: { run: ActiveRun }) {
  const reveal = useReveal(result.value);
  return (
    <>
      <div class="card-grid">
        <Options
          keys={["scenes", "seeds", "maxFrames", "metric", "target", "stopAtSuccess", "equalWork"]}
        />
        <VariantCards scene={run.scene} />
      </div>
      <Launcher
        job={job}
        label="Run experiment"
        glyph={Play}
        start={() => start(run, () => comparisonSpec(run.scene))}
      >
        <AddVariant />
        <span class="gap" />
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
          onClick={() => saveSpec(run)}
        />
      </Launcher>
      <div ref={reveal}>{result.value && <Results report={result.value} />}</div>
    </>
  );
}
