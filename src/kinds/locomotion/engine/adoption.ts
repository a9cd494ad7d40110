/** How a locomotion scene takes over a world of another whose bodies are built alike. */
import type { Adoption } from "../../../batch/rows/model.js";
import type { Outline } from "../../../batch/rows/outline.js";
import type { RowFormat } from "../../../batch/rows/row-format.js";
import type { RowBlock } from "../../../core/batch.js";
import { clamp } from "../../../core/math.js";
import type { Fields } from "../../../core/plugin.js";
import { clearanceOf } from "../pose.js";
import { ONE, PI } from "../q16.js";
import { type BodySpec, type LocomotionSpec, OUTCOMES } from "../spec.js";
import { linksOf, motionOf, placeOf } from "./motion.js";

/** The order of a stage's numbers in an outline. Stored files keep it. */
const shapeOf = ({ links, joints }: BodySpec): number[] => [
  ...links.map(({ halfLength }) => halfLength),
  ...links.map(({ radius }) => radius),
  ...joints.map(({ mount }) => mount),
];

/** Our body in another shape. The numbers come from a file, so each is kept in range. */
function reshaped(body: BodySpec, shape: readonly number[]): BodySpec {
  const at = (index: number, most: number) => clamp(Math.trunc(shape[index] ?? 0), -most, most);
  const count = body.links.length;
  return {
    ...body,
    links: body.links.map((link, i) => ({
      ...link,
      halfLength: at(i, 2 * ONE),
      radius: at(count + i, ONE),
    })),
    joints: body.joints.map((joint, i) => ({ ...joint, mount: at(2 * count + i, PI) })),
  };
}

function outlineOf({ stages, drive }: LocomotionSpec): Outline {
  const byStage = <T>(name: (stage: number) => string, of: (body: BodySpec) => T) =>
    Object.fromEntries(stages.map((body, stage) => [name(stage), of(body)]));
  const pinsOf = ({ joints }: BodySpec) =>
    joints.map(({ parent, end }) => `on the ${end > 0 ? "near" : "far"} end of link ${parent}`);
  return {
    parts: {
      stage: stages.map(() => `driven by ${drive}`),
      ...byStage((stage) => `stage ${stage}'s joint`, pinsOf),
    },
    numbers: byStage((stage) => `shape${stage}`, shapeOf),
  };
}

function counts(layout: readonly RowBlock[]): Record<string, number> {
  const links = layout.filter(({ name }) => name.startsWith("links"));
  const each = links.map(({ count }, stage) => [`the number of links in stage ${stage}`, count]);
  return { "the number of stages": links.length, ...Object.fromEntries(each) };
}

/** A stage's counters within this scene's time. */
function fitStage(stage: Fields, spec: LocomotionSpec): Fields {
  const fitted: Fields = { ...stage, held: Math.min(stage.held, spec.holdTicks) };
  for (const key of ["tick", "turns", "strides", "uprightTicks", "saturatedTicks"]) {
    fitted[key] = Math.min(stage[key], spec.stageTicks);
  }
  if (OUTCOMES[stage.outcome] === "open" && fitted.tick === spec.stageTicks) {
    fitted.outcome = OUTCOMES.indexOf("ran");
  }
  return fitted;
}

/** The score, and a joint's target and cap, need nothing: each tick sets them anew. */
export function locomotionAdoption(spec: LocomotionSpec, format: RowFormat): Adoption {
  const fit: Adoption["fit"] = (words, theirs) => {
    spec.stages.forEach((body, stage) => {
      const [record] = format.read(words, 0, `stage${stage}`);
      format.write(words, 0, `stage${stage}`, 0, fitStage(record, spec));

      const shape = theirs[`shape${stage}`];
      if (!shape || shapeOf(body).every((value, i) => value === shape[i])) return;
      // Links of other sizes keep the joints' angles and rates, and their height above the ground.
      const [other, links] = [reshaped(body, shape), format.read(words, 0, `links${stage}`)];
      const height = clearanceOf(other, links.map(placeOf));
      const joined = linksOf(body, motionOf(other, links), (clearance) => height - clearance);
      for (const [index, link] of joined.entries()) {
        format.write(words, 0, `links${stage}`, index, link);
      }
    });
  };
  return { outline: outlineOf(spec), counts, fit };
}
