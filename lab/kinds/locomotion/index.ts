import type { LocomotionScene } from "worldfork/locomotion";
import { describeSettings, locomotionSchema } from "#lab-support";
import { FUTURES, PHYSICS, SELECTION } from "../../render/view.js";
import { type RunField, writeInto } from "../../state/fields.js";
import type { LabKind } from "../../state/kind.js";
import { words } from "../../ui/format.js";
import { lazy } from "../../ui/lazy.js";
import { bodyNames, whyEnded } from "./wording.js";

const RULES = describeSettings(
  locomotionSchema.pick({ stage_ticks: true, start_offset: true, par: true }),
);
const SHAPING = describeSettings(locomotionSchema.shape.shaping.unwrap());

function fields({ spec, source }: LocomotionScene): RunField[] {
  const rules = Object.entries(RULES).map(
    ([name, setting]): RunField => ({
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
    ([name, value]): RunField => ({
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
  const weights: Record<string, number> = spec.shaping;
  return names.flatMap((name, term) => (weights[name] === 0 ? [] : { term, title: words(name) }));
}

const ORDERS = {
  Overlay: lazy(async () => (await import("./orders.js")).GaitPad),
  Side: lazy(async () => (await import("./orders.js")).OrderPanel),
};

export const locomotion: LabKind<LocomotionScene> = {
  title: "Locomotion",
  fields,
  view: async () => (await import("./view/index.js")).createContent,
  presentation: ({ presentation }) => presentation,
  rewardTerms,
  layers: () => [FUTURES, PHYSICS, SELECTION],
  bodyNames,
  drive: ({ spec }) => (spec.drive === "gaits" ? ORDERS : undefined),
  whyEnded,
  Score: lazy(async () => (await import("./score.js")).Score),
  Readout: lazy(async () => (await import("./readout.js")).Readout),
};
