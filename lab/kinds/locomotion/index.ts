import type { LocomotionScene } from "worldfork";
import { locomotionSchema } from "#lib/kinds/locomotion/schema.js";
import { GAME_TERMS, mostLinks, SHAPING_TERMS } from "#lib/kinds/locomotion/spec.js";
import { describeSettings } from "#lib/planners/settings.js";
import { type Field, writeInto } from "../../state/fields.js";
import { words } from "../../ui/format.js";
import { lazy } from "../../ui/lazy.js";
import type { LabKind } from "../kind.js";
import { Picture } from "./picture.js";

const RULES = describeSettings(
  locomotionSchema.pick({ stage_ticks: true, start_offset: true, par: true }),
);
const SHAPING = describeSettings(locomotionSchema.shape.shaping.unwrap());

function fields({ spec, source }: LocomotionScene): Field[] {
  const rules = Object.entries(RULES).map(
    ([name, setting]): Field => ({
      ...setting,
      key: `scene.${name}`,
      panel: "setup",
      group: "Game",
      default: Number(source[name] ?? setting.default),
      common: true,
      write: (json, value) => ({ ...json, [name]: value }),
    }),
  );
  const shaping = Object.entries(spec.shaping).map(
    ([name, value]): Field => ({
      ...SHAPING[name],
      key: `reward.${name}`,
      panel: "rewards",
      group: "Penalties for the planner",
      default: value,
      common: true,
      write: writeInto("shaping", name),
    }),
  );
  return [...rules, ...shaping];
}

function rewardTerms({ rewardTerms: names, spec }: LocomotionScene) {
  const isUnused = (term: number): boolean =>
    spec.shaping[SHAPING_TERMS[term - GAME_TERMS.length]] === 0;
  return names.flatMap((name, term) => (isUnused(term) ? [] : { term, title: words(name) }));
}

function bodyNames({ spec }: LocomotionScene): string[] {
  if (new Set(spec.stages).size === 1) return spec.stages[0].links.map(({ name }) => words(name));
  return Array.from({ length: mostLinks(spec) }, (_, link) => (link ? `Limb ${link}` : "Torso"));
}

const ORDERS = {
  Overlay: lazy(async () => (await import("./orders.js")).GaitPad),
  Side: lazy(async () => (await import("./orders.js")).OrderPanel),
};

export const locomotion: LabKind<LocomotionScene> = {
  title: "Locomotion",
  fields,
  presentation: ({ presentation }) => presentation,
  rewardTerms,
  layers: () => ["futures", "physics", "selection"],
  agentOf: () => 0,
  bodyNames,
  driveKeys: () => [],
  drive: ({ spec }) => (spec.drive === "gaits" ? ORDERS : undefined),
  Picture,
  Score: lazy(async () => (await import("./score.js")).Score),
  Readout: lazy(async () => (await import("./readout.js")).Readout),
};
