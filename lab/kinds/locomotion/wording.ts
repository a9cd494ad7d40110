/** A runner's limbs and endings, in people's words. */
import type { LocomotionInspection, LocomotionScene } from "worldfork/locomotion";
import { limbWords, words } from "../../ui/format.js";

/** The cheetah's links are "bthigh", "ffoot" and the like. */
function linkWords(name: string): string {
  const [, end, limb] = /^([bf])(thigh|shin|foot)$/.exec(name) ?? [];
  return end ? `${end === "b" ? "Back" : "Front"} ${limb}` : limbWords(name);
}

export function bodyNames({ spec }: LocomotionScene): string[] {
  if (new Set(spec.stages).size === 1)
    return spec.stages[0].links.map(({ name }) => linkWords(name));
  const length = Math.max(...spec.stages.map(({ links }) => links.length));
  return Array.from({ length }, (_, link) => (link ? `Limb ${link}` : "Torso"));
}

const FALLS = { "": "fell", low: "sank too low", high: "rose too high", pitched: "tipped over" };

export function whyEnded({ fault, stages, stage }: LocomotionInspection): string {
  const { body, outcome, fall } = stages[stage];
  const runner = `The ${words(body).toLowerCase()}`;
  if (fault) return `${runner} left the track.`;
  if (outcome === "fell") return `${runner} ${FALLS[fall]}.`;
  if (outcome === "lined") return `${runner} crossed the finish line.`;
  return outcome === "ran" ? "The time is up." : "A plugin ended it.";
}
