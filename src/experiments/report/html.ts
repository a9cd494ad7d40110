/** `report.html`: one file, with no script and nothing to fetch. */
import type { Plot } from "./figures.js";
import { escapeMarkup as e, type Table, type TableCell } from "./format.js";
import type { Report } from "./report.js";
import { describeReport, METHOD, type Section, titleOf } from "./sections.js";

const STYLE = `
:root { color-scheme: light dark; --page: #fff; --card: #f6f7f9; --text: #171c26; --muted: #5b6577;
  --line: #dfe3ea; --link: #1f5fc4; --warning: #8a5a00 }
@media (prefers-color-scheme: dark) { :root { --page: #0b0e13; --card: #12161d; --text: #e7ebf2;
  --muted: #98a3b6; --line: #242b37; --link: #8fb4ff; --warning: #f0c36a } }
* { box-sizing: border-box; margin: 0 }
body { max-width: 1000px; margin: auto; padding: clamp(16px, 4vw, 48px); background: var(--page);
  color: var(--text); font: 15px/1.5 Inter, system-ui, sans-serif; overflow-wrap: break-word }
h1 { font-size: 28px; line-height: 1.2; margin-bottom: 8px }
h2 { font-size: 20px; margin-top: 48px }
a { color: var(--link); text-decoration: none }
a:hover { text-decoration: underline }
p, nav, details, .table, .plots { margin-top: 12px }
h2 + p { margin-top: 2px }
.verdict { margin-top: 8px; padding: 12px 16px; border-radius: 10px; background: var(--card);
  font-size: 17px; font-weight: 600 }
nav { display: flex; flex-wrap: wrap; gap: 4px 16px }
.quiet, small, thead { color: var(--muted) }
.warning { padding-left: 12px; border-left: 3px solid; color: var(--warning) }
.table { overflow-x: auto }
table { width: 100%; border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums }
th, td { padding: 8px 10px; border-bottom: 1px solid var(--line); text-align: right;
  vertical-align: top; white-space: nowrap; font-weight: 400 }
thead th { font-size: 12px; vertical-align: bottom; white-space: normal }
th:first-child, .pairs th:nth-child(2), .pairs td:nth-child(2) { text-align: left; white-space: normal;
  min-width: 9em; max-width: 18em; overflow-wrap: anywhere }
th:first-child { position: sticky; left: 0; padding-left: 0; background: var(--page) }
small { display: block; font-size: 12px }
.plots { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 360px), 1fr));
  align-items: start; gap: 16px; margin: 24px 0 16px }
figure { padding: 12px; border-radius: 10px; background: var(--card); break-inside: avoid }
figcaption { display: flex; justify-content: space-between; gap: 12px; margin: 0 4px 8px; font-size: 14px }
svg { display: block; width: 100%; height: auto }
summary, strong { font-weight: 600 }
summary { cursor: pointer }
pre { margin-top: 12px; padding: 16px; border-radius: 10px; background: var(--card); overflow-x: auto;
  font-size: 13px }
`;

const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";
/** A longer table of differences or of candidates starts folded. */
const OPEN_ROWS = 6;

function cell({ text, detail, isStrong }: TableCell, column: number): string {
  const value = isStrong ? `<strong>${e(text)}</strong>` : e(text);
  const content = detail ? `${value}<small>${e(detail)}</small>` : value;
  return column === 0 ? `<th scope="row">${content}</th>` : `<td>${content}</td>`;
}

function table({ title, columns, rows }: Table, form = "means"): string {
  return `<div class="table" role="region" aria-label="${e(title)}" tabindex="0"><table class="${form}">
<thead><tr>${columns.map((name) => `<th scope="col">${e(name)}</th>`).join("")}</tr></thead>
<tbody>${rows.map((row) => `\n<tr>${row.map(cell).join("")}</tr>`).join("")}</tbody></table></div>`;
}

function figure({ name, title, svg }: Plot): string {
  const link = `<a download="${name}" href="data:image/svg+xml,${encodeURIComponent(svg)}">SVG</a>`;
  return `<figure><figcaption><strong>${e(title)}</strong>${link}</figcaption>${svg}</figure>`;
}

function folded(content: Table | undefined): string {
  if (!content) return "";
  return `<details${content.rows.length > OPEN_ROWS ? "" : " open"}>
<summary>${e(content.title)}</summary>${table(content, "pairs")}</details>`;
}

function section(
  { title, verdict, facts, warnings, summary, plots, ...more }: Section,
  at: number,
) {
  return `<section id="section-${at}"><h2>${e(title)}</h2>
<p class="verdict">${e(verdict)}</p><p class="quiet">${e(facts)}</p>
${warnings.map((warning) => `<p class="warning">${e(warning)}</p>`).join("\n")}
${table(summary)}${folded(more.tuning)}
<div class="plots">${plots.map(figure).join("\n")}</div>
${folded(more.differences)}</section>`;
}

export function reportHtml(report: Report, sections: readonly Section[]): string {
  const { spec } = report;
  const links = sections.map(({ title }, at) => `<a href="#section-${at}">${e(title)}</a>`);
  const source = JSON.stringify(spec, null, 2).split("\n").map(e).join("\n");
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<title>${e(titleOf(report))}</title>
<link rel="icon" href="data:,">
<style>${STYLE}</style>
<header><h1>${e(titleOf(report))}</h1>
${spec.description ? `<p>${e(spec.description)}</p>` : ""}
<p class="quiet">${e(describeReport(report))}</p>
${links.length > 1 ? `<nav>${links.join("")}</nav>` : ""}</header>
<main>${sections.map(section).join("\n")}</main>
<footer><h2>Method</h2><p class="quiet">${e(METHOD)}</p>
<details><summary>Specification</summary><pre>${source}</pre></details></footer>
</html>
`;
}
