/** A report, with the tables and plots of `report.html`. */
import { useSignal } from "@preact/signals";
import { Download } from "lucide-preact";
import { useMemo } from "preact/hooks";
import type { Report } from "worldfork";
import {
  describeReport,
  METHOD,
  type Plot,
  reportFiles,
  sectionOf,
  type Table,
} from "#lab-support";
import { Button } from "../../ui/button.js";
import { download } from "../../ui/files.js";
import { Disclosure } from "../../ui/section.js";
import { Select } from "../../ui/select.js";

const EXPORTS = ["report.html", "report.json", "trials.csv"];

export function DataTable({ table, names = 1 }: { table: Table; names?: number }) {
  const look = (column: number) => (column < names ? "name" : undefined);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section class="data-table" aria-label={table.title} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {table.columns.map((name, column) => (
              <th scope="col" class={look(column)}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {table.rows.map((row) => (
            <tr>
              {row.map(({ text, detail, isStrong }, column) => (
                <td class={look(column)}>
                  {isStrong ? <strong>{text}</strong> : text}
                  {detail && <small>{detail}</small>}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

function Figure({ name, title, svg }: Plot) {
  return (
    <figure class="trial-card">
      <figcaption>
        <h3>{title}</h3>
        <Button
          label="SVG"
          aria-label={`${title} as SVG`}
          glyph={Download}
          look="quiet"
          onClick={() => download(name, svg)}
        />
      </figcaption>
      {/* The plots escape all their text. */}
      <div dangerouslySetInnerHTML={{ __html: svg }} />
    </figure>
  );
}

export function Results({ report }: { report: Report }) {
  const { tasks } = report;
  const chosen = useSignal(-1);
  const index = tasks.length === 1 ? 0 : chosen.value in tasks ? chosen.value : undefined;
  const section = useMemo(() => sectionOf(report, index), [report, index]);
  const scenes = [
    [-1, "All scenes"] as const,
    ...tasks.map(({ label }, at) => [at, label] as const),
  ];
  return (
    <section class="results" aria-label="Results">
      <header class="row wrap">
        <div>
          <h3>{report.spec.name || (tasks.length === 1 ? section.title : "Results")}</h3>
          <p class="note">{describeReport(report)}</p>
        </div>
        {EXPORTS.map((name) => (
          <Button
            key={name}
            label={name}
            glyph={Download}
            onClick={() => download(name, reportFiles(report)[name])}
          />
        ))}
      </header>
      {tasks.length > 1 && (
        <Select
          aria-label="Scene"
          options={scenes}
          value={index ?? -1}
          onChange={(next) => (chosen.value = next)}
        />
      )}
      <div class="finding">
        <p role="status" aria-label="Verdict">
          {section.verdict}
        </p>
        <p class="note">{section.facts}</p>
      </div>
      {section.warnings.map((warning) => (
        <p class="note caution">{warning}</p>
      ))}
      <DataTable table={section.summary} />
      {section.tuning && (
        <Disclosure title={section.tuning.title}>
          <DataTable table={section.tuning} names={2} />
        </Disclosure>
      )}
      <div class="figure-grid">
        {section.plots.map((plot) => (
          <Figure key={plot.name} {...plot} />
        ))}
      </div>
      {section.differences && (
        <Disclosure title={section.differences.title} open>
          <DataTable table={section.differences} names={2} />
        </Disclosure>
      )}
      <p class="note">{METHOD}</p>
    </section>
  );
}
