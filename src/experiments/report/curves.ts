/** Robustness curves: success and reward against each condition that the variants vary. */
import { hashJson } from "../../core/hash.js";
import { CONDITION_KEYS } from "../../runs/conditions.js";
import { nameSettings, type Variant } from "../variants.js";
import { percent } from "./format.js";
import { linePlot, spanOf } from "./plots.js";
import type { Summary } from "./summary.js";
import { linearAxis } from "./svg.js";

/** The variants that have a number for a condition, in lines whose points differ in it alone. */
function linesOf(variants: readonly Variant[], measured: readonly Summary[], key: string) {
  const members = measured.flatMap((row) => {
    const { settings, work, models, tunedFrom } = variants[row.variantIndex];
    const { [key]: given, ...rest } = settings;
    const others = {
      ...rest,
      ...(models && { models: hashJson(models).slice(0, 4) }),
      ...(work && { work }),
      ...(tunedFrom !== undefined && { tuned: true }),
    };
    const at = given === "" ? Number.NaN : Number(given);
    return typeof given !== "boolean" && Number.isFinite(at) ? { row, at, others } : [];
  });
  const labels = nameSettings(members.map(({ others }) => others));
  const isLine = (label: string) =>
    new Set(members.filter((_, index) => labels[index] === label).map(({ at }) => at)).size > 1;
  const names = [...new Set(labels)].filter(isLine);
  const points = members
    .map((member, index) => ({ ...member, series: names.indexOf(labels[index]) }))
    .filter(({ series }) => series >= 0);
  return { names, points };
}

/** Each is a name for its file, a title and the picture. Scenes that are pooled have no common reward. */
export function curvesOf(
  variants: readonly Variant[],
  measured: readonly Summary[],
  isPooled: boolean,
): [name: string, title: string, svg: string][] {
  return CONDITION_KEYS.flatMap((key) => {
    const { names, points } = linesOf(variants, measured, key);
    if (names.length === 0) return [];
    const across = { ...linearAxis(points.map(({ at }) => at)), title: key };
    const rates = points.map(({ row, ...point }) => ({
      ...point,
      value: row.successRate ?? 0,
      interval: row.successInterval,
    }));
    const rewards = points.map(({ row, ...point }) => ({
      ...point,
      value: row.reward ?? 0,
      interval: row.rewardInterval,
    }));
    const charts = [
      ["Success", rates, { ...linearAxis([0, 1]), format: percent, title: "Success rate" }],
      ["Reward", rewards, { ...linearAxis(rewards.flatMap(spanOf)), title: "Mean reward" }],
    ] as const;
    return charts.slice(0, isPooled ? 1 : 2).map(([what, values, up]): [string, string, string] => {
      const title = `${what} against ${key}`;
      return [
        `${what.toLowerCase()}-${key}`,
        title,
        linePlot(values, { title, across, up, names }),
      ];
    });
  });
}
