/** Robustness curves: success and reward against each condition that the variants vary. */
import { hashJson } from "../../core/hash.js";
import { CONDITION_KEYS } from "../../runs/conditions.js";
import { nameSettings, type Settings, type Variant } from "../variants.js";
import { percent } from "./format.js";
import { lowerFirst, settingTitle, spellOut } from "./names.js";
import { linePlot, spanOf } from "./plots.js";
import type { Summary } from "./summary.js";
import { linearAxis } from "./svg.js";

/** The variants that have a number for a condition, in lines whose points differ in it alone. */
function linesOf(variants: readonly Variant[], measured: readonly Summary[], key: string) {
  const members = measured.flatMap((row) => {
    const { settings, work, models, tunedFrom } = variants[row.variantIndex];
    const { [key]: given, ...rest } = settings;
    const others: Settings = {
      ...rest,
      ...(models && { models: hashJson(models).slice(0, 4) }),
      ...(work && { work }),
      ...(tunedFrom !== undefined && { tuned: true }),
    };
    const at = given === "" ? Number.NaN : Number(given);
    return typeof given !== "boolean" && Number.isFinite(at) ? { row, at, others } : [];
  });
  const labels = nameSettings(members.map(({ others }) => others)).map((label, index) =>
    spellOut(label, members[index].others),
  );
  const isLine = (label: string) =>
    new Set(members.filter((_, index) => labels[index] === label).map(({ at }) => at)).size > 1;
  const names = [...new Set(labels)].filter(isLine);
  const points = members
    .map((member, index) => ({ ...member, series: names.indexOf(labels[index]) }))
    .filter(({ series }) => series >= 0);
  return { names, points };
}

/** Each is a name for its file, a title and the picture. */
export function curvesOf(
  variants: readonly Variant[],
  measured: readonly Summary[],
  what: "Success" | "Reward",
): [name: string, title: string, svg: string][] {
  return CONDITION_KEYS.flatMap((key) => {
    const { names, points } = linesOf(variants, measured, key);
    if (names.length === 0) return [];
    const across = { ...linearAxis(points.map(({ at }) => at)), title: settingTitle(key) };
    const isRate = what === "Success";
    const values = points.map(({ row, ...point }) => ({
      ...point,
      value: (isRate ? row.successRate : row.reward) ?? 0,
      interval: isRate ? row.successInterval : row.rewardInterval,
    }));
    const up = isRate
      ? { ...linearAxis([0, 1]), format: percent, title: "Success rate" }
      : { ...linearAxis(values.flatMap(spanOf)), title: "Mean reward" };
    const title = `${what} against ${lowerFirst(across.title)}`;
    return [
      [`${what.toLowerCase()}-${key}`, title, linePlot(values, { title, across, up, names })],
    ];
  });
}
