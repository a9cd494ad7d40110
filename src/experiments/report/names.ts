/** Variants, settings and metrics in people's words. Stored files keep the ids. */
import { listPlanners, NO_PLANNER } from "../../planners/catalogue.js";
import { describeSettings } from "../../planners/settings.js";
import { conditionsSchema } from "../../runs/conditions.js";
import { distinctLabels, type Settings, UNNAMED, type Variant } from "../variants.js";
import type { Report } from "./report.js";

const PLANNERS = new Map(listPlanners().map((planner) => [planner.id, planner]));
const CONDITIONS = describeSettings(conditionsSchema);

/** "wallFrames" and "wall_frames" become "wall frames". */
const spaced = (name: string): string =>
  name.replace(/(?<=[a-z])[A-Z](?=[a-z])|_/g, (mark) => ` ${mark.replace("_", "").toLowerCase()}`);

const METRICS = new Map([
  ["survival", "frames survived"],
  ["wallFrames", "frames on a wall"],
]);

export const metricName = (metric: string): string => METRICS.get(metric) ?? spaced(metric);

/** For the middle of a sentence. An abbreviation keeps its capitals. */
export const lowerFirst = (title: string): string =>
  title.replace(/^[A-Z](?![A-Z])/, (capital) => capital.toLowerCase());

/** A report does not hold the titles of a plugin's planners, so those go by their ids. */
const plannerTitle = (id: string): string =>
  id === NO_PLANNER ? "None" : (PLANNERS.get(id)?.title ?? id);

export function settingTitle(key: string, algorithm?: unknown): string {
  const settings = { ...CONDITIONS, ...PLANNERS.get(String(algorithm))?.settings };
  return (Object.hasOwn(settings, key) && settings[key].title) || spaced(key);
}

/** "cem horizon=8" becomes "Cross-entropy method, horizon 8". What a user wrote stays as it is. */
export function spellOut(
  label: string,
  settings: Settings,
  algorithm = settings.algorithm,
): string {
  const name = String(settings.label || settings.algorithm || UNNAMED);
  if (!label.startsWith(name)) return label;
  const rest = label
    .slice(name.length)
    .replace(/ (\w+)=/g, (_, key) => `, ${lowerFirst(settingTitle(key, algorithm))} `)
    .replace(/ at (?=[\d.]+(, tuned)?( \(\d+\))?$)/, " at work ");
  if (settings.label) return name + rest;
  return (algorithm ? plannerTitle(String(algorithm)) : "Each scene's planner") + rest;
}

/** The report's variants, under the one name that every sentence, table and plot gives them. */
export function namedVariants({ variants, results }: Report): Variant[] {
  const planners = variants.map(() => new Set<Settings[string]>());
  for (const { variantIndex, settings } of results) {
    if (settings.algorithm) planners[variantIndex].add(settings.algorithm);
  }
  const spell = (key: "label" | "series") =>
    variants.map((variant, at) => {
      const [only] = planners[at].size === 1 ? planners[at] : [];
      return spellOut(variant[key], variant.settings, only);
    });
  const [labels, series] = [distinctLabels(spell("label")), spell("series")];
  return variants.map((variant, at) => ({ ...variant, label: labels[at], series: series[at] }));
}
