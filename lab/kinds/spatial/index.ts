import type { SpatialScene } from "worldfork";
import { crowdLayers, FUTURES, PHYSICS, SELECTION } from "../../render/view.js";
import { type Json, type RunField, writeInto } from "../../state/fields.js";
import type { LabKind } from "../../state/kind.js";
import { words } from "../../ui/format.js";
import { driveKeys } from "./keys.js";
import { bodyNames, whyEnded } from "./wording.js";

type Rewards = Record<string, { measure: string; weight?: number; per?: string }>;

function fields({ source }: SpatialScene): RunField[] {
  const physics = (source.physics ?? {}) as Json;
  const quality: RunField = {
    key: "scene.quality",
    panel: "setup",
    group: "Physics",
    title: "Solver quality",
    description: "More solver iterations hold joints tighter under load, and take longer.",
    default: String(physics.quality ?? "default"),
    options: ["fast", "default", "precise"],
    labels: { fast: "Fast", default: "Default", precise: "Precise" },
    common: true,
    write: writeInto("physics", "quality"),
  };
  const weights = Object.entries((source.rewards ?? {}) as Rewards).map(
    ([name, term]): RunField => {
      const weight = Number(term.weight ?? 1);
      return {
        key: `reward.${name}`,
        panel: "rewards",
        group: weight < 0 ? "Penalties" : "Rewards",
        title: words(name),
        description: `Times ${term.per === "change" ? `the change of ${term.measure}` : `${term.measure}, per second`}.`,
        default: weight,
        min: -1e6,
        max: 1e6,
        common: true,
        write: (json, value) => ({
          ...json,
          rewards: { ...(json.rewards as Json), [name]: { ...term, weight: value } },
        }),
      };
    },
  );
  return [quality, ...weights];
}

export const spatial: LabKind<SpatialScene> = {
  title: "3D worlds",
  fields,
  view: async () => (await import("./view/index.js")).createContent,
  presentation: ({ looks }) => looks.presentation,
  rewardTerms: ({ rewardTerms }) => rewardTerms.map((name, term) => ({ term, title: words(name) })),
  layers: (scene) => [
    ...(scene.channels.length > 0 ? [FUTURES] : []),
    ...crowdLayers(scene),
    PHYSICS,
    SELECTION,
  ],
  agentBodies: ({ looks }) => looks.agentBodies,
  bodyNames,
  startsFollowing: ({ looks }) => looks.things.roads.length > 0,
  driveKeys,
  whyEnded,
};
