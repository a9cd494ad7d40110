import type { RobotScene } from "worldfork";
import { pairedKeys } from "../../features/drive/keys.js";
import { FUTURES, PHYSICS, SELECTION } from "../../render/view.js";
import type { LabKind } from "../../state/kind.js";
import { limbWords, words } from "../../ui/format.js";
import { lazy } from "../../ui/lazy.js";
import { fields } from "./fields.js";
import { models } from "./models.js";
import { COLLIDERS, sortGeoms, TARGETS } from "./parts.js";

/** With more actuators than this, keys for the first few would only mislead. */
const MAX_KEYED = 3;

export const robot: LabKind<RobotScene> = {
  title: "Robots",
  fields,
  view: async () => (await import("./view/index.js")).createContent,
  presentation: ({ presentation }) => presentation,
  rewardTerms: ({ rewardTerms }) => rewardTerms.map((name, term) => ({ term, title: words(name) })),
  layers: ({ channels, targets, looks }) => [
    ...(channels.length > 0 ? [FUTURES] : []),
    ...(targets.length > 0 ? [TARGETS] : []),
    ...(sortGeoms(looks).colliders.length > 0 ? [COLLIDERS] : []),
    PHYSICS,
    SELECTION,
  ],
  bodyNames: ({ bodyNames }) => bodyNames.map(limbWords),
  driveKeys: (names) => (names.length > MAX_KEYED ? [] : pairedKeys(names)),
  models,
  whyEnded: ({ reason }) => reason,
  Score: lazy(async () => (await import("./readouts.js")).Score),
  Readout: lazy(async () => (await import("./readouts.js")).Measures),
  Setup: lazy(async () => (await import("./setup.js")).Setup),
  Reference: lazy(async () => (await import("./names.js")).Names),
};
