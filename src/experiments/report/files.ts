import { trialsCsv } from "./csv.js";
import { reportHtml } from "./html.js";
import type { Report } from "./report.js";
import { sectionsOf } from "./sections.js";

/** One line for each trial, so that a large report stays small and two of them can be compared. */
export function reportJson(report: Report): string {
  const fields = Object.entries(report).map(([key, value]) => {
    const items = Array.isArray(value) && value.map((item) => `\n    ${JSON.stringify(item)}`);
    return `\n  "${key}": ${items ? `[${items.join(",")}\n  ]` : JSON.stringify(value)}`;
  });
  return `{${fields.join(",")}\n}\n`;
}

/** The text of each file, by its path. */
export function reportFiles(report: Report): Record<string, string> {
  const sections = sectionsOf(report);
  const plots = sections.flatMap((section) => section.plots);
  return {
    ...Object.fromEntries(plots.map(({ name, svg }) => [`plots/${name}`, `${svg}\n`])),
    "trials.csv": trialsCsv(report),
    "report.html": reportHtml(report, sections),
    "report.json": reportJson(report),
  };
}
