import type { ArenaScene } from "worldfork/arena";
import type { LabKind } from "../../state/kind.js";
import { words } from "../../ui/format.js";
import { arenaFields, possibleTerms } from "./fields.js";
import { driveKeys } from "./keys.js";
import { layers } from "./layers.js";
import { circuitOf, Tracks } from "./tracks.js";

function bodyNames({ looks }: ArenaScene): string[] {
  const counts = new Map<string, number>();
  return looks.bodies.map(({ label }) => {
    counts.set(label, (counts.get(label) ?? 0) + 1);
    return `${label} ${counts.get(label)}`;
  });
}

function rewardTerms(scene: ArenaScene): { term: number; title: string }[] {
  const { rewards, extensions, vehicles } = scene.spec;
  const firstExtension = scene.rewardTerms.length - extensions.length;
  return [
    ...possibleTerms(scene)
      .filter(({ name }) => vehicles.length > 0 && rewards[name] !== 0)
      .map(({ name, title }) => ({ term: scene.rewardTerms.indexOf(name), title })),
    ...extensions.map(({ kind }, i) => ({ term: firstExtension + i, title: words(kind) })),
  ];
}

export const arena: LabKind<ArenaScene> = {
  title: "Rockets, drones and harvesters",
  fields: arenaFields,
  view: async () => (await import("./view/index.js")).createContent,
  presentation: ({ looks }) => looks.presentation,
  rewardTerms,
  layers,
  agentBodies: ({ spec }) => spec.vehicles.map(({ body }) => body),
  bodyNames,
  startsFollowing: ({ looks }) => looks.circuit !== undefined,
  driveKeys,
  whyEnded: ({ reason }) => reason,
  family: (source) => circuitOf(source) && "Racing circuits",
  card: (source) => ({
    badge: circuitOf(source)?.difficulty,
    text: circuitOf(source)?.description,
  }),
  Setup: Tracks,
};
