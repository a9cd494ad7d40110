/** What the forms hold, as it was typed. Each task has its own, since settings seldom suit another. */
import { listPlanners, listPolicies, type Scene } from "worldfork";
import { ALL_PRESETS, distinctLabels, isRecord, lowerFirst } from "#lab-support";
import { plannerFields } from "../../state/config.js";
import type { ActiveRun } from "../../state/run.js";
import { type Changes, type Field, pick, readField } from "../../ui/field.js";
import { DEFAULTS_FOR_PRESETS, defaultsFor } from "./defaults.js";
import { Kept } from "./kept.js";
import { type OptionFields, type OptionKey, optionFields, SCENE_GOAL } from "./options.js";

interface Draft {
  options: Changes;
  /** Missing until one is edited. */
  variants?: readonly Changes[];
}

export interface Variant {
  /** As its card, the verdict, the tables and the plots call it. */
  name: string;
  /** The choice of a planner comes first. */
  fields: Field[];
  /** `algorithm`, and the settings that differ from that planner's own. */
  changes: Changes;
}

/** A draft as it applies to the scene at hand. */
export interface Form {
  scene: Scene;
  isForAll: boolean;
  hasGoal: boolean;
  isEdited: boolean;
  /** Whether equal work decides the number of walkers. */
  isFitted: boolean;
  fields: OptionFields;
  options: Changes;
  variants: Variant[];
  /** After an error, the default. */
  option(key: OptionKey): Field["default"];
  setOption(key: string, text: string): void;
  setVariants(edit: (all: readonly Changes[]) => readonly Changes[]): void;
  reset(): void;
}

/** A name says this many of the settings that set its variant apart. */
const MOST_IN_NAME = 3;

const isChanges = (data: unknown): data is Changes =>
  isRecord(data) && Object.values(data).every((text) => typeof text === "string");

function readDraft(stored: unknown): Draft {
  const { options, variants } = isRecord(stored) ? stored : ({} as Partial<Draft>);
  const isWhole = Array.isArray(variants) && variants.length >= 2 && variants.every(isChanges);
  return { options: isChanges(options) ? options : {}, variants: isWhole ? variants : undefined };
}

const drafts = new Map<string, Kept<Draft>>();

function draftOf({ task }: ActiveRun): Kept<Draft> {
  const name = `experiments.form.${task.preset ?? `own.${task.scene.name}`}`;
  const draft = drafts.get(name) ?? new Kept(name, readDraft);
  drafts.set(name, draft);
  return draft;
}

/** Without what has no field here, or is not on a field's list, as after an edit of the scene. */
function offered(fields: readonly Field[], changes: Changes): Changes {
  return pick(changes, (key, text) => {
    const field = fields.find((one) => one.key === key);
    return field !== undefined && (field.options?.includes(text) ?? true);
  });
}

export function shownValue(field: Field, changes: Changes): string {
  const { value } = readField(field, changes);
  if (typeof value === "boolean") return value ? "on" : "off";
  return field.labels?.[String(value)] ?? String(value);
}

/** The planner's title, and the settings in which it differs from other variants of that planner. */
function withNames(variants: readonly Omit<Variant, "name">[], isFitted: boolean): Variant[] {
  const names = variants.map(({ fields: [planner, ...settings], changes }) => {
    const siblings = variants.filter((other) => other.changes.algorithm === changes.algorithm);
    const differences = settings.flatMap((field) => {
      if (isFitted && field.key === "walkers") return [];
      const own = shownValue(field, changes);
      const isShared = siblings.every((other) => shownValue(field, other.changes) === own);
      return isShared ? [] : `${lowerFirst(field.title ?? field.key)} ${own}`;
    });
    return [shownValue(planner, changes), ...differences.slice(0, MOST_IN_NAME)].join(", ");
  });
  return distinctLabels(names).map((name, at) => ({ ...variants[at], name }));
}

/** A fork has two variants and one scene, whatever else the draft holds. */
export function formOf(run: ActiveRun, isFork = false): Form {
  const { scene } = run;
  const kept = draftOf(run);
  const draft = kept.value ?? { options: {} };
  const isForAll = !isFork && draft.options.scenes === ALL_PRESETS;
  const defaults = isForAll ? DEFAULTS_FOR_PRESETS : defaultsFor(scene);

  // A policy belongs to one scene, and its settings may be secret.
  const policies = isForAll ? [] : listPolicies(scene).map((one) => ({ ...one, settings: {} }));
  const planners = [...listPlanners(scene), ...policies];
  const all = (draft.variants ?? defaults.variants).map((typed) => {
    const fields = plannerFields(scene, planners, typed, "algorithm");
    const { value, error } = readField(fields[0], typed);
    const changes: Changes = { ...(!error && offered(fields, typed)), algorithm: String(value) };
    return { fields, changes };
  });
  const variants = isFork ? all.slice(0, 2) : all;

  // Equal work would overrule the walkers that somebody has just asked for.
  const hasWalkers = variants.some(({ changes }) => "walkers" in changes);
  const fields = optionFields(isForAll ? undefined : scene, {
    ...defaults,
    ...(hasWalkers && { equalWork: 0 }),
  });
  const options = offered(Object.values(fields), draft.options);
  const option = (key: OptionKey) => readField(fields[key], options).value;
  const change = (part: Partial<Draft>) => void kept.set({ ...draft, ...part });
  const isFitted = Number(option("equalWork")) > 0;
  return {
    ...{ scene, isForAll, isFitted, fields, options, option },
    hasGoal: isForAll || scene.goal !== undefined || option("metric") !== SCENE_GOAL,
    isEdited: draft.variants !== undefined || Object.keys(options).length > 0,
    variants: withNames(variants, isFitted),
    setOption: (key, text) => change({ options: { ...options, [key]: text } }),
    setVariants: (edit) => change({ variants: edit(all.map(({ changes }) => changes)) }),
    reset: () => void kept.set({ options: {} }),
  };
}
