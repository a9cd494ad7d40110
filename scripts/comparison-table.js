// node scripts/comparison-table.js FOLDER: the table that docs/comparison.md has for one experiment.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { listPresets } from "worldfork";

const report = JSON.parse(readFileSync(join(process.argv[2], "report.json"), "utf8"));
const { variants, perScene } = report;
const planners = [...variants.keys()].filter((index) => variants[index].tunedFrom === undefined);
const spline = variants.findIndex(({ label }) => label === "spline");
const hasGoals = report.spec.goal === undefined;

const tunedTwin = (index) => {
  const twin = variants.findIndex(({ tunedFrom }) => tunedFrom === index);
  return twin < 0 ? index : twin;
};

function figure(value) {
  const digits = Math.abs(value) < 100 ? 1 : 0;
  const options = { minimumFractionDigits: digits, maximumFractionDigits: digits };
  return value.toLocaleString("en", options).replace("-", "−");
}

/** ▲ or ▼ if the reward of variant `own` differs significantly from that of `other`. */
function verdict(comparisons, own, other) {
  const test = comparisons.find(
    ({ a, b }) => (a === own && b === other) || (a === other && b === own),
  );
  if (!((test?.reward.adjustedP ?? 1) < 0.05)) return "";
  return test.reward.mean > 0 === (test.a === own) ? " ▲" : " ▼";
}

function cells({ summary, comparisons }, pick) {
  const rows = planners.map((index) => summary[pick(index)]);
  const best = Math.max(...rows.map(({ reward }) => reward));
  const showsGoals = hasGoals && summary.some(({ successes }) => successes > 0);
  return rows.map(({ reward, successes, variantIndex }) => {
    const text = reward === best ? `**${figure(reward)}**` : figure(reward);
    const goals = showsGoals ? ` (${successes})` : "";
    return text + goals + verdict(comparisons, variantIndex, pick(spline));
  });
}

const print = (row) => console.log(`| ${row.join(" | ")} |`);
print(["Preset", ...planners.map((index) => `\`${variants[index].label}\``)]);
print(["---", ...planners.map(() => "---")]);
for (const analysis of perScene) {
  const { name } = listPresets().find(({ title }) => title === analysis.scene);
  print([`\`${name}\``, ...cells(analysis, (index) => index)]);
  print(["tuned", ...cells(analysis, tunedTwin)]);
}
