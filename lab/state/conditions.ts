/** A run's noise, delay and model errors: as fields of a form, and as figures to read. */
import type { Scene } from "worldfork";
import { conditionsSchema, describeSettings, worldFields } from "#lab-support";
import type { Row } from "../ui/section.js";
import type { RunField } from "./fields.js";

const SETTINGS = describeSettings(conditionsSchema);
/** A switch has two positions, and this setting three. */
const HELP: Record<string, string> = {
  jitter: "On, the seed varies the start. Off, it does so only if the scene asks for that.",
};
const UNITS: Record<string, string> = { delay_frames: "frames" };

export function conditionFields({ quantities = [] }: Scene, hasPlanner: boolean): RunField[] {
  const scaled = quantities.map((name) => `model_${name}`);
  return Object.entries(SETTINGS).flatMap(([name, setting]) => {
    const isOfWorld = name in worldFields;
    // A factor is the only text among them.
    const applies = setting.default !== "" || scaled.includes(name);
    if (!isOfWorld && !(hasPlanner && applies)) return [];
    const group = isOfWorld ? "Imperfect world" : "Planner's models";
    const description = HELP[name] ?? setting.description;
    return {
      ...setting,
      description,
      key: `set.${name}`,
      unit: UNITS[name],
      panel: "controller",
      group,
    };
  });
}

export interface RunConditions {
  conditions?: Readonly<Record<string, unknown>>;
  /** How many were given, as opposed to drawn. */
  models: number;
  hasCost?: boolean;
}

/** None for a run under ideal conditions. */
export function conditionRows({ conditions = {}, models, hasCost }: RunConditions): Row[] {
  const rows: Row[] = Object.entries(conditions).map(([name, value]) => {
    const { title = name, description } = Object.hasOwn(SETTINGS, name) ? SETTINGS[name] : {};
    const text = typeof value === "boolean" ? (value ? "Yes" : "No") : String(value);
    return { label: title, value: `${text} ${UNITS[name] ?? ""}`.trim(), help: description };
  });
  if (models > 0) {
    const help = "Other scenes that the planner plans on. They came with the file.";
    rows.push({ label: "Given models", value: String(models), help });
  }
  if (hasCost) {
    const help =
      "No file holds that function, so a run that goes on from here follows the rewards.";
    rows.push({ label: "Objective", value: "Own cost", help });
  }
  return rows;
}
